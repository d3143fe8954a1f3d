//! [`Turn`]: the session and the accounting that the parts of the supervisor share.

use longrun_agents::{AgentCapabilities, AgentSession};
use longrun_model::context_bands::ContextBands;
use longrun_model::machine::TurnOutcome;
use longrun_model::{Caps, Event, Run};
use longrun_prices::PriceTable;
use longrun_shell::GateRules;
use longrun_store::Ledger;
use longrun_text::{Lang, Result};

use crate::checkout_watch::CheckoutWatch;
use crate::context::Observer;
use crate::control_poller::ControlPoller;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Worker,
    /// Receives no notes, and is denied every gated command.
    Reviewer,
}

pub(crate) struct TurnSettings<'a> {
    pub role: Role,
    pub agent: longrun_model::AgentId,
    pub cycle: u32,
    pub caps: Caps,
    pub prices: PriceTable,
    /// Whether a subscription pays for the turn. It becomes `false` when paid extra usage starts.
    pub is_subscription: bool,
    pub rules: GateRules,
    /// Its mounts translate the paths in the agent's tool calls.
    pub sandbox: longrun_host::SandboxPolicy,
    pub bands: ContextBands,
    pub lang: Lang,
    /// How long a gated command is held before it is denied, so that the agent can do other work.
    pub gate_hold_ms: u64,
    pub ledger: &'a Ledger,
    pub poller: &'a ControlPoller,
    /// Set if the agent works in the user's checkout.
    pub checkout: Option<&'a mut CheckoutWatch>,
    pub observer: Observer<'a>,
}

pub(super) struct Turn<'a> {
    pub settings: TurnSettings<'a>,
    /// Its totals grow during the turn.
    pub run: &'a mut Run,
    pub session: AgentSession,
    pub capabilities: AgentCapabilities,
    pub outcome: TurnOutcome,
    /// The time since the start, without system sleep. `outcome.usage.working_ms` also excludes pauses and held gates.
    pub elapsed_ms: u64,
    pub is_suspended: bool,
}

impl Turn<'_> {
    pub fn is_worker(&self) -> bool {
        self.settings.role == Role::Worker
    }

    pub fn save_usage(&self) -> Result<()> {
        let ledger = self.settings.ledger;
        ledger.with_unsynced_transaction(|| {
            ledger.set_totals(self.run.id, &self.run.totals)?;
            if self.is_worker() { ledger.set_turn_usage(self.run.id, &self.outcome.usage) } else { Ok(()) }
        })
    }

    pub fn add_event(&self, event: &Event) -> Result<()> {
        self.settings.ledger.add_event(self.run.id, self.settings.cycle, event)?;
        self.notify_observer(event);
        Ok(())
    }

    pub fn notify_observer(&self, event: &Event) {
        (self.settings.observer)(self.run, self.settings.cycle, event);
    }

    /// Sends `text` to the agent, and stores it for the next prompt in case the turn ends before the model reads it.
    /// `consume_source` runs in the same transaction, so a crash neither loses nor repeats the message.
    pub fn send_user_message(&mut self, text: String, consume_source: impl FnOnce() -> Result<()>) -> Result<()> {
        self.outcome.usage.undelivered_messages.push(text.clone());
        self.settings.ledger.with_transaction(|| consume_source().and_then(|()| self.save_usage()))?;
        self.session.queue_message(&text);
        Ok(())
    }
}
