//! [`TrackerQueueError`].

use longrun_text::{ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
pub enum TrackerQueueError {
    #[error("label is empty")]
    EmptyLabel,
    #[error("poll_interval_ms is below {min_seconds} s")]
    PollIntervalTooShort { min_seconds: u64 },
    #[error("claim_timeout_ms is not between {min_seconds} s and {max_hours} h")]
    ClaimTimeoutOutOfRange { min_seconds: u64, max_hours: u64 },
    #[error("the run has started, or has tasks that are not issues")]
    HasOwnWork,
    #[error("the queue holds the issues of {expected}, not of {actual}")]
    OtherRepository { expected: String, actual: String },
    #[error("the run's tasks are the issues with the label {label}")]
    ManagedByTracker { label: String },
}

impl UserError for TrackerQueueError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::EmptyLabel => msg!("tracker-empty-label"),
            Self::PollIntervalTooShort { min_seconds } => msg!("tracker-poll-interval", seconds = *min_seconds),
            Self::ClaimTimeoutOutOfRange { min_seconds, max_hours } => {
                msg!("tracker-claim-timeout", seconds = *min_seconds, hours = *max_hours)
            }
            Self::HasOwnWork => msg!("tracker-has-own-work"),
            Self::OtherRepository { expected, actual } => {
                msg!("tracker-other-repository", expected = expected, actual = actual)
            }
            Self::ManagedByTracker { label } => msg!("tracker-managed", label = label),
        }
    }
}
