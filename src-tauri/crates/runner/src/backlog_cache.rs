//! [`BacklogCache`] lets a runner read only the task rows and the task files that have changed.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::Arc;
use std::time::SystemTime;

use longrun_host::fs;
use longrun_host::inode::{self, FileStamp};
use longrun_model::{Backlog, Run, RunId};
use longrun_store::{BacklogReplica, Ledger};
use longrun_text::Result;

use crate::task_files::{get_tasks_directory, parse_task_file_name};

#[derive(Default)]
pub(crate) struct BacklogCache {
    replica: BacklogReplica,
    /// The files that matched their task when they were last read, by name.
    matching_files: HashMap<OsString, MatchingFile>,
}

struct MatchingFile {
    stamp: FileStamp,
    task_index: usize,
    task_revision: i64,
}

impl BacklogCache {
    /// Returns the backlog as the ledger has it now, or `None` for a run that is no queue.
    pub fn get_backlog(&mut self, ledger: &Ledger, run_id: RunId) -> Result<Option<Arc<Backlog>>> {
        let removal_count = self.replica.removal_count;
        ledger.refresh_backlog(run_id, &mut self.replica)?;
        // The revision of a removed task can be assigned again.
        if self.replica.removal_count != removal_count {
            self.matching_files.clear();
        }
        Ok(self.replica.backlog.clone())
    }

    /// Whether `tasks/` holds exactly the files of the backlog that [`Self::get_backlog`] last returned, so that there
    /// is nothing to reconcile. It is `false` after any I/O error, which the reconciliation reports.
    pub fn matches_task_files(&mut self, run: &Run) -> bool {
        self.count_matching_files(run).is_some_and(|file_count| file_count == self.replica.task_revisions.len())
    }

    /// Returns `None` at the first task file that differs from its task, or has none.
    fn count_matching_files(&mut self, run: &Run) -> Option<usize> {
        let BacklogReplica { backlog, task_revisions, .. } = &self.replica;
        let tasks = &backlog.as_ref()?.tasks;
        let index_by_id = std::cell::LazyCell::new(|| -> HashMap<&str, usize> {
            tasks.iter().enumerate().map(|(index, task)| (task.id.as_str(), index)).collect()
        });
        let now = SystemTime::now();
        let mut file_count = 0;
        for entry in std::fs::read_dir(get_tasks_directory(run)).ok()? {
            let entry = entry.ok()?;
            let name = entry.file_name();
            let metadata = entry.metadata().ok()?;
            let stamp = inode::get_stamp(&metadata);
            let cached_file = self.matching_files.get(&name).filter(|file| file.stamp == stamp);
            if cached_file.is_some_and(|file| task_revisions.get(file.task_index) == Some(&file.task_revision)) {
                file_count += 1;
                continue;
            }
            let task_index = match parse_task_file_name(&name.to_string_lossy()) {
                Some(id) => {
                    let previous_index = self.matching_files.get(&name).map(|file| file.task_index);
                    let is_current = |index: &usize| tasks.get(*index).is_some_and(|task| task.id == id);
                    previous_index.filter(is_current).or_else(|| index_by_id.get(id).copied())?
                }
                None => continue,
            };
            if !tasks[task_index].matches_file(&fs::read_optional(&entry.path()).ok()??) {
                return None;
            }
            file_count += 1;
            // The stamp of a symlink does not change with its target.
            if metadata.is_file() && stamp.is_stable(now) {
                let task_revision = task_revisions[task_index];
                self.matching_files.insert(name, MatchingFile { stamp, task_index, task_revision });
            }
        }
        Some(file_count)
    }
}
