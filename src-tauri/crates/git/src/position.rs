//! Detects that a checkout has switched branch, merged or rebased. It reads files only, because it runs every 50 ms.

use std::collections::BTreeSet;
use std::io::{Read, Seek, SeekFrom};

use longrun_model::{CheckoutPosition, ProjectPath};
use longrun_text::Result;

use crate::Repo;

/// One of these exists in the git directory during a merge, cherry-pick, revert, bisect or rebase.
const OPERATION_STATE_FILES: [&str; 6] =
    ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG", "rebase-merge", "rebase-apply"];

/// The beginnings of the reflog messages of commands that bring in the files of another commit.
const MOVE_MESSAGES: [&str; 7] = ["checkout:", "merge", "pull", "rebase", "cherry-pick", "revert", "commit (merge)"];

/// The git commands that write one of `MOVE_MESSAGES`.
pub const MOVE_SUBCOMMANDS: [&str; 8] =
    ["checkout", "switch", "merge", "pull", "rebase", "cherry-pick", "revert", "bisect"];

impl Repo {
    pub fn is_operation_in_progress(&self) -> bool {
        let has_file = |name: &str| self.git_dir.join(name).exists();
        // With reftable, these are not files. `MERGE_MSG` exists whenever they do, so git is rarely started.
        let has_ref = |name: &str| matches!(self.resolve_revision(name), Ok(Some(_)));
        OPERATION_STATE_FILES.into_iter().any(has_file)
            || (has_file("MERGE_MSG") && ["CHERRY_PICK_HEAD", "REVERT_HEAD"].into_iter().any(has_ref))
    }

    pub fn read_position(&self) -> Result<CheckoutPosition> {
        let reflog_length = self.git_dir.join("logs/HEAD").metadata().map_or(0, |metadata| metadata.len());
        Ok(CheckoutPosition { branch: self.read_branch()?, reflog_length })
    }

    /// Whether the checkout is no longer at `position` for another reason than a commit or a reset.
    pub fn has_moved_from(&self, position: &CheckoutPosition) -> Result<bool> {
        Ok(self.is_operation_in_progress()
            || self.read_branch()? != position.branch
            || !self.list_moves_since(position).is_empty())
    }

    /// Lists the paths that the moves since `position` have changed, and that no later move changed back.
    pub fn list_moved_paths(&self, position: &CheckoutPosition) -> Result<BTreeSet<ProjectPath>> {
        let moves = self.list_moves_since(position);
        let Some((first_commit, _)) = moves.first() else { return Ok(BTreeSet::new()) };
        let list_differences = |from: &str, to: &str| -> Result<BTreeSet<ProjectPath>> {
            let git =
                self.create_root_command().args(["diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to]);
            Ok(git.read_text()?.split_terminator('\0').map(|path| self.to_project_path(path)).collect())
        };
        let mut moved_paths = BTreeSet::new();
        for (from, to) in &moves {
            moved_paths.extend(list_differences(from, to)?);
        }
        Ok(&moved_paths & &list_differences(first_commit, "HEAD")?)
    }

    /// Whether HEAD contains every commit of `branch`, or that branch no longer exists.
    pub fn is_branch_merged(&self, branch: &str) -> Result<bool> {
        let Some(commit) = self.resolve_revision(&format!("refs/heads/{branch}"))? else { return Ok(true) };
        let git = self.create_root_command().args(["merge-base", "--is-ancestor", &commit, "HEAD"]);
        Ok(git.read_optional_text()?.is_some())
    }

    /// Returns the contents of `path` at HEAD, or `None` if HEAD has no such file.
    pub fn read_committed_file(&self, path: &ProjectPath) -> Result<Option<Vec<u8>>> {
        let object_id = self.resolve_revision(&format!("HEAD:{}", self.to_repository_path(path)))?;
        Ok(object_id.and_then(|id| self.create_root_command().args(["cat-file", "blob", &id]).read_bytes().ok()))
    }

    fn read_branch(&self) -> Result<Option<String>> {
        if self.git_dir.join("reftable").exists() {
            return self.get_current_branch();
        }
        let head = std::fs::read(self.git_dir.join("HEAD")).unwrap_or_default();
        Ok(String::from_utf8_lossy(&head).trim_end().strip_prefix("ref: refs/heads/").map(str::to_owned))
    }

    /// Returns the old and the new commit of each reflog entry after `position` that is a move.
    fn list_moves_since(&self, position: &CheckoutPosition) -> Vec<(String, String)> {
        let mut bytes = Vec::new();
        // A repository need not have a reflog.
        let _ = std::fs::File::open(self.git_dir.join("logs/HEAD")).and_then(|mut file| {
            file.seek(SeekFrom::Start(position.reflog_length))?;
            file.read_to_end(&mut bytes)
        });
        let parse_move = |line: &str| {
            let (fields, message) = line.split_once('\t')?;
            let mut ids = fields.split(' ').filter(|id| id.len() >= 40 && id.bytes().any(|digit| digit != b'0'));
            let (from, to) = ids.next().zip(ids.next())?;
            let is_move = from != to && MOVE_MESSAGES.iter().any(|prefix| message.starts_with(prefix));
            is_move.then(|| (from.to_owned(), to.to_owned()))
        };
        String::from_utf8_lossy(&bytes).lines().filter_map(parse_move).collect()
    }
}
