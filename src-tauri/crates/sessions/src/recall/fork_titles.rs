//! Replaces the title that a Claude Code fork inherited from a forgotten session with the fork's own first prompt.

use longrun_model::AgentId;
use rusqlite::{Connection, OptionalExtension, params};

use super::database::{self, IndexResult};
use super::exclusions::RecallExclusions;
use super::extract::format_title;
use super::fts;
use super::tokens::Tag;
use super::writer::IndexWriter;
use crate::Role;

/// A fork copies the timestamps of its base, so only a log that overlaps a forgotten one in time can be its fork.
const CANDIDATE_QUERY: &str = "SELECT fork.id, fork.session, fork.parent, fork.title, fork.base IS hidden.session
    FROM logs hidden JOIN logs fork ON fork.base = hidden.session
        OR fork.project = hidden.project AND fork.started BETWEEN hidden.started AND hidden.ended
    WHERE hidden.session IN (SELECT value FROM json_each(?1)) AND fork.agent = ?2 AND fork.title IS NOT NULL";

pub fn replace_inherited_titles(connection: &Connection, exclusions: &RecallExclusions) -> IndexResult<()> {
    if exclusions.forgotten_sessions.is_empty() {
        return Ok(());
    }
    let forgotten_json = serde_json::json!(exclusions.forgotten_sessions).to_string();
    let mut statement = connection.prepare(CANDIDATE_QUERY)?;
    let candidates = statement.query_map([&forgotten_json, AgentId::Claude.as_str()], |row| row.try_into())?;
    let candidates = candidates.collect::<Result<Vec<(i64, String, Option<String>, String, bool)>, _>>()?;
    let transaction = connection.unchecked_transaction()?;
    let writer = IndexWriter::new(connection)?;
    let mut has_erased_prompt = false;
    for (log, session, parent, title, has_forgotten_base) in candidates {
        if exclusions.excludes_session(&session, parent.as_deref()) {
            continue;
        }
        let own_prompt = read_first_prompt(connection, log)?;
        let mut cursor = writer.read_cursor(log)?.unwrap_or_default();
        let has_inherited_prompt =
            cursor.first_prompt.as_ref().is_some_and(|prompt| Some(prompt) != own_prompt.as_ref());
        if Some(&title) != own_prompt.as_ref() && (has_inherited_prompt || has_forgotten_base) {
            connection.execute("UPDATE logs SET title = ? WHERE id = ?", params![own_prompt, log])?;
            // Claude Code derives the title of a fork from that of its base.
            cursor.reader_state.metadata.title = None;
            cursor.first_prompt = own_prompt;
            writer.write_cursor(log, &cursor)?;
            has_erased_prompt |= has_inherited_prompt;
        }
    }
    if has_erased_prompt {
        // If the fork was read before its base, older segments contain the tokens of its copies.
        fts::merge_all_segments(connection)?;
    }
    transaction.commit()?;
    if has_erased_prompt {
        database::truncate_wal(connection)?;
    }
    Ok(())
}

fn read_first_prompt(connection: &Connection, log: i64) -> IndexResult<Option<String>> {
    let mut statement = connection.prepare_cached(
        "SELECT text FROM words JOIN messages ON id = words.rowid
         WHERE words MATCH ? AND role = ? AND text != '' ORDER BY words.rowid LIMIT 1",
    )?;
    let prompt = statement.query_row([&Tag::Log(log).to_string(), Role::User.as_str()], |row| row.get(0)).optional()?;
    Ok(prompt.map(|prompt: String| format_title(&prompt)))
}
