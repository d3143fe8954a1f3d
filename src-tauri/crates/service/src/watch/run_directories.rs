//! Finds and reads the directories of runs that have no Longrun runner: kit loops and interactive runs.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use longrun_goal::{Goal, Task, TaskStatus, fold_text, is_state_done, is_state_written};
use longrun_host::fs;
use longrun_model::get_run_title;
use longrun_runner::files::read_tail;
use longrun_text::AtPath;
use walkdir::{DirEntry, WalkDir};

use crate::file_time::get_modified_ms;

/// The maximum depth of a project below a search root.
const MAX_PROJECT_DEPTH: usize = 4;
const SKIPPED_DIRECTORY_NAMES: [&str; 7] = ["node_modules", "target", "vendor", "venv", "build", "Library", "AppData"];
const KIT_LOG_TAIL_BYTES: u64 = 4096;

#[derive(Debug, Clone, Default)]
pub(super) struct RunDirectoryState {
    pub title: String,
    pub modified_at: i64,
    /// `state.md` differs from the template.
    pub is_started: bool,
    pub is_done: bool,
    pub kit_log: Option<KitLog>,
    /// The text of checked checklist items and the file names of done tasks.
    pub done_items: BTreeSet<String>,
    pub open_items: BTreeSet<String>,
}

/// The end of `loop.log`, which the kit's loop writes.
#[derive(Debug, Clone)]
pub(super) struct KitLog {
    pub last_line: String,
    pub modified_at: i64,
}

/// The kit's loop holds a lock on this file while it runs.
pub(super) fn get_kit_lock_path(run_directory: &Path) -> PathBuf {
    run_directory.join(".loop.lock")
}

/// Finds the directories at or below `root` that contain a `longrun` directory.
pub(super) fn find_projects(root: &Path) -> Vec<PathBuf> {
    let should_enter = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(entry.file_type().is_file() || name.starts_with('.') || SKIPPED_DIRECTORY_NAMES.contains(&&*name))
    };
    let descendants = WalkDir::new(root).max_depth(MAX_PROJECT_DEPTH).into_iter().filter_entry(should_enter).flatten();
    // `root` may itself be a `longrun` directory or a run directory.
    let ancestors = root.ancestors().take(2).filter(|path| path.ends_with("longrun")).filter_map(Path::parent);
    let candidates = descendants.map(DirEntry::into_path).chain(ancestors.map(Path::to_owned));
    candidates
        .filter(|project| project.join("longrun").is_dir())
        .filter_map(|project| dunce::canonicalize(project).ok())
        .collect()
}

pub(super) fn list_run_directories(project: &Path) -> impl Iterator<Item = PathBuf> {
    std::fs::read_dir(project.join("longrun")).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Returns the latest modification time among the files of `run_directory` and of its direct subdirectories.
pub(super) fn get_last_modified_ms(run_directory: &Path) -> Option<i64> {
    let entries = WalkDir::new(run_directory).min_depth(1).max_depth(2).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).filter_map(|file| get_modified_ms(file.path())).max()
}

impl RunDirectoryState {
    pub fn read(directory: &Path, modified_at: i64) -> Self {
        let state_text = read_text_lossy(&directory.join("state.md"));
        let kit_log = KitLog::read(&directory.join("loop.log"));
        let mut state = Self {
            title: get_run_title(&Goal::parse(&read_text_lossy(&directory.join("goal.md"))), directory),
            modified_at,
            is_started: is_state_written(&state_text),
            is_done: is_state_done(&state_text) || kit_log.as_ref().is_some_and(KitLog::reports_done),
            kit_log,
            ..Self::default()
        };
        let plan_text = read_text_lossy(&directory.join("plan.md"));
        let checklist_items = state_text.lines().chain(plan_text.lines()).filter_map(parse_checklist_item);
        let tasks = std::fs::read_dir(directory.join("tasks")).into_iter().flatten().flatten().map(|file| {
            let is_done = Task::parse(&read_text_lossy(&file.path())).status == TaskStatus::Done;
            (is_done, file.file_name().to_string_lossy().into_owned())
        });
        for (is_done, item) in checklist_items.chain(tasks) {
            if is_done { &mut state.done_items } else { &mut state.open_items }.insert(item);
        }
        state
    }
}

/// Falls back to Latin-1, and then to an empty string: a damaged file must not prevent the idle alert of its run.
fn read_text_lossy(path: &Path) -> String {
    // Opening a FIFO would block the scan.
    if !path.is_file() {
        if path.exists() {
            tracing::warn!("treating {} as empty: it is not a regular file", path.display());
        }
        return String::new();
    }
    let read_latin1 = || {
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(fs::MAX_TEXT_BYTES).read_to_end(&mut bytes)?;
        Ok::<_, std::io::Error>(bytes.into_iter().map(char::from).collect())
    };
    let text = fs::read_text(path).or_else(|_| read_latin1().at(path));
    text.inspect_err(|error| tracing::warn!(%error, "treating an unreadable run file as empty")).unwrap_or_default()
}

/// Parses `- [x] text` into `(is_checked, text)`.
fn parse_checklist_item(line: &str) -> Option<(bool, String)> {
    let (mark, item) = line.trim_start().strip_prefix(['-', '*'])?.trim_start().strip_prefix('[')?.split_once("] ")?;
    matches!(mark, " " | "x" | "X").then(|| (mark != " ", item.trim().to_owned()))
}

impl KitLog {
    fn read(path: &Path) -> Option<Self> {
        // Opening a FIFO would block the scan.
        let result = path.is_file().then(|| read_tail(path, KIT_LOG_TAIL_BYTES))?;
        let (tail, _) = result.inspect_err(|error| tracing::warn!(%error, "ignoring an unreadable kit log")).ok()?;
        let last_line = tail.trim().lines().next_back()?.to_owned();
        Some(Self { last_line, modified_at: get_modified_ms(path)? })
    }

    pub fn reports_stop(&self) -> bool {
        self.has_message_prefix("parado")
    }

    fn reports_done(&self) -> bool {
        self.has_message_prefix("concluido")
    }

    /// Compares `prefix` with the case- and accent-folded text after the timestamp of the last line.
    fn has_message_prefix(&self, prefix: &str) -> bool {
        fold_text(self.last_line.trim_start_matches(|character: char| !character.is_alphabetic())).starts_with(prefix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::log_capture::capture_log;

    #[test]
    fn logs_an_unreadable_file_but_not_a_missing_one() {
        let directory = tempfile::tempdir().unwrap();
        std::fs::create_dir(directory.path().join("state.md")).unwrap();
        let log = capture_log(|| assert!(!RunDirectoryState::read(directory.path(), 0).is_started));
        assert!(matches!(&log[..], [line] if line.contains("state.md")), "{log:?}");
    }
}
