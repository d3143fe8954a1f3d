//! Reads a task list of another tool, or a plain list, into the texts of task files.
//!
//! Each format is first read into [`Entry`] values. Whatever is not imported is reported as a [`SkippedLine`].

mod blocks;
mod dependencies;
mod error;
mod markdown;
mod ralph;

use std::collections::{BTreeSet, HashMap};

pub use error::TaskListError;
use serde::{Deserialize, Serialize};

use crate::{Criterion, Task, derive_slug, fold_text};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum TaskListFormat {
    /// Checkboxes with ids such as `T001`.
    SpecKit,
    /// Checkboxes with numbers such as `2.1`, as in Kiro and OpenSpec.
    Numbered,
    /// A heading such as `Task 3` for each task.
    Headings,
    Ralph,
    Plain,
}

/// What adding a list to a queue would do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct TaskImport {
    pub format: TaskListFormat,
    pub tasks: Vec<ImportedTask>,
    pub skipped: Vec<SkippedLine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ImportedTask {
    /// The name of its file without `.md`, such as `003-parser`.
    pub id: String,
    pub title: String,
    pub criteria: Vec<String>,
    /// A command decides at least one of `criteria`.
    pub has_check: bool,
    pub depends_on: Vec<u32>,
    /// The contents of its file.
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct SkippedLine {
    pub text: String,
    pub reason: SkipReason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum SkipReason {
    Done,
    /// Its subtasks are imported instead.
    Group,
    /// The queue has a task with the same id and title.
    Duplicate,
    NotATask,
    /// A dependency that names no task.
    UnknownDependency,
}

/// One item of a list, before it is numbered.
#[derive(Debug, Clone, Default)]
struct Entry {
    /// The name by which other entries refer to it, in lowercase: `t001`, `2.1`, `us-002`.
    label: Option<String>,
    title: String,
    description: Vec<String>,
    criteria: Vec<String>,
    is_done: bool,
    /// The index of the enclosing entry, which is lower than this one's.
    parent: Option<usize>,
    /// The texts that name its prerequisites, such as `T001, T004-T007`.
    prerequisites: Vec<String>,
}

struct ParsedList {
    format: TaskListFormat,
    entries: Vec<Entry>,
    /// Lines that belong to no entry. They may state dependencies, such as `T008 blocks T009`.
    other_lines: Vec<String>,
}

/// Reads `text` for a queue that has `existing_tasks`, each a number and a title.
///
/// `file_extension` is that of the file that held `text`, or empty.
pub fn import_task_list(
    text: &str,
    file_extension: &str,
    existing_tasks: &[(u32, &str)],
) -> Result<TaskImport, TaskListError> {
    let text = blocks::normalize_text(text);
    reject_other_formats(&text, file_extension)?;
    let list = if is_json(&text) { ralph::parse_stories(&text)? } else { markdown::parse_list(&text)? };
    let ParsedList { format, entries, other_lines } = &list;
    let existing_numbers: HashMap<&str, u32> = existing_tasks.iter().map(|&(number, title)| (title, number)).collect();
    let parents: BTreeSet<usize> = entries.iter().filter_map(|entry| entry.parent).collect();
    let mut next_number = existing_tasks.iter().map(|&(number, _)| number).max().unwrap_or(0);
    let mut skipped = Vec::new();
    let mut numbers = Vec::new();
    let mut new_indexes = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        // Only a title that starts with an id identifies a task. A plain one, such as "Run the linter", may recur.
        let existing_number =
            existing_numbers.get(entry.title.as_str()).copied().filter(|_| *format != TaskListFormat::Plain);
        let skip_reason = if entry.is_done {
            Some(SkipReason::Done)
        } else if parents.contains(&index) && entry.criteria.is_empty() && entry.description.is_empty() {
            Some(SkipReason::Group)
        } else {
            existing_number.map(|_| SkipReason::Duplicate)
        };
        if let Some(reason) = skip_reason {
            skipped.push(SkippedLine { text: entry.title.clone(), reason });
            numbers.push(existing_number.filter(|_| reason == SkipReason::Duplicate));
        } else {
            next_number = next_number.checked_add(1).ok_or(TaskListError::NumberOverflow)?;
            numbers.push(Some(next_number));
            new_indexes.push(index);
        }
    }
    let dependencies = dependencies::resolve_dependencies(&list, &numbers, existing_tasks, &mut skipped)?;
    skipped.extend(other_lines.iter().map(|line| SkippedLine { text: line.clone(), reason: SkipReason::NotATask }));
    let build_task = |index: usize| {
        let entry = &entries[index];
        let parent_title = entry.parent.map(|parent| entries[parent].title.as_str());
        build_imported_task(entry, parent_title, numbers[index].unwrap_or_default(), &dependencies[index])
    };
    Ok(TaskImport { format: *format, tasks: new_indexes.into_iter().map(build_task).collect(), skipped })
}

fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with('{') || text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', '"']))
}

fn reject_other_formats(text: &str, file_extension: &str) -> Result<(), TaskListError> {
    let extension = file_extension.to_ascii_uppercase();
    let first_line = fold_text(text.trim_start().lines().next().unwrap_or_default());
    let is_title_key = |key: &str| ["id", "name", "title", "summary", "task"].contains(&key.trim_matches(['"', ' ']));
    let has_header = |separator| first_line.contains(separator) && first_line.split(separator).any(is_title_key);
    let is_yaml_item = |line: &str| {
        line.trim_start()
            .strip_prefix("- ")
            .and_then(|item| item.split_once(':'))
            .is_some_and(|(key, _)| is_title_key(key))
    };
    let name = match extension.as_str() {
        "CSV" | "TSV" | "YAML" | "YML" | "TOML" | "XML" | "HTML" | "ORG" | "RTF" | "JSONL" => &extension,
        _ if first_line.starts_with("<?xml") => "XML",
        _ if first_line.starts_with("<!doctype") || first_line.starts_with("<html") => "HTML",
        _ if first_line.starts_with("{\\rtf") => "RTF",
        _ if [',', ';', '\t'].into_iter().any(has_header) => "CSV",
        _ if !text.contains("- [") && text.lines().any(is_yaml_item) => "YAML",
        _ => return Ok(()),
    };
    Err(TaskListError::UnsupportedFormat { name: name.to_owned() })
}

fn build_imported_task(
    entry: &Entry,
    parent_title: Option<&str>,
    number: u32,
    depends_on: &BTreeSet<u32>,
) -> ImportedTask {
    let mut text = format!("# {}\nstatus: open\nevidence:\n", entry.title);
    if !depends_on.is_empty() {
        let numbers: Vec<_> = depends_on.iter().map(u32::to_string).collect();
        text.push_str(&format!("depends on: {}\n", numbers.join(", ")));
    }
    text.push('\n');
    text.extend(entry.criteria.iter().map(|criterion| format!("- [ ] {criterion}\n")));
    let mut description = Vec::from_iter(parent_title.map(|title| format!("Part of: {title}")));
    let description_lines = entry.description.iter().flat_map(|block| block.lines());
    description.extend(description_lines.filter(|line| !blocks::is_fence(line)).map(str::to_owned));
    if !description.is_empty() {
        // In a fence, no line of the description is read as a field, a heading or a criterion.
        text.push_str(&format!("\n## Description\n\n```text\n{}\n```\n", description.join("\n")));
    }
    ImportedTask {
        id: format!("{number:03}-{}", derive_slug(&entry.title, "task")),
        title: entry.title.clone(),
        criteria: entry.criteria.clone(),
        has_check: Task::parse(&text).criteria.iter().any(Criterion::is_runnable),
        depends_on: depends_on.iter().copied().collect(),
        text,
    }
}
