//! `longrun prices`, and the costs in the output of `longrun measure`.

use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::ListPrices;
use longrun_service::types::{Cost, CostBreakdown, CostGroup, PriceListing, PriceRow};
use longrun_text::Result;

use crate::format::Column::{Left, Right};
use crate::format::{format_count, format_decimal, format_table};
use crate::json::PriceListingJson;
use crate::locale::translate;
use crate::terminal::Terminal;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Grouping {
    Day,
    Project,
    Model,
    Run,
}

#[derive(clap::Args)]
pub struct Args {
    model: Option<String>,
    #[arg(long, conflicts_with = "model")]
    license: bool,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let listing = client.call(ListPrices { model: self.model.clone() })?;
        terminal.print_result(&PriceListingJson::from(&listing), |_| match &self.model {
            _ if self.license => listing.license.clone(),
            Some(model) if listing.models.is_empty() => {
                translate!("cli-prices-unknown", model = model, path = &listing.overrides_path)
            }
            _ => format_listing(&listing),
        })
    }
}

fn format_listing(listing: &PriceListing) -> String {
    let build_row = |row: &PriceRow| {
        let [input, cache_read, cache_write, output] =
            [row.input, row.cache_read, row.cache_write, row.output].map(format_decimal);
        [
            row.model.clone(),
            input,
            cache_read,
            cache_write,
            output,
            if row.is_override { translate!("cli-prices-override") } else { String::new() },
        ]
    };
    let columns = [
        Left("cli-column-model"),
        Right("cli-column-input"),
        Right("cli-column-cache-read"),
        Right("cli-column-cache-write"),
        Right("cli-column-output"),
        Left(""),
    ];
    let source =
        translate!("cli-prices-source", source = &listing.source, date = &listing.date, path = &listing.overrides_path);
    format!("{}\n{source}", format_table(columns, listing.models.iter().map(build_row)))
}

fn format_usd(usd: f64) -> String {
    format_decimal(format_args!("{usd:.2}"))
}

/// Formats `cost` as a table cell. A trailing `+` marks an amount that omits unpriced tokens.
pub fn format_cost_cell(cost: Cost) -> String {
    match cost.unpriced_tokens {
        0 => format_usd(cost.usd) + " ",
        _ if cost.usd > 0.0 => format_usd(cost.usd) + "+",
        _ => translate!("cli-cost-unpriced") + " ",
    }
}

pub fn format_cost_table(costs: &CostBreakdown, grouping: Grouping) -> String {
    let (heading_key, groups) = match grouping {
        Grouping::Day => ("cli-column-day", &costs.by_day),
        Grouping::Project => ("cli-column-project", &costs.by_project),
        Grouping::Model => ("cli-column-model", &costs.by_model),
        Grouping::Run if costs.by_run.is_empty() => return translate!("cli-cost-no-runs") + "\n",
        Grouping::Run => ("cli-column-run", &costs.by_run),
    };
    // The key is the last column, because a path can be of any length.
    let build_row = |group: &CostGroup| {
        let key = if group.key.is_empty() { translate!("cli-cost-unknown-group") } else { group.key.clone() };
        [format_cost_cell(group.cost), format_count(group.usage.model_calls), format_count(group.total_tokens), key]
    };
    let columns = [Right("cli-column-usd"), Right("cli-column-calls"), Right("cli-column-tokens"), Left(heading_key)];
    format_table(columns, groups.iter().map(build_row))
}

pub fn format_total_cost(costs: &CostBreakdown) -> String {
    let Cost { usd, unpriced_tokens } = costs.total.cost;
    if usd == 0.0 && unpriced_tokens > 0 {
        return translate!("cli-cost-unpriced");
    }
    let cost = translate!("cli-cost-total", usd = format_usd(usd), date = &costs.prices_date);
    if unpriced_tokens > 0 { translate!("cli-cost-at-least", cost = cost) } else { cost }
}

/// Returns `None` if every token has a price.
pub fn format_unpriced_note(costs: &CostBreakdown) -> Option<String> {
    let tokens = Some(costs.total.cost.unpriced_tokens).filter(|tokens| *tokens > 0)?;
    Some(match costs.unpriced_models.as_slice() {
        [] => translate!("cli-cost-no-model", tokens = tokens),
        models => {
            translate!("cli-cost-no-price", tokens = tokens, models = models.join(", "), path = &costs.overrides_path)
        }
    })
}
