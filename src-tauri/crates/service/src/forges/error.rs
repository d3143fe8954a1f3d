//! [`ForgeSetupError`]: why no client can be created for a forge.

use longrun_text::{ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
pub enum ForgeSetupError {
    #[error("no stored forge is at {host}")]
    NotAdded { host: String },
    #[error("no git remote of the project is on a stored forge")]
    NoProjectRepository,
    #[error("{name} could be on more than one stored forge")]
    AmbiguousRepository { name: String },
    #[error("the kind of the forge at {host} cannot be inferred")]
    UnknownKind { host: String },
    #[error("no token for {host} is in the keyring, in gh or in {variable}")]
    TokenMissing { host: String, variable: String },
    #[error("the keyring is unavailable, and {variable} is not set")]
    KeyringUnavailable { variable: String, source: longrun_text::Error },
    #[error("{variable} is set, and would override the given token")]
    ConflictingTokens { variable: String },
    #[error("{host} has no API of kind {kind}")]
    ApiNotFound { host: String, kind: &'static str },
}

impl UserError for ForgeSetupError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::NotAdded { host } => msg!("forge-not-added", host = host),
            Self::NoProjectRepository => msg!("forge-no-project-repository"),
            Self::AmbiguousRepository { name } => msg!("forge-ambiguous-repository", name = name),
            Self::UnknownKind { host } => msg!("forge-unknown-kind", host = host),
            Self::TokenMissing { host, variable } => msg!("forge-token-missing", host = host, variable = variable),
            Self::KeyringUnavailable { variable, source } => {
                msg!("forge-no-keyring", cause = source.message.clone(), variable = variable)
            }
            Self::ConflictingTokens { variable } => msg!("forge-conflicting-tokens", variable = variable),
            Self::ApiNotFound { host, kind } => msg!("forge-api-not-found", host = host, kind = *kind),
        }
    }
}
