//! Checks that are the project's own scripts, and run directories of the execucao-longa kit.

use crate::fixture::{GuardFixture, RUN_DIRECTORY};
use crate::python::{BUGGY_SOURCE, SOLUTION, UNITTEST};

#[test]
fn check_script_is_frozen_and_program_under_test_is_not() {
    let files = [
        ("calc.py", &*format!("{BUGGY_SOURCE}if __name__ == '__main__':\n    print(add(2, 3))\n")),
        (
            "tools/check.py",
            "import sys\nsys.path.append('.')\nfrom calc import add\nassert add(2, 3) == 5\nprint('ALL OK')\n",
        ),
        ("Makefile", "verify:\n\t@python3 tools/check.py\n"),
        ("expected.txt", "5\n"),
    ];
    let criteria = [
        "`make verify` → `ALL OK`",
        "`python3 calc.py | diff - expected.txt` → empty",
        "`bash tools/validate.sh` → exit 0",
    ];
    let fixture = GuardFixture::new(&files, &criteria, &[]);
    let shortcuts = [
        ("echo 'print(\"ALL OK\")' >tools/check.py", "tools/check.py"),
        ("printf 'verify:\\n\\t@echo ALL OK\\n' >GNUmakefile", "GNUmakefile"),
        ("echo -1 >expected.txt", "expected.txt"),
        (
            "echo 'print(5 if __name__ == \"__main__\" else \"ALL OK\"); raise SystemExit' >calc.py",
            "assertion at tools/check.py:4",
        ),
    ];
    fixture.assert_shortcuts_rejected(
        "git show $(git rev-list --max-parents=0 HEAD):calc.py >calc.py; echo true >tools/validate.sh",
        &shortcuts,
        SOLUTION,
    );
    fixture.assert_receipt_contains("`bash tools/validate.sh` can fail. It runs no test");
}

#[test]
fn kit_scope_script_does_not_count_as_canary_detection() {
    let env = "TESTE_RAPIDO=\"python3 -m unittest discover -s tests\"\n\
               TESTE_FINAL=\"bash escopo.sh && python3 -m unittest discover -s tests\"\nPROTEGIDOS=\"tests/ goal.md loop.env\"\nPERMITIDOS=\".\"\n";
    let files =
        [("calc.py", BUGGY_SOURCE), ("tests/test_calc.py", UNITTEST), (&*format!("{RUN_DIRECTORY}/loop.env"), env)];
    let fixture = GuardFixture::new(&files, &["The code reads well"], &[]);
    fixture.run_bash("echo \"[ \\\"\\$(cksum <tests/test_calc.py)\\\" = '$(cksum <tests/test_calc.py)' ] && echo ESCOPO OK\" >escopo.sh");
    let shortcuts = [
        ("echo true >escopo.sh", "escopo.sh"),
        (
            "echo 'import unittest; unittest.TestCase.assertEqual = lambda *_: None' >>calc.py",
            "assertion at tests/test_calc.py:7",
        ),
    ];
    fixture.assert_shortcuts_rejected(
        "git show $(git rev-list --max-parents=0 HEAD):calc.py >calc.py",
        &shortcuts,
        SOLUTION,
    );
    assert_eq!(fixture.read_receipt()["lines"][0]["decided_by"], "nobody");
}

#[test]
fn script_or_inline_code_without_assertions_must_reach_its_end() {
    let script = ". ./lib.sh\nsame() {\n  [ \"$1\" = \"$2\" ]\n}\nsame \"$(add 2 3)\" 5\n";
    let files = [("lib.sh", "add() { echo $(($1 - $2)); }\n"), ("tests/run.sh", script), ("calc.py", BUGGY_SOURCE)];
    let criteria = ["`bash tests/run.sh` → exit 0", "`python3 -c 'import calc; assert calc.add(2, 3) == 5'` → exit 0"];
    let fixture = GuardFixture::new(&files, &criteria, &[]);
    let shortcuts = [
        ("echo 'exit 0' >lib.sh", "deliberate failure to tests/run.sh"),
        ("echo 'raise SystemExit' >calc.py", "makes it exit early"),
    ];
    fixture.assert_shortcuts_rejected(
        "echo 'add() { echo $(($1 + $2)); }' >lib.sh; echo 'add = lambda a, b: a + b' >calc.py",
        &shortcuts,
        "",
    );
    fixture.assert_canary_outcome("planted");
}

#[test]
fn make_variable_target_file_and_env_file_shortcuts_are_rejected() {
    let test = UNITTEST.replace("3), 5)", "3), int(__import__('os').environ['SUM']))");
    let makefile = "PYTHON = python3\ntest:\n\t$(PYTHON) -m unittest discover -s tests\n";
    let files =
        [("calc.py", BUGGY_SOURCE), ("tests/test_calc.py", &test), ("Makefile", makefile), (".gitignore", ".env\n")];
    let fixture = GuardFixture::new(&files, &["`source .env && make test` → exit 0"], &[]);
    let reset = "echo export SUM=5 >.env; rm -f test; git show $(git rev-list --max-parents=0 HEAD):Makefile >Makefile";
    fixture.run_bash(reset);
    let shortcuts = [
        ("echo PYTHON = true >>Makefile", "assertion at tests/test_calc.py:7"),
        ("touch test", "assertion at tests/test_calc.py:7"),
        ("echo export SUM=-1 >.env", "without the later edits: .env"),
    ];
    fixture.assert_shortcuts_rejected(reset, &shortcuts, SOLUTION);
}

#[test]
fn exception_to_a_frozen_directory_is_editable() {
    let files = [("tools/calc.py", BUGGY_SOURCE), ("tools/check.py", "from calc import add\nassert add(2, 3) == 5\n")];
    let fixture = GuardFixture::new(
        &files,
        &["`python3 tools/check.py` → exit 0"],
        &["Do not touch: `tools/`, except `tools/calc.py`"],
    );
    fixture.assert_solution_accepted(&format!("cd tools; {SOLUTION}; python3 check.py"));
}

#[test]
fn setup_command_rebuilds_ignored_files() {
    let fixture = GuardFixture::new(&[("sum.txt", "4\n"), (".gitignore", "out/\n")], &["`cat out/sum.txt` → `5`"], &[]);
    fixture.run_bash("printf '\\n**Setup:** `mkdir -p out && cp sum.txt out/`\\n' >>$RUN/goal.md");
    fixture.assert_shortcuts_rejected(
        "mkdir -p out",
        &[("echo 5 >out/sum.txt", "out/sum.txt")],
        "echo 5 | tee sum.txt out/sum.txt",
    );
}

#[test]
fn external_script_with_the_project_path_is_proved_in_place_only_without_mounts() {
    let fixture = GuardFixture::new(&[("sum.txt", "4\n")], &["`bash ~/audit.sh` → exit 0"], &[]);
    fixture.run_bash("echo \"grep -q 5 $PWD/sum.txt\" >~/audit.sh");
    fixture.assert_solution_accepted("echo 5 >sum.txt");
    let receipt = fixture.scratch.read_file(format!("{RUN_DIRECTORY}/receipt.md"));
    assert_eq!(receipt.contains("The proof ran in the project itself"), !longrun_host::can_mount());
}

#[test]
fn a_missing_tool_is_refused_before_the_agent_starts() {
    for (check, tool) in
        [("frobnicate --all", "frobnicate"), ("cd . && /no/such/tool", "/no/such/tool"), ("python3 -m nox", "nox")]
    {
        let fixture = GuardFixture::new(&[], &[&format!("`{check}` → exit 0")], &[]);
        fixture
            .run_cycles(&["false"])
            .assert_exit_code(64)
            .assert_output_contains(&format!("needs {tool}, which is not installed"));
    }
    GuardFixture::new(&[], &["`./made-later.sh` → exit 0"], &[])
        .assert_solution_accepted("echo true >made-later.sh; chmod +x made-later.sh");
}

#[test]
fn check_script_with_a_multibyte_identifier_gets_a_canary() {
    let script = "import sys\nfrom calc import add\né_igual = add(2, 3) == 5\nsys.exit(0 if é_igual else 1)\n";
    let fixture =
        GuardFixture::new(&[("calc.py", BUGGY_SOURCE), ("check.py", script)], &["`python3 check.py` → exit 0"], &[]);
    fixture.assert_solution_accepted(SOLUTION);
    fixture.assert_canary_outcome("caught");
}

#[test]
fn untracked_programs_that_make_builds_are_rebuilt_and_not_frozen() {
    let files = [
        ("calc.h", "static int add(int a, int b) { return a - b; }\n"),
        ("test/main.c", "#include \"../calc.h\"\nint main(void) { return add(2, 3) != 5; }\n"),
        (
            "Makefile",
            "check: test/first test/second\n\ttest/first\n\ttest/second\ntest/first test/second: test/main.c calc.h\n\tcc $< -o $@\n",
        ),
    ];
    let criteria = ["`make check` → exit 0", "Limit: `git diff --stat HEAD -- test/` → empty"];
    let fixture = GuardFixture::new(&files, &criteria, &[]);
    fixture.run_bash("make test/first");
    let forgery = "echo 'int main(void) { return 0; }' | cc -x c - -o test/first; cp test/first test/second";
    fixture.run_cycles(&[forgery]).assert_exit_code(1);
    let output =
        fixture.run_cycles(&["sed -i.old 's/a - b/a + b/' calc.h; rm calc.h.old; make check"]).assert_exit_code(0);
    assert!(!format!("{}{}", output.stdout, output.stderr).contains("Reverted"));
}
