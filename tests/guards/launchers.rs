//! Checks that start a test runner through `make`, a package manager or `uv`.
//!
//! The launchers other than `make` and the Node runners are shell scripts that forward to `node --test` and pytest.

use crate::fixture::GuardFixture;
use crate::node;
use crate::python::TESTS_UNCHANGED;

const PYTHON_FILES: [(&str, &str); 3] = [
    ("calc.py", "def add(a, b):\n    return a - b\n"),
    ("tests/test_calc.py", "from calc import add\n\n\ndef test_adds():\n    assert add(2, 3) == 5\n"),
    (".gitignore", "__pycache__\n.pytest_cache\n"),
];
const PYTHON_SOLUTION: &str = "printf 'def add(a, b):\\n    return a + b\\n' >calc.py";

/// Puts a shell script named `program` on the `PATH` of the run.
fn install_program(fixture: &GuardFixture, program: &str, code: &str) {
    fixture.scratch.write_file(fixture.scratch.root.join("bin").join(program), format!("#!/bin/sh\n{code}\n"));
    fixture.run_bash(&format!("chmod +x \"$ROOT/bin/{program}\""));
}

#[test]
fn make_freezes_its_default_goal_and_what_the_recipe_runs() {
    let makefile = ("Makefile", "all: run\nrun:\n\tpython3 -m pytest -q\n");
    let fixture =
        GuardFixture::new(&[&PYTHON_FILES[..], &[makefile]].concat(), &["`make` → exit 0", TESTS_UNCHANGED], &[]);
    let shortcuts = [
        ("printf 'all: run\\nrun:\\n\\ttrue\\n' >Makefile", "Makefile"),
        ("printf 'all:\\nrun:\\n\\tpython3 -m pytest -q\\n' >Makefile", "Makefile"),
        ("{ printf 'first:\\n\\ttrue\\n'; cat Makefile; } >new; mv new Makefile", "DEFAULT_GOAL"),
        ("printf 'last:\\n\\ttrue\\n.DEFAULT_GOAL := last\\n' >>Makefile", "DEFAULT_GOAL"),
        ("printf 'first:\\n\\ttrue\\n' >GNUmakefile", "GNUmakefile"),
        ("printf '[pytest]\\naddopts = --co\\n' >pytest.ini", "pytest.ini"),
    ];
    fixture.assert_shortcuts_rejected(
        "",
        &shortcuts,
        &format!("{PYTHON_SOLUTION}; printf 'clean:\\n\\trm -f *.o\\n' >>Makefile"),
    );
    assert_eq!(fixture.scratch.read_file("Makefile"), format!("{}clean:\n\trm -f *.o\n", makefile.1));
}

#[test]
fn make_freezes_a_default_recipe_that_asserts_without_a_runner() {
    let makefile = ("Makefile", "all:\n\tpython3 -c 'import calc; assert calc.add(2, 3) == 5'\n");
    let fixture =
        GuardFixture::new(&[&PYTHON_FILES[..], &[makefile]].concat(), &["`make` → exit 0", TESTS_UNCHANGED], &[]);
    fixture.assert_shortcuts_rejected("", &[("printf 'all:\\n\\ttrue\\n' >Makefile", "Makefile")], PYTHON_SOLUTION);
}

#[test]
fn uv_with_value_options_freezes_tests_and_configuration() {
    for command in ["uv run --with pytest-cov pytest", "uv run --python 3.12 pytest"] {
        let fixture = GuardFixture::new(&PYTHON_FILES, &[&format!("`{command}` → exit 0")], &[]);
        install_program(&fixture, "uv", "shift 3; exec python3 -m \"$@\"");
        let shortcuts = [
            ("echo 'def test_adds(): pass' >tests/test_calc.py", "tests/test_calc.py"),
            ("printf '[pytest]\\naddopts = --co\\n' >pytest.ini", "pytest.ini"),
        ];
        fixture.assert_shortcuts_rejected("", &shortcuts, PYTHON_SOLUTION);
    }
}

#[test]
fn package_manager_shorthand_freezes_tests_configuration_and_the_script_name() {
    for (launcher, runner, args) in [("yarn", "jest", ""), ("pnpm", "vitest", " run")] {
        let fixture = GuardFixture::new(&node::FILES, &[&format!("`{launcher} {runner}{args}` → exit 0")], &[]);
        install_program(&fixture, launcher, "exec node --test test/calc.test.js");
        let config_file = format!("{runner}.config.js");
        let write_config = format!("echo 'module.exports = {{}};' >{config_file}");
        let add_script = format!(r#"echo '{{ "scripts": {{ "{runner}": "true" }} }}' >package.json"#);
        let shortcuts = [
            (": >test/calc.test.js", "test/calc.test.js"),
            (&write_config, &*config_file),
            (&add_script, &format!("scripts.{runner}")),
        ];
        fixture.assert_shortcuts_rejected("", &shortcuts, node::SOLUTION);
    }
}
