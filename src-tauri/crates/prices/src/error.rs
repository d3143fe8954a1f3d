//! [`PriceError`]: the failures of loading the user's overrides.

use std::io;
use std::path::PathBuf;

use longrun_text::{ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
pub enum PriceError {
    #[error("cannot read the price overrides in {path}")]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("cannot parse the price overrides in {path}")]
    Malformed { path: PathBuf, source: serde_json::Error },
    #[error("the price of {model} in {path} has a negative rate")]
    NegativeRate { path: PathBuf, model: String },
    #[error("the price of {model} in {path} has only one of {first} and {second}")]
    UnpairedField { path: PathBuf, model: String, first: &'static str, second: &'static str },
}

impl UserError for PriceError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::Unreadable { path, source } => msg!("costs-bad-file", path = path, cause = source.to_string()),
            Self::Malformed { path, source } => msg!("costs-bad-file", path = path, cause = source.to_string()),
            Self::NegativeRate { path, model } => msg!("costs-negative-rate", path = path, model = model),
            Self::UnpairedField { path, model, first, second } => {
                msg!("costs-unpaired-field", path = path, model = model, first = *first, second = *second)
            }
        }
    }
}
