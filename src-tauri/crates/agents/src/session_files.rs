//! The files that a session creates, and their removal: at its end, or by the next runner after a crash.

use std::fs;
use std::path::{Path, PathBuf};

use longrun_host::{Lock, SandboxPaths, inode};
use longrun_text::{AtPath, Result};

use crate::LaunchConfig;
use crate::claude::remove_placeholders;

const DIRECTORY_PREFIX: &str = "longrun-";
const LOCK_FILE_NAME: &str = "lock";
/// Holds the path of the project in which Claude Code's sandbox may leave placeholder files.
const PLACEHOLDER_RECORD_NAME: &str = "project";

pub(crate) struct SessionTempDirectories {
    /// Inside `LaunchConfig::state_directory`, and hidden from the sandbox.
    pub private_directory: PathBuf,
    /// The agent's `TMPDIR`, so that the system's temporary directory need not be writable.
    pub temp_directory: PathBuf,
    lock: Option<Lock>,
}

impl SessionTempDirectories {
    pub fn create(state_directory: &Path) -> Result<Self> {
        let temp_directory =
            tempfile::Builder::new().prefix(DIRECTORY_PREFIX).tempdir().at(std::env::temp_dir())?.keep();
        let private_directory = state_directory.join(temp_directory.file_name().unwrap_or_default());
        let mut directories = Self { private_directory, temp_directory, lock: None };
        inode::set_mode(&directories.temp_directory, 0o700).at(&directories.temp_directory)?;
        longrun_host::fs::create_private_directory(&directories.private_directory)?;
        directories.lock = Some(Lock::acquire(&directories.private_directory.join(LOCK_FILE_NAME))?);
        Ok(directories)
    }

    /// Returns whether the process that owns `private_directory` is alive.
    pub fn is_in_use(private_directory: &Path) -> bool {
        Lock::is_held(&private_directory.join(LOCK_FILE_NAME))
    }

    /// Resolves the policy of `config`, with the temporary directory writable and the state directory hidden.
    pub fn resolve_sandbox_paths(&self, config: &LaunchConfig) -> Result<SandboxPaths> {
        let mut policy = config.sandbox.clone();
        policy.writable_paths.push(self.temp_directory.clone());
        policy.hidden_paths.push(config.state_directory.clone());
        policy.resolve_paths(&config.working_directory, |name| config.get_variable(name))
    }

    /// Lists the environment variables that point to the temporary directory.
    pub fn list_temp_variables(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let names: &[_] = if cfg!(windows) { &["TEMP", "TMP"] } else { &["TMPDIR"] };
        names.iter().map(|&name| (name, &*self.temp_directory))
    }

    /// Makes the cleanup also remove the placeholder files that appear in `project_directory` from now on.
    pub fn track_placeholders(&self, project_directory: &Path) -> Result<()> {
        let record_path = self.private_directory.join(PLACEHOLDER_RECORD_NAME);
        fs::write(&record_path, &*project_directory.to_string_lossy()).at(&record_path)
    }
}

impl Drop for SessionTempDirectories {
    fn drop(&mut self) {
        self.lock = None;
        remove_session_files(&self.private_directory);
    }
}

/// Removes the files of a killed runner's sessions. The caller has already terminated their processes.
pub fn remove_stale_session_files(state_directory: &Path) {
    let entries = fs::read_dir(state_directory).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(DIRECTORY_PREFIX)) {
        if entry.path().join(LOCK_FILE_NAME).exists() && !SessionTempDirectories::is_in_use(&entry.path()) {
            remove_session_files(&entry.path());
        }
    }
}

/// Ignores errors, because a file that remains affects no later session.
fn remove_session_files(private_directory: &Path) {
    let record_path = private_directory.join(PLACEHOLDER_RECORD_NAME);
    if let Ok(project_directory) = fs::read_to_string(&record_path)
        && let Ok(record_metadata) = record_path.metadata()
    {
        remove_placeholders(Path::new(&project_directory), inode::get_stamp(&record_metadata).changed_at);
    }
    let _ = private_directory.file_name().map(|name| fs::remove_dir_all(std::env::temp_dir().join(name)));
    let _ = fs::remove_dir_all(private_directory);
}
