//! [`GoalFile`]: the text of a goal on disk, and of the `loop.env` in the same directory.

use std::path::{Path, PathBuf};

use longrun_host::fs;
use longrun_text::Result;

use super::error::WizardError;

pub struct GoalFile {
    pub path: PathBuf,
    /// Includes the byte-order mark, so that saving an edit preserves it.
    pub text: String,
    pub loop_env: Option<String>,
}

impl GoalFile {
    /// `path` is a run directory or a goal file. `loop.env` applies only to a file named `goal.md`.
    pub fn open(path: &Path) -> Result<Self> {
        let file = if path.is_dir() { path.join("goal.md") } else { path.to_owned() };
        if !file.exists() {
            return Err(WizardError::GoalNotFound { path: path.to_owned() }.into());
        }
        let loop_env =
            if file.ends_with("goal.md") { fs::read_optional(&file.with_file_name("loop.env"))? } else { None };
        // `read_text` validates the file and decodes UTF-16, but strips the byte-order mark.
        let decoded_text = fs::read_text(&file)?;
        Ok(Self { text: std::fs::read_to_string(&file).unwrap_or(decoded_text), loop_env, path: file })
    }
}
