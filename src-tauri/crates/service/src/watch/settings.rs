//! [`WatchSettings`]: desktop notifications and search roots.

use std::path::{Path, PathBuf};

use longrun_model::WatchSettings;
use longrun_text::{AtPath, Result};

use super::error::WatchError;
use crate::Service;

impl Service {
    pub fn get_watch_settings(&self) -> Result<WatchSettings> {
        self.ledger.get_watch_settings()
    }

    /// Stores the settings, and returns them as stored. Each newly added root must be an existing directory.
    pub fn set_watch_settings(&self, mut settings: WatchSettings) -> Result<WatchSettings> {
        let stored_roots = self.get_watch_settings()?.roots;
        let resolve = |root: PathBuf| {
            if stored_roots.contains(&root) { Ok(root) } else { resolve_root(&self.dirs.expand_home(root)) }
        };
        settings.roots = settings.roots.into_iter().map(resolve).collect::<Result<_>>()?;
        self.ledger.set_watch_settings(&settings)?;
        self.get_watch_settings()
    }
}

/// Canonicalises `path`, which must be a directory.
pub(super) fn resolve_root(path: &Path) -> Result<PathBuf> {
    let root = dunce::canonicalize(path).at(path)?;
    if root.is_dir() { Ok(root) } else { Err(WatchError::NotADirectory { path: path.to_owned() }.into()) }
}
