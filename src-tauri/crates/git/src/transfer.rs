//! Gives access to the objects of a run's store and of its repository together, and copies objects between them.

use std::path::{Path, PathBuf};

use longrun_host::fs;
use longrun_model::Snapshot;
use longrun_text::Result;

use crate::store::{ObjectStore, add_alternates, write_pack};
use crate::{Git, Repo, Snapshots};

/// Names the commit that was checked out at the run's first snapshot. It is empty if there was no commit.
pub(crate) const BASE_COMMIT_FILE: &str = "base-commit";
/// Names the commit up to which [`Snapshots::preserve_commits`] has copied.
const PRESERVED_COMMIT_FILE: &str = "preserved-commit";
/// Bounds the copy after a switch to a branch with an unrelated history.
const MAX_PRESERVED_COMMIT_COUNT: usize = 20_000;

impl Snapshots {
    /// Creates a git command, at the repository root, that has the repository's refs and configuration, reads the
    /// objects of both the store and the repository, and writes new objects to the store.
    ///
    /// It must not update a ref or the repository's index, which would then name objects that the repository lacks.
    /// Call [`Self::copy_commit_to`] first, and update the ref with a command of [`Repo`].
    pub fn create_plumbing_command(&self) -> Git {
        let git = self.repo.create_root_command().env("GIT_OBJECT_DIRECTORY", self.store.get_object_directory());
        add_alternates(git, &[self.repo.get_object_directory()])
    }

    /// Returns the object directories of the store and of the repository, in that order.
    pub fn list_object_directories(&self) -> [PathBuf; 2] {
        [self.store.get_object_directory(), self.repo.get_object_directory()]
    }

    /// Like [`Repo::resolve_revision`], for the objects of both the store and the repository.
    pub fn resolve_revision(&self, revision: &str) -> Result<Option<String>> {
        let git = self.create_plumbing_command().args(["rev-parse", "--quiet", "--verify", "--end-of-options"]);
        git.path_arg(revision).read_optional_text()
    }

    /// Whether the store or the repository has `commit` with its tree.
    pub fn has_commit(&self, commit: &str) -> Result<bool> {
        let git = self.create_plumbing_command().args(["cat-file", "--batch-check=%(objecttype)"]);
        Ok(git.input(format!("{commit}^{{tree}}\n")).read_text()? == "tree")
    }

    /// Copies `commit` and its ancestors to `target`, except for what the branches and tags of `target` already have.
    /// It updates no ref.
    pub fn copy_commit_to(&self, target: &Repo, commit: &str) -> Result<()> {
        let shallow_commits = fs::read_optional(&self.repo.common_dir.join("shallow"))?.unwrap_or_default();
        let mut revisions: String = shallow_commits.lines().map(|commit| format!("--shallow {commit}\n")).collect();
        revisions.extend([commit, "\n"]);
        let tips = target.list_refs()?.into_iter().map(|reference| reference.target);
        revisions.extend(tips.chain(target.get_head_commit()?.map(String::from)).map(|tip| format!("^{tip}\n")));
        let git = add_alternates(target.create_root_command(), &self.list_object_directories());
        write_pack(git, &target.get_object_directory(), revisions)
    }

    /// Copies to the store the commits of HEAD that were made since the run's first snapshot, so that they outlive
    /// this repository.
    pub fn preserve_commits(&self) -> Result<()> {
        let Some(head) = self.repo.get_head_commit()? else { return Ok(()) };
        let mut stored_commits = Vec::from_iter(self.store.read_commit_file(BASE_COMMIT_FILE)?);
        stored_commits.extend(self.store.read_commit_file(PRESERVED_COMMIT_FILE)?);
        if stored_commits.iter().any(|commit| *commit == *head) {
            return Ok(());
        }
        let new_commits = self.list_commits(&head, &stored_commits)?;
        let commits: Vec<&str> = new_commits.lines().chain([head.as_str()]).collect();
        let stored_trees: Vec<String> = stored_commits.iter().map(|commit| format!("{commit}^{{tree}}")).collect();
        self.store.copy_objects(&[self.repo.get_object_directory()], &commits, &[], &stored_trees)?;
        self.store.write_commit_file(PRESERVED_COMMIT_FILE, Some(&head))
    }

    /// Copies `snapshots` from the store of another run, with the commits that this run made up to `head`.
    pub fn copy_snapshots_from(&self, source: &Self, snapshots: &[&Snapshot], head: Option<&str>) -> Result<()> {
        let base_commit = source.store.read_commit_file(BASE_COMMIT_FILE)?;
        let history = head.map(|head| source.list_commits(head, base_commit.as_slice())).transpose()?;
        let mut commits: Vec<String> = history.iter().flat_map(|text| text.lines()).map(str::to_owned).collect();
        commits.extend(head.map(str::to_owned).into_iter().chain(base_commit.clone()));
        for snapshot in snapshots {
            commits.push(snapshot.commit.to_string());
            if let Some(parent) = source.get_parent_commit(snapshot)?
                && source.has_commit(&parent)?
            {
                commits.push(parent.into());
            }
        }
        let commits: Vec<&str> = commits.iter().map(String::as_str).collect();
        self.store.copy_objects(&source.list_object_directories(), &commits, &[], &[])?;
        self.permissions.copy_from(&source.permissions)?;
        self.store.write_commit_file(BASE_COMMIT_FILE, base_commit.as_deref())
    }

    /// Lists `tip` and its ancestors, one on each line, without the commits that `excluded_tips` have.
    fn list_commits(&self, tip: &str, excluded_tips: &[String]) -> Result<String> {
        let git = self.create_plumbing_command().args(["rev-list", "--ignore-missing"]);
        git.arg(format!("--max-count={MAX_PRESERVED_COMMIT_COUNT}"))
            .args([tip, "--not"])
            .args(excluded_tips)
            .read_text()
    }
}

/// Whether the store in `state_directory` has `snapshot`. It needs no repository and creates no store.
pub fn is_snapshot_stored(state_directory: &Path, snapshot: &Snapshot) -> bool {
    ObjectStore::find_object_directory(state_directory).is_some_and(|objects| {
        let git = Git::new(state_directory).env("GIT_DIR", objects.with_file_name(""));
        git.args(["cat-file", "-e", &snapshot.commit]).run().is_ok()
    })
}
