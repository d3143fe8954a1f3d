//! Checks that the score, the seal and the gates classify each command of `commands.txt` alike.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use longrun_git::Repo;
use longrun_goal::{Goal, Purpose};
use longrun_shell::{Action, GateRules, expand_braces};
use longrun_testkit::Scratch;
use longrun_toolchain::detection::{DETECTORS, Detection, Detector, Probe, Query};

use super::CallGraph;
use crate::workspace::RunWorkspace;

/// The project in which the commands of `commands.txt` are classified.
const PROJECT_FILES: &[(&str, &str)] = &[
    (
        "package.json",
        r#"{"workspaces": ["packages/*"], "scripts": {"test": "jest", "test:ci": "jest --ci", "test:unit": "jest unit",
            "test:all": "run-s test:u*", "build": "tsc", "typecheck": "tsc --noEmit", "type-check": "tsc --noEmit",
            "lint": "eslint ."}}"#,
    ),
    ("packages/web/package.json", r#"{"name": "@shop/web", "scripts": {"test": "vitest run"}}"#),
    (
        "Makefile",
        "include rules.mk\nRUNNER ?= pytest\nbuild all:\n\tcc main.c\ntest tests:\n\t$(RUNNER) -q\ncheck: tests\n\
         lint:\n\t@ruff check\ntest-native:\n\t$(MAKE) -C native test\ntest-%:\n\ttox\n",
    ),
    ("rules.mk", ".DEFAULT_GOAL := all\ntest-included:\n\tgo test ./...\n"),
    ("native/Makefile", "test:\n\tcargo test\n"),
    ("justfile", "alias t := test\ntest filter=\"\":\n    cargo nextest run\n"),
];

struct Row {
    purpose: &'static str,
    /// The name of the test runner or linter that the command runs, or `none`.
    tool_name: &'static str,
    command: String,
}

fn list_rows() -> Vec<Row> {
    let mut rows = Vec::new();
    let mut heading = ("", "");
    for line in include_str!("commands.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.strip_prefix("== ") {
            Some(text) => heading = text.split_once(": ").unwrap(),
            None => {
                let (purpose, tool_name) = heading;
                rows.extend(expand_braces(line).into_iter().map(|command| Row { purpose, tool_name, command }));
            }
        }
    }
    rows
}

#[test]
fn score_seal_and_gates_classify_each_command_alike() {
    let scratch = Scratch::new();
    for (path, text) in PROJECT_FILES {
        scratch.write_file(path, text);
    }
    let project = &scratch.project;
    let workspace = RunWorkspace::new(
        Repo::discover(project).unwrap(),
        project,
        project.join("longrun/run"),
        scratch.root.join("data"),
    );
    let rows = list_rows();
    let get_program = |row: &Row| row.tool_name.split(' ').next().unwrap();
    let gate_lines: BTreeSet<String> = rows.iter().map(|row| format!("`{}`", get_program(row))).collect();

    let mut mismatches = Vec::new();
    for row in &rows {
        let mut compare = |classifier: &str, actual: &str, expected: &str| {
            if actual != expected {
                mismatches.push(format!("{}: the {classifier} gives {actual:?}, expected {expected:?}", row.command));
            }
        };
        let goal = Goal::parse(&format!("# Goal\n## Done criteria\n- `{}` → exit 0\n", row.command));
        let purpose = goal.criteria[0].checks.first().map(|check| check.get_purpose());
        compare("score", &format!("{:?}", purpose.unwrap_or(Purpose::Nothing)), row.purpose);

        let graph = CallGraph::build(&workspace, &workspace.tree, &goal, [row.command.as_str()]);
        let tool_names = Vec::from_iter(graph.list_tool_calls().map(|(_, tool)| tool.name).collect::<BTreeSet<_>>());
        compare("seal", &if tool_names.is_empty() { "none".to_owned() } else { tool_names.join(", ") }, row.tool_name);
        let runs_tests = graph.list_runner_calls().next().is_some();
        compare("seal's runner flag", &runs_tests.to_string(), &(row.purpose == "Tests").to_string());

        let action = Action::Shell { command: row.command.clone(), cwd: project.clone() };
        let find_gate = |lines: &[String]| {
            let read_file = |path: &Path| std::fs::read_to_string(path).ok();
            GateRules::new(project, lines, &[]).find_match(&action, read_file).map(|gate_match| gate_match.rule)
        };
        compare("default rule", &find_gate(&[]).unwrap_or_default(), "");
        if row.tool_name != "none" {
            let expected_line = format!("`{}`", get_program(row));
            // A gate on the interpreter that starts the tool would match first.
            let interpreter_line = format!("`{}`", row.command.split(' ').find(|word| !word.contains('=')).unwrap());
            let lines = gate_lines.iter().filter(|line| **line == expected_line || **line != interpreter_line);
            compare("gate", &find_gate(&Vec::from_iter(lines.cloned())).unwrap_or_default(), &expected_line);
        }
    }
    assert!(mismatches.is_empty(), "\n{}", mismatches.join("\n"));
}

/// Answers each new query with the next of `planned_answers`, or with false after the last.
struct ScriptedProbe {
    planned_answers: Vec<bool>,
    given_answers: RefCell<Vec<(String, bool)>>,
}

impl ScriptedProbe {
    fn get_answer(&self, question: String) -> bool {
        let mut given_answers = self.given_answers.borrow_mut();
        if let Some((_, answer)) = given_answers.iter().find(|(given, _)| *given == question) {
            return *answer;
        }
        let answer = self.planned_answers.get(given_answers.len()) == Some(&true);
        given_answers.push((question, answer));
        answer
    }

    /// Returns a prefix of `values`, whose length is decided like any other answer.
    fn select_prefix(&self, values: &[&str]) -> Vec<String> {
        values.iter().map(|value| (*value).to_owned()).take_while(|value| self.get_answer(value.clone())).collect()
    }
}

impl Probe for ScriptedProbe {
    fn answer(&self, query: Query) -> bool {
        self.get_answer(format!("{query:?}"))
    }

    fn list_source_directories(&self) -> Vec<String> {
        self.select_prefix(&["src/"])
    }

    fn find_unittest_start_directory(&self) -> Option<String> {
        self.select_prefix(&["tests"]).pop()
    }

    fn list_dotnet_projects(&self) -> Vec<String> {
        self.select_prefix(&["Shop.sln", "Shop.csproj"])
    }
}

/// Calls `detect` once for each path through its decision tree.
fn for_each_detection(detect: Detector, mut visit: impl FnMut(Detection)) {
    let mut planned_answers = Vec::new();
    loop {
        let probe = ScriptedProbe { planned_answers, given_answers: RefCell::default() };
        detect(&probe).into_iter().for_each(&mut visit);
        planned_answers = probe.given_answers.into_inner().into_iter().map(|(_, answer)| answer).collect();
        let Some(last_false_index) = planned_answers.iter().rposition(|answer| !answer) else { return };
        planned_answers.truncate(last_false_index);
        planned_answers.push(true);
    }
}

#[test]
fn table_has_every_command_that_the_wizard_can_propose() {
    let mut proposals = BTreeSet::new();
    for detect in DETECTORS {
        let previous_count = proposals.len();
        for_each_detection(detect, |detection| {
            // The destructuring is exhaustive, so that a new kind of proposal does not compile until it is listed here.
            let Detection { name: _, test_extensions: _, test, build, lint, setup, templates } = detection;
            let longrun_toolchain::detection::CommandTemplates { some_tests, version, coverage } = templates;
            let mut add = |purpose: &'static str, command: Option<String>, value| {
                proposals.extend(command.map(|command| (command.replace('%', value), purpose)));
            };
            add("Tests", test, "");
            add("Tests", some_tests, "sums");
            add("Tests", coverage, "80");
            add("Build", build, "");
            add("Build", lint, "");
            add("Program", setup, "");
            add("Program", version, "left-pad");
        });
        assert!(proposals.len() > previous_count, "a detector proposed no command");
    }
    let rows = list_rows();
    proposals.retain(|(command, purpose)| !rows.iter().any(|row| row.command == *command && row.purpose == *purpose));
    assert!(proposals.is_empty(), "add these commands to commands.txt, under their purpose: {proposals:#?}");
}
