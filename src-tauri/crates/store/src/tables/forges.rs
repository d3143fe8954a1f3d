//! The tables `forges` and `run_issues`. Neither holds a token.

use longrun_forge::ForgeAddress;
use longrun_model::RunId;
use longrun_text::Result;
use serde::{Deserialize, Serialize};

use crate::columns::{Json, Text, read_json, read_text};
use crate::connection::Ledger;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ForgeRecord {
    pub address: ForgeAddress,
    /// `None` if the token may not read its user.
    pub login: Option<String>,
    pub token_source: TokenSource,
}

/// Where a forge's token was when the forge was added.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TokenSource {
    /// The variable that is named after the forge's host.
    HostVariable,
    /// `LONGRUN_FORGE_TOKEN`. `fingerprint` is a truncated hash, which tells which forge its value is for.
    SharedVariable {
        fingerprint: String,
    },
    Keyring,
    Gh,
}

/// The issue from which a run was created.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct RunIssue {
    pub url: String,
    /// `owner/name#12`, or `ENG-12` on Linear.
    pub reference: String,
    /// Untrusted.
    pub title: String,
}

impl Ledger {
    pub fn list_forges(&self) -> Result<Vec<ForgeRecord>> {
        self.query_all("SELECT kind, url, login, token_source FROM forges ORDER BY url", [], |row| {
            let address = ForgeAddress { kind: read_text(row, 0)?, url: row.get(1)? };
            Ok(ForgeRecord { address, login: row.get(2)?, token_source: read_json(row, 3)? })
        })
    }

    /// Inserts the forge, or replaces the one with its URL.
    pub fn put_forge(&self, forge: &ForgeRecord) -> Result<()> {
        let params = (&forge.address.url, Text(forge.address.kind), &forge.login, Json(&forge.token_source));
        self.with_transaction(|| self.execute("INSERT OR REPLACE INTO forges VALUES (?, ?, ?, ?)", params))
    }

    pub fn remove_forge(&self, url: &str) -> Result<()> {
        self.with_transaction(|| self.execute("DELETE FROM forges WHERE url = ?", [url]))
    }

    pub fn find_run_issue(&self, run_id: RunId) -> Result<Option<RunIssue>> {
        self.query_optional("SELECT url, reference, title FROM run_issues WHERE run_id = ?", [run_id.0], |row| {
            Ok(RunIssue { url: row.get(0)?, reference: row.get(1)?, title: row.get(2)? })
        })
    }

    pub fn set_run_issue(&self, run_id: RunId, issue: Option<&RunIssue>) -> Result<()> {
        self.with_transaction(|| match issue {
            Some(RunIssue { url, reference, title }) => {
                self.execute("INSERT OR REPLACE INTO run_issues VALUES (?, ?, ?, ?)", (run_id.0, url, reference, title))
            }
            None => self.execute("DELETE FROM run_issues WHERE run_id = ?", [run_id.0]),
        })
    }
}
