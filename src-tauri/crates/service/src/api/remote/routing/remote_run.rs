//! The operations on a run that has started on a host.

use longrun_host::fs;
use longrun_model::{RemoteRun, Run};
use longrun_ssh::Deadline;
use longrun_text::Result;
use serde_json::Value;

use super::envelope::{Envelope, parse_json};
use super::sent_run::route_sent_run;
use crate::api::ApiError;
use crate::api::client::Call;
use crate::api::operations::*;
use crate::api::protocol::Route;
use crate::api::remote::link::QUERY_TIMEOUT;
use crate::api::remote::target::RemoteTarget;
use crate::api::remote::watcher::update_hosts;
use crate::api::types::{AnswerOutcome, LoggedEvent, StartPreview};
use crate::control::ControlError;
use crate::remote::{RemoteError, mirror};
use crate::report;
use crate::settings::resolve_language;

pub fn route_remote_run(
    call: &Call,
    run: &Run,
    remote: &RemoteRun,
    operation: AnyOperation,
    mut envelope: Envelope,
) -> Result<AnyOutput> {
    match (envelope.route, envelope.name) {
        (Route::Mirror, _) => operation.execute(call),
        (Route::Project, _) | (_, GetStartPreview::NAME | UndoApply::NAME) if remote.is_sent => operation.execute(call),
        (Route::Absent, _) => envelope.create_output(Value::Null),
        (_, GetRunStatus::NAME) => {
            update_hosts(call, std::slice::from_ref(&remote.host))?;
            operation.execute(call)
        }
        (_, GetRunOverview::NAME) => match mirror::find_local_overview(call.open_service()?, run, remote)? {
            Some(overview) => envelope.create_output(overview),
            None => operation.execute(call),
        },
        (_, PublishRun::NAME) => Err(RemoteError::PullRequest.into()),
        // The host treats every caller as the user.
        (_, name) if !call.is_from_user() => Err(ApiError::PermissionDenied { operation: name }.into()),
        _ => {
            let target = RemoteTarget::new(call, run.id, &remote.host)?;
            if remote.is_sent
                && let Some(output) = route_sent_run(call, &target, &mut envelope)?
            {
                return Ok(output);
            }
            envelope.remove_local_references()?;
            forward_operation(call, &target, run, remote, &envelope)
        }
    }
}

/// Executes the operation on the host, and translates the ids and paths in its output.
fn forward_operation(
    call: &Call,
    target: &RemoteTarget,
    run: &Run,
    remote: &RemoteRun,
    envelope: &Envelope,
) -> Result<AnyOutput> {
    let service = target.service;
    let name = envelope.name;
    let remote_id = remote.find_remote_id().unwrap_or(run.id);
    let forward = |timeout| -> Result<Value> {
        let operation = envelope.to_operation(remote_id)?;
        let output = target.link.send_operation(operation, Deadline { timeout, cancel: Some(target.cancel) })?;
        envelope
            .extract_output(&output)
            .ok_or_else(|| target.link.create_response_error("the output of another operation"))
    };
    // The action has taken effect, so a failure to read its consequences is only the host's recorded error.
    let forward_action = || forward(None).inspect(|_| drop(target.link.refresh_mirror(service)));
    match name {
        AnswerGate::NAME => envelope.create_output(answer_gate(target, envelope.parse_parameters()?)?),
        PauseRun::NAME | ResumeRun::NAME | StartRun::NAME | StopRun::NAME => {
            forward_action()?;
            envelope.create_output(target.load_status()?)
        }
        ExecuteRun::NAME => {
            let ExecuteRun { start, .. } = envelope.parse_parameters()?;
            let start_run = || {
                target.link.call(StartRun { run: remote_id.into(), start }, target.cancel)?;
                target.link.refresh_mirror(service)
            };
            envelope.create_output(target.follow_run(call, start_run)?)
        }
        ListCycleEvents::NAME => {
            let gate_ids = service.ledger.get_mirrored_gate_ids(run.id)?;
            let events: Vec<LoggedEvent> = parse_json(&forward(Some(QUERY_TIMEOUT))?)?;
            envelope.create_output(Vec::from_iter(
                events.into_iter().filter_map(|logged| mirror::localize_event(remote, &gate_ids, logged)),
            ))
        }
        GetStartPreview::NAME => {
            let preview = parse_json(&forward(Some(QUERY_TIMEOUT))?)?;
            envelope.create_output(StartPreview { id: run.id, project: run.project.clone(), locks: None, ..preview })
        }
        BuildReport::NAME | RenderReport::NAME => {
            let RenderReport { lang, html_path, .. } = envelope.parse_parameters()?;
            let lang = resolve_language(service, lang)?;
            target.link.refresh_mirror(service)?;
            let report = target.link.call(BuildReport { run: remote_id.into(), lang: Some(lang) }, target.cancel)?;
            let report = report::localize_report(service, &target.load_run()?, report)?;
            if name == BuildReport::NAME {
                return envelope.create_output(report);
            }
            if let Some(path) = html_path {
                fs::write(&path, report::render_html(&report, lang)?)?;
            }
            envelope.create_output((&report, report::render_text(&report, lang)?))
        }
        _ if matches!(envelope.route, Route::Query | Route::Changes) => {
            envelope.create_output(forward(Some(QUERY_TIMEOUT))?)
        }
        ApplyRun::NAME | UndoApply::NAME | UpdateOptions::NAME => envelope.create_output(forward_action()?),
        _ if envelope.route == Route::Action => envelope.create_output(forward_action()?),
        _ => Err(RemoteError::Unsupported { host: remote.host.clone() }.into()),
    }
}

fn answer_gate(target: &RemoteTarget, answer: AnswerGate) -> Result<AnswerOutcome> {
    let RemoteTarget { service, link, run_id, cancel } = target;
    let ledger = &service.ledger;
    let local_id = answer.gate;
    let remote_id = ledger.get_mirrored_gate_ids(*run_id)?.into_iter().find(|(_, id)| *id == local_id);
    let (remote_id, _) = remote_id.ok_or(ControlError::UnknownGate { id: local_id })?;
    // This distinguishes an unreachable host, to which nothing is sent, from a connection that breaks later.
    link.refresh_mirror(service)?;
    let outcome = link.call(AnswerGate { gate: remote_id, ..answer }, cancel)?;
    if let Some(answer) = &outcome.gate.answer {
        ledger.answer_gate(local_id, answer)?;
    }
    drop(link.refresh_mirror(service));
    let gate = ledger.find_gate(local_id)?.ok_or(ControlError::UnknownGate { id: local_id })?;
    Ok(AnswerOutcome { gate, ..outcome })
}
