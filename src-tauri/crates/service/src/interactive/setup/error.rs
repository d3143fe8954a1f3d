//! Why `setup` cannot edit a configuration file.

use std::path::PathBuf;

use longrun_text::{ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("{} is not UTF-8: {source}", path.display())]
    NotUtf8 { path: PathBuf, source: std::str::Utf8Error },
    #[error("{} cannot be edited: {source}", path.display())]
    InvalidConfig { path: PathBuf, source: ConfigError },
    #[error("a write failed and all files were restored: {cause}")]
    WriteFailed { cause: Message },
}

/// A syntax error or an unexpected structure in the text of a configuration file.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("{0}")]
    Json(#[from] serde_json::Error),
    #[error("{0}")]
    JsonTree(#[from] jsonc_parser::errors::ParseError),
    /// Prints only the message: the full error quotes a line of the file, which can contain a key.
    #[error("{}", .0.message())]
    Toml(#[from] toml_edit::TomlError),
    #[error("{key} is not {expected_type}")]
    UnexpectedType { key: String, expected_type: &'static str },
    #[error("the key {key} occurs twice")]
    DuplicateKey { key: String },
    #[error("the line {marker} is missing")]
    MissingEndMarker { marker: &'static str },
}

impl ConfigError {
    pub(super) fn unexpected_type(key: impl Into<String>, expected_type: &'static str) -> Self {
        Self::UnexpectedType { key: key.into(), expected_type }
    }
}

impl UserError for SetupError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::NotUtf8 { path, .. } => msg!("common-not-text", path = path),
            Self::InvalidConfig { path, source } => msg!("setup-unreadable", path = path, cause = source.to_string()),
            Self::WriteFailed { cause } => msg!("setup-write-failed", cause = cause.clone()),
        }
    }
}
