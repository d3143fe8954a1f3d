//! Reports what an exclusion would erase, and describes forgotten sessions without their text.

use std::collections::BTreeSet;
use std::path::Path;

use longrun_model::AgentId;
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use super::database::{self, IndexResult};
use super::exclusions::RecallExclusions;
use super::projects;
use super::tokens::Tag;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct ExclusionPreview {
    /// The directories or the session id that the change resolves to.
    pub targets: Vec<String>,
    /// The number of logs, including those of sub-agents, whose text would be erased from the index.
    pub log_count: u64,
    /// How many of those logs no longer exist, so that the index has the only copy of their text.
    pub deleted_log_count: u64,
}

/// The optional fields are `None` if the index has no row for the session.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct ForgottenSession {
    pub id: String,
    pub agent: Option<AgentId>,
    pub project: Option<String>,
    pub is_subagent: bool,
    /// The time of its last record, in Unix milliseconds.
    pub ended: Option<i64>,
}

/// Counts the logs that have text which `exclusions` would erase. `targets` is left empty.
pub fn count_erased_logs(connection: &Connection, exclusions: &RecallExclusions) -> IndexResult<ExclusionPreview> {
    let exclusions = exclusions.with_nested_subagents(connection)?;
    let mut select_logs = connection.prepare(
        "SELECT DISTINCT log FROM words JOIN messages ON id = words.rowid WHERE words MATCH ? AND text != ''",
    )?;
    // A session that started in another project can have messages in an excluded directory.
    let mut visiting_logs = BTreeSet::<i64>::new();
    for (directory, path) in projects::list_directories(connection)? {
        if exclusions.excludes_directory(&path) {
            let logs = select_logs.query_map([Tag::Directory(directory).to_string()], |row| row.get(0))?;
            visiting_logs.extend(logs.collect::<Result<Vec<i64>, _>>()?);
        }
    }
    let mut preview = ExclusionPreview::default();
    let mut statement = connection.prepare("SELECT id, session, parent, project, path FROM logs WHERE messages > 0")?;
    for row in statement.query_map([], |row| <(i64, String, Option<String>, String, String)>::try_from(row))? {
        let (log, session, parent, project, path) = row?;
        if visiting_logs.contains(&log)
            || exclusions.excludes_directory(&project)
            || exclusions.excludes_session(&session, parent.as_deref())
        {
            preview.log_count += 1;
            preview.deleted_log_count += u64::from(!crate::locate::log_exists(Path::new(&path)));
        }
    }
    Ok(preview)
}

pub fn describe_forgotten_session(connection: &Connection, id: &str) -> IndexResult<Option<ForgottenSession>> {
    let mut statement =
        connection.prepare("SELECT agent, project, parent IS NOT NULL, ended FROM logs WHERE session = ?")?;
    let session = statement.query_row([id], |row| {
        Ok(ForgottenSession {
            id: id.to_owned(),
            agent: Some(database::get_agent(row, 0)?),
            project: row.get(1)?,
            is_subagent: row.get(2)?,
            ended: row.get(3)?,
        })
    });
    Ok(session.optional()?)
}
