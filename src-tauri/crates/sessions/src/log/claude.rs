//! Parses Claude Code's records. They are independent of each other, so this parser has no state.

use std::borrow::Cow;

use longrun_model::Usage;

use super::{Billing, Event, EventSink, MessageFilter, Origin, Purpose, content, hash_key};
use crate::json::Value;
use crate::{Role, locate};

/// Prefixes of the tags that Claude Code writes as user messages although the user did not type them.
const INJECTED_TAGS: [&str; 8] = [
    "local-command",
    "bash-stdout",
    "bash-stderr",
    "task-notification",
    "user-prompt-submit-hook",
    "session-start-hook",
    "system-reminder",
    "command-",
];
const INTERRUPTION_PREFIX: &str = "[Request interrupted";

pub fn is_own_record(record: Value) -> bool {
    let kind = record.get("type");
    kind.is_string() && record.get("sessionId").is_string()
        || matches!(kind.as_string_bytes(), b"user" | b"assistant") && record.get("message").is_object()
}

pub fn read_record(record: Value, stem: &str, sink: &mut EventSink) {
    let session = record.get("sessionId");
    let is_subagent = locate::is_subagent_name(stem);
    if session.is_string() {
        let session_id = if is_subagent { sink.metadata.parent.get_or_insert_default() } else { &mut sink.metadata.id };
        if session_id.as_bytes() != session.as_string_bytes() {
            *session_id = session.decode_text().into_owned();
        }
    }
    sink.metadata.set_working_directory(record.get("cwd"));
    if sink.position.time != 0 {
        sink.metadata.extend_time_range(sink.position.time);
    }
    sink.position.is_sidechain = !is_subagent && record.get("isSidechain").is_true();
    let forked_from = record.get("forkedFrom").get("sessionId");
    if forked_from.is_string() {
        sink.metadata.base = Some(forked_from.decode_text().into_owned());
    }
    if forked_from.is_string() || !is_subagent && session.as_string_bytes() != stem.as_bytes() {
        sink.position.origin = Origin::Copied;
    }
    if stem == locate::AUXILIARY_CALLS_STEM {
        return read_auxiliary_call(record.get("attachment"), sink);
    }
    match record.get("type").as_string_bytes() {
        b"assistant" => read_assistant_record(record, sink),
        b"user" => read_user_record(record, sink),
        b"system" => read_system_record(record, sink),
        b"attachment" => read_attachment_record(record, sink),
        b"progress" => read_progress_record(record.get("data").get("message"), sink),
        b"cost-state" => sink
            .emit(Event::RunningTotal(record.get("modelUsage").iter_member_values().map(parse_model_total).collect())),
        b"custom-title" => sink.metadata.title = Some(record.get("customTitle").decode_text().into_owned()),
        b"ai-title" if sink.metadata.title.is_none() => {
            sink.metadata.title = Some(record.get("aiTitle").decode_text().into_owned())
        }
        _ => {}
    }
}

fn parse_call_usage(usage: Value) -> Usage {
    Usage {
        model_calls: 1,
        input: usage.get("input_tokens").as_count(),
        cache_read: usage.get("cache_read_input_tokens").as_count(),
        cache_write: usage.get("cache_creation_input_tokens").as_count(),
        output: usage.get("output_tokens").as_count(),
        compactions: 0,
    }
}

fn parse_billing(usage: Value) -> Billing {
    Billing {
        cache_write_1h: usage.get("cache_creation").get("ephemeral_1h_input_tokens").as_count(),
        is_fast: usage.get("speed").as_string_bytes() == b"fast",
    }
}

fn parse_model_total(model: Value) -> (String, Usage) {
    let usage = Usage {
        input: model.get("inputTokens").as_count(),
        cache_read: model.get("cacheReadInputTokens").as_count(),
        cache_write: model.get("cacheCreationInputTokens").as_count(),
        output: model.get("outputTokens").as_count(),
        ..Usage::default()
    };
    (model.decode_member_name().into_owned(), usage)
}

fn read_assistant_record(record: Value, sink: &mut EventSink) {
    let message = record.get("message");
    let model = message.get("model").decode_text();
    if model == "<synthetic>" {
        return sink.emit(Event::TurnActive(false));
    }
    let request_session = record.get("requestSessionId");
    if request_session.is_string() && request_session.as_string_bytes() != record.get("sessionId").as_string_bytes() {
        sink.position.origin = Origin::Inherited;
        sink.metadata.base = Some(request_session.decode_text().into_owned());
    }
    let counts = message.get("usage");
    let record_id = record.get("uuid");
    if counts.is_object() {
        let call_key = sink.hash_first_id(&[message.get("id"), record.get("requestId"), record_id]);
        let usage = parse_call_usage(counts);
        let record_key = sink.hash_first_id(&[record_id]);
        let request_id = record.get("requestId").as_string_bytes();
        let request_key = if request_id.starts_with(b"req_") { (hash_key(request_id) as u16).max(1) } else { 0 };
        sink.emit(Event::Call {
            key: call_key,
            record_key,
            request_key,
            usage,
            model,
            purpose: Purpose::Conversation,
            billing: parse_billing(counts),
        });
        sink.emit(Event::ContextSize(usage.get_total_input()));
        let advisor_steps = counts
            .get("iterations")
            .iter_elements()
            .filter(|step| step.get("type").as_string_bytes() == b"advisor_message");
        for (index, step) in advisor_steps.enumerate() {
            let usage = parse_call_usage(step);
            let model = step.get("model").decode_text();
            let key = hash_key((call_key, index));
            sink.emit(Event::Call {
                key,
                record_key,
                request_key,
                usage,
                model,
                purpose: Purpose::Advisor,
                billing: parse_billing(step),
            });
        }
    }
    if sink.filter == MessageFilter::All {
        let content = message.get("content");
        let record_key = sink.hash_first_id(&[record_id]);
        sink.emit_message(record_key, Role::Assistant, content::join_text_parts(content, Some));
        for (index, block) in
            content.iter_elements().enumerate().filter(|(_, block)| block.get("type").as_string_bytes() == b"tool_use")
        {
            sink.emit_message(
                hash_key((record_key, index)),
                Role::Tool,
                content::format_tool_call(&block.get("name").decode_text(), block.get("input")),
            );
        }
        sink.emit(Event::TurnActive(!matches!(
            message.get("stop_reason").as_string_bytes(),
            b"end_turn" | b"stop_sequence"
        )));
    }
}

fn read_user_record(record: Value, sink: &mut EventSink) {
    let content = record.get("message").get("content");
    let record_key = sink.hash_first_id(&[record.get("uuid")]);
    let mut has_tool_result = false;
    sink.emit(Event::CallBoundary);
    for (index, block) in
        content.iter_elements().enumerate().filter(|(_, block)| block.get("type").as_string_bytes() == b"tool_result")
    {
        sink.emit(Event::ToolOutput { key: hash_key((record_key, index)), content: block.get("content") });
        has_tool_result = true;
    }
    if record.get("isMeta").is_true() || record.get("isCompactSummary").is_true() {
        return;
    }
    let text = content::join_text_parts(content, extract_user_input);
    if text.starts_with(INTERRUPTION_PREFIX) {
        return sink.emit(Event::TurnActive(false));
    }
    // A slash command can complete without a model call, so it does not start a turn.
    if has_tool_result || !text.is_empty() && !text.starts_with('/') {
        sink.emit(Event::TurnActive(true));
    }
    sink.emit_message(record_key, Role::User, text);
}

/// Returns the user's input in one part of a message, or `None` if the part is injected context.
fn extract_user_input(mut text: Cow<'_, str>) -> Option<Cow<'_, str>> {
    while let Some((before, rest)) = text.split_once("<system-reminder>")
        && let Some((_, after)) = rest.split_once("</system-reminder>")
    {
        text = format!("{before}{after}").into();
    }
    // An editor prepends the open file and the selection to the same part as the user's text.
    let text = content::strip_leading_elements(text, |tag| tag.starts_with("ide_"))?;
    let text = content::remove_tags(text, "pasted_content");
    match content::parse_opening_tag(&text) {
        // A command that prompts the model, such as `/init`, starts with `command-message`, and others with
        // `command-name`.
        Some(tag @ ("command-name" | "command-message")) => {
            let name = content::extract_tag_content(&text, "command-name").unwrap_or("/");
            let arguments = content::extract_tag_content(&text, "command-args").unwrap_or_default().trim();
            let is_prompt = tag == "command-message" || !arguments.is_empty();
            is_prompt.then(|| format!("{name} {arguments}").trim_end().to_owned().into())
        }
        Some("bash-input") => Some(format!("!{}", content::extract_tag_content(&text, "bash-input")?).into()),
        Some(tag) if INJECTED_TAGS.iter().any(|injected| tag.starts_with(injected)) => None,
        _ => Some(text),
    }
}

fn read_system_record(record: Value, sink: &mut EventSink) {
    match record.get("subtype").as_string_bytes() {
        b"compact_boundary" => sink.emit(Event::Compaction { key: sink.hash_first_id(&[record.get("uuid")]) }),
        b"turn_duration" => sink.emit(Event::TurnActive(false)),
        _ => {}
    }
}

fn read_attachment_record(record: Value, sink: &mut EventSink) {
    let attachment = record.get("attachment");
    match attachment.get("type").as_string_bytes() {
        b"goal_status" if !attachment.get("sentinel").is_true() => {
            sink.emit(Event::Judgement { key: sink.hash_first_id(&[record.get("uuid")]) });
        }
        // Input that the user types during a turn is recorded as a queued command.
        b"queued_command" if !attachment.get("isMeta").is_true() => {
            sink.emit_message(
                sink.hash_first_id(&[record.get("uuid")]),
                Role::User,
                content::join_text_parts(attachment.get("prompt"), extract_user_input),
            );
        }
        _ => read_auxiliary_call(attachment, sink),
    }
}

fn read_auxiliary_call(attachment: Value, sink: &mut EventSink) {
    let requested_model = attachment.get("sent").get("model");
    if requested_model.is_string() {
        sink.emit(Event::AuxiliaryModel(requested_model.decode_text()));
    }
    let response = attachment.get("came");
    if attachment.get("type").as_string_bytes() == b"model_call" && response.get("usage").is_object() {
        let key = sink.hash_first_id(&[response.get("requestId")]);
        let usage = parse_call_usage(response.get("usage"));
        let model = response.get("model").decode_text();
        sink.emit(Event::Call {
            key,
            record_key: key,
            request_key: 0,
            usage,
            model,
            purpose: Purpose::Auxiliary,
            billing: parse_billing(response.get("usage")),
        });
    }
}

/// Reads a sub-agent's record that is embedded in its parent's log. The sub-agent's own log may also contain it.
fn read_progress_record(relayed: Value, sink: &mut EventSink) {
    sink.position.is_sidechain = true;
    sink.position.origin = Origin::Copied;
    sink.position.time = relayed.get("timestamp").parse_timestamp_ms().unwrap_or(sink.position.time);
    match relayed.get("type").as_string_bytes() {
        b"user" => read_user_record(relayed, sink),
        _ if relayed.get("message").is_object() => read_assistant_record(relayed, sink),
        _ => {}
    }
}
