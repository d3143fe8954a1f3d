//! Prices each call, and sums the usage and the cost of a session by local day and model.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use longrun_model::Usage;
use longrun_prices::{CallTerms, Cost, ModelPrice, PriceTable, is_same_model};

/// The prices of a measurement, and the time zone of its days.
pub struct Pricing {
    pub prices: PriceTable,
    pub time_zone: TimeZone,
}

impl Pricing {
    /// Uses the system's time zone.
    pub fn new(prices: PriceTable) -> Self {
        // `TimeZone::system` first lists the whole time zone database, which is slow beside measuring a few logs.
        let uses_localtime_file = cfg!(unix) && std::env::var_os("TZ").is_none();
        let read_localtime_file = || TimeZone::tzif("Local", &std::fs::read("/etc/localtime").ok()?).ok();
        Self {
            prices,
            time_zone: uses_localtime_file.then(read_localtime_file).flatten().unwrap_or_else(TimeZone::system),
        }
    }
}

impl Default for Pricing {
    fn default() -> Self {
        Self { prices: PriceTable::default(), time_zone: TimeZone::UTC }
    }
}

/// The calls that a session made to one model on one day.
#[derive(Debug, Clone, PartialEq)]
pub struct CostItem {
    /// `None` for calls whose records have no time.
    pub day: Option<Date>,
    /// Empty for calls whose records name no model.
    pub model: String,
    pub usage: Usage,
    pub cost: Cost,
}

struct Accumulator<'a> {
    item: CostItem,
    /// The Unix milliseconds of `item.day`, so that a call needs no time zone lookup.
    time_range: std::ops::Range<i64>,
    price: Option<&'a ModelPrice>,
}

#[derive(Default)]
pub struct CostAccumulators<'a>(Vec<Accumulator<'a>>);

impl<'a> CostAccumulators<'a> {
    pub fn add_usage(&mut self, pricing: &'a Pricing, model: &str, usage: Usage, terms: CallTerms) {
        let is_match = |entry: &Accumulator| entry.time_range.contains(&terms.time) && entry.item.model == model;
        let index = self.0.iter().position(is_match).unwrap_or_else(|| {
            let (day, time_range) = find_local_day(terms.time, &pricing.time_zone)
                .map_or((None, terms.time..terms.time.saturating_add(1)), |(day, range)| (Some(day), range));
            let item = CostItem { day, model: model.to_owned(), usage: Usage::default(), cost: Cost::default() };
            self.0.push(Accumulator { item, time_range, price: pricing.prices.find_price(model) });
            self.0.len() - 1
        });
        let Accumulator { item, price, .. } = &mut self.0[index];
        item.usage += usage;
        item.cost += Cost::compute(*price, &usage, terms);
    }

    pub fn iter_items(&self) -> impl Iterator<Item = &CostItem> {
        self.0.iter().map(|accumulator| &accumulator.item)
    }
}

/// Returns `None` for the time 0, which a record without a timestamp has.
fn find_local_day(time: i64, time_zone: &TimeZone) -> Option<(Date, std::ops::Range<i64>)> {
    let day = time_zone.to_datetime(Timestamp::from_millisecond(time).ok().filter(|_| time != 0)?).date();
    let get_start = |day: Date| time_zone.to_timestamp(day.into()).ok().map(Timestamp::as_millisecond);
    Some((day, get_start(day)?..get_start(day.tomorrow().ok()?)?))
}

/// Divides the `unlogged` usage among the models of a running total, by their excess over the `logged` items.
///
/// The running total of a fork includes inherited calls, which inflate the excess of the main model. So the smallest
/// excess is served first, and the largest takes the remainder.
pub fn divide_unlogged_usage(
    unlogged: Usage,
    totals: &[(String, Usage)],
    logged: &[&CostItem],
) -> Vec<(String, Usage)> {
    let compute_excess = |(model, total): &(String, Usage)| {
        let items = || logged.iter().filter(|item| is_same_model(&item.model, model));
        let name = items().next().map_or(model, |item| &item.model);
        (name.clone(), total.saturating_sub(items().map(|item| item.usage).sum()))
    };
    let mut shares: Vec<_> = totals.iter().map(compute_excess).collect();
    shares.sort_by_key(|(_, excess)| excess.get_total_tokens());
    let (largest_model, _) = shares.pop().unwrap_or_default();
    let mut remainder = unlogged;
    for (_, share) in &mut shares {
        *share = share.min(remainder);
        remainder = remainder.saturating_sub(*share);
    }
    shares.push((largest_model, remainder));
    shares.retain(|(_, share)| *share != Usage::default());
    shares
}
