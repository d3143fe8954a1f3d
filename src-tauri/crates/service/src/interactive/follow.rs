//! A run that the user drives with `/goal`. It is sealed at the handover, observed through the agent's log, and proved
//! when `state.md` reports it as done. It always works in place. This module never starts or steers an agent.

use std::path::PathBuf;

use longrun_host::{Cancel, Lock, fs, get_unix_time_ms};
pub use longrun_model::Handover;
use longrun_model::{
    AgentId, Event, Options, Run, RunId, RunState, RunStatus, Severity, StateRecord, format_path_list,
};
use longrun_runner::{ResolvedConfig, StartError};
use longrun_sessions::redact_secrets;
use longrun_text::{ErrorKind, Message, Result, UserError, msg};
use longrun_toolchain::reports::strip_ansi;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

pub use super::followed_session::{FollowedMessage, FollowedSession};
use super::followed_session::{SessionActivity, select_session};
use super::goal_command::format_goal_command;
use crate::Service;
use crate::file_time::get_modified_ms;

#[derive(Debug, Clone, Serialize, Deserialize, specta::Type)]
pub struct FollowState {
    pub status: RunStatus,
    pub handover: Handover,
    pub session: Option<FollowedSession>,
    /// The text of `state.md`.
    pub notes: String,
    /// The time of the agent's last message or last write to `state.md`.
    pub last_activity_at: Option<i64>,
    /// The agent is idle, `state.md` reports the goal as done, and no proof has run since.
    pub proof_due: bool,
    /// A proof is running, in any process.
    pub is_proving: bool,
    /// The checks that failed in the last proof. Held-out checks are omitted, because the user passes this to the agent.
    pub failed_checks: Vec<FailedCheck>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct FailedCheck {
    /// The criterion's id and text, which contains its command.
    pub criterion: String,
    pub reasons: Vec<Message>,
    /// The last lines of the output.
    pub output: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, specta::Type)]
pub struct HandoverPreview {
    pub agent: AgentId,
    /// The `/goal` command that the user pastes into `agent`.
    pub text: String,
    /// The goal's level, if the handover requires `allow_level` to be set to it.
    pub refused_level: Option<u8>,
    /// How to raise that level.
    pub level_advice: Option<Message>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProofTrigger {
    Now,
    /// The proof is skipped unless it is still due once no other process is proving.
    WhenDue,
}

#[derive(Debug, thiserror::Error)]
pub enum FollowError {
    #[error("run {run_id} has not been handed over to an interactive session")]
    NotHandedOver { run_id: RunId },
    #[error("run {run_id} has a workspace, and an interactive session works in the project")]
    HasWorkspace { run_id: RunId },
}

impl UserError for FollowError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::NotHandedOver { .. } => msg!("interactive-not-handed-over"),
            Self::HasWorkspace { .. } => msg!("interactive-has-workspace"),
        }
    }
}

/// With no `agent`, it uses the agent of an earlier handover, or else the one that the run would start with.
pub fn preview_handover(service: &Service, run: &Run, agent: Option<AgentId>) -> Result<HandoverPreview> {
    ensure_no_workspace(service, run)?;
    let config = ResolvedConfig::load(service, run, Options::default())?;
    let handover = find_handover(service, run.id)?;
    let preferred_agents = [agent, handover.as_ref().and_then(|handover| handover.agent), Some(config.agent.id)];
    let agent = preferred_agents.into_iter().flatten().find(|agent| AgentId::NATIVE.contains(agent));
    let agent = agent.unwrap_or(AgentId::Codex);
    let score = longrun_goal::score_goal(&config.goal_with_tasks);
    let is_refused = handover.is_none() && !config.is_level_allowed(score.level);
    Ok(HandoverPreview {
        agent,
        text: format_goal_command(&config.goal, &config.caps, &run.get_relative_directory(), agent),
        refused_level: is_refused.then_some(score.level),
        level_advice: score.raise.filter(|_| is_refused),
    })
}

pub fn find_handover(service: &Service, run_id: RunId) -> Result<Option<Handover>> {
    service.ledger.find_handover(run_id)
}

/// Makes the run a followed one. Only the first call seals it and measures its baseline: a second seal would accept the
/// agent's changes to the frozen files.
pub fn hand_over(
    service: &Service,
    run: &Run,
    agent: AgentId,
    allow_level: Option<u8>,
    cancel: &Cancel,
) -> Result<Handover> {
    ensure_no_workspace(service, run)?;
    let state_record = service.get_status(run).state_record;
    if state_record.has_runner() {
        return Err(StartError::AlreadyRunning { path: run.directory.clone() }.into());
    }
    let previous = find_handover(service, run.id)?;
    if previous.is_none() {
        let options = Options { in_place: Some(true), allow_level, ..Options::default() };
        options.validate()?;
        longrun_runner::seal_only(service, run, options, cancel.clone())?;
    }
    if state_record.state == RunState::Interrupted {
        let stopped = StateRecord::new(RunState::Stopped, get_unix_time_ms());
        service.ledger.set_state_record(run.id, &stopped)?;
    }
    let handover = match previous.filter(|_| state_record.is_followed() || state_record.state == RunState::Done) {
        Some(handover) if handover.session.is_some() => handover,
        Some(handover) => Handover { agent: Some(agent), ..handover },
        None => Handover { since: get_unix_time_ms(), agent: Some(agent), ..Handover::default() },
    };
    service.ledger.with_transaction(|| save_handover(service, run.id, &handover))?;
    Ok(handover)
}

fn ensure_no_workspace(service: &Service, run: &Run) -> Result<()> {
    match service.ledger.find_workspace(run.id)? {
        Some(_) => Err(FollowError::HasWorkspace { run_id: run.id }.into()),
        None => Ok(()),
    }
}

/// Also makes the handover's agent the one that screens and reports show.
fn save_handover(service: &Service, run_id: RunId, handover: &Handover) -> Result<()> {
    if let (Some(agent), Some(mut config)) = (handover.agent, service.ledger.find_effective_config(run_id)?) {
        config.agent = agent.into();
        service.ledger.set_effective_config(run_id, &config)?;
    }
    service.ledger.set_handover(run_id, handover)
}

fn require_handover(service: &Service, run_id: RunId) -> Result<Handover> {
    Ok(find_handover(service, run_id)?.ok_or(FollowError::NotHandedOver { run_id })?)
}

/// Applies `update` to the stored handover in one transaction, because several processes follow a run.
fn update_handover(service: &Service, run_id: RunId, update: impl FnOnce(&mut Handover)) -> Result<Handover> {
    service.ledger.with_transaction(|| {
        let mut handover = require_handover(service, run_id)?;
        update(&mut handover);
        save_handover(service, run_id, &handover).map(|()| handover)
    })
}

/// Also stores the selected session, so that later calls stay with it.
pub fn get_follow_state(service: &Service, run_id: RunId) -> Result<FollowState> {
    let run = service.ledger.get_run(run_id)?;
    let status = service.get_status(&run);
    let mut handover = require_handover(service, run_id)?;
    let session = select_session(&service.dirs, &run, &handover);
    if let Some(session) = session.as_ref().filter(|_| status.state_record.is_followed())
        && (Some(&session.id), session.is_confirmed) != (handover.session.as_ref(), handover.is_session_confirmed)
    {
        handover = update_handover(service, run_id, |handover| {
            handover.agent = Some(session.agent);
            handover.session = Some(session.id.clone());
            handover.is_session_confirmed = session.is_confirmed;
        })?;
    }
    let state_path = run.directory.join("state.md");
    let notes = fs::read_optional(&state_path)?.unwrap_or_default();
    let last_activity_at = get_modified_ms(&state_path).max(session.as_ref().map(|session| session.last_message_at));
    let proof_due = status.state_record.is_followed()
        && longrun_goal::is_state_done(&notes)
        && session.as_ref().is_none_or(|session| session.activity == SessionActivity::Idle)
        && last_activity_at != handover.tested_activity_at;
    let is_proving = Lock::is_held(&get_proof_lock_path(service, &run));
    let failed_checks = if handover.failures.is_empty() { Vec::new() } else { list_failed_checks(service, &run)? };
    Ok(FollowState { status, handover, session, notes, last_activity_at, proof_due, is_proving, failed_checks })
}

fn list_failed_checks(service: &Service, run: &Run) -> Result<Vec<FailedCheck>> {
    let criteria = service.ledger.find_effective_config(run.id)?.map(|config| config.criteria).unwrap_or_default();
    let results = service.get_latest_results(run)?;
    let failed_checks = criteria.iter().filter_map(|criterion| {
        let result = results.get(&criterion.id).filter(|result| result.is_failure())?;
        Some(FailedCheck {
            criterion: format!("{} {}", criterion.id, criterion.text),
            reasons: result.reasons.clone(),
            output: redact_secrets(&strip_ansi(&result.tail)).trim_end().to_owned(),
        })
    });
    Ok(failed_checks.collect())
}

/// Runs the guard and the proof on the current files. A passing proof ends the run or opens a sign-off gate.
pub fn run_proof(service: &Service, run_id: RunId, trigger: ProofTrigger, cancel: &Cancel) -> Result<FollowState> {
    require_handover(service, run_id)?;
    let lock = Lock::acquire(&get_proof_lock_path(service, &service.ledger.get_run(run_id)?))?;
    let FollowState { status, last_activity_at, proof_due, .. } = get_follow_state(service, run_id)?;
    if proof_due || trigger == ProofTrigger::Now && status.state_record.state != RunState::Done {
        let result = collect_proof_failures(service, run_id, cancel);
        // These errors do not depend on the files, so the proof stays due.
        if !result.as_ref().is_err_and(|error| matches!(error.kind, ErrorKind::AlreadyRunning | ErrorKind::Cancelled)) {
            update_handover(service, run_id, |handover| {
                handover.tested_activity_at = last_activity_at;
                handover.failures = result.as_ref().map_or_else(|error| vec![error.message.clone()], Vec::clone);
            })?;
        }
        result?;
    }
    drop(lock);
    get_follow_state(service, run_id)
}

fn collect_proof_failures(service: &Service, run_id: RunId, cancel: &Cancel) -> Result<Vec<Message>> {
    let run = service.ledger.get_run(run_id)?;
    let failures = Mutex::new(Vec::new());
    longrun_runner::prove_only(service, &run, cancel.clone(), &|_, _, event| {
        failures.lock().extend(describe_failure(event));
    })?;
    // Only a passing proof changes the run's state.
    let has_passed = service.ledger.get_run(run_id)?.state_record != run.state_record;
    Ok(if has_passed { Vec::new() } else { failures.into_inner() })
}

fn describe_failure(event: &Event) -> Option<Message> {
    match event {
        Event::Notice { severity: Severity::Warning, message } => Some(message.clone()),
        Event::Reverted { paths, .. } => Some(msg!("interactive-reverted", paths = format_path_list(paths))),
        _ => None,
    }
}

fn get_proof_lock_path(service: &Service, run: &Run) -> PathBuf {
    service.get_data_directory(run).join("follow-proof.lock")
}
