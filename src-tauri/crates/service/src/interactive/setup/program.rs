//! Selects the path of `longrun` that `setup` records, so that the agents still find it after an upgrade.

use std::path::{Path, PathBuf};

/// `program` is the running executable with its links resolved, which package managers keep in a versioned directory.
pub fn find_stable_program(program: &Path) -> PathBuf {
    let invoked_path = std::env::args_os().next().and_then(|path| std::path::absolute(path).ok());
    select_stable_program(program, longrun_host::which("longrun"), invoked_path)
}

/// Prefers an unversioned path of the same file. Failing that, a versioned `program` that is also available through
/// `PATH`, as with a version manager, is recorded by its name alone.
fn select_stable_program(program: &Path, search_result: Option<PathBuf>, invoked_path: Option<PathBuf>) -> PathBuf {
    let canonical_program = dunce::canonicalize(program).ok();
    let is_stable_alias = |path: &&Path| {
        path.is_absolute()
            && path.file_name() == program.file_name()
            && !path.iter().any(|component| component == "..")
            && !has_version_component(path)
            && dunce::canonicalize(path).ok() == canonical_program
    };
    let mut candidates = search_result.iter().chain(&invoked_path).map(PathBuf::as_path).chain([program]);
    let fallback = if search_result.is_some() { Path::new("longrun") } else { program };
    candidates.find(is_stable_alias).unwrap_or(fallback).to_owned()
}

/// Whether a directory name in `path` contains a version number, such as `1.2` or `longrun-0.3.1`.
fn has_version_component(path: &Path) -> bool {
    let is_version = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b'.', b'0'..=b'9']);
    path.iter().any(|component| component.as_encoded_bytes().windows(3).any(is_version))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn selects_a_path_that_outlives_the_installed_version() {
        let directory = tempfile::tempdir().unwrap();
        let create_file = |name: &str| {
            let path = directory.path().join(name).join("longrun");
            longrun_host::fs::write(&path, "").unwrap();
            path
        };
        let [versioned, unversioned, shim] = ["longrun/1.0", "opt", "shims"].map(create_file);
        std::os::unix::fs::symlink("longrun/1.0", directory.path().join("current")).unwrap();
        let link = directory.path().join("current/longrun");
        for (program, search_result, invoked_path, expected) in [
            (&versioned, Some(&link), None, link.as_path()),
            (&versioned, None, Some(&link), &link),
            (&versioned, Some(&shim), Some(&versioned), Path::new("longrun")),
            (&versioned, Some(&versioned), None, Path::new("longrun")),
            (&versioned, None, None, &versioned),
            (&unversioned, Some(&shim), None, &unversioned),
        ] {
            assert_eq!(select_stable_program(program, search_result.cloned(), invoked_path.cloned()), expected);
        }
    }
}
