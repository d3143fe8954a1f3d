//! The tables that configure a run: its options, its effective configuration, its rehearsal and its permissions.

use longrun_agents::Readiness;
use longrun_goal::Criterion;
use longrun_model::{AgentSpec, Caps, Options, RehearsalRecord, RunId};
use longrun_text::{Lang, Result};
use serde::{Deserialize, Serialize};

use crate::columns::{Json, read_json};
use crate::connection::Ledger;

/// The goal and options of a run as its runner last resolved them. Screens and reports show this.
#[derive(Debug, Clone, Serialize, Deserialize, specta::Type)]
pub struct EffectiveConfig {
    pub outcome: String,
    pub lang: Lang,
    /// The goal's criteria, then its quick and full checks.
    pub criteria: Vec<Criterion>,
    pub caps: Caps,
    pub agent: AgentSpec,
    pub reviewer: Option<AgentSpec>,
    pub network: bool,
    /// The account that is billed, and the protections that apply. `None` where the user drives the agent.
    pub readiness: Option<Readiness>,
    pub reviewer_readiness: Option<Readiness>,
    #[serde(default)]
    pub fallback_readiness: Option<Readiness>,
}

impl Ledger {
    /// Returns the options that the user chose, by flags or in the window.
    pub fn get_options(&self, run_id: RunId) -> Result<Options> {
        Ok(self.query_run_json("SELECT options FROM run_options WHERE run_id = ?", run_id)?.unwrap_or_default())
    }

    pub fn set_options(&self, run_id: RunId, options: &Options) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO run_options VALUES (?, ?)", (run_id.0, Json(options)))
    }

    /// Finds the options that the goal set when it was last read.
    pub fn find_goal_options(&self, run_id: RunId) -> Result<Option<Options>> {
        self.query_run_json("SELECT options FROM goal_options WHERE run_id = ?", run_id)
    }

    pub fn set_goal_options(&self, run_id: RunId, options: &Options) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO goal_options VALUES (?, ?)", (run_id.0, Json(options)))
    }

    pub fn find_effective_config(&self, run_id: RunId) -> Result<Option<EffectiveConfig>> {
        self.query_run_json("SELECT config FROM effective_configs WHERE run_id = ?", run_id)
    }

    pub fn set_effective_config(&self, run_id: RunId, config: &EffectiveConfig) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO effective_configs VALUES (?, ?)", (run_id.0, Json(config)))
    }

    pub fn find_rehearsal_record(&self, run_id: RunId) -> Result<Option<RehearsalRecord>> {
        let sql = "SELECT goal_digest, level, network_need FROM rehearsals WHERE run_id = ?";
        self.query_optional(sql, [run_id.0], |row| {
            Ok(RehearsalRecord { digest: row.get(0)?, level: row.get(1)?, network: read_json(row, 2)? })
        })
    }

    /// `None` deletes the stored record.
    pub fn set_rehearsal_record(&self, run_id: RunId, rehearsed: Option<&RehearsalRecord>) -> Result<()> {
        let Some(RehearsalRecord { digest, level, network }) = rehearsed else {
            return self.execute("DELETE FROM rehearsals WHERE run_id = ?", [run_id.0]);
        };
        let sql = "INSERT OR REPLACE INTO rehearsals VALUES (?, ?, ?, ?)";
        self.execute(sql, (run_id.0, digest, level, network.as_ref().map(Json)))
    }

    /// Lists the permissions in the goal that the user has confirmed.
    pub fn list_confirmed_permissions(&self, run_id: RunId) -> Result<Vec<String>> {
        self.query_all("SELECT permission FROM confirmed_permissions WHERE run_id = ?", [run_id.0], |row| row.get(0))
    }

    pub fn add_confirmed_permissions(&self, run_id: RunId, permissions: &[String]) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO confirmed_permissions VALUES (?, ?)";
        self.with_transaction(|| {
            permissions.iter().try_for_each(|permission| self.execute(sql, (run_id.0, permission)))
        })
    }
}
