//! Builds commits of a run's change in the user's repository. They contain none of the user's uncommitted lines, except
//! those of the files that the user includes. This module moves no ref but a branch of Longrun's own.

use std::collections::{BTreeSet, HashSet};

use longrun_model::{CommitId, ProjectPath, Snapshot, TreeEntry};
use longrun_text::Result;
use rayon::prelude::*;

use super::DeliveryTarget;
use super::merge::{FileContent, OnConflict, Version, merge_versions};
use super::objects::{Tree, hash_content, is_in_submodule};
use crate::disk::{ABSENT, SUBMODULE};
use crate::{Git, Repo, paths};

const IDENTITY_VARIABLES: [&str; 4] =
    ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"];

/// What to deliver: the change from `base` to `result`, in the listed paths.
pub struct Selection<'a> {
    pub base: &'a Snapshot,
    pub result: &'a Snapshot,
    pub committed_paths: &'a [ProjectPath],
    /// Changes that reach the working tree, and no commit.
    pub checkout_only_paths: &'a [ProjectPath],
    /// Uncommitted files of the user's, which a preceding commit takes as they are in `base`.
    pub included_paths: &'a [ProjectPath],
    /// Where the run changed uncommitted lines of a tracked file, commit the run's lines instead of omitting the file.
    pub prefers_run_lines: bool,
}

/// New entries by path, relative to the repository root. `None` deletes the path.
pub(super) type TreeEdits = Vec<(String, Option<TreeEntry>)>;

pub struct CommitPlan {
    pub(super) head: Option<CommitId>,
    pub(super) head_tree: Tree,
    pub(super) files: Vec<PlannedFile>,
    pub(super) included_edits: TreeEdits,
    pub(super) code_edits: TreeEdits,
    /// Paths whose change cannot be committed: it depends on uncommitted lines, or is in another repository.
    pub omitted_paths: Vec<ProjectPath>,
}

pub(super) struct PlannedFile {
    pub path: String,
    pub base: Version,
    pub result: Version,
    /// The version in the parent of the run's commit.
    pub committed: Version,
}

impl CommitPlan {
    pub fn has_code(&self) -> bool {
        !self.code_edits.is_empty()
    }
}

impl DeliveryTarget<'_> {
    /// Stores the blobs of the commits that `selection` needs on top of `head`.
    pub fn plan_commits(&self, selection: &Selection, head: Option<&CommitId>) -> Result<CommitPlan> {
        let repo = self.repo;
        let to_set = |paths: &[ProjectPath]| -> BTreeSet<String> {
            let has_git_directory = |path: &String| path.split('/').any(|name| name.eq_ignore_ascii_case(".git"));
            paths.iter().map(|path| repo.to_repository_path(path)).filter(|path| !has_git_directory(path)).collect()
        };
        let committed_paths = to_set(selection.committed_paths);
        let included_paths = to_set(selection.included_paths);
        let changed_paths = &committed_paths | &to_set(selection.checkout_only_paths);
        let paths = Vec::from_iter(&changed_paths | &included_paths);
        let head_tree = repo.read_tree(head.map(CommitId::as_str))?;
        let base_tree = self.snapshots.read_snapshot_tree(selection.base)?;
        let base_versions = self.snapshots.read_versions(&base_tree, &paths)?;
        let result_versions = self.snapshots.read_snapshot_versions(selection.result, &paths)?;
        let has_same_blob =
            |path: &str| base_tree.get(path).map(|entry| &entry.blob) == head_tree.get(path).map(|entry| &entry.blob);

        let plan_file = |((path, base), result): ((String, Version), Version)| {
            let entry = head_tree.get(&path);
            let is_base_committed = included_paths.contains(&path)
                || is_in_submodule(&head_tree, &path)
                || has_same_blob(&path)
                || repo.is_stored_as(&path, &base, entry)?;
            let committed = if is_base_committed { base.clone() } else { repo.smudge_entry(&path, entry)? };
            let result = if changed_paths.contains(&path) { result } else { base.clone() };
            Ok(PlannedFile { path, base, result, committed })
        };
        let files: Vec<PlannedFile> =
            paths.into_par_iter().zip(base_versions).zip(result_versions).map(plan_file).collect::<Result<_>>()?;

        let on_conflict = if selection.prefers_run_lines { OnConflict::KeepOurs } else { OnConflict::Fail };
        let mut code_versions = Vec::new();
        let mut omitted_paths = Vec::new();
        for file in files.iter().filter(|file| committed_paths.contains(&file.path)) {
            let is_nested = is_in_submodule(&head_tree, &file.path)
                || (!head_tree.contains_key(&file.path) && self.snapshots.repo().is_nested(&file.path));
            match merge_versions(&file.base, &file.result, &file.committed, on_conflict).filter(|_| !is_nested) {
                Some(version) if version == file.committed => {}
                Some(version) => code_versions.push((file, version)),
                None => omitted_paths.push(repo.to_project_path(&file.path)),
            }
        }
        let included_files = files.iter().filter(|file| included_paths.contains(&file.path));
        let included_versions: Vec<_> = included_files.map(|file| (file, file.base.clone())).collect();

        let attribute_tree = self.write_attribute_tree(head, &code_versions)?;
        let store_version = |(file, version): &(&PlannedFile, Version)| {
            let Some(content) = version else { return Ok((file.path.clone(), None)) };
            // As `git add` does, line endings stay as they are in a file that was committed with CRLF.
            let keeps_crlf = has_same_blob(&file.path)
                && file.base.as_ref().is_some_and(|base| base.is_text() && base.bytes.contains(&b'\r'));
            let filter_path = (!keeps_crlf).then_some(file.path.as_str());
            let mut entry = repo.store_content(filter_path, content, attribute_tree.as_deref())?;
            // On a file system without executable bits or symlinks, the working tree's mode is not the committed one.
            if file.base.as_ref().is_some_and(|base| base.mode == content.mode) {
                entry.mode = head_tree.get(&file.path).map_or(entry.mode, |head_entry| head_entry.mode);
            }
            Ok((file.path.clone(), Some(entry)))
        };
        let included_edits = included_versions.par_iter().map(store_version).collect::<Result<_>>()?;
        let code_edits = code_versions.par_iter().map(store_version).collect::<Result<_>>()?;
        Ok(CommitPlan { head: head.cloned(), head_tree, files, included_edits, code_edits, omitted_paths })
    }

    /// If the run changes a `.gitattributes`, returns a tree that has it, so that it converts the run's other files.
    fn write_attribute_tree(
        &self,
        head: Option<&CommitId>,
        versions: &[(&PlannedFile, Version)],
    ) -> Result<Option<String>> {
        let mut edits = TreeEdits::new();
        for (file, version) in
            versions.iter().filter(|(file, _)| file.path.rsplit('/').next() == Some(".gitattributes"))
        {
            let entry = version.as_ref().map(|content| self.repo.store_content(None, content, None)).transpose()?;
            edits.push((file.path.clone(), entry));
        }
        (!edits.is_empty()).then(|| self.repo.write_tree(head, &edits)).transpose()
    }

    /// Commits the user's included files on the plan's head, and returns the new tip.
    pub fn commit_included_files(&self, plan: &CommitPlan, message: &str) -> Result<Option<CommitId>> {
        self.repo.commit_edits(plan.head.as_ref(), &plan.included_edits, message)
    }

    /// Commits the run's change on `parent`, and returns the new tip.
    pub fn commit_code(&self, plan: &CommitPlan, parent: Option<&CommitId>, message: &str) -> Result<Option<CommitId>> {
        self.repo.commit_edits(parent, &plan.code_edits, message)
    }

    /// Creates a commit on `parent` whose tree is the plan's head with the run's change. Returns `parent` if it has
    /// that tree.
    pub fn commit_branch_tree(
        &self,
        plan: &CommitPlan,
        parent: Option<&CommitId>,
        message: &str,
        may_sign: bool,
    ) -> Result<CommitId> {
        let tree = self.repo.write_tree(plan.head.as_ref(), &plan.code_edits)?;
        match parent {
            Some(parent) if self.repo.resolve_revision(&format!("{parent}^{{tree}}"))?.as_ref() == Some(&tree) => {
                Ok(parent.clone())
            }
            _ => self.repo.create_commit(&tree, parent.cloned().as_slice(), message, may_sign),
        }
    }

    /// Lists the paths selected by `is_candidate` in which `base` has changes that `head` lacks.
    pub fn list_uncommitted_paths(
        &self,
        base: &Snapshot,
        head: Option<&CommitId>,
        is_candidate: impl Fn(&ProjectPath) -> bool,
    ) -> Result<Vec<ProjectPath>> {
        let repo = self.repo;
        let head_tree = repo.read_tree(head.map(CommitId::as_str))?;
        let base_tree = self.snapshots.read_snapshot_tree(base)?;
        // A converted file never has the blob of its commit. The status spares a conversion of each one.
        let status_arguments = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"];
        let status = repo.create_root_command().args(status_arguments).read_text()?;
        let dirty_paths: HashSet<&str> = status.split('\0').filter_map(|record| record.get(3..)).collect();
        let is_suspect = |path: &&String| {
            let head_entry = head_tree.get(*path);
            dirty_paths.contains(path.as_str())
                && base_tree.get(*path).map(|entry| &entry.blob) != head_entry.map(|entry| &entry.blob)
                && head_entry.is_none_or(|entry| entry.mode != SUBMODULE)
                && is_candidate(&repo.to_project_path(path))
        };
        let suspects: BTreeSet<&String> = base_tree.keys().chain(head_tree.keys()).filter(is_suspect).collect();
        let suspects: Vec<String> = suspects.into_iter().cloned().collect();
        let mut paths = Vec::new();
        for (path, version) in suspects.iter().zip(self.snapshots.read_versions(&base_tree, &suspects)?) {
            if !repo.is_stored_as(path, &version, head_tree.get(path))? {
                paths.push(repo.to_project_path(path));
            }
        }
        Ok(paths)
    }
}

impl Repo {
    pub(super) fn store_content(
        &self,
        filter_path: Option<&str>,
        content: &FileContent,
        attribute_tree: Option<&str>,
    ) -> Result<TreeEntry> {
        let git =
            attribute_tree.into_iter().fold(self.create_root_command(), |git, tree| git.env("GIT_ATTR_SOURCE", tree));
        hash_content(git.args(["hash-object", "-w"]), filter_path, content)
    }

    /// Returns `parent` if there are no `edits`.
    pub(super) fn commit_edits(
        &self,
        parent: Option<&CommitId>,
        edits: &TreeEdits,
        message: &str,
    ) -> Result<Option<CommitId>> {
        if edits.is_empty() {
            return Ok(parent.cloned());
        }
        self.create_commit(&self.write_tree(parent, edits)?, parent.cloned().as_slice(), message, true).map(Some)
    }

    pub(super) fn write_tree(&self, parent: Option<&CommitId>, edits: &TreeEdits) -> Result<String> {
        let directory = tempfile::tempdir()?;
        let create_command = || {
            let settings =
                ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "index.sparse=false"];
            self.create_root_command().env("GIT_INDEX_FILE", directory.path().join("index")).args(settings)
        };
        create_command().args(["read-tree", parent.map_or("--empty", CommitId::as_str)]).run()?;
        self.write_index_entries(create_command(), edits)?;
        // A partial clone lacks the blobs outside its checkout.
        create_command().args(["write-tree", "--missing-ok"]).read_text()
    }

    pub(super) fn write_index_entries(&self, git: Git, edits: &TreeEdits) -> Result<()> {
        let (removed, updated): (Vec<_>, Vec<_>) = edits.iter().partition(|(_, entry)| entry.is_none());
        let format_record = |(path, entry): &(String, Option<TreeEntry>)| match entry {
            Some(TreeEntry { mode, blob }) => format!("{mode:o} {blob}\t{path}\0"),
            None => format!("{ABSENT} {}\t{path}\0", self.get_empty_tree_id()),
        };
        let records: String = removed.into_iter().chain(updated).map(format_record).collect();
        git.args(["update-index", "--add", "--replace", "-z", "--index-info"]).input(paths::encode_path(&records)).run()
    }

    /// Uses the user's identity, or Longrun's if git has none. With `may_sign`, `commit.gpgSign` applies.
    pub(super) fn create_commit(
        &self,
        tree: &str,
        parents: &[CommitId],
        message: &str,
        may_sign: bool,
    ) -> Result<CommitId> {
        let create_command = || {
            let git = Git::new_in_foreground(&self.root).env("GIT_DIR", &self.git_dir);
            let variables = IDENTITY_VARIABLES.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
            variables.fold(git, |git, (name, value)| git.env(name, value))
        };
        let has_identity = |variable| create_command().args(["var", variable]).run().is_ok();
        let mut git = create_command();
        if !(has_identity("GIT_AUTHOR_IDENT") && has_identity("GIT_COMMITTER_IDENT")) {
            git = git.args(["-c", "user.name=Longrun", "-c", "user.email=longrun@localhost"]);
        }
        let signing = self.create_root_command().args(["config", "--bool", "commit.gpgSign"]).read_optional_text()?;
        let signing_option = if may_sign && signing.as_deref() == Some("true") { "-S" } else { "--no-gpg-sign" };
        let git = git.args(["commit-tree", signing_option]).args(parents.iter().flat_map(|parent| ["-p", parent]));
        Ok(git.arg(tree).input(message).read_text()?.into())
    }

    /// Points `branch`, or a detached `HEAD`, to `new`, provided that it points to `old`. `None` is an absent ref.
    pub fn swap_branch_tip(&self, branch: Option<&str>, old: Option<&CommitId>, new: Option<&CommitId>) -> Result<()> {
        let reference = format_reference(branch);
        let old = old.map_or("", CommitId::as_str);
        let git = self.create_root_command().args(["update-ref", "-m", "longrun: deliver"]);
        match new {
            Some(new) => git.args([&reference, new.as_str(), old]).run(),
            None => git.args(["-d", &reference, old]).run(),
        }
    }

    /// Returns the commit of `branch`, or of `HEAD` for `None`.
    pub fn get_branch_tip(&self, branch: Option<&str>) -> Result<Option<CommitId>> {
        Ok(self.resolve_revision(&format_reference(branch))?.map(CommitId::from))
    }

    /// Whether `branch` is the current branch of any worktree of this repository.
    pub fn is_branch_checked_out(&self, branch: &str) -> Result<bool> {
        let worktrees = self.create_root_command().args(["worktree", "list", "--porcelain"]).read_text()?;
        Ok(worktrees.lines().any(|line| line.strip_prefix("branch refs/heads/") == Some(branch)))
    }

    pub fn is_ancestor_of_head(&self, commit: &CommitId) -> bool {
        self.create_root_command().args(["merge-base", "--is-ancestor", commit, "HEAD"]).run().is_ok()
    }
}

fn format_reference(branch: Option<&str>) -> String {
    branch.map_or_else(|| "HEAD".to_owned(), |branch| format!("refs/heads/{branch}"))
}
