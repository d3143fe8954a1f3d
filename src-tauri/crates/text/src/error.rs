//! [`Error`], the form in which every failure reaches a user: a kind, a translatable message and its source.
//!
//! A crate declares its own error enum and implements [`UserError`] for it, so that `?` converts it. Callers branch on
//! [`ErrorKind`] or on that enum, never on the key of a message.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use crate::{Lang, Message, msg};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The class of an error. It selects the exit code, and survives serialisation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// The request is invalid as given.
    Input,
    /// Another process holds the lock of the run or of its checkout.
    AlreadyRunning,
    /// A resource is unavailable, as with a full disk or a locked repository. A retry can succeed.
    Blocked,
    /// The user cancelled the operation.
    Cancelled,
    /// A defect in Longrun.
    Internal,
}

/// A typed error that can be shown to a user.
pub trait UserError: std::error::Error + Send + Sync + 'static {
    fn kind(&self) -> ErrorKind;
    fn message(&self) -> Message;
}

#[derive(Debug, Clone, Serialize, Deserialize, specta::Type)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: Message,
    #[serde(skip)]
    #[specta(type = ())]
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    pub fn new(kind: ErrorKind, message: Message) -> Self {
        Self { kind, message, source: None }
    }

    pub fn input(message: Message) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub fn blocked(message: Message) -> Self {
        Self::new(ErrorKind::Blocked, message)
    }

    pub fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, msg!("common-cancelled"))
    }

    pub fn disk_full() -> Self {
        Self::blocked(msg!("common-disk-full"))
    }

    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Internal, msg!("common-internal", cause = cause.to_string()))
    }

    #[must_use]
    pub fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    #[must_use]
    pub fn with_source(self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self { source: Some(Arc::new(source)), ..self }
    }

    /// Returns the typed error that this one was converted from, if it is an `E`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.source.as_deref()?.downcast_ref()
    }
}

/// Ignores `source`, which a deserialised error does not have.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.message == other.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.message)?;
        self.message.render_remedy(Lang::En).map_or(Ok(()), |remedy| write!(f, " {remedy}"))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

impl<E: UserError> From<E> for Error {
    fn from(error: E) -> Self {
        Self::new(error.kind(), error.message()).with_source(error)
    }
}

impl From<io::Error> for Error {
    fn from(source: io::Error) -> Self {
        let error = match source.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::disk_full(),
            _ => Self::internal(&source),
        };
        error.with_source(source)
    }
}

/// Adds the path of the file to an I/O error.
pub trait AtPath<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        use io::ErrorKind::*;
        let path = path.as_ref();
        self.map_err(|source| {
            let error = match source.kind() {
                StorageFull | QuotaExceeded => Error::disk_full(),
                NotFound => Error::input(msg!("common-not-found", path = path)),
                PermissionDenied | IsADirectory | NotADirectory | ReadOnlyFilesystem | InvalidFilename => {
                    Error::input(msg!("common-unusable", path = path, cause = source.to_string()))
                }
                _ => Error::internal(format_args!("{}: {source}", path.display())),
            };
            error.with_source(source)
        })
    }
}
