use super::*;

fn split_keys(keys: &str) -> Vec<String> {
    keys.split(' ').map(str::to_owned).collect()
}

/// Asserts that exactly `expected_names` changed, and that restoring them preserves `retained_text`.
#[track_caller]
fn assert_changes(part: &FrozenPart, sealed: &str, current: &str, expected_names: &[&str], retained_text: &str) {
    let names = part.find_changes(sealed, current);
    assert_eq!(names, expected_names);
    if !names.is_empty() {
        let restored = part.restore_frozen_parts("file", &names, sealed, current).unwrap_or_else(|| sealed.to_owned());
        assert_eq!(part.find_changes(sealed, &restored), [""; 0], "{restored}");
        assert!(restored.contains(retained_text), "{restored}");
    }
}

#[test]
fn json_restore_keeps_a_new_dependency_and_reverts_the_test_script() {
    let part = FrozenPart::Json(split_keys("scripts/test scripts/pretest jest"));
    let sealed = r#"{"scripts": {"test": "jest"}, "jest": {"a": 1, "b": 2}}"#;
    let reordered = "\u{feff}{\"jest\": {\"b\": 2, \"a\": 1}, \"dependencies\": {}, \"scripts\": {\"test\": \"jest\"}}";
    assert_changes(&part, sealed, reordered, &[], "");
    let weakened = r#"{"scripts": {"test": "true", "pretest": "x"}, "dependencies": {"pad": "1"}}"#;
    assert_changes(&part, sealed, weakened, &["scripts/test", "scripts/pretest", "jest"], "\"pad\"");
    assert_changes(&part, sealed, "{ broken", &["scripts/test", "jest"], "jest");
}

#[test]
fn json_restore_handles_duplicate_and_escaped_names() {
    let part = FrozenPart::Json(split_keys("scripts/test~1unit"));
    let sealed = r#"{"scripts": {"test/unit": "jest"}}"#;
    let weakened = r#"{"scripts": {"test/unit": "jest", "test/unit": "true"}, "name": "pad"}"#;
    assert_changes(&part, sealed, weakened, &["scripts/test~1unit"], "\"pad\"");
}

#[test]
fn toml_is_compared_by_value_and_not_by_formatting() {
    let part = FrozenPart::Toml(split_keys("tool/pytest"));
    let sealed = "[tool.pytest.ini_options]\naddopts = '-q'\n";
    assert_changes(&part, sealed, "tool.pytest = { ini_options = { addopts = \"-q\" } } # same\n", &[], "");
    assert_changes(&part, sealed, "[project]\nname = 'x' # mine\n", &["tool/pytest"], "# mine");
    let added = "[tool.ruff]\nx = 1\n[tool.pytest.ini_options]\naddopts = '--co'\n";
    assert_changes(&part, "", added, &["tool/pytest"], "ruff");
}

#[test]
fn sections_settings_and_recipes_are_compared_by_line() {
    let sections = FrozenPart::Sections(split_keys("tool:pytest"));
    assert_changes(&sections, "[metadata]\n", "[tool:pytest]\naddopts=--co\n[options]\nx=1\n", &["tool:pytest"], "x=1");
    assert_changes(&sections, "[tool:pytest]\r\na=1\r\n", "[tool:pytest]\na=1\n\n[b]\n", &[], "");
    let settings = FrozenPart::Settings(split_keys("script-shell"));
    assert_changes(&settings, "", "fund=false\nscript-shell=true\n", &["script-shell"], "fund");
    let recipes = FrozenPart::Recipes(split_keys("test"));
    let sealed = "test: build\n\tpytest\n";
    assert_changes(&recipes, sealed, "build:\n\tcc a.c\n\ntest: build\n\tpytest\n", &[], "");
    assert_changes(&recipes, sealed, "test: build\n\tpytest\nbuild:\n\tcc\ntest:\n\ttrue\n", &["test"], "\tcc");
}
