//! The tables `applied_protections` and `agent_limitations`, from which a receipt's labels are computed.

use longrun_model::RunId;
use longrun_text::{Message, Result};

use crate::columns::{Json, read_json};
use crate::connection::Ledger;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protection {
    /// A turn of the agent ran with its sandbox on.
    AgentSandbox,
    /// A command of a sandboxed agent stayed in the sandbox. Only the exceptions are recorded.
    CommandSandbox,
    /// Checks ran the agent's code in a sandbox.
    CheckSandbox,
    /// Each tool call of a turn waited for the gate rules.
    Gates,
}

impl Protection {
    fn as_str(self) -> &'static str {
        match self {
            Self::AgentSandbox => "agent_sandbox",
            Self::CommandSandbox => "command_sandbox",
            Self::CheckSandbox => "check_sandbox",
            Self::Gates => "gates",
        }
    }
}

impl Ledger {
    /// Records whether `protection` applies to work that is about to start.
    pub fn add_protection_record(&self, run_id: RunId, protection: Protection, was_applied: bool) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO applied_protections VALUES (?, ?, ?)";
        self.execute(sql, (run_id.0, protection.as_str(), was_applied))
    }

    /// Returns whether `protection` applied every time, or `None` if nothing that it covers has run.
    pub fn find_protection_record(&self, run_id: RunId, protection: Protection) -> Result<Option<bool>> {
        let sql = "SELECT was_applied FROM applied_protections WHERE run_id = ? AND protection = ?";
        let records: Vec<bool> = self.query_all(sql, (run_id.0, protection.as_str()), |row| row.get(0))?;
        Ok(records.into_iter().min())
    }

    /// Records a limitation of an agent whose turn is about to start.
    pub fn add_agent_limitation(&self, run_id: RunId, limitation: &Message) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO agent_limitations (run_id, message) VALUES (?, ?)";
        self.execute(sql, (run_id.0, Json(limitation)))
    }

    /// Lists the limitations of every agent that has worked on the run or reviewed it, each once.
    pub fn list_agent_limitations(&self, run_id: RunId) -> Result<Vec<Message>> {
        let sql = "SELECT message FROM agent_limitations WHERE run_id = ? ORDER BY id";
        self.query_all(sql, [run_id.0], |row| read_json(row, 0))
    }
}
