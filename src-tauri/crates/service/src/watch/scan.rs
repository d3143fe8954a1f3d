//! One scan: detects the current conditions and reconciles the alert log with them.

use longrun_host::get_unix_time_ms;
use longrun_model::{Alert, AlertCondition, AlertSource, RunId, RunStatus};
use longrun_store::Ledger;
use longrun_text::Result;

use super::external_runs::ExternalRunScanner;
use super::managed_runs;
use super::scheduled_restart::restart_scheduled_runs;
use super::suspend::SuspendIntervals;
use crate::Service;
use crate::follower_process::restart_follower;
use crate::quotas::{QuotaView, list_quotas};
use crate::scheduled_runs::sync_login_entry;

pub(super) enum ScanScope {
    SingleRun(RunId),
    AllRuns(Box<ExternalRunScanner>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ScanDepth {
    /// Reads the ledger and the status of live sessions.
    Quick,
    /// Also reads run directories and agent logs.
    Full,
}

/// The result of a scan.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct WatchSnapshot {
    pub runs: Vec<RunStatus>,
    /// Every open alert, oldest first.
    pub alerts: Vec<Alert>,
    pub quotas: Vec<QuotaView>,
}

impl ScanScope {
    pub fn from_extra_roots(extra_roots: Vec<std::path::PathBuf>) -> Self {
        Self::AllRuns(Box::new(ExternalRunScanner::new(extra_roots)))
    }

    pub fn get_run_id(&self) -> Option<RunId> {
        match self {
            Self::SingleRun(run_id) => Some(*run_id),
            Self::AllRuns(_) => None,
        }
    }

    pub fn scan(&mut self, service: &Service, depth: ScanDepth) -> Result<WatchSnapshot> {
        let ledger = &service.ledger;
        let scanned_at = get_unix_time_ms();
        // Read before the conditions, so that this scan cannot end an alert that another process raises meanwhile.
        let open_alerts = ledger.list_open_alerts()?;
        let mut runs = match self {
            Self::SingleRun(run_id) => vec![ledger.get_run(*run_id)?],
            Self::AllRuns(_) => ledger.list_runs()?,
        };
        sync_login_entry(service, &runs);
        if matches!(self, Self::AllRuns(_)) && restart_scheduled_runs(service, &runs)? {
            runs = ledger.list_runs()?;
        }
        let statuses: Vec<_> = runs.iter().map(|run| service.get_status(run)).collect();
        let suspensions = SuspendIntervals::load(ledger)?;
        let mut conditions = managed_runs::detect_conditions(service, &statuses, &suspensions, scanned_at)?;
        if let Self::AllRuns(scanner) = self {
            if depth == ScanDepth::Full {
                runs.iter().for_each(|run| restart_follower(service, run));
                crate::publishing::restart_pull_request_follower(service);
                longrun_runner::import_logged_quotas(service)?;
                conditions.extend(scanner.detect_conditions(service, &statuses, &open_alerts, scanned_at)?);
            }
            conditions.extend(scanner.detect_permission_prompts(service));
        }
        let is_in_scope = |alert: &Alert| match self {
            Self::SingleRun(_) => alert.condition.run == runs[0].directory,
            Self::AllRuns(_) => depth == ScanDepth::Full || alert.condition.source != AlertSource::RunDirectory,
        };
        reconcile_alerts(ledger, &open_alerts, &conditions, scanned_at, is_in_scope)?;
        Ok(WatchSnapshot { runs: statuses, alerts: ledger.list_open_alerts()?, quotas: list_quotas(service)? })
    }
}

/// Writes only differences, because every ledger write triggers a scan in every watcher.
fn reconcile_alerts(
    ledger: &Ledger,
    open_alerts: &[Alert],
    conditions: &[AlertCondition],
    scanned_at: i64,
    is_in_scope: impl Fn(&Alert) -> bool,
) -> Result<()> {
    for alert in open_alerts {
        match conditions.iter().find(|condition| condition.key == alert.condition.key) {
            Some(condition) => {
                let updated = AlertCondition { since: alert.condition.since, ..condition.clone() };
                if updated != alert.condition {
                    ledger.update_alert(alert.id, &updated)?;
                }
            }
            None if is_in_scope(alert) => ledger.end_alert(alert.id)?,
            None => {}
        }
    }
    let is_new = |condition: &&AlertCondition| open_alerts.iter().all(|alert| alert.condition.key != condition.key);
    conditions.iter().filter(is_new).try_for_each(|condition| ledger.raise_alert(condition, scanned_at))
}
