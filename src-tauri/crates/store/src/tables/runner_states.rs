//! The tables `runner_states`, `turn_usages` and `handovers`: what a run needs in order to resume.

use longrun_model::machine::{DurableState, FileEffect};
use longrun_model::{AgentId, Handover, RunId, TurnUsage};
use longrun_text::Result;

use crate::columns::{Json, Text, read_json};
use crate::connection::Ledger;

impl Ledger {
    pub fn find_runner_state(&self, run_id: RunId) -> Result<Option<DurableState>> {
        self.query_run_json("SELECT state FROM runner_states WHERE run_id = ?", run_id)
    }

    /// Lists the file effects that were committed with the state, and that may not have been performed.
    pub fn list_pending_effects(&self, run_id: RunId) -> Result<Vec<FileEffect>> {
        Ok(self
            .query_run_json("SELECT pending_effects FROM runner_states WHERE run_id = ?", run_id)?
            .unwrap_or_default())
    }

    pub fn set_runner_state(&self, run_id: RunId, state: &DurableState, pending_effects: &[FileEffect]) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO runner_states (run_id, state, pending_effects) VALUES (?, ?, ?)";
        self.execute(sql, (run_id.0, Json(state), Json(pending_effects)))
    }

    pub fn get_turn_usage(&self, run_id: RunId) -> Result<TurnUsage> {
        Ok(self.query_run_json("SELECT usage FROM turn_usages WHERE run_id = ?", run_id)?.unwrap_or_default())
    }

    pub fn set_turn_usage(&self, run_id: RunId, usage: &TurnUsage) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO turn_usages VALUES (?, ?)", (run_id.0, Json(usage)))
    }

    pub fn find_handover(&self, run_id: RunId) -> Result<Option<Handover>> {
        let sql = "SELECT started_at, tested_activity_at, failures, agent, session, is_session_confirmed
                   FROM handovers WHERE run_id = ?";
        self.query_optional(sql, [run_id.0], |row| {
            Ok(Handover {
                since: row.get(0)?,
                tested_activity_at: row.get(1)?,
                failures: read_json(row, 2)?,
                agent: row.get::<_, Option<Text<AgentId>>>(3)?.map(|agent| agent.0),
                session: row.get(4)?,
                is_session_confirmed: row.get(5)?,
            })
        })
    }

    pub fn set_handover(&self, run_id: RunId, handover: &Handover) -> Result<()> {
        let Handover { since, tested_activity_at, failures, agent, session, is_session_confirmed } = handover;
        let sql = "INSERT OR REPLACE INTO handovers VALUES (?, ?, ?, ?, ?, ?, ?)";
        self.execute(
            sql,
            (run_id.0, since, tested_activity_at, Json(failures), agent.map(Text), session, is_session_confirmed),
        )
    }
}
