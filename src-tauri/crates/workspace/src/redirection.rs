//! [`Redirection`]: what makes a command see a copy where it expects the project.

use std::path::{Component, Path, PathBuf};

use longrun_host::{Mount, MountKind, SandboxPolicy, can_mount, can_mount_overlay};
use longrun_text::Result;
use serde::{Deserialize, Serialize};

use crate::path_mapping::{PathMapping, to_slash_path};

/// How many trailing components of the repository's path a copy retains, so that `../sibling` has a location.
const RETAINED_COMPONENT_COUNT: usize = 3;
pub(crate) const MIRRORS_DIRECTORY: &str = ".external";
pub(crate) const OVERLAYS_DIRECTORY: &str = ".overlays";
const PYTHON_HOOK_DIRECTORY: &str = ".python";

/// Whether a copy is mounted at the project's path. Otherwise references to that path are rewritten.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MountSupport {
    Available,
    Unavailable,
}

impl MountSupport {
    pub fn detect() -> Self {
        if can_mount() { Self::Available } else { Self::Unavailable }
    }
}

/// The canonical paths of one copy.
#[derive(Debug, Clone)]
pub struct CopyLocation {
    /// The root of the user's checkout.
    pub user_root: PathBuf,
    /// The root that is copied: `user_root`, or that of a run's workspace.
    pub source_root: PathBuf,
    /// Holds `root` and the files that support it.
    pub directory: PathBuf,
    pub root: PathBuf,
    pub is_mounted: bool,
}

/// A mount of a copy, other than that of its root. A relative path is relative to the user's root, which can move.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attachment {
    pub source: PathBuf,
    pub target: PathBuf,
    pub kind: AttachmentKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AttachmentKind {
    /// `source` is the copy's own mirror of `target`.
    Mirror,
    ReadOnly,
    Overlay,
}

/// The default redirects nothing.
#[derive(Debug, Clone, Default)]
pub struct Redirection {
    pub mounts: Vec<Mount>,
    pub writable_paths: Vec<PathBuf>,
    pub readable_paths: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
    /// `None` for a mounted copy.
    pub path_mapping: Option<PathMapping>,
}

impl CopyLocation {
    pub fn new(user_root: &Path, source_root: &Path, directory: &Path, mount_support: MountSupport) -> Self {
        let names: Vec<_> = user_root.components().filter(|name| matches!(name, Component::Normal(_))).collect();
        let retained_names = &names[names.len().saturating_sub(RETAINED_COMPONENT_COUNT)..];
        Self {
            user_root: user_root.to_owned(),
            source_root: source_root.to_owned(),
            directory: directory.to_owned(),
            root: retained_names.iter().fold(directory.to_owned(), |path, name| path.join(name)),
            // The mount would cover a `directory` inside the project.
            is_mounted: mount_support == MountSupport::Available && !directory.starts_with(user_root),
        }
    }

    /// Returns the path at which a command sees `root`.
    pub fn get_visible_root(&self) -> &Path {
        if self.is_mounted { &self.user_root } else { &self.root }
    }

    /// Lists the roots that the copy stands in for.
    pub fn list_original_roots(&self) -> Vec<&Path> {
        let mut roots = vec![self.user_root.as_path(), &self.source_root];
        roots.dedup();
        roots
    }

    pub fn get_path_mapping(&self) -> Option<PathMapping> {
        (!self.is_mounted).then(|| PathMapping::new(&self.list_original_roots(), &self.root))
    }

    pub(crate) fn can_use_overlay(&self) -> bool {
        self.is_mounted && can_mount_overlay(&self.directory)
    }

    /// Writes the files that [`Self::build_redirection`] refers to.
    pub(crate) fn write_support_files(&self) -> Result<()> {
        longrun_host::fs::create_private_directory(&self.directory.join(MIRRORS_DIRECTORY))?;
        let hook_directory = self.directory.join(PYTHON_HOOK_DIRECTORY);
        self.get_path_mapping().map_or(Ok(()), |mapping| mapping.write_python_hook(&hook_directory))
    }

    pub(crate) fn build_redirection(&self, attachments: &[Attachment]) -> Redirection {
        let mut redirection = Redirection {
            writable_paths: vec![self.root.clone(), self.directory.join(MIRRORS_DIRECTORY)],
            path_mapping: self.get_path_mapping(),
            ..Redirection::default()
        };
        if let Some(mapping) = &redirection.path_mapping {
            let hook_directory = self.directory.join(PYTHON_HOOK_DIRECTORY);
            redirection.env = mapping.list_variables(&hook_directory);
            // Without mounts, large data is reached through symlinks into `source_root`.
            redirection.readable_paths.extend([hook_directory, self.source_root.clone()]);
        } else {
            // The last mount of `root` is the one that a working directory is translated to.
            let roots = self.list_original_roots().into_iter().rev();
            redirection.mounts.extend(roots.map(|root| Mount::writable(&self.root, root)));
            let to_mount = |(index, attachment)| self.to_mount(index, attachment);
            redirection.mounts.extend(attachments.iter().enumerate().filter_map(to_mount));
        }
        if std::env::var_os("CARGO_TARGET_DIR").is_some() {
            // A shared directory would give the copy stale builds, and give the project the copy's builds.
            redirection.env.push(("CARGO_TARGET_DIR".into(), to_slash_path(&self.get_visible_root().join("target"))));
        }
        redirection
    }

    /// Returns `None` if the source or the mount point has been deleted or replaced by a symlink.
    fn to_mount(&self, index: usize, attachment: &Attachment) -> Option<Mount> {
        let source = self.user_root.join(&attachment.source);
        let mount_point = self.root.join(&attachment.target);
        let is_intact = |path: &Path| dunce::canonicalize(path).is_ok_and(|real_path| real_path == path);
        let state_directory = self.directory.join(OVERLAYS_DIRECTORY).join(index.to_string());
        let kind = match attachment.kind {
            AttachmentKind::Mirror => MountKind::Writable,
            AttachmentKind::ReadOnly => MountKind::ReadOnly,
            AttachmentKind::Overlay => MountKind::Overlay { state_directory },
        };
        let is_usable = is_intact(&source) && is_intact(&mount_point) && source.is_dir() == mount_point.is_dir();
        is_usable.then(|| Mount { source, target: self.user_root.join(&attachment.target), kind })
    }
}

impl Redirection {
    /// Returns `policy` for a command in this copy. The mounts and paths of `replaced`, another copy's, are removed.
    pub fn apply_to_policy(&self, policy: &SandboxPolicy, replaced: &Self) -> SandboxPolicy {
        let mut policy = policy.clone();
        policy.mounts.clone_from(&self.mounts);
        policy.writable_paths.retain(|path| !replaced.writable_paths.contains(path));
        policy.writable_paths.extend_from_slice(&self.writable_paths);
        policy.readable_paths.extend_from_slice(&self.readable_paths);
        policy
    }

    /// Replaces each path of the original in `text` with the path at which a command reaches the copy.
    pub fn rewrite_paths(&self, text: &str) -> String {
        self.path_mapping.as_ref().map_or_else(|| text.to_owned(), |mapping| mapping.rewrite_text(text))
    }

    /// Lets commands read `path`. In a mounted copy not even an unsandboxed command can write to it.
    pub(crate) fn share_read_only(&mut self, path: &Path) {
        self.readable_paths.push(path.to_owned());
        if self.path_mapping.is_none() {
            self.mounts.push(Mount::read_only(path, path));
        }
    }
}
