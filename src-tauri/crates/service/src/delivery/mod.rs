//! The whole run's change as the user reviews it, and the user's answer: a comment, or an apply.

mod comments;
mod lines;
mod view;

use longrun_model::{ApplyOptions, DeliveryReport, DeliveryStatus, Run, RunState};
use longrun_text::Result;

pub use comments::{LineComment, add_line_comment};
pub use lines::{DiffLine, DiffLineKind, DiffSpan};
pub use view::{ChangesView, FileChanges, build_changes_view, compute_run_diff, list_file_changes};

use crate::Service;
use crate::control::{Consent, start_run};

/// Whether `run` is done and its work is in the user's checkout.
pub(crate) fn is_applied(service: &Service, run: &Run) -> Result<bool> {
    if run.state_record.state != RunState::Done {
        return Ok(false);
    }
    let report = service.ledger.find_delivery(run.id)?.and_then(|delivery| delivery.report);
    Ok(report.is_some_and(|report| report.status == DeliveryStatus::Applied))
}

pub fn apply_run(
    service: &Service,
    run: &Run,
    options: ApplyOptions,
    resume: Option<Consent>,
) -> Result<DeliveryReport> {
    let report = longrun_runner::delivery::apply_run(service, run, options)?;
    if let Some(consent) = resume.filter(|_| report.status == DeliveryStatus::Rebasing) {
        start_run(service, run, consent.into())?;
    }
    Ok(report)
}
