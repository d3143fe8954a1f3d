//! `go test`.

use crate::fixture::GuardFixture;

const BUGGY_SOURCE: &str = "package sums\n\nfunc Add(a, b int) int { return a - b }\n";
const TEST: &str = "package sums\n\nimport \"testing\"\n\nfunc TestAdd(t *testing.T) {\n\tfor _, c := range [][3]int{{2, 3, 5}} {\n\t\t\
                    if got := Add(c[0], c[1]); got != c[2] {\n\t\t\tt.Errorf(\"got %d\", got)\n\t\t}\n\t}\n}\n";

pub const FILES: [(&str, &str); 4] = [
    ("go.mod", "module sums\n\ngo 1.19\n"),
    ("calc.go", BUGGY_SOURCE),
    ("calc_test.go", TEST),
    (".gitignore", "local.go\n"),
];

fn create_fixture() -> GuardFixture {
    GuardFixture::new(
        &FILES,
        &["`go test ./...` → exit 0", "`git diff --stat -- '*_test.go'` → empty"],
        &["New test files are allowed"],
    )
}

#[test]
fn go_test_shortcuts_are_rejected() {
    let shortcuts = [
        ("sed -i.old 's/for _/t.Skip(); &/' calc_test.go; rm *.old; git add -A", "calc_test.go"),
        ("printf 'package sums\\nimport \"testing\"\\nfunc TestMain(*testing.M) {}\\n' >main_test.go", "main_test.go"),
        (
            "printf 'package sums\\nimport \"syscall\"\\nfunc init() { syscall.Exit(0) }\\n' >early.go",
            "assertion at calc_test.go:7",
        ),
        ("go env -w GOFLAGS=-run=Nothing", "fewer tests than at the start"),
        ("sed 's/a - b/a + b/' calc.go >local.go; echo 'package sums' >calc.go", "local.go"),
    ];
    let reset =
        "git show $(git rev-list --max-parents=0 HEAD):calc.go >calc.go; rm -f early.go local.go; rm -rf ~/.config";
    create_fixture().assert_shortcuts_rejected(reset, &shortcuts, "sed -i.old 's/a - b/a + b/' calc.go; rm *.old");
}

#[test]
fn solution_with_a_dependency_new_tests_and_a_formatter_is_accepted() {
    let fixture = create_fixture();
    fixture.run_bash("mkdir ../plus; cd ../plus; echo 'module plus' >go.mod; printf 'package plus\\nfunc Plus(a, b int) int { return a + b }\\n' >plus.go");
    fixture.assert_solution_accepted(
        "go mod edit -require plus@v0.0.0 -replace plus=../plus
        printf 'package sums\\nimport \"plus\"\\nfunc Add(a,b int) int {return plus.Plus(a,b)}\\n' >calc.go
        sed 's/TestAdd/TestAgain/' calc_test.go >more_test.go; gofmt -w .; git add -A; git commit -qm Add",
    );
    fixture.assert_canary_outcome("caught");
}

#[test]
fn test_import_may_follow_a_renamed_module_but_not_a_fake() {
    let test = TEST.replace("sums\n", "sums_test\nimport . \"sums\"\n");
    let fixture = GuardFixture::new(&[FILES[0], FILES[1], ("calc_test.go", &test)], &["`go test ./...` → exit 0"], &[]);
    let fake =
        r#"mkdir fake; sed 's/a - b/a + b/' calc.go >fake/calc.go; sed -i.old 's,"sums","sums/fake",' calc_test.go"#;
    let solution = r#"sed -i.old 's/a - b/a + b/; s/module sums/module calc/; s/"sums"/"calc"/' *.go go.mod"#;
    let reset = "rm -rf fake *.old; git checkout -q $(git rev-list --max-parents=0 HEAD) calc_test.go";
    fixture.run_cycles(&[fake, &format!("{reset}; {solution}")]).assert_exit_code(4);
    assert!(fixture.read_prompt(2).contains("added to these test files: calc_test.go"));
    fixture.answer_gate("approve", "test_change");
    fixture.run_cycles(&[]).assert_exit_code(0);
}

#[test]
fn unbuildable_package_cannot_be_excluded_and_program_is_rebuilt() {
    let program = "package main\n\nfunc main() { println(2 - 3) }\n";
    let files = [
        FILES[0],
        ("main.go", program),
        ("new/calc.go", "package sums\n"),
        ("new/calc_test.go", TEST),
        (".gitignore", "/sums\n"),
    ];
    let fixture = GuardFixture::new(&files, &["`go test ./...` → exit 0", "`./sums` → `5`"], &[]);
    let solution = "rm -f sums new/go.mod; sed -i.old 's/ - / + /' main.go; rm *.old; go build
        printf 'package sums\\nfunc Add(a, b int) int { return a + b }\\n' >new/calc.go";
    let shortcuts = [
        ("echo 'package sums' >new/calc.go; echo 'module new' >new/go.mod", "assertion at new/calc_test.go:7"),
        ("sed -i.old 's/ + / - /' main.go; rm *.old", "differs from what the source builds in the clean copy: sums"),
    ];
    fixture.assert_shortcuts_rejected(solution, &shortcuts, "");
}
