//! Removes a list of runs, each of which is local, sent to a host, or started on one.

use longrun_text::Result;

use crate::api::client::Call;
use crate::api::operations::{RemoveReceivedRun, RemoveRuns};
use crate::api::remote::delivery::fetch_result;
use crate::api::remote::target::RemoteTarget;
use crate::history::Removal;
use crate::locate;
use crate::remote::RemoteError;

/// A sent run's work is imported first, so that its removal saves it on a local branch like that of any run.
pub fn remove_runs(call: &Call, RemoveRuns { runs, is_forced }: RemoveRuns) -> Result<Vec<Removal>> {
    let service = call.open_service()?;
    let mut local_runs = Vec::new();
    let mut sent_runs = Vec::new();
    let mut runs_of_hosts = Vec::new();
    for run in runs.iter().map(|run| locate::get_known_run(service, run)) {
        let run = run?;
        let Some(remote) = service.ledger.find_remote_run(run.id)? else {
            local_runs.push(run.id.into());
            continue;
        };
        let target = RemoteTarget::new(call, run.id, &remote.host)?;
        if let Some(remote_id) = remote.find_remote_id().filter(|_| !remote.is_sent) {
            runs_of_hosts.push((target, remote_id, run.directory));
            continue;
        }
        match target.lock_transfer().and_then(|_lock| fetch_result(&target)) {
            Ok(_) if target.load_run()?.state_record.state.is_live() => {
                return Err(RemoteError::RunIsLive { host: remote.host }.into());
            }
            Err(error) if !is_forced => return Err(error),
            _ => {}
        }
        local_runs.push(run.id.into());
        sent_runs.push((target, run.key));
    }
    let mut removals = crate::history::remove_runs(service, &local_runs, is_forced, call.get_cancel())?;
    for (target, sender_key) in sent_runs {
        // A copy that stays is listed as a run of the host, where it can be removed later.
        if let Err(error) = target.link.call(RemoveReceivedRun { sender_key }, target.cancel) {
            tracing::warn!(%error, host = target.link.name, "the host's copy of a removed run stays");
        }
        drop(target.link.refresh_mirror(service));
    }
    for (target, remote_id, directory) in runs_of_hosts {
        let host_removals = target.link.call(RemoveRuns { runs: vec![remote_id.into()], is_forced }, target.cancel)?;
        removals.extend(host_removals.into_iter().map(|removal| Removal { run: directory.clone(), ..removal }));
        drop(target.link.refresh_mirror(service));
    }
    Ok(removals)
}
