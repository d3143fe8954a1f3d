//! What the user can do to a run's review register.

use longrun_model::RunId;
use longrun_text::{ErrorKind, Message, Result, UserError, msg};

use crate::Service;

#[derive(Debug, thiserror::Error)]
pub enum ReviewError {
    #[error("no issue has the id {id}")]
    UnknownIssue { id: String },
}

impl UserError for ReviewError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        let Self::UnknownIssue { id } = self;
        msg!("review-no-issue", id = id)
    }
}

/// Closes an issue, which no later review reopens.
pub fn close_issue(service: &Service, run_id: RunId, id: &str) -> Result<()> {
    service.ledger.with_transaction(|| {
        let mut register = service.ledger.get_review_register(run_id)?;
        if !register.close_issue(id) {
            return Err(ReviewError::UnknownIssue { id: id.to_owned() }.into());
        }
        service.ledger.set_review_register(run_id, &register)
    })
}
