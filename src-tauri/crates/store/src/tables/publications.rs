//! The table `run_publications`.

use std::collections::BTreeMap;

use longrun_model::{Publication, RunId};
use longrun_text::Result;

use crate::columns::{Json, read_json};
use crate::connection::Ledger;

impl Ledger {
    pub fn find_publication(&self, run_id: RunId) -> Result<Option<Publication>> {
        self.query_run_json("SELECT publication FROM run_publications WHERE run_id = ?", run_id)
    }

    pub fn list_publications(&self) -> Result<BTreeMap<RunId, Publication>> {
        let sql = "SELECT run_id, publication FROM run_publications";
        self.query_all(sql, [], |row| Ok((RunId(row.get(0)?), read_json(row, 1)?)))
    }

    /// Writes only a change, because every write makes each watcher scan.
    pub fn set_publication(&self, run_id: RunId, publication: &Publication) -> Result<()> {
        if self.find_publication(run_id)?.as_ref() == Some(publication) {
            return Ok(());
        }
        let sql = "INSERT OR REPLACE INTO run_publications VALUES (?, ?)";
        self.with_transaction(|| self.execute(sql, (run_id.0, Json(publication))))
    }
}
