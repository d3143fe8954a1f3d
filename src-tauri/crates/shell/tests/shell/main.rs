//! Every command in these tests is only parsed and matched. None is ever run.

mod defaults;
mod goals;
mod parsing;
mod properties;

use std::path::Path;

use longrun_shell::{Action, GateMatch, GateRules};

const PROJECT: &str = "/home/dev/shop";

/// The files of the fixture project.
const FILES: &[(&str, &str)] = &[
    (
        "package.json",
        r#"{"scripts": {"test": "vitest run", "build": "rimraf dist && tsc", "ship": "npm run build && npm publish",
            "lint": "eslint .", "loop": "npm run loop", "bump": "echo bumped", "postbump": "git push --tags", "g": "git",
            "deploy": "node tools/upload.js", "deploy:check": "tsc", "all": "run-s lint ship", "release": "tsc -b"}}"#,
    ),
    ("web/package.json", "\u{feff}{\"scripts\": {\"go\": \"vercel --prod\", \"deploy\": \"echo not set up\"}}"),
    (
        "Makefile",
        "GIT := git\r\nOUT = build\r\n.PHONY: all\r\nall: test\r\ntest:\r\n\t@pytest -q\r\nclean:\r\n\trm -rf $(OUT) $(OBJECTS)\r\n\
         tag:\r\n\t-$(GIT) push \\\r\n\t --tags\r\nfinish: test tag\r\nrelease:\r\n\tcargo build --release\r\nagain:\r\n\t$(MAKE) finish\r\n",
    ),
    ("justfile", "test:\n    cargo test\n\nup: test\n    fly deploy\n"),
    (
        "task.sh",
        "#!/usr/bin/env bash\nset -euo pipefail\ncd \"$(dirname \"${BASH_SOURCE[0]}\")\"\ntmp=$(mktemp -d)\ntrap 'rm -rf \"$tmp\"' EXIT\n\
         send() { git push; }\ntask=${1:-test}\ncase \"$task\" in\n  test|check) pytest; rm -rf \"$CACHE\" ;;\n  send) send ;;\nesac\n\
         if [ \"$task\" = wipe ]; then rm -rf ../other; fi\n",
    ),
    ("flags.sh", "while [ $# -gt 0 ]; do case $1 in --push) git push;; esac; shift; done"),
    ("reset.sql", "-- start again\nBEGIN;\nDROP TABLE orders;\n"),
    ("report.sql", "SELECT 'DROP TABLE x'; -- DELETE FROM y\n"),
    ("src/app.py", "print('git push')"),
    (
        ".git/config",
        "[core]\n\tbare = false\n[alias]\n\tup = push origin\n\tst = status\n\tnuke = \"!git clean -fdx\"\n",
    ),
];

fn read_fixture(path: &Path) -> Option<String> {
    if path.ends_with(".nvm/nvm.sh") {
        return Some("rm -rf ~/.nvm/.cache".into());
    }
    let name = path.strip_prefix(PROJECT).ok()?;
    FILES.iter().find(|(file, _)| name == Path::new(file)).map(|(_, text)| (*text).to_owned())
}

fn build_rules(gates: &[&str], permissions: &[&str]) -> GateRules {
    let to_owned = |lines: &[&str]| lines.iter().map(|line| (*line).to_owned()).collect::<Vec<_>>();
    GateRules::new(Path::new(PROJECT), &to_owned(gates), &to_owned(permissions)).with_home(Path::new("/home/dev"))
}

fn build_shell_action(command: &str) -> Action {
    Action::Shell { command: command.to_owned(), cwd: PROJECT.into() }
}

fn build_tool_action(name: &str, input: &str) -> Action {
    Action::Tool { name: name.to_owned(), input: input.to_owned() }
}

fn find_default_match(command: &str) -> Option<GateMatch> {
    build_rules(&[], &[]).find_match(&build_shell_action(command), read_fixture)
}

/// The commands of `commands.txt`, each with the rule that must match it.
fn list_examples() -> Vec<(Option<&'static str>, String)> {
    let mut rule = None;
    let mut examples = Vec::new();
    for line in include_str!("commands.txt").lines().filter(|line| !line.is_empty()) {
        match line.strip_prefix("== ") {
            Some(name) => rule = (name != "ordinary").then_some(name),
            None => examples.push((rule, line.replace('⏎', "\n"))),
        }
    }
    examples
}
