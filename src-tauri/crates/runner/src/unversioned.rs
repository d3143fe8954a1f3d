//! Lists the user's files that git does not hold, so that a gate can hold their deletion.

use std::collections::VecDeque;

use longrun_git::{Git, is_repository_root};
use longrun_model::Run;
use longrun_shell::is_regenerable;
use longrun_text::Result;

/// Once this many paths are listed, a directory stands for everything in it.
const MAX_PATH_COUNT: usize = 5000;

/// Returns the ignored files, the untracked files and the nested repositories of the user's checkout, relative to the
/// project. It omits the run directory, and what a build regenerates.
pub(crate) fn list_unversioned_paths(run: &Run) -> Result<Vec<String>> {
    let project = &run.project;
    let untracked = Git::new(project).args(["ls-files", "-z", "--others", "--directory"]).read_text()?;
    let index = Git::new(project).args(["ls-files", "-z", "--stage"]).read_text()?;
    let submodules = index.split('\0').filter_map(|entry| Some(entry.strip_prefix("160000 ")?.split_once('\t')?.1));
    let roots = untracked.split_terminator('\0').chain(submodules);
    let mut pending_paths: VecDeque<_> = roots.map(|path| path.trim_end_matches('/').to_owned()).collect();
    let mut paths = Vec::new();
    while let Some(path) = pending_paths.pop_front() {
        let absolute_path = project.join(&path);
        if is_regenerable(&path) || absolute_path == run.directory || absolute_path.is_symlink() {
            continue;
        }
        let remaining_count = MAX_PATH_COUNT.saturating_sub(paths.len() + pending_paths.len());
        let entries = absolute_path.read_dir().map(|entries| Vec::from_iter(entries.flatten().take(remaining_count)));
        match entries {
            // Its own git holds the rest of a nested repository.
            Ok(_) if path != "." && is_repository_root(&absolute_path) => paths.push(format!("{path}/.git")),
            Ok(entries) if entries.len() < remaining_count => {
                let prefix = if path == "." { String::new() } else { format!("{path}/") };
                pending_paths.extend(entries.iter().map(|entry| format!("{prefix}{}", entry.file_name().display())));
            }
            _ => paths.push(path),
        }
    }
    Ok(paths)
}
