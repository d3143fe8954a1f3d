//! Prepares a run's project for a host: a snapshot of the checkout, and a pack of the objects that the host lacks.

use std::fs::File;
use std::io::Seek;

use longrun_git::{CheckoutDescription, Repo, Snapshots, remove_url_credentials};
use longrun_model::{DeliveryBase, ProjectPath, RehearsalRecord, Run, Transfer};
use longrun_text::Result;
use longrun_workspace::normalize_path;
use serde::{Deserialize, Serialize};

use super::RemoteError;
use super::run_files::{hash_files, is_run_file, read_files, store_synced_hashes};
use crate::Service;

/// Identifies a project's object cache on a host.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CacheId {
    pub key: String,
    pub object_format: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ProjectManifest {
    pub checkout: CheckoutDescription,
    /// The name of the repository's root directory.
    pub root_name: String,
    pub run_directory: ProjectPath,
    pub sender_key: String,
    pub host_name: String,
    /// This field and the next two are what the user has stored for the run before its start.
    pub released_paths: Vec<String>,
    pub rehearsal: Option<RehearsalRecord>,
    pub notes: Vec<String>,
}

/// A commit is known to a cache with the ancestors that the project has, so the key changes with its shallow commits.
pub fn get_cache_id(snapshots: &Snapshots) -> CacheId {
    let repo = snapshots.repo();
    let mut hasher = blake3::Hasher::new();
    hasher.update(repo.common_dir.as_os_str().as_encoded_bytes()).update(repo.get_object_format().as_bytes());
    hasher.update(&std::fs::read(repo.common_dir.join("shallow")).unwrap_or_default());
    CacheId { key: hasher.finalize().to_hex()[..16].to_owned(), object_format: repo.get_object_format().to_owned() }
}

/// Takes the snapshot to send, with the run directory and `ignored_paths`, and records it as the run's base.
pub fn prepare_project(
    service: &Service,
    run: &Run,
    snapshots: &Snapshots,
    host: &str,
    ignored_paths: &[String],
) -> Result<ProjectManifest> {
    let repo = snapshots.repo();
    let run_directory = run.get_relative_directory();
    let mut included_paths: Vec<_> =
        ignored_paths.iter().map(|path| resolve_ignored_path(repo, path)).collect::<Result<_, _>>()?;
    included_paths.push(run_directory.clone());
    let file_hashes = hash_files(&read_files(&run.directory, is_run_file)?);
    let mut checkout = snapshots.describe_checkout(&included_paths)?;
    checkout.settings.iter_mut().for_each(|(_, value)| *value = remove_url_credentials(value));
    let CheckoutDescription { snapshot, head, branch, .. } = checkout.clone();
    let transfer = Transfer {
        user_modified_paths: snapshots.list_uncommitted_paths_in(&snapshot, head.as_deref())?.into_iter().collect(),
        ignored_paths: repo.list_ignored_paths()?,
        host_base: snapshot.clone(),
        origin: DeliveryBase { snapshot, head, branch },
        held_out_digest: None,
        result_id: None,
        delivered_since: None,
    };
    service.ledger.set_transfer(run.id, &transfer)?;
    store_synced_hashes(service, run.id, &file_hashes)?;
    let root_name = repo.root.file_name().unwrap_or("project".as_ref()).to_string_lossy().into_owned();
    Ok(ProjectManifest {
        checkout,
        root_name,
        run_directory,
        sender_key: run.key.clone(),
        host_name: host.to_owned(),
        released_paths: service.ledger.list_released_paths(run.id)?,
        rehearsal: service.ledger.find_rehearsal_record(run.id)?,
        notes: service.ledger.list_notes(run.id)?.into_iter().map(|note| note.text).collect(),
    })
}

/// `path` is relative to the project, or absolute.
fn resolve_ignored_path(repo: &Repo, path: &str) -> Result<ProjectPath, RemoteError> {
    let project = repo.get_project_directory();
    let absolute_path = normalize_path(&project.join(path));
    match absolute_path.strip_prefix(&project) {
        Ok(relative_path) if absolute_path.symlink_metadata().is_ok() && absolute_path != project => {
            Ok(ProjectPath::from_relative(relative_path))
        }
        _ => Err(RemoteError::InvalidIgnoredPath { path: path.into() }),
    }
}

/// Returns a temporary file with the objects that `tips` reach and the host's `known_objects` do not.
pub fn write_pack(
    service: &Service,
    snapshots: &Snapshots,
    host: &str,
    tips: &[String],
    known_objects: &[String],
) -> Result<File> {
    let mut other_stores = Vec::new();
    for remote in service.ledger.list_remote_runs(host)?.into_iter().filter(|remote| remote.is_sent) {
        let run = service.ledger.get_run(remote.run)?;
        other_stores.extend(run.project.starts_with(&snapshots.repo().root).then(|| service.get_data_directory(&run)));
    }
    let mut pack = tempfile::tempfile_in(&service.dirs.data)?;
    snapshots.write_thin_pack(tips, known_objects, &other_stores, &mut pack)?;
    pack.rewind()?;
    Ok(pack)
}
