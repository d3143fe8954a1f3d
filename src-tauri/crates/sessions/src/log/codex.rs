//! Parses Codex's records. Their meaning depends on earlier records, so [`Reader`] has state.

use serde::{Deserialize, Serialize};

use super::codex_messages::MessageExtractor;
use super::codex_replay::ReplayDetector;
use super::codex_usage::UsageTracker;
use super::{Event, EventSink};
use crate::json::Value;

pub fn is_own_record(record: Value) -> bool {
    let has_envelope = record.get("type").is_string() && record.get("payload").is_object();
    has_envelope || record.get("record_type").is_string() || is_bare_header(record)
}

/// The oldest log format has no envelope: a header is followed by bare response items.
fn is_bare_header(record: Value) -> bool {
    record.get("id").is_string() && !record.get("instructions").as_raw().is_empty()
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Reader {
    #[serde(rename = "introduced")]
    has_read_header: bool,
    #[serde(rename = "replay")]
    replay_detector: ReplayDetector,
    #[serde(rename = "meter")]
    usage_tracker: UsageTracker,
    #[serde(rename = "speech")]
    message_extractor: MessageExtractor,
}

impl Reader {
    pub(super) fn read_record(&mut self, record: Value, sink: &mut EventSink) {
        let (kind, payload) = match record.get("payload") {
            payload if payload.is_object() => (record.get("type").as_string_bytes(), payload),
            _ if is_bare_header(record) => (&b"session_meta"[..], record),
            _ => (&b"response_item"[..], record),
        };
        if kind == b"session_meta" {
            return self.read_header(payload, sink);
        }
        if kind == b"turn_context" {
            self.usage_tracker.set_model(payload.get("model"));
        }
        if self.replay_detector.is_replayed(record, payload, sink.position.time) {
            return self.usage_tracker.skip_replayed_record(payload);
        }
        if sink.position.time != 0 {
            sink.metadata.extend_time_range(sink.position.time);
        }
        match kind {
            b"event_msg" => self.read_event(payload, sink),
            b"response_item" => self.read_item(payload, sink),
            b"token_usage_record" => self.usage_tracker.read_usage_record(payload, sink),
            b"turn_context" => sink.metadata.set_working_directory(payload.get("cwd")),
            b"compacted" => sink.emit(Event::Compaction { key: sink.compute_line_key() }),
            _ => {}
        }
    }

    pub(super) fn finish(&mut self, sink: &mut EventSink) {
        self.usage_tracker.flush_pending_calls(sink);
    }

    /// The first header describes this log. A later header with another id starts a replay of the parent's history.
    fn read_header(&mut self, header: Value, sink: &mut EventSink) {
        let parse_id = |id: Value| id.is_string().then(|| id.decode_text().into_owned());
        if std::mem::replace(&mut self.has_read_header, true) {
            if parse_id(header.get("id")).is_some_and(|id| id != sink.metadata.id) {
                self.replay_detector.mark_replay_start();
            }
            return;
        }
        let spawn = header.get("source").get("subagent").get("thread_spawn");
        sink.metadata.id = parse_id(header.get("id")).unwrap_or_else(|| sink.metadata.id.clone());
        sink.metadata.parent =
            parse_id(header.get("parent_thread_id")).or_else(|| parse_id(spawn.get("parent_thread_id")));
        sink.metadata.base = parse_id(header.get("history_base").get("thread_id"));
        sink.metadata.set_working_directory(header.get("cwd"));
        if sink.position.time != 0 {
            sink.metadata.extend_time_range(sink.position.time);
        }
        self.replay_detector = ReplayDetector::new(header, sink.position.time);
    }

    fn read_event(&mut self, event: Value, sink: &mut EventSink) {
        match event.get("type").as_string_bytes() {
            b"token_count" => self.usage_tracker.read_token_count(event.get("info"), sink),
            b"task_started" | b"turn_started" => {
                self.usage_tracker.begin_turn(sink);
                self.message_extractor.expect_display_events();
                if let Some(window) = event.get("model_context_window").as_u64() {
                    sink.emit(Event::ContextWindow(window));
                }
                sink.emit(Event::TurnActive(true));
            }
            b"task_complete" | b"turn_complete" | b"turn_aborted" => {
                self.usage_tracker.flush_pending_calls(sink);
                sink.emit(Event::TurnActive(false));
            }
            b"thread_settings_applied" => {
                self.usage_tracker.set_service_tier(event.get("thread_settings").get("service_tier"))
            }
            b"thread_name_updated" => sink.metadata.title = Some(event.get("thread_name").decode_text().into_owned()),
            kind => self.message_extractor.read_display_event(kind, event, sink),
        }
    }

    fn read_item(&mut self, item: Value, sink: &mut EventSink) {
        match item.get("type").as_string_bytes() {
            b"function_call_output" | b"custom_tool_call_output" => {
                let output = item.get("output");
                let content = if output.is_object() { output.get("content") } else { output };
                sink.emit(Event::ToolOutput { key: sink.compute_line_key(), content });
            }
            kind => self.message_extractor.read_response_item(kind, item, sink),
        }
    }
}
