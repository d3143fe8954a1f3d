//! [`SpendingRecorder`]: adds a turn's tokens and their cost to the totals of its run.

use longrun_host::get_unix_time_ms;
use longrun_model::Usage;
use longrun_prices::{CostMeter, PriceTable};
use longrun_text::{Message, msg};

use super::state::Turn;

pub(super) struct SpendingRecorder {
    pub meter: CostMeter,
}

impl SpendingRecorder {
    pub fn new(prices: PriceTable, model: Option<String>) -> Self {
        Self { meter: CostMeter::new(prices, model) }
    }

    /// `reported_usd` is the increment of the agent's own figure.
    pub fn add_usage(&mut self, turn: &mut Turn, usage: Usage, reported_usd: Option<f64>) {
        let previous = self.meter.get_cost();
        self.meter.add_usage(&usage, reported_usd, get_unix_time_ms());
        let current = self.meter.get_cost();
        let totals = &mut turn.run.totals;
        totals.usage += usage;
        totals.add_usd(current.usd - previous.usd, turn.settings.is_subscription);
        totals.unpriced_tokens =
            totals.unpriced_tokens.saturating_sub(previous.unpriced_tokens).saturating_add(current.unpriced_tokens);
        turn.outcome.usage.usage += usage;
        turn.outcome.usage.usd = current.usd;
    }

    /// Returns why the dollar cap that the user set cannot be enforced, if the turn's model has no price.
    pub fn find_cap_failure(&self, turn: &Turn) -> Option<Message> {
        let caps = &turn.settings.caps;
        (caps.is_usd_explicit && self.meter.is_unpriced(turn.capabilities.reports_cost)).then(|| {
            let path = self.meter.get_prices().get_overrides_path();
            match self.meter.get_model() {
                "" => msg!("costs-cap-unnamed-model", usd = caps.usd),
                model => msg!("costs-cap-unpriced", usd = caps.usd, model = model, path = path),
            }
        })
    }
}
