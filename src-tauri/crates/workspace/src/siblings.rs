//! Gives a copy the directories outside the repository that its manifests and commands name, such as `../common`.

use std::path::Path;
use std::sync::LazyLock;

use longrun_host::inode;
use longrun_text::{AtPath, Result};
use regex::Regex;

use crate::copier::{Copier, normalize_path};

/// The files that can declare a dependency on a sibling directory.
const MANIFEST_NAMES: [&str; 8] = [
    "Cargo.toml",
    "go.mod",
    "go.work",
    "package.json",
    "pyproject.toml",
    "requirements.txt",
    "tsconfig.json",
    "Makefile",
];

static PARENT_PATH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(\.\./)+[^\s/"'.,;)][^\s/"',;)]*"#).expect("the pattern is valid"));

impl Copier {
    /// `files` and the paths in `commands` are relative to the project, which is at `prefix` in the repository.
    pub fn copy_sibling_directories(&self, prefix: &str, files: &[String], commands: &[&str]) -> Result<()> {
        let is_manifest = |path: &&Path| MANIFEST_NAMES.iter().any(|name| path.ends_with(name));
        for path in files.iter().map(Path::new).filter(is_manifest) {
            let path = Path::new(prefix).join(path);
            let text = longrun_host::fs::read_optional(&self.location.root.join(&path)).ok().flatten();
            self.copy_siblings_in_text(&path.with_file_name(""), &text.unwrap_or_default(), false)?;
        }
        commands.iter().try_for_each(|command| self.copy_siblings_in_text(Path::new(prefix), command, true))
    }

    /// The paths in `text` are relative to `directory`, which is relative to the root.
    fn copy_siblings_in_text(&self, directory: &Path, text: &str, is_required: bool) -> Result<()> {
        let location = &self.location;
        for path in PARENT_PATH.find_iter(text).map(|relative_path| directory.join(relative_path.as_str())) {
            let original = normalize_path(&location.user_root.join(&path));
            let link = normalize_path(&location.root.join(&path));
            if original.starts_with(&location.user_root) || !original.exists() {
                continue;
            }
            if location.is_mounted {
                self.cover_path(&original, is_required)?;
            } else if link.starts_with(&location.directory) && link.symlink_metadata().is_err() {
                inode::symlink(self.redirect_path(&original, is_required)?, &link).at(&link)?;
            }
        }
        Ok(())
    }
}
