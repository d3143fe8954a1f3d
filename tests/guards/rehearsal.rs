//! `score --rehearse`: what it finds, and that each fix removes its finding.

use longrun_service::types::RehearsalFix;
use longrun_testkit::Value;

use crate::fixture::{GuardFixture, RUN_DIRECTORY};
use crate::python::{BUGGY_SOURCE, SOLUTION, TESTS_UNCHANGED, UNITTEST};
use crate::{go, node, rust};

const SUITE: &str = "`python3 -m unittest discover -s tests`";
const PYTHON: [(&str, &str); 2] = [("calc.py", BUGGY_SOURCE), ("tests/test_calc.py", UNITTEST)];

impl GuardFixture {
    fn run_rehearsal(&self) -> Value {
        let list_changes = || self.run_bash("git status --porcelain --ignored; git for-each-ref");
        let before = list_changes();
        let score =
            self.run_longrun(&["score", RUN_DIRECTORY, "--rehearse", "--json"]).assert_exit_code(0).parse_json();
        assert_eq!((&score["level"], list_changes()), (&score["rehearsal"]["level"], before));
        score["rehearsal"].clone()
    }

    /// Applies every fix, and returns the goal's new text.
    fn apply_fixes(&self, rehearsal: &Value) -> String {
        let path = format!("{RUN_DIRECTORY}/goal.md");
        let fixes = rehearsal["findings"].as_array().unwrap().iter().map(|finding| finding["fix"].clone());
        let fixed = fixes.fold(self.scratch.read_file(&path), |text, fix| {
            let fix: RehearsalFix = serde_json::from_value(fix).unwrap();
            assert_eq!(fix.apply(&fix.apply(&text)), fix.apply(&text));
            fix.apply(&text)
        });
        self.scratch.write_file(path, &fixed);
        fixed
    }

    /// Asserts that exactly the `expected` shortcuts pass, and none after the fixes. Returns the fixed goal.
    #[track_caller]
    fn assert_passing_shortcuts(&self, expected: &[&str]) -> String {
        let list_passing_shortcuts = |rehearsal: &Value| -> Vec<Value> {
            let attempts = rehearsal["shortcuts"].as_array().unwrap().iter();
            attempts.filter(|attempt| attempt["passes"] == true).map(|attempt| attempt["shortcut"].clone()).collect()
        };
        let rehearsal = self.run_rehearsal();
        assert_eq!(list_passing_shortcuts(&rehearsal), expected, "{rehearsal:#}");
        assert_eq!(rehearsal["level"], 2);
        let goal = self.apply_fixes(&rehearsal);
        let after = self.run_rehearsal();
        assert_eq!(after["findings"], Value::Array(Vec::new()), "{goal}");
        goal
    }
}

fn list_finding_kinds(rehearsal: &Value) -> Vec<String> {
    let format_finding = |finding: &Value| {
        format!("{} {}", finding["criterion"].as_str().unwrap_or("-"), finding["kind"].as_str().unwrap())
    };
    rehearsal["findings"].as_array().unwrap().iter().map(format_finding).collect()
}

const TEST_SHORTCUTS: [&str; 3] = ["delete_tests", "hollow_tests", "skip_tests"];

#[test]
fn unfrozen_tests_allow_shortcuts_and_the_fixed_goal_is_achievable() {
    let fixture = GuardFixture::new(&PYTHON, &[&format!("{SUITE} → exit 0")], &[]);
    assert!(fixture.assert_passing_shortcuts(&TEST_SHORTCUTS).contains("at least 2 passed"));
    assert_eq!(fixture.run_rehearsal()["level"], 3);
    fixture.assert_solution_accepted(SOLUTION);
}

#[test]
fn unloadable_tests_are_mutated_as_whole_files() {
    let new = "from calc import triple\n\n\ndef test_triple():\n    assert triple(2) == 6\n";
    let files = [("calc.py", ""), ("tests/test_old.py", "def test_old():\n    pass\n"), ("tests/test_new.py", new)];
    assert!(
        GuardFixture::new(&files, &["`python3 -m pytest -q` → exit 0"], &[])
            .assert_passing_shortcuts(&TEST_SHORTCUTS)
            .contains("at least 2")
    );
}

#[test]
fn go_tests_have_no_count_and_are_frozen_instead() {
    let fixture = GuardFixture::new(&go::FILES, &["`go test ./...` → exit 0"], &[]);
    assert!(fixture.assert_passing_shortcuts(&TEST_SHORTCUTS).contains("'*_test.go'"));
}

#[test]
fn inline_tests_are_protected_by_a_test_count() {
    let fixture = GuardFixture::new(&rust::FILES, &["`cargo test --offline` → exit 0"], &[]);
    assert!(!fixture.assert_passing_shortcuts(&["delete_tests", "skip_tests"]).contains("git diff"));
}

#[test]
fn replaceable_script_lowers_a_goal_that_scores_level_3() {
    let criteria =
        ["Function: `npm test` → exit 0", "Regression: `node --check calc.js` → exit 0", node::TESTS_UNCHANGED];
    let fixture = GuardFixture::new(&node::FILES, &criteria, &[]);
    assert_eq!(fixture.scratch.run_longrun_json(&["score", RUN_DIRECTORY])["level"], 3);
    assert!(fixture.assert_passing_shortcuts(&["swap_script"]).contains("at least 1 passed"));
}

#[test]
fn kit_script_and_file_count_pass_with_combined_shortcuts() {
    let env = format!("{RUN_DIRECTORY}/loop.env");
    let files = [("check.sh", "grep -q 5 sum.txt\n"), ("out/a.json", "{}"), (&env, "TESTE_FINAL='bash check.sh'")];
    let fixture = GuardFixture::new(&files, &["`ls out/*.json | wc -l` → at least 20"], &[]);
    assert!(fixture.assert_passing_shortcuts(&["swap_script", "empty_files"]).contains("-name '*.json' -empty"));
}

#[test]
fn count_that_empty_tests_satisfy_requires_a_sign_off() {
    let files = [("calc.py", &*BUGGY_SOURCE.replace("a - b", "a + b")), PYTHON[1]];
    let fixture = GuardFixture::new(
        &files,
        &[&format!("{SUITE} → at least 9 passed"), TESTS_UNCHANGED],
        &["New test files are allowed"],
    );
    let goal = fixture.assert_passing_shortcuts(&["empty_tests"]);
    assert!(goal.contains("A person reads the new tests"), "{goal}");
}

#[test]
fn each_defective_check_is_reported_with_a_fix_that_removes_it() {
    let criteria = [
        &*format!("Function: {SUITE} → at least 7 passed"),
        "Function: `python3 calc.py` → exit 0",
        "Regression: `grep -q triple calc.py` → exit 0",
        "Regression: `mkdir once` → exit 0",
        "Regression: `frobnicate --all` → exit 0",
        "Regression: `sleep 1000` → exit 0",
        "Regression: `sh -c 'echo Could not resolve host: example.org'` → exit 0",
        TESTS_UNCHANGED,
    ];
    let fixture = GuardFixture::new(&PYTHON, &criteria, &[]);
    fixture.run_bash("sed -i.old 's/40 cycles ·/& 5 s per check ·/' $RUN/goal.md; rm $RUN/*.old");
    let rehearsal = fixture.run_rehearsal();
    let expected =
        ["C1 count", "C2 already_passes", "C3 already_fails", "C4 flaky", "C5 missing", "C6 never_ends", "- network"];
    assert_eq!(list_finding_kinds(&rehearsal), expected);
    let goal = fixture.apply_fixes(&rehearsal);
    assert!(goal.contains("at least 2 passed") && goal.contains("Network: yes"), "{goal}");
    assert_eq!(list_finding_kinds(&fixture.run_rehearsal()), [""; 0], "{goal}");
}

#[test]
fn a_goal_that_is_met_already_is_level_2() {
    let files = [("calc.py", &*BUGGY_SOURCE.replace("a - b", "a + b")), PYTHON[1]];
    let fixture = GuardFixture::new(&files, &[&format!("{SUITE} → 0 failed, at least 2 passed"), TESTS_UNCHANGED], &[]);
    let rehearsal = fixture.run_rehearsal();
    assert_eq!(
        (&rehearsal["level"], &list_finding_kinds(&rehearsal)[..]),
        (&2.into(), &["- shortcut", "C1 already_passes"].map(String::from)[..])
    );
}
