//! Commits selected paths of a snapshot onto HEAD, without changing other index entries.

use std::collections::BTreeSet;

use longrun_host::{Lock, fs};
use longrun_model::{CommitId, ProjectPath, Snapshot};
use longrun_text::{AtPath, Result};

use crate::changes::Delta;
use crate::conversion::{Conversion, ObjectDestination};
use crate::disk::{ABSENT, SUBMODULE};
use crate::import::Commit;
use crate::{Snapshots, paths};

impl Snapshots {
    /// Commits `paths` with their contents in `snapshot`. Returns `None` if HEAD already has those contents, as when
    /// the agent has committed them. The call is idempotent: a repeat returns the first call's commit.
    ///
    /// Files in submodules are never committed. During a merge or a rebase, `paths` are deferred to the next
    /// checkpoint.
    pub fn create_checkpoint(
        &self,
        snapshot: &Snapshot,
        paths: &[ProjectPath],
        message: &str,
    ) -> Result<Option<CommitId>> {
        let mut requested_paths: BTreeSet<String> =
            paths.iter().map(|path| self.repo.to_repository_path(path)).collect();
        // A restore can commit while the runner does.
        let _lock = Lock::acquire(&self.state_directory.join("checkpoint.lock"))?;
        let deferred_file = self.state_directory.join("git.put-off");
        let deferred_paths = fs::read_optional(&deferred_file)?;
        requested_paths.extend(deferred_paths.iter().flat_map(|text| text.split_terminator('\0')).map(str::to_owned));
        if requested_paths.is_empty() {
            return Ok(None);
        }
        if self.repo.is_operation_in_progress() {
            fs::write(&deferred_file, requested_paths.iter().map(|path| format!("{path}\0")).collect::<String>())?;
            return Ok(None);
        }
        let commit = self.commit_paths(snapshot, &requested_paths, &format!("{}\n", message.trim_end()))?;
        if deferred_paths.is_some() {
            std::fs::remove_file(&deferred_file).at(&deferred_file)?;
        }
        Ok(commit)
    }

    fn commit_paths(
        &self,
        snapshot: &Snapshot,
        requested_paths: &BTreeSet<String>,
        message: &str,
    ) -> Result<Option<CommitId>> {
        let compare_with_head = || {
            self.repo
                .get_head_commit()
                .and_then(|head| Ok((head.clone(), self.compare_with_commit(head.as_deref(), snapshot)?)))
        };
        let (comparison, conversion) = rayon::join(compare_with_head, || self.load_conversion());
        let (head, mut deltas) = comparison?;
        let conversion = conversion?;
        deltas.retain(|delta| requested_paths.contains(&delta.path));
        let deltas = retain_converted_differences(deltas, &conversion, ObjectDestination::Repository)?;
        if deltas.is_empty() {
            let has_same_message = |commit: &CommitId| {
                let commit_object = self.repo.create_root_command().args(["cat-file", "commit", commit]).read_bytes();
                commit_object.is_ok_and(|commit_object| commit_object.ends_with(format!("\n\n{message}").as_bytes()))
            };
            return Ok(head.filter(has_same_message));
        }

        let author = &conversion.get_author();
        let commit = Commit { author, message, parent: head.as_deref(), base: None };
        let edits: Vec<_> = deltas.iter().map(Delta::to_edit).collect();
        // The index is updated before HEAD, so that a retry after a crash between the two still finds the deltas.
        self.wait_for_index_lock();
        let (new_commit, staged) = self.with_write_lock(|| {
            Ok(rayon::join(|| self.repo.import_commit(&commit, &edits), || self.stage_deltas(&deltas, &conversion)))
        })?;
        let new_commit = staged.and(new_commit)?.commit;
        let reflog_message = format!("longrun: {}", message.lines().next().unwrap_or_default());
        let update_arguments =
            ["update-ref", "-m", &reflog_message, "HEAD", &new_commit, head.as_deref().unwrap_or_default()];
        self.with_write_lock(|| self.repo.create_root_command().args(update_arguments).run())?;
        Ok(Some(new_commit))
    }

    /// Lists the deltas from the commit `head` to `snapshot`, excluding submodules and nested repositories.
    pub(crate) fn compare_with_commit(&self, head: Option<&str>, snapshot: &Snapshot) -> Result<Vec<Delta>> {
        let mut deltas = self.list_deltas(head.unwrap_or(self.repo.get_empty_tree_id()), &snapshot.tree)?;
        let submodules: BTreeSet<String> =
            deltas.extract_if(.., |delta| delta.old_mode == SUBMODULE).map(|delta| delta.path).collect();
        let is_in_submodule = |path: &str| paths::list_ancestors(path).any(|directory| submodules.contains(directory));
        deltas.retain(|delta| {
            delta.old_mode != ABSENT || !(is_in_submodule(&delta.path) || self.repo.is_nested(&delta.path))
        });
        Ok(deltas)
    }

    fn stage_deltas(&self, deltas: &[Delta], conversion: &Conversion) -> Result<()> {
        let (removed, updated): (Vec<_>, Vec<_>) = deltas.iter().partition(|delta| delta.mode == ABSENT);
        let format_entry = |delta: &&Delta| format!("{:o} {}\t{}\0", delta.mode, delta.blob, delta.path);
        let entries: String = removed.iter().chain(&updated).map(format_entry).collect();
        // Writing the index can make git read recently modified files through their clean filters.
        let git = conversion.configure_command(self.repo.create_root_command());
        git.args(["update-index", "--add", "--replace", "-z", "--index-info"]).input(paths::encode_path(&entries)).run()
    }
}

/// Converts `deltas` as `git add` would, and returns those that still differ.
pub(crate) fn retain_converted_differences(
    mut deltas: Vec<Delta>,
    conversion: &Conversion,
    destination: ObjectDestination,
) -> Result<Vec<Delta>> {
    conversion.convert_deltas(&mut deltas, destination)?;
    deltas.retain(Delta::is_change);
    Ok(deltas)
}
