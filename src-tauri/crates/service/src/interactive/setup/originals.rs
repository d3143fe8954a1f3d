//! [`OriginalStore`]: the text of each file before `setup` changed it, so that an undo restores the same bytes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use longrun_host::{Dirs, fs};
use longrun_text::Result;
use serde::{Deserialize, Serialize};

use super::config_file::{read_exact_text, strip_byte_order_mark};
use super::target::Target;

#[derive(Clone)]
pub(super) struct OriginalStore {
    path: PathBuf,
    backups: BTreeMap<PathBuf, FileBackup>,
}

/// In both fields, `None` means that the file does not exist.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct FileBackup {
    pub original: Option<String>,
    /// The text that `setup` wrote.
    pub written: Option<String>,
}

impl OriginalStore {
    pub fn load(dirs: &Dirs) -> Result<Self> {
        let path = dirs.data.join("setup.json");
        let parsed = read_exact_text(&path)?.map(|text| serde_json::from_str(&text)).transpose();
        // Without backups, an undo still recognises Longrun's components by their contents.
        let backups = parsed.unwrap_or_else(|error| {
            tracing::warn!("ignoring the damaged file {}: {:?} error", path.display(), error.classify());
            None
        });
        Ok(Self { path, backups: backups.unwrap_or_default() })
    }

    /// Returns the text that an undo should leave: the backup, or `current_text` without Longrun's components if the
    /// user has edited the file since `setup`. `None` means no file.
    pub fn compute_original_text(&self, target: &Target, current_text: Option<&str>) -> Result<Option<String>> {
        let Some(current_text) = current_text else { return Ok(None) };
        let backup = self.backups.get(&target.path);
        if let Some(backup) = backup.filter(|backup| backup.written.as_deref() == Some(current_text)) {
            return Ok(backup.original.clone());
        }
        let original_text = backup.map(|backup| strip_byte_order_mark(backup.original.as_deref().unwrap_or("")));
        let remainder =
            target.transform_text(current_text, |component, text| component.remove_from(text, original_text))?;
        let is_blank = remainder.chars().all(|character| character.is_whitespace() || "{}".contains(character));
        let held_only_components = remainder != current_text && is_blank;
        let existed_before_setup = backup.is_some_and(|backup| backup.original.is_some());
        Ok((existed_before_setup || !held_only_components).then_some(remainder))
    }

    pub fn insert_backup(&mut self, path: &Path, backup: FileBackup) -> Result<()> {
        self.backups.insert(path.to_owned(), backup);
        self.save()
    }

    pub fn remove_backup(&mut self, path: &Path) -> Result<()> {
        self.backups.remove(path);
        self.save()
    }

    pub fn save(&self) -> Result<()> {
        // Creates the file with owner-only permissions, because the agents' settings can contain API keys.
        fs::open_private_file(&self.path)?;
        fs::write(&self.path, serde_json::to_vec(&self.backups).map_err(std::io::Error::from)?)
    }
}
