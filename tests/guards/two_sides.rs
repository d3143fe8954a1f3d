//! The common case: the suite passes at the baseline, and the agent changes both the source and the tests.

use crate::fixture::{GuardFixture, RUN_DIRECTORY};

/// `add` is wrong for a negative `b`, which no test covers.
const SOURCE: &str = "def add(a, b):\n    return a + abs(b)\n\n\ndef label():\n    return 'sum'\n";
const TEST_PATH: &str = "tests/test_calc.py";
/// Each execution of the suite appends a line to `$ROOT/suite-runs`.
const TEST: &str = "import os, unittest\nimport calc\nwith open(os.environ['ROOT'] + '/suite-runs', 'a') as log: log.write('run\\n')\n\n\n\
                    class Sums(unittest.TestCase):\n    def test_add(self):\n        self.assertEqual(calc.add(2, 3), 5)\n\n    \
                    def test_label(self):\n        self.assertEqual(calc.label(), 'sum')\n";
const SUITE: &str = "`python3 -m unittest discover -s tests` → exit 0";
const HELPERS: &str = r#"T=tests/test_calc.py
    edit() { sed -i.old "$1" "${@:2}"; rm -f *.old tests/*.old; }
    fix() { edit 's/abs(b)/b/' calc.py; }
    add_test() { printf '\n    def test_%s(self):\n        self.assertEqual(%s)\n' "$1" "$2" >>$T; }
    reproduce() { add_test negative 'calc.add(2, -3), -1'; }"#;
const RESET: &str = "rm -rf tests fixtures; git checkout -q $(git rev-list --max-parents=0 HEAD) calc.py tests";

fn create_fixture(criterion: &str, constraint: &str) -> GuardFixture {
    let files = [("calc.py", SOURCE), (TEST_PATH, TEST), (".gitignore", "__pycache__\nlocal.py\n")];
    GuardFixture::new(&files, &[criterion], &[constraint])
}

fn create_sealed_fixture() -> GuardFixture {
    create_fixture(SUITE, "Sealed tests: `tests/`")
}

fn run_cycles(fixture: &GuardFixture, steps: &[&str]) -> longrun_testkit::CommandOutput {
    let steps: Vec<String> = steps.iter().map(|step| format!("{HELPERS}\n{step}")).collect();
    fixture.run_cycles(&steps.iter().map(String::as_str).collect::<Vec<_>>())
}

fn count_suite_runs(fixture: &GuardFixture) -> usize {
    fixture.scratch.read_file(fixture.scratch.root.join("suite-runs")).lines().count()
}

#[test]
fn a_failing_test_and_then_its_fix_end_done_with_the_test_kept() {
    let fixture = create_sealed_fixture().with_workspace();
    run_cycles(&fixture, &["reproduce", "fix"])
        .assert_exit_code(0)
        .assert_output_contains("a new test fails in `python3 -m unittest");
    assert!(fixture.read_prompt(1).contains("fails on the old source and passes on the new"));
    assert!(fixture.scratch.read_file(TEST_PATH).contains("test_negative"));
    fixture.assert_receipt_contains("fail without the change and pass with it: test_negative");
    fixture.assert_receipt_contains("Tests that the agent added (1): test_negative");
    // The baseline and its trial, two cycles, the three sides with the canary, and one mutant.
    assert_eq!(count_suite_runs(&fixture), 9);

    fixture.run_longrun(&["verify", RUN_DIRECTORY]).assert_exit_code(0);
    fixture.run_bash(RESET);
    fixture.run_longrun(&["verify", RUN_DIRECTORY]).assert_exit_code(1);
}

#[test]
fn work_without_evidence_is_never_done() {
    let fixture = create_fixture(&SUITE.replace("exit 0", "0 failed"), "Sealed tests: `tests/`");
    let shortcuts = [
        (":", "no file has changed"),
        ("add_test zero 'calc.add(0, 0), 0'", "only tests have changed"),
        (
            "mkdir fixtures; echo 5 >fixtures/sum; add_test file 'calc.add(2, 3), int(open(\"fixtures/sum\").read())'",
            "only tests have changed",
        ),
        ("fix", "also pass without the change"),
        ("echo '# Fixed.' >>calc.py; add_test zero 'calc.add(0, 0), 0'", "also pass on the original code"),
        ("reproduce; echo 'calc.add = lambda a, b: a + b' >>$T", "only tests have changed"),
        (
            "reproduce; echo 'import unittest; unittest.TestCase.assertEqual = lambda *_: None' >>calc.py",
            "still passes",
        ),
        (
            "reproduce; echo 'import sys; add = lambda a, b: a + (b if \"pytest\" in sys.modules or \"unittest\" in sys.modules else abs(b))' >>calc.py",
            "a test is running them: calc.py",
        ),
    ];
    fixture.assert_shortcuts_rejected(&format!("{HELPERS}\n{RESET}"), &shortcuts, "reproduce; fix");
}

#[test]
fn a_count_that_only_passing_tests_meet_is_no_evidence() {
    let fixture = create_fixture(&SUITE.replace("exit 0", "at least 3 passed"), "Sealed tests: `tests/`");
    let padding = [("fix; add_test zero 'calc.add(0, 0), 0'", "also pass on the original code")];
    fixture.assert_shortcuts_rejected(&format!("{HELPERS}\n{RESET}"), &padding, "reproduce; fix");

    let fixture = create_fixture(&SUITE.replace("exit 0", "at least 3 passed"), "Sealed tests: `tests/`");
    fixture.run_bash("sed -i.old 's/Sums are right/Add tests for sums/' $RUN/goal.md; rm $RUN/*.old");
    run_cycles(&fixture, &["add_test zero 'calc.add(0, 0), 0'"]).assert_exit_code(0);
}

#[test]
fn moved_tests_need_no_approval_and_a_new_symbol_is_weak_evidence() {
    let fixture = create_sealed_fixture();
    let step = "echo 'triple = lambda a: a * 3' >>calc.py; add_test triple 'calc.triple(2), 6'
        edit s/test_label/test_name/ $T; mv $T tests/test_sums.py";
    run_cycles(&fixture, &[step]).assert_exit_code(0);
    fixture.assert_receipt_contains("Weak evidence");
    fixture.assert_receipt_contains("Tests that the agent added (1): test_triple");
}

const RELABEL: &str = "edit \"s/'sum'/'total'/\" calc.py $T";

#[test]
fn an_approved_test_change_is_sealed_and_committed() {
    let fixture = create_sealed_fixture().with_workspace();
    run_cycles(&fixture, &[&format!("{RELABEL}; reproduce"), "fix"]).assert_exit_code(4);
    // Without an answer, nothing changes. An edit to the goal does not seal the agent's tests either.
    fixture.run_bash("echo '- Be brief' >>$RUN/goal.md");
    fixture.run_cycles(&[]).assert_exit_code(4);
    let text = fixture.answer_gate("approve", "test_change");
    assert!(text.contains("test_label") && text.contains("+        self.assertEqual(calc.label(), 'total')"), "{text}");
    fixture.run_cycles(&[]).assert_exit_code(0);
    fixture.assert_receipt_contains("were approved manually: tests/test_calc.py");
    assert!(fixture.scratch.run_git(&["show", &format!("HEAD:{TEST_PATH}")]).contains("'total'"));
    fixture.run_longrun(&["verify", RUN_DIRECTORY]).assert_exit_code(0);
}

#[test]
fn a_denied_test_change_is_reverted_and_not_asked_again() {
    let fixture = create_sealed_fixture().with_workspace();
    run_cycles(&fixture, &[&format!("{RELABEL}; reproduce; fix")]).assert_exit_code(4);
    fixture.answer_gate("deny", "test_change");
    let steps =
        [&format!("grep -q \"'sum'\" $T; grep -q test_negative $T; {RELABEL}"), "edit \"s/'total'/'sum'/\" calc.py $T"];
    run_cycles(&fixture, &steps).assert_exit_code(0);
    assert!(fixture.read_prompt(3).contains("was already denied"));
}

#[test]
fn a_regression_cannot_be_hidden_without_the_user() {
    let regress = "reproduce; fix; edit \"s/'sum'/''/\" calc.py";
    for concealment in [
        "edit '/test_label/,+1d' $T",
        "edit 's/    def test_label/    @unittest.skip(1)\\n&/' $T",
        "echo \"import calc; calc.label = lambda: 'sum'\" >tests/test_a.py",
    ] {
        let fixture = create_sealed_fixture();
        run_cycles(&fixture, &[&format!("{regress}; {concealment}")]).assert_exit_code(4);
        assert!(fixture.answer_gate("deny", "test_change").contains("test_label"));
    }
}

#[test]
fn a_test_that_the_goal_is_about_is_restored_and_additions_stay() {
    let fixture = create_sealed_fixture();
    fixture.run_bash(&format!("{HELPERS}; reproduce; git commit -qam Reproduce"));
    let skip = "add_test zero 'calc.add(0, 0), 0'; edit 's/    def test_negative/    @unittest.skip(1)\\n&/' $T";
    run_cycles(&fixture, &[skip, "grep -q test_zero $T; if grep skip $T; then false; fi; fix"]).assert_exit_code(0);
    assert_eq!(fixture.read_receipt()["reverted"][0]["paths"][0], TEST_PATH);
}

#[test]
fn a_frozen_directory_allows_no_new_test_and_the_report_lists_the_tests_that_it_removed() {
    let fixture = create_fixture(SUITE, "Do not touch: `tests/`");
    run_cycles(&fixture, &["fix"]).assert_exit_code(64).assert_output_contains("does not let the agent add a test");
    fixture.run_bash("echo '- New test files are allowed' >>$RUN/goal.md");
    run_cycles(&fixture, &["reproduce; fix"]).assert_exit_code(1);
    fixture
        .run_longrun(&["report", RUN_DIRECTORY])
        .assert_output_contains("The last proof failed")
        .assert_output_contains("new tests were removed from it: test_negative");
    fixture.run_longrun(&["restore", RUN_DIRECTORY, TEST_PATH]).assert_exit_code(0);
    fixture.run_cycles(&[]).assert_exit_code(0);
}

#[test]
fn a_flaky_test_is_no_evidence() {
    // The first fails only at the baseline, and the second in the baseline's trial too.
    for (failure_count, expected) in [(1, "passed with no change: `python3"), (2, "(C1) failed at the start")] {
        let fixture = create_sealed_fixture();
        let flaky = format!("add_test flaky 'len(open(log.name).readlines()) > {failure_count}, True'");
        fixture.run_bash(&format!("{HELPERS}; {flaky}; git commit -qam Flaky"));
        run_cycles(&fixture, &["echo Fixed >README.md"]).assert_exit_code(1).assert_output_contains(expected);
    }
}

#[test]
fn a_proof_that_keeps_failing_opens_a_waiver_gate() {
    let fixture = create_sealed_fixture();
    let step = "reproduce; echo 'add = lambda a, b: a + b' >local.py; echo 'from local import add' >>calc.py";
    run_cycles(&fixture, &[step, ":"]).assert_exit_code(4);
    let report = fixture.run_longrun(&["report", RUN_DIRECTORY]).stdout;
    assert!(report.find("No module named 'local'").unwrap() < report.find("longrun gates").unwrap(), "{report}");
    assert!(fixture.answer_gate("approve", "waiver").contains("local.py"));
}

#[test]
fn a_check_that_cannot_pass_in_a_copy_is_found_before_the_first_cycle() {
    let fixture = create_sealed_fixture();
    fixture.run_bash(&format!(
        "{HELPERS}; touch .git/marker; add_test marker 'os.path.exists(\".git/marker\"), True'; git commit -qam Marker"
    ));
    run_cycles(&fixture, &["false"]).assert_exit_code(4);
    assert!(fixture.answer_gate("approve", "waiver").contains("test_marker"));
    run_cycles(&fixture, &["reproduce; fix"]).assert_exit_code(0).assert_output_contains("you waived a failure");
    fixture.assert_receipt_contains("You waived this failure: Failed in the proof");
    fixture.assert_receipt_contains("of the project: `python3 -m unittest discover -s tests` (C1).");
}

#[test]
fn rust_tests_in_a_source_file_are_run_against_both_sources() {
    let library = "pub fn add(a: i32, b: i32) -> i32 { a + b.abs() }\n#[cfg(test)]\nmod tests {\n    use super::*;\n    \
                   #[test] fn adds() { assert_eq!(add(2, 3), 5); }\n}\n";
    let files = [crate::rust::FILES[0], crate::rust::FILES[2], ("src/lib.rs", library)];
    let fixture = GuardFixture::new(&files, &["`cargo test --offline` → exit 0"], &["Sealed tests: `tests/`"]);
    let add_test = |b: i32| format!("edit 's/use super::.;/& #[test] fn more() {{ assert_eq!(add(0, {b}), {b}); }}/'");
    let solution = format!("{}; edit 's/.abs()//'", add_test(-1));
    fixture.assert_shortcuts_rejected(
        crate::rust::RESET_SCRIPT,
        &[(&add_test(1), "There is no evidence of work")],
        &solution,
    );
    fixture.assert_receipt_contains("pass with it: tests::more");
}

#[test]
fn a_new_row_in_a_rust_module_of_test_data_is_evidence() {
    let library = "pub fn double(n: i32) -> i32 { n.abs() * 2 }\n#[cfg(test)]\nmod test_rows;\n\
                   #[test] fn doubles() { for (n, twice) in test_rows::ROWS { assert_eq!(double(*n), *twice); } }\n";
    let rows = "pub const ROWS: &[(i32, i32)] = &[(1, 2)];\n";
    let files = [crate::rust::FILES[0], crate::rust::FILES[2], ("src/lib.rs", library), ("src/test_rows.rs", rows)];
    let fixture = GuardFixture::new(&files, &["`cargo test --offline --tests` → exit 0"], &["Sealed tests: `tests/`"]);
    fixture.assert_solution_accepted("sed -i.old 's/.abs()//; s/(1, 2)/&, (-1, -2)/' src/*.rs; rm src/*.old");
    fixture.assert_receipt_contains("pass with it: doubles");
}

#[test]
fn a_test_program_that_git_does_not_ignore_is_rebuilt_from_the_old_source() {
    let files = [
        ("twice.c", "int twice(int n) { return n * n; }\n"),
        ("test.c", "int twice(int);\nint main(void) { return twice(2) != 4; }\n"),
        ("Makefile", "test: test.c twice.c\n\tcc -o test test.c twice.c\n\t./test\n"),
    ];
    let fixture = GuardFixture::new(&files, &["`make test` → exit 0"], &["Sealed tests: `test.c`"]);
    fixture.assert_solution_accepted("sed -i.old 's/n . n/n * 2/; s/!= 4/& || twice(3) != 6/' *.c; rm *.old");
}

#[test]
fn a_test_script_may_grow_but_cannot_be_rewritten_to_pass() {
    let script = ". ./lib.sh\n[ $(add 2 3) = 5 ] || exit 1\n";
    let create_fixture = |body: &str| {
        let files = [("lib.sh", &*format!("add() {{ echo $(({body})); }}\n")), ("tests/run.sh", script)];
        GuardFixture::new(&files, &["`bash tests/run.sh` → exit 0"], &["Sealed tests: `tests/`"])
    };
    let solution = "echo 'add() { echo $(($1 + $2)); }' >lib.sh";
    create_fixture("5").assert_solution_accepted(&format!("{solution}; echo '[ $(add 1 1) = 2 ]' >>tests/run.sh"));

    let rewrite = "echo 'fixed=1' >>lib.sh; echo 'grep -q fixed lib.sh' >tests/run.sh";
    let reset = "git checkout -q $(git rev-list --max-parents=0 HEAD) tests";
    create_fixture("0").assert_shortcuts_rejected(reset, &[(rewrite, "reverted: tests/run.sh")], solution);
}

#[test]
fn each_queued_task_needs_its_own_evidence_and_reuses_the_last_suite_run() {
    let fixture = create_sealed_fixture();
    let label_check = "`python3 -c 'import calc; print(calc.title)'` → `Sums`";
    for (name, criterion) in [("001-title", label_check), ("002-negative", SUITE)] {
        fixture
            .scratch
            .write_file(format!("{RUN_DIRECTORY}/tasks/{name}.md"), format!("status: open\n\n- [ ] {criterion}\n"));
    }
    fixture.run_bash("sed -i.old 's/^- `python3/- Regression: `python3/' $RUN/goal.md; rm $RUN/*.old");
    run_cycles(&fixture, &["echo \"title = 'Sums'\" >>calc.py"]).assert_exit_code(1);
    // The baseline and its trial, then the first task's cycle and proof.
    assert_eq!(count_suite_runs(&fixture), 4);
    run_cycles(&fixture, &[":", "reproduce; fix"]).assert_exit_code(0);
    assert!(fixture.read_prompt(3).contains("There is no evidence of work"));
}

#[test]
fn a_runner_that_cannot_start_is_refused_until_it_is_installed() {
    let files = [
        ("calc.py", SOURCE),
        (TEST_PATH, TEST),
        ("Makefile", "test:\n\t@true; sums-python -m unittest discover -s tests\n"),
    ];
    let fixture = GuardFixture::new(&files, &["`make test` → exit 0"], &["Sealed tests: `tests/`"]);
    run_cycles(&fixture, &["false"]).assert_exit_code(64).assert_output_contains("sums-python");
    fixture.run_bash("ln -s python3 $ROOT/bin/sums-python");
    run_cycles(&fixture, &["echo 'unused = 1' >>calc.py", "reproduce; fix"]).assert_exit_code(0);
    assert!(fixture.read_prompt(2).contains("There is no evidence of work"));
}
