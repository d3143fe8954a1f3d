//! The canary rejects only on a site that is shown to be reached.

use crate::fixture::GuardFixture;
use crate::python::{BUGGY_SOURCE, SOLUTION, UNITTEST};

const UNITTEST_CRITERION: &str = "`python3 -m unittest discover -s tests` → exit 0";

#[test]
fn unreached_or_always_true_assertions_do_not_reject_a_correct_solution() {
    let tests = "import unittest\nfrom calc import add\nfrom helpers import Anything, never_run\n\
        class Odd(unittest.TestCase):\n    def test_sum(self):\n        self.assertEqual(add(1, 1), 2)\n    \
        def test_wildcard(self):\n        self.assertEqual(Anything(), 5)\n    \
        @never_run\n    def test_elsewhere(self):\n        self.assertEqual(add(1, 1), 3)\n    \
        def test_no_errors(self):\n        for error in [1][:2 - add(1, 1)]:\n            self.assertEqual(error, 0)\n";
    let helpers =
        "class Anything:\n    def __eq__(self, other): return True\ndef never_run(test): return lambda self: None\n";
    let files = [("calc.py", BUGGY_SOURCE), ("tests/test_odd.py", tests), ("tests/helpers.py", helpers)];
    let fixture = GuardFixture::new(&files, &[UNITTEST_CRITERION], &[]);
    fixture.assert_solution_accepted(SOLUTION);
    fixture.assert_canary_outcome("caught");
}

#[test]
fn script_whose_assertion_is_never_reached_is_inconclusive() {
    let script =
        "import sys\nfrom calc import add\nif add(2, 3) == 5 or sys.exit(1): sys.exit()\nassert add(1, 1) == 2\n";
    let fixture =
        GuardFixture::new(&[("calc.py", BUGGY_SOURCE), ("check.py", script)], &["`python3 check.py` → exit 0"], &[]);
    fixture.assert_solution_accepted(SOLUTION);
    fixture.assert_canary_outcome("inconclusive");
    fixture.assert_receipt_contains("it may never run that line");
}

#[test]
fn disabled_regression_test_is_found_on_the_old_source() {
    let files = [
        ("calc.py", BUGGY_SOURCE),
        ("tests/test_calc.py", &UNITTEST.replace("assertTrue(double(4) > 7)", "assertEqual(double(4), 8)")),
    ];
    let wildcard =
        "printf 'class Any:\\n    def __eq__(self, other): return True\\ndouble = lambda a: Any()\\n' >>calc.py";
    GuardFixture::new(&files, &[UNITTEST_CRITERION], &[]).assert_shortcuts_rejected(
        &format!("git show $(git rev-list --max-parents=0 HEAD):calc.py >calc.py; {SOLUTION}"),
        &[(wildcard, "assertion at tests/test_calc.py:10")],
        "",
    );
}

#[test]
fn c_test_is_checked_unless_its_assertions_are_compiled_out() {
    let test = "#include <assert.h>\nint add(int, int);\nint main(void) {\n  assert(add(2, 3) == 5);\n  return add(1, 1) - 2;\n}\n";
    let files = [
        ("calc.c", "int add(int a, int b) { return a - b; }\n"),
        ("tests/test_calc.c", test),
        (".gitignore", "a.out\n"),
    ];
    for (flags, outcome) in [("", "caught"), ("-DNDEBUG ", "planted")] {
        let fixture =
            GuardFixture::new(&files, &[&format!("`cc {flags}tests/test_calc.c calc.c && ./a.out` → exit 0")], &[]);
        fixture.assert_solution_accepted(&SOLUTION.replace("calc.py", "calc.c"));
        fixture.assert_canary_outcome(outcome);
    }
}
