//! Reads the quotas that Codex records in its logs, so that those of the user's own sessions are known too.

use std::io::Read;

use longrun_host::Dirs;
use longrun_model::time::MINUTE_MS;
use longrun_model::{AgentId, Quota};
use serde_json::Value;

use crate::locate::{LogFile, LogRoot};
use crate::log::lines;

/// A session that pays with an API key, or has made no model call yet, has no quotas.
const MAX_LOG_COUNT: usize = 4;
const TAIL_BYTES: u64 = 256 << 10;

/// Returns the last report in each of the most recently written logs, with its time in Unix milliseconds.
pub fn find_logged_codex_quotas(dirs: &Dirs) -> Vec<(Vec<Quota>, i64)> {
    let root = LogRoot { agent: AgentId::Codex, directory: dirs.codex.join("sessions"), mirrored_directory: None };
    let mut logs = root.list_logs(|path| !lines::is_compressed(path));
    logs.sort_by_key(|log| std::cmp::Reverse(log.modified));
    logs.iter().take(MAX_LOG_COUNT).filter_map(read_last_report).collect()
}

fn read_last_report(log: &LogFile) -> Option<(Vec<Quota>, i64)> {
    let mut bytes = Vec::new();
    lines::open_decompressed(&log.path, log.bytes.saturating_sub(TAIL_BYTES)).ok()?.read_to_end(&mut bytes).ok()?;
    String::from_utf8_lossy(&bytes).lines().rev().filter(|line| line.contains("\"rate_limits\"")).find_map(parse_report)
}

fn parse_report(line: &str) -> Option<(Vec<Quota>, i64)> {
    let record: Value = serde_json::from_str(line).ok()?;
    let limit = &record["payload"]["rate_limits"];
    let parse_window = |name: &str| {
        Some(Quota {
            id: format!("{}/{name}", limit["limit_id"].as_str().unwrap_or("codex")),
            used_fraction: limit[name]["used_percent"].as_f64()? / 100.0,
            resets_at: limit[name]["resets_at"].as_i64().map(|seconds| seconds.saturating_mul(1000)),
            window_ms: limit[name]["window_minutes"].as_u64().map(|minutes| minutes.saturating_mul(MINUTE_MS)),
        })
    };
    let quotas: Vec<_> = ["primary", "secondary"].into_iter().filter_map(parse_window).collect();
    let time: jiff::Timestamp = record["timestamp"].as_str()?.parse().ok()?;
    (!quotas.is_empty()).then(|| (quotas, time.as_millisecond()))
}
