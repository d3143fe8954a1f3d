//! The projects and sessions that the user excludes from recall. They are stored outside the index, so they also apply
//! to a rebuilt index.

use std::collections::BTreeSet;
use std::path::Path;

use longrun_host::fs;
use longrun_model::AgentId;
use longrun_text::{Error, Result};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::database::{self, IndexResult};
use super::extract::LogCursor;
use super::tokens::Tag;
use super::writer::IndexWriter;
use super::{fts, projects};
use crate::SessionError;
use crate::log::SessionMetadata;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct RecallExclusions {
    /// Messages from these directories and their subdirectories are not indexed.
    pub excluded_projects: BTreeSet<String>,
    /// Messages of these sessions and their sub-agents are not indexed.
    pub forgotten_sessions: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ExclusionChange {
    Exclude { project: String },
    Include { project: String },
    Forget { session: String },
    Remember { session: String },
}

impl RecallExclusions {
    pub(super) fn read_file(path: &Path) -> Result<Self> {
        let Some(text) = fs::read_optional(path)?.filter(|text| !text.is_empty()) else { return Ok(Self::default()) };
        Ok(serde_json::from_str(&text)
            .map_err(|source| SessionError::InvalidExclusions { path: path.to_owned(), source })?)
    }

    pub(super) fn write_file(&self, path: &Path) -> Result<()> {
        if !path.exists() {
            fs::open_private_file(path)?;
        }
        fs::write(path, serde_json::to_string_pretty(self).map_err(Error::internal)?)
    }

    pub(crate) fn hides_session(&self, metadata: &SessionMetadata) -> bool {
        self.hides_directories(metadata) || self.excludes_session(&metadata.id, metadata.parent.as_deref())
    }

    pub(super) fn hides_directories(&self, metadata: &SessionMetadata) -> bool {
        self.excludes_directory(&metadata.project) || self.excludes_directory(&metadata.working_directory)
    }

    /// Also forgets each sub-agent of a forgotten session that has sub-agents of its own, whose logs name only it.
    pub(super) fn with_nested_subagents(&self, connection: &Connection) -> IndexResult<Self> {
        let mut exclusions = self.clone();
        if self.forgotten_sessions.is_empty() {
            return Ok(exclusions);
        }
        let mut statement = connection.prepare(
            "SELECT session, parent FROM logs WHERE parent IS NOT NULL AND session IN (SELECT parent FROM logs)",
        )?;
        let subagents = statement.query_map([], |row| row.try_into())?.collect::<Result<Vec<(String, String)>, _>>()?;
        let forgotten = &mut exclusions.forgotten_sessions;
        while let Some((session, _)) =
            subagents.iter().find(|(session, parent)| forgotten.contains(parent) && !forgotten.contains(session))
        {
            forgotten.insert(session.clone());
        }
        Ok(exclusions)
    }

    pub(super) fn excludes_directory(&self, directory: &str) -> bool {
        self.excluded_projects.iter().any(|project| Path::new(directory).starts_with(project))
    }

    pub(super) fn excludes_session(&self, session: &str, parent: Option<&str>) -> bool {
        self.forgotten_sessions.contains(session)
            || parent.is_some_and(|parent| self.forgotten_sessions.contains(parent))
    }

    /// Erases excluded text from the index files, and resets the cursors so that text that is no longer excluded is
    /// read again. Returns `false` if these exclusions were already applied.
    pub(super) fn apply_to_index(&self, connection: &Connection) -> IndexResult<bool> {
        let applied_json: String = connection.query_row("SELECT choices FROM applied", [], |row| row.get(0))?;
        let applied: Self = serde_json::from_str(&applied_json).unwrap_or_default();
        if applied == *self {
            return Ok(false);
        }
        let transaction = connection.unchecked_transaction()?;
        let mut writer = IndexWriter::new(connection)?;
        let mut removed_count = 0;
        let has_revoked_exclusion = !applied.excluded_projects.is_subset(&self.excluded_projects)
            || !applied.forgotten_sessions.is_subset(&self.forgotten_sessions);
        let mut statement = connection.prepare("SELECT id, session, parent, project, agent FROM logs")?;
        let logs = statement.query_map([], |row| row.try_into())?;
        for (log, session, parent, project, agent) in
            logs.collect::<Result<Vec<(i64, String, Option<String>, String, String)>, _>>()?
        {
            let is_hidden = self.excludes_directory(&project) || self.excludes_session(&session, parent.as_deref());
            if is_hidden {
                removed_count += if agent == AgentId::Claude.as_str() && !self.excludes_directory(&project) {
                    writer.erase_message_texts(log)?
                } else {
                    writer.remove_tagged_messages(Tag::Log(log), None)?
                };
                connection.execute("UPDATE logs SET title = NULL WHERE id = ?", [log])?;
            }
            if is_hidden || has_revoked_exclusion {
                let generation = writer.read_cursor(log)?.map_or(0, |cursor| cursor.generation);
                writer.write_cursor(log, &LogCursor { generation, ..LogCursor::default() })?;
                connection.execute("UPDATE logs SET bytes = -1, modified = 0 WHERE id = ?", [log])?;
            }
        }
        writer.flush()?;
        for (directory, _) in
            projects::list_directories(connection)?.iter().filter(|(_, path)| self.excludes_directory(path))
        {
            removed_count += writer.remove_tagged_messages(Tag::Directory(*directory), None)?;
        }
        writer.flush()?;
        if removed_count > 0 {
            // The tokens of a deleted message remain in older segments until those are merged.
            fts::merge_all_segments(connection)?;
        }
        connection
            .execute("UPDATE applied SET choices = ?", [serde_json::to_string(self).map_err(Error::internal)?])?;
        transaction.commit()?;
        database::truncate_wal(connection)?;
        Ok(true)
    }
}
