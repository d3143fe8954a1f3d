//! The table `agent_quotas`.

use longrun_model::{AgentId, KnownQuota, Quota};
use longrun_text::Result;

use crate::columns::{Json, Text, read_json, read_text};
use crate::connection::Ledger;

impl Ledger {
    /// Lists the quotas that are not obsolete at `now`.
    pub fn list_quotas(&self, now: i64) -> Result<Vec<KnownQuota>> {
        let entries = self.query_all("SELECT agent, quota, reported_at FROM agent_quotas", [], |row| {
            Ok(KnownQuota { agent: read_text(row, 0)?, quota: read_json(row, 1)?, reported_at: row.get(2)? })
        })?;
        Ok(KnownQuota::select_current(entries, now))
    }

    /// Stores each of `quotas`, unless the same or a later report of it is stored.
    pub fn add_quota_reports(&self, agent: AgentId, quotas: &[Quota], reported_at: i64) -> Result<()> {
        let sql = "INSERT INTO agent_quotas VALUES (?, ?, ?, ?)
                   ON CONFLICT DO UPDATE SET quota = excluded.quota, reported_at = excluded.reported_at
                   WHERE (excluded.reported_at, excluded.quota <> quota) > (reported_at, 0)";
        self.with_unsynced_transaction(|| {
            quotas.iter().try_for_each(|quota| self.execute(sql, (Text(agent), &quota.id, Json(quota), reported_at)))
        })
    }
}
