//! [`ProjectPath`], and the one definition of "inside a directory".

use std::path::Path;

longrun_goal::define_string_type! {
    /// A path relative to the project directory, with `/` separators. The empty path is the project itself. Where the
    /// project is a subdirectory of its repository, a path beside it starts with `../`.
    ProjectPath
}

/// The number of paths that [`format_path_list`] prints before it only counts the rest.
const MAX_LISTED_PATH_COUNT: usize = 12;

impl ProjectPath {
    /// Converts a relative file system path, replacing the platform's separators.
    pub fn from_relative(path: &Path) -> Self {
        let components: Vec<_> = path.iter().map(|component| component.to_string_lossy()).collect();
        Self::new(components.join("/"))
    }

    #[must_use]
    pub fn join(&self, name: &str) -> Self {
        match self.trim_end_matches('/') {
            "" => Self::new(name),
            directory => Self::new(format!("{directory}/{name}")),
        }
    }

    /// Whether this path equals `directory` or lies below it.
    pub fn is_within(&self, directory: &str) -> bool {
        is_within(self, directory)
    }

    pub fn is_outside_project(&self) -> bool {
        self.is_within("..")
    }
}

impl AsRef<Path> for ProjectPath {
    fn as_ref(&self) -> &Path {
        Path::new(self.as_str())
    }
}

/// [`ProjectPath::is_within`] for a borrowed part of a path. A trailing `/` on `directory` is ignored.
pub fn is_within(path: &str, directory: &str) -> bool {
    let directory = directory.trim_end_matches('/');
    directory.is_empty() || path.strip_prefix(directory).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Joins paths or ids for a message, as in `a, b (+3)`.
pub fn format_path_list<S: AsRef<str>>(paths: &[S]) -> String {
    let listed: Vec<_> = paths.iter().take(MAX_LISTED_PATH_COUNT).map(AsRef::as_ref).collect();
    match paths.len() - listed.len() {
        0 => listed.join(", "),
        omitted_count => format!("{} (+{omitted_count})", listed.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn containment_compares_whole_components() {
        let cases = [
            ("src/a.rs", "src", true),
            ("src/a.rs", "src/", true),
            ("src", "src", true),
            ("src/a.rs", "", true),
            ("src2/a.rs", "src", false),
            ("src", "src/a.rs", false),
        ];
        for (path, directory, expected) in cases {
            assert_eq!(ProjectPath::new(path).is_within(directory), expected, "{path} in {directory}");
        }
    }

    #[test]
    fn a_long_list_is_truncated_with_a_count() {
        assert_eq!(format_path_list(&["a", "b"]), "a, b");
        assert!(format_path_list(&["a"; 15]).ends_with("a, a (+3)"));
    }
}
