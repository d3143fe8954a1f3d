//! [`DemoError`]: failures of the practice run.

use std::path::PathBuf;

use longrun_text::{ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
pub enum DemoError {
    #[error("no demo run is live in {}", project.display())]
    NoLiveRun { project: PathBuf },
}

impl UserError for DemoError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::NoLiveRun { .. } => msg!("demo-not-in-a-run"),
        }
    }
}
