//! [`TaskListError`]: why a task list was not read.

use longrun_text::{ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
pub enum TaskListError {
    #[error("{name} is not a supported format of task list")]
    UnsupportedFormat { name: String },
    #[error("the JSON task list is invalid")]
    InvalidJson(#[source] serde_json::Error),
    #[error("the JSON value has no array of stories")]
    UnknownJson,
    #[error("the list contains no task")]
    Empty,
    #[error("the task {title} depends on itself")]
    DependencyCycle { title: String },
    #[error("the next task number exceeds u32::MAX")]
    NumberOverflow,
}

impl UserError for TaskListError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::UnsupportedFormat { name } => msg!("queue-unsupported-format", format = name),
            Self::InvalidJson(error) => msg!("queue-invalid-json", cause = error.to_string()),
            Self::UnknownJson => msg!("queue-unknown-json"),
            Self::Empty => msg!("queue-nothing-pasted"),
            Self::DependencyCycle { title } => msg!("queue-dependency-cycle", title = title),
            Self::NumberOverflow => msg!("queue-number-overflow"),
        }
    }
}
