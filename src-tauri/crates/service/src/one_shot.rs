//! One agent session outside any run's loop. No gate can open there, so what a gate would hold is denied.

use std::time::Duration;

use longrun_agents::{AgentEvent, LaunchConfig, SessionOutcome, ToolDecision};
use longrun_host::get_unix_time_ms;
use longrun_host::{AwakeClock, Cancel, fs};
use longrun_model::time::MINUTE_MS;
use longrun_model::{Caps, Options, RunTotals};
use longrun_prices::{CostMeter, PriceTable};
use longrun_shell::GateRules;
use longrun_text::{ErrorKind, Message, Result, UserError, msg};

use crate::Service;

const MAX_DURATION_MS: u64 = 30 * MINUTE_MS;
const MAX_TOKEN_COUNT: u64 = 20_000_000;
const MAX_USD: f64 = 10.0;
const EVENT_POLL_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum OneShotError {
    CapReached { cap: Message },
    NoAnswer { outcome: SessionOutcome },
}

impl UserError for OneShotError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Blocked
    }

    fn message(&self) -> Message {
        match self {
            Self::CapReached { cap } => msg!("run-aside-capped", cause = cap.clone()),
            Self::NoAnswer { outcome } => {
                msg!("run-aside-failed", cause = describe_outcome(outcome), advice = select_advice(outcome))
            }
        }
    }
}

/// Returns the agent's final message. The caps of `options` apply where they are below this module's own.
pub fn run_one_shot_prompt(
    service: &Service,
    mut config: LaunchConfig,
    options: &Options,
    cancel: &Cancel,
) -> Result<String> {
    let backend = config.get_backend();
    config.allows_missing_sandbox = service.allows_missing_sandbox();
    let readiness = backend.run_preflight(&config)?;
    config.apply_readiness(&readiness);
    let account = readiness.account;
    let mut meter = CostMeter::new(PriceTable::load(&service.dirs.data)?, config.model.clone());
    let rules = GateRules::new(&config.working_directory, &[], &[]).with_home(&service.dirs.home);
    let caps = resolve_caps(options);
    let mut totals = RunTotals::default();
    let clock = AwakeClock::start();
    let mut session = backend.start_session(config)?;
    loop {
        cancel.check()?;
        let event = session.next_event(EVENT_POLL_INTERVAL);
        // Tested before the caps: an answer that is already paid for is returned.
        match event {
            Some(AgentEvent::Ended(SessionOutcome::Completed { text })) => return Ok(text),
            Some(AgentEvent::Ended(outcome)) => {
                let failure = session
                    .get_outage_detail()
                    .map(|detail| SessionOutcome::Failed { exit_code: None, detail: detail.to_owned() });
                return Err(OneShotError::NoAnswer { outcome: failure.unwrap_or(outcome) }.into());
            }
            _ => {}
        }
        totals.working_ms = clock.elapsed_ms();
        if let Some(cap) = caps.find_reached_in_turn(&totals, None, get_unix_time_ms()) {
            return Err(OneShotError::CapReached { cap: caps.describe(cap) }.into());
        }
        match event {
            Some(AgentEvent::ModelSelected { model, is_fast }) => meter.set_model(model, is_fast),
            Some(AgentEvent::Usage { usage, usd, .. }) => {
                meter.add_usage(&usage, usd, get_unix_time_ms());
                totals.usage += usage;
                totals.add_usd(meter.get_cost().usd - totals.usd, account.is_subscription);
            }
            Some(AgentEvent::ToolRequest { id, action }) => {
                let gate_match = rules.find_match(&action, |path| fs::read_optional(path).ok().flatten());
                let decision =
                    gate_match.map_or(ToolDecision::Allow, |gate| ToolDecision::Deny(gate.reason.to_string()));
                session.answer_request(&id, decision);
            }
            _ => {}
        }
    }
}

fn resolve_caps(options: &Options) -> Caps {
    Caps {
        total_ms: options.cycle_ms.unwrap_or(MAX_DURATION_MS).min(MAX_DURATION_MS),
        tokens: options.max_tokens.unwrap_or(MAX_TOKEN_COUNT).min(MAX_TOKEN_COUNT),
        usd: options.max_usd.unwrap_or(MAX_USD).min(MAX_USD),
        is_usd_explicit: options.max_usd.is_some(),
        ..Caps::default()
    }
}

fn describe_outcome(outcome: &SessionOutcome) -> Message {
    match outcome {
        SessionOutcome::UsageLimit { .. } => msg!("run-aside-usage-limit"),
        SessionOutcome::ExtraUsageRefused { .. } => msg!("account-extra-usage-required"),
        SessionOutcome::UnrecognizedField { field } => msg!("account-unrecognized-field", field = field),
        SessionOutcome::Outage => msg!("run-aside-outage"),
        SessionOutcome::AuthenticationFailed => msg!("run-login-lost"),
        SessionOutcome::BillingFailed => msg!("run-unpaid"),
        SessionOutcome::ModelNotFound => msg!("run-model-missing"),
        SessionOutcome::ContextFull => msg!("run-aside-context-full"),
        SessionOutcome::GatesUnconfirmed => msg!("run-ungated"),
        SessionOutcome::Failed { detail: text, .. } | SessionOutcome::Completed { text } => Message::verbatim(text),
    }
}

fn select_advice(outcome: &SessionOutcome) -> Message {
    match outcome {
        SessionOutcome::UsageLimit { .. } | SessionOutcome::ExtraUsageRefused { .. } => msg!("run-aside-advice-limit"),
        SessionOutcome::AuthenticationFailed => msg!("run-aside-advice-login"),
        SessionOutcome::BillingFailed => msg!("run-aside-advice-credit"),
        SessionOutcome::ModelNotFound => msg!("run-aside-advice-model"),
        SessionOutcome::ContextFull => msg!("run-aside-advice-shorter"),
        _ => msg!("run-aside-advice-retry"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runs_caps_can_only_lower_the_defaults() {
        let resolve = |cycle_ms, max_tokens, max_usd| {
            let caps = resolve_caps(&Options { cycle_ms, max_tokens, max_usd, ..Options::default() });
            (caps.total_ms, caps.tokens, caps.usd)
        };
        assert_eq!(resolve(None, None, None), (1_800_000, 20_000_000, 10.0));
        assert_eq!(resolve(Some(u64::MAX), Some(u64::MAX), Some(250.0)), (1_800_000, 20_000_000, 10.0));
        assert_eq!(resolve(Some(1000), Some(5), Some(0.5)), (1000, 5, 0.5));
    }

    #[test]
    fn a_failure_is_described_in_a_sentence() {
        let message = OneShotError::NoAnswer { outcome: SessionOutcome::UsageLimit { resets_at: None } }.message();
        assert_eq!(message.to_string(), "The agent gave no answer: The subscription's usage limit was reached.");
        let message = OneShotError::NoAnswer { outcome: SessionOutcome::AuthenticationFailed }.message();
        assert!(message.render_remedy(longrun_text::Lang::En).unwrap().starts_with("Sign in"));
    }
}
