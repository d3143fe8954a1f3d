//! `longrun goal-text` and `longrun follow`.

use std::process::ExitCode;
use std::time::Duration;

use longrun_service::Client;
use longrun_service::operations::{
    FindHandover, GetFollowState, HandOverRun, PreviewHandover, ProveFollowedRun, RegisterRun, RunFollower,
};
use longrun_service::types::{
    AgentId, FailedCheck, FollowState, FollowedMessage, ProofTrigger, Role, RunRef, RunState,
};
use longrun_text::{Result, msg};
use serde_json::json;

use crate::json::StatusJson;
use crate::locale::{translate, translate_message};
use crate::run_argument::insert_selected_run;
use crate::terminal::Terminal;
use crate::{exit_code, interrupt};

const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub fn print_goal_command(
    client: &Client,
    terminal: &Terminal,
    run: RunRef,
    agent: AgentId,
    allow_level: Option<u8>,
) -> Result<ExitCode> {
    if client.call(FindHandover { run: run.clone() })?.is_none() {
        terminal.print_message(&msg!("cli-goal-text-preparing"));
    }
    client.call_with(HandOverRun { run: run.clone(), agent, allow_level }, &interrupt::create_context())?;
    let run = client.call(RegisterRun { run })?;
    let text = client.call(PreviewHandover { run: run.id.into(), agent: Some(agent) })?.text;
    let instruction = translate!("cli-goal-text-paste", agent = agent.as_str(), path = run.project);
    terminal.print_progress(&format!("{}\n", insert_selected_run(&instruction)));
    terminal.print_result(&json!({ "text": text }), |_| text.clone())
}

pub fn run_follower(client: &Client, run: RunRef) -> Result<ExitCode> {
    client.call_with(RunFollower { run }, &interrupt::create_context()).map(|()| ExitCode::SUCCESS)
}

pub fn follow_run(client: &Client, terminal: &Terminal, run: RunRef, prove_now: bool) -> Result<ExitCode> {
    let run = client.call(RegisterRun { run })?.id;
    let context = interrupt::create_context();
    let mut printed_messages = Vec::new();
    let mut reported_activity_at = None;
    let mut due_activity_at = None;
    let mut state = client.call(GetFollowState { run: run.into() })?;
    if !prove_now && state.session.is_none() {
        terminal.print_message(&msg!("cli-follow-waiting"));
    }
    loop {
        let messages = state.session.take().map(|session| session.messages).unwrap_or_default();
        for message in messages.iter().filter(|message| !prove_now && !printed_messages.contains(*message)) {
            terminal.print_progress(&format_message(message));
        }
        printed_messages = messages;
        // Two polls must agree, because an agent with a goal starts its next turn by itself.
        let previous_due_activity_at =
            std::mem::replace(&mut due_activity_at, state.last_activity_at.filter(|_| state.proof_due));
        let is_due = due_activity_at.is_some() && due_activity_at == previous_due_activity_at;
        if state.status.state_record.state != RunState::Done && (prove_now || is_due) {
            terminal.print_message(&msg!("cli-event-proving"));
            let trigger = if prove_now { ProofTrigger::Now } else { ProofTrigger::WhenDue };
            state = client.call_with(ProveFollowedRun { run: run.into(), trigger }, &context)?;
        }
        // The background follower can also have run the proof.
        if prove_now || reported_activity_at != state.handover.tested_activity_at {
            reported_activity_at = state.handover.tested_activity_at;
            for failure in &state.handover.failures {
                terminal.print_progress(&format!("  ! {}", translate_message(failure)));
            }
            state.failed_checks.iter().for_each(|check| terminal.print_progress(&format_failed_check(check)));
        }
        if prove_now || !state.status.state_record.is_followed() {
            return print_outcome(&state, terminal);
        }
        std::thread::sleep(POLL_INTERVAL);
        context.cancel.check()?;
        state = client.call(GetFollowState { run: run.into() })?;
    }
}

fn format_failed_check(check: &FailedCheck) -> String {
    let lines = check.reasons.iter().map(translate_message).chain(check.output.lines().map(str::to_owned));
    format!("  ✗ {}{}", check.criterion, lines.map(|line| format!("\n      {line}")).collect::<String>())
}

fn format_message(message: &FollowedMessage) -> String {
    let prefix = match message.role {
        Role::User => '>',
        Role::Assistant => '│',
        Role::Tool => '$',
    };
    format!("  {prefix} {}", message.text.trim().replace('\n', "\n    "))
}

fn print_outcome(FollowState { status, handover, .. }: &FollowState, terminal: &Terminal) -> Result<ExitCode> {
    let reason = status.state_record.reason.as_ref().map(translate_message).unwrap_or_default();
    let (text, code) = match status.state_record.state {
        RunState::Done => (translate!("cli-follow-done", reason = reason), ExitCode::SUCCESS),
        RunState::Blocked if handover.failures.is_empty() => {
            (translate!("cli-follow-blocked", reason = reason), exit_code::BLOCKED.into())
        }
        state if handover.failures.is_empty() => {
            (translate!("cli-follow-ended", state = state.describe()), ExitCode::FAILURE)
        }
        _ => (translate!("cli-verify-failed"), ExitCode::FAILURE),
    };
    terminal.print_result(&StatusJson::from(status), |_| text)?;
    Ok(code)
}
