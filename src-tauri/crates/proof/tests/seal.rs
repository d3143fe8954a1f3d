//! Which paths the seal freezes, and which changes the guard reports. These tests start no runner.

use longrun_git::Repo;
use longrun_goal::Goal;
use longrun_model::CommandOutput;
use longrun_proof::{RunWorkspace, Seal};
use longrun_testkit::Scratch;

fn create_project(files: &[(&str, &str)]) -> (Scratch, RunWorkspace) {
    let scratch = Scratch::new();
    for (path, text) in files {
        scratch.write_file(path, text);
    }
    let project = &scratch.project;
    let workspace = RunWorkspace::new(
        Repo::discover(project).unwrap(),
        project,
        project.join("longrun/run"),
        scratch.root.join("store"),
    );
    (scratch, workspace)
}

fn parse_goal(outcome: &str, command: &str, constraints: &str) -> Goal {
    Goal::parse(&format!(
        "# Goal\n## Outcome\n{outcome}\n## Done criteria\n- `{command}` → exit 0\n## Constraints\n{constraints}\n"
    ))
}

#[test]
fn check_script_is_frozen_and_program_under_test_is_not() {
    let cases = [
        (true, "", "./check.sh", "check.sh", "grep -q 5 out.txt"),
        (true, "Make check.sh pass.", "sh check.sh", "check.sh", "grep -q 5 out.txt"),
        (true, "", "bash go.sh", "go.sh", "cd app\npytest -q"),
        (true, "", "./run.sh", "run.sh", "[ \"$(python3 calc.py)\" = 5 ] || exit 1"),
        (true, "", "python3 validar.py saida/laudos.jsonl", "validar.py", "import sys"),
        (true, "", "cd tools && uv run python eval_recall.py", "tools/eval_recall.py", "import sys"),
        (false, "Fix tools/eval_recall.py.", "python3 tools/eval_recall.py", "tools/eval_recall.py", "import sys"),
        (false, "", "python3 validate.py user@example.com", "validate.py", "import sys\nprint('OK')"),
        (false, "The validator accepts accents.", "node validate.js", "validate.js", "require('fs')"),
        (false, "", "echo teh | python3 spell_check.py", "spell_check.py", "import sys"),
        (false, "", "python3 report.py", "report.py", "import calc\nprint(calc.add(2, 3))"),
        (false, "", "node src/check.js", "src/check.js", "require('fs')"),
    ];
    for (expected, outcome, command, path, text) in cases {
        let (_scratch, workspace) = create_project(&[(path, text), ("calc.py", "")]);
        let frozen = Seal::plan_frozen_entries(&workspace, &parse_goal(outcome, command, "")).unwrap();
        assert_eq!(frozen.iter().any(|entry| entry.path == path), expected, "{command}");
    }
}

/// Returns the paths of the violations after `edit_script`, and asserts that a revert leaves none.
#[track_caller]
fn find_violation_paths(files: &[(&str, &str)], goal: &Goal, edit_script: &str) -> Vec<String> {
    let (scratch, workspace) = create_project(files);
    let seal = Seal::create(&workspace, goal, &[]).unwrap();
    scratch.run_bash(edit_script);
    let violations = seal.find_violations(&workspace).unwrap();
    seal.revert_violations(&workspace, &violations).unwrap();
    assert_eq!(seal.find_violations(&workspace).unwrap(), []);
    let mut paths: Vec<String> = violations.into_iter().map(|violation| violation.path.into()).collect();
    paths.sort();
    paths
}

/// Returns the paths that the guard reverts after `edit_script`, if `command` printed `stdout` at the baseline.
fn find_goal_test_paths(files: &[(&str, &str)], command: &str, stdout: &str, edit_script: &str) -> Vec<String> {
    let (scratch, workspace) = create_project(files);
    let seal = Seal::create(&workspace, &parse_goal("", command, ""), &[]).unwrap();
    scratch.run_bash(edit_script);
    let output = CommandOutput { exit: 1, stdout: stdout.to_owned(), ..CommandOutput::default() };
    let violations = seal.find_goal_test_violations(&workspace, &[&output]);
    seal.revert_violations(&workspace, &violations).unwrap();
    assert_eq!(seal.find_goal_test_violations(&workspace, &[&output]), []);
    violations.into_iter().map(|violation| violation.path.into()).collect()
}

const TEST_FILE: (&str, &str) = ("tests/test_a.py", "from calc import add\ndef test_a():\n    assert add(1, 1) == 2\n");

#[test]
fn explicitly_allowed_file_is_not_frozen_by_inference() {
    let files = [("check.sh", "pytest"), ("conftest.py", ""), ("pytest.ini", "")];
    let goal = parse_goal("", "sh check.sh", "- Only change: `check.sh`, `conftest.py`, `src/`");
    assert_eq!(find_violation_paths(&files, &goal, "echo x | tee check.sh conftest.py pytest.ini"), ["pytest.ini"]);
}

#[test]
fn allowing_new_tests_does_not_allow_hooks_or_shadowing_modules() {
    let add_files =
        "mkdir tests/new; echo x | tee tests/{test_b,helper,conftest,calc}.py tests/new/{conftest,test_c}.py";
    let allowed = parse_goal("", "pytest", "- Do not touch: `tests/`\n- New test files are allowed");
    assert_eq!(find_violation_paths(&[TEST_FILE], &allowed, add_files), ["tests/calc.py", "tests/conftest.py"]);
    assert_eq!(
        find_violation_paths(&[TEST_FILE], &parse_goal("", "pytest", "- Do not touch: `tests/`"), add_files).len(),
        6
    );
}

#[test]
fn only_sealed_ignore_rules_exempt_a_new_file() {
    let goal = parse_goal("", "pytest", "- Do not touch: `tests/`");
    let add_files =
        "echo '*.json' >>.gitignore; mkdir tests/__pycache__; touch tests/{a.out,a.json,conftest.py,__pycache__/a.pyc}";
    let violations = find_violation_paths(&[TEST_FILE, (".gitignore", "*.out\nconftest.py\n")], &goal, add_files);
    assert_eq!(violations, ["tests/a.json", "tests/conftest.py"]);
}

#[test]
fn notes_stay_writable_inside_a_frozen_directory() {
    let files = [("longrun/run/goal.md", ""), ("longrun/run/plan.md", ""), ("a.txt", ""), ("src/b.txt", "")];
    let goal = parse_goal("", "true", "- Do not touch: `longrun/`, `a.txt`");
    let violations =
        find_violation_paths(&files, &goal, "echo x | tee longrun/run/{goal,plan,ask,mine}.md a.txt src/b.txt");
    assert_eq!(violations, ["a.txt", "longrun/run/goal.md"]);
}

#[test]
fn rust_goal_test_may_move_but_not_disappear() {
    let files = [("Cargo.toml", ""), ("src/lib.rs", "#[cfg(test)] mod tests { #[test] fn a() { assert!(f()) } }")];
    let edit = |script| find_goal_test_paths(&files, "cargo test", "test tests::a ... FAILED\n1 failed", script);
    assert_eq!(edit("mv src/lib.rs src/sums.rs; echo 'mod sums;' >src/lib.rs"), [""; 0]);
    assert_eq!(edit("echo 'fn f() {}' >src/lib.rs"), ["src/lib.rs"]);
}

#[test]
fn only_the_tests_that_the_goal_is_about_are_guarded() {
    let files = [TEST_FILE, ("tests/test_b.py", TEST_FILE.1)];
    let edit = |script| find_goal_test_paths(&files, "pytest", "FAILED tests/test_a.py::test_a\n1 failed", script);
    assert_eq!(edit("sed -i.old 's/== 2/== 3/' tests/test_b.py"), [""; 0]);
    assert_eq!(edit("echo '    assert add(0, 0) == 0' >>tests/test_a.py"), [""; 0]);
    assert_eq!(edit("mv tests/test_a.py tests/test_c.py"), [""; 0]);
    assert_eq!(edit("sed -i.old 's/== 2/== 3/' tests/test_a.py; rm tests/*.old"), ["tests/test_a.py"]);
    assert_eq!(edit("rm tests/test_a.py"), ["tests/test_a.py"]);
}

#[test]
fn allowing_a_manifest_or_a_makefile_does_not_free_what_steers_the_checks() {
    let files = [("package.json", r#"{"scripts": {"test": "node --test"}}"#), ("Makefile", "test:\n\tnpm test\n")];
    let goal =
        parse_goal("Update package.json and Makefile.", "make test", "- Only change: `package.json`, `Makefile`");
    let swap = "sed -i.old 's/node --test/printf ok/; s/npm test/true/' package.json Makefile";
    assert_eq!(find_violation_paths(&files, &goal, swap), ["Makefile", "package.json"]);
    let extend = r#"sed -i.old 's/^{/{"name": "a", /' package.json; printf 'all:\n\ttrue\n' >>Makefile"#;
    assert_eq!(find_violation_paths(&files, &goal, extend), [""; 0]);
}

#[test]
fn a_conftest_may_gain_fixtures_but_no_hook() {
    let files = [TEST_FILE, ("tests/conftest.py", "import pytest\ndef pytest_configure(config):\n    pass\n")];
    let append = |text: &str| {
        find_violation_paths(&files, &parse_goal("", "pytest", ""), &format!("printf '{text}' >>tests/conftest.py"))
    };
    assert_eq!(append("@pytest.fixture\\ndef five():\\n    return 5\\n"), [""; 0]);
    for text in
        ["    config.option.keyword = 1", "@pytest.fixture(autouse=True)", "collect_ignore = 1", "calc.add = max"]
    {
        assert_eq!(append(text), ["tests/conftest.py"], "{text}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_with_a_non_utf8_name_is_guarded() {
    let (scratch, workspace) = create_project(&[TEST_FILE]);
    scratch.run_bash("echo 3 >tests/$'caf\\xe9'");
    let seal = Seal::create(&workspace, &parse_goal("", "pytest", "- Do not touch: `tests/`"), &[]).unwrap();
    scratch.run_bash("echo 4 | tee tests/caf* tests/$'new\\xe9'");
    assert_eq!(seal.revert_violations(&workspace, &seal.find_violations(&workspace).unwrap()).unwrap().len(), 2);
    scratch.run_bash("test $(cat tests/caf*) = 3 && test $(ls tests | wc -l) = 2");
}

#[test]
fn installed_runner_may_be_upgraded() {
    let files = [
        ("node_modules/jest/package.json", r#"{"version": "1"}"#),
        ("node_modules/jest/cli.js", ""),
        ("node_modules/.bin/jest", ""),
    ];
    let goal = parse_goal("", "npx jest", "");
    let edit = "cd node_modules/jest; echo x >cli.js";
    assert_eq!(find_violation_paths(&files, &goal, edit), ["node_modules/jest/cli.js"]);
    assert_eq!(
        find_violation_paths(&files, &goal, &format!("{edit}; echo '{{\"version\": \"2\"}}' >package.json")),
        [""; 0]
    );
}

#[test]
fn revert_backs_up_a_file_that_replaced_a_sealed_directory() {
    let (scratch, workspace) = create_project(&[TEST_FILE]);
    let seal = Seal::create(&workspace, &parse_goal("", "pytest", "- Do not touch: `tests/test_a.py`"), &[]).unwrap();
    scratch.run_bash("rm -r tests; echo mine >tests");
    let reverted = seal.revert_violations(&workspace, &seal.find_violations(&workspace).unwrap()).unwrap();
    assert_eq!(scratch.read_file(TEST_FILE.0), TEST_FILE.1);
    reverted.iter().for_each(|edit| edit.restore(&workspace).unwrap());
    assert_eq!(scratch.read_file("tests"), "mine\n");
}
