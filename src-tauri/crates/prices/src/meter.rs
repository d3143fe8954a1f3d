//! [`CostMeter`]: the cost of one agent session while it runs.
//!
//! An agent's own figure is preferred to the bundled table, because it covers calls and terms that the agent's events
//! omit. The tokens since its last figure are priced from the table. The user's override is preferred to both.

use longrun_model::Usage;

use crate::{CallTerms, Cost, PriceTable};

#[derive(Debug, Clone)]
pub struct CostMeter {
    prices: PriceTable,
    model: String,
    is_fast: bool,
    reported_usd: f64,
    has_report: bool,
    /// The table's cost of the usage since the agent last reported a cost.
    unreported_cost: Cost,
    /// The table's cost of all usage.
    table_cost: Cost,
    has_override: bool,
}

impl CostMeter {
    /// `model` applies until [`Self::set_model`] is called.
    pub fn new(prices: PriceTable, model: Option<String>) -> Self {
        Self {
            prices,
            model: model.unwrap_or_default(),
            is_fast: false,
            reported_usd: 0.0,
            has_report: false,
            unreported_cost: Cost::default(),
            table_cost: Cost::default(),
            has_override: false,
        }
    }

    pub fn set_model(&mut self, model: String, is_fast: bool) {
        self.model = model;
        self.is_fast = is_fast;
    }

    /// Returns the current model, which is empty if the agent has not named one.
    pub fn get_model(&self) -> &str {
        &self.model
    }

    pub fn get_prices(&self) -> &PriceTable {
        &self.prices
    }

    /// Adds `usage`, and `reported_usd`, which is the increment of the agent's own figure. `time` is Unix milliseconds.
    pub fn add_usage(&mut self, usage: &Usage, reported_usd: Option<f64>, time: i64) {
        let terms = CallTerms { time, is_fast: self.is_fast, ..CallTerms::default() };
        let cost = Cost::compute(self.prices.find_price(&self.model), usage, terms);
        self.has_override |= usage.get_total_tokens() > 0 && self.prices.has_override(&self.model);
        self.table_cost += cost;
        self.unreported_cost += cost;
        if let Some(usd) = reported_usd.filter(|usd| usd.is_finite()) {
            self.has_report = true;
            self.reported_usd += usd.max(0.0);
            // An agent reports 0 for a model that it has no price for.
            if self.reported_usd > 0.0 {
                self.unreported_cost = Cost::default();
            }
        }
    }

    /// Returns the cost so far. It can decrease when the agent's figure replaces the table's.
    pub fn get_cost(&self) -> Cost {
        if self.has_override && self.table_cost.unpriced_tokens == 0 {
            self.table_cost
        } else {
            Cost { usd: self.reported_usd, unpriced_tokens: 0 } + self.unreported_cost
        }
    }

    /// Whether some tokens have no price, and no later figure from the agent is expected to cover them.
    pub fn is_unpriced(&self, agent_reports_cost: bool) -> bool {
        let is_report_expected = self.reported_usd > 0.0 || agent_reports_cost && !self.has_report;
        self.get_cost().unpriced_tokens > 0 && !is_report_expected
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::tests::load_overrides;

    const CALL: Usage =
        Usage { model_calls: 1, input: 0, cache_read: 0, cache_write: 0, output: 100_000, compactions: 0 };

    /// Adds one call for each of `reports`, and returns the meter.
    fn run_meter(prices: PriceTable, model: &str, reports: &[Option<f64>]) -> CostMeter {
        let mut meter = CostMeter::new(prices, Some(model.to_owned()));
        reports.iter().for_each(|report| meter.add_usage(&CALL, *report, 0));
        meter
    }

    #[test]
    fn the_table_prices_what_the_agent_has_not_reported() {
        let compute_usd = |reports| run_meter(PriceTable::default(), "gpt-5.4", reports).get_cost().usd;
        assert_eq!(compute_usd(&[None, None]), 3.0);
        assert_eq!(compute_usd(&[None, Some(2.0)]), 2.0);
        assert_eq!(compute_usd(&[None, Some(2.0), None]), 3.5);
        assert_eq!(compute_usd(&[None, Some(0.0)]), 3.0);
    }

    #[test]
    fn an_unknown_model_is_unpriced_even_if_the_agent_reports_zero() {
        let create_meter = |reports| run_meter(PriceTable::default(), "local", reports);
        assert_eq!(create_meter(&[Some(0.0)]).get_cost(), Cost { usd: 0.0, unpriced_tokens: 100_000 });
        assert!(create_meter(&[Some(0.0)]).is_unpriced(true) && create_meter(&[None]).is_unpriced(false));
        assert!(!create_meter(&[None]).is_unpriced(true) && !create_meter(&[Some(1.0), None]).is_unpriced(true));
    }

    #[test]
    fn an_override_replaces_the_agents_figure() {
        let prices = load_overrides(r#"{"local": {"input": 0, "output": 10}}"#).unwrap();
        assert_eq!(run_meter(prices, "local", &[Some(9.0), Some(9.0)]).get_cost().usd, 2.0);
    }
}
