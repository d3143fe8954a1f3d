//! Each query, in each language.

use longrun_syntax::{
    Language, SourceFile, TestDefinition, apply_edits, combine_source_and_tests, has_inline_tests, strip_inline_tests,
};

fn list_tests(path: &str, code: &str) -> Vec<TestDefinition> {
    let file = SourceFile::parse(path, code).unwrap();
    assert!(!file.has_errors, "{code}");
    file.list_tests()
}

/// Returns a file of the language of `path` with one test, whose body is `body`.
fn wrap_in_test(path: &str, body: &str) -> String {
    match path.rsplit('.').next().unwrap() {
        "py" => format!("def test_a():\n    {}\n", body.replace('\n', "\n    ")),
        "js" | "ts" | "tsx" => format!("test('a', async () => {{\n{body}\n}});\n"),
        "rs" => format!("#[test]\nfn a() {{\n{body}\n}}\n"),
        "go" => format!("package a\nfunc TestA(t *testing.T) {{\n{body}\n}}\n"),
        "java" => format!("class ATest {{ @Test void a() {{\n{body}\n}} }}\n"),
        "rb" => format!("it 'a' do\n{body}\nend\n"),
        "c" => format!("int main(void) {{\n{body}\n}}\n"),
        _ => format!("@test \"a\" {{\n{body}\n}}\n"),
    }
}

/// Replaces each sentinel, a number of seven digits, with `N`.
fn mask_sentinels(code: &str) -> String {
    let numbers = code.split(|character: char| !character.is_ascii_digit()).filter(|number| number.len() == 7);
    numbers.fold(code.to_owned(), |code, number| code.replace(number, "N"))
}

/// Applies the edit of every certain assertion in `body`, and compares the result with `expected_body`.
fn check_falsified(cases: &[(&str, &str, &str)]) {
    let mut mismatches = Vec::new();
    for (path, body, expected_body) in cases {
        let code = wrap_in_test(path, body);
        let assertions = list_tests(path, &code).remove(0).assertions.into_iter();
        let edits = assertions.filter(|assertion| assertion.is_certain).map(|assertion| assertion.edit).collect();
        let actual = mask_sentinels(&apply_edits(&code, edits));
        if actual != wrap_in_test(path, expected_body) {
            mismatches.push(format!("{path}: expected {expected_body}\n{actual}"));
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

#[test]
fn expected_operand_is_changed() {
    check_falsified(&[
        ("t.py", "assert add(2, 3) == 5, 'a == b'", "assert add(2, 3) == N, 'a == b'"),
        ("t.py", "assert 'é' == name()", "assert \"N\" == name()"),
        ("t.py", "self.assertEqual(expected, f(1, 2))", "self.assertEqual(N, f(1, 2))"),
        ("t.py", "assert_equal('message', f(), 2)", "assert_equal('message', N, 2)"),
        ("t.js", "expect(f(/[(']/)).toEqual([1, 2]);", "expect(f(/[(']/)).toEqual([N]);"),
        ("t.js", "assert.ok(f() === 2)", "assert.ok(f() === N)"),
        ("t.js", "if (f() !== 2) throw new Error()", "if (f() !== N) throw new Error()"),
        ("t.ts", "await expect(f<number>(1)).resolves.toBe(2)", "await expect(f<number>(1)).resolves.toBe(N)"),
        ("t.tsx", "expect(f(<A b={1} />)).to.equal('a')", "expect(f(<A b={1} />)).to.equal(\"N\")"),
        ("t.rb", "assert_equal 5, add(2, 3)", "assert_equal N, add(2, 3)"),
        ("t.rb", "expect(add(2, 3)).to eq(5)", "expect(add(2, 3)).to eq(N)"),
        ("t.bats", "[ \"$output\" = \"5\" ]", "[ \"$output\" = N ]"),
        ("t.bats", "test $status -eq 0 || exit 1", "test $status -eq N || exit 1"),
        ("t.bats", "if [ $a != 5 ]; then exit 1; fi", "if [ $a != N ]; then exit 1; fi"),
    ]);
}

#[test]
fn changed_value_keeps_its_static_type() {
    check_falsified(&[
        ("t.rs", "assert_eq!(f('\"'), Some(255u8));", "assert_eq!(f('\"'), Some(250u8));"),
        ("t.rs", "assert_eq!(f(), b\"ab\");", "assert_eq!(f(), b\"Qb\");"),
        ("t.rs", "assert_eq!(f(), \"éb\");", "assert_eq!(f(), \"Qb\");"),
        ("t.rs", "assert_eq!(f(), true);", "assert_eq!(f(), false);"),
        ("t.rs", "assert_eq!(f(), Token(5));", "assert_ne!(f(), Token(5));"),
        ("t.go", "if got := f(); got != 5 { t.Fatal(got) }", "if got := f(); got != 0 { t.Fatal(got) }"),
        ("t.go", "assert.Equal(t, want, f())", "assert.Equal(t, []interface{}{want}, f())"),
        ("T.java", "assertEquals(10, add(7, 3));", "assertEquals(11, add(7, 3));"),
        ("T.java", "assertEquals(\"message\", sum, f());", "assertEquals(\"message\", new Object(), f());"),
        ("T.java", "assertThat(f()).isEqualTo(\"a\");", "assertThat(f()).isEqualTo(\"Q\");"),
        ("t.c", "assert(add(2, 3) == 5);", "assert(add(2, 3) == 0);"),
        ("t.c", "return add(2, 3) != 5;", "return add(2, 3) != 0;"),
    ]);
}

#[test]
fn assertion_without_an_expected_value_is_negated_or_gets_failing_arguments() {
    check_falsified(&[
        ("t.py", "assert a == 1 or b == 2", "assert (not (a == 1 or b == 2))"),
        ("t.py", "self.assertTrue(a > 1)", "self.assertTrue((not (a > 1)))"),
        ("t.py", "self.assertGreater(f(), 4, 'why')", "self.assertGreater(0, 1)"),
        (
            "t.js",
            "assert.match(f(), /a/); expect(f()).toBeLessThan(3)",
            "assert.match('a', /b/); expect(f()).toBeLessThan(NaN)",
        ),
        ("t.go", "if !Equal(a, b) { t.Error(a) }", "if (!(!Equal(a, b))) { t.Error(a) }"),
        ("t.rs", "assert!(a < b, \"why\");", "assert!((!(a < b)), \"why\");"),
    ]);
}

#[test]
fn loop_over_a_literal_is_certain() {
    check_falsified(&[
        (
            "t.py",
            "for a in [1]:\n  with self.subTest(a):\n    assert a == 1",
            "for a in [1]:\n  with self.subTest(a):\n    assert a == N",
        ),
        ("t.js", "[1].forEach(a => expect(a).toBe(1))", "[1].forEach(a => expect(a).toBe(N))"),
        ("t.rs", "for a in 1..3 { assert_eq!(a, 1); }", "for a in 1..3 { assert_eq!(a, 0); }"),
        (
            "t.go",
            "cases := []int{1}\nfor _, c := range cases { t.Run(\"\", func(t *testing.T) { if c != 1 { t.Fail() } }) }",
            "cases := []int{1}\nfor _, c := range cases { t.Run(\"\", func(t *testing.T) { if c != 0 { t.Fail() } }) }",
        ),
    ]);
}

#[test]
fn assertion_that_may_not_run_or_fail_is_not_certain() {
    let cases = [
        ("t.py", "if fast:\n    assert a == 1"),
        ("t.py", "try:\n    assert a == 1\nexcept Exception:\n    pass"),
        ("t.py", "with pytest.warns(A), suppress(B):\n    assert a == 1"),
        ("t.py", "if not ready: return\nassert a == 1"),
        ("t.py", "skip_without_docker()\nassert a == 1"),
        ("t.py", "for a in list_errors():\n    assert a == 1"),
        ("t.py", "def callback():\n    assert a == 1"),
        ("t.py", "# assert a == 1\ntext = 'assert a == 1'"),
        ("t.js", "expect(a).not.toBe(1); console.assert(a === 1); p.then(a => { expect(a).toBe(1) })"),
        ("t.js", "isWindows && expect(a).toBe(1); expect(p).resolves.toBe(1)"),
        ("t.rs", "if let Some(a) = f() { assert_eq!(a, 1); } assert_ne!(a, 1); debug_assert_eq!(a, 1);"),
        ("t.rs", "#[cfg(windows)]\nassert_eq!(a, 1);\n#[cfg(windows)]\n{ assert_eq!(a, 1); }"),
        ("t.rs", "network_or_stop!();\nassert_eq!(a, 1);"),
        ("t.go", "if a != 1 { log.Errorf(\"a\") }\ngo func() { if a != 1 { t.Fail() } }()"),
        ("T.java", "assertEquals(5, f(), 10);\nassumeTrue(isLinux);\nassertEquals(1, a);"),
        ("t.rb", "skip unless linux?\nassert_equal 1, a"),
        ("t.rb", "expect(a).not_to eq(1)\nitems.each { |a| assert_equal 1, a }"),
        ("t.c", "#ifdef _WIN32\nassert(a == 1);\n#endif"),
        ("t.bats", "[ $a = 1 ] || true\n[ $a = 1 -o $b = 1 ]\nfast && [ $a = 1 ]"),
    ];
    check_falsified(&cases.map(|(path, body)| (path, body, body)));
}

#[test]
fn tests_are_listed_with_their_groups_and_markers() {
    let cases = [
        (
            "t.py",
            "class TestA:\n  def test_a(self): f()\n  @pytest.mark.skip\n  def test_b(self): f()\n\
             @pytest.fixture\ndef test_data(): f()\n@needs_db\ndef test_c(): f()\n",
            "TestA::test_a, TestA::test_b skipped, test_c conditional",
        ),
        (
            "t.ts",
            "describe('A', () => { it('a', () => f()); xit('b', () => f()); it.each([1])('c', f) }); /a/.test('d');",
            "A::a, A::b skipped, A::c conditional",
        ),
        (
            "t.rs",
            "#[cfg(test)] mod m { #[tokio::test] async fn a() {} #[test] #[ignore] fn b() {} #[cfg(unix)] #[test] fn c() {} fn d() {} }",
            "m::a, m::b skipped, m::c conditional",
        ),
        (
            "t.go",
            "package a\nfunc TestMain(m *M) {}\nfunc TestA(t *T) {}\nfunc TestB(t *T) { t.Skip() }\nfunc ExampleC() {}\n",
            "TestA, TestB skipped",
        ),
        ("T.java", "class T { @Test void a() {} @Disabled @Test void b() {} void c() {} }", "T::a, T::b skipped"),
        (
            "t.rb",
            "class T < Minitest::Test\n def test_a; f; end\n def test_b; skip; end\nend\nRSpec.describe 'A' do\n xit('c') { f }\nend\n",
            "T::test_a, T::test_b skipped, A::c skipped",
        ),
        ("t.c", "static void test_a(void) {}\nint main(void) { test_a(); }", "test_a conditional"),
        ("t.bats", "setup() { :; }\n@test \"é {a}\" {\n f\n}\n@test 'b' {\n skip\n}\n", "é {a}, b skipped"),
    ];
    for (path, code, expected) in cases {
        let describe_test = |test: &TestDefinition| {
            let marker = if test.is_skipped {
                " skipped"
            } else if test.is_conditional {
                " conditional"
            } else {
                ""
            };
            format!("{}{marker}", test.qualified_name)
        };
        assert_eq!(list_tests(path, code).iter().map(describe_test).collect::<Vec<_>>().join(", "), expected);
    }
}

#[test]
fn hollow_tests_and_tests_that_read_source_are_recognised() {
    let read_test = |path: &str, body: &str| list_tests(path, &wrap_in_test(path, body)).remove(0);
    for (path, body) in
        [("t.py", "pass"), ("t.py", "assert True"), ("t.js", "expect(1).toBe(1)"), ("t.go", "return\nf()")]
    {
        assert!(read_test(path, body).is_hollow, "{body}");
    }
    for (path, body) in [("t.py", "parse('')"), ("t.rs", "assert!(f());"), ("t.bats", "run app")] {
        assert!(!read_test(path, body).is_hollow, "{body}");
    }
    assert!(read_test("t.py", "assert 'a + b' in open('calc.py').read()").reads_source_text);
    assert!(!read_test("t.py", "assert parse(open('data.csv').read())").reads_source_text);
}

#[test]
fn helper_contributes_its_assertion_and_its_skip() {
    let code = "def same(a, b):\n  assert a == b\ndef need_db():\n  pytest.skip()\n\
                def test_a():\n  same(f(), 1)\ndef test_b():\n  need_db()\n  same(f(), 1)\n";
    let assertions = list_tests("t.py", code).into_iter().flat_map(|test| test.assertions);
    let summaries: Vec<_> = assertions.map(|assertion| (assertion.lines, assertion.is_certain)).collect();
    assert_eq!(summaries, [(2..=2, true), (2..=2, false)]);
}

#[test]
fn injected_failure_keeps_the_file_valid() {
    for path in ["t.py", "t.js", "t.ts", "t.rs", "t.go", "T.java", "t.rb", "t.c", "t.bats"] {
        let code = wrap_in_test(path, if path == "t.bats" { "f" } else { "f();" });
        let mutated = apply_edits(&code, vec![list_tests(path, &code).remove(0).injected_failure.unwrap().edit]);
        assert!(mutated != code && list_tests(path, &mutated).len() == 1, "{mutated}");
    }
}

#[test]
fn failure_is_injected_only_at_a_statement_that_is_always_reached() {
    let cases = [
        ("t.sh", "a\nif b; then\nc\nfi\n", Some("a\nexit 97\nif b; then\nc\nfi\n")),
        ("t.sh", "a\nb &&\nc\n", Some("a\nexit 97\nb &&\nc\n")),
        ("t.py", "import a; assert a.b", Some("import a; raise SystemExit(97); assert a.b")),
        ("t.sh", "a && exit\nb\n", None),
        ("t.sh", "finish() { exit 0; }\na && finish\nb\n", None),
        ("t.sh", "a && finish\nexit 1\n", None),
        ("t.js", "if (a()) process.exit();\nb();\n", None),
    ];
    for (path, code, expected) in cases {
        let injected = SourceFile::parse(path, code).unwrap().inject_before_last_statement();
        assert_eq!(injected.map(|injected| apply_edits(code, vec![injected.edit])).as_deref(), expected, "{code}");
    }
}

#[test]
fn script_assertions_include_those_of_main_and_fall_back_to_comparisons() {
    let list_certainties = |code: &str| -> Vec<bool> {
        let assertions = SourceFile::parse("check.py", code).unwrap().list_script_assertions();
        assertions.iter().map(|assertion| assertion.is_certain).collect()
    };
    assert_eq!(
        list_certainties("def main():\n  assert f() == 1\nif __name__ == '__main__':\n  sys.exit(main())\n"),
        [true]
    );
    assert_eq!(list_certainties("é_igual = soma(2, 3) == 5\n"), [false]);
}

#[test]
fn language_is_detected_from_the_extension_or_the_shebang() {
    assert_eq!(Language::detect("bin/check", "#!/usr/bin/env python3.12\n"), Some(Language::Python));
    assert_eq!(Language::detect("a.d/check", "#!/bin/bash -e\n"), Some(Language::Shell));
    assert_eq!(Language::detect("check", "#!/usr/bin/fish\n"), None);
}

#[test]
fn inline_tests_are_exchanged_between_versions() {
    let old = "fn f() { 1 }\nmod m { fn g() {} }\n#[cfg(test)]\nmod tests { #[test] fn a() {} }\n";
    let new = "#[cfg(test)] use x::y;\nfn f() { 2 }\nmod m { #[test] fn c() {} }\n#[cfg(test)]\nmod tests { #[test] fn b() {} }\n";
    assert_eq!(
        combine_source_and_tests("lib.rs", old, new),
        "fn f() { 1 }\nmod m { fn g() {} \n#[test] fn c() {}\n}\n#[cfg(test)]\nmod tests { #[test] fn b() {} }\n\n#[cfg(test)] use x::y;\n"
    );
    assert_eq!(
        combine_source_and_tests("lib.rs", new, old),
        "\nfn f() { 2 }\nmod m {  }\n#[cfg(test)]\nmod tests { #[test] fn a() {} }\n"
    );
    assert_eq!(combine_source_and_tests("lib.rs", new, new), new);
    assert_eq!(strip_inline_tests("src/tests.rs", "use a::b;\n#[test] fn a() {}").trim(), "");
    assert!(has_inline_tests("lib.rs", old) && !has_inline_tests("lib.rs", "// #[test]\nmod latest {}"));
}

#[test]
fn mutation_sites_are_limited_to_behaviour() {
    let cases: [(&str, &str, &[&str]); 9] = [
        ("a.py", "x: Literal[1] = a < b and c", &["x: Literal[1] = a < b or c", "x: Literal[1] = a <= b and c"]),
        ("a.py", "if a is not None: log.info(1)", &["if a is None: log.info(1)"]),
        ("a.ts", "if (f<T>(a)) n += 1", &["if (!((f<T>(a)))) n += 1", "if (f<T>(a)) n -= 1", "if (f<T>(a)) n += 2"]),
        (
            "a.rs",
            "fn f() -> Vec<u8> { a.0 * b } #[test] fn t() { 1 + 1; }",
            &["fn f() -> Vec<u8> { a.0 / b } #[test] fn t() { 1 + 1; }"],
        ),
        ("a.go", "func f() bool { return true }", &["func f() bool { return false }"]),
        ("A.java", "class A { void f() { g(); } }", &["class A { void f() { ; } }"]),
        ("a.rb", "a >= b", &["a > b"]),
        ("a.c", "int f(int *a) { return *a - b; }", &["int f(int *a) { return *a + b; }"]),
        ("a.sh", "[ $a -lt $b ] <in 2>out", &["[ $a -le $b ] <in 2>out"]),
    ];
    for (path, code, expected) in cases {
        let file = SourceFile::parse(path, code).unwrap();
        let sites = file.list_mutation_sites(|line| line == 1).into_iter();
        let mutants: Vec<String> = sites.map(|site| apply_edits(code, vec![site.edit])).collect();
        assert_eq!(mutants, expected);
        assert_eq!(file.list_mutation_sites(|line| line == 2), []);
    }
}

#[test]
fn large_class_and_deep_nesting_are_handled() {
    let methods: String =
        (0..5000).map(|index| format!("  def test_{index}(self):\n    self.assertEqual(f(), 1)\n")).collect();
    let tests = list_tests("t.py", &format!("class T(TestCase):\n{methods}"));
    assert_eq!((tests.len(), tests[4999].assertions[0].lines.clone()), (5000, 10_001..=10_001));
    let nested = wrap_in_test("t.js", &format!("{}1{}", "[".repeat(20_000), "]".repeat(20_000)));
    assert_eq!(list_tests("t.js", &nested).len(), 1);
}
