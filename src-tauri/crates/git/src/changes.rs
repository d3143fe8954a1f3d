//! Compares snapshots and reads their contents.

use std::io::Read;

use longrun_model::{CommitId, ProjectPath, Snapshot};
use longrun_text::Result;
use serde::{Deserialize, Serialize};

use crate::disk::ABSENT;
use crate::import::Edit;
use crate::{Git, Snapshots, command};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Change {
    pub path: ProjectPath,
    pub kind: ChangeKind,
    /// The object id of the new contents. It is empty for a deletion.
    pub blob: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Added,
    Modified,
    Deleted,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Diff {
    pub files: Vec<FileDiff>,
    /// A unified diff.
    pub patch: String,
    /// Whether `patch` was truncated. `files` is always complete.
    pub truncated: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct FileDiff {
    pub path: ProjectPath,
    pub kind: ChangeKind,
    pub added: u32,
    pub removed: u32,
    pub binary: bool,
}

/// One record of git's raw diff format. `path` is relative to the repository root.
#[derive(Debug, Clone)]
pub(crate) struct Delta {
    pub path: String,
    pub old_mode: u32,
    pub old_blob: String,
    pub mode: u32,
    pub blob: String,
}

impl Delta {
    fn get_kind(&self) -> ChangeKind {
        match (self.old_mode, self.mode) {
            (ABSENT, _) => ChangeKind::Added,
            (_, ABSENT) => ChangeKind::Deleted,
            _ => ChangeKind::Modified,
        }
    }

    pub fn is_change(&self) -> bool {
        (self.mode, &self.blob) != (self.old_mode, &self.old_blob)
    }

    pub fn to_edit(&self) -> Edit<'_> {
        Edit::Set { path: &self.path, mode: self.mode, blob: &self.blob }
    }

    /// Parses the raw records at the start of `fields`, and leaves the remaining fields unconsumed.
    pub fn parse_raw_records<'a>(fields: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>) -> Vec<Self> {
        let parse_record = || {
            let mut columns = fields.next_if(|field| field.starts_with(':'))?[1..].split(' ');
            let mut parse_mode = || u32::from_str_radix(columns.next()?, 8).ok();
            let old_mode = parse_mode()?;
            let mode = parse_mode()?;
            let old_blob = columns.next()?.to_owned();
            let blob = columns.next()?.to_owned();
            Some(Self { path: fields.next()?.to_owned(), old_mode, old_blob, mode, blob })
        };
        std::iter::from_fn(parse_record).collect()
    }
}

impl Snapshots {
    /// Compares two trees or commits, of the store or the repository. `from` and `to` are object ids, and not refs.
    pub(crate) fn list_deltas(&self, from: &str, to: &str) -> Result<Vec<Delta>> {
        let deltas = match self.delta_cache.find_deltas(from, to) {
            Some(deltas) => deltas,
            None => {
                let raw = self.create_diff_tree_command().args(["-z", "--raw", from, to]).read_text()?;
                Delta::parse_raw_records(&mut raw.split('\0').peekable())
            }
        };
        self.delta_cache.insert_deltas(from, to, &deltas);
        Ok(deltas)
    }

    /// `GIT_INDEX_FILE` names a missing file: `diff-tree` needs no index, but would spend most of its time loading one.
    fn create_diff_tree_command(&self) -> Git {
        let git = self.create_plumbing_command().env("GIT_INDEX_FILE", self.store.directory.join("no-index"));
        git.args(["diff-tree", "-r", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"])
    }

    pub fn list_changes(&self, from: &Snapshot, to: &Snapshot) -> Result<Vec<Change>> {
        let to_change = |delta: Delta| Change {
            path: self.repo.to_project_path(&delta.path),
            kind: delta.get_kind(),
            blob: if delta.mode == ABSENT { String::new() } else { delta.blob },
        };
        Ok(self.list_deltas(&from.tree, &to.tree)?.into_iter().map(to_change).collect())
    }

    /// Returns the changed files and at most `max_bytes` of their patch.
    pub fn compute_diff(&self, from: &Snapshot, to: &Snapshot, max_bytes: usize) -> Result<Diff> {
        self.compute_diff_for_paths(from, to, &[], max_bytes)
    }

    /// Like [`Self::compute_diff`], restricted to the files and directories in `paths`. An empty list selects all.
    pub fn compute_diff_for_paths(
        &self,
        from: &Snapshot,
        to: &Snapshot,
        paths: &[ProjectPath],
        max_bytes: usize,
    ) -> Result<Diff> {
        let paths: Vec<String> = paths.iter().map(|path| self.repo.to_repository_path(path)).collect();
        let (from, _) = self.replace_pruned_files(from)?;
        let (to, _) = self.replace_pruned_files(to)?;
        let create_command = |options: &[&str]| {
            let git = self.create_diff_tree_command().args(options).args([&from.tree, &to.tree, "--"]);
            paths.iter().fold(git, |git, path| git.path_arg(path))
        };
        let numstat = create_command(&["-z", "--raw", "--numstat"]);
        let patch = create_command(&["--patch"]);
        let (numstat, patch) = rayon::join(|| numstat.read_text(), || read_truncated_output(patch, max_bytes));
        let numstat = numstat?;
        let (patch, truncated) = patch?;
        let mut fields = numstat.split('\0').peekable();
        let to_file_diff = |(delta, counts): (Delta, &str)| {
            let mut counts = counts.split('\t').map(|count| count.parse().ok());
            let added = counts.next().flatten();
            let removed = counts.next().flatten();
            let path = self.repo.to_project_path(&delta.path);
            let kind = delta.get_kind();
            let binary = added.is_none();
            FileDiff { path, kind, added: added.unwrap_or(0), removed: removed.unwrap_or(0), binary }
        };
        let files = Delta::parse_raw_records(&mut fields).into_iter().zip(fields).map(to_file_diff).collect();
        Ok(Diff { files, patch, truncated })
    }

    /// Returns `base` with those changes from `base` to `top` whose path satisfies `is_included`.
    pub fn apply_filtered_changes(
        &self,
        base: &Snapshot,
        top: &Snapshot,
        is_included: impl Fn(&ProjectPath) -> bool,
    ) -> Result<Snapshot> {
        let deltas = self.list_deltas(&base.tree, &top.tree)?;
        let edits: Vec<Edit> = deltas
            .iter()
            .filter(|delta| is_included(&self.repo.to_project_path(&delta.path)))
            .map(Delta::to_edit)
            .collect();
        if edits.len() == deltas.len() {
            return Ok(top.clone());
        }
        let label = format!("allowed-{}", top.commit.get(..10).unwrap_or_default());
        self.store_snapshot(&label, self.get_parent_commit(top)?.as_deref(), &base.tree, &edits)
    }

    /// Returns the commit that was checked out when `snapshot` was taken.
    pub fn get_parent_commit(&self, snapshot: &Snapshot) -> Result<Option<CommitId>> {
        Ok(self.resolve_revision(&format!("{}^", snapshot.commit))?.map(CommitId::from))
    }

    /// Returns the contents of `path` in `snapshot`, or `None` if it has no such file.
    pub fn read_file(&self, snapshot: &Snapshot, path: &ProjectPath) -> Result<Option<Vec<u8>>> {
        let blob = self.resolve_revision(&format!("{}:{}", snapshot.tree, self.repo.to_repository_path(path)))?;
        blob.map(|blob| self.read_blob(&blob)).transpose()
    }

    pub(crate) fn read_blob(&self, blob: &str) -> Result<Vec<u8>> {
        self.create_plumbing_command().args(["cat-file", "blob", blob]).read_bytes()
    }

    pub fn list_files(&self, snapshot: &Snapshot) -> Result<Vec<ProjectPath>> {
        let deltas = self.list_deltas(self.repo.get_empty_tree_id(), &snapshot.tree)?;
        Ok(deltas.iter().map(|delta| self.repo.to_project_path(&delta.path)).collect())
    }
}

/// Returns the complete lines in the first `max_bytes` of the output of `git`, and whether it was truncated.
fn read_truncated_output(git: Git, max_bytes: usize) -> Result<(String, bool)> {
    if max_bytes == 0 {
        return Ok((String::new(), true));
    }
    let mut child = git.spawn()?;
    let mut bytes = Vec::new();
    if let Some(stdout) = child.stdout.take() {
        stdout.take((max_bytes as u64).saturating_add(1)).read_to_end(&mut bytes)?;
    }
    let truncated = bytes.len() > max_bytes;
    if truncated {
        bytes.truncate(bytes[..max_bytes].iter().rposition(|&byte| byte == b'\n').map_or(0, |index| index + 1));
        child.kill()?;
        child.wait()?;
    } else {
        command::check_exit_status(child.wait_with_output()?)?;
    }
    Ok((String::from_utf8_lossy(&bytes).into_owned(), truncated))
}
