//! The table `run_sessions`: the agent sessions that worked for each run or reviewed it.

use longrun_model::RunId;
use longrun_text::Result;

use crate::connection::Ledger;

impl Ledger {
    pub fn add_run_session(&self, run_id: RunId, session: &str) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO run_sessions (run_id, session) VALUES (?, ?)", (run_id.0, session))
    }

    /// Lists the sessions of all runs, newest run first. A followed run has its session only in `handovers`, and a run
    /// of format 1 only in `cycles`.
    pub fn list_run_sessions(&self) -> Result<Vec<(RunId, String)>> {
        let sql = "SELECT * FROM (
                       SELECT run_id, session FROM run_sessions
                       UNION SELECT run_id, session FROM handovers
                       UNION SELECT run_id, cycle ->> 'session' FROM cycles
                           WHERE run_id NOT IN (SELECT run_id FROM run_sessions)
                   ) WHERE session IS NOT NULL ORDER BY run_id DESC";
        self.query_all(sql, [], |row| Ok((RunId(row.get(0)?), row.get(1)?)))
    }
}
