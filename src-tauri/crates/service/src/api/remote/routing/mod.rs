//! Decides where an operation on a run executes: here, on the run's host, or in part on each.
//!
//! Each operation declares its [`Route`]. This module finds the run and its host, and handles a run that has not started
//! there yet.

mod envelope;
mod remote_run;
mod removal;
mod sent_run;

use longrun_model::{LOCAL_HOST_NAME, RemoteRun, Run};
use longrun_text::Result;
use serde_json::Value;

use self::envelope::Envelope;
use super::target::RemoteTarget;
use super::watcher::{update_all_hosts, update_hosts};
use crate::api::client::Call;
use crate::api::operations::*;
use crate::api::protocol::Route;
use crate::remote::{RemoteError, hosts};

/// Executes `operation`, on the host of its run if that has one.
pub fn route_operation(call: &Call, operation: AnyOperation) -> Result<AnyOutput> {
    let name = operation.get_name();
    if matches!(name, ListCurrentGates::NAME | ScanAlerts::NAME) {
        update_all_hosts(call)?;
    }
    if !operation.get_declaration().names_run() {
        return operation.execute(call);
    }
    let service = call.open_service()?;
    let envelope = Envelope::from_operation(&operation)?;
    if let Some(host) = envelope.find_requested_host().filter(|host| host != LOCAL_HOST_NAME) {
        hosts::get_host(service, &host)?;
    }
    if service.ledger.list_hosts()?.is_empty() {
        return operation.execute(call);
    }
    if name == RemoveRuns::NAME {
        return envelope.create_output(removal::remove_runs(call, envelope.parse_parameters()?)?);
    }
    let Some(run) = envelope.find_run(service)? else { return operation.execute(call) };
    match service.ledger.find_remote_run(run.id)? {
        // A mirrored gate is never answered here, whatever the host says of its run: a cap's gate holds options.
        Some(remote) if remote.find_remote_id().is_some() || name == AnswerGate::NAME => {
            if envelope.find_requested_host().is_some_and(|host| host != remote.host) {
                return Err(RemoteError::StartedElsewhere { host: remote.host }.into());
            }
            remote_run::route_remote_run(call, &run, &remote, operation, envelope)
        }
        remote => route_local_run(call, &run, remote, operation, &envelope),
    }
}

/// Routes an operation on a run that is not known to have started on a host. `remote` is `Some` if it was sent to one.
fn route_local_run(
    call: &Call,
    run: &Run,
    remote: Option<RemoteRun>,
    operation: AnyOperation,
    envelope: &Envelope,
) -> Result<AnyOutput> {
    let service = call.open_service()?;
    let linked_host = remote.map(|remote| remote.host);
    let host = envelope.find_requested_host().or(service.ledger.get_options(run.id)?.host).or(linked_host.clone());
    let host = host.filter(|host| host != LOCAL_HOST_NAME);
    match envelope.name {
        FindSandboxFailure::NAME if host.is_some() => return envelope.create_output(Value::Null),
        // The connection may have broken just after the run had started.
        GetRunStatus::NAME => update_hosts(call, linked_host.as_slice())?,
        _ => {}
    }
    if envelope.route != Route::Start {
        return operation.execute(call);
    }
    if let Some(previous_host) = linked_host.filter(|linked_host| Some(linked_host) != host.as_ref()) {
        let target = RemoteTarget::new(call, run.id, &previous_host)?;
        target.link.refresh_mirror(service)?;
        if target.find_remote_id()?.is_some() || service.ledger.find_runner_state(run.id)?.is_some() {
            return Err(RemoteError::StartedElsewhere { host: previous_host }.into());
        }
        target.withdraw_unstarted_run()?;
    }
    match host {
        Some(host) => sent_run::start_sent_run(call, &RemoteTarget::new(call, run.id, &host)?, envelope),
        None => operation.execute(call),
    }
}
