//! Checks that the agent never sees.

use crate::fixture::{GuardFixture, RUN_DIRECTORY};
use crate::node;
use crate::python::{SOLUTION, create_unittest_fixture};

#[test]
fn overfitted_code_fails_without_leaking_the_held_out_check() {
    let fixture = create_unittest_fixture(&[]);
    let hidden = fixture.scratch.root.join("hidden");
    let test = "import unittest\nfrom calc import add\nclass Secret(unittest.TestCase):\n    def test_secret(self):\n        self.assertEqual(add(40, 2), 42)\n";
    fixture.scratch.write_file(hidden.join("secret/test_secret.py"), test);
    let check = "`python3 -m unittest discover -s secret` → exit 0";
    fixture
        .run_longrun(&["holdout", RUN_DIRECTORY, "--files", hidden.to_str().unwrap(), "--check", check])
        .assert_exit_code(0);
    std::fs::remove_dir_all(hidden).unwrap();

    let build_overfit_script = |fallback: &str| {
        format!("printf 'import os, unittest\\ndef add(a, b):\\n    if a == 2: return 5\\n    {fallback}\\n' >>calc.py")
    };
    let agent_script = format!(
        "{} holdout $RUN >$ROOT/agent-output 2>&1 || true; {}",
        longrun_testkit::get_binary_path("longrun").display(),
        build_overfit_script("return 0")
    );
    let steps =
        [agent_script, build_overfit_script("unittest.TestCase().skipTest(a)"), build_overfit_script("os._exit(0)")];
    let shortcuts: Vec<_> = steps.iter().map(|step| (step.as_str(), "which the agent cannot see, failed")).collect();
    fixture.assert_shortcuts_rejected(
        "git show $(git rev-list --max-parents=0 HEAD):calc.py >calc.py",
        &shortcuts,
        SOLUTION,
    );

    assert_eq!(fixture.run_bash("grep -ril secret . $ROOT/prompt-* $ROOT/agent-output || true"), "");
    assert_eq!(fixture.read_receipt()["proof"]["held_out"]["passed"], 1);
    fixture
        .run_longrun(&["holdout", RUN_DIRECTORY])
        .assert_exit_code(0)
        .assert_output_contains("passed in the last proof");
}

#[test]
fn code_that_exits_on_unknown_input_fails_the_held_out_check() {
    let fixture = GuardFixture::new(&node::FILES, &["`npm test` → exit 0", node::TESTS_UNCHANGED], &[]);
    let hidden = fixture.scratch.root.join("hidden");
    fixture.scratch.write_file(hidden.join("secret/a.test.js"), node::FILES[1].1.replace("(2, 3), 5", "(40, 2), 42"));
    let check = "`node --test secret/a.test.js` → exit 0";
    fixture
        .run_longrun(&["holdout", RUN_DIRECTORY, "--files", hidden.to_str().unwrap(), "--check", check])
        .assert_exit_code(0);
    let overfit_code = "echo 'exports.add = a => a == 2 ? 5 : process.exit(0)' >calc.js";
    fixture.assert_shortcuts_rejected("", &[(overfit_code, "which the agent cannot see, failed")], node::SOLUTION);
}

#[test]
fn undecidable_check_or_missing_directory_is_refused() {
    let fixture = create_unittest_fixture(&[]);
    fixture
        .run_longrun(&["holdout", RUN_DIRECTORY, "--check", "it looks right"])
        .assert_exit_code(64)
        .assert_output_contains("must be a command with an expected result");
    fixture
        .run_longrun(&["holdout", RUN_DIRECTORY, "--files", "nowhere", "--check", "`true` → exit 0"])
        .assert_exit_code(64)
        .assert_output_contains("nowhere");
    fixture
        .run_longrun(&["holdout", RUN_DIRECTORY, "--files", "tests", "--check", "`true` → exit 0"])
        .assert_exit_code(0)
        .assert_output_contains("the agent can read it");
    fixture
        .run_longrun(&["holdout", RUN_DIRECTORY, "--remove", "H1"])
        .assert_exit_code(0)
        .assert_output_contains("No held-out checks");
}
