//! Sends a host what it lacks of a run: git objects, the run directory, held-out checks and a pending rebase.

use std::io::Read;

use longrun_git::Snapshots;
use longrun_model::{Run, RunId};
use longrun_ssh::Bytes;
use longrun_text::Result;

use super::delivery::fetch_result;
use super::target::RemoteTarget;
use crate::api::operations::*;
use crate::remote::result::get_transfer;
use crate::remote::run_files::{get_held_out_directory, hash_files, is_run_file, read_files, store_synced_hashes};
use crate::remote::sending::{self, CacheId};

/// Other requests share the connection, and wait behind one chunk at most.
const CHUNK_BYTES: u64 = 1 << 20;

impl RemoteTarget<'_> {
    /// Uploads the objects that `tips` reach and that the host's cache lacks.
    fn upload_objects(&self, run: &Run, snapshots: &Snapshots, tips: Vec<String>) -> Result<CacheId> {
        let Self { service, link, cancel, .. } = self;
        let cache = sending::get_cache_id(snapshots);
        let known_objects = link.call(ListCachedObjects { cache: cache.clone() }, cancel)?;
        let mut pack = sending::write_pack(service, snapshots, &link.name, &tips, &known_objects)?;
        for offset in (0..pack.metadata()?.len()).step_by(CHUNK_BYTES as usize) {
            let mut bytes = Vec::new();
            pack.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes)?;
            link.call(ReceivePackChunk { sender_key: run.key.clone(), offset, bytes: Bytes(bytes) }, cancel)?;
        }
        link.call(FinishPackUpload { cache: cache.clone(), sender_key: run.key.clone(), tips }, cancel)?;
        Ok(cache)
    }

    pub(super) fn send_project(&self, run: &Run, ignored_paths: &[String]) -> Result<RunId> {
        let snapshots = self.service.open_snapshots(run)?;
        let manifest = sending::prepare_project(self.service, run, &snapshots, &self.link.name, ignored_paths)?;
        let cache = self.upload_objects(run, &snapshots, manifest.checkout.list_tips())?;
        self.link.call(ReceiveProject { cache, manifest }, self.cancel)
    }

    /// Sends the held-out checks if they have changed and, with `includes_edits`, the user's edits of the run directory.
    pub fn send_run_files(&self, run: &Run, remote_id: RunId, includes_edits: bool) -> Result<()> {
        let ledger = &self.service.ledger;
        let mut transfer = get_transfer(self.service, run)?;
        let mut synced_hashes = ledger.get_synced_file_hashes(run.id)?;
        let mut files = read_files(&run.directory, |name| includes_edits && is_run_file(name))?;
        let hashes = hash_files(&files);
        files.retain(|name, _| hashes.get(name) != synced_hashes.get(name));
        let held_out = read_files(&get_held_out_directory(self.service, run)?, |_| true)?;
        let held_out_digest = Some(blake3::hash(format!("{:?}", hash_files(&held_out)).as_bytes()).to_string());
        let held_out = (held_out_digest != transfer.held_out_digest).then_some(held_out);
        if files.is_empty() && held_out.is_none() {
            return Ok(());
        }
        self.link.call(ReceiveRunFiles { run: remote_id, files, held_out }, self.cancel)?;
        synced_hashes.extend(hashes);
        transfer.held_out_digest = held_out_digest;
        store_synced_hashes(self.service, run.id, &synced_hashes)?;
        ledger.set_transfer(run.id, &transfer)
    }

    pub(super) fn send_pending_rebase(&self, run: &Run, remote_id: RunId) -> Result<()> {
        let find_rebase = || -> Result<_> {
            Ok(self.service.ledger.find_runner_state(run.id)?.and_then(|state| state.pending_rebase))
        };
        if find_rebase()?.is_none() {
            return Ok(());
        }
        // The import discards a rebase that the host has proved already, or that a newer result has made obsolete.
        fetch_result(self)?;
        let Some(rebase) = find_rebase()? else { return Ok(()) };
        let tips =
            [&rebase.diff_base, &rebase.base.snapshot, &rebase.result].map(|snapshot| snapshot.commit.to_string());
        let cache = self.upload_objects(run, &self.service.open_snapshots(run)?, tips.into())?;
        self.link.call(ReceiveRebase { run: remote_id, cache, rebase: *rebase }, self.cancel)
    }
}
