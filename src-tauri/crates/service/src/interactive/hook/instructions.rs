//! Selects the instruction that a hook event adds to the conversation.

use longrun_model::context_bands::{
    BandCrossing, ContextBands, ConversationDriver, format_compaction_instruction, format_reread_instruction,
};
use longrun_sessions::Tail;

use super::payload::{Payload, get_raw_text};
use super::session_state::SessionState;

/// Claude Code compacts a context window of at least this size long before it is full.
const LARGE_WINDOW_TOKENS: u64 = 1_000_000;

/// Updates `state` with the event in `payload`. `run_directory` is the path that the instruction names.
pub(super) fn select_instruction(payload: &Payload, state: &mut SessionState, run_directory: &str) -> Option<String> {
    let format_crossing = |crossing: BandCrossing| crossing.format_instruction(run_directory, ConversationDriver::User);
    // Claude Code reports the window's size in some payloads, and never in its log.
    let reported_size = payload.context_window.as_ref().and_then(|window| window.context_window_size);
    state.window_tokens = reported_size.or(state.window_tokens);
    match (payload.hook_event_name.as_str(), payload.source.as_deref()) {
        ("PreCompact", _) => {
            state.compaction_threshold = detect_early_compaction(payload, state).or(state.compaction_threshold);
            Some(format_compaction_instruction(run_directory))
        }
        ("SessionStart", Some("compact")) => {
            let mut lines = vec![format_reread_instruction(run_directory)];
            lines.extend(state.bands.record_compaction().map(format_crossing));
            Some(lines.join("\n"))
        }
        ("SessionStart", Some("resume" | "fork")) => Some(format_reread_instruction(run_directory)),
        ("SessionStart", _) => {
            state.bands = ContextBands::default();
            Some(format!(
                "Longrun: This project has an open run in {run_directory}. If you are asked to work on it, first read \
                 goal.md, state.md, plan.md and canal.md there."
            ))
        }
        _ => record_tool_call(payload, state).or_else(|| record_context_size(payload, state)).map(format_crossing),
    }
}

fn record_tool_call(payload: &Payload, state: &mut SessionState) -> Option<BandCrossing> {
    let Some(tool_name) = &payload.tool_name else {
        // A call that is repeated after a user prompt is not a loop.
        state.bands.clear_calls();
        return None;
    };
    let call = format!("{tool_name} {}", get_raw_text(payload.tool_input));
    state.bands.record_call(&call, get_raw_text(payload.tool_response.or(payload.error)))
}

fn record_context_size(payload: &Payload, state: &mut SessionState) -> Option<BandCrossing> {
    let tail = read_log_tail(payload)?;
    state.bands.record_context_size(tail.context?, state.compaction_threshold.or(tail.window).or(state.window_tokens)?)
}

/// Returns the context size if this is an automatic compaction between 10% and 70% of a large window. A hook has no
/// other way to learn that threshold.
fn detect_early_compaction(payload: &Payload, state: &SessionState) -> Option<u64> {
    let window_tokens = state.window_tokens.filter(|&tokens| tokens >= LARGE_WINDOW_TOKENS)?;
    let context_tokens = read_log_tail(payload)?.context?;
    let is_early = (window_tokens / 10..window_tokens * 7 / 10).contains(&context_tokens);
    (payload.trigger.as_deref() == Some("auto") && is_early).then_some(context_tokens)
}

fn read_log_tail(payload: &Payload) -> Option<Tail> {
    // Not a warning: the log does not exist until the agent's first response.
    let log_error = |error: &longrun_text::Error| tracing::debug!(%error, "the hook cannot read the session log");
    Tail::read(payload.transcript_path.as_ref()?).inspect_err(log_error).ok()
}
