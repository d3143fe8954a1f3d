//! Cleans up the data directory of the claude-mem plugin: its stale queue, its abandoned sessions and its old logs.
//!
//! It never changes the plugin's observations, summaries or prompts.

mod database;
mod logs;

use std::path::PathBuf;

use longrun_host::Dirs;
use longrun_text::{Message, Result};
use serde::{Deserialize, Serialize};

use crate::archive::{DAY_MS, acquire_archive_lock};

const MIN_ROW_AGE_DAYS: u32 = 30;
const MIN_LOG_AGE_DAYS: u32 = 14;
const DATABASE_FILE_NAME: &str = "claude-mem.db";

/// The counts are of what a clean-up would change or, from [`clean_up`], of what it changed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ClaudeMemReport {
    pub directory: PathBuf,
    pub min_row_age_days: u32,
    pub min_log_age_days: u32,
    pub pending_message_count: u64,
    pub session_count: u64,
    pub log_count: u64,
    /// The uncompressed size of those logs.
    pub log_bytes: u64,
    /// The verified copy of the database from before the clean-up.
    pub backup: Option<PathBuf>,
    pub problems: Vec<Message>,
}

impl ClaudeMemReport {
    fn new(dirs: &Dirs) -> Option<Self> {
        let directory = dirs.expand_home(&dirs.claude_mem);
        directory.is_dir().then(|| Self {
            directory,
            min_row_age_days: MIN_ROW_AGE_DAYS,
            min_log_age_days: MIN_LOG_AGE_DAYS,
            ..Self::default()
        })
    }

    fn find_database(&self) -> Option<PathBuf> {
        Some(self.directory.join(DATABASE_FILE_NAME)).filter(|path| path.exists())
    }
}

/// Reports what [`clean_up`] would change. Returns `None` if claude-mem's directory does not exist.
pub fn build_report(dirs: &Dirs, now_ms: i64) -> Option<ClaudeMemReport> {
    let mut report = ClaudeMemReport::new(dirs)?;
    match report.find_database().map(|path| database::count_stale_rows(&path, compute_row_cutoff_ms(now_ms))) {
        Some(Ok(counts)) => (report.pending_message_count, report.session_count) = counts,
        Some(Err(error)) => report.problems.push(error.message),
        None => {}
    }
    let logs = logs::list_old_logs(&report.directory, compute_log_cutoff_ms(now_ms));
    report.log_count = logs.len() as u64;
    report.log_bytes = logs.iter().map(|log| log.bytes).sum();
    Some(report)
}

/// Cleans up the database and then the logs. If the database is refused, `problems` has the reason and nothing changes.
pub fn clean_up(dirs: &Dirs, now_ms: i64) -> Result<Option<ClaudeMemReport>> {
    let Some(mut report) = ClaudeMemReport::new(dirs) else { return Ok(None) };
    let _lock = acquire_archive_lock(dirs)?;
    match report.find_database().map(|path| database::clean_up_rows(&path, compute_row_cutoff_ms(now_ms), now_ms)) {
        Some(Ok((counts, backup))) => {
            (report.pending_message_count, report.session_count) = counts;
            report.backup = backup;
        }
        Some(Err(error)) => return Ok(Some(ClaudeMemReport { problems: vec![error.message], ..report })),
        None => {}
    }
    for log in logs::list_old_logs(&report.directory, compute_log_cutoff_ms(now_ms)) {
        match logs::compress_log(&log.path) {
            Ok(()) => {
                report.log_count += 1;
                report.log_bytes += log.bytes;
            }
            Err(error) => report.problems.push(error.message),
        }
    }
    Ok(Some(report))
}

fn compute_row_cutoff_ms(now_ms: i64) -> i64 {
    now_ms - i64::from(MIN_ROW_AGE_DAYS) * DAY_MS
}

fn compute_log_cutoff_ms(now_ms: i64) -> i64 {
    now_ms - i64::from(MIN_LOG_AGE_DAYS) * DAY_MS
}
