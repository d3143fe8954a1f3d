//! [`WrittenTests`]: test files that an agent wrote for a draft.

use std::path::{Component, Path, PathBuf};

use longrun_goal::format_check_line;
use longrun_host::fs;
use longrun_proof::{RunWorkspace, holdout};
use longrun_text::{Lang, Result};
use serde::{Deserialize, Serialize};

use super::error::WizardError;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct WrittenTests {
    pub tests: Vec<WrittenTest>,
    /// The other paths that the agent changed. Those changes are discarded.
    pub dropped: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct WrittenTest {
    pub path: String,
    pub text: String,
    /// The command that runs it. `None` for a fixture or a helper module.
    pub command: Option<String>,
    /// Hidden from the working agent, and run only in the proof.
    pub held_out: bool,
}

impl WrittenTest {
    /// Returns the criterion that runs this test.
    pub(super) fn format_check(&self, lang: Lang) -> String {
        format_check_line(lang, self.command.as_deref().unwrap_or_default(), None)
    }

    /// Stores this test as a held-out check of `workspace`. `scratch_parent` must be hidden from agents.
    pub(super) fn add_as_held_out(&self, workspace: &RunWorkspace, scratch_parent: &Path, lang: Lang) -> Result<()> {
        let directory = tempfile::tempdir_in(scratch_parent)?;
        fs::write(&self.resolve_path(directory.path())?, &self.text)?;
        holdout::add_check(workspace, Some(directory.path()), &self.format_check(lang)).map(drop)
    }

    /// Joins `path` to `root`. Rejects an absolute path, and one with `..`.
    pub(super) fn resolve_path(&self, root: &Path) -> Result<PathBuf, WizardError> {
        let is_inside = Path::new(&self.path).components().all(|component| matches!(component, Component::Normal(_)));
        if is_inside {
            Ok(root.join(&self.path))
        } else {
            Err(WizardError::TestOutsideProject { path: self.path.clone() })
        }
    }
}
