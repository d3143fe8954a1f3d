//! [`ProofError`], the failures that are specific to this crate. A check that fails is a result, not an error.

use std::path::PathBuf;

use longrun_text::{ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
pub enum ProofError {
    #[error("the frozen files exceed the limit of {max_gigabytes} GB")]
    FrozenFilesTooLarge { max_gigabytes: u64 },
    #[error("`{command}` requires {tool}, which is not installed")]
    MissingTool { tool: String, command: String },
    #[error("the tests of {label} did not start: {line}")]
    RunnerDidNotStart { label: String, line: String },
    #[error("the suite of {label} does not load at the baseline")]
    SuiteDoesNotLoad { label: String, output: String },
    #[error("every check passes at the baseline, and the goal allows no new test")]
    NoPossibleEvidence,
    #[error("{} contains more than {max_file_count} files", directory.display())]
    TooManyHeldOutFiles { directory: PathBuf, max_file_count: usize },
    #[error("no held-out check has the id {id}")]
    UnknownHeldOutCheck { id: String },
    #[error("no command decides the held-out check {check:?}")]
    UndecidableHeldOutCheck { check: String },
    #[error("invalid JSON in {}: {source}", path.display())]
    InvalidStateFile {
        path: PathBuf,
        #[source]
        source: serde_json::Error,
    },
}

impl UserError for ProofError {
    fn kind(&self) -> ErrorKind {
        if matches!(self, Self::InvalidStateFile { .. }) { ErrorKind::Internal } else { ErrorKind::Input }
    }

    fn message(&self) -> Message {
        match self {
            Self::FrozenFilesTooLarge { max_gigabytes } => msg!("proof-too-much-frozen", gigabytes = *max_gigabytes),
            Self::MissingTool { tool, command } => msg!("proof-tool-missing", tool = tool, command = command),
            Self::RunnerDidNotStart { label, line } => msg!("evidence-runner-unusable", id = label, line = line),
            Self::SuiteDoesNotLoad { label, output } => msg!("goal-suite-does-not-load", id = label, output = output),
            Self::NoPossibleEvidence => msg!("evidence-impossible"),
            Self::TooManyHeldOutFiles { directory, max_file_count } => {
                msg!("proof-holdout-too-many", path = directory, limit = *max_file_count)
            }
            Self::UnknownHeldOutCheck { id } => msg!("proof-holdout-unknown", id = id),
            Self::UndecidableHeldOutCheck { check } => msg!("proof-holdout-unreadable", check = check),
            Self::InvalidStateFile { .. } => msg!("common-internal", cause = self.to_string()),
        }
    }
}
