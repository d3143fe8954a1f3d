//! [`Host`], another machine that executes runs, and what is known locally about a run there.

use std::collections::BTreeSet;

use longrun_text::Message;
use serde::{Deserialize, Serialize};

use crate::delivery::DeliveryBase;
use crate::ids::RunId;
use crate::path::ProjectPath;
use crate::snapshot::Snapshot;

/// Names this machine wherever a host's name is expected.
pub const LOCAL_HOST_NAME: &str = "local";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Host {
    pub name: String,
    /// The arguments for `ssh`, as on a command line.
    pub destination: String,
    /// When the host last reported its runs.
    pub seen_at: Option<i64>,
    /// Why the last attempt to connect failed. The states of its runs are then those of `seen_at`.
    pub error: Option<Message>,
}

/// Links a run of the local ledger to the run on a host that it mirrors.
#[derive(Debug, Clone, PartialEq)]
pub struct RemoteRun {
    pub run: RunId,
    pub host: String,
    /// The project is on this machine and was sent. Otherwise the run was created on the host.
    pub is_sent: bool,
    /// `None` until the host has reported the run.
    pub cursor: Option<MirrorCursor>,
}

/// How much of a host's run the local ledger has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MirrorCursor {
    /// The run's id in the host's ledger, like `remote_key` and `last_event_id`.
    pub remote_id: RunId,
    pub remote_key: String,
    /// The host's hash of what it last reported.
    pub digest: String,
    pub last_event_id: i64,
    pub has_started: bool,
    /// Counts the stored updates, so that one which was requested before another is never stored after it.
    pub revision: u64,
}

/// The project as it was sent to a host, and how much of the result has come back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Transfer {
    pub origin: DeliveryBase,
    pub user_modified_paths: BTreeSet<ProjectPath>,
    pub ignored_paths: Vec<ProjectPath>,
    /// The files against which the host reports its change: those of `origin`, or the base of the last rebase.
    pub host_base: Snapshot,
    pub held_out_digest: Option<String>,
    /// The host's id of the result that was last imported.
    pub result_id: Option<String>,
    /// The `since` of the state `Done` whose result has been delivered.
    pub delivered_since: Option<i64>,
}

impl RemoteRun {
    /// Returns the run's id on the host, unless it was sent and has not started there.
    pub fn find_remote_id(&self) -> Option<RunId> {
        self.cursor.as_ref().filter(|cursor| cursor.has_started || !self.is_sent).map(|cursor| cursor.remote_id)
    }
}
