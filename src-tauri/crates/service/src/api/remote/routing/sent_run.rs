//! The operations on a sent run that need both its project, which is on this machine, and its host.

use longrun_text::Result;
use serde_json::json;

use super::envelope::{Envelope, parse_json};
use crate::api::client::Call;
use crate::api::operations::*;
use crate::api::protocol::Route;
use crate::api::remote::delivery::{apply_result, fetch_result};
use crate::api::remote::start::{check_on_done, remove_local_options};
use crate::api::remote::target::RemoteTarget;
use crate::api::types::{Consent, DeliveryStatus, Options, StartParameters};
use crate::remote::is_connection_error;

/// Returns `None` if the operation must still be forwarded to the host.
pub fn route_sent_run(call: &Call, target: &RemoteTarget, envelope: &mut Envelope) -> Result<Option<AnyOutput>> {
    let RemoteTarget { service, run_id, .. } = *target;
    let execute_locally = |envelope: &Envelope| envelope.to_operation(run_id)?.execute(call);
    Ok(Some(match envelope.name {
        ResumeRun::NAME
            if target.link.refresh_mirror(service).and_then(|()| target.load_run())?.state_record.state.is_live() =>
        {
            return Ok(None);
        }
        _ if envelope.route == Route::Start => start_sent_run(call, target, envelope)?,
        _ if envelope.route == Route::Changes => {
            let _lock = target.lock_transfer()?;
            match fetch_result(target) {
                // The last imported result can be reviewed without the host.
                Err(error) if is_connection_error(&error) && service.ledger.find_runner_state(run_id)?.is_some() => {}
                result => drop(result?),
            }
            let mut output = envelope.extract_output(&execute_locally(envelope)?).unwrap_or_default();
            if let Some(notes) = output.get_mut("unsent_notes") {
                *notes = json!(target.list_unsent_notes()?);
            }
            envelope.create_output(output)?
        }
        ApplyRun::NAME => {
            let ApplyRun { options, resume, .. } = envelope.parse_parameters()?;
            let report = apply_result(target, options)?;
            if let Some(consent) = resume.filter(|_| report.status == DeliveryStatus::Rebasing) {
                target.start_run(consent.into())?;
            }
            envelope.create_output(report)?
        }
        AddHeldOutCheck::NAME | RemoveHeldOutCheck::NAME => {
            let _lock = target.lock_transfer()?;
            target.link.refresh_mirror(service)?;
            let output = execute_locally(envelope)?;
            if let Some(remote_id) = target.find_remote_id()? {
                target.send_run_files(&target.load_run()?, remote_id, false)?;
            }
            output
        }
        UpdateOptions::NAME => {
            let UpdateOptions { options, .. } = envelope.parse_parameters()?;
            check_on_done(&options)?;
            let local_options = Options { on_done: options.on_done, ..Options::default() };
            service.ledger.set_options(run_id, &local_options.merge_over(service.ledger.get_options(run_id)?))?;
            envelope.parameters["options"] = json!(remove_local_options(options));
            return Ok(None);
        }
        _ => return Ok(None),
    }))
}

pub fn start_sent_run(call: &Call, target: &RemoteTarget, envelope: &Envelope) -> Result<AnyOutput> {
    let start: StartParameters = match envelope.parameters.get("consent") {
        Some(consent) => parse_json::<Consent>(consent)?.into(),
        None => parse_json(&envelope.parameters["start"])?,
    };
    if envelope.name == ExecuteRun::NAME {
        return envelope.create_output(target.follow_run(call, || target.start_run(start))?);
    }
    target.start_run(start)?;
    envelope.create_output(target.load_status()?)
}
