//! The event loop of one turn.

use std::time::Duration;

use longrun_agents::{AgentEvent, LaunchConfig, SessionOutcome};
use longrun_host::AwakeClock;
use longrun_model::context_bands::Band;
use longrun_model::machine::{ProviderError, TurnOutcome};
use longrun_model::{CycleEnd, Event, Quota, Run};
use longrun_text::{Result, msg};

use super::gatekeeper::Gatekeeper;
use super::limits::LimitMonitor;
use super::spending::SpendingRecorder;
use super::state::{Turn, TurnSettings};
use super::steering::{BandSteering, deliver_notes};

const POLL_INTERVAL_MS: u64 = 50;
const SAVE_INTERVAL_MS: u64 = 5000;
/// Limits on what one turn adds to the ledger. Its log file has the rest.
const MAX_ACTIVITY_EVENT_COUNT: u32 = 2000;
const MAX_TEXT_BYTES: usize = 4000;

struct TurnSupervisor<'a> {
    turn: Turn<'a>,
    gatekeeper: Gatekeeper,
    limits: LimitMonitor,
    spending: SpendingRecorder,
    steering: BandSteering,
    clock: AwakeClock,
    polled_at_ms: u64,
    saved_at_ms: u64,
    activity_event_count: u32,
}

/// Runs one turn, adding its spending to the totals of `run`. No process of the agent's is left when it returns.
pub(crate) fn supervise_turn<'a>(
    settings: TurnSettings<'a>,
    run: &'a mut Run,
    launch: LaunchConfig,
) -> Result<TurnOutcome> {
    let backend = launch.get_backend();
    let capabilities = backend.get_capabilities();
    let mut outcome = TurnOutcome { bands: settings.bands.clone(), ..TurnOutcome::default() };
    outcome.usage.is_prompt_delivered = !capabilities.reports_activity;
    let spending = SpendingRecorder::new(settings.prices.clone(), launch.model.clone());
    let mut session = backend.start_session(launch)?;
    // The previous cycle of this conversation ended after the instruction to save, and before its compaction.
    if outcome.bands.get_highest_band() >= Some(Band::Save) {
        session.request_compaction();
    }
    let mut supervisor = TurnSupervisor {
        turn: Turn { settings, run, session, capabilities, outcome, elapsed_ms: 0, is_suspended: false },
        gatekeeper: Gatekeeper::default(),
        limits: LimitMonitor::default(),
        spending,
        steering: BandSteering::default(),
        clock: AwakeClock::start(),
        polled_at_ms: 0,
        saved_at_ms: 0,
        activity_event_count: 0,
    };
    let ending = supervisor.turn.save_usage().and_then(|()| supervisor.run_event_loop());
    supervisor.finish_turn(ending)
}

impl TurnSupervisor<'_> {
    fn run_event_loop(&mut self) -> Result<CycleEnd> {
        loop {
            let event = self.turn.session.next_event(Duration::from_millis(POLL_INTERVAL_MS));
            self.update_times();
            match event {
                Some(AgentEvent::Ended(outcome)) => {
                    if let Some(detail) = self.turn.session.get_outage_detail().map(sanitize_text) {
                        self.turn.add_event(&Event::from_info(msg!("account-agent-error", detail = detail)))?;
                    }
                    return Ok(self.classify_outcome(outcome));
                }
                Some(event) => self.handle_event(event)?,
                None => {}
            }
            if self.turn.elapsed_ms - self.polled_at_ms >= POLL_INTERVAL_MS {
                if let Some(checkout) = &self.turn.settings.checkout
                    && checkout.find_move()?.is_some()
                {
                    // A graceful shutdown would let the agent continue to edit the other branch.
                    self.turn.session.kill();
                    return Ok(CycleEnd::Interrupted);
                }
                self.poll_user_input()?;
            }
            if let Some(reason) = self.spending.find_cap_failure(&self.turn) {
                self.turn.outcome.provider_error = Some(ProviderError::Setup(reason));
                return Ok(CycleEnd::Provider);
            }
            let ending = self.limits.enforce_limits(&mut self.turn, self.gatekeeper.is_holding());
            if let Some(ending) = ending.or(self.steering.is_handoff_overdue().then_some(CycleEnd::HandedOff)) {
                return Ok(ending);
            }
        }
    }

    fn handle_event(&mut self, event: AgentEvent) -> Result<()> {
        self.limits.record_event(&event, self.turn.outcome.usage.working_ms);
        match event {
            AgentEvent::Started { session_id } => {
                self.turn.outcome.usage.is_prompt_delivered = true;
                self.turn.settings.ledger.add_run_session(self.turn.run.id, &session_id)?;
                self.turn.outcome.usage.session = Some(session_id);
                self.turn.save_usage()?;
            }
            AgentEvent::Text(text) => {
                self.add_activity_event(&Event::AgentMessage { text: sanitize_text(&text) })?;
                self.turn.outcome.final_message = text;
            }
            AgentEvent::CommandStarted { command, .. } => {
                if let Some(checkout) = &mut self.turn.settings.checkout {
                    checkout.record_agent_command(&command);
                }
                self.add_activity_event(&Event::CommandStarted { command: sanitize_text(&command) })?;
            }
            AgentEvent::ModelSelected { model, is_fast } => self.spending.meter.set_model(model, is_fast),
            AgentEvent::Usage { usage, usd, context_tokens, context_window } => {
                self.spending.add_usage(&mut self.turn, usage, usd);
                self.turn.save_usage()?;
                self.steering.handle_usage(&mut self.turn, usage.model_calls, context_tokens.zip(context_window))?;
            }
            AgentEvent::Compacted => self.steering.handle_compaction(&mut self.turn)?,
            AgentEvent::ExtraUsageStarted => {
                self.turn.settings.is_subscription = false;
                self.turn.add_event(&Event::from_warning(msg!("account-extra-usage-started")))?;
            }
            AgentEvent::Quotas(quotas) => {
                let settings = &self.turn.settings;
                settings.ledger.add_quota_reports(settings.agent, &quotas, longrun_host::get_unix_time_ms())?;
                Quota::merge_reports(&mut self.turn.outcome.quotas, quotas);
            }
            AgentEvent::ToolRequest { id, action } => {
                self.steering.handle_tool_call(&mut self.turn, &action)?;
                self.gatekeeper.handle_request(&mut self.turn, id, &action)?;
            }
            AgentEvent::CommandEnded { .. } | AgentEvent::Retry | AgentEvent::Ended(_) => {}
        }
        Ok(())
    }

    fn classify_outcome(&mut self, outcome: SessionOutcome) -> CycleEnd {
        let provider_error = match outcome {
            SessionOutcome::Completed { text } => {
                self.turn.outcome.final_message = text;
                return if self.steering.is_handing_off() { CycleEnd::HandedOff } else { CycleEnd::Completed };
            }
            SessionOutcome::Failed { detail, .. } => {
                self.turn.outcome.final_message = detail;
                return CycleEnd::Failed;
            }
            SessionOutcome::ContextFull => return CycleEnd::HandedOff,
            SessionOutcome::UsageLimit { resets_at } => ProviderError::UsageLimit { resets_at },
            SessionOutcome::ExtraUsageRefused { resets_at: None } => {
                ProviderError::Account(msg!("account-extra-usage-required"))
            }
            SessionOutcome::ExtraUsageRefused { resets_at } => {
                self.turn.outcome.is_extra_usage_available = true;
                ProviderError::UsageLimit { resets_at }
            }
            SessionOutcome::UnrecognizedField { field } => {
                ProviderError::Setup(msg!("account-unrecognized-field", field = field))
            }
            SessionOutcome::Outage => ProviderError::Outage,
            SessionOutcome::AuthenticationFailed => ProviderError::Account(msg!("run-login-lost")),
            SessionOutcome::BillingFailed => ProviderError::Account(msg!("run-unpaid")),
            SessionOutcome::ModelNotFound => ProviderError::Account(msg!("run-model-missing")),
            SessionOutcome::GatesUnconfirmed => ProviderError::Setup(msg!("run-ungated")),
        };
        self.turn.outcome.provider_error = Some(provider_error);
        CycleEnd::Provider
    }

    fn update_times(&mut self) {
        let turn = &mut self.turn;
        let delta_ms = self.clock.elapsed_ms() - turn.elapsed_ms;
        turn.elapsed_ms += delta_ms;
        if turn.is_suspended || self.gatekeeper.is_holding() {
            turn.run.totals.add_user_wait_time(delta_ms);
        } else {
            turn.run.totals.working_ms += delta_ms;
            turn.outcome.usage.working_ms += delta_ms;
            if !turn.is_worker() {
                turn.run.totals.time_breakdown.review_ms += delta_ms;
            }
        }
    }

    /// Applies a pause or a resume, and delivers answers and notes.
    fn poll_user_input(&mut self) -> Result<()> {
        let turn = &mut self.turn;
        self.polled_at_ms = turn.elapsed_ms;
        // Read once, because the user may resume while the processes are still being suspended.
        let is_paused = turn.settings.poller.is_paused();
        match (std::mem::replace(&mut turn.is_suspended, is_paused), is_paused) {
            (false, true) => turn.session.suspend(),
            (true, false) => turn.session.resume(),
            _ => {}
        }
        if turn.is_worker() && !turn.is_suspended {
            self.gatekeeper.deliver_answers(turn)?;
            deliver_notes(turn)?;
        }
        if turn.elapsed_ms - self.saved_at_ms >= SAVE_INTERVAL_MS {
            self.saved_at_ms = turn.elapsed_ms;
            turn.save_usage()?;
        }
        Ok(())
    }

    fn finish_turn(mut self, ending: Result<CycleEnd>) -> Result<TurnOutcome> {
        for event in self.turn.session.finish() {
            match event {
                AgentEvent::ModelSelected { model, is_fast } => self.spending.meter.set_model(model, is_fast),
                AgentEvent::Usage { usage, usd, .. } => self.spending.add_usage(&mut self.turn, usage, usd),
                _ => {}
            }
        }
        self.update_times();
        let mut turn = self.turn;
        let undelivered_messages = turn.session.get_undelivered_messages();
        turn.outcome.usage.undelivered_messages.retain(|message| undelivered_messages.contains(message));
        turn.save_usage()?;
        self.gatekeeper.release_calls(&turn)?;
        crate::quotas::record_usage_limit(turn.settings.ledger, turn.settings.agent, &turn.outcome)?;
        if let Some(checkout) = &mut turn.settings.checkout {
            checkout.finish_turn()?;
        }
        turn.outcome.ending = ending?;
        // A reviewer's message is its JSON answer, which must stay whole.
        if turn.is_worker() {
            turn.outcome.final_message = sanitize_text(&turn.outcome.final_message);
        }
        Ok(turn.outcome)
    }

    fn add_activity_event(&mut self, event: &Event) -> Result<()> {
        self.activity_event_count += 1;
        let is_stored = self.turn.is_worker() && self.activity_event_count <= MAX_ACTIVITY_EVENT_COUNT;
        if is_stored { self.turn.add_event(event) } else { Ok(()) }
    }
}

/// Truncates `text` to `MAX_TEXT_BYTES`, and redacts its secrets.
fn sanitize_text(text: &str) -> String {
    let redacted = longrun_sessions::redact_secrets(&text[..text.floor_char_boundary(MAX_TEXT_BYTES)]);
    if text.len() > MAX_TEXT_BYTES { format!("{redacted}…") } else { redacted.into_owned() }
}
