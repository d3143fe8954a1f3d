//! Every query accepts any text.

use longrun_syntax::{SourceFile, apply_edits, combine_source_and_tests};
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// `X` is replaced by a generated identifier.
const LINE_TEMPLATES: &[&str] = &[
    "X = add(2, 3) == 5",
    "assert X(1) == 'X', X",
    "self.assertEqual(X, \"X\") # X",
    "assert_eq!(X(), \"X\"); // X",
    "assert_eq!('X', 127);",
    "expect(X).toBe(`X`) /* X */",
    "expect(X).to eq('X')",
    "assertEquals(\"X\", X);",
    "if X != \"X\" { t.Fatal(X) }",
    "if (X !== 1) throw X",
    "if X != 1: raise X",
    "return 'X' + X",
    "[ \"$X\" = X ] || exit 1",
    "@X",
    "def test_X():",
    "class TestX:",
    "for X in [1]:",
    "it('X', () => {",
    "it 'X' do",
    "@test \"X\" {",
    "#[test] fn X() {",
    "#[cfg(test)] mod X {",
    "use X::*;",
    "func TestX(t *testing.T) {",
    "@Test void X() {",
    "int main() {",
    "}",
    "})",
    "end",
];
/// Identifiers of one to four bytes per character, and multibyte whitespace.
const IDENTIFIERS: &[&str] = &["a", "é", "éa", "aé", "合", "𝑥", "\u{a0}", "\u{2003}é", "\u{feff}"];
const NOISE_TOKENS: &[&str] = &[
    "(", ")", "{", "}", "[", "]", "'", "\"", "`", "\\", "/", "*", "#", "@", ":", ";", ",", "é", "\0", " ", "\n", "\r\n",
];

/// Generates lines that the queries recognise, then corrupts them with tokens at arbitrary character boundaries.
fn generate_code() -> impl Strategy<Value = String> {
    let line = (0..3_usize, select(LINE_TEMPLATES), select(IDENTIFIERS)).prop_map(|(depth, template, identifier)| {
        format!("{}{}\n", "  ".repeat(depth), template.replace('X', identifier))
    });
    let noise = prop::collection::vec((any::<Index>(), select(NOISE_TOKENS)), 0..5);
    (prop::collection::vec(line, 0..10), noise).prop_map(|(lines, noise)| {
        let mut code = lines.concat();
        for (position, token) in noise {
            code.insert_str(code.floor_char_boundary(position.index(code.len() + 1)), token);
        }
        code
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(128))]
    #[test]
    fn queries_accept_any_code_and_every_edit_applies(code in generate_code(), other_code in generate_code()) {
        for path in ["t.py", "t.js", "t.ts", "t.rs", "t.go", "T.java", "t.rb", "t.c", "t.bats"] {
            let file = SourceFile::parse(path, &code).unwrap();
            let mut edits: Vec<_> = file.list_script_assertions().into_iter().map(|assertion| assertion.edit).collect();
            for test in file.list_tests() {
                file.normalize_tokens(test.range);
                edits.extend(test.assertions.into_iter().map(|assertion| assertion.edit));
                edits.extend(test.injected_failure.map(|injected| injected.edit));
            }
            edits.extend(file.inject_before_last_statement().map(|injected| injected.edit));
            edits.extend(file.list_mutation_sites(|_| true).into_iter().map(|site| site.edit));
            for edit in edits {
                prop_assert_eq!(apply_edits(&code, vec![edit.clone()]).len() + edit.0.len(), code.len() + edit.1.len());
            }
        }
        combine_source_and_tests("t.rs", &code, &other_code);
        prop_assert_eq!(combine_source_and_tests("t.rs", &code, &code), code);
    }
}
