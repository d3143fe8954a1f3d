//! [`WizardError`]: why a draft cannot be opened, completed or saved.

use std::path::PathBuf;

use longrun_text::{ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
pub enum WizardError {
    #[error("project {} is not a directory", path.display())]
    ProjectNotFound { path: PathBuf },
    #[error("{} has no goal file", path.display())]
    GoalNotFound { path: PathBuf },
    #[error("the goal of a live run cannot be changed")]
    RunIsLive,
    #[error("{} changed after the draft was opened", path.display())]
    GoalModified { path: PathBuf },
    #[error("the project offers no lock that the goal lacks")]
    NoMissingLocks,
    #[error("`{command}` fails before any work")]
    RegressionAlreadyFails { command: String, output: String },
    #[error("the goal has no outcome")]
    MissingOutcome,
    #[error("drafting needs an agent that supports read-only sessions and a sandbox")]
    UnsupportedAgent,
    #[error("the agent's response does not match the schema: {source}")]
    InvalidAgentResponse { response: String, source: serde_json::Error },
    #[error("the agent suggested no new criterion")]
    NoSuggestions,
    #[error("the agent wrote no runnable test")]
    NoTestsWritten,
    #[error("{path} already exists with different contents")]
    TestFileExists { path: String },
    #[error("test path {path} is not inside the project")]
    TestOutsideProject { path: String },
    #[error("the setup command failed: {0}")]
    SetupFailed(Message),
    #[error("the output of `{command}` has no test count")]
    NoTestCount { command: String, output: String },
    #[error("`{command}` did not run the whole suite")]
    IncompleteTestCount { command: String, output: String },
    #[error("the draft cannot be serialised: {0}")]
    Serialization(#[source] serde_json::Error),
}

impl UserError for WizardError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::InvalidAgentResponse { .. } => ErrorKind::Blocked,
            Self::TestOutsideProject { .. } | Self::Serialization(_) => ErrorKind::Internal,
            _ => ErrorKind::Input,
        }
    }

    fn message(&self) -> Message {
        match self {
            Self::ProjectNotFound { path } => msg!("template-no-project", path = path),
            Self::GoalNotFound { path } => msg!("wizard-no-goal", path = path),
            Self::RunIsLive => msg!("wizard-run-is-live"),
            Self::GoalModified { path } => msg!("wizard-changed-elsewhere", path = path),
            Self::NoMissingLocks => msg!("wizard-no-locks"),
            Self::RegressionAlreadyFails { command, output } => {
                msg!("wizard-regression-fails", command = command, output = output)
            }
            Self::MissingOutcome => msg!("wizard-needs-outcome"),
            Self::UnsupportedAgent => msg!("wizard-needs-agent"),
            Self::InvalidAgentResponse { response, .. } => msg!("wizard-bad-answer", answer = response.trim()),
            Self::NoSuggestions => msg!("wizard-nothing-suggested"),
            Self::NoTestsWritten => msg!("wizard-no-tests-written"),
            Self::TestFileExists { path } => msg!("wizard-test-exists", path = path),
            Self::SetupFailed(message) => message.clone(),
            Self::NoTestCount { command, output } => msg!("wizard-no-count", command = command, output = output),
            Self::IncompleteTestCount { command, output } => {
                msg!("wizard-partial-count", command = command, output = output)
            }
            Self::TestOutsideProject { .. } | Self::Serialization(_) => {
                msg!("common-internal", cause = self.to_string())
            }
        }
    }
}
