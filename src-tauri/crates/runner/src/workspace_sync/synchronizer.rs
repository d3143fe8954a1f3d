//! Compares the copies of each file of the run directory, and copies it in the direction in which it has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use longrun_git::Repo;
use longrun_host::{Lock, fs};
use longrun_model::machine::EditOwner;
use longrun_model::{Run, STATE_FILES};
use longrun_proof::GOAL_FILES;
use longrun_text::{AtPath, Result};

use super::file_hashes::hash_file;
use super::git_facts::GitFacts;
use crate::files::{copy_file, list_files};
use crate::installation::Installation;
use crate::notes::QUESTION_FILE_NAME;

const LIVE_DIRECTORY: &str = "live";
const APPEND_ONLY_FILES: [&str; 4] = ["progress.md", "failures.md", "decisions.md", "canal.md"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum SyncMode {
    /// Copies only to the user's checkout, and leaves the user's edits pending. An edit that reached the workspace
    /// while the edit owner is the agent would be reverted.
    Publish,
    /// Also copies the user's edits to the workspace.
    Exchange,
    /// Like `Publish`, but replaces the files that differ between branches too. The caller commits them.
    PublishForCommit,
}

/// One of the user's two copies of a file: in the run directory, or in `live/`.
struct UserFile {
    /// Its path relative to the run directory.
    key: String,
    path: PathBuf,
    hash: Option<String>,
    /// Its hash after the last synchronisation.
    base_hash: Option<String>,
}

/// A file whose copies are not all as the last synchronisation left them.
struct ChangedFile {
    name: String,
    workspace_path: PathBuf,
    workspace_hash: Option<String>,
    primary: UserFile,
    live: UserFile,
    is_deleted_by_user: bool,
}

impl UserFile {
    fn is_edited(&self) -> bool {
        self.hash.is_some() && self.hash != self.base_hash
    }
}

struct Synchronizer<'a> {
    installation: &'a Installation,
    run: &'a Run,
    hashes: BTreeMap<String, String>,
}

/// Copies the notes to the user's checkout, and the user's edits to the workspace unless a runner or an agent is there.
pub(crate) fn sync_idle_run(installation: &Installation, run: &Run) -> Result<()> {
    if run.workspace.is_none() || installation.is_run_live(run) { Ok(()) } else { sync_locked_run(installation, run) }
}

/// Like [`sync_idle_run`], for the caller that holds the run's lock.
pub(crate) fn sync_locked_run(installation: &Installation, run: &Run) -> Result<()> {
    let state = installation.ledger.find_runner_state(run.id)?;
    let has_agent_edits = state.is_some_and(|state| state.edit_owner == EditOwner::Agent);
    sync_run_directory(installation, run, if has_agent_edits { SyncMode::Publish } else { SyncMode::Exchange })
        .map(drop)
}

/// Applies the changes since the last synchronisation. Returns whether an edit of the user's is left pending.
pub(crate) fn sync_run_directory(installation: &Installation, run: &Run, mode: SyncMode) -> Result<bool> {
    // Writing the notes would create a moved project's old directory again.
    if !run.workspace.as_deref().is_some_and(Path::is_dir) || !run.project.is_dir() {
        return Ok(false);
    }
    let _lock = Lock::acquire(&installation.get_data_directory(run).join("sync.lock"))?;
    let base_hashes = installation.ledger.get_synced_file_hashes(run.id)?;
    let mut synchronizer = Synchronizer { installation, run, hashes: base_hashes.clone() };
    let result = synchronizer.sync_files(mode);
    if synchronizer.hashes != base_hashes {
        installation.ledger.update_synced_file_hashes(run.id, &base_hashes, &synchronizer.hashes)?;
    }
    result
}

/// Whether the user has edited or deleted a file since `hashes` were stored. It does not query git.
pub(super) fn has_user_changes(
    installation: &Installation,
    run: &Run,
    hashes: BTreeMap<String, String>,
) -> Result<bool> {
    let files = Synchronizer { installation, run, hashes }.list_changed_files(SyncMode::Publish)?;
    Ok(files.iter().any(|file| file.primary.is_edited() || file.live.is_edited() || file.is_deleted_by_user))
}

/// Gives a new workspace the user's notes, which are more recent than those of any snapshot.
pub(crate) fn import_run_directory(installation: &Installation, run: &Run) -> Result<()> {
    let directory = run.get_working_directory();
    let stored_hashes = installation.ledger.get_synced_file_hashes(run.id)?;
    let mut hashes = stored_hashes.clone();
    longrun_workspace::remove_directory(&directory.join(LIVE_DIRECTORY))?;
    for name in list_note_names(&run.directory) {
        let live_path = run.directory.join(LIVE_DIRECTORY).join(&name);
        let primary_path = run.directory.join(&name);
        if live_path.is_file() {
            copy_file(&live_path, &directory.join(&name))?;
        } else {
            copy_file(&primary_path, &directory.join(&name))?;
            hashes.extend(hash_file(&primary_path).map(|hash| (name, hash)));
        }
    }
    installation.ledger.update_synced_file_hashes(run.id, &stored_hashes, &hashes)
}

impl Synchronizer<'_> {
    fn sync_files(&mut self, mode: SyncMode) -> Result<bool> {
        let files = self.list_changed_files(mode)?;
        if files.is_empty() {
            return Ok(false);
        }
        let base_branch =
            self.installation.ledger.find_workspace(self.run.id)?.and_then(|workspace| workspace.base_branch);
        // Without a repository there is no checkout to block.
        let git_facts = match Repo::discover(&self.run.project) {
            Ok(repo) => GitFacts::read(&repo, self.run, base_branch, files.iter().map(|file| &file.name))?,
            Err(_) => GitFacts::default(),
        };
        let mut has_pending_edit = false;
        for file in &files {
            let is_branch_specific = git_facts.branch_specific_names.contains(&file.name);
            let is_primary_trusted = !git_facts.replaced_names.contains(&file.name);
            let mut copies = is_primary_trusted.then_some(&file.primary).into_iter().chain([&file.live]);
            let edit = copies.find(|copy| copy.is_edited() && copy.hash != file.workspace_hash);
            let is_deleted = file.is_deleted_by_user && is_primary_trusted && file.workspace_hash.is_some();
            if edit.is_none() && !is_deleted {
                self.publish_file(file, is_branch_specific && mode != SyncMode::PublishForCommit, is_primary_trusted)?;
            } else if mode == SyncMode::Exchange {
                self.import_edit(file, edit)?;
            } else {
                has_pending_edit = true;
            }
        }
        self.remove_empty_live_directory()?;
        Ok(has_pending_edit)
    }

    fn list_changed_files(&self, mode: SyncMode) -> Result<Vec<ChangedFile>> {
        let run = self.run;
        let workspace_directory = run.get_working_directory();
        let workspace_project = dunce::canonicalize(run.get_working_project()).at(run.get_working_project())?;
        // A run directory that has lost its goal was removed as a whole, for instance by `git clean`.
        let has_goal = run.directory.join("goal.md").is_file();
        let has_live_directory = run.directory.join(LIVE_DIRECTORY).is_dir();
        let read_user_file = |key: String, may_exist: bool| {
            let path = run.directory.join(&key);
            UserFile {
                hash: may_exist.then(|| hash_file(&path)).flatten(),
                base_hash: self.hashes.get(&key).cloned(),
                key,
                path,
            }
        };
        let mut files = Vec::new();
        let mut contained_directories = BTreeMap::new();
        for name in &list_note_names(&run.directory) | &list_note_names(&workspace_directory) {
            let workspace_path = workspace_directory.join(&name);
            // Following a symlink that the agent made would let it read or write anywhere through Longrun.
            let is_contained = |parent: &PathBuf| {
                let real_parent = parent.ancestors().find_map(|ancestor| dunce::canonicalize(ancestor).ok());
                real_parent.is_some_and(|real_parent| real_parent.starts_with(&workspace_project))
            };
            let directory_name = name.rsplit_once('/').map_or("", |(directory_name, _)| directory_name);
            let entry = contained_directories.entry(directory_name.to_owned());
            if !*entry.or_insert_with(|| is_contained(&workspace_path.with_file_name(""))) {
                continue;
            }
            let workspace_hash = hash_file(&workspace_path);
            let primary = read_user_file(name.clone(), true);
            let live = read_user_file(format!("{LIVE_DIRECTORY}/{name}"), has_live_directory);
            let is_deleted_by_user = primary.base_hash.is_some()
                && has_goal
                && primary.hash.is_none()
                && !STATE_FILES.contains(&name.as_str())
                && primary.path.symlink_metadata().is_err()
                && primary.path.parent().is_some_and(Path::is_dir);
            let is_unchanged = match live.hash {
                Some(_) => live.hash == workspace_hash && !live.is_edited() && mode == SyncMode::Publish,
                None => primary.hash == workspace_hash,
            };
            if !is_unchanged || primary.is_edited() || is_deleted_by_user {
                files.push(ChangedFile { name, workspace_path, workspace_hash, primary, live, is_deleted_by_user });
            }
        }
        Ok(files)
    }

    fn publish_file(&mut self, file: &ChangedFile, is_branch_specific: bool, is_primary_trusted: bool) -> Result<()> {
        let ChangedFile { name, workspace_path, workspace_hash, primary, live, .. } = file;
        let Some(hash) = workspace_hash else {
            let declined_path = self.run.get_working_directory().join(name.replacen("tasks/", "tasks/declined-", 1));
            if name == QUESTION_FILE_NAME || declined_path.is_file() {
                self.remove_user_file(live)?;
                if !is_branch_specific {
                    self.remove_user_file(primary)?;
                }
            }
            return Ok(());
        };
        // Only the user changes the goal, so a different one in the workspace is an edit that the guard will revert.
        let is_goal_file = GOAL_FILES.contains(&name.as_str());
        if primary.hash == *workspace_hash && is_primary_trusted {
            self.hashes.insert(primary.key.clone(), hash.clone());
            return self.remove_user_file(live);
        }
        if is_goal_file && (is_branch_specific || primary.hash.is_some()) {
            return Ok(());
        }
        let target = if is_branch_specific { live } else { primary };
        if is_branch_specific {
            fs::write(&self.run.directory.join(LIVE_DIRECTORY).join(".gitignore"), "*\n")?;
        }
        // The user may have saved the file while git was queried.
        if (target.hash == *workspace_hash && !target.is_edited()) || hash_file(&target.path) != target.hash {
            return Ok(());
        }
        copy_file(workspace_path, &target.path)?;
        self.hashes.extend(hash_file(&target.path).map(|hash| (target.key.clone(), hash)));
        if is_branch_specific { Ok(()) } else { self.remove_user_file(live) }
    }

    /// Applies `edit`, or else the user's deletion. Lines that were appended in the workspace are appended again. After
    /// any other change there, the workspace's version is saved beside the file with the extension `.kept`.
    fn import_edit(&mut self, file: &ChangedFile, edit: Option<&UserFile>) -> Result<()> {
        let path = &file.workspace_path;
        let base_hash = edit.unwrap_or(&file.primary).base_hash.as_ref();
        let mut appended_bytes = None;
        if file.workspace_hash.is_some() && file.workspace_hash.as_ref() != base_hash {
            let bytes = std::fs::read(path).at(path)?;
            let suffix = match base_hash {
                Some(hash) => find_appended_bytes(&bytes, hash),
                None => APPEND_ONLY_FILES.contains(&file.name.as_str()).then_some(&bytes[..]),
            };
            appended_bytes = suffix.filter(|_| edit.is_some()).map(<[u8]>::to_vec);
            if appended_bytes.is_none() {
                copy_file(path, &file.primary.path.with_added_extension("kept"))?;
            }
        }
        let Some(edit) = edit else {
            self.hashes.remove(&file.primary.key);
            self.remove_user_file(&file.live)?;
            return std::fs::remove_file(path).at(path);
        };
        copy_file(&edit.path, path)?;
        self.hashes.extend(hash_file(path).map(|hash| (edit.key.clone(), hash)));
        match appended_bytes {
            Some(bytes) => fs::append(path, &String::from_utf8_lossy(&bytes)),
            None => Ok(()),
        }
    }

    fn remove_user_file(&mut self, file: &UserFile) -> Result<()> {
        self.hashes.remove(&file.key);
        file.hash.as_ref().map_or(Ok(()), |_| fs::ignore_not_found(std::fs::remove_file(&file.path)).at(&file.path))
    }

    fn remove_empty_live_directory(&self) -> Result<()> {
        let directory = self.run.directory.join(LIVE_DIRECTORY);
        if list_files(&directory) == [".gitignore"] { longrun_workspace::remove_directory(&directory) } else { Ok(()) }
    }
}

/// Lists the files of a run directory. One in `live/` is listed under the name that it stands in for.
fn list_note_names(directory: &Path) -> BTreeSet<String> {
    let to_name = |path: &str| match path.split_once('/') {
        Some((LIVE_DIRECTORY, name)) => (name != ".gitignore").then(|| name.to_owned()),
        _ => Some(path.to_owned()),
    };
    let is_internal = |part: &str| part.eq_ignore_ascii_case(".git") || part.starts_with(fs::TEMP_FILE_PREFIX);
    let names = list_files(directory).into_iter().filter_map(|path| to_name(&path));
    names.filter(|name| !name.split('/').any(is_internal)).collect()
}

/// Returns the rest of `bytes` after the lines whose hash is `prefix_hash`.
fn find_appended_bytes<'a>(bytes: &'a [u8], prefix_hash: &str) -> Option<&'a [u8]> {
    let mut hasher = blake3::Hasher::new();
    let mut lines = bytes.split_inclusive(|byte| *byte == b'\n');
    lines.find(|line| hasher.update(line).finalize().to_hex().as_str() == prefix_hash)?;
    bytes.get(usize::try_from(hasher.count()).ok()?..)
}
