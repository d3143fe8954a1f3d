//! [`SandboxPaths`]: the paths of a policy, as a command sees them.

use std::path::{Component, Path, PathBuf};

use longrun_text::{AtPath, Result};

use super::{MountKind, SandboxPolicy};

/// The limit of Linux on the symlinks in one path.
const MAX_SYMLINK_COUNT: u32 = 40;

/// The canonical paths of a [`SandboxPolicy`] for one working directory, after its mounts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SandboxPaths {
    pub working_directory: PathBuf,
    /// Includes `working_directory`, unless the policy is read-only.
    pub writable_paths: Vec<PathBuf>,
    /// No element contains another, or a path that must stay visible.
    pub hidden_paths: Vec<PathBuf>,
    /// The hidden paths before the visible ones are subtracted.
    pub(super) hidden_roots: Vec<PathBuf>,
    /// Visible even inside `hidden_roots`.
    pub(super) readable_paths: Vec<PathBuf>,
    pub(super) policy: SandboxPolicy,
}

impl SandboxPolicy {
    /// Canonicalises the paths, omitting those that do not exist. `get_variable` reads the command's environment.
    pub fn resolve_paths(
        &self,
        working_directory: &Path,
        get_variable: impl Fn(&str) -> Option<String>,
    ) -> Result<SandboxPaths> {
        let working_directory = self.to_mounted_path(&dunce::canonicalize(working_directory).at(working_directory)?);
        let mut hidden_roots = self.resolve_existing_paths(&self.hidden_paths);
        let mut writable_paths = self.resolve_existing_paths(&self.writable_paths);
        let mut readable_paths = self.resolve_existing_paths(&self.readable_paths);
        for mount in &self.mounts {
            let is_writable = matches!(mount.kind, MountKind::Overlay { .. }) && !self.is_read_only;
            let target = self.to_mounted_path(&mount.target);
            // A mount inside the working directory keeps its own flags when that directory is bound.
            if target == working_directory || !target.starts_with(&working_directory) {
                (if is_writable { &mut writable_paths } else { &mut readable_paths }).push(target);
            }
        }
        readable_paths.push(working_directory.clone());
        // Many tools ignore `TMPDIR`, so `/tmp` is writable unless that would expose the project's siblings or data.
        let protected_paths = self.resolve_existing_paths(&self.protected_paths);
        let is_unrelated = |shared: &PathBuf| {
            let mut paths = hidden_roots.iter().chain(&protected_paths).chain([&working_directory]);
            !paths.any(|path| path.starts_with(shared))
        };
        writable_paths.extend(dunce::canonicalize("/tmp").ok().filter(|shared| cfg!(unix) && is_unrelated(shared)));
        writable_paths.extend((!self.is_read_only).then(|| working_directory.clone()));

        if self.allows_network {
            hidden_roots.extend(self.resolve_existing_paths(&list_desktop_sockets(get_variable)));
        }
        let visible_paths = [&writable_paths[..], &readable_paths].concat();
        let mut hidden_paths: Vec<_> =
            hidden_roots.iter().flat_map(|root| subtract_paths(root.clone(), &visible_paths)).collect();
        // A sandbox cannot mount over a path inside one that it has already masked.
        hidden_paths.sort();
        hidden_paths.dedup_by(|inner, outer| inner.starts_with(outer));
        let policy = self.clone();
        Ok(SandboxPaths { working_directory, writable_paths, hidden_paths, hidden_roots, readable_paths, policy })
    }

    /// Returns the canonical mounted path of each of `paths` that a command can see.
    pub(super) fn resolve_existing_paths(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let canonical_paths = paths.iter().filter_map(|path| dunce::canonicalize(path).ok());
        let is_visible =
            |path: &PathBuf| self.to_real_path(path).exists() || self.mounts.iter().any(|mount| mount.target == *path);
        canonical_paths.map(|path| self.to_mounted_path(&path)).filter(is_visible).collect()
    }
}

impl SandboxPaths {
    /// Follows symlinks in `path`, which need not exist.
    pub fn is_writable(&self, path: &Path) -> bool {
        self.find_write_target(path).is_some()
    }

    /// Returns the file that a write to `path` would change, if that is writable.
    pub fn find_write_target(&self, path: &Path) -> Option<PathBuf> {
        let target = self.resolve_write_target(PathBuf::new(), path, &mut 0);
        target.filter(|target| self.writable_paths.iter().any(|root| target.starts_with(root)))
    }

    /// Returns the file that a write to `path`, relative to `target`, would change. Returns `None` for a symlink loop.
    fn resolve_write_target(&self, mut target: PathBuf, path: &Path, symlink_count: &mut u32) -> Option<PathBuf> {
        for component in path.components() {
            if component == Component::ParentDir {
                target.pop();
                continue;
            }
            let parent = target.clone();
            target.push(component);
            let real_path = self.policy.to_real_path(&target);
            if let Ok(link) = real_path.read_link() {
                *symlink_count += 1;
                if *symlink_count > MAX_SYMLINK_COUNT {
                    return None;
                }
                target = self.resolve_write_target(parent, dunce::simplified(&link), symlink_count)?;
            } else if self.policy.mounts.is_empty() && target.is_absolute() {
                // This corrects the case of a name, and expands a short name on Windows.
                target = dunce::canonicalize(&target).unwrap_or(target);
            }
        }
        Some(target)
    }
}

/// With network access, a command could use these sockets to read the keyring, press a notification's button or start
/// a program outside the sandbox.
fn list_desktop_sockets(get_variable: impl Fn(&str) -> Option<String>) -> Vec<PathBuf> {
    let bus_socket = find_session_bus_socket(&get_variable);
    let runtime_sockets = get_variable("XDG_RUNTIME_DIR")
        .map(|directory| ["bus", "systemd", "keyring"].map(|name| Path::new(&directory).join(name)));
    runtime_sockets.into_iter().flatten().chain(bus_socket).collect()
}

/// Returns the socket of the desktop session's D-Bus, through which a program reaches the keyring.
pub fn find_session_bus_socket(get_variable: impl Fn(&str) -> Option<String>) -> Option<PathBuf> {
    Some(get_variable("DBUS_SESSION_BUS_ADDRESS")?.split_once("path=")?.1.split([',', ';']).next()?.into())
}

/// Returns the fewest paths that cover `directory` except for the `excluded_paths` inside it.
fn subtract_paths(directory: PathBuf, excluded_paths: &[PathBuf]) -> Vec<PathBuf> {
    if excluded_paths.contains(&directory) {
        Vec::new()
    } else if excluded_paths.iter().any(|path| path.starts_with(&directory)) {
        let entries = std::fs::read_dir(directory).into_iter().flatten().flatten();
        entries.flat_map(|entry| subtract_paths(entry.path(), excluded_paths)).collect()
    } else {
        vec![directory]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Creates `files` in a temporary directory, and returns it with its canonical path.
    fn create_files(files: &[&str]) -> (tempfile::TempDir, PathBuf) {
        let directory = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(directory.path()).unwrap();
        files.iter().for_each(|file| crate::fs::write(&root.join(file), "").unwrap());
        (directory, root)
    }

    fn resolve_paths(root: &Path, working_directory: &str) -> SandboxPaths {
        let hidden_paths = vec![root.join("data"), root.join("data/a/b")];
        let policy = SandboxPolicy { hidden_paths, ..SandboxPolicy::default() };
        policy.resolve_paths(&root.join(working_directory), |_| None).unwrap()
    }

    #[test]
    fn a_working_directory_inside_a_hidden_directory_stays_visible() {
        let (_directory, root) = create_files(&[
            "project/file",
            "data/a/b/file",
            "data/ledger",
            "data/trees/own/file",
            "data/trees/other/file",
        ]);
        assert_eq!(resolve_paths(&root, "project").hidden_paths, [root.join("data")]);
        let expected = ["a", "ledger", "trees/other"].map(|name| root.join("data").join(name));
        assert_eq!(resolve_paths(&root, "data/trees/own").hidden_paths, expected);
    }

    #[test]
    #[cfg(unix)]
    fn writability_follows_symlinks() {
        let (_directory, root) = create_files(&["project/file"]);
        crate::inode::symlink("..", root.join("project/up")).unwrap();
        crate::inode::symlink("../nothing", root.join("project/dangling")).unwrap();
        let paths = resolve_paths(&root, "project");
        for (path, expected) in [
            ("new/directory/file", true),
            ("up/project/file", true),
            ("../file", false),
            ("new/../../file", false),
            ("up/file", false),
            ("dangling", false),
        ] {
            assert_eq!(paths.is_writable(&root.join("project").join(path)), expected, "{path}");
        }
    }

    #[test]
    #[cfg(unix)]
    fn paths_are_those_that_a_command_sees_through_its_mounts() {
        let (_directory, root) = create_files(&["project/file", "workspaces/own/file", "workspaces/other/file"]);
        crate::inode::symlink("..", root.join("workspaces/own/up")).unwrap();
        let policy = SandboxPolicy {
            hidden_paths: vec![root.join("workspaces")],
            mounts: vec![crate::Mount::writable(root.join("workspaces/own"), root.join("project"))],
            ..SandboxPolicy::default()
        };
        let paths = policy.resolve_paths(&root.join("workspaces/own"), |_| None).unwrap();
        assert_eq!(paths.working_directory, root.join("project"));
        assert_eq!(paths.hidden_paths, [root.join("workspaces")]);
        for (path, expected) in [("project/file", true), ("project/up/file", false), ("workspaces/own/file", false)] {
            assert_eq!(paths.is_writable(&root.join(path)), expected, "{path}");
        }
    }
}
