//! Redirects the symlinks of a snapshot to the copy, and its other references to the project if the copy is not mounted.

use std::fs;
use std::path::{Path, PathBuf};

use longrun_git::Git;
use longrun_host::inode;
use longrun_model::is_within;
use longrun_text::{AtPath, Result};

use super::ScratchCopy;
use crate::paths;
use crate::workspace::RunWorkspace;

impl ScratchCopy {
    /// Redirects the snapshot's text files and symlinks to the copy. Returns the paths that it modified.
    pub(super) fn rewrite_snapshot_paths(&mut self, workspace: &RunWorkspace) -> Result<Vec<String>> {
        let mut matching_paths = String::new();
        if let Some(mapping) = &self.context.path_mapping {
            let patterns = mapping.original_roots.iter().flat_map(|root| ["-e", root]);
            let git = Git::new(self.project()).args(["grep", "-I", "-l", "-z", "-F"]).args(patterns);
            matching_paths = git.read_optional_text()?.unwrap_or_default();
        }
        let run_directory = workspace.get_relative_run_directory();
        let is_note = |path: &str| is_within(path, &run_directory) && !paths::is_code(path);
        let mut modified_paths: Vec<String> =
            matching_paths.split_terminator('\0').filter(|path| !is_note(path)).map(str::to_owned).collect();
        modified_paths.iter().try_for_each(|path| self.rewrite_paths_in_file(path))?;

        for path in &self.files {
            let link = self.tree.get_absolute_path(path);
            let Ok(target) = fs::read_link(&link) else { continue };
            let is_external = !path.starts_with("../") && workspace.resolve_link_target(path, &target).is_none();
            if is_external && !self.environment_baseline.external_symlinks.contains(path) {
                fs::remove_file(&link).at(&link)?;
                self.copied_files.external_symlinks.push(path.clone());
            } else if !self.redirect_symlink(path)? {
                continue;
            }
            modified_paths.push(path.clone());
        }
        Ok(modified_paths)
    }

    /// Returns whether the goal names `path`, or a path inside it.
    pub(super) fn is_named_by_goal(&self, path: &str) -> bool {
        self.named_paths.matches(path) || self.named_paths.paths().iter().any(|named| is_within(named, path))
    }

    /// Returns the target that the symlink at `path` must have in the copy.
    pub(super) fn redirect_target(&self, path: &str, target: &Path) -> Result<PathBuf> {
        self.copier.redirect_target(&self.user_project.join(path), target, self.is_named_by_goal(path))
    }

    /// Redirects `path` in the copy if it is a symlink to the user's files. Returns whether it changed.
    pub(super) fn redirect_symlink(&self, path: &str) -> Result<bool> {
        let link = self.tree.get_absolute_path(path);
        let Ok(target) = fs::read_link(&link) else { return Ok(false) };
        let redirected_target = self.redirect_target(path, &target)?;
        if redirected_target == target {
            return Ok(false);
        }
        fs::remove_file(&link).and_then(|()| inode::symlink(redirected_target, &link)).at(&link)?;
        Ok(true)
    }

    pub(super) fn rewrite_paths_in_file(&self, path: &str) -> Result<()> {
        let mapping = self.context.path_mapping.as_ref();
        mapping.map_or(Ok(()), |mapping| mapping.rewrite_file(&self.tree.get_absolute_path(path)))
    }
}
