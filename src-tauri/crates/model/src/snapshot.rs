//! The identity of a snapshot. The `git` crate takes and reads them.

use serde::{Deserialize, Serialize};

use crate::ids::CommitId;

/// A commit of the working tree. Its parent is the commit that was checked out when it was taken.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Snapshot {
    pub commit: CommitId,
    pub tree: String,
}
