//! The file access that callers provide.

/// Read access to a project. Paths use `/`, and are absolute or project-relative as the implementation chooses.
pub trait ProjectReader {
    /// Returns the normalised form of `path`, which is relative to `directory`, or `None` if it cannot be resolved.
    fn resolve_path(&self, directory: &str, path: &str) -> Option<String>;

    /// Returns the text of the file at `path`, a value from [`Self::resolve_path`].
    fn read_file(&self, path: &str) -> Option<String>;

    /// Returns the directories below `directory` that contain a `package.json`. With the default, a workspace is
    /// found only if its directory is listed literally in the root manifest or is named after its package.
    fn list_package_directories(&self, _directory: &str) -> Vec<String> {
        Vec::new()
    }
}

/// Returns the resolved path and the text of the file `name` in `directory`.
pub(crate) fn read_file_in(reader: &dyn ProjectReader, directory: &str, name: &str) -> Option<(String, String)> {
    let path = reader.resolve_path(directory, name)?;
    let text = reader.read_file(&path)?;
    Some((path, text))
}

pub(crate) fn get_parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// Returns `directory` and each of its ancestors, ending with the empty path.
pub(crate) fn list_ancestors(directory: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(directory), |directory| (!directory.is_empty()).then(|| get_parent(directory)))
}
