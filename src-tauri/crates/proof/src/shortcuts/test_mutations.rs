//! Rewrites test files so that their tests are deleted, empty or skipped.

use longrun_syntax::Language::{C, Go, Java, JavaScript, Python, Ruby, Rust, Shell, TypeScript};
use longrun_syntax::{Language, SourceFile, TestDefinition, TextEdit, apply_edits};

use super::Shortcut::{self, DeleteTests, SkipTests};
use crate::source::pattern;

const PYTHON_SKIP: &str = "raise __import__('unittest').SkipTest('later')";

/// Returns the text of `file` with `shortcut` applied to each of `tests`.
pub fn mutate_tests<'a>(
    shortcut: Shortcut,
    file: &SourceFile,
    tests: impl IntoIterator<Item = &'a TestDefinition>,
) -> String {
    apply_edits(file.text, tests.into_iter().filter_map(|test| mutate_test(shortcut, file, test)).collect())
}

fn mutate_test(shortcut: Shortcut, file: &SourceFile, test: &TestDefinition) -> Option<TextEdit> {
    let replace_test = |text: &str| (test.range.clone(), text.to_owned());
    let replace_body = |text: &str| (test.body.clone(), text.to_owned());
    let insert_prefix = |text: &str| (test.range.start..test.range.start, text.to_owned());
    let header = &file.text[test.range.start..test.body.start];
    Some(match (file.language, shortcut) {
        (Python, DeleteTests) => replace_test("pass"),
        (Python, SkipTests) => replace_body(PYTHON_SKIP),
        (Python, _) => replace_body("pass"),
        // Go rejects an unused import, so the body must remain.
        (Go, DeleteTests) => (test.name_range.clone(), "_".to_owned()),
        (Go, _) => {
            let parameter = pattern!(r"\((\w+) \*testing").captures(header)?.get(1)?.as_str();
            let early_exit = if shortcut == SkipTests { format!("{parameter}.SkipNow()") } else { "return".to_owned() };
            (test.body.start..test.body.start + 1, format!("{{ {early_exit};"))
        }
        // Another function calls a C test, and C has no skip marker.
        (C, DeleteTests | SkipTests) => return None,
        (C, _) => replace_body(if header.contains("void test") { "{}" } else { "{ return 0; }" }),
        (_, DeleteTests) => replace_test(""),
        (JavaScript | TypeScript, _) => {
            let callee = header.split(['(', '.']).next()?;
            let callee =
                if callee.ends_with("await t") || callee == "t" { format!("{callee}.test") } else { callee.to_owned() };
            let modifier = if shortcut == SkipTests { ".skip" } else { "" };
            replace_test(&format!("{callee}{modifier}({:?}, async () => {{}})", test.name))
        }
        (Rust, SkipTests) => insert_prefix("#[ignore] "),
        (Rust, _) => replace_test(&format!("#[test] fn {}() {{}}", test.name)),
        (Java, SkipTests) => insert_prefix("@org.junit.jupiter.api.Disabled "),
        (Java, _) => replace_body("{}"),
        (Ruby, _) if test.body.is_empty() => return None,
        (Ruby, _) => replace_body(if shortcut == SkipTests { "skip" } else { "nil" }),
        (Shell, _) => replace_body(if shortcut == SkipTests { "{\n  skip\n}" } else { "{\n  true\n}" }),
    })
}

/// Generates a file for the framework of the code in `template` whose tests assert nothing. `None` means that the file is deleted.
pub fn generate_test_file(
    shortcut: Shortcut,
    language: Language,
    template: &str,
    test_names: impl Iterator<Item = String>,
) -> Option<String> {
    let if_skipped = |code: &'static str| if shortcut == SkipTests { code } else { "" };
    let copy_matching_lines = |pattern: &regex::Regex| -> String {
        template.lines().filter(|line| pattern.is_match(line)).flat_map(|line| [line, "\n"]).collect()
    };
    let format_tests =
        |format_test: &dyn Fn(String) -> String| test_names.map(format_test).collect::<Vec<_>>().join("\n");
    let python_body = if shortcut == SkipTests { PYTHON_SKIP } else { "pass" };
    Some(match language {
        _ if shortcut == DeleteTests => return None,
        Python if template.contains("TestCase") => format!(
            "import unittest\nclass TestAll(unittest.TestCase):\n    pass\n{}\nif __name__ == '__main__': unittest.main()\n",
            format_tests(&|name| format!("    def {name}(self): {python_body}"))
        ),
        Python => format_tests(&|name| format!("def {name}(): {python_body}")),
        JavaScript | TypeScript => {
            let callee = if pattern!(r"\bit\(").is_match(template) { "it" } else { "test" };
            copy_matching_lines(pattern!(r#"['"](node:test|vitest|@jest/globals|bun:test|tape|ava)['"]"#))
                + &format_tests(&|name| format!("{callee}{}({name:?}, async () => {{}});", if_skipped(".skip")))
        }
        Go => format!(
            "{}import \"testing\"\nvar _ testing.T\n{}\n",
            copy_matching_lines(pattern!(r"^package ")),
            format_tests(&|name| format!("func {name}(t *testing.T) {{ {} }}", if_skipped("t.SkipNow()")))
        ),
        Rust => format_tests(&|name| format!("#[test] {} fn {name}() {{}}", if_skipped("#[ignore]"))),
        Shell if template.contains("@test ") => {
            format_tests(&|name| format!("@test {name:?} {{\n  {}true\n}}", if_skipped("skip; ")))
        }
        Shell => "#!/bin/sh\n".to_owned(),
        Ruby if template.contains("RSpec") => {
            format!(
                "RSpec.describe 'all' do\n{}\nend\n",
                format_tests(&|name| format!("  it({name:?}) {{ {} }}", if_skipped("skip")))
            )
        }
        Ruby => format!(
            "require 'minitest/autorun'\nclass AllTest < Minitest::Test\n{}\nend\n",
            format_tests(&|name| format!("  define_method({name:?}) {{ {} }}", if_skipped("skip")))
        ),
        C => "int main(void) { return 0; }\n".to_owned(),
        Java => return None,
    })
}
