//! What each reader must do with any input, besides finishing without a panic.

use std::fs;
use std::path::{Path, PathBuf};

use longrun_goal::{Goal, GoalForm, LoopEnv, Output, Task, TaskStatus, Verdict, import_task_list, score_goal};
use longrun_host::Dirs;
use longrun_sessions::{Detail, Pricing, ProgressContext, Recall, RecallQuery, Tail, measure_paths};
use longrun_shell::{Action, GateRules, classify_enforcement};

use crate::seeds;

/// Indexing is a hundred times slower than reading, so only one log in this many is indexed.
const INDEXING_INTERVAL: usize = 16;

pub struct Target {
    pub name: &'static str,
    pub check_input: fn(&[u8]),
    pub list_seeds: fn() -> Vec<String>,
}

pub const TARGETS: &[Target] = &[
    Target { name: "goal", check_input: check_goal, list_seeds: seeds::list_goal_seeds },
    Target { name: "task", check_input: check_task, list_seeds: seeds::list_task_seeds },
    Target { name: "shell", check_input: check_shell, list_seeds: seeds::list_shell_seeds },
    Target { name: "log", check_input: check_log, list_seeds: seeds::list_log_seeds },
];

/// Splits `input` into two texts at its first NUL. The second is empty if there is none.
fn split_input(input: &[u8]) -> (String, String) {
    let text = String::from_utf8_lossy(input);
    let (first, second) = text.split_once('\0').unwrap_or((&text, ""));
    (first.to_owned(), second.to_owned())
}

/// `input` is a goal and the output of its checks.
fn check_goal(input: &[u8]) {
    let (text, stdout) = split_input(input);
    let goal = Goal::parse(&text);
    assert!(score_goal(&goal).level <= 4);
    let output = Output { stdout, ..Output::default() };
    for criterion in goal.iter_criteria() {
        assert_eq!(criterion.open.is_some(), criterion.checks.is_empty());
        for check in &criterion.checks {
            let evaluation = check.expect.evaluate(&output, Some(&output));
            assert!(evaluation.verdict != Verdict::Fail || !evaluation.reasons.is_empty());
        }
    }
    let form = GoalForm::parse(&text);
    assert_eq!(form.apply_to_text(&text), text);
    form.apply_to_text("");
    GoalForm::default().apply_to_text(&text);
    let _ = LoopEnv::parse(&text);
}

/// `input` is read as a task file, and as a list of tasks to import.
fn check_task(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let rewritten = Task::parse(&Task::rewrite(&text, TaskStatus::Done, "3 passed"));
    assert_eq!((rewritten.status, rewritten.evidence.as_str()), (TaskStatus::Done, "3 passed"));
    let Ok(import) = import_task_list(&text, "", &[]) else { return };
    for imported in import.tasks {
        let task = Task::parse(&imported.text);
        assert_eq!((task.status, task.depends_on), (TaskStatus::Open, imported.depends_on));
    }
}

/// `input` is a command line and the text of any script that it calls.
fn check_shell(input: &[u8]) {
    let (command, script) = split_input(input);
    let project = PathBuf::from("/project");
    let read_script = |_: &Path| Some(script.clone());
    let default_rules = GateRules::new(&project, &[], &[]);
    let to_action = |command| Action::Shell { command, cwd: project.clone() };
    let action = to_action(command.clone());
    default_rules.find_match(&action, read_script);
    let goal_lines = std::slice::from_ref(&script);
    GateRules::new(&project, goal_lines, goal_lines).find_match(&action, read_script);
    classify_enforcement(&script);
    let push_first = to_action(format!("git push\n{command}"));
    assert!(default_rules.find_match(&push_first, read_script).is_some(), "a push is not gated");
}

/// `input` is an agent's log. The reader detects which agent wrote it.
fn check_log(input: &[u8]) {
    let home = tempfile::tempdir().unwrap();
    let dirs = Dirs::from_home(home.path());
    let path = dirs.claude.join("projects/project/session.jsonl");
    fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, input)).unwrap();
    Tail::read(&path).unwrap();
    let [total, total_by_turn] = [Detail::Totals, Detail::PerTurn].map(|detail| {
        measure_paths(std::slice::from_ref(&dirs.claude), &Pricing::default(), detail).map(|result| result.total).ok()
    });
    assert_eq!(total, total_by_turn);
    if input.len().is_multiple_of(INDEXING_INTERVAL) {
        let recall = Recall::new(&dirs);
        ProgressContext::run_unobserved(|context| recall.update_index(context)).unwrap();
        recall.search(&RecallQuery { text: "the".to_owned(), ..RecallQuery::default() }, 0).unwrap();
    }
}
