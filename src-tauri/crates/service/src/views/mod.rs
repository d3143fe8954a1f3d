//! What the front ends show, gathered from the ledger and the run directory.
//!
//! No view changes a run, and none reads more than a page of cycles or events, so a long run opens as fast as a short
//! one.

mod actions;
mod cycles;
mod files;
mod options;
mod overview;

use std::cmp::Reverse;

use longrun_model::{Run, RunStatus};
use longrun_text::Result;
use serde::{Deserialize, Serialize};

pub use actions::RunAction;
pub use cycles::{CycleRow, CycleView, build_cycle_view, compute_reverted_diff, list_cycle_rows};
pub use files::{StateFile, list_state_files, read_state_file};
pub use options::{Defaults, EffectiveOptions, InvalidOption, get_defaults, get_effective_options};
pub use overview::{RunView, build_overview};

use crate::Service;

/// A run's status with the values that are derived from it.
#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct RunSummary {
    #[serde(flatten)]
    pub status: RunStatus,
    /// Whether a runner holds the run. It is `false` for a followed run, whose state is `running`.
    pub is_live: bool,
    /// The project was moved or deleted.
    pub is_project_missing: bool,
    /// What counts against the token cap.
    pub total_tokens: u64,
    /// What counts against the time cap.
    pub active_ms: u64,
}

impl From<RunStatus> for RunSummary {
    fn from(status: RunStatus) -> Self {
        Self {
            is_live: status.state_record.has_runner(),
            is_project_missing: status.host.is_none() && !status.project.is_dir(),
            total_tokens: status.totals.usage.get_total_tokens(),
            active_ms: status.totals.get_active_ms(),
            status,
        }
    }
}

pub fn summarize_runs(service: &Service, runs: &[Run]) -> Vec<RunSummary> {
    runs.iter().map(|run| service.get_status(run).into()).collect()
}

pub fn list_runs(service: &Service) -> Result<Vec<RunSummary>> {
    Ok(summarize_runs(service, &service.ledger.list_runs()?))
}

/// Selects `count` runs: the live ones, then those with the latest activity. They are sorted newest first, so that
/// activity does not reorder them.
pub fn list_recent_runs(service: &Service, count: usize) -> Result<Vec<RunSummary>> {
    let mut runs = service.ledger.list_runs()?;
    runs.sort_by_key(|run| !run.state_record.state.is_live());
    runs.truncate(count);
    runs.sort_by_key(|run| Reverse(run.id));
    Ok(summarize_runs(service, &runs))
}
