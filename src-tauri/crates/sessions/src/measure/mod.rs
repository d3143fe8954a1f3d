//! Measures sessions exactly: each call, compaction and turn is counted once, however many files contain it.
//!
//! Files are parsed in parallel into entries (`log_summary`), entries with equal keys are grouped (`entries`), and the
//! results are aggregated by session (`totals`). Nothing is cached between measurements.

mod costs;
mod curve;
mod entries;
mod log_summary;
mod reused_ids;
mod totals;
mod unlogged;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use longrun_host::Dirs;
use longrun_model::{AgentId, Usage};
use longrun_prices::Cost;
use longrun_text::{AtPath, Error, Message, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use costs::{CostItem, Pricing};
pub use curve::{CacheLoss, CacheLossCause, CurvePoint, SessionCharts};

use crate::{SessionError, locate, opencode_database};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Measurement {
    /// Oldest first.
    pub sessions: Vec<SessionMeasure>,
    pub total: Usage,
    pub cost: Cost,
    pub cache_ratio: Option<f64>,
    /// Whether calls are known to be missing from the logs, so that the true total is higher.
    pub lower_bound: bool,
    pub unreadable_lines: u64,
    /// Errors for files that could not be read completely. Records before the error are counted.
    pub problems: Vec<Message>,
}

impl Measurement {
    fn new(sessions: Vec<SessionMeasure>, problems: Vec<Message>) -> Self {
        let total: Usage = sessions.iter().map(|session| session.usage).sum();
        Self {
            total,
            cost: sessions.iter().map(|session| session.cost).sum(),
            cache_ratio: total.get_cache_ratio(),
            lower_bound: !problems.is_empty() || sessions.iter().any(|session| session.lower_bound),
            unreadable_lines: sessions.iter().map(|session| session.unreadable_lines).sum(),
            problems,
            sessions,
        }
    }

    /// Returns the measurement of only the sessions in `ids`.
    #[must_use]
    pub fn filter_sessions(self, ids: &HashSet<String>) -> Self {
        Self::new(self.sessions.into_iter().filter(|session| ids.contains(&session.id)).collect(), self.problems)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct SessionMeasure {
    pub id: String,
    pub agent: AgentId,
    pub file: String,
    pub project: String,
    pub started: Option<i64>,
    pub ended: Option<i64>,
    pub duration_ms: u64,
    /// The number of prompts.
    pub turns: u64,
    /// Includes the usage of `subagents`.
    pub usage: Usage,
    pub total_tokens: u64,
    /// The cost of `usage` at API prices.
    pub cost: Cost,
    /// `usage` and `cost`, by day and model. A day and a model can occur once for each sub-agent.
    #[serde(skip)]
    pub cost_items: Vec<CostItem>,
    pub cache_ratio: Option<f64>,
    pub lower_bound: bool,
    pub models: Vec<String>,
    pub tool_output_bytes: u64,
    pub peak_context: u64,
    /// Only Codex records it.
    pub context_window: Option<u64>,
    pub unreadable_lines: u64,
    pub subagents: Vec<SessionMeasure>,
    /// The usage of sub-agents whose logs exist but were not among the requested paths.
    #[serde(rename = "subagents_left_out")]
    pub omitted_subagent_usage: Usage,
    /// One point per call of the main conversation. It is empty unless [`Detail::PerTurn`] was requested.
    pub per_turn: Vec<CurvePoint>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    Totals,
    PerTurn,
}

struct Source {
    path: PathBuf,
    bytes: u64,
    source_kind: SourceKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SourceKind {
    /// A path that the user gave, so it is an error if it is not a log.
    Explicit,
    Discovered,
    /// A sub-agent's log that is not counted, and is read only to reconcile its parent's running total.
    Sibling,
}

/// Measures all of the user's logs, including archived logs.
pub fn measure_all(dirs: &Dirs, pricing: &Pricing, detail: Detail) -> Result<Measurement> {
    let to_source =
        |log: locate::LogFile| Source { path: log.path, bytes: log.bytes, source_kind: SourceKind::Discovered };
    let mut logs = locate::list_log_copies(dirs);
    // A restored log has the modification time of its archive until the session is resumed. Archives are listed last.
    let mut versions = HashSet::new();
    logs.retain(|log| versions.insert((log.identity.clone(), log.modified)) || !log.archived);
    measure_sources(logs.into_iter().map(to_source).collect(), pricing, detail)
}

/// Measures the files in `paths`, and the logs below the directories in `paths`.
pub fn measure_paths(paths: &[PathBuf], pricing: &Pricing, detail: Detail) -> Result<Measurement> {
    let mut sources = Vec::new();
    let mut siblings = Vec::new();
    for path in paths {
        let path = std::path::absolute(path).at(path)?;
        if opencode_database::split_session_path(&path).is_some() {
            sources.push(Source { path, bytes: 0, source_kind: SourceKind::Explicit });
            continue;
        }
        let metadata = path.metadata().at(&path)?;
        if opencode_database::is_database(&path) {
            sources.extend(list_database_sources(&path, SourceKind::Explicit));
        } else if metadata.is_dir() {
            std::fs::read_dir(&path).at(&path)?;
            let database = path.join(opencode_database::DATABASE_FILE_NAME);
            sources.extend(list_database_sources(&database, SourceKind::Discovered));
            sources.extend(list_sources_under(&path, |_| SourceKind::Discovered));
        } else {
            let is_auxiliary_calls_file = |path: &Path| locate::get_log_stem(path) == locate::AUXILIARY_CALLS_STEM;
            siblings.extend(list_sources_under(&get_subagents_directory(&path), |path| {
                if is_auxiliary_calls_file(path) { SourceKind::Discovered } else { SourceKind::Sibling }
            }));
            sources.push(Source { path, bytes: metadata.len(), source_kind: SourceKind::Explicit });
        }
    }
    let mut seen = HashSet::new();
    sources.append(&mut siblings);
    sources.retain(|source| seen.insert(source.path.clone()));
    measure_sources(sources, pricing, detail)
}

/// Measures the session in `log` together with its sub-agents, in whichever root their logs are.
pub fn measure_session(dirs: &Dirs, log: &Path, pricing: &Pricing, detail: Detail) -> Result<SessionMeasure> {
    let metadata =
        crate::log::read_metadata(log).ok_or_else(|| Error::from(SessionError::NotALog { path: log.to_owned() }))?;
    let mut paths = vec![log.to_owned()];
    paths.extend(locate::walk_log_files(&get_subagents_directory(log)).map(walkdir::DirEntry::into_path));
    if let Some(agent @ (AgentId::Codex | AgentId::Gemini | AgentId::Opencode)) = metadata.agent {
        paths.extend(locate::list_descendants(dirs, agent, &metadata.id, metadata.started.unwrap_or(0)));
    }
    let mut sessions = measure_paths(&paths, pricing, detail)?.sessions;
    let file = std::path::absolute(log).at(log)?;
    let session_index = sessions.iter().position(|session| Path::new(&session.file) == file);
    session_index
        .map(|session_index| sessions.swap_remove(session_index))
        .ok_or_else(|| Error::from(SessionError::NotALog { path: log.to_owned() }))
}

fn get_subagents_directory(log: &Path) -> PathBuf {
    log.with_file_name(locate::get_log_stem(log)).join("subagents")
}

fn list_database_sources(database: &Path, source_kind: SourceKind) -> impl Iterator<Item = Source> + use<> {
    let sessions = opencode_database::list_sessions(database).into_iter();
    sessions.map(move |entry| Source { path: entry.path, bytes: entry.message_bytes, source_kind })
}

fn list_sources_under(directory: &Path, classify: impl Fn(&Path) -> SourceKind) -> Vec<Source> {
    let to_source = |entry: walkdir::DirEntry| Source {
        bytes: entry.metadata().map_or(0, |metadata| metadata.len()),
        source_kind: classify(entry.path()),
        path: entry.into_path(),
    };
    locate::walk_log_files(directory).map(to_source).collect()
}

fn measure_sources(mut sources: Vec<Source>, pricing: &Pricing, detail: Detail) -> Result<Measurement> {
    // Largest first, so that one thread does not start a large file after the others have finished.
    sources.sort_by(|left, right| (right.bytes, &left.path).cmp(&(left.bytes, &right.path)));
    let store = Mutex::new(entries::EntryStore::default());
    let indexed_sources = sources.into_iter().enumerate().par_bridge();
    let mut logs = indexed_sources
        .map(|(index, source)| log_summary::read_log_summary(index, source, &store))
        .collect::<Result<Vec<_>>>()?;
    logs.sort_by_key(|log| log.log_index);
    totals::aggregate_sessions(logs, store.into_inner().map_err(Error::internal)?, pricing, detail)
}
