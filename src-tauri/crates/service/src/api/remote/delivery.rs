//! Delivers the result of a sent run on this machine. Only [`apply_result`] writes anything of a host's to a project.

use longrun_model::{ApplyOptions, DeliveryReport, DeliveryStatus, Event, OnDone, Run, RunId, RunState, Transfer};
use longrun_runner::delivery::{self, DeliveryError};
use longrun_runner::receipt;
use longrun_text::Result;

use super::target::RemoteTarget;
use crate::api::client::Call;
use crate::api::operations::GetRunResult;
use crate::control::Consent;
use crate::remote::mirror::create_undelivered_report;
use crate::remote::result::{get_transfer, import_result};
use crate::remote::run_files::{FileMap, write_notes};

/// Imports the host's current result, and returns its notes. The caller holds the transfer lock.
pub fn fetch_result(target: &RemoteTarget) -> Result<FileMap> {
    let RemoteTarget { service, link, cancel, .. } = target;
    link.refresh_mirror(service)?;
    let run = target.load_run()?;
    let Some(remote_id) = target.find_remote_id()? else { return Ok(FileMap::new()) };
    let known_id = get_transfer(service, &run)?.result_id;
    let result = link.call(GetRunResult { run: remote_id, known_id }, cancel)?;
    result.map_or_else(|| Ok(FileMap::new()), |result| import_result(service, &run, &link.name, result))
}

/// With the status [`DeliveryStatus::Rebasing`], the caller must start the run, which sends the rebase to the host.
pub fn apply_result(target: &RemoteTarget, options: ApplyOptions) -> Result<DeliveryReport> {
    let _lock = target.lock_transfer()?;
    let notes = fetch_result(target)?;
    apply_imported_result(target, options, notes)
}

fn apply_imported_result(target: &RemoteTarget, options: ApplyOptions, notes: FileMap) -> Result<DeliveryReport> {
    let service = target.service;
    let run = target.load_run()?;
    let receipt = service.ledger.find_receipt(run.id)?;
    let state = run.state_record.state;
    // A done run without a receipt was reopened on the host after its state had been read.
    if state.is_live() || (state == RunState::Done && receipt.is_none()) {
        return Err(DeliveryError::RunIsLive.into());
    }
    if state == RunState::Done || options.allows_unproved {
        write_notes(service, &run, notes)?;
    }
    if let Some(receipt) = receipt {
        receipt::write_receipt_files(service, &run, &receipt)?;
    }
    let report = delivery::apply_run(service, &run, options)?;
    if report.status != DeliveryStatus::Rebasing {
        mark_delivered(target, &run, Some(&report))?;
    }
    Ok(report)
}

/// Stores the delivery's `report` again with the state, which an update of the mirror may have replaced meanwhile.
fn mark_delivered(target: &RemoteTarget, run: &Run, report: Option<&DeliveryReport>) -> Result<()> {
    let ledger = &target.service.ledger;
    ledger.with_transaction(|| {
        let delivered_since = (run.state_record.state == RunState::Done).then_some(run.state_record.since);
        ledger.set_transfer(run.id, &Transfer { delivered_since, ..get_transfer(target.service, run)? })?;
        let Some(mut delivery) = ledger.find_delivery(run.id)? else { return Ok(()) };
        delivery.request = None;
        let report = delivery.report.insert(report.cloned().unwrap_or_else(create_undelivered_report)).clone();
        ledger.set_delivery(run.id, &delivery)?;
        let current_record = ledger.get_run(run.id)?.state_record;
        let completion = ledger.find_runner_state(run.id)?.and_then(|state| state.evaluation.completion);
        match completion.filter(|record| (record.state, record.since) == (current_record.state, current_record.since)) {
            Some(record) => ledger.set_state_record(run.id, &report.annotate_record(record)),
            None => Ok(()),
        }
    })
}

/// Performs the `on_done` action of a sent run that is done, or the apply that waited for a rebase.
///
/// Each start from this machine permits one delivery, so a host cannot cause another by reporting a new result.
pub fn deliver_done_run(call: &Call, run_id: RunId) -> Result<()> {
    let service = call.open_service()?;
    let ledger = &service.ledger;
    let Some(remote) = ledger.find_remote_run(run_id)?.filter(|remote| remote.is_sent) else { return Ok(()) };
    let target = RemoteTarget::new(call, run_id, &remote.host)?;
    let is_due = || -> Result<bool> {
        let is_requested = ledger.find_transfer(run_id)?.is_some_and(|transfer| transfer.delivered_since.is_none());
        Ok(is_requested && target.load_run()?.state_record.state == RunState::Done)
    };
    let _lock = target.lock_transfer()?;
    if !is_due()? {
        return Ok(());
    }
    let notes = fetch_result(&target)?;
    if !is_due()? {
        return Ok(());
    }
    let run = target.load_run()?;
    let request = ledger.find_delivery(run_id)?.and_then(|delivery| delivery.request);
    let report = match (request, ledger.get_options(run_id)?.on_done.unwrap_or_default()) {
        (None, OnDone::Review | OnDone::PullRequest) => return mark_delivered(&target, &run, None),
        (None, OnDone::Branch) => {
            let report = delivery::deliver_as_branch(service, &run)?;
            mark_delivered(&target, &run, Some(&report))?;
            report
        }
        (request, _) => apply_imported_result(&target, request.unwrap_or_default(), notes)?,
    };
    if report.status == DeliveryStatus::Rebasing {
        return target.start_locked_run(Consent::Implied.into());
    }
    let add_warning = |warning| ledger.add_event(run_id, run.totals.cycles, &Event::from_warning(warning));
    report.warnings.into_iter().try_for_each(|warning| add_warning(warning).map(drop))
}
