//! Keeps the last known quotas of each agent. It starts no agent and makes no request.

use longrun_host::get_unix_time_ms;
use longrun_model::machine::{ProviderError, TurnOutcome};
use longrun_model::time::{RESET_MARGIN_MS, add_duration};
use longrun_model::{AgentId, KnownQuota, Quota};
use longrun_store::Ledger;
use longrun_text::Result;

use crate::installation::Installation;

/// Stores the quotas that the agents' logs have recorded since the last report.
pub fn import_logged_quotas(installation: &Installation) -> Result<()> {
    let reports = longrun_sessions::find_logged_codex_quotas(&installation.dirs);
    reports.iter().try_for_each(|(quotas, time)| installation.ledger.add_quota_reports(AgentId::Codex, quotas, *time))
}

/// Stores the reset time of a usage limit that no quota of `outcome` accounts for.
pub(crate) fn record_usage_limit(ledger: &Ledger, agent: AgentId, outcome: &TurnOutcome) -> Result<()> {
    match outcome.provider_error {
        Some(ProviderError::UsageLimit { resets_at: resets_at @ Some(_) })
            if outcome.quotas.iter().all(|quota| quota.resets_at != resets_at) =>
        {
            let quota = Quota { id: KnownQuota::LIMIT_ID.to_owned(), used_fraction: 1.0, resets_at, window_ms: None };
            ledger.add_quota_reports(agent, &[quota], get_unix_time_ms())
        }
        _ => Ok(()),
    }
}

/// Returns the time that `--start-at reset` means for `agent`, which must leave `reserve` unused.
pub(crate) fn find_reset_time(installation: &Installation, agent: AgentId, reserve: f64) -> Result<Option<i64>> {
    import_logged_quotas(installation)?;
    let now = get_unix_time_ms();
    let reset_at = KnownQuota::find_reset_time(&installation.ledger.list_quotas(now)?, agent, reserve, now);
    Ok(reset_at.map(|time| add_duration(time, RESET_MARGIN_MS)))
}
