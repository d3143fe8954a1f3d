//! Decides which large ignored files and directories are copied, which are mounted, and which are left out.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use longrun_git::{Git, Repo};
use longrun_text::Result;
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::copier::{COPY_BUDGET_BYTES, Copier, LARGE_ENTRY_BYTES, get_charged_bytes};
use crate::redirection::AttachmentKind;

/// The total size of the small entries that are copied whether or not they are needed.
const SMALL_ENTRIES_BUDGET_BYTES: u64 = 256 << 20;
/// Each mount delays the start of every command.
const MAX_MOUNT_COUNT: usize = 200;
/// A directory that has only ignored entries, and more of them than this, is treated as one entry.
const MAX_LISTED_CHILD_COUNT: usize = 100;
const DEPENDENCY_DIRECTORY_NAMES: [&str; 8] =
    ["node_modules", ".venv", "vendor", "deps", "Pods", ".yarn", ".bundle", "bower_components"];
const ENVIRONMENT_MARKERS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];
const BUILD_MARKERS: [&str; 3] = ["CACHEDIR.TAG", "CMakeCache.txt", "build.ninja"];
const BUILD_SCRIPT_PATTERNS: [&str; 5] = ["*Makefile", "*justfile", "*package.json", "*CMakeLists.txt", "*.sh"];
const SOURCE_PATTERNS: [&str; 2] = [":!*ignore", ":!*.md"];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Treatment {
    Copy,
    Attach(AttachmentKind),
    Omit,
}

/// What decides the [`Treatment`] of a large entry.
#[derive(Debug, Clone, Copy, Default)]
struct EntryFacts {
    is_named_by_goal: bool,
    /// The project's scripts or code name it.
    is_referenced: bool,
    is_build_directory: bool,
    fits_budget: bool,
    /// How it can be mounted, if it can.
    attachment: Option<AttachmentKind>,
}

fn select_treatment(facts: EntryFacts) -> Treatment {
    let is_needed = facts.is_named_by_goal || facts.is_referenced || facts.is_build_directory;
    match facts.attachment {
        _ if is_needed && facts.fits_budget => Treatment::Copy,
        // Through an overlay, a build tool would take the user's later builds for the results of the workspace's source.
        Some(AttachmentKind::Overlay) if !facts.is_build_directory => Treatment::Attach(AttachmentKind::Overlay),
        _ if facts.is_named_by_goal => Treatment::Copy,
        Some(kind) if !facts.is_build_directory => Treatment::Attach(kind),
        _ => Treatment::Omit,
    }
}

pub(crate) fn is_dependency_directory(path: &Path) -> bool {
    DEPENDENCY_DIRECTORY_NAMES.iter().any(|name| path.ends_with(name))
        || ENVIRONMENT_MARKERS.iter().any(|marker| path.join(marker).exists())
}

pub(crate) fn is_build_directory(path: &Path) -> bool {
    BUILD_MARKERS.iter().any(|marker| path.join(marker).exists())
}

/// Lists the ignored files and directories of the repository at `root`, relative to it. No entry contains another.
pub(crate) fn list_ignored_entries(root: &Path) -> Result<Vec<PathBuf>> {
    let git = Git::new(root).args(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
    let output = git.read_text()?;
    let mut names: Vec<&str> = output.split_terminator('\0').collect();
    names.sort_unstable();
    let mut entries = Vec::new();
    let mut index = 0;
    while let Some(name) = names.get(index) {
        // Git also lists a directory that is not itself ignored if all of its entries are.
        let is_child = |other: &&&str| name.ends_with('/') && other.starts_with(name);
        let child_count = names[index + 1..].iter().take_while(is_child).count();
        if !(1..=MAX_LISTED_CHILD_COUNT).contains(&child_count) {
            entries.push(PathBuf::from(name.trim_end_matches('/')));
            index += child_count;
        }
        index += 1;
    }
    Ok(entries)
}

/// Returns the `entries` that are not to be copied, each with the kind of its mount if it gets one.
pub(crate) fn select_uncopied_entries(
    copier: &Copier,
    repo: &Repo,
    run_directory: &Path,
    commands: &[&str],
    entries: &[PathBuf],
) -> Result<Vec<(PathBuf, Option<AttachmentKind>)>> {
    let root = &repo.root;
    let is_optional =
        |entry: &&PathBuf| !is_dependency_directory(&root.join(entry)) && !run_directory.starts_with(root.join(entry));
    let measure_entry = |entry| (measure_size(&root.join(entry), LARGE_ENTRY_BYTES), entry);
    let mut sized_entries: Vec<(u64, &PathBuf)> = entries.par_iter().filter(is_optional).map(measure_entry).collect();
    sized_entries.sort_unstable();
    let mut total_bytes = 0;
    sized_entries.retain(|(byte_count, _)| {
        total_bytes += byte_count;
        *byte_count > LARGE_ENTRY_BYTES || total_bytes > SMALL_ENTRIES_BUDGET_BYTES
    });
    if sized_entries.is_empty() || can_reflink(repo, &copier.location.directory) {
        return Ok(Vec::new());
    }

    let get_name = |entry: &Path| entry.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let names: Vec<String> = sized_entries.iter().map(|(_, entry)| get_name(entry)).collect();
    let (names_in_scripts, names_in_sources) =
        rayon::join(|| find_words(root, &names, &BUILD_SCRIPT_PATTERNS), || find_words(root, &names, &SOURCE_PATTERNS));
    let (names_in_scripts, names_in_sources) = (names_in_scripts?, names_in_sources?);
    let is_separator = |character: char| character.is_whitespace() || "/\\'\"`=<>;&|(),:".contains(character);
    let named_words: HashSet<&str> = commands.iter().flat_map(|text| text.split(is_separator)).collect();
    let mut remaining_bytes = COPY_BUDGET_BYTES;
    let mut uncopied_entries = Vec::new();
    for ((_, entry), name) in sized_entries.into_iter().zip(&names).rev() {
        let path = root.join(entry);
        let can_attach = copier.location.is_mounted && uncopied_entries.len() < MAX_MOUNT_COUNT;
        let has_overlay = can_attach && path.is_dir() && copier.can_use_overlay();
        let mut facts = EntryFacts {
            is_named_by_goal: named_words.contains(name.as_str()),
            // A script may delete and recreate a directory, which fails for a mount point.
            is_referenced: if has_overlay { &names_in_scripts } else { &names_in_sources }.contains(name),
            is_build_directory: is_build_directory(&path),
            fits_budget: true,
            attachment: can_attach.then_some(if has_overlay {
                AttachmentKind::Overlay
            } else {
                AttachmentKind::ReadOnly
            }),
        };
        if select_treatment(facts) == Treatment::Copy {
            let rest = remaining_bytes.checked_sub(measure_size(&path, remaining_bytes));
            facts.fits_budget = rest.is_some();
            remaining_bytes = rest.unwrap_or(remaining_bytes);
        }
        match select_treatment(facts) {
            Treatment::Copy => {}
            Treatment::Attach(kind) => uncopied_entries.push((entry.clone(), Some(kind))),
            Treatment::Omit => uncopied_entries.push((entry.clone(), None)),
        }
    }
    Ok(uncopied_entries)
}

impl Copier {
    /// In a scratch copy of the user's checkout, mounts an overlay in place of each large ignored directory that need
    /// not be copied and that `is_allowed`. Returns those directories, relative to the root.
    pub fn overlay_large_directories(
        &self,
        repo: &Repo,
        run_directory: &Path,
        commands: &[&str],
        is_allowed: impl Fn(&Path) -> bool,
    ) -> Result<Vec<PathBuf>> {
        let mut directories = Vec::new();
        if self.location.is_mounted && repo.root == self.location.user_root {
            let entries = list_ignored_entries(&repo.root)?;
            for (entry, kind) in select_uncopied_entries(self, repo, run_directory, commands, &entries)? {
                if kind == Some(AttachmentKind::Overlay)
                    && is_allowed(&entry)
                    && !self.location.root.join(&entry).exists()
                {
                    self.attach_path(&entry, &entry, AttachmentKind::Overlay)?;
                    directories.push(entry);
                }
            }
        }
        Ok(directories)
    }
}

/// Returns the size of `path` with its contents. It stops at the first total above `max_bytes`.
fn measure_size(path: &Path, max_bytes: u64) -> u64 {
    let mut byte_count = 0;
    let mut entries = WalkDir::new(path).follow_root_links(false).into_iter().flatten();
    while let Some(entry) = entries.next().filter(|_| byte_count <= max_bytes) {
        byte_count += get_charged_bytes(&entry);
    }
    byte_count
}

fn can_reflink(repo: &Repo, directory: &Path) -> bool {
    let mut entries = WalkDir::new(&repo.root).into_iter().flatten();
    let probe_path = directory.join(".reflink");
    entries.find(|entry| entry.file_type().is_file()).is_some_and(|file| {
        reflink_copy::reflink(file.path(), &probe_path).and_then(|()| std::fs::remove_file(&probe_path)).is_ok()
    })
}

/// Returns the `words` that occur in the text files that match `pathspecs` and are not ignored.
fn find_words(root: &Path, words: &[String], pathspecs: &[&str]) -> Result<HashSet<String>> {
    let git = Git::new(root).env("GIT_LITERAL_PATHSPECS", "0");
    let git =
        git.args(["grep", "--untracked", "--no-recurse-submodules", "--no-color", "--no-line-number", "--no-column"]);
    let git = git.args(["-I", "-h", "-o", "-w", "-F", "-f", "-", "--"]).args(pathspecs).input(words.join("\n"));
    Ok(git.read_optional_text()?.unwrap_or_default().lines().map(str::to_owned).collect())
}

#[cfg(test)]
mod tests {
    use super::AttachmentKind::{Overlay, ReadOnly};
    use super::*;

    #[test]
    fn large_entry_is_copied_only_if_it_is_needed() {
        let unneeded = EntryFacts { fits_budget: true, ..EntryFacts::default() };
        let oversized = EntryFacts { is_referenced: true, ..EntryFacts::default() };
        let cases = [
            (unneeded, Treatment::Omit),
            (EntryFacts { attachment: Some(Overlay), ..unneeded }, Treatment::Attach(Overlay)),
            (EntryFacts { attachment: Some(ReadOnly), ..unneeded }, Treatment::Attach(ReadOnly)),
            (EntryFacts { is_referenced: true, attachment: Some(ReadOnly), ..unneeded }, Treatment::Copy),
            (EntryFacts { is_build_directory: true, attachment: Some(Overlay), ..unneeded }, Treatment::Copy),
            (oversized, Treatment::Omit),
            (EntryFacts { is_named_by_goal: true, attachment: Some(ReadOnly), ..oversized }, Treatment::Copy),
            (EntryFacts { is_named_by_goal: true, attachment: Some(Overlay), ..oversized }, Treatment::Attach(Overlay)),
            (EntryFacts { is_build_directory: true, attachment: Some(Overlay), ..oversized }, Treatment::Omit),
        ];
        for (facts, expected) in cases {
            assert_eq!(select_treatment(facts), expected, "{facts:?}");
        }
    }
}
