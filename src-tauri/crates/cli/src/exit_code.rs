//! The documented exit codes.

use std::process::ExitCode;

use longrun_service::types::{Cause, RunState, RunStatus};
use longrun_text::ErrorKind;

const CAPPED: u8 = 1;
const STALLED: u8 = 2;
const ALREADY_RUNNING: u8 = 3;
pub const BLOCKED: u8 = 4;
const STOPPED: u8 = 5;
pub const BAD_INPUT: u8 = 64;
pub const INTERNAL_ERROR: u8 = 70;

pub fn from_error_kind(kind: ErrorKind) -> ExitCode {
    ExitCode::from(match kind {
        ErrorKind::Input => BAD_INPUT,
        ErrorKind::AlreadyRunning => ALREADY_RUNNING,
        ErrorKind::Blocked => BLOCKED,
        ErrorKind::Cancelled => STOPPED,
        ErrorKind::Internal => INTERNAL_ERROR,
    })
}

/// Returns the exit code of a foreground run that ended with `status`.
pub fn from_final_status(status: &RunStatus) -> ExitCode {
    ExitCode::from(match status.state_record.state {
        RunState::Done if status.state_record.cause == Some(Cause::NotApplied) => BLOCKED,
        RunState::Done => 0,
        RunState::Capped => CAPPED,
        RunState::Stalled => STALLED,
        RunState::Stopped | RunState::Waiting => STOPPED,
        _ => BLOCKED,
    })
}
