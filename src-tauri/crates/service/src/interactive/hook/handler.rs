//! Handles one hook call: finds the open run, updates the session's state and builds the response.

use std::path::Path;

use longrun_host::{Dirs, process};
use longrun_model::AgentId;
use longrun_text::Result;
use serde_json::{Value, json};

use super::instructions::select_instruction;
use super::open_run::{find_candidate_directories, restart_follower_at, select_open_run};
use super::payload::{Payload, get_raw_text, list_hook_events};
use super::session_state::SessionStateFile;

/// Returns the response to `payload`, if there is one. An error is only logged: a hook must never break a session.
pub fn handle_payload(dirs: &Dirs, payload: &str) -> Option<Value> {
    // Only the category is logged, because the parser's message can quote the payload.
    let log_invalid =
        |error: &serde_json::Error| tracing::warn!("ignoring a hook payload: {:?} error", error.classify());
    let payload: Payload = serde_json::from_str(payload).inspect_err(log_invalid).ok()?;
    let instruction = process_event(dirs, &payload).unwrap_or_else(|error| {
        tracing::warn!(%error, "the hook failed to access its session state");
        None
    })?;
    Some(match payload.hook_event_name.as_str() {
        // Neither agent accepts added context here. Claude passes this to its summariser; Codex shows it to the user.
        "PreCompact" => json!({ "systemMessage": instruction }),
        event => json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": instruction } }),
    })
}

fn process_event(dirs: &Dirs, payload: &Payload) -> Result<Option<String>> {
    let is_registered = |agent: &AgentId| list_hook_events(*agent).contains(&payload.hook_event_name.as_str());
    if payload.agent_id.is_some() || !AgentId::NATIVE.iter().any(is_registered) {
        return Ok(None);
    }
    let Some(candidates) = find_candidate_directories(&payload.cwd) else { return Ok(None) };
    // A runner sends these instructions to its agent itself.
    if process::is_started_by_run() {
        return Ok(None);
    }
    let mut file = SessionStateFile::open(dirs, &payload.session_id)?;
    // Opening the ledger is the slowest step. Most tool calls produce no instruction, and so do not need the run.
    let mut state = file.state.clone();
    if payload.tool_name.is_some() && select_instruction(payload, &mut state, "").is_none() {
        file.state = state;
        return file.save().map(|()| None);
    }
    let prompt = get_raw_text(payload.prompt);
    let Some(run_directory) = select_open_run(dirs, candidates, prompt, file.state.run_directory.as_deref()) else {
        return Ok(None);
    };
    let instruction = select_instruction(payload, &mut file.state, &format_relative_path(&run_directory, &payload.cwd));
    if payload.hook_event_name == "SessionStart" {
        restart_follower_at(dirs, &run_directory);
    }
    file.state.run_directory = Some(run_directory);
    // If the state cannot be saved, the instruction is dropped: it would otherwise repeat after every tool call.
    file.save().map(|()| instruction)
}

/// Formats `path` relative to `working_directory` if it is strictly inside it, and otherwise in full.
fn format_relative_path(path: &Path, working_directory: &Path) -> String {
    let relative_path = path.strip_prefix(working_directory).ok().filter(|relative| relative.file_name().is_some());
    relative_path.unwrap_or(path).display().to_string()
}

#[cfg(test)]
mod tests {
    use longrun_host::fs;

    use super::*;
    use crate::log_capture::capture_log;

    #[test]
    fn logs_a_state_error_and_returns_no_response() {
        let home = tempfile::tempdir().unwrap();
        let dirs = Dirs::from_home(home.path());
        fs::write(&home.path().join("longrun/a/goal.md"), "").unwrap();
        fs::write(&dirs.data.join("hook"), "a file in place of the state directory").unwrap();
        let payload = json!({ "hook_event_name": "SessionStart", "session_id": "one", "cwd": home.path() });
        let log = capture_log(|| assert_eq!(handle_payload(&dirs, &payload.to_string()), None));
        assert!(matches!(&log[..], [line] if line.contains("session state")), "{log:?}");
    }

    #[test]
    fn logs_an_invalid_payload_without_its_contents() {
        let home = tempfile::tempdir().unwrap();
        let payload = r#"{"context_window": "s3cr3t"}"#;
        let log = capture_log(|| assert_eq!(handle_payload(&Dirs::from_home(home.path()), payload), None));
        assert!(matches!(&log[..], [line] if line.contains("payload") && !line.contains("s3cr3t")), "{log:?}");
    }
}
