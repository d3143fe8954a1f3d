//! The last known quotas of the agents, for display.

use jiff::tz::TimeZone;
use longrun_host::get_unix_time_ms;
use longrun_model::{AgentId, KnownQuota};
use longrun_text::{Message, Result};
use serde::{Deserialize, Serialize};

use crate::Service;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct QuotaView {
    pub agent: AgentId,
    pub id: String,
    /// The agent and the length of the window.
    pub name: Message,
    /// The used share and the reset time.
    pub description: Message,
    /// `None` once `resets_at` has passed.
    pub used_fraction: Option<f64>,
    pub resets_at: Option<i64>,
    pub reported_at: i64,
}

/// Reads only the ledger.
pub fn list_quotas(service: &Service) -> Result<Vec<QuotaView>> {
    let now = get_unix_time_ms();
    let build_view = |entry: KnownQuota| QuotaView {
        agent: entry.agent,
        name: entry.describe_name(),
        description: entry.describe_use(now, &TimeZone::system()),
        used_fraction: (!entry.has_reset(now)).then_some(entry.quota.used_fraction),
        resets_at: entry.quota.resets_at,
        reported_at: entry.reported_at,
        id: entry.quota.id,
    };
    Ok(service.ledger.list_quotas(now)?.into_iter().map(build_view).collect())
}
