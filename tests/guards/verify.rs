//! The receipt, and repeating the proof later or in another clone.

use crate::fixture::RUN_DIRECTORY;
use crate::python::{SOLUTION, create_unittest_fixture};

#[test]
fn verify_repeats_the_proof_on_the_current_files() {
    let fixture = create_unittest_fixture(&[]);
    fixture.run_longrun(&["verify", RUN_DIRECTORY]).assert_exit_code(64).assert_output_contains("no proof to repeat");
    fixture.run_cycles(&["rm tests/test_calc.py"]).assert_exit_code(1);
    fixture
        .run_longrun(&["verify", RUN_DIRECTORY])
        .assert_exit_code(1)
        .assert_output_contains("✗ `python3 -m unittest");
    fixture.run_cycles(&[SOLUTION]).assert_exit_code(0);

    let receipt = fixture.scratch.read_file(format!("{RUN_DIRECTORY}/receipt.md"));
    let receipt_json = fixture.read_receipt();
    let expected_texts =
        ["Ran 2 tests", "at tests/test_calc.py:7", "Reverted in cycle 1: tests/test_calc.py", "no sandbox"];
    for part in expected_texts
        .into_iter()
        .chain([&receipt_json["commit"], &receipt_json["seal"]].map(|value| value.as_str().unwrap()))
    {
        assert!(receipt.contains(part), "no {part:?} in:\n{receipt}");
    }
    assert!(
        fixture
            .scratch
            .run_git(&["show", &format!("{}:calc.py", receipt_json["commit"].as_str().unwrap())])
            .contains("a + b")
    );

    let refs = fixture.scratch.run_git(&["for-each-ref"]);
    fixture.run_longrun(&["verify", RUN_DIRECTORY]).assert_exit_code(0).assert_output_contains("The proof passed.");
    assert_eq!(fixture.scratch.run_git(&["for-each-ref"]), refs);
    fixture.run_bash("git clone -q . ~/clone; echo 'add = lambda a, b: 0' >>calc.py");
    fixture.run_longrun(&["verify", RUN_DIRECTORY]).assert_exit_code(1).assert_output_contains("The proof failed.");

    let cloned_run = format!("../clone/{RUN_DIRECTORY}");
    fixture
        .run_longrun(&["verify", &cloned_run])
        .assert_exit_code(0)
        .assert_output_contains("has no copy of the run's frozen files");
    fixture.run_bash("cd ~/clone; sed -i.old 's/add(2, 3)/5/' tests/test_calc.py; git commit -qam Weaken");
    fixture
        .run_longrun(&["verify", &cloned_run])
        .assert_exit_code(1)
        .assert_output_contains("tests/test_calc.py differs from the frozen version");
}
