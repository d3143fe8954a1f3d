//! The versioned envelope of a call, and the contract of an operation.

use longrun_text::{ErrorKind, Message, Result, UserError, msg};
use serde::{Deserialize, Serialize};

use super::operations::{AnyOperation, AnyOutput};

/// Increase this when a released operation changes its name, its parameters or its output.
pub const PROTOCOL_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub version: u32,
    pub operation: AnyOperation,
}

#[derive(Serialize, Deserialize)]
pub struct Response {
    pub version: u32,
    pub result: Result<AnyOutput>,
}

/// Which processes may call an operation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Anyone,
    /// Refused to a descendant of a runner, which could otherwise decide for the user or read held-out checks.
    User,
}

/// Where an operation executes if its run is on a host.
///
/// A *sent* run was started from this machine, which has its project. Any other was started on the host itself. The
/// output of an operation that is forwarded must name no run, gate or file of the host, whose ids and paths differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    /// Refused.
    Unsupported,
    /// Here, on the mirror of the run, so the host need not be reachable.
    Mirror,
    /// Nowhere: the output is `None`.
    Absent,
    /// Here, on the project of a sent run. Refused for any other run.
    Project,
    /// Here for a sent run, after its result is imported. Like [`Self::Query`] for any other run.
    Changes,
    /// On the host, with a timeout.
    Query,
    /// On the host, without a timeout. The mirror is updated afterwards.
    Action,
    /// On the host that the options name, which first receives the files that it lacks.
    Start,
    /// By a rule of its own in `remote/routing`.
    Custom,
}

/// What the table of operations states about one of them.
#[derive(Clone, Copy)]
pub(super) struct Declaration {
    pub name: &'static str,
    pub parameter_names: &'static [&'static str],
    pub access: Access,
    pub route: Route,
}

impl Declaration {
    /// Whether a parameter identifies a run, which may be on a host.
    pub fn names_run(&self) -> bool {
        self.parameter_names.iter().any(|name| matches!(*name, "run" | "runs" | "gate"))
    }
}

/// The parameters of one operation.
pub trait Operation: Into<AnyOperation> {
    type Output;

    /// Returns `None` if `output` belongs to another operation.
    fn extract_output(output: AnyOutput) -> Option<Self::Output>;
}

impl<O: Operation> From<O> for Request {
    fn from(operation: O) -> Self {
        Self { version: PROTOCOL_VERSION, operation: operation.into() }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    #[error("{operation} cannot be called from a child process of a run")]
    PermissionDenied { operation: &'static str },
    #[error("protocol version {version} is not supported; expected {PROTOCOL_VERSION}")]
    UnsupportedVersion { version: u32 },
    #[error("the response belongs to another operation than {operation}")]
    MismatchedResponse { operation: &'static str },
}

impl UserError for ApiError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::PermissionDenied { .. } | Self::UnsupportedVersion { .. } => ErrorKind::Input,
            Self::MismatchedResponse { .. } => ErrorKind::Internal,
        }
    }

    fn message(&self) -> Message {
        match self {
            Self::PermissionDenied { .. } => msg!("gate-from-run"),
            Self::UnsupportedVersion { version } => {
                msg!("run-unsupported-protocol", version = *version, expected = PROTOCOL_VERSION)
            }
            Self::MismatchedResponse { .. } => msg!("common-internal", cause = self.to_string()),
        }
    }
}
