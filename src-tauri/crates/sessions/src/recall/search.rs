//! Searches messages, and ranks them by relevance and then by recency.
//!
//! FTS5 supplies only candidates, which are scored here from their text. When many messages match, the candidates are
//! the newest matches and the newest in each weight tier, so the cost does not grow with the size of the index.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use jiff::Timestamp;
use longrun_model::AgentId;
use longrun_text::Result;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::database::{IndexResult, get_first_id_at};
use super::projects;
use super::terms::{QueryTerms, Term, TextPart};
use super::tokens::{SHORT_MESSAGE_TAG, Tag, WEIGHT_TIERS};
use crate::{Role, SessionError};

/// The minimum number of candidates from the newest matches, and from each weight tier.
const MIN_CANDIDATE_COUNT: usize = 64;
const MAX_QUERY_BYTES: usize = 2000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct RecallQuery {
    pub text: String,
    /// Whether the user is still typing, in which case the last word is a prefix.
    pub typing: bool,
    /// A directory path or name. Its subdirectories match too, unless `excludes_subdirectories` is set.
    pub project: Option<String>,
    pub excludes_subdirectories: bool,
    pub agent: Option<AgentId>,
    pub role: Option<Role>,
    /// A date, a time or a duration before now: `2026-03-01`, `7d`.
    pub since: Option<String>,
    /// The same formats as `since`. A date includes the whole day.
    pub until: Option<String>,
    pub limit: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct RecallHit {
    /// An RFC 3339 timestamp.
    pub time: String,
    pub agent: AgentId,
    pub project: String,
    pub role: Role,
    pub snippet: String,
    /// `snippet`, split at the boundaries of its matches.
    pub parts: Vec<TextPart>,
    pub file: String,
    pub line: u64,
    /// The session to resume, which for a sub-agent is its parent.
    pub session: String,
    /// `log` and `message` locate the message for [`super::Recall::read_conversation_page`].
    pub log: i64,
    pub message: String,
}

struct Search<'a> {
    connection: &'a Connection,
    terms: QueryTerms,
    /// FTS5 query expressions that every candidate must match.
    filters: Vec<String>,
    id_range: (i64, i64),
    candidate_count: usize,
    /// The relevance of each candidate by id, or `None` if it lacks a term.
    scores: HashMap<i64, Option<f32>>,
}

impl RecallQuery {
    /// Validates the query, and returns the half-open range of message ids that its dates allow.
    pub(super) fn compute_id_range(&self, now_ms: i64) -> Result<(i64, i64)> {
        if self.text.len() > MAX_QUERY_BYTES {
            return Err(SessionError::QueryTooLong { max_bytes: MAX_QUERY_BYTES }.into());
        }
        let parse_range = |text: &Option<String>| {
            text.as_deref().map(|text| super::dates::parse_time_range(text, now_ms)).transpose()
        };
        let since = parse_range(&self.since)?.map_or(0, |(start, _)| get_first_id_at(start));
        Ok((since, parse_range(&self.until)?.map_or(i64::MAX, |(_, end)| get_first_id_at(end))))
    }
}

pub fn search_messages(
    connection: &Connection,
    query: &RecallQuery,
    id_range: (i64, i64),
) -> IndexResult<Vec<RecallHit>> {
    let terms = QueryTerms::parse(&query.text, query.typing);
    let limit = query.limit as usize;
    let filters = build_filters(connection, query)?;
    if terms.terms.is_empty() || filters.iter().any(String::is_empty) {
        return Ok(Vec::new());
    }
    let mut search = Search {
        connection,
        terms,
        filters,
        id_range,
        candidate_count: limit.max(MIN_CANDIDATE_COUNT),
        scores: HashMap::new(),
    };
    search.collect_candidates()?;
    let mut ranked: Vec<_> = search.scores.iter().filter_map(|(id, relevance)| Some(((*relevance)?, *id))).collect();
    ranked.sort_unstable_by(|left, right| right.0.total_cmp(&left.0).then(right.1.cmp(&left.1)));
    let mut returned_lines = HashSet::new();
    ranked.iter().filter_map(|(_, id)| search.build_hit(*id, &mut returned_lines).transpose()).take(limit).collect()
}

fn format_any_tag(tags: impl Iterator<Item = Tag>) -> String {
    tags.map(|tag| tag.to_string()).collect::<Vec<_>>().join(" OR ")
}

fn format_author_filter(agent: Option<AgentId>, role: Option<Role>) -> String {
    let agents = AgentId::NAMED.into_iter().filter(|candidate| agent.is_none_or(|agent| agent == *candidate));
    let roles = [Role::User, Role::Assistant, Role::Tool]
        .into_iter()
        .filter(|candidate| role.is_none_or(|role| role == *candidate));
    format_any_tag(agents.flat_map(|agent| roles.clone().map(move |role| Tag::Author(agent, role))))
}

/// An empty string in the result is a filter that no message matches.
fn build_filters(connection: &Connection, query: &RecallQuery) -> IndexResult<Vec<String>> {
    let mut filters = Vec::new();
    if query.agent.is_some() || query.role.is_some() {
        filters.push(format_author_filter(query.agent, query.role));
    }
    if let Some(project) = &query.project {
        let directories = projects::list_directories(connection)?;
        let project_paths = projects::resolve_project(project, directories.iter().map(|(_, path)| path.as_str()));
        let is_selected = |directory: &Path| {
            project_paths
                .iter()
                .any(|root| directory == root || !query.excludes_subdirectories && directory.starts_with(root))
        };
        filters.push(format_any_tag(
            directories.iter().filter(|(_, path)| is_selected(Path::new(path))).map(|(id, _)| Tag::Directory(*id)),
        ));
    }
    Ok(filters)
}

/// Folded words contain no quote character, so quoting is enough to escape FTS5 syntax.
fn format_phrase(words: &[String], prefix: bool) -> String {
    format!("\"{}\"{}", words.join(" "), if prefix { "*" } else { "" })
}

/// Formats the condition that the last word of `term` is in one of `tiers`.
fn format_tier_condition(term: &Term, tiers: &[(&str, f32)]) -> String {
    let word = &term.words[term.words.len() - 1];
    tiers
        .iter()
        .map(|(marker, _)| format_phrase(&[format!("{marker}{word}")], term.prefix))
        .collect::<Vec<_>>()
        .join(" OR ")
}

impl Search<'_> {
    fn collect_candidates(&mut self) -> IndexResult<()> {
        let complete_words = self.terms.terms.iter().map(Term::get_complete_words).filter(|words| !words.is_empty());
        let word_conditions: Vec<_> = complete_words.map(|words| format_phrase(words, false)).collect();
        // FTS5 merges all matches of a prefix before it returns the first, so a common prefix is faster to test in the
        // text.
        let mut match_count = self.score_candidates(&word_conditions, true)?;
        if match_count.is_none() {
            let prefix_conditions: Vec<_> =
                self.terms.terms.iter().map(|term| format_phrase(&term.words, term.prefix)).collect();
            match_count = self.score_candidates(&prefix_conditions, false)?;
        }
        if match_count.is_some_and(|match_count| match_count >= self.candidate_count) {
            // A tier token implies the word, so only multi-word terms need a further condition.
            let phrases = self.terms.terms.iter().filter(|term| term.words.len() > 1);
            let phrases: Vec<_> = phrases.map(|term| format_phrase(term.get_complete_words(), false)).collect();
            for tier_count in 1..=WEIGHT_TIERS.len() {
                let tier_conditions =
                    self.terms.terms.iter().map(|term| format_tier_condition(term, &WEIGHT_TIERS[..tier_count]));
                self.score_candidates(&[tier_conditions.collect(), phrases.clone()].concat(), true)?;
            }
            self.score_candidates(&[vec![SHORT_MESSAGE_TAG.to_owned()], word_conditions].concat(), true)?;
        }
        Ok(())
    }

    /// Scores the newest messages that match `conditions`, until `candidate_count` of them contain every term. Returns
    /// how many did, or `None` if `can_abort` is set and too few did.
    fn score_candidates(&mut self, conditions: &[String], can_abort: bool) -> IndexResult<Option<usize>> {
        let clauses: Vec<_> =
            conditions.iter().chain(&self.filters).map(|condition| format!("({condition})")).collect();
        let expression = if clauses.is_empty() { format_author_filter(None, None) } else { clauses.join(" AND ") };
        let mut statement = self.connection.prepare_cached(
            "SELECT id, role, text FROM words JOIN messages ON id = words.rowid
             WHERE words MATCH ? AND words.rowid >= ? AND words.rowid < ? ORDER BY words.rowid DESC",
        )?;
        let mut rows = statement.query(params![expression, self.id_range.0, self.id_range.1])?;
        let mut match_count = 0;
        let mut miss_count = 0;
        while match_count < self.candidate_count
            && let Some(row) = rows.next()?
        {
            let role: Role = row.get(1)?;
            let text = row.get_ref(2)?.as_str().map_err(rusqlite::Error::from)?;
            // A message about a term ranks above a command that contains it.
            let compute_score =
                || Some(self.terms.compute_relevance(text)? * if role == Role::Tool { 0.5 } else { 1.0 });
            match self.scores.entry(row.get(0)?).or_insert_with(compute_score) {
                Some(_) => match_count += 1,
                None if can_abort && miss_count > MIN_CANDIDATE_COUNT + 16 * match_count => return Ok(None),
                None => miss_count += 1,
            }
        }
        Ok(Some(match_count))
    }

    /// Returns `None` for a line in `returned_lines`, because the parts of a long message are one result.
    fn build_hit(&self, id: i64, returned_lines: &mut HashSet<(i64, u64, i64)>) -> IndexResult<Option<RecallHit>> {
        let mut statement = self.connection.prepare_cached(
            "SELECT time, agent, project, folders.path, role, text, logs.path, line, coalesce(parent, session), log
             FROM messages JOIN logs ON logs.id = log JOIN folders ON folders.id = folder WHERE messages.id = ?",
        )?;
        Ok(statement.query_row([id], |row| {
            let role = row.get(4)?;
            let log = row.get(9)?;
            let line = row.get(7)?;
            if role != Role::Tool && !returned_lines.insert((log, line, row.get(0)?)) {
                return Ok(None);
            }
            let project: String = row.get(2)?;
            let directory: String = row.get(3)?;
            let parts = self.terms.build_snippet(row.get_ref(5)?.as_str()?);
            Ok(Some(RecallHit {
                time: format!("{:.3}", Timestamp::from_millisecond(row.get(0)?).unwrap_or_default()),
                agent: super::database::get_agent(row, 1)?,
                project: if Path::new(&directory).starts_with(&project) { project } else { directory },
                role,
                snippet: parts.iter().map(|part| part.text.as_str()).collect(),
                parts,
                file: row.get(6)?,
                line,
                session: row.get(8)?,
                log,
                message: id.to_string(),
            }))
        })?)
    }
}
