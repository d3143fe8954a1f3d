//! Bounds the space that the versions of a large file take in the store.
//!
//! A snapshot is always exact when it is taken. Each version of a large file is a loose object, so an intermediate
//! version can be deleted later. The versions that the user wrote are pinned, and never deleted.

use std::collections::{BTreeSet, HashMap, HashSet};

use longrun_host::fs;
use longrun_model::{ProjectPath, Snapshot};
use longrun_text::{AtPath, Result};

use crate::disk::{EXECUTABLE, FILE, FileStat};
use crate::import::Edit;
use crate::{Snapshots, paths};

/// A file of at least this size is large.
const MIN_LARGE_FILE_BYTES: u64 = 4 << 20;
/// The total size of the unpinned versions of one file, beyond which the oldest ones are pruned.
const MAX_HISTORY_BYTES: u64 = 32 << 20;
/// A file is reported when it has this many unpinned versions.
const MIN_VERSION_COUNT_TO_REPORT: usize = 2;
const VERSIONS_FILE: &str = "large-files";
const REPORTED_PATHS_FILE: &str = "large-files-reported";

/// A large file that keeps changing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LargeFile {
    pub path: ProjectPath,
    pub size: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Retention {
    Pinned,
    Prunable,
    Pruned,
}

struct Version {
    retention: Retention,
    blob: String,
    size: u64,
    path: String,
}

impl Version {
    fn parse(record: &str) -> Option<Self> {
        let mut fields = record.splitn(4, ' ');
        let retention = match fields.next()? {
            "Prunable" => Retention::Prunable,
            "Pruned" => Retention::Pruned,
            _ => Retention::Pinned,
        };
        let blob = fields.next()?.to_owned();
        Some(Self { retention, blob, size: fields.next()?.parse().ok()?, path: fields.next()?.to_owned() })
    }
}

impl Snapshots {
    /// Lets [`Self::prune_large_files`] delete the versions that this instance stores after the first snapshot.
    #[must_use]
    pub fn with_prunable_large_files(self) -> Self {
        Self { are_large_files_prunable: true, ..self }
    }

    /// Keeps for good the version that `snapshot` has of each large file that satisfies `is_selected`.
    pub fn pin_large_files(&self, snapshot: &Snapshot, is_selected: impl Fn(&ProjectPath) -> bool) -> Result<()> {
        let _lock = self.store.acquire_lock()?;
        let mut versions = self.load_versions()?;
        let is_candidate = |version: &&Version| {
            version.retention == Retention::Prunable && is_selected(&self.repo.to_project_path(&version.path))
        };
        let blobs = self.find_blobs(&[snapshot], versions.iter().filter(is_candidate))?;
        if blobs.is_empty() {
            return Ok(());
        }
        for version in versions.iter_mut().filter(|version| blobs.contains(&version.blob)) {
            if version.retention == Retention::Prunable {
                version.retention = Retention::Pinned;
            }
        }
        self.save_versions(&versions)
    }

    /// Deletes the oldest unpinned versions of each large file whose history exceeds its limit, except for the
    /// versions in `protected_snapshots`. Returns the files that keep changing and were not returned before.
    pub fn prune_large_files(&self, protected_snapshots: &[&Snapshot]) -> Result<Vec<LargeFile>> {
        let _lock = self.store.acquire_lock()?;
        let mut versions = self.load_versions()?;
        let is_prunable = |version: &&Version| version.retention == Retention::Prunable;
        let mut retained_blobs = self.find_blobs(protected_snapshots, versions.iter().filter(is_prunable))?;
        let mut history_bytes: HashMap<&str, u64> = HashMap::new();
        for version in versions.iter().rev().filter(|version| version.retention != Retention::Pruned) {
            if version.retention == Retention::Prunable {
                let byte_count = history_bytes.entry(&version.path).or_default();
                let is_latest = *byte_count == 0;
                *byte_count += version.size;
                if !is_latest && *byte_count > MAX_HISTORY_BYTES {
                    continue;
                }
            }
            retained_blobs.insert(version.blob.clone());
        }
        let mut pruned_blobs = Vec::new();
        for version in versions.iter_mut().filter(|version| version.retention == Retention::Prunable) {
            if !retained_blobs.contains(&version.blob) {
                version.retention = Retention::Pruned;
                pruned_blobs.push(version.blob.clone());
            }
        }
        // The record is written first, so that no reader expects a blob that is missing.
        if !pruned_blobs.is_empty() {
            self.save_versions(&versions)?;
        }
        for blob in pruned_blobs {
            let path = self.store.get_object_directory().join(&blob[..2]).join(&blob[2..]);
            if path.exists() {
                std::fs::remove_file(&path).at(&path)?;
            }
        }
        self.take_unreported_files(&versions)
    }

    /// Returns `snapshot` with each pruned file replaced by its next stored version, and the paths of those files.
    pub fn replace_pruned_files(&self, snapshot: &Snapshot) -> Result<(Snapshot, Vec<ProjectPath>)> {
        let versions = self.load_versions()?;
        let is_pruned = |version: &&Version| version.retention == Retention::Pruned;
        let blobs = self.find_blobs(&[snapshot], versions.iter().filter(is_pruned))?;
        if !versions.iter().filter(is_pruned).any(|version| blobs.contains(&version.blob)) {
            return Ok((snapshot.clone(), Vec::new()));
        }
        let files = self.list_deltas(self.repo.get_empty_tree_id(), &snapshot.tree)?;
        let mut edits = Vec::new();
        let mut replaced_paths = Vec::new();
        for file in &files {
            let mut history = versions.iter().filter(|version| version.path == file.path);
            if history.find(|version| version.blob == file.blob).filter(is_pruned).is_some()
                && let Some(replacement) = history.find(|version| !is_pruned(version))
            {
                edits.push(Edit::Set { path: &file.path, mode: file.mode, blob: &replacement.blob });
                replaced_paths.push(self.repo.to_project_path(&file.path));
            }
        }
        let parent = self.get_parent_commit(snapshot)?;
        Ok((self.store_snapshot("pruned", parent.as_deref(), &snapshot.tree, &edits)?, replaced_paths))
    }

    pub(crate) fn list_pruned_blobs(&self) -> Result<HashSet<String>> {
        let (pruned, stored): (Vec<_>, Vec<_>) =
            self.load_versions()?.into_iter().partition(|version| version.retention == Retention::Pruned);
        let stored_blobs: HashSet<String> = stored.into_iter().map(|version| version.blob).collect();
        Ok(pruned.into_iter().map(|version| version.blob).filter(|blob| !stored_blobs.contains(blob)).collect())
    }

    /// Stores the large files among `files` as loose objects, and returns their blobs by path. A file that changes or
    /// disappears while git reads it is omitted, and is then stored like a small one.
    pub(crate) fn store_large_files<'a>(
        &self,
        files: &'a [(String, FileStat)],
        is_first_snapshot: bool,
    ) -> Result<HashMap<&'a str, String>> {
        let is_large =
            |stat: &FileStat| stat.stamp.size >= MIN_LARGE_FILE_BYTES && matches!(stat.mode, FILE | EXECUTABLE);
        let retention =
            if self.are_large_files_prunable && !is_first_snapshot { Retention::Prunable } else { Retention::Pinned };
        let mut blobs = HashMap::new();
        for (path, stat) in files.iter().filter(|(_, stat)| !self.store.is_temporary && is_large(stat)) {
            let _lock = self.store.acquire_lock()?;
            let settings = ["-c", "core.bigFileThreshold=4095m", "-c", "core.looseCompression=1"];
            let git = self.store.create_command().args(settings).args(["hash-object", "-w", "--no-filters", "--"]);
            let Ok(blob) = git.arg(self.repo.resolve_path(path)).read_text() else { continue };
            let mut versions = self.load_versions()?;
            let is_same = |version: &Version| version.blob == blob && version.path == *path;
            let was_pinned = versions.iter().any(|version| is_same(version) && version.retention == Retention::Pinned);
            versions.retain(|version| !is_same(version));
            let retention = if was_pinned { Retention::Pinned } else { retention };
            versions.push(Version { retention, blob: blob.clone(), size: stat.stamp.size, path: path.clone() });
            self.save_versions(&versions)?;
            blobs.insert(path.as_str(), blob);
        }
        Ok(blobs)
    }

    /// Returns the blobs that `snapshots` have at the paths of `versions`.
    fn find_blobs<'a>(
        &self,
        snapshots: &[&Snapshot],
        versions: impl Iterator<Item = &'a Version>,
    ) -> Result<HashSet<String>> {
        let large_paths: BTreeSet<&str> = versions.map(|version| version.path.as_str()).collect();
        let mut blobs = HashSet::new();
        let trees: BTreeSet<&str> = snapshots.iter().map(|snapshot| snapshot.tree.as_str()).collect();
        for tree in trees.into_iter().filter(|_| !large_paths.is_empty()) {
            let git = self.create_plumbing_command().args(["ls-tree", tree, "--"]);
            let entries = large_paths.iter().fold(git, |git, path| git.path_arg(path)).read_bytes()?;
            let entries = paths::decode_path(&entries);
            blobs.extend(entries.lines().filter_map(|entry| entry.split([' ', '\t']).nth(2)).map(str::to_owned));
        }
        Ok(blobs)
    }

    fn take_unreported_files(&self, versions: &[Version]) -> Result<Vec<LargeFile>> {
        let reported_paths_file = self.store.directory.join(REPORTED_PATHS_FILE);
        let reported_text = fs::read_optional(&reported_paths_file)?.unwrap_or_default();
        let reported_paths: HashSet<&str> = reported_text.split_terminator('\0').collect();
        let mut version_counts: HashMap<&str, usize> = HashMap::new();
        let mut files = Vec::new();
        for version in versions.iter().filter(|version| version.retention != Retention::Pinned) {
            let version_count = version_counts.entry(&version.path).or_default();
            *version_count += 1;
            if *version_count == MIN_VERSION_COUNT_TO_REPORT && !reported_paths.contains(version.path.as_str()) {
                fs::append(&reported_paths_file, &format!("{}\0", version.path))?;
                files.push(LargeFile { path: self.repo.to_project_path(&version.path), size: version.size });
            }
        }
        Ok(files)
    }

    /// Returns the versions of all large files, oldest first.
    fn load_versions(&self) -> Result<Vec<Version>> {
        let text = fs::read_optional(&self.store.directory.join(VERSIONS_FILE))?.unwrap_or_default();
        Ok(text.split_terminator('\0').filter_map(Version::parse).collect())
    }

    fn save_versions(&self, versions: &[Version]) -> Result<()> {
        let format_record =
            |Version { retention, blob, size, path }: &Version| format!("{retention:?} {blob} {size} {path}\0");
        fs::write(&self.store.directory.join(VERSIONS_FILE), versions.iter().map(format_record).collect::<String>())
    }
}
