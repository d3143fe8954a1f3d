//! [`GitError`]: the failures of git that a user or a caller can act on.

use std::io;
use std::path::PathBuf;
use std::process::{ExitStatus, Output};

use longrun_model::ProjectPath;
use longrun_text::{Error, ErrorKind, Message, UserError, msg};

/// What git and the C library print when a write exceeds the disk, a quota or the file size limit.
const DISK_FULL_MESSAGES: [&str; 5] =
    ["No space left on device", "Disk quota exceeded", "Out of diskspace", "File too large", "SIGXFSZ"];
const MAX_REPORTED_LINE_COUNT: usize = 4;

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("git is not on PATH")]
    NotInstalled(#[source] io::Error),
    #[error("{path} is not in the working tree of a git repository")]
    NotARepository { path: PathBuf },
    #[error("git could not write: {stderr}")]
    DiskFull { stderr: String },
    #[error("the lock file {path} exists")]
    Locked { path: PathBuf },
    #[error("the git directory was replaced during the run")]
    RepositoryReplaced,
    #[error("the store lacks the tree of a snapshot: {stderr}")]
    TreeMissing { stderr: String },
    #[error("the store lacks the blob of {path}")]
    BlobMissing { path: ProjectPath },
    #[error("the received file {path} is outside the working tree, or has an invalid mode")]
    UnsafePath { path: ProjectPath },
    #[error("git failed with {status}: {stderr}")]
    CommandFailed { status: ExitStatus, stderr: String },
}

impl GitError {
    /// Classifies a failed command by its standard error, which `LC_ALL=C` keeps in English.
    pub(crate) fn from_output(output: &Output) -> Self {
        let stderr = String::from_utf8_lossy(&output.stderr).trim().to_owned();
        let lock_path = stderr.split('\'').find(|part| part.ends_with(".lock"));
        if DISK_FULL_MESSAGES.iter().any(|message| stderr.contains(message)) {
            Self::DiskFull { stderr }
        } else if let Some(path) = lock_path.filter(|_| stderr.contains("File exists")) {
            Self::Locked { path: path.into() }
        } else if stderr.contains("Tree not found") {
            Self::TreeMissing { stderr }
        } else {
            Self::CommandFailed { status: output.status, stderr }
        }
    }
}

impl UserError for GitError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::NotInstalled(_) | Self::NotARepository { .. } => ErrorKind::Input,
            _ => ErrorKind::Blocked,
        }
    }

    fn message(&self) -> Message {
        match self {
            Self::NotInstalled(_) => msg!("git-missing"),
            Self::NotARepository { path } => msg!("git-not-a-repository", path = path),
            Self::DiskFull { .. } => Error::disk_full().message,
            Self::Locked { path } => msg!("git-locked", path = path),
            Self::RepositoryReplaced => msg!("git-repository-replaced"),
            Self::TreeMissing { .. } => msg!("git-snapshots-lost"),
            Self::UnsafePath { path } => msg!("remote-unsafe-path", path = path.as_str()),
            Self::BlobMissing { path } => msg!("git-snapshot-gone", path = path.as_str()),
            Self::CommandFailed { status, stderr } if stderr.is_empty() => {
                msg!("git-failed", cause = status.to_string())
            }
            Self::CommandFailed { stderr, .. } => {
                let first_lines: Vec<_> = stderr.lines().take(MAX_REPORTED_LINE_COUNT).collect();
                msg!("git-failed", cause = first_lines.join(" "))
            }
        }
    }
}
