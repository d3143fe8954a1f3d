//! Updates the index continuously while the app runs.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use longrun_text::{Error, Result};
use notify::{RecursiveMode, Watcher};

use super::{IndexReport, Recall};
use crate::{LogFile, ProgressContext, locate, opencode_database};

const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// macOS and Windows may not report a write until the file is closed, and Codex holds its log open. The sizes of this
/// many recent logs are therefore also polled.
const POLLED_LOG_COUNT: usize = 32;

impl Recall {
    /// Updates the index after each change to the logs until cancelled, and passes each result to `on_update`.
    pub fn watch_logs(&self, context: &ProgressContext, on_update: &dyn Fn(Result<IndexReport>)) -> Result<()> {
        let has_changes = Arc::new(AtomicBool::new(true));
        let watcher_flag = has_changes.clone();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Access events are ignored, because indexing itself opens the logs.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                watcher_flag.store(true, Ordering::Relaxed);
            }
        })
        .map_err(|source| Error::internal(&source).with_source(source))?;
        let roots = locate::list_log_roots(&self.dirs);
        let mut watched_directories = HashSet::new();
        let mut recent_logs = Vec::new();
        // It is polled, because reading it creates files beside it, which a watch would report as changes.
        let database = locate::get_opencode_database_path(&self.dirs);
        let mut database_marker = opencode_database::read_change_marker(&database);
        while !context.cancel.is_cancelled() {
            watched_directories.retain(|directory: &&std::path::PathBuf| directory.is_dir());
            for directory in roots.iter().map(|root| &root.directory) {
                // If the watch fails, it is retried and the index is updated at every interval.
                if !watched_directories.contains(directory) && directory.is_dir() {
                    watched_directories
                        .extend(watcher.watch(directory, RecursiveMode::Recursive).is_ok().then_some(directory));
                    has_changes.store(true, Ordering::Relaxed);
                }
            }
            let previous_marker =
                std::mem::replace(&mut database_marker, opencode_database::read_change_marker(&database));
            if has_changes.swap(false, Ordering::Relaxed)
                || database_marker != previous_marker
                || recent_logs.iter().any(has_size_changed)
            {
                recent_logs = locate::list_all_logs(&self.dirs);
                recent_logs.sort_by_key(|log| std::cmp::Reverse(log.modified));
                recent_logs.truncate(POLLED_LOG_COUNT);
                on_update(self.update_index(context));
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        Ok(())
    }
}

fn has_size_changed(log: &LogFile) -> bool {
    log.path.metadata().is_ok_and(|metadata| metadata.len() != log.bytes)
}
