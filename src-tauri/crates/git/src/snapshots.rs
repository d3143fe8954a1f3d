//! [`Snapshots`] stores the working tree, untracked files included, as commits in a run's own object store.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use longrun_model::{CommitId, ProjectPath, Snapshot};
use longrun_text::Result;

use crate::changes::Delta;
use crate::delta_cache::DeltaCache;
use crate::import::{Commit, Edit, LONGRUN_IDENTITY};
use crate::permissions::{PermissionLog, PermissionMap};
use crate::scan::{WorkingTreeChanges, scan_working_tree};
use crate::stat_cache::{CachedFile, StatCache};
use crate::store::ObjectStore;
use crate::transfer::BASE_COMMIT_FILE;
use crate::{GitError, Repo, listing};

/// The stat cache is saved only after this many files were read. An older cache is still correct, with fewer hits.
const MIN_CHANGE_COUNT_TO_SAVE: usize = 500;

/// The snapshots and checkpoints of one run in one checkout. Reuse an instance, because it caches file metadata.
pub struct Snapshots {
    pub(crate) repo: Repo,
    pub(crate) state_directory: PathBuf,
    pub(crate) store: ObjectStore,
    pub(crate) permissions: PermissionLog,
    pub(crate) are_large_files_prunable: bool,
    pub(crate) delta_cache: DeltaCache,
    pub(crate) state: Mutex<Option<SnapshotState>>,
}

pub(crate) struct SnapshotState {
    cache: StatCache,
    /// [`WorkingTreeChanges::listing`] of the last scan.
    listing: String,
    /// Whether this checkout has no stat cache of its own on disk.
    is_cache_unsaved: bool,
    permissions: PermissionMap,
    /// The suffix of the last ref of each label.
    ref_suffixes: HashMap<String, u32>,
    /// [`Repo::get_identity`] at the last snapshot.
    repo_identity: Option<String>,
    /// The most recent snapshot and its parent commit.
    last_snapshot: Option<(Snapshot, Option<CommitId>)>,
}

impl Snapshots {
    /// Opens the store in `state_directory`, which belongs to this run alone and must not be writable by the agent.
    ///
    /// Several checkouts can share one store, such as the user's and the run's workspace: each then reads the
    /// snapshots of the others.
    pub fn open(repo: &Repo, state_directory: &Path, run_key: &str) -> Result<Self> {
        let snapshots = Self::open_store(repo, state_directory)?;
        snapshots.migrate_legacy_refs(run_key)?;
        Ok(snapshots)
    }

    /// Creates a store in `directory` that borrows the objects of `repo` instead of copying them, for snapshots that
    /// are deleted with `directory` soon after. It also reads the snapshots in `run_state_directory`.
    pub fn open_temporary(repo: &Repo, directory: &Path, run_state_directory: Option<&Path>) -> Result<Self> {
        let mut snapshots = Self::open_store(repo, directory)?;
        let mut object_directories = vec![repo.get_object_directory()];
        object_directories.extend(run_state_directory.and_then(ObjectStore::find_object_directory));
        snapshots.store.set_alternates(&object_directories)?;
        Ok(snapshots)
    }

    fn open_store(repo: &Repo, state_directory: &Path) -> Result<Self> {
        let store = ObjectStore::open(state_directory, &repo.object_format)?;
        let snapshots = Self {
            repo: repo.clone(),
            state_directory: state_directory.to_owned(),
            permissions: PermissionLog::open(&store.directory)?,
            store,
            are_large_files_prunable: false,
            delta_cache: DeltaCache::default(),
            state: Mutex::default(),
        };
        snapshots.recover_stale_locks()?;
        snapshots.pin_conversion_settings()?;
        Ok(snapshots)
    }

    pub fn repo(&self) -> &Repo {
        &self.repo
    }

    /// Stores the working tree. A `label` that is already in use gets a numeric suffix, so no ref is overwritten.
    pub fn take_snapshot(&self, label: &str) -> Result<Snapshot> {
        self.store_working_tree(label, &[])
    }

    /// Like [`Self::take_snapshot`], but also includes the files and directories in `ignored_paths`, and never prunes
    /// their contents. It is the backup to take before those paths are replaced.
    pub fn take_snapshot_with_ignored(&self, label: &str, ignored_paths: &[ProjectPath]) -> Result<Snapshot> {
        let list_files_under =
            |path: &str| listing::list_all_files(&self.repo.root, &self.repo.to_repository_path(path));
        let extra_paths: Vec<String> = ignored_paths.iter().flat_map(|path| list_files_under(path)).collect();
        let snapshot = self.store_working_tree(label, &extra_paths)?;
        self.pin_large_files(&snapshot, |path| ignored_paths.iter().any(|ignored_path| path.is_within(ignored_path)))?;
        Ok(snapshot)
    }

    fn store_working_tree(&self, label: &str, extra_paths: &[String]) -> Result<Snapshot> {
        let mut guard = self.lock_state();
        let state = self.load_state(&mut guard)?;
        self.check_repo_identity(state)?;
        let start_time = SystemTime::now();
        let stored_head = state.last_snapshot.as_ref().and_then(|(_, parent)| parent.as_ref());
        let (scan, head) = rayon::join(
            || scan_working_tree(&self.repo, &state.cache, &state.listing, extra_paths),
            || self.store.copy_head_commit(&self.repo, stored_head),
        );
        let WorkingTreeChanges { changed, removed, listing } = scan?;
        state.listing = listing;
        let head = head?;
        let is_unchanged = changed.is_empty() && removed.is_empty();
        if let Some((last_snapshot, _)) =
            state.last_snapshot.as_ref().filter(|(_, parent)| is_unchanged && *parent == head)
        {
            return Ok(last_snapshot.clone());
        }
        if !self.store.directory.join(BASE_COMMIT_FILE).exists() {
            // Most files equal their committed version, and `git fast-import` compresses no blob that a pack has.
            let commits = Vec::from_iter(head.as_deref());
            self.store.copy_objects(&[self.repo.get_object_directory()], &commits, &[], &[])?;
            self.store.write_commit_file(BASE_COMMIT_FILE, head.as_deref())?;
        }

        let is_first = state.cache.tree.is_none();
        self.permissions.record_files(&self.repo, &mut state.permissions, &changed)?;
        let large_blobs = self.store_large_files(&changed, state.is_cache_unsaved)?;
        let disk_edits = changed.iter().map(|(path, stat)| match large_blobs.get(path.as_str()) {
            Some(blob) => Edit::Set { path, mode: stat.mode, blob },
            None => Edit::ReadFromDisk { path, mode: stat.mode },
        });
        let edits: Vec<Edit> = removed.iter().map(|path| Edit::remove(path)).chain(disk_edits).collect();
        let base = state.cache.tree.clone().unwrap_or_else(|| self.repo.get_empty_tree_id().to_owned());
        let (snapshot, deltas) =
            self.store_labeled_snapshot(&mut state.ref_suffixes, label, head.as_deref(), &base, &edits)?;
        // A file that a directory has replaced is in `removed`, so no other path has changed.
        if let Some(deltas) = deltas {
            self.delta_cache.insert_deltas(&base, &snapshot.tree, &deltas);
        }

        let cache = &mut state.cache;
        cache.tree = Some(snapshot.tree.clone());
        let should_save = state.is_cache_unsaved || changed.len() >= MIN_CHANGE_COUNT_TO_SAVE;
        for path in &removed {
            cache.files.remove(path.as_str());
        }
        for (path, stat) in changed {
            let digest = if stat.stamp.is_stable(start_time) { stat.compute_digest() } else { 0 };
            cache.files.entry(path.into()).or_insert(CachedFile { digest, is_original: is_first }).digest = digest;
        }
        if should_save {
            cache.save(&StatCache::get_path(&self.state_directory, &self.repo.root))?;
            state.is_cache_unsaved = false;
        }
        state.last_snapshot = Some((snapshot.clone(), head));
        Ok(snapshot)
    }

    /// Fails if the git directory was replaced since the last snapshot, by one that lacks that snapshot's parent.
    fn check_repo_identity(&self, state: &mut SnapshotState) -> Result<()> {
        let identity = self.repo.get_identity();
        if let Some((_, Some(parent))) = state.last_snapshot.as_ref().filter(|_| state.repo_identity != identity)
            && !self.repo.has_commit(parent)
        {
            return Err(GitError::RepositoryReplaced.into());
        }
        state.repo_identity = identity;
        Ok(())
    }

    /// Stores the tree `base` with `edits` applied as a snapshot, without changing the working tree. The store must
    /// have `parent`, `base` and the blobs of `edits`.
    pub(crate) fn store_snapshot(
        &self,
        label: &str,
        parent: Option<&str>,
        base: &str,
        edits: &[Edit],
    ) -> Result<Snapshot> {
        let mut guard = self.lock_state();
        let ref_suffixes = &mut self.load_state(&mut guard)?.ref_suffixes;
        Ok(self.store_labeled_snapshot(ref_suffixes, label, parent, base, edits)?.0)
    }

    fn store_labeled_snapshot(
        &self,
        ref_suffixes: &mut HashMap<String, u32>,
        label: &str,
        parent: Option<&str>,
        base: &str,
        edits: &[Edit],
    ) -> Result<(Snapshot, Option<Vec<Delta>>)> {
        let _lock = self.store.acquire_lock()?;
        let (reference, suffix) = self.store.find_unused_ref_name(label, ref_suffixes.get(label).copied().unwrap_or(1));
        ref_suffixes.insert(label.to_owned(), suffix);
        let message = &format!("Longrun snapshot: {label}\n");
        let commit = Commit { author: LONGRUN_IDENTITY, message, parent, base: Some(base) };
        self.store.import_commit(&self.repo, &reference, &commit, edits)
    }

    fn lock_state(&self) -> MutexGuard<'_, Option<SnapshotState>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Loads the saved stat cache and permissions on first use.
    fn load_state<'a>(&self, slot: &'a mut Option<SnapshotState>) -> Result<&'a mut SnapshotState> {
        if let Some(state) = slot {
            return Ok(state);
        }
        let cache_path = StatCache::get_path(&self.state_directory, &self.repo.root);
        let is_stored = |tree: &String| self.store.create_command().args(["cat-file", "-e", tree]).run().is_ok();
        let cache = Some(StatCache::load(&cache_path)).filter(|cache| cache.tree.as_ref().is_some_and(is_stored));
        Ok(slot.insert(SnapshotState {
            is_cache_unsaved: cache.is_none() || !cache_path.exists(),
            cache: cache.unwrap_or_default(),
            listing: String::new(),
            permissions: self.permissions.load()?,
            ref_suffixes: HashMap::new(),
            repo_identity: None,
            last_snapshot: None,
        }))
    }
}
