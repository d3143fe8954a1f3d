//! Reads the model calls of one session while its agent writes them, for an agent whose protocol reports too few.

use std::path::{Path, PathBuf};

use longrun_model::{AgentId, Usage};
use longrun_text::{AtPath, Result};
use rustc_hash::FxHashSet;

use crate::log::{self, Event, LogReader, MessageFilter, gemini};
use crate::{locate, opencode_database};

/// The length of the prefix of its session id that ends the name of a Gemini CLI log.
const GEMINI_SHORT_ID_BYTES: usize = 8;

/// Returns the model and the usage of each call of `session`, in order, or `None` if it has no log yet.
///
/// `root` is the agent's directory, as in `Dirs`. No other session is read, so a sub-agent with its own log is omitted.
pub fn read_session_usage(agent: AgentId, root: &Path, session: &str) -> Result<Option<Vec<(String, Usage)>>> {
    let mut paths = match agent {
        AgentId::Gemini => list_gemini_logs(root, session),
        AgentId::Opencode => vec![root.join(opencode_database::DATABASE_FILE_NAME).join(format!("{session}.jsonl"))],
        AgentId::Copilot => vec![root.join("session-state").join(session).join("events.jsonl")],
        AgentId::Codex | AgentId::Claude | AgentId::Acp | AgentId::Command => Vec::new(),
    };
    paths.retain(|path| locate::log_exists(path));
    let mut calls = Vec::new();
    let mut seen_keys = FxHashSet::default();
    for path in &paths {
        let mut reader = LogReader::open(path, MessageFilter::Prompts).at(path)?;
        let result = reader.read_to_end(&mut |_, _, event| match event {
            Event::Call { key, usage, model, .. } if seen_keys.insert(key) => calls.push((model.into_owned(), usage)),
            _ => {}
        });
        result.at(path)?;
    }
    Ok((!paths.is_empty()).then_some(calls))
}

/// A resumed session can have several logs. Their names start with their creation time.
fn list_gemini_logs(root: &Path, session: &str) -> Vec<PathBuf> {
    let list_directory =
        |path: PathBuf| std::fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    let suffix = format!("-{}.jsonl", &session[..session.floor_char_boundary(GEMINI_SHORT_ID_BYTES)]);
    let mut paths: Vec<_> = list_directory(root.join("tmp"))
        .flat_map(|project| list_directory(project.join(gemini::CHATS_DIRECTORY_NAME)))
        .filter(|path| path.to_string_lossy().ends_with(&suffix))
        .filter(|path| log::read_metadata(path).is_some_and(|metadata| metadata.id == session))
        .collect();
    paths.sort();
    paths
}
