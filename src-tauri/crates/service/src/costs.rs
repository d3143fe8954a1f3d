//! Measures the agents' logs with the user's prices, and groups the cost by day, project, model and run.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use longrun_host::Dirs;
use longrun_model::{Run, RunId, Usage};
use longrun_prices::{Cost, PriceTable};
use longrun_sessions::{CostItem, DailyBarChart, Detail, Measurement, Pricing, SessionMeasure};
use longrun_store::LEDGER_FILE_NAME;
use longrun_text::{Lang, Result, msg};
use serde::{Deserialize, Serialize};

use crate::Service;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct CostGroup {
    /// A day as `YYYY-MM-DD`, a project's path, a model's name or a run's directory. Empty if the logs do not state it.
    pub key: String,
    /// The id and the title of a run.
    pub run: Option<(RunId, String)>,
    pub usage: Usage,
    pub total_tokens: u64,
    #[serde(flatten)]
    pub cost: Cost,
}

/// Days are in ascending order, and the other groups in descending order of cost.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct CostBreakdown {
    pub total: CostGroup,
    pub by_day: Vec<CostGroup>,
    pub by_project: Vec<CostGroup>,
    pub by_model: Vec<CostGroup>,
    /// It omits the sessions that belong to no run.
    pub by_run: Vec<CostGroup>,
    pub unpriced_models: Vec<String>,
    /// The date of the bundled price table.
    pub prices_date: String,
    pub overrides_path: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub struct PricedMeasurement {
    pub measurement: Measurement,
    pub costs: CostBreakdown,
}

#[derive(Serialize, Deserialize, specta::Type)]
pub struct CostReport {
    pub costs: CostBreakdown,
    /// The cost per day as SVG, or `None` if no dated call has a cost.
    pub chart: Option<String>,
    pub lower_bound: bool,
    pub problems: Vec<longrun_text::Message>,
}

/// The runs of the ledger, and the index in `runs` for each session id.
#[derive(Default)]
struct RunIndex {
    runs: Vec<Run>,
    indexes_by_session: HashMap<String, usize>,
}

impl RunIndex {
    fn load(service: &Service) -> Result<Self> {
        let runs = service.ledger.list_runs()?;
        let indexes: HashMap<_, _> = runs.iter().enumerate().map(|(index, run)| (run.id, index)).collect();
        let sessions = service.ledger.list_run_sessions()?.into_iter();
        let indexes_by_session = sessions.filter_map(|(id, session)| Some((session, *indexes.get(&id)?))).collect();
        Ok(Self { runs, indexes_by_session })
    }

    fn find_run(&self, session: &SessionMeasure) -> Option<&Run> {
        self.indexes_by_session.get(&session.id).map(|index| &self.runs[*index])
    }
}

pub fn load_pricing(dirs: &Dirs) -> Result<Pricing> {
    Ok(Pricing::new(PriceTable::load(&dirs.data)?))
}

/// Measures `paths`, or all logs if it is empty. Calls before `first_day` are omitted from the breakdown.
///
/// `open_service` is called only if a ledger exists. Its failure costs only the groups by run, and is listed as a problem.
pub fn measure_logs<'a>(
    dirs: &Dirs,
    open_service: impl FnOnce() -> Result<&'a Service>,
    paths: &[PathBuf],
    detail: Detail,
    first_day: Option<Date>,
) -> Result<PricedMeasurement> {
    let pricing = load_pricing(dirs)?;
    let mut measurement = if paths.is_empty() {
        longrun_sessions::measure_all(dirs, &pricing, detail)?
    } else {
        longrun_sessions::measure_paths(paths, &pricing, detail)?
    };
    let has_ledger = dirs.data.join(LEDGER_FILE_NAME).exists();
    let runs = if has_ledger { open_service().and_then(RunIndex::load) } else { Ok(RunIndex::default()) };
    let runs = runs.unwrap_or_else(|error| {
        measurement.problems.push(msg!("costs-no-runs", cause = error.message));
        RunIndex::default()
    });
    let costs = build_breakdown(&measurement.sessions, &runs, &pricing.prices, first_day);
    Ok(PricedMeasurement { measurement, costs })
}

/// Reports the last `day_count` local days, including today, or all days.
pub fn build_cost_report(service: &Service, day_count: Option<u32>, lang: Lang) -> Result<CostReport> {
    let today = jiff::ZonedDateTime::now().date();
    let to_first_day = |count: u32| today.saturating_sub(jiff::SignedDuration::from_hours(24 * (i64::from(count) - 1)));
    let first_day = day_count.map(to_first_day);
    let PricedMeasurement { measurement, costs } =
        measure_logs(&service.dirs, || Ok(service), &[], Detail::Totals, first_day)?;
    let mut values: BTreeMap<Date, f64> =
        costs.by_day.iter().filter_map(|group| Some((group.key.parse().ok()?, group.cost.usd))).collect();
    let has_cost = values.values().any(|usd| *usd > 0.0);
    for boundary_day in first_day.into_iter().flat_map(|first_day| [first_day, today]) {
        values.entry(boundary_day).or_default();
    }
    let chart = DailyBarChart { title: msg!("costs-chart").render(lang), lang, values };
    let chart = has_cost.then(|| chart.render_svg()).transpose()?;
    Ok(CostReport { costs, chart, lower_bound: measurement.lower_bound, problems: measurement.problems })
}

fn build_breakdown(
    sessions: &[SessionMeasure],
    runs: &RunIndex,
    prices: &PriceTable,
    first_day: Option<Date>,
) -> CostBreakdown {
    let mut total = CostGroup::default();
    let mut days: BTreeMap<Option<Date>, CostGroup> = BTreeMap::new();
    let mut models: BTreeMap<&str, CostGroup> = BTreeMap::new();
    let mut projects: BTreeMap<&Path, CostGroup> = BTreeMap::new();
    let mut run_groups: BTreeMap<&Path, CostGroup> = BTreeMap::new();
    for session in sessions {
        let run = runs.find_run(session);
        // A run's sessions work in its workspace or in a scratch copy.
        let project = run.map_or(Path::new(&session.project), |run| &run.project);
        for item in session.cost_items.iter().filter(|item| item.day >= first_day) {
            total.add_item(item);
            days.entry(item.day).or_default().add_item(item);
            models.entry(&item.model).or_default().add_item(item);
            projects.entry(project).or_default().add_item(item);
            if let Some(run) = run {
                let create_group = || CostGroup { run: Some((run.id, run.title.clone())), ..CostGroup::default() };
                run_groups.entry(&run.directory).or_insert_with(create_group).add_item(item);
            }
        }
    }
    let format_path = |path: &Path| path.to_string_lossy().into_owned();
    let by_model = sort_by_cost(list_groups(models, str::to_owned));
    let unpriced_groups = by_model.iter().filter(|group| group.cost.unpriced_tokens > 0 && !group.key.is_empty());
    CostBreakdown {
        total,
        by_day: list_groups(days, |day| day.map(|day| day.to_string()).unwrap_or_default()),
        by_project: sort_by_cost(list_groups(projects, format_path)),
        by_run: sort_by_cost(list_groups(run_groups, format_path)),
        unpriced_models: unpriced_groups.map(|group| group.key.clone()).collect(),
        by_model,
        prices_date: prices.get_date().to_owned(),
        overrides_path: prices.get_overrides_path().to_owned(),
    }
}

fn list_groups<K>(groups: BTreeMap<K, CostGroup>, format_key: impl Fn(K) -> String) -> Vec<CostGroup> {
    groups.into_iter().map(|(key, group)| CostGroup { key: format_key(key), ..group }).collect()
}

fn sort_by_cost(mut groups: Vec<CostGroup>) -> Vec<CostGroup> {
    groups.sort_by(|left, right| right.cost.usd.total_cmp(&left.cost.usd));
    groups
}

impl CostGroup {
    fn add_item(&mut self, item: &CostItem) {
        self.usage += item.usage;
        self.total_tokens = self.usage.get_total_tokens();
        self.cost += item.cost;
    }
}
