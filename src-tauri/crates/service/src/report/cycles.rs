//! [`ReportCycle`]: one formatted row of the table of cycles.

use longrun_model::time::format_duration;
use longrun_model::{CommitId, Cycle, CycleEnd, ProgressOutcome, Run};
use longrun_text::{Lang, Message, Result, format_compact_number, format_percentage, msg};
use serde::{Deserialize, Serialize};

use crate::Service;

/// A value that the agent did not report is an empty string.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ReportCycle {
    pub number: u32,
    pub ended: i64,
    pub result: Message,
    pub progress: bool,
    /// Why the turn ended, unless it completed normally.
    pub cut_short: Option<Message>,
    /// As in `C1 ✗ 12/48, C2 ✓`.
    pub checks: String,
    pub changed: u32,
    pub reverted: bool,
    pub commit: Option<CommitId>,
    pub tokens: String,
    pub cache_ratio: String,
    pub compactions: String,
    pub working: String,
    pub checking: String,
}

impl ReportCycle {
    pub(super) fn from_cycle(cycle: &Cycle, lang: Lang) -> Self {
        let usage = &cycle.usage;
        let is_baseline = cycle.number == 0;
        let has_usage = usage.get_total_tokens() > 0;
        Self {
            number: cycle.number,
            ended: cycle.ended_at,
            result: if is_baseline { msg!("report-baseline") } else { cycle.progress.describe() },
            progress: matches!(cycle.progress, ProgressOutcome::Progress { .. }),
            cut_short: (cycle.ending != CycleEnd::Completed).then(|| cycle.ending.describe()),
            checks: cycle.format_checks(lang),
            changed: cycle.changed_file_count,
            reverted: !cycle.reverted_paths.is_empty(),
            commit: cycle.commit.clone(),
            tokens: if has_usage { format_compact_number(usage.get_total_tokens(), lang) } else { String::new() },
            cache_ratio: usage.get_cache_ratio().map(format_percentage).unwrap_or_default(),
            compactions: if has_usage { usage.compactions.to_string() } else { String::new() },
            working: if is_baseline { String::new() } else { format_duration(cycle.working_ms) },
            checking: format_duration(cycle.checking_ms),
        }
    }
}

/// Lists every cycle of `run`, starting with the baseline.
pub fn list_cycles(service: &Service, run: &Run, lang: Lang) -> Result<Vec<ReportCycle>> {
    Ok(service.ledger.list_cycles(run.id, 0)?.iter().map(|cycle| ReportCycle::from_cycle(cycle, lang)).collect())
}
