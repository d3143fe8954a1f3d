//! [`RunWorkspace`], the locations of a run: its repository, its run directory and its data directory.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use longrun_git::Repo;
use longrun_host::SandboxPolicy;
use longrun_model::CommandOutput;
use longrun_text::{Error, Result};
pub(crate) use longrun_workspace::to_slash_path;
use longrun_workspace::{HOME_PREFIXES, Redirection};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::blob_store::BlobStore;
use crate::error::ProofError;
use crate::guard::SealViolation;
use crate::paths;
use crate::seal::GOAL_FILES;
use crate::tree::FileTree;

/// Reuse one value for a whole run, because it caches the hashes of unchanged files.
#[derive(Clone)]
pub struct RunWorkspace {
    pub repo: Repo,
    pub project: PathBuf,
    pub run_directory: PathBuf,
    /// This run's private directory, outside the project.
    pub data_directory: PathBuf,
    /// The policy of every command that runs in `project`. A copy replaces its `mounts`.
    pub sandbox: SandboxPolicy,
    /// The root of the user's checkout. It differs from `repo.root` in a run's workspace.
    pub user_root: PathBuf,
    /// Makes commands see `repo.root` where they expect `user_root`. `sandbox` includes it.
    pub redirection: Redirection,
    pub(crate) tree: FileTree,
    /// The violations that the guard last found and has not reverted, by seal id.
    pub(crate) cached_violations: Arc<Mutex<HashMap<String, Vec<SealViolation>>>>,
    /// The output of each test command that has run in `project` since its files last changed.
    pub(crate) cached_outputs: Arc<Mutex<HashMap<String, CommandOutput>>>,
}

impl RunWorkspace {
    pub fn new(
        repo: Repo,
        project: impl Into<PathBuf>,
        run_directory: impl Into<PathBuf>,
        data_directory: impl Into<PathBuf>,
    ) -> Self {
        let project = project.into();
        Self {
            tree: FileTree::new(&project),
            cached_violations: Arc::default(),
            cached_outputs: Arc::default(),
            sandbox: SandboxPolicy::unrestricted(),
            user_root: repo.root.clone(),
            redirection: Redirection::default(),
            repo,
            project,
            run_directory: run_directory.into(),
            data_directory: data_directory.into(),
        }
    }

    /// Returns the project directory in the user's checkout.
    pub(crate) fn get_user_project(&self) -> PathBuf {
        self.user_root.join(&self.repo.prefix).components().collect()
    }

    /// Deletes the scratch copies that a killed process left.
    pub fn remove_abandoned_copies(&self) -> Result<()> {
        longrun_workspace::remove_abandoned_directories(&self.get_copies_directory())
    }

    pub fn get_copies_directory(&self) -> PathBuf {
        self.data_directory.join("copies")
    }

    /// Returns `run_directory` relative to the project, or as an absolute path if it is outside the project.
    pub fn get_relative_run_directory(&self) -> String {
        to_slash_path(self.run_directory.strip_prefix(&self.project).unwrap_or(&self.run_directory))
    }

    /// Call this whenever the project may have changed, so that its test commands run again.
    pub fn clear_cached_outputs(&self) {
        self.cached_outputs.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    pub fn is_goal_file(&self, path: &str) -> bool {
        GOAL_FILES.iter().any(|name| self.get_run_file_path(name) == path)
    }

    pub(crate) fn get_run_file_path(&self, name: &str) -> String {
        format!("{}/{name}", self.get_relative_run_directory()).trim_start_matches("./").to_owned()
    }

    /// Converts `argument`, of a command that runs in `directory`, to a project path.
    ///
    /// Returns `None` if it is outside the repository or contains a variable.
    pub(crate) fn resolve_path(&self, directory: &str, argument: &str) -> Option<String> {
        let expanded = expand_home(argument.strip_prefix("$PWD/").unwrap_or(argument));
        let path =
            match expanded.strip_prefix(&self.project).or_else(|_| expanded.strip_prefix(self.get_user_project())) {
                Ok(relative_path) => paths::join("", &to_slash_path(relative_path)),
                Err(_) if expanded.has_root() => return None,
                Err(_) => paths::join(directory, &to_slash_path(&expanded)),
            };
        (paths::count_parent_components(&path) <= self.get_project_depth() && !path.contains('$')).then_some(path)
    }

    /// Converts the `target` of the symlink at `link_path` to a project path. Returns `None` outside the repository.
    pub(crate) fn resolve_link_target(&self, link_path: &str, target: &Path) -> Option<String> {
        self.resolve_path(paths::parent(link_path), &target.to_string_lossy())
    }

    /// Returns the number of directory levels between the repository root and the project.
    pub(crate) fn get_project_depth(&self) -> usize {
        self.repo.prefix.matches('/').count()
    }

    pub(crate) fn open_blob_store(&self) -> BlobStore {
        BlobStore::new(self.data_directory.join("vault"))
    }

    /// Reads the file `name` in the data directory. Returns `None` if it does not exist.
    pub(crate) fn load_json<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let path = self.data_directory.join(name);
        let Ok(bytes) = std::fs::read(&path) else { return Ok(None) };
        Ok(serde_json::from_slice(&bytes).map_err(|source| ProofError::InvalidStateFile { path, source })?)
    }

    pub(crate) fn save_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        longrun_host::fs::create_private_directory(&self.data_directory)?;
        longrun_host::fs::write(&self.data_directory.join(name), serde_json::to_vec(value).map_err(Error::internal)?)
    }
}

/// Expands a leading `~` or `$HOME`, as the shell that runs a check will.
pub(crate) fn expand_home(argument: &str) -> PathBuf {
    let suffix = HOME_PREFIXES.iter().find_map(|prefix| argument.strip_prefix(prefix));
    suffix.zip(std::env::var_os("HOME")).map_or_else(|| argument.into(), |(suffix, home)| Path::new(&home).join(suffix))
}
