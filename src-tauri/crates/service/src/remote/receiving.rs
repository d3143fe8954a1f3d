//! On a host, rebuilds the projects that other machines send. Each run gets a checkout of its own, which replaces
//! the user's: the run copies its workspace from there, and never applies to it.

use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;

use longrun_git::ObjectCache;
use longrun_host::{fs, get_unix_time_ms};
use longrun_model::machine::DurableState;
use longrun_model::{Rebase, Run, RunId, RunState, StateRecord};
use longrun_store::ReceivedRun;
use longrun_text::{AtPath, Result, msg};
use longrun_workspace::remove_directory;

use super::RemoteError;
use super::run_files::{FileMap, get_held_out_directory, is_run_file};
use super::sending::{CacheId, ProjectManifest};
use crate::locate::{self, RunRef};
use crate::{Service, history};

/// It is beside the data directory, which the agent's sandbox hides.
const PROJECTS_DIRECTORY_NAME: &str = "longrun-projects";

fn get_projects_directory(service: &Service) -> PathBuf {
    service.dirs.data.with_file_name(PROJECTS_DIRECTORY_NAME)
}

/// Returns `key` if it can be a file name.
pub fn validate_key(key: &str) -> Result<&str, RemoteError> {
    let is_valid = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if is_valid { Ok(key) } else { Err(RemoteError::InvalidKey { key: key.to_owned() }) }
}

pub fn open_cache(service: &Service, cache: &CacheId) -> Result<ObjectCache> {
    let directory = service.dirs.data.join("received").join(validate_key(&cache.key)?);
    fs::create_private_directory(&directory)?;
    ObjectCache::open(&directory, validate_key(&cache.object_format)?)
}

/// A run has one upload at a time, so its next one replaces what an interrupted one has left.
fn get_upload_path(service: &Service, sender_key: &str) -> Result<PathBuf> {
    Ok(service.dirs.data.join("received").join(validate_key(sender_key)?).with_extension("pack"))
}

pub fn write_chunk(service: &Service, sender_key: &str, offset: u64, bytes: &[u8]) -> Result<()> {
    let path = get_upload_path(service, sender_key)?;
    let mut file = fs::open_private_file(&path)?;
    file.set_len(offset).and_then(|()| file.seek(SeekFrom::End(0))).and_then(|_| file.write_all(bytes)).at(&path)
}

/// Moves the uploaded pack, which completes `tips`, to the cache.
pub fn finish_upload(service: &Service, cache: &CacheId, sender_key: &str, tips: &[String]) -> Result<()> {
    let path = get_upload_path(service, sender_key)?;
    let result = open_cache(service, cache)?.add_pack(&path, tips);
    std::fs::remove_file(&path).at(&path).and(result)
}

/// Creates the run, and replaces an earlier copy of it that has not started.
pub fn create_run(service: &Service, cache: &CacheId, manifest: &ProjectManifest) -> Result<RunId> {
    if let Some(run) = find_run(service, &manifest.sender_key)?
        && (service.is_run_live(&run) || service.ledger.find_runner_state(run.id)?.is_some())
    {
        return Ok(run.id);
    }
    remove_run(service, &manifest.sender_key)?;
    let directory = get_projects_directory(service).join(&manifest.sender_key);
    let root = directory.join(manifest.root_name.replace(['/', '\\'], "-"));
    let project = open_cache(service, cache)?.create_checkout(&manifest.checkout, &root)?;
    // One transaction, so that no client sees the run without its sender.
    service.ledger.with_transaction(|| {
        let run = locate::register_run(service, &project.join(&manifest.run_directory))?.id;
        service.ledger.set_released_paths(run, &manifest.released_paths)?;
        service.ledger.set_rehearsal_record(run, manifest.rehearsal.as_ref())?;
        manifest.notes.iter().try_for_each(|text| service.ledger.add_note(run, text))?;
        let sender_key = manifest.sender_key.clone();
        let host_name = manifest.host_name.clone();
        service.ledger.add_received_run(&ReceivedRun { run, sender_key, host_name }).map(|()| run)
    })
}

fn find_run(service: &Service, sender_key: &str) -> Result<Option<Run>> {
    let received = service.ledger.list_received_runs()?.into_iter().find(|received| received.sender_key == sender_key);
    received.map(|received| service.ledger.get_run(received.run)).transpose()
}

/// Deletes the run and its checkout. The sender has saved what it needs.
pub fn remove_run(service: &Service, sender_key: &str) -> Result<()> {
    let directory = get_projects_directory(service).join(validate_key(sender_key)?);
    if let Some(run) = find_run(service, sender_key)? {
        history::remove_runs(service, &[RunRef::Id(run.id)], true, &Default::default())?;
    }
    remove_directory(&directory)
}

/// Writes the user's edits of the run directory, and replaces the held-out checks if `held_out` is given.
pub fn write_run_files(service: &Service, run: &Run, files: &FileMap, held_out: Option<&FileMap>) -> Result<()> {
    for (name, bytes) in files.iter().filter(|(name, _)| is_run_file(name)) {
        fs::write(&run.directory.join(name), &bytes.0)?;
    }
    let directory = get_held_out_directory(service, run)?;
    // In the order of their names, the index follows the files that it lists.
    for (name, bytes) in held_out.into_iter().flatten() {
        name.split(['/', '.']).try_for_each(|part| validate_key(part).map(drop))?;
        fs::write(&directory.join(name), &bytes.0)?;
    }
    Ok(())
}

/// Makes the run prove `rebase` at its next start. The sender has computed it, and the cache has its snapshots.
pub fn set_pending_rebase(service: &Service, run: &Run, cache: &CacheId, mut rebase: Rebase) -> Result<()> {
    let ledger = &service.ledger;
    let _lock = history::lock_inactive_run(service, run)?;
    let commits = [&rebase.base.snapshot, &rebase.diff_base, &rebase.result].map(|snapshot| snapshot.commit.as_str());
    service.open_snapshots(run)?.copy_cached_snapshots(&open_cache(service, cache)?, &commits)?;
    // This machine's checkout stays on the commit that was first sent.
    rebase.base.head = ledger.find_workspace(run.id)?.and_then(|workspace| workspace.base_commit);
    let Some(state) = ledger.find_runner_state(run.id)? else { return Ok(()) };
    let state = DurableState { pending_rebase: Some(Box::new(rebase)), ..state };
    let record = StateRecord::new(RunState::Stopped, get_unix_time_ms()).with_reason(msg!("delivery-rebasing"));
    ledger.with_transaction(|| {
        ledger.set_runner_state(run.id, &state, &ledger.list_pending_effects(run.id)?)?;
        ledger.set_state_record(run.id, &record)
    })
}
