//! [`Repo`] locates the repository that contains a project, and reads its refs.

use std::path::{Path, PathBuf};

use longrun_model::{CommitId, ProjectPath};
use longrun_text::{AtPath, Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};

use crate::{Git, GitError, disk, paths};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repo {
    /// The root of the working tree.
    pub root: PathBuf,
    /// The project's path relative to `root`. It is empty or ends in `/`.
    pub prefix: String,
    /// The git directory of this worktree.
    pub git_dir: PathBuf,
    /// The git directory that all worktrees share.
    pub common_dir: PathBuf,
    /// `sha1` or `sha256`.
    pub(crate) object_format: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GitRef {
    /// The full name, such as `refs/heads/main`.
    pub name: String,
    pub target: String,
}

/// Whether `directory` has a `.git` directory with `HEAD`, or a `.git` file that points to one.
///
/// [`Repo::discover`] asks git, and is the authority. This test is for the hook, which has no time to spawn git, and
/// for a repository that a killed sandbox has left unreadable to git.
pub fn is_repository_root(directory: &Path) -> bool {
    let path = directory.join(".git");
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => path.join("HEAD").exists(),
        Ok(metadata) => {
            metadata.is_file() && longrun_host::fs::read_text(&path).is_ok_and(|text| text.starts_with("gitdir: "))
        }
        Err(_) => false,
    }
}

impl Repo {
    pub fn discover(project: &Path) -> Result<Self> {
        let project = dunce::canonicalize(project).at(project)?;
        let not_a_repository = || Error::from(GitError::NotARepository { path: project.clone() });
        let options = ["--show-toplevel", "--git-dir", "--git-common-dir", "--show-object-format", "--show-prefix"];
        let output = Git::new(&project).args(["rev-parse", "--path-format=absolute"]).args(options).read_text();
        let output = output.map_err(|error| match error.downcast_ref() {
            Some(GitError::CommandFailed { stderr, .. })
                if stderr.contains("not a git repository") || stderr.contains("must be run in a work tree") =>
            {
                not_a_repository()
            }
            _ => error.with_kind(ErrorKind::Input),
        })?;
        let mut lines = output.lines();
        let mut next_directory = || {
            let path = disk::resolve_path(&project, lines.next().unwrap_or_default());
            dunce::canonicalize(&path).at(path)
        };
        let root = next_directory()?;
        let git_dir = next_directory()?;
        let common_dir = next_directory()?;
        if !project.starts_with(&root) {
            return Err(not_a_repository());
        }
        let mut next_line = || lines.next().unwrap_or_default().to_owned();
        Ok(Self { root, git_dir, common_dir, object_format: next_line(), prefix: next_line() })
    }

    pub fn get_project_directory(&self) -> PathBuf {
        disk::resolve_path(&self.root, self.prefix.trim_end_matches('/')).components().collect()
    }

    /// Creates a git command that runs in the project directory, without hooks, fsmonitor or replacement objects.
    pub fn create_command(&self) -> Git {
        self.create_command_in(&self.get_project_directory())
    }

    /// Returns the commit at HEAD, or `None` before the first commit.
    pub fn get_head_commit(&self) -> Result<Option<CommitId>> {
        Ok(self.resolve_revision("HEAD")?.map(CommitId::from))
    }

    /// Returns the checked-out branch, or `None` if HEAD is detached.
    pub fn get_current_branch(&self) -> Result<Option<String>> {
        self.create_root_command().args(["symbolic-ref", "--quiet", "--short", "HEAD"]).read_optional_text()
    }

    /// Returns the object id of `revision`, or `None` if it does not resolve.
    pub fn resolve_revision(&self, revision: &str) -> Result<Option<String>> {
        self.create_root_command()
            .args(["rev-parse", "--quiet", "--verify", "--end-of-options", revision])
            .read_optional_text()
    }

    pub fn has_commit(&self, commit: &str) -> bool {
        self.resolve_revision(&format!("{commit}^{{commit}}")).is_ok_and(|commit| commit.is_some())
    }

    /// Identifies the git directory on this machine. The value survives a rename, but not a copy or a new clone.
    pub fn get_identity(&self) -> Option<String> {
        self.common_dir.metadata().ok().as_ref().map(longrun_host::inode::get_identity)
    }

    pub fn get_object_format(&self) -> &str {
        &self.object_format
    }

    pub fn get_object_directory(&self) -> PathBuf {
        self.common_dir.join("objects")
    }

    /// Lists branches, tags and remote-tracking branches.
    pub fn list_refs(&self) -> Result<Vec<GitRef>> {
        self.list_refs_under(&["refs/heads/", "refs/tags/", "refs/remotes/"])
    }

    /// Returns a valid, unused branch name derived from `preferred_name`.
    pub fn find_unused_branch_name(&self, preferred_name: &str) -> Result<String> {
        let branches = self.list_refs_under(&["refs/heads/"])?;
        let is_unused =
            |name: &String| !branches.iter().any(|reference| reference.name.strip_prefix("refs/heads/") == Some(name));
        let mut preferred_name = preferred_name
            .replace(|character: char| !character.is_alphanumeric() && !matches!(character, '/' | '_'), "-");
        if paths::list_ancestors(&preferred_name).any(|directory| !is_unused(&directory.to_owned())) {
            preferred_name = preferred_name.replace('/', "-");
        }
        let numbered_names = (2..).map(|number| format!("{preferred_name}-{number}"));
        Ok(std::iter::once(preferred_name.clone()).chain(numbered_names).find(is_unused).unwrap_or_default())
    }

    pub(crate) fn list_refs_under(&self, prefixes: &[&str]) -> Result<Vec<GitRef>> {
        let output = self
            .create_root_command()
            .args(["for-each-ref", "--format=%(objectname) %(refname)"])
            .args(prefixes)
            .read_text()?;
        let pairs = output.lines().filter_map(|line| line.split_once(' '));
        Ok(pairs.map(|(target, name)| GitRef { name: name.into(), target: target.into() }).collect())
    }

    pub(crate) fn create_root_command(&self) -> Git {
        self.create_command_in(&self.root)
    }

    fn create_command_in(&self, directory: &Path) -> Git {
        Git::new(directory).env("GIT_DIR", &self.git_dir).env("GIT_WORK_TREE", &self.root)
    }

    /// Returns the id of the empty tree, which is the base of a diff before the first commit.
    pub(crate) fn get_empty_tree_id(&self) -> &'static str {
        match self.object_format.as_str() {
            "sha256" => "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
            _ => "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
        }
    }

    pub(crate) fn resolve_path(&self, repository_path: &str) -> PathBuf {
        disk::resolve_path(&self.root, repository_path)
    }

    pub(crate) fn to_project_path(&self, repository_path: &str) -> ProjectPath {
        paths::to_project_path(&self.prefix, repository_path).into()
    }

    pub(crate) fn to_repository_path(&self, path: &str) -> String {
        paths::to_repository_path(&self.prefix, path)
    }
}
