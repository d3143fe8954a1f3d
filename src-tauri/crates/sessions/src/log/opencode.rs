//! Parses the rows of an OpenCode session, in the export format of `opencode_database`.
//!
//! A fork copies messages under new ids and retains their times, so keys are derived from times and not from ids.

use longrun_model::Usage;

use super::{Event, EventSink, MessageFilter, Origin, Purpose, content, hash_key};
use crate::Role;
use crate::json::Value;
use crate::opencode_database::TABLE_FIELD;

pub fn is_own_record(record: Value) -> bool {
    record.get(TABLE_FIELD).is_string() && record.get("row").is_object()
}

/// The message that the following parts belong to.
#[derive(Debug, Clone, Default)]
pub struct Reader {
    is_user: bool,
    is_summary: bool,
    is_copied: bool,
    model: String,
    key: u64,
    part_count: u64,
}

impl Reader {
    pub(super) fn read_record(&mut self, record: Value, sink: &mut EventSink) {
        match record.get(TABLE_FIELD).as_string_bytes() {
            b"session" => read_session(record.get("row"), sink),
            b"message" => self.read_message(record.get("data"), sink),
            b"part" => self.read_part(record.get("data"), sink),
            _ => {}
        }
    }

    fn read_message(&mut self, message: Value, sink: &mut EventSink) {
        let [created, completed] = ["created", "completed"].map(|name| parse_time(message.get("time").get(name)));
        sink.position.time = created.unwrap_or(sink.position.time);
        let is_copied = created.is_some() && created < sink.metadata.started;
        if !is_copied {
            [created, completed].into_iter().flatten().for_each(|time| sink.metadata.extend_time_range(time));
        }
        let [provider, model] = ["providerID", "modelID"].map(|name| message.get(name).decode_text());
        *self = Self {
            is_user: message.get("role").as_string_bytes() == b"user",
            is_summary: message.get("summary").is_true(),
            is_copied,
            model: if provider.is_empty() { model.into_owned() } else { format!("{provider}/{model}") },
            key: created.map_or_else(|| sink.compute_line_key(), |created| hash_key((created, completed))),
            part_count: 0,
        };
    }

    fn read_part(&mut self, part: Value, sink: &mut EventSink) {
        self.part_count += 1;
        let key = hash_key((self.key, self.part_count));
        if self.is_copied {
            sink.position.origin = Origin::Copied;
        }
        match part.get("type").as_string_bytes() {
            b"step-finish" => {
                let usage = parse_usage(part.get("tokens"));
                let purpose = if self.is_summary { Purpose::Auxiliary } else { Purpose::Conversation };
                sink.emit_call(hash_key((key, usage.get_total_tokens())), usage, self.model.as_str().into(), purpose);
            }
            b"compaction" => sink.emit(Event::Compaction { key }),
            // Copied text is indexed only for its original, so that forgetting that session removes it.
            _ if self.is_copied || self.is_summary => {}
            b"text" if part.get("synthetic").is_true() || part.get("ignored").is_true() => {}
            b"text" if self.is_user => {
                let text = part.get("text");
                sink.emit_message(hash_key((key, text.as_raw())), Role::User, text.decode_text());
            }
            b"text" if sink.filter == MessageFilter::All => {
                sink.emit_message(key, Role::Assistant, part.get("text").decode_text())
            }
            b"tool" => {
                let state = part.get("state");
                sink.emit(Event::ToolOutput { key, content: state.get("output") });
                if sink.filter == MessageFilter::All {
                    let text = content::format_tool_call(&part.get("tool").decode_text(), state.get("input"));
                    sink.emit_message(key, Role::Tool, text);
                }
            }
            _ => {}
        }
    }
}

fn parse_time(unix_ms: Value) -> Option<i64> {
    unix_ms.as_u64()?.try_into().ok()
}

fn read_session(session: Value, sink: &mut EventSink) {
    let parse_text = |name| Some(session.get(name).decode_text().into_owned()).filter(|text| !text.is_empty());
    sink.metadata.id = parse_text("id").unwrap_or_default();
    sink.metadata.parent = parse_text("parent_id");
    // This title is a placeholder, until the model has written one.
    sink.metadata.title = parse_text("title").filter(|title| !title.starts_with("New session - "));
    sink.metadata.set_working_directory(session.get("directory"));
    if let Some(time) = parse_time(session.get("time_created")) {
        sink.metadata.extend_time_range(time);
    }
}

/// `input` excludes the cached tokens. Whether `output` includes `reasoning` depends on the version, and `total` tells.
fn parse_usage(tokens: Value) -> Usage {
    let usage = Usage {
        model_calls: 1,
        input: tokens.get("input").as_count(),
        cache_read: tokens.get("cache").get("read").as_count(),
        cache_write: tokens.get("cache").get("write").as_count(),
        output: tokens.get("output").as_count(),
        compactions: 0,
    };
    if tokens.get("total").as_u64() == Some(usage.get_total_tokens()) {
        usage
    } else {
        Usage { output: usage.output.saturating_add(tokens.get("reasoning").as_count()), ..usage }
    }
}
