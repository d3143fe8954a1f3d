//! `longrun quota`.

use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::ListQuotas;
use longrun_service::types::{AgentId, QuotaView};
use longrun_text::Result;
use serde::Serialize;

use crate::format::format_local_time;
use crate::locale::translate;
use crate::terminal::Terminal;

/// Times are in Unix milliseconds.
#[derive(Serialize)]
struct QuotaJson<'a> {
    agent: AgentId,
    id: &'a str,
    used_fraction: Option<f64>,
    resets_at: Option<i64>,
    reported_at: i64,
}

impl<'a> From<&'a QuotaView> for QuotaJson<'a> {
    fn from(quota: &'a QuotaView) -> Self {
        let QuotaView { agent, used_fraction, resets_at, reported_at, .. } = *quota;
        Self { agent, id: &quota.id, used_fraction, resets_at, reported_at }
    }
}

pub fn list_quotas(client: &Client, terminal: &Terminal) -> Result<ExitCode> {
    let quotas = client.call(ListQuotas { reads_logs: true })?;
    let format_line = |quota: &QuotaView| {
        let time = format_local_time(Some(quota.reported_at));
        translate!("cli-quota-line", name = quota.name.clone(), description = quota.description.clone(), time = time)
            + "\n"
    };
    terminal.print_result(&quotas.iter().map(QuotaJson::from).collect::<Vec<_>>(), |_| {
        if quotas.is_empty() { translate!("quota-none") } else { quotas.iter().map(format_line).collect() }
    })
}
