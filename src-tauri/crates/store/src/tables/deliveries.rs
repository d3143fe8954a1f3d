//! The table `run_deliveries`.

use longrun_model::{Delivery, RunId};
use longrun_text::Result;

use crate::columns::Json;
use crate::connection::Ledger;

impl Ledger {
    pub fn find_delivery(&self, run_id: RunId) -> Result<Option<Delivery>> {
        self.query_run_json("SELECT delivery FROM run_deliveries WHERE run_id = ?", run_id)
    }

    pub fn set_delivery(&self, run_id: RunId, delivery: &Delivery) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO run_deliveries VALUES (?, ?)";
        self.with_transaction(|| self.execute(sql, (run_id.0, Json(delivery))))
    }
}
