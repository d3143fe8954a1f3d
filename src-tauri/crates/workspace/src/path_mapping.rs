//! [`PathMapping`] replaces the project's path with a copy's, where the copy cannot be mounted at the project's path.

use std::fs;
use std::path::Path;

use longrun_text::{AtPath, Result};

/// The prefixes by which a shell command refers to the home directory.
pub const HOME_PREFIXES: [&str; 3] = ["~/", "$HOME/", "${HOME}/"];
/// Python imports this at startup, after it has processed the `.pth` files of any environment.
const SITECUSTOMIZE: &str = include_str!("sitecustomize.py");
const MAX_REWRITTEN_FILE_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone)]
pub struct PathMapping {
    /// Each spelling of each root that the copy replaces. The first is the absolute path of the user's.
    pub original_roots: Vec<String>,
    pub copy_root: String,
}

impl PathMapping {
    pub(crate) fn new(roots: &[&Path], copy_root: &Path) -> Self {
        let mut original_roots = Vec::new();
        for root in roots {
            original_roots.push(to_slash_path(root));
            let home_suffix = std::env::var_os("HOME").and_then(|home| root.strip_prefix(home).ok().map(to_slash_path));
            if let Some(suffix) = home_suffix.filter(|suffix| !suffix.is_empty()) {
                original_roots.extend(HOME_PREFIXES.map(|prefix| format!("{prefix}{suffix}")));
            }
            original_roots.extend(cfg!(windows).then(|| root.display().to_string()));
        }
        Self { original_roots, copy_root: to_slash_path(copy_root) }
    }

    /// Replaces each path of the original in `text` with the path of the copy.
    pub fn rewrite_text(&self, text: &str) -> String {
        let is_name_character = |character: char| character.is_alphanumeric() || "_-.".contains(character);
        let is_original_root = |(offset, root): &(usize, &str)| {
            !text[..*offset].ends_with(is_name_character)
                && !text[offset + root.len()..].starts_with(is_name_character)
                && !text[*offset..].starts_with(&self.copy_root)
        };
        let all_matches = self.original_roots.iter().flat_map(|root| text.match_indices(root.as_str()));
        let mut matches: Vec<_> = all_matches.filter(is_original_root).collect();
        matches.sort_unstable();
        let mut rewritten = String::new();
        let mut end = 0;
        for (offset, root) in matches {
            if offset >= end {
                rewritten.extend([&text[end..offset], &self.copy_root]);
                end = offset + root.len();
            }
        }
        rewritten + &text[end..]
    }

    /// Restores the user's paths in a command's output, which makes it comparable with the output in another copy.
    pub fn restore_text(&self, text: &str) -> String {
        text.replace(&self.copy_root, &self.original_roots[0])
    }

    /// Rewrites a text file, and keeps its modification time. A change of length would corrupt a binary file.
    pub fn rewrite_file(&self, path: &Path) -> Result<()> {
        let is_small_file = |metadata: &fs::Metadata| metadata.is_file() && metadata.len() < MAX_REWRITTEN_FILE_BYTES;
        let Some(metadata) = path.symlink_metadata().ok().filter(is_small_file) else { return Ok(()) };
        let Some(bytes) = fs::read(path).ok().filter(|bytes| !bytes.contains(&0)) else { return Ok(()) };
        let mut rewritten = Vec::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            rewritten.extend(self.rewrite_text(chunk.valid()).as_bytes());
            rewritten.extend(chunk.invalid());
        }
        if rewritten != bytes {
            longrun_host::fs::write(path, rewritten)?;
            crate::copier::set_modified_time(path, metadata.modified().at(path)?);
        }
        Ok(())
    }

    /// Writes the Python module that redirects editable installs, even those of an environment outside the project.
    pub(crate) fn write_python_hook(&self, directory: &Path) -> Result<()> {
        let roots =
            [&self.original_roots[0], &self.copy_root].map(|root| root.replace('/', std::path::MAIN_SEPARATOR_STR));
        let hook = format!("ORIGINAL_ROOT, COPY_ROOT = {}\n{SITECUSTOMIZE}", serde_json::json!(roots));
        longrun_host::fs::write(&directory.join("sitecustomize.py"), hook)
    }

    /// Lists the variables of this process that name the original, rewritten, and a `PYTHONPATH` with the hook.
    pub(crate) fn list_variables(&self, hook_directory: &Path) -> Vec<(String, String)> {
        let mut variables: Vec<(String, String)> = std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
            .filter(|(name, _)| !matches!(name.as_str(), "HOME" | "PWD" | "OLDPWD" | "_" | "PYTHONPATH"))
            .filter_map(|(name, value)| Some((name, Some(self.rewrite_text(&value)).filter(|new| *new != value)?)))
            .collect();
        let inherited_path = self.rewrite_text(&std::env::var("PYTHONPATH").unwrap_or_default());
        let inherited_directories = std::env::split_paths(&inherited_path).filter(|_| !inherited_path.is_empty());
        if let Ok(path) = std::env::join_paths([hook_directory.to_owned()].into_iter().chain(inherited_directories)) {
            variables.push(("PYTHONPATH".into(), path.to_string_lossy().into_owned()));
        }
        variables
    }
}

/// Returns whether an installer writes absolute paths into the dependency file at `path`.
pub fn may_contain_project_path(path: &Path) -> bool {
    let text = path.to_string_lossy();
    path.parent().is_some_and(|parent| ["bin", ".bin", "Scripts"].iter().any(|name| parent.ends_with(name)))
        || [".pth", ".egg-link", ".cfg", "direct_url.json", ".modules.yaml"].iter().any(|suffix| text.ends_with(suffix))
        || text.contains("editable")
}

pub fn to_slash_path(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
