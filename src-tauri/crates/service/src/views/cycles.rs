//! A run's cycles: many as rows, or one in full.

use std::collections::BTreeMap;

use longrun_git::Diff;
use longrun_goal::{TestCounts, Verdict};
use longrun_model::{CriterionId, Cycle, CycleEnd, Run, RunId, Snapshot, TaskId};
use longrun_text::{Message, Result};
use serde::{Deserialize, Serialize};

use crate::proving::{self, ProvingError};
use crate::{Service, history};

#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct CycleRow {
    pub number: u32,
    pub task: Option<TaskId>,
    pub progressed: bool,
    pub progress: Message,
    /// The guard reverted frozen files.
    pub reverted: bool,
    pub active_ms: u64,
    pub total_tokens: u64,
    /// Only the criteria that ran.
    pub results: BTreeMap<CriterionId, ResultSummary>,
}

#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct ResultSummary {
    pub verdict: Verdict,
    pub tests: Option<TestCounts>,
}

/// Lists the last `count` cycles whose number is at most `last`, in order.
pub fn list_cycle_rows(service: &Service, run: RunId, last: u32, count: u32) -> Result<Vec<CycleRow>> {
    Ok(service.ledger.list_cycles_up_to(run, last, count)?.into_iter().map(CycleRow::from).collect())
}

impl From<Cycle> for CycleRow {
    fn from(cycle: Cycle) -> Self {
        let results = cycle
            .checks
            .into_iter()
            .map(|result| (result.id, ResultSummary { verdict: result.verdict, tests: result.measures.tests }));
        Self {
            number: cycle.number,
            task: cycle.task,
            progressed: cycle.progress.is_progress(),
            progress: cycle.progress.describe(),
            reverted: !cycle.reverted_paths.is_empty(),
            active_ms: cycle.working_ms + cycle.checking_ms,
            total_tokens: cycle.usage.get_total_tokens(),
            results: results.collect(),
        }
    }
}

#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct CycleView {
    pub cycle: Cycle,
    pub progress: Message,
    pub total_tokens: u64,
    /// Why the agent's turn ended early, if it did.
    pub early_end_reason: Option<Message>,
    /// The texts of the criteria of the cycle's task.
    pub task_criteria: BTreeMap<CriterionId, String>,
}

pub fn build_cycle_view(service: &Service, run: &Run, number: u32) -> Result<CycleView> {
    let cycle = history::get_cycle(service, run, number)?;
    let criteria = match &cycle.task {
        Some(id) => service.ledger.find_task(run.id, id)?.map(|task| task.parse_criteria()),
        None => None,
    };
    Ok(CycleView {
        progress: cycle.progress.describe(),
        total_tokens: cycle.usage.get_total_tokens(),
        early_end_reason: (cycle.ending != CycleEnd::Completed).then(|| cycle.ending.describe()),
        task_criteria: criteria.into_iter().flatten().map(|criterion| (criterion.id, criterion.text)).collect(),
        cycle,
    })
}

/// Returns an edit that the guard reverted: from the file as the guard left it to the file in `backup_snapshot`.
pub fn compute_reverted_diff(service: &Service, run: &Run, backup_snapshot: &str, path: &str) -> Result<Diff> {
    let mut edits = proving::list_reverted_edits(service, run)?.into_iter();
    let reverted = edits.find(|reverted| reverted.backup_snapshot == backup_snapshot && reverted.edit.path == path);
    let reverted = reverted.ok_or(ProvingError::NotReverted { path: path.to_owned() })?;
    let guarded = history::get_cycle(service, run, reverted.cycle.min(run.totals.cycles))?.after;
    let edited = Snapshot { commit: backup_snapshot.into(), tree: backup_snapshot.to_owned() };
    service.open_snapshots(run)?.compute_diff_for_paths(&guarded, &edited, &[path.into()], history::MAX_PATCH_BYTES)
}
