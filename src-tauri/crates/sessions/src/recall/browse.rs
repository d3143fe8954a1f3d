//! Lists the indexed sessions and reads pages of a conversation.
//!
//! Both read only the index, so the time does not depend on the size of the log, and deleted logs remain readable.

use std::path::Path;

use longrun_model::AgentId;
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};

use super::database::IndexResult;
use super::terms::{QueryTerms, TextPart};
use super::tokens::Tag;
use crate::Role;

const PAGE_MESSAGE_COUNT: usize = 40;
const SESSION_COLUMNS: &str = "id, session, parent, agent, project, title, started, ended, messages, path, archived";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct IndexedSession {
    /// The row id of its log in the index.
    pub log: i64,
    pub id: String,
    /// The parent session, if this is a sub-agent.
    pub parent: Option<String>,
    pub agent: AgentId,
    pub project: String,
    /// The session's title, or else a prefix of its first prompt.
    pub title: String,
    pub started: Option<i64>,
    pub ended: Option<i64>,
    pub messages: u64,
    pub file: String,
    #[serde(rename = "keeping")]
    pub location: LogLocation,
    /// A shell command that resumes the conversation, if its log still exists.
    pub resume: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum LogLocation {
    #[serde(rename = "with_agent")]
    AgentDirectory,
    Archived,
    /// The log file no longer exists, and only the index has its text.
    Deleted,
}

/// Selects a page of a conversation relative to a message id.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PageAnchor {
    Start,
    Around { message: String },
    Before { message: String },
    After { message: String },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ConversationPage {
    pub session: IndexedSession,
    pub messages: Vec<ConversationMessage>,
    /// The anchors of the adjacent pages, if they exist.
    pub earlier: Option<PageAnchor>,
    pub later: Option<PageAnchor>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ConversationMessage {
    pub id: String,
    pub time: i64,
    pub line: u64,
    pub role: Role,
    /// The agent's working directory at this message.
    #[serde(rename = "folder")]
    pub working_directory: String,
    pub parts: Vec<TextPart>,
}

fn parse_session_row(row: &Row) -> rusqlite::Result<IndexedSession> {
    let file: String = row.get(9)?;
    let location = match row.get(10)? {
        _ if !crate::locate::log_exists(Path::new(&file)) => LogLocation::Deleted,
        true => LogLocation::Archived,
        false => LogLocation::AgentDirectory,
    };
    let session = IndexedSession {
        log: row.get(0)?,
        id: row.get(1)?,
        parent: row.get(2)?,
        agent: super::database::get_agent(row, 3)?,
        project: row.get(4)?,
        title: row.get::<_, Option<_>>(5)?.unwrap_or_default(),
        started: row.get(6)?,
        ended: row.get(7)?,
        messages: row.get(8)?,
        file,
        location,
        resume: None,
    };
    Ok(IndexedSession { resume: build_resume_command(&session), ..session })
}

fn build_resume_command(session: &IndexedSession) -> Option<String> {
    let id = Some(session.parent.as_ref().unwrap_or(&session.id).as_str()).filter(|id| !id.starts_with('-'))?;
    let mut commands = match session.location {
        LogLocation::Deleted => return None,
        LogLocation::Archived => vec![vec!["longrun", "archive", "--restore", &session.file]],
        LogLocation::AgentDirectory => Vec::new(),
    };
    if !session.project.is_empty() {
        commands.push(vec!["cd", &session.project]);
    }
    if Path::new(&session.file).iter().any(|directory| directory == "archived_sessions") {
        commands.push(vec!["codex", "unarchive", id]);
    }
    commands.push(match session.agent {
        AgentId::Codex => vec!["codex", "resume", id],
        AgentId::Claude => vec!["claude", "--resume", id],
        AgentId::Gemini => vec!["gemini", "--resume", id],
        AgentId::Opencode => vec!["opencode", "--session", id],
        AgentId::Copilot => vec!["copilot", "--resume", id],
        AgentId::Command | AgentId::Acp => return None,
    });
    // Shell quoting does not stop a terminal from interpreting a pasted control character.
    let quote_command =
        |command: Vec<&str>| shlex::try_join(command).ok().filter(|command| !command.contains(char::is_control));
    Some(commands.into_iter().map(quote_command).collect::<Option<Vec<_>>>()?.join(" && "))
}

/// Lists sessions newest first. A sub-agent is listed only if its parent is not indexed.
pub fn list_sessions(connection: &Connection) -> IndexResult<Vec<IndexedSession>> {
    let mut statement = connection.prepare(&format!(
        "SELECT {SESSION_COLUMNS} FROM logs WHERE messages > 0
         AND (parent IS NULL OR parent NOT IN (SELECT session FROM logs WHERE messages > 0)) ORDER BY ended DESC, id DESC"
    ))?;
    Ok(statement.query_map([], parse_session_row)?.collect::<Result<_, _>>()?)
}

/// Finds the sessions whose log path is `id_or_file` or whose id starts with it.
pub fn find_sessions(connection: &Connection, id_or_file: &str) -> IndexResult<Vec<IndexedSession>> {
    let mut statement = connection.prepare(&format!(
        "SELECT {SESSION_COLUMNS} FROM logs WHERE ?1 != '' AND substr(session, 1, length(?1)) = ?1 OR path = ?2 ORDER BY messages DESC"
    ))?;
    let file = std::path::absolute(id_or_file).unwrap_or_default();
    Ok(statement.query_map([id_or_file, &file.to_string_lossy()], parse_session_row)?.collect::<Result<_, _>>()?)
}

pub fn read_page(
    connection: &Connection,
    log: i64,
    anchor: &PageAnchor,
    terms: &QueryTerms,
) -> IndexResult<Option<ConversationPage>> {
    let session_row =
        connection.query_row(&format!("SELECT {SESSION_COLUMNS} FROM logs WHERE id = ?"), [log], parse_session_row);
    let Some(session) = session_row.optional()? else { return Ok(None) };
    let parse_id = |message: &str| message.parse::<i64>().unwrap_or(0);
    let (anchor_id, before_count, after_count) = match anchor {
        PageAnchor::Start => (0, 0, PAGE_MESSAGE_COUNT),
        PageAnchor::Around { message } => (parse_id(message), PAGE_MESSAGE_COUNT / 2, PAGE_MESSAGE_COUNT / 2),
        PageAnchor::Before { message } => (parse_id(message), PAGE_MESSAGE_COUNT, 0),
        PageAnchor::After { message } => (parse_id(message).saturating_add(1), 0, PAGE_MESSAGE_COUNT),
    };
    let (earlier, has_earlier) =
        read_message_range(connection, log, "< ? ORDER BY words.rowid DESC", anchor_id, before_count, terms)?;
    let (later, has_later) =
        read_message_range(connection, log, ">= ? ORDER BY words.rowid", anchor_id, after_count, terms)?;
    let mut messages: Vec<_> = earlier.into_iter().rev().chain(later).collect();
    let earlier =
        messages.first().filter(|_| has_earlier).map(|first| PageAnchor::Before { message: first.id.clone() });
    let later = messages.last().filter(|_| has_later).map(|last| PageAnchor::After { message: last.id.clone() });
    messages.sort_by_key(|message| (message.time, message.line, message.role == Role::Tool));
    Ok(Some(ConversationPage { session, messages, earlier, later }))
}

/// Reads up to `count` messages on the side of `id` that `range_clause` selects, and whether more exist.
fn read_message_range(
    connection: &Connection,
    log: i64,
    range_clause: &str,
    id: i64,
    count: usize,
    terms: &QueryTerms,
) -> IndexResult<(Vec<ConversationMessage>, bool)> {
    let mut statement = connection.prepare(&format!(
        "SELECT messages.id, time, line, role, text, path
         FROM words JOIN messages ON messages.id = words.rowid JOIN folders ON folders.id = folder
         WHERE words MATCH ? AND text != '' AND words.rowid {range_clause} LIMIT ?"
    ))?;
    let rows = statement.query_map(params![Tag::Log(log).to_string(), id, count + 1], |row| {
        let id = row.get::<_, i64>(0)?.to_string();
        let parts = terms.highlight_matches(row.get_ref(4)?.as_str()?);
        Ok(ConversationMessage {
            id,
            time: row.get(1)?,
            line: row.get(2)?,
            role: row.get(3)?,
            working_directory: row.get(5)?,
            parts,
        })
    })?;
    let mut messages = rows.collect::<Result<Vec<_>, _>>()?;
    let has_more = messages.len() > count;
    messages.truncate(count);
    Ok((messages, has_more))
}
