//! Plans, executes and rolls back a [`CheckoutUpdate`].
//!
//! The working tree is written first, then the index, and the ref last. So the ref alone tells whether an interrupted
//! update took effect, and until then the new contents are only uncommitted changes.

use std::collections::{BTreeMap, HashSet};

use longrun_model::{CheckoutUpdate, CommitId, IndexChange, ProjectPath, Snapshot, TreeEntry};
use longrun_text::Result;

use super::commits::{CommitPlan, TreeEdits};
use super::merge::{FileContent, OnConflict, Version, drops_uncommitted_lines, merge_versions};
use super::objects::parse_tree_entry;
use super::{CheckoutError, DeliveryTarget};
use crate::changes::Delta;
use crate::disk::{ABSENT, DIRECTORY};
use crate::{Repo, listing, paths};

struct IndexEntry {
    entry: TreeEntry,
    is_unmerged: bool,
    /// The tag of `ls-files -v`: `S` for skip-worktree, and lower case for assume-unchanged.
    tag: char,
}

type Index = BTreeMap<String, IndexEntry>;

struct FileUpdate {
    path: String,
    old: Version,
    new: Version,
}

/// Collects the changes to the working tree, and the paths in which one would lose the user's data.
#[derive(Default)]
struct FilePlan {
    updates: Vec<FileUpdate>,
    blocked_paths: Vec<String>,
}

impl DeliveryTarget<'_> {
    /// Plans the changes to the working tree and the index. The caller sets `new_head`.
    pub fn plan_checkout(&self, plan: &CommitPlan, branch: Option<String>) -> Result<CheckoutUpdate> {
        let repo = self.repo;
        let removed_files = plan.files.iter().filter(|file| file.result.is_none());
        let removed_paths: HashSet<String> = removed_files.map(|file| file.path.to_lowercase()).collect();
        let mut files = FilePlan::default();
        for file in plan.files.iter().filter(|file| file.base != file.result) {
            // A case-insensitive file system shows the old name of a renamed file at its new name too.
            let is_case_rename =
                !cfg!(target_os = "linux") && file.base.is_none() && removed_paths.contains(&file.path.to_lowercase());
            let old = if is_case_rename { None } else { repo.read_working_file(&file.path)? };
            // On an unborn branch every line is uncommitted, so the run could not edit any file.
            let is_safe = |new: &Version| {
                (plan.head.is_none() && new.is_some()) || !drops_uncommitted_lines(&file.committed, &old, new)
            };
            let new = merge_versions(&file.base, &file.result, &old, OnConflict::Fail).filter(is_safe);
            files.add_update(&file.path, old, new);
        }

        let index = repo.read_index()?;
        let included: BTreeMap<_, _> = plan.included_edits.iter().cloned().collect();
        let edits: BTreeMap<_, _> = plan.included_edits.iter().chain(&plan.code_edits).cloned().collect();
        let mut index_changes = Vec::new();
        for (path, committed) in edits {
            let old = index.get(&path).map(|staged| staged.entry.clone());
            let head_entry = plan.head_tree.get(&path);
            let new = if index.get(&path).is_some_and(|staged| staged.is_unmerged) {
                None
            } else if old.as_ref() == head_entry || included.get(&path) == Some(&old) {
                Some(committed)
            } else {
                repo.merge_staged_entry(&path, head_entry, committed.as_ref(), old.as_ref())?
            };
            match new {
                Some(new) => index_changes.push(IndexChange { path, old, new }),
                None => files.blocked_paths.push(path),
            }
        }
        let (old_files, new_files) = self.store_file_plan(files)?;
        let head = plan.head.clone();
        Ok(CheckoutUpdate { branch, old_head: head.clone(), new_head: head, old_files, new_files, index_changes })
    }

    /// Adds a commit of `directory`, as it is in the working tree, to `update`. It omits ignored files and those with
    /// staged changes. `filter_content` returns what to commit for a file, or `None` to omit it.
    pub fn commit_directory(
        &self,
        update: &mut CheckoutUpdate,
        directory: &ProjectPath,
        message: &str,
        filter_content: impl Fn(&ProjectPath, FileContent) -> Option<FileContent>,
    ) -> Result<()> {
        let repo = self.repo;
        let git =
            repo.create_root_command().args(["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"]);
        let names = git.path_arg(&repo.to_repository_path(directory)).read_text()?;
        let tree = repo.read_tree(update.new_head.as_deref())?;
        let index = repo.read_index()?;
        let mut edits = TreeEdits::new();
        for path in names.split_terminator('\0').filter(|path| !path.ends_with('/')) {
            let new = match repo.read_working_file(path)? {
                None => None,
                Some(content) => match filter_content(&repo.to_project_path(path), content) {
                    Some(content) => Some(repo.store_content(Some(path), &content, None)?),
                    None => continue,
                },
            };
            let old = index.get(path).map(|staged| staged.entry.clone());
            if new.as_ref() != tree.get(path) && (old.as_ref() == tree.get(path) || old == new) {
                edits.push((path.to_owned(), new.clone()));
                update.index_changes.push(IndexChange { path: path.to_owned(), old, new });
            }
        }
        update.new_head = repo.commit_edits(update.new_head.as_ref(), &edits, message)?;
        Ok(())
    }

    /// Plans the reverse of `applied`, preserving the edits that the user has made since.
    pub fn plan_undo(&self, applied: &CheckoutUpdate) -> Result<CheckoutUpdate> {
        let undo = applied.clone().reverse();
        let mut files = FilePlan::default();
        for (_, update) in self.read_file_updates(&undo)? {
            let current = self.repo.read_working_file(&update.path)?;
            let new = merge_versions(&update.old, &update.new, &current, OnConflict::Fail);
            files.add_update(&update.path, current, new);
        }
        let index = self.repo.read_index()?;
        for change in &undo.index_changes {
            // `git gc` prunes a blob that was only staged.
            let is_pruned = |entry: &TreeEntry| {
                self.repo.resolve_revision(&format!("{}^{{blob}}", entry.blob)).is_ok_and(|blob| blob.is_none())
            };
            if !has_entry(&index, &change.path, &change.old) || change.new.as_ref().is_some_and(is_pruned) {
                files.blocked_paths.push(change.path.clone());
            }
        }
        let (old_files, new_files) = self.store_file_plan(files)?;
        Ok(CheckoutUpdate { old_files, new_files, ..undo })
    }

    /// Returns the old and the new files, or an error if any update is blocked.
    fn store_file_plan(&self, FilePlan { updates, mut blocked_paths }: FilePlan) -> Result<(Snapshot, Snapshot)> {
        let removed_paths: HashSet<&str> =
            updates.iter().filter(|update| update.new.is_none()).map(|update| update.path.as_str()).collect();
        let created = updates.iter().filter(|update| update.old.is_none());
        blocked_paths.extend(created.filter_map(|update| self.repo.find_obstruction(&update.path, &removed_paths)));
        if !blocked_paths.is_empty() {
            blocked_paths.sort();
            blocked_paths.dedup();
            let paths = blocked_paths.iter().map(|path| self.repo.to_project_path(path)).collect();
            return Err(CheckoutError::UncommittedChanges { paths }.into());
        }
        let (old, new): (Vec<_>, Vec<_>) =
            updates.into_iter().map(|FileUpdate { path, old, new }| ((path.clone(), old), (path, new))).unzip();
        Ok((
            self.snapshots.store_versions("checkout-before", None, &old)?,
            self.snapshots.store_versions("checkout-after", None, &new)?,
        ))
    }

    fn read_file_updates(&self, update: &CheckoutUpdate) -> Result<Vec<(Delta, FileUpdate)>> {
        let deltas = self.snapshots.list_deltas(&update.old_files.tree, &update.new_files.tree)?;
        let paths: Vec<String> = deltas.iter().map(|delta| delta.path.clone()).collect();
        let old_versions = self.snapshots.read_snapshot_versions(&update.old_files, &paths)?;
        let new_versions = self.snapshots.read_snapshot_versions(&update.new_files, &paths)?;
        let versions = paths.into_iter().zip(old_versions).zip(new_versions);
        Ok(deltas.into_iter().zip(versions.map(|((path, old), new)| FileUpdate { path, old, new })).collect())
    }

    /// It can be repeated after an interruption. After an error, the caller must call [`Self::roll_back_update`].
    pub fn execute_update(&self, update: &CheckoutUpdate) -> Result<()> {
        let repo = self.repo;
        repo.check_no_operation()?;
        if repo.get_current_branch()? != update.branch || repo.get_head_commit()? != update.old_head {
            return Err(CheckoutError::ConcurrentChange.into());
        }
        if !self.write_unchanged_paths(update)? {
            return Err(CheckoutError::ConcurrentChange.into());
        }
        if update.old_head == update.new_head {
            return Ok(());
        }
        repo.swap_branch_tip(update.branch.as_deref(), update.old_head.as_ref(), update.new_head.as_ref())
    }

    /// Whether an interrupted `update` reached its last step.
    pub fn is_update_complete(&self, update: &CheckoutUpdate) -> Result<bool> {
        let tip = self.repo.get_branch_tip(update.branch.as_deref())?;
        let has_new_commit = |commit: &CommitId| {
            self.repo.is_ancestor_of_head(commit)
                && update.old_head.as_ref().is_none_or(|old_head| {
                    let git = self.repo.create_root_command().args(["merge-base", "--is-ancestor", old_head, commit]);
                    git.run().is_ok()
                })
        };
        Ok(update.old_head != update.new_head
            && (tip == update.new_head || update.new_head.as_ref().is_some_and(has_new_commit)))
    }

    /// Reverts the files and the index entries that an incomplete `update` wrote, and that have not changed since.
    pub fn roll_back_update(&self, update: &CheckoutUpdate) -> Result<()> {
        // After a commit or a branch switch, the written files are the user's.
        if self.repo.get_head_commit()? != update.old_head {
            return Ok(());
        }
        self.write_unchanged_paths(&update.clone().reverse()).map(drop)
    }

    /// Writes each file and index entry that has its old value, and returns whether all now have the new one.
    fn write_unchanged_paths(&self, update: &CheckoutUpdate) -> Result<bool> {
        let repo = self.repo;
        let mut is_complete = true;
        let (removals, writes): (Vec<_>, Vec<_>) =
            self.read_file_updates(update)?.into_iter().partition(|(_, file)| file.new.is_none());
        for group in [removals, writes] {
            let mut deltas = Vec::new();
            for (delta, file) in group {
                let current = repo.read_working_file(&file.path)?;
                let is_unchanged = current == file.old && repo.find_obstruction(&file.path, &HashSet::new()).is_none();
                is_complete &= is_unchanged || current == file.new;
                deltas.extend(is_unchanged.then_some(delta));
            }
            self.snapshots.apply_deltas(repo, &deltas)?;
        }
        let index = repo.read_index()?;
        let changes = update.index_changes.iter().filter(|change| has_entry(&index, &change.path, &change.old));
        let edits: TreeEdits = changes.map(|change| (change.path.clone(), change.new.clone())).collect();
        if !edits.is_empty() {
            repo.update_index(&index, &edits)?;
        }
        let is_expected = |change: &IndexChange| {
            [&change.old, &change.new].iter().any(|entry| has_entry(&index, &change.path, entry))
        };
        Ok(is_complete && update.index_changes.iter().all(is_expected))
    }
}

impl FilePlan {
    /// `new` is `None` if `path` cannot be updated.
    fn add_update(&mut self, path: &str, old: Version, new: Option<Version>) {
        match new {
            Some(new) if new == old => {}
            Some(new) => self.updates.push(FileUpdate { path: path.to_owned(), old, new }),
            None => self.blocked_paths.push(path.to_owned()),
        }
    }
}

fn has_entry(index: &Index, path: &str, expected: &Option<TreeEntry>) -> bool {
    index.get(path).map(|staged| &staged.entry) == expected.as_ref()
}

impl Repo {
    /// Fails during a merge, a rebase, a cherry-pick, a revert or a bisection.
    pub fn check_no_operation(&self) -> Result<()> {
        if self.is_operation_in_progress() { Err(CheckoutError::OperationInProgress.into()) } else { Ok(()) }
    }

    fn read_index(&self) -> Result<Index> {
        let output = self.create_root_command().args(["ls-files", "-z", "-v", "--stage"]).read_text()?;
        let parse_record = |record: &str| {
            let (fields, path) = record.split_once('\t')?;
            let [tag, mode, blob, stage] = fields.split(' ').collect::<Vec<_>>()[..] else { return None };
            let entry = parse_tree_entry(mode, blob)?;
            Some((path.to_owned(), IndexEntry { entry, is_unmerged: stage != "0", tag: tag.chars().next()? }))
        };
        Ok(output.split('\0').filter_map(parse_record).collect())
    }

    /// Writes `edits`, preserving the flags that the replaced entries have in `index`.
    fn update_index(&self, index: &Index, edits: &TreeEdits) -> Result<()> {
        crate::locks::wait_for_lock_release(&[self.git_dir.join("index.lock")]);
        self.write_index_entries(self.create_root_command(), edits)?;
        // New entries have no file metadata, so `git diff-index` would list them. A modified file is no error.
        let _ = self.create_root_command().args(["update-index", "-q", "--refresh"]).run();
        for (option, tags) in [("--skip-worktree", "Ss"), ("--assume-unchanged", "hs")] {
            let has_flag = |(path, entry): &&(String, Option<TreeEntry>)| {
                entry.is_some() && index.get(path).is_some_and(|staged| tags.contains(staged.tag))
            };
            let names: String = edits.iter().filter(has_flag).map(|(path, _)| format!("{path}\0")).collect();
            if !names.is_empty() {
                let git = self.create_root_command().args(["update-index", option, "-z", "--stdin"]);
                git.input(paths::encode_path(&names)).run()?;
            }
        }
        Ok(())
    }

    /// Applies the user's staged change, from `head` to `staged`, to `committed`. Returns `None` for a conflict.
    fn merge_staged_entry(
        &self,
        path: &str,
        head: Option<&TreeEntry>,
        committed: Option<&TreeEntry>,
        staged: Option<&TreeEntry>,
    ) -> Result<Option<Option<TreeEntry>>> {
        let smudge = |entry| self.smudge_entry(path, entry);
        let merged = merge_versions(&smudge(head)?, &smudge(committed)?, &smudge(staged)?, OnConflict::Fail);
        let store_version = |version: Version| version.map(|content| self.store_content(Some(path), &content, None));
        merged.map(|version| store_version(version).transpose()).transpose()
    }

    /// Finds a file, other than `removed_paths`, that is at an ancestor of `path` or in a directory at `path`.
    fn find_obstruction(&self, path: &str, removed_paths: &HashSet<&str>) -> Option<String> {
        let first_non_directory =
            paths::list_ancestors(path).find(|ancestor| self.get_disk_mode(ancestor) != DIRECTORY);
        let files = match first_non_directory {
            Some(ancestor) if self.get_disk_mode(ancestor) != ABSENT => vec![ancestor.to_owned()],
            None if self.get_disk_mode(path) == DIRECTORY => listing::list_all_files(&self.root, path),
            _ => Vec::new(),
        };
        files.into_iter().find(|file| !removed_paths.contains(file.as_str()))
    }
}
