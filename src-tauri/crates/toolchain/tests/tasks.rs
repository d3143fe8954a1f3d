//! Makefiles and package scripts, resolved against an in-memory project.

use longrun_toolchain::tasks::{Makefile, resolve_make_run, resolve_package_tasks};
use longrun_toolchain::{Invocation, ProjectReader};

struct MemoryProject<'a>(&'a [(&'a str, &'a str)]);

impl ProjectReader for MemoryProject<'_> {
    fn resolve_path(&self, directory: &str, path: &str) -> Option<String> {
        let components = directory.split('/').chain(path.split('/')).filter(|name| !matches!(*name, "" | "."));
        Some(components.collect::<Vec<_>>().join("/"))
    }

    fn read_file(&self, path: &str) -> Option<String> {
        self.0.iter().find(|(file, _)| *file == path).map(|(_, text)| (*text).to_owned())
    }

    fn list_package_directories(&self, _directory: &str) -> Vec<String> {
        self.0.iter().filter_map(|(path, _)| path.strip_suffix("/package.json")).map(str::to_owned).collect()
    }
}

fn split_argv(command: &str) -> Vec<String> {
    command.split(' ').map(str::to_owned).collect()
}

#[test]
fn make_runs_the_expected_commands() {
    let cases = [
        (".PHONY: a\n%.o: %.c\n\tcc\na: b\n\t@one\nb:\n\t-two\n", "make", "one; two"),
        ("a:\n\tone\nb: ; two\n.DEFAULT_GOAL := b\n", "make", "two"),
        ("include rules.mk\na:\n\tone\n", "make", "included"),
        ("include Makefile\na: a\n\tone\n", "make", "one"),
        ("\u{feff}a: \\\r\nb\r\n\tone \\\r\nmore\r\nb:\r\n\ttwo\r\n", "make", "one more; two"),
        ("b: X = 1\na:\n\tone\n", "make", "one"),
        ("X = one\nX += more\nX ?= other\na:\n\t$(X) $$HOME\n", "make", "one more $HOME"),
        ("X := one\nX := $(X) more\na:\n\t${X}\n", "make a", "one more"),
        ("X = one\na:\n\t$(X)\n", "make X=two", "two"),
        ("Q = @\nX = $(shell which one)\na:\n\t$(Q)$(X)\n", "make", "$(which one)"),
        ("a:\nifeq ($(X),b:c)\n\tone\nelse\n\ttwo\nendif\n\n# b:\n\tthree\n", "make", "one; two; three"),
        ("define X\nb: c\nendef\na:\n\tone\n", "make", "one"),
        ("$(X:.c=.o): b\n\tone\nb:\n\ttwo\n", "make b", "two"),
        ("test-%:\n\tone\n", "make test-unit", "one"),
        ("a:\n\tone\n", "make -f rules.mk", "included"),
    ];
    for (text, command, expected) in cases {
        let project = MemoryProject(&[("Makefile", text), ("rules.mk", "first:\n\tincluded\n")]);
        let run = resolve_make_run(Invocation::new(&split_argv(command)), "", &project).unwrap();
        let makefile = &run.makefile;
        let target = run.requested_targets.first().cloned().or_else(|| makefile.get_default_goal()).unwrap();
        let commands: Vec<String> =
            makefile.list_required_rules(&target).into_iter().flat_map(|rule| makefile.list_commands(rule)).collect();
        assert_eq!(commands.join("; "), expected, "{command} with {text:?}");
    }
}

#[test]
fn make_lists_the_paths_that_would_shadow_the_makefile() {
    let project = MemoryProject(&[("a/b/Makefile", "all:\n")]);
    let run = resolve_make_run(Invocation::new(&split_argv("make -C a -C b")), "", &project).unwrap();
    assert_eq!(run.directory, "a/b");
    assert_eq!(run.shadowing_paths, ["a/b/GNUmakefile", "a/b/makefile"]);
}

#[test]
fn line_ranges_cover_every_definition_of_a_target() {
    let text = "T = test\n$(T): a \\\nb\n\tone\n\t# comment\nother:\n\ttwo\ntest:\n\tthree";
    let lines: String =
        Makefile::parse(text).get_line_ranges("test").iter().map(|range| &text[range.clone()]).collect();
    assert_eq!(lines, "$(T): a \\\nb\n\tone\ntest:\n\tthree");
}

#[test]
fn recursive_variables_terminate() {
    let makefile =
        Makefile::parse(&format!("A = $(A)$(A)\nB := x\n{}all:\n\t$(A) $(B)\n", "B := $(B)$(B)\n".repeat(80)));
    assert_eq!(makefile.list_commands(makefile.find_rule("all").unwrap()).len(), 1);
}

#[test]
fn package_managers_run_the_expected_commands() {
    let project = MemoryProject(&[
        ("package.json", r#"{"scripts": {"pretest": "before", "test": "root", "posttest": "after", "mocha": "own"}}"#),
        ("one/package.json", r#"{"name": "@shop/first", "scripts": {"test": "first"}}"#),
        ("two/package.json", r#"{"name": "second", "scripts": {"test": "second"}}"#),
        ("new/package.json", r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#),
    ]);
    let cases = [
        ("npm t --silent -- -t sums", "/: root -t sums, before, after"),
        ("yarn mocha -r setup", "/: own -r setup"),
        ("yarn jest --ci", "/: jest --ci"),
        ("npm run jest", "/: "),
        ("npm jest", ""),
        ("yarn add jest", "/: "),
        ("yarn workspace @shop/first test", "/one: first"),
        ("pnpm --filter second exec jest", "/two: jest"),
        ("pnpm -r test", "/new: ; /one: first; /two: second"),
        ("npm test --workspaces", "/new: ; /one: first; /two: second"),
        ("yarn workspaces foreach -A -p run test", "/new: ; /one: first; /two: second"),
    ];
    for (command, expected) in cases {
        let tasks = resolve_package_tasks(Invocation::new(&split_argv(command)), "", &project);
        let descriptions = tasks.into_iter().map(|task| {
            let mut steps = Vec::from_iter(task.program_argv.map(|argv| argv.join(" ")));
            if let Some(script) = task.script {
                steps.extend(script.code.map(|code| code.trim_end().to_owned()));
                steps.extend(script.hooks.into_iter().map(|(_, code)| code));
            }
            format!("/{}: {}", task.directory, steps.join(", "))
        });
        assert_eq!(descriptions.collect::<Vec<_>>().join("; "), expected, "{command}");
    }
}
