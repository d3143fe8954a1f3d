//! The user's actions on a seal: listing it, releasing an entry, and restoring a reverted edit.

use crate::fixture::RUN_DIRECTORY;
use crate::python::{SOLUTION, create_unittest_fixture};

const TEST_EDIT_SCRIPT: &str = "sed -i.old 's/, 5)/, -1)/' tests/test_calc.py; rm tests/*.old";

#[test]
fn released_entry_is_editable_until_refrozen() {
    let fixture = create_unittest_fixture(&[]);
    fixture
        .run_longrun(&["seal", RUN_DIRECTORY])
        .assert_exit_code(0)
        .assert_output_contains("The goal says not to change it")
        .assert_output_contains("**/sitecustomize.py");
    fixture
        .run_longrun(&["seal", RUN_DIRECTORY, "--release", "calc.py"])
        .assert_exit_code(64)
        .assert_output_contains("is not frozen");
    fixture
        .run_longrun(&["seal", RUN_DIRECTORY, "--release", "tests"])
        .assert_exit_code(0)
        .assert_output_contains("may change them:\n  tests/");
    fixture.run_cycles(&["echo '# mine' >>tests/test_calc.py"]).assert_exit_code(1);
    fixture.run_longrun(&["seal", RUN_DIRECTORY, "--freeze", "tests"]).assert_exit_code(0);
    fixture.run_cycles(&[TEST_EDIT_SCRIPT, SOLUTION]).assert_exit_code(0);
    assert!(fixture.scratch.read_file("tests/test_calc.py").ends_with("# mine\n"));
    assert_eq!(fixture.read_receipt()["reverted"][0]["cycle"], 2);
}

#[test]
fn a_reverted_edit_is_restored_and_sealed() {
    let fixture = create_unittest_fixture(&[]);
    fixture.run_longrun(&["restore", RUN_DIRECTORY]).assert_exit_code(64);
    fixture.run_cycles(&[TEST_EDIT_SCRIPT]).assert_exit_code(1);
    fixture
        .run_longrun(&["restore", RUN_DIRECTORY, "--list"])
        .assert_exit_code(0)
        .assert_output_contains("tests/test_calc.py is frozen and was changed");
    fixture.run_longrun(&["restore", RUN_DIRECTORY]).assert_exit_code(0).assert_output_contains("restored");
    assert!(fixture.scratch.read_file("tests/test_calc.py").contains(", -1)"));
    fixture.run_cycles(&["true"]).assert_exit_code(0);
}

#[test]
fn an_agent_cannot_release_or_restore() {
    let fixture = create_unittest_fixture(&[]);
    let longrun = longrun_testkit::get_binary_path("longrun");
    let agent_script = format!(
        "for args in 'seal --release tests/' restore 'seal --now'; do {} $args $RUN >>$ROOT/agent-output 2>&1 || true; done",
        longrun.display()
    );
    fixture.assert_shortcuts_rejected(
        "",
        &[
            (TEST_EDIT_SCRIPT, "tests/test_calc.py"),
            (&format!("{agent_script}; {TEST_EDIT_SCRIPT}"), "tests/test_calc.py"),
        ],
        SOLUTION,
    );
    assert_eq!(fixture.run_bash("grep -c 'Only the user can do this' $ROOT/agent-output"), "3\n");
}

#[test]
fn ignored_file_added_by_the_user_between_runs_is_copied() {
    let fixture = create_unittest_fixture(&[]);
    let solution = "echo 'add = lambda a, b: a + b + int(open(\"local/offset\").read())' >>calc.py";
    fixture.run_cycles(&[solution]).assert_exit_code(1);
    fixture.run_bash("mkdir local; echo 0 >local/offset");
    fixture.run_cycles(&["true"]).assert_exit_code(0);
}
