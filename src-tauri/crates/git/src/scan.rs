//! Compares the working tree with the stat cache. It reads no file's contents.

use std::collections::HashSet;

use longrun_text::Result;
use rayon::prelude::*;

use crate::disk::{DIRECTORY, FileStat};
use crate::stat_cache::StatCache;
use crate::{Repo, listing};

/// The differences between the working tree and the stat cache.
pub(crate) struct WorkingTreeChanges {
    pub changed: Vec<(String, FileStat)>,
    pub removed: Vec<String>,
    /// The output of [`listing::list_paths`].
    pub listing: String,
}

/// Most paths of `previous_listing` are listed again, so their metadata is read while git lists the working tree.
pub(crate) fn scan_working_tree(
    repo: &Repo,
    cache: &StatCache,
    previous_listing: &str,
    extra_paths: &[String],
) -> Result<WorkingTreeChanges> {
    let root = &repo.root;
    let stat_previous_paths = || {
        let paths = sort_paths(previous_listing, extra_paths);
        (listing::stat_paths(root, &paths), paths)
    };
    let (listing, (mut files, mut paths)) =
        rayon::join(|| listing::list_paths(repo.create_root_command()), stat_previous_paths);
    let listing = listing?;
    if listing != previous_listing {
        let previous_paths = std::mem::replace(&mut paths, sort_paths(&listing, extra_paths));
        let mut is_still_listed = create_sorted_lookup(&paths);
        files.retain(|(path, _)| is_still_listed(path));
        let mut was_listed = create_sorted_lookup(&previous_paths);
        let new_paths: Vec<&str> = paths.iter().copied().filter(|path| !was_listed(path)).collect();
        files.extend(listing::stat_paths(root, &new_paths));
    }

    let directories: Vec<_> = files.extract_if(.., |(_, stat)| stat.mode == DIRECTORY).collect();
    let nested: Vec<String> =
        directories.iter().flat_map(|(directory, _)| listing::list_nested_files(root, directory)).collect();
    let mut unlisted: Vec<&str> = nested.iter().map(String::as_str).collect();
    let (mut changed, mut match_count) = compare_with_cache(cache, &files);
    if match_count < cache.files.len() {
        unlisted.extend(cache.files.iter().filter(|(_, file)| file.is_original).map(|(path, _)| &**path));
    }
    unlisted.retain(|path| paths.binary_search(path).is_err());
    unlisted.sort_unstable();
    unlisted.dedup();
    let mut unlisted = listing::stat_paths(root, &unlisted);
    unlisted.retain(|(_, stat)| stat.mode != DIRECTORY);
    let (unlisted_changed, unlisted_match_count) = compare_with_cache(cache, &unlisted);
    changed.extend(unlisted_changed);
    match_count += unlisted_match_count;

    let mut removed = Vec::new();
    if match_count < cache.files.len() {
        let present: HashSet<&str> = files.iter().chain(&unlisted).map(|(path, _)| *path).collect();
        removed.extend(cache.files.keys().filter(|path| !present.contains(&***path)).map(|path| path.to_string()));
    }
    Ok(WorkingTreeChanges { changed, removed, listing })
}

fn sort_paths<'a>(listing: &'a str, extra_paths: &'a [String]) -> Vec<&'a str> {
    let mut paths: Vec<&str> = listing.split_terminator('\0').chain(extra_paths.iter().map(String::as_str)).collect();
    paths.sort();
    paths.dedup();
    paths
}

/// Returns a test of membership in `sorted_paths`, which must be called with ascending paths.
fn create_sorted_lookup(sorted_paths: &[&str]) -> impl FnMut(&str) -> bool {
    let mut remaining_paths = sorted_paths.iter().peekable();
    move |path| {
        while remaining_paths.next_if(|candidate| **candidate < path).is_some() {}
        remaining_paths.next_if(|candidate| **candidate == path).is_some()
    }
}

/// Returns the `files` that must be read again, and the number of `files` that `cache` contains.
fn compare_with_cache(cache: &StatCache, files: &[(&str, FileStat)]) -> (Vec<(String, FileStat)>, usize) {
    let has_changed = |(path, stat): &&(&str, FileStat)| {
        cache.files.get(*path).is_none_or(|file| file.digest != stat.compute_digest())
    };
    let changed: Vec<_> = files.par_iter().filter(has_changed).map(|(path, stat)| (path.to_string(), *stat)).collect();
    let added_count = changed.iter().filter(|(path, _)| !cache.files.contains_key(path.as_str())).count();
    (changed, files.len() - added_count)
}
