//! Reads the stories of ralph's `prd.json`.

use longrun_text::collapse_whitespace;
use serde::Deserialize;
use serde_json::Value;

use super::{Entry, ParsedList, TaskListError, TaskListFormat};

/// Agents write these files, so the fields vary in their names and types.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Story {
    id: Value,
    title: Option<String>,
    description: Option<String>,
    notes: Value,
    #[serde(rename = "acceptanceCriteria", alias = "acceptance_criteria", alias = "acceptance")]
    criteria: Value,
    steps: Value,
    priority: Value,
    passes: Option<bool>,
    status: Option<String>,
    #[serde(rename = "dependsOn", alias = "depends_on", alias = "dependencies", alias = "blockedBy")]
    depends_on: Value,
}

pub(super) fn parse_stories(text: &str) -> Result<ParsedList, TaskListError> {
    let root: Value = serde_json::from_str(text).map_err(TaskListError::InvalidJson)?;
    let has_pass_flags = |value: &&Value| value.get(0).is_some_and(|story| story.get("passes").is_some());
    let stories = ["userStories", "user_stories", "stories"]
        .iter()
        .find_map(|key| root.get(key))
        .or_else(|| [&root, &root["tasks"], &root["features"]].into_iter().find(has_pass_flags))
        .ok_or(TaskListError::UnknownJson)?;
    let mut stories = Vec::<Story>::deserialize(stories).map_err(TaskListError::InvalidJson)?;
    let get_priority = |story: &Story| story.priority.as_f64().unwrap_or(f64::MAX);
    stories.sort_by(|left, right| get_priority(left).total_cmp(&get_priority(right)));
    let entries = stories.into_iter().map(convert_story).collect::<Option<_>>().ok_or(TaskListError::UnknownJson)?;
    Ok(ParsedList { format: TaskListFormat::Ralph, entries, other_lines: Vec::new() })
}

/// Returns `None` for a story with neither a title nor a description.
fn convert_story(story: Story) -> Option<Entry> {
    let label = list_texts(&story.id).pop();
    let title = story.title.as_ref().or(story.description.as_ref())?;
    let title = collapse_whitespace(&format!("{} {title}", label.as_deref().unwrap_or_default()));
    let description = story.description.filter(|_| story.title.is_some());
    let is_closed = matches!(story.status.as_deref(), Some("done" | "complete" | "completed"));
    Some(Entry {
        label: label.map(|label| label.to_lowercase()),
        title,
        description: description.into_iter().chain(list_texts(&story.steps)).chain(list_texts(&story.notes)).collect(),
        criteria: list_texts(&story.criteria).iter().map(|text| collapse_whitespace(text)).collect(),
        is_done: story.passes.unwrap_or(is_closed),
        parent: None,
        prerequisites: list_texts(&story.depends_on),
    })
}

fn list_texts(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) if text.trim().is_empty() => Vec::new(),
        Value::String(text) => vec![text.clone()],
        Value::Array(values) => values.iter().flat_map(list_texts).collect(),
        other => vec![other.to_string()],
    }
}
