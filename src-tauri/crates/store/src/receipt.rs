//! [`Receipt`], the record of a proof that passed, and its file format, `receipt.json`.
//!
//! Users commit that file, so it cannot be migrated: every format that was released must stay readable.

use std::collections::BTreeMap;
use std::path::Path;

use longrun_model::{CheckResult, CommitId, CriterionId, ProjectPath, Snapshot};
use longrun_proof::{FrozenEntry, Proof};
use longrun_text::{Error, Message, Result, msg};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::StoreError;
use crate::format1;

const FORMAT: usize = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Receipt {
    pub title: String,
    pub time: i64,
    /// The commit that was checked out. `snapshot` may add uncommitted work to it.
    pub commit: Option<CommitId>,
    /// The files that were proved.
    pub snapshot: Snapshot,
    pub in_worktree: bool,
    pub seal: String,
    pub frozen: Vec<FrozenEntry>,
    pub released: Vec<String>,
    pub lines: Vec<ReceiptLine>,
    pub proof: Proof,
    pub reverted: Vec<ReceiptRevert>,
    /// Changes outside the allowed paths, which the proof left out.
    pub disallowed_paths: Vec<ProjectPath>,
    pub protections: Vec<Message>,
    /// The hash of each frozen file in `snapshot`.
    pub hashes: BTreeMap<String, String>,
    /// The results when the run was sealed, with their output where it is short.
    pub baseline: Vec<CheckResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ReceiptLine {
    pub id: CriterionId,
    pub text: String,
    pub decided_by: Decider,
    /// The parts of the criterion that no command decided.
    pub undecided: Vec<String>,
    pub output: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Decider {
    Command,
    Guard,
    User,
    Reviewer,
    Nobody,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ReceiptRevert {
    pub cycle: u32,
    pub paths: Vec<ProjectPath>,
    /// The snapshot that holds the files as they were before the revert.
    pub backup_snapshot: CommitId,
}

#[derive(Serialize)]
struct ReceiptFile<'a> {
    format: usize,
    #[serde(flatten)]
    receipt: &'a Receipt,
}

#[derive(Deserialize)]
struct ReceiptHeader {
    /// Format 1 has no such field.
    format: Option<usize>,
}

impl Decider {
    pub fn describe(self) -> Message {
        match self {
            Self::Command => msg!("receipt-by-command"),
            Self::Guard => msg!("receipt-by-guard"),
            Self::User => msg!("receipt-by-person"),
            Self::Reviewer => msg!("receipt-by-reviewer"),
            Self::Nobody => msg!("receipt-by-nobody"),
        }
    }
}

impl Receipt {
    /// Returns the contents of `receipt.json`, in the current format.
    pub fn to_file_contents(&self) -> Result<String> {
        let file = ReceiptFile { format: FORMAT, receipt: self };
        Ok(serde_json::to_string_pretty(&file).map_err(Error::internal)? + "\n")
    }

    /// Parses the contents of a `receipt.json` of any released format. `path` is only for error messages.
    pub fn from_file_contents(contents: &[u8], path: &Path) -> Result<Self> {
        let to_error = |source| StoreError::InvalidReceipt { path: path.to_owned(), source };
        let mut value: Value = serde_json::from_slice(contents).map_err(to_error)?;
        match ReceiptHeader::deserialize(&value).map_err(to_error)?.format {
            None => format1::convert_receipt(&mut value),
            Some(format) if format > FORMAT => {
                return Err(StoreError::NewerFormat { path: path.to_owned(), format, supported_format: FORMAT }.into());
            }
            Some(_) => {}
        }
        Ok(serde_json::from_value(value).map_err(to_error)?)
    }
}
