//! Snapshots and checkpoints, through the user's own git.
//!
//! A [`Snapshot`] stores the exact bytes of the working tree in the run's own object store. A checkpoint is an ordinary
//! commit of selected paths from a snapshot. This crate never runs a hook, contacts a remote only for a pull request,
//! signs only a delivery, and never relies on the index for the contents of a file.
//!
//! Public paths are relative to the project, with `/` separators. A snapshot covers the whole repository, so where the
//! project is a subdirectory, the paths outside it start with `../`. Internal paths are relative to the repository
//! root.

mod changes;
mod checkpoint;
mod command;
mod conversion;
mod delivery;
mod delta_cache;
mod disk;
mod error;
mod exchange;
mod export;
mod import;
mod large_files;
mod listing;
mod locks;
mod migration;
mod paths;
mod permissions;
mod position;
mod remote;
mod repo;
mod restore;
mod retrieval;
mod revert;
mod scan;
mod snapshots;
mod stat_cache;
mod store;
mod transfer;
mod uncommitted;

pub use changes::{Change, ChangeKind, Diff, FileDiff};
pub use command::Git;
pub use delivery::{
    CheckoutError, CommitPlan, DeliveryTarget, Difference, FileContent, Selection, has_conflict_markers,
};
pub use error::GitError;
pub use exchange::{CheckoutDescription, ObjectCache};
pub use large_files::LargeFile;
pub use position::MOVE_SUBCOMMANDS;
pub use remote::{Remote, RemoteError, remove_url_credentials};
pub use repo::{GitRef, Repo, is_repository_root};
pub use retrieval::NamedSnapshot;
pub use revert::{ChangeSet, RevertPlan};
pub use snapshots::Snapshots;
pub use transfer::is_snapshot_stored;
