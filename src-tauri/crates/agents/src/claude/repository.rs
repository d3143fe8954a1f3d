//! The directories of the git repository in which Claude Code looks for settings and creates placeholder files.

use std::path::{Path, PathBuf};

use longrun_git::is_repository_root;

pub struct RepositoryLayout {
    /// The root of the nearest repository, or the working directory if there is none.
    pub root: PathBuf,
    pub git_directory: PathBuf,
    /// The `.git` directory of the main checkout. It differs from `git_directory` only in a linked worktree.
    pub common_directory: PathBuf,
}

impl RepositoryLayout {
    pub fn discover(working_directory: &Path) -> Self {
        let mut ancestors = working_directory.ancestors();
        let root = ancestors.find(|directory| is_repository_root(directory)).unwrap_or(working_directory);
        // In a linked worktree, `.git` is a file that names a directory two levels inside the common directory.
        let link_text = std::fs::read_to_string(root.join(".git")).unwrap_or_default();
        let linked_directory = link_text.trim().strip_prefix("gitdir: ").map(|path| root.join(path));
        Self {
            root: root.to_owned(),
            common_directory: linked_directory.as_ref().map_or_else(|| root.join(".git"), |path| path.join("../..")),
            git_directory: linked_directory.unwrap_or_else(|| root.join(".git")),
        }
    }
}
