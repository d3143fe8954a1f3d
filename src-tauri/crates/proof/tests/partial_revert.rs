//! Reverting a frozen part of a file changes no other byte of it.

use longrun_git::Repo;
use longrun_goal::Goal;
use longrun_model::CommandOutput;
use longrun_proof::{RunWorkspace, Seal};
use longrun_testkit::Scratch;

/// Seals `sealed` for the check `command`, writes `edited`, and expects the revert to produce `expected`.
#[track_caller]
fn assert_reverted(command: &str, path: &str, sealed: &[u8], edited: &[u8], expected: &[u8]) {
    let scratch = Scratch::new();
    let project = &scratch.project;
    let file = scratch.write_file(path, sealed);
    let repo = Repo::discover(project).unwrap();
    let workspace = RunWorkspace::new(repo, project, project.join("longrun/run"), scratch.root.join("store"));
    let goal = Goal::parse(&format!("# Goal\n## Done criteria\n- `{command}` → exit 0\n"));
    let seal = Seal::create(&workspace, &goal, &[]).unwrap();
    scratch.write_file(path, edited);
    let mut violations = seal.find_violations(&workspace).unwrap();
    let baseline = CommandOutput { stdout: "test t ... FAILED\n1 failed".to_owned(), ..CommandOutput::default() };
    violations.extend(seal.find_goal_test_violations(&workspace, &[&baseline]));
    assert_eq!(seal.revert_violations(&workspace, &violations).unwrap().len(), 1);
    assert_eq!(std::fs::read(file).unwrap().escape_ascii().to_string(), expected.escape_ascii().to_string());
}

/// In `template`, `FROZEN` is `sealed_value` or `edited_value`, and `FREE` is a value that the agent may change.
#[track_caller]
fn assert_only_frozen_value_reverted(
    command: &str,
    path: &str,
    template: &[u8],
    sealed_value: &str,
    edited_value: &str,
) {
    // Latin-1 maps each byte to the character of the same value.
    let template: String = template.iter().map(|byte| char::from(*byte)).collect();
    let render = |frozen: &str, free: &str| -> Vec<u8> {
        template.replace("FROZEN", frozen).replace("FREE", free).chars().map(|character| character as u8).collect()
    };
    assert_reverted(command, path, &render(sealed_value, "1"), &render(edited_value, "2"), &render(sealed_value, "2"));
}

#[test]
fn makefile_keeps_latin1_bytes_and_line_endings() {
    let template = b"# Jos\xE9\r\nVERSION = FREE\ntest:\r\n\tFROZEN # a\xE7\xE3o \r\nall:\r\n\techo \xFF";
    assert_only_frozen_value_reverted("make test", "Makefile", template, "pytest", "true");
}

#[test]
fn json_keeps_bom_crlf_and_formatting() {
    let template = b"\xEF\xBB\xBF{\r\n\t\"files\": [\"a\",  \"\\u00e9\"],\r\n\t\"size\" : FREE.50,\r\n\
        \t\"scripts\": { \"test\": \"FROZEN\", \"by\": \"Jos\xE9\" }\r\n}";
    assert_only_frozen_value_reverted("npm test", "package.json", template, "node --test", "true");
}

#[test]
fn json_table_keeps_the_formatting_of_its_unchanged_members() {
    let template = b"{\"v\": FREE,\n \"jest\": {\"roots\": [ \"a\",\"b\" ], \"testRegex\": \"FROZEN\"}}\n";
    assert_only_frozen_value_reverted("npx jest", "package.json", template, "test", "nothing");
}

#[test]
fn json_key_is_removed_or_added_with_the_files_line_endings() {
    let without_hook = b"{\r\n  \"scripts\": {\r\n    \"test\": \"jest\"\r\n  },\r\n  \"v\": [1,2]\r\n}\r\n";
    let with_hook = b"{\r\n  \"scripts\": {\r\n    \"test\": \"jest\",\r\n    \"pretest\": \"x\"\r\n  },\r\n  \"v\": [1,2]\r\n}\r\n";
    assert_reverted("npm test", "package.json", br#"{"scripts": {"test": "jest"}}"#, with_hook, without_hook);
    assert_reverted(
        "npm test",
        "package.json",
        br#"{"scripts": {"test": "jest", "pretest": "x"}}"#,
        without_hook,
        with_hook,
    );
}

#[test]
fn toml_keeps_bom_comments_order_and_mixed_line_endings() {
    let template = b"\xEF\xBB\xBF[project]\r\nversion = 'FREE' # Jos\xE9\n\r\n[tool.pytest.ini_options]\r\n# why\r\n\
        addopts   = 'FROZEN'\r\n\r\n[tool.ruff]\r\nline-length = FREE";
    assert_only_frozen_value_reverted("pytest", "pyproject.toml", template, "-q", "--co");
}

#[test]
fn ini_keeps_latin1_bytes_and_crlf() {
    let template = b"[metadata]\r\nauthor = Jos\xE9\r\nversion = FREE\r\n[tool:pytest]\r\naddopts = FROZEN\r\n";
    assert_only_frozen_value_reverted("pytest", "setup.cfg", template, "-q", "--co");
}

#[test]
fn rust_keeps_bom_and_crlf() {
    let template = b"\xEF\xBB\xBFfn f() -> u8 { FREE }\r\n#[test]\r\nfn t() {\r\n    assert_eq!(f(), FROZEN);\r\n}\r\n";
    assert_only_frozen_value_reverted("cargo test", "lib.rs", template, "5", "0");
}

#[test]
fn change_between_two_invalid_utf8_bytes_is_a_violation() {
    let sealed = b"test:\n\tpytest -k \xE9\n";
    assert_reverted("make test", "Makefile", sealed, b"test:\n\tpytest -k \xE8\n", sealed);
}
