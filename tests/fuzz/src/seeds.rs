//! The first inputs of each target, taken from the samples of the other tests.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

const LOG_SEED_LINE_COUNT: usize = 4;

fn resolve_path(relative_path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(relative_path)
}

/// Reads each file at or below `relative_path` whose name ends with `suffix`.
fn read_files(relative_path: &str, suffix: &str) -> Vec<String> {
    let entries = WalkDir::new(resolve_path(relative_path)).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_name().to_string_lossy().ends_with(suffix));
    files.map(|entry| fs::read_to_string(entry.path()).unwrap()).collect()
}

fn list_criteria_samples() -> Vec<String> {
    let text = read_files("src-tauri/crates/goal/tests/samples", "levels.txt").concat();
    text.split("\n\n").filter_map(|sample| Some(sample.split_once('\n')?.1.to_owned())).collect()
}

pub fn list_goal_seeds() -> Vec<String> {
    let outputs = read_files("src-tauri/crates/toolchain/tests/samples", ".txt");
    let samples = list_criteria_samples().into_iter().zip(outputs.iter().cycle());
    let criteria_with_outputs = samples.map(|(criteria, output)| format!("## Criteria\n{criteria}\0{output}"));
    let goals = [read_files("templates", "goal.md"), read_files("src-tauri/crates/goal/tests/samples", ".md")];
    goals.concat().into_iter().chain(criteria_with_outputs).collect()
}

pub fn list_task_seeds() -> Vec<String> {
    let format_samples = |criteria: &String| {
        [
            format!("# Parser\nstatus: open\nevidence:\ndepends on: 1, 2\n\n## Criteria\n{criteria}\n"),
            format!("- [ ] T001 [P] Parse (depends on T002-T003)\n  - {criteria}\n- [x] T002 Lex\nT001 blocks T002\n"),
            format!("- [ ] 1. Parse\n  - [ ] 1.1 Lex\n    - {criteria}\n    - _Requirements: 1.2_\n"),
            format!("### Task 1: Parse\n```sh\nmake\n```\n**Acceptance criteria:**\n- {criteria}\n"),
            format!(r#"{{"userStories":[{{"id":"US-1","title":"Parse","acceptanceCriteria":[{criteria:?}]}}]}}"#),
        ]
    };
    list_criteria_samples().iter().step_by(8).flat_map(format_samples).collect()
}

pub fn list_shell_seeds() -> Vec<String> {
    let text = read_files("src-tauri/crates/shell/tests/shell", "commands.txt").concat();
    text.lines().map(|command| command.replace('⏎', "\n")).collect()
}

/// Each seed is a log's first line, which identifies the agent, followed by a few consecutive lines.
pub fn list_log_seeds() -> Vec<String> {
    let split_log = |log: &String| {
        let lines: Vec<_> = log.split_inclusive('\n').collect();
        lines[1..].chunks(LOG_SEED_LINE_COUNT).map(|chunk| [&lines[..1], chunk].concat().concat()).collect::<Vec<_>>()
    };
    read_files("tests/sessions", ".jsonl").iter().flat_map(split_log).collect()
}
