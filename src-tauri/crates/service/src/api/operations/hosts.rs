//! The user's hosts, and the operations that one installation calls on another.

use std::time::Duration;

use longrun_model::Rebase;
use longrun_ssh::Bytes;

use crate::api::remote;
use crate::api::types::*;
use crate::remote::result::{self, RunResult};
use crate::remote::run_files::FileMap;
use crate::remote::sending::{CacheId, ProjectManifest};
use crate::remote::updates::{self, RunQuery, RunUpdates};
use crate::remote::{hosts, receiving};

declare_operations! {
    Hosts, call;

    ListHosts {} -> Vec<Host>
    where Anyone => call.open_service()?.ledger.list_hosts();

    /// Stores a host that `ssh` can reach, or changes its destination, and diagnoses it.
    AddHost { name: String, destination: String } -> HostReport
    where User => remote::add_host(call, &name, &destination);

    CheckHost { name: String } -> HostReport
    where User => remote::check_host(call, &name);

    /// Copies this installation's `longrun` to `~/.local/bin` on the host.
    InstallOnHost { name: String } -> HostReport
    where User => remote::install_on_host(call, &name);

    RemoveHost { name: String } -> ()
    where User => hosts::remove_host(call.open_service()?, &name);

    /// Asks every host for its runs. An unreachable host keeps its last state. It does nothing for a child of a run.
    UpdateRemoteRuns {} -> ()
    where Anyone => remote::update_all_hosts(call);

    /// Returns what has changed since `queries`, and waits up to `timeout_ms` for a change.
    ListRunUpdates { queries: Vec<RunQuery>, timeout_ms: u64 } -> RunUpdates
    where Anyone => {
        updates::wait_for_updates(call.open_service()?, &queries, Duration::from_millis(timeout_ms), call.get_cancel())
    };

    ListCachedObjects { cache: CacheId } -> Vec<String>
    where User => receiving::open_cache(call.open_service()?, &cache)?.list_known_objects();

    ReceivePackChunk { sender_key: String, offset: u64, bytes: Bytes } -> ()
    where User => receiving::write_chunk(call.open_service()?, &sender_key, offset, &bytes.0);

    FinishPackUpload { cache: CacheId, sender_key: String, tips: Vec<String> } -> ()
    where User => receiving::finish_upload(call.open_service()?, &cache, &sender_key, &tips);

    ReceiveProject { cache: CacheId, manifest: ProjectManifest } -> RunId
    where User => receiving::create_run(call.open_service()?, &cache, &manifest);

    ReceiveRunFiles { run: RunId, files: FileMap, held_out: Option<FileMap> } -> ()
    where User => call.with_run(run.into(), |service, run| {
        receiving::write_run_files(service, run, &files, held_out.as_ref())
    });

    ReceiveRebase { run: RunId, cache: CacheId, rebase: Rebase } -> ()
    where User => call.with_run(run.into(), |service, run| receiving::set_pending_rebase(service, run, &cache, rebase));

    GetRunResult { run: RunId, known_id: Option<String> } -> Option<RunResult>
    where Anyone => call.with_run(run.into(), |service, run| result::export_result(service, run, known_id.as_deref()));

    RemoveReceivedRun { sender_key: String } -> ()
    where User => receiving::remove_run(call.open_service()?, &sender_key);
}
