//! Mutation testing of the changed lines, where the agent wrote the deciding tests.

use crate::fixture::{GuardFixture, RUN_DIRECTORY};

/// The test does not pin the boundary.
const WEAK_SOLUTION: &str = "printf 'def is_large(total):\\n    return total > 100\\n' >calc.py
    printf '    def test_large(self):\\n        self.assertTrue(is_large(500))\\n' >>tests/test_calc.py";
const BOUNDARY_TEST: &str =
    "printf '    def test_boundary(self):\\n        self.assertFalse(is_large(100))\\n' >>tests/test_calc.py";

/// `compileall` writes bytecode, which would hide a mutant of the same size in the same second.
fn create_fixture() -> GuardFixture {
    let test = "import unittest\nfrom calc import is_large\nclass Sizes(unittest.TestCase):\n    \
                def test_small(self):\n        self.assertFalse(is_large(1))\n";
    let files = [
        ("calc.py", "def is_large(total):\n    return False\n"),
        ("tests/test_calc.py", test),
        (".gitignore", "__pycache__\n"),
    ];
    GuardFixture::new(
        &files,
        &["`python3 -m compileall -qf calc.py && python3 -m unittest discover -s tests` → exit 0"],
        &[],
    )
}

fn list_survivors(fixture: &GuardFixture) -> Vec<String> {
    let receipt = fixture.read_receipt();
    let survivors = receipt["proof"]["mutation"]["survivors"].as_array().unwrap();
    survivors.iter().map(|survivor| survivor["mutated"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn survivors_are_reported_to_the_agent_once_and_those_that_remain_are_marked() {
    let fixture = create_fixture();
    fixture.run_cycles(&[WEAK_SOLUTION, BOUNDARY_TEST, "false"]).assert_exit_code(0);
    assert!(
        fixture
            .read_prompt(2)
            .contains("calc.py:2: The tests still pass when `return total > 100` is changed to `return total >= 100`")
    );
    assert_eq!(list_survivors(&fixture), ["return total > 101"]);
    fixture.assert_receipt_contains("detected 1 of 2");
    fixture
        .run_longrun(&["diff", RUN_DIRECTORY, "--color", "always"])
        .assert_output_contains("is changed to `return total > 101`");
}

#[test]
fn run_ends_done_at_its_cap_or_after_a_cycle_that_changes_nothing() {
    for steps in [&[WEAK_SOLUTION][..], &[WEAK_SOLUTION, "", "false"]] {
        let fixture = create_fixture();
        fixture.run_cycles(steps).assert_exit_code(0);
        assert_eq!(list_survivors(&fixture), ["return total >= 100", "return total > 101"]);
    }
}

#[test]
fn cycle_that_breaks_the_proved_work_is_reverted() {
    let fixture = create_fixture();
    let agent =
        format!("if grep -q 'total > 100' calc.py; then echo 'raise ValueError' >>calc.py; else {WEAK_SOLUTION}; fi");
    let args =
        ["run", RUN_DIRECTORY, "--agent-command", &agent, "--allow-level", "2", "--no-wait", "--on-done", "apply"];
    fixture.run_longrun(&args).assert_exit_code(0).assert_output_contains("so it was reverted");
    assert_eq!(fixture.scratch.read_file("calc.py"), "def is_large(total):\n    return total > 100\n");
}
