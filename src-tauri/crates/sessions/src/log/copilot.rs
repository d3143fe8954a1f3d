//! Parses Copilot CLI's events. They are independent of each other, so this parser has no state.

use longrun_model::Usage;

use super::{Event, EventSink, MessageFilter, Purpose, content, hash_key};
use crate::Role;
use crate::json::Value;

pub fn is_own_record(record: Value) -> bool {
    record.get("type").as_string_bytes().contains(&b'.')
        && record.get("data").is_object()
        && record.get("id").is_string()
}

pub(super) fn read_record(record: Value, sink: &mut EventSink) {
    let data = record.get("data");
    let key = sink.hash_first_id(&[record.get("id")]);
    sink.position.is_sidechain = record.get("agentId").is_string() || data.get("parentToolCallId").is_string();
    if sink.position.time != 0 {
        sink.metadata.extend_time_range(sink.position.time);
    }
    match record.get("type").as_string_bytes() {
        b"session.start" if data.get("sessionId").is_string() => {
            sink.metadata.id = data.get("sessionId").decode_text().into_owned();
            sink.metadata.set_working_directory(data.get("context").get("cwd"));
        }
        b"session.resume" => sink.metadata.set_working_directory(data.get("context").get("cwd")),
        b"session.context_changed" => sink.metadata.set_working_directory(data.get("cwd")),
        b"session.usage_record" => read_call(data.get("usage"), key, Purpose::Conversation, sink),
        b"session.compaction_complete" if data.get("success").is_true() => {
            sink.emit(Event::Compaction { key });
            read_call(data.get("compactionTokensUsed"), key, Purpose::Auxiliary, sink);
        }
        // A version that writes no `session.usage_record` has its tokens only here.
        b"session.shutdown" => {
            let parse_model_total = |model: Value| {
                (model.decode_member_name().into_owned(), Usage { model_calls: 0, ..parse_usage(model.get("usage")) })
            };
            sink.emit(Event::RunningTotal(
                data.get("modelMetrics").iter_member_values().map(parse_model_total).collect(),
            ));
        }
        b"user.message" => sink.emit_message(key, Role::User, data.get("content").decode_text()),
        b"assistant.message" if sink.filter == MessageFilter::All => {
            sink.emit_message(key, Role::Assistant, data.get("content").decode_text());
            for (index, request) in data.get("toolRequests").iter_elements().enumerate() {
                let text = content::format_tool_call(&request.get("name").decode_text(), request.get("arguments"));
                sink.emit_message(hash_key((key, index)), Role::Tool, text);
            }
        }
        b"tool.execution_complete" => sink.emit(Event::ToolOutput { key, content: data.get("result").get("content") }),
        _ => {}
    }
}

/// `inputTokens` includes the cached tokens.
fn parse_usage(counts: Value) -> Usage {
    let [input, cache_read, cache_write, output] =
        ["inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens"].map(|name| counts.get(name).as_count());
    Usage::from_codex_call(input, cache_read, cache_write, output)
}

fn read_call(counts: Value, key: u64, purpose: Purpose, sink: &mut EventSink) {
    let usage = parse_usage(counts);
    if usage.get_total_tokens() > 0 {
        sink.emit_call(key, usage, counts.get("model").decode_text(), purpose);
    }
}
