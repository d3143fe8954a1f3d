//! Parses Gemini CLI's records: a header, then messages. A message is written again, with its id, at each change.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use longrun_model::Usage;

use super::{Event, EventSink, MessageFilter, Purpose, content, hash_key};
use crate::Role;
use crate::json::Value;

pub const CHATS_DIRECTORY_NAME: &str = "chats";
const INJECTED_TAGS: [&str; 2] = ["session_context", "hook_context"];
const COMPACTION_MARKER: &str = "<state_snapshot>";

pub fn is_own_record(record: Value) -> bool {
    record.get("sessionId").is_string() && record.get("projectHash").is_string()
}

/// Returns the path of the file that names the project of `log`. A sub-agent's log is one level below a session's.
pub fn get_project_marker_path(log: &Path) -> Option<PathBuf> {
    let chats_directory = log.ancestors().skip(1).take(2).find(|path| path.ends_with(CHATS_DIRECTORY_NAME))?;
    Some(chats_directory.with_file_name(".project_root"))
}

pub(super) fn read_record(record: Value, path: &Path, sink: &mut EventSink) {
    if is_own_record(record) {
        return read_header(record, path, sink);
    }
    let summary = record.get("$set").get("summary");
    if summary.is_string() {
        sink.metadata.title = Some(summary.decode_text().into_owned());
    }
    if sink.position.time != 0 {
        sink.metadata.extend_time_range(sink.position.time);
    }
    let key = sink.hash_first_id(&[record.get("id")]);
    match record.get("type").as_string_bytes() {
        b"user" => read_user_message(record, key, sink),
        // A message without a model is a copy, or text that Gemini CLI wrote in the model's name.
        b"gemini" if record.get("model").is_string() || record.get("tokens").is_object() => {
            read_model_message(record, key, sink)
        }
        _ => {}
    }
}

/// The header has only a hash of the project, and does not name a sub-agent's parent. Both follow from `path`.
fn read_header(header: Value, path: &Path, sink: &mut EventSink) {
    let metadata = &mut *sink.metadata;
    metadata.id = header.get("sessionId").decode_text().into_owned();
    if let Some(project) = get_project_marker_path(path).and_then(|marker| std::fs::read_to_string(marker).ok()) {
        project.trim().clone_into(&mut metadata.project);
        metadata.working_directory.clone_from(&metadata.project);
    }
    if header.get("kind").as_string_bytes() == b"subagent" {
        let directory_name = path.parent().and_then(Path::file_name).filter(|name| *name != CHATS_DIRECTORY_NAME);
        metadata.parent = directory_name.map(|name| name.to_string_lossy().into_owned());
    }
    if let Some(time) = header.get("startTime").parse_timestamp_ms() {
        metadata.extend_time_range(time);
    }
}

fn read_user_message(record: Value, key: u64, sink: &mut EventSink) {
    let parts = record.get("content");
    for (index, part) in parts.iter_elements().enumerate() {
        let response = part.get("functionResponse").get("response");
        if response.is_object() {
            sink.emit(Event::ToolOutput { key: hash_key((key, index)), content: response.get("output") });
        }
    }
    // `displayContent` is what the user typed, before the files that it mentions were inlined.
    let typed_parts = Some(record.get("displayContent")).filter(|typed| typed.iter_elements().next().is_some());
    let text = content::join_text_parts(typed_parts.unwrap_or(parts), remove_injected_text);
    if text.contains(COMPACTION_MARKER) && text.trim_end().ends_with("</state_snapshot>") {
        sink.emit(Event::Compaction { key });
    } else {
        sink.emit_message(key, Role::User, text);
    }
}

fn remove_injected_text(text: Cow<'_, str>) -> Option<Cow<'_, str>> {
    content::strip_leading_elements(text, |tag| INJECTED_TAGS.contains(&tag))
}

fn read_model_message(record: Value, key: u64, sink: &mut EventSink) {
    let tokens = record.get("tokens");
    if tokens.is_object() {
        let add_counts =
            |names: [&str; 2]| tokens.get(names[0]).as_count().saturating_add(tokens.get(names[1]).as_count());
        let cache_read = tokens.get("cached").as_count();
        let usage =
            Usage::from_codex_call(add_counts(["input", "tool"]), cache_read, 0, add_counts(["output", "thoughts"]));
        sink.emit_call(key, usage, record.get("model").decode_text(), Purpose::Conversation);
    }
    if sink.filter == MessageFilter::All {
        sink.emit_message(key, Role::Assistant, content::join_text_parts(record.get("content"), Some));
        for (index, call) in record.get("toolCalls").iter_elements().enumerate() {
            let text = content::format_tool_call(&call.get("name").decode_text(), call.get("args"));
            sink.emit_message(hash_key((key, index)), Role::Tool, text);
        }
    }
}
