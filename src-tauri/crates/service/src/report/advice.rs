//! The prose parts of a report: the summary, the recommended next step and the notes.

use std::collections::BTreeSet;

use longrun_model::{
    Cause, Choice, Cycle, Gate, GateId, GateSubject, RunState, RunStatus, Workspace, format_path_list,
};
use longrun_sessions::redact_secrets;
use longrun_text::{Message, msg};
use longrun_toolchain::arguments::quote_word;
use serde::{Deserialize, Serialize};

const MAX_REVERT_NOTE_COUNT: usize = 5;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct NextStep {
    pub advice: Message,
    /// The shell command that performs the step.
    pub command: Option<String>,
}

pub(super) fn summarize_status(status: &RunStatus) -> Message {
    let totals = &status.totals;
    match &status.state_record.reason {
        Some(reason) => reason.clone(),
        None if totals.runnable_count == 0 => msg!("report-summary-unmeasured"),
        None => msg!("report-summary", passing = totals.passing_count, runnable = totals.runnable_count),
    }
}

pub(super) fn select_next_step(status: &RunStatus, open_gate: Option<&Gate>, is_applied: bool) -> NextStep {
    let path = status.run.to_string_lossy();
    let run_command = |verb: &str| Some(format!("longrun {verb} {}", quote_word(&path)));
    let (advice, command) = match (status.state_record.state, status.state_record.cause) {
        (RunState::Done, Some(Cause::NotApplied)) => (msg!("report-next-apply"), run_command("apply")),
        (RunState::Done, ..) if is_applied => (msg!("report-next-applied"), None),
        (RunState::Done, ..) => (msg!("report-next-read"), run_command("diff")),
        (RunState::Ready, ..) => (msg!("report-next-start"), run_command("run")),
        (RunState::Capped, ..) => {
            let was_progressing = status.totals.stall_half_cycle_count < 2;
            let advice = if was_progressing { msg!("report-next-raise") } else { msg!("report-next-rethink") };
            (advice, open_gate.map(|gate| format!("longrun approve {}", gate.id)).or_else(|| run_command("run")))
        }
        _ if open_gate.is_some() => (msg!("report-next-answer"), Some("longrun gates".to_owned())),
        (RunState::Stalled, ..) => (msg!("report-next-rethink"), run_command("run")),
        (RunState::Blocked, Some(Cause::Tasks)) => (msg!("report-next-tasks"), run_command("run")),
        (RunState::Blocked, Some(Cause::Account | Cause::Error | Cause::Outage)) => {
            (msg!("report-next-mend"), run_command("run"))
        }
        (RunState::Paused, ..) => (msg!("report-next-resume"), run_command("resume")),
        (RunState::Blocked | RunState::Interrupted | RunState::Stopped, ..) => {
            (msg!("report-next-resume"), run_command("run"))
        }
        (RunState::Running | RunState::Waiting, ..) => (msg!("report-next-live"), None),
    };
    NextStep { advice, command }
}

pub(super) fn list_notes(
    cycles: &[Cycle],
    gates: &[Gate],
    unused_approvals: &[GateId],
    workspace: Option<&Workspace>,
) -> Vec<Message> {
    let mut notes = Vec::new();
    let reverting_cycles: Vec<&Cycle> = cycles.iter().filter(|cycle| !cycle.reverted_paths.is_empty()).collect();
    let omitted_count = reverting_cycles.len().saturating_sub(MAX_REVERT_NOTE_COUNT);
    if omitted_count > 0 {
        notes.push(msg!("report-reverted-earlier", count = omitted_count));
    }
    for cycle in &reverting_cycles[omitted_count..] {
        notes.push(msg!("report-reverted", cycle = cycle.number, paths = format_path_list(&cycle.reverted_paths)));
    }
    let disallowed_paths: BTreeSet<_> = cycles.iter().flat_map(|cycle| &cycle.disallowed_paths).collect();
    if !disallowed_paths.is_empty() {
        notes.push(msg!("report-outside", paths = format_path_list(&Vec::from_iter(disallowed_paths))));
    }
    notes.extend(gates.iter().filter_map(|gate| describe_gate_answer(gate, unused_approvals.contains(&gate.id))));
    notes.extend(workspace.iter().flat_map(|workspace| workspace.describe()));
    notes
}

fn describe_gate_answer(gate: &Gate, is_unused_approval: bool) -> Option<Message> {
    let answer = gate.answer.as_ref().filter(|answer| answer.choice != Choice::Withdrawn)?;
    let (GateSubject::Command { command: text, .. } | GateSubject::Question { text }) = &gate.subject else {
        return None;
    };
    let answer = if is_unused_approval { msg!("report-approved-not-run") } else { answer.choice.describe() };
    Some(msg!("report-decided", answer = answer, text = &*redact_secrets(text.trim())))
}
