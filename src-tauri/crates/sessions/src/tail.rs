//! Inexpensive queries on a log that is being written, for the hook and the watcher. This module spawns no threads.

use std::collections::{HashSet, VecDeque};
use std::io::{BufRead, BufReader};
use std::path::Path;

use longrun_text::{AtPath, Result};
use serde::{Deserialize, Serialize};

use crate::Role;
use crate::log::{Event, LogReader, MessageFilter, ReaderState, lines};

/// The sizes of the suffix to read, tried in order until one contains the context size.
const TAIL_WINDOW_BYTES: [u64; 6] = [96 << 10, 256 << 10, 640 << 10, 1280 << 10, 2560 << 10, 5 << 20];
const MAX_MESSAGE_COUNT: usize = 30;
const PROMPT_SEARCH_BYTES: u64 = 16 << 20;

/// The state of the main conversation at the end of a log, excluding sub-agents.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tail {
    /// The input tokens of the latest model call. After a compaction it is Codex's estimate, or `None`.
    pub context: Option<u64>,
    /// The context window in tokens. Only Codex records it.
    pub window: Option<u64>,
    /// Whether the agent has ended its turn and is waiting for the user.
    pub idle: bool,
    /// The latest messages and commands, oldest first. Secrets are not redacted.
    pub messages: VecDeque<TailMessage>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TailMessage {
    pub time: i64,
    pub role: Role,
    pub text: String,
}

impl Tail {
    /// Reads at most the last 5 MiB of an uncompressed log.
    pub fn read(path: &Path) -> Result<Self> {
        let size = if lines::is_compressed(path) { 0 } else { path.metadata().at(path)?.len() };
        let mut tail = Self::default();
        for window_bytes in TAIL_WINDOW_BYTES {
            let (window_tail, has_context_event) = Self::read_from(path, size.saturating_sub(window_bytes)).at(path)?;
            tail = window_tail;
            if has_context_event || window_bytes >= size {
                break;
            }
        }
        Ok(tail)
    }

    /// Skips the partial line at `offset`. Also returns whether any event determined the context size.
    fn read_from(path: &Path, offset: u64) -> std::io::Result<(Self, bool)> {
        let mut source = BufReader::with_capacity(32 << 10, lines::open_decompressed(path, offset)?);
        if offset > 0 {
            source.skip_until(b'\n')?;
        }
        let mut log = LogReader::from_reader(Box::new(source), ReaderState::from_path(path), MessageFilter::All);
        let mut tail = Self::default();
        let mut has_context_event = false;
        log.read_to_end(&mut |_, position, event| match event {
            _ if position.is_sidechain => {}
            Event::ContextSize(tokens) => {
                tail.context = Some(tokens);
                has_context_event = true;
            }
            Event::Compaction { .. } => {
                tail.context = None;
                has_context_event = true;
            }
            Event::ContextWindow(tokens) => tail.window = Some(tokens),
            Event::TurnActive(is_active) => tail.idle = !is_active,
            Event::Message { role, text, .. } => {
                if tail.messages.len() == MAX_MESSAGE_COUNT {
                    tail.messages.pop_front();
                }
                tail.messages.push_back(TailMessage { time: position.time, role, text: text.into_owned() });
            }
            _ => {}
        })?;
        Ok((tail, has_context_event))
    }
}

/// Counts the compactions of a log's main conversation. It is serialisable, and each update reads only new lines.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct CompactionCounter {
    #[serde(rename = "mark")]
    reader_state: Option<ReaderState>,
    #[serde(rename = "seen")]
    compaction_keys: HashSet<u64>,
}

impl CompactionCounter {
    pub fn update(&mut self, path: &Path) -> Result<u64> {
        let size = path.metadata().at(path)?.len();
        let resumable_state = self.reader_state.take().filter(|reader_state| reader_state.offset <= size);
        if resumable_state.is_none() {
            self.compaction_keys.clear();
        }
        let mut log = LogReader::resume(
            path,
            resumable_state.unwrap_or_else(|| ReaderState::from_path(path)),
            MessageFilter::Prompts,
        )
        .at(path)?;
        log.read_to_end(&mut |_, position, event| {
            if let (Event::Compaction { key }, false) = (event, position.is_sidechain) {
                self.compaction_keys.insert(key);
            }
        })
        .at(path)?;
        self.reader_state = Some(log.state);
        Ok(self.compaction_keys.len() as u64)
    }
}

/// Returns the time of the latest prompt that satisfies `is_match`, within the last [`PROMPT_SEARCH_BYTES`] of a log.
pub fn find_latest_prompt_time(path: &Path, is_match: impl Fn(&str) -> bool) -> Result<Option<i64>> {
    let offset = path.metadata().at(path)?.len().saturating_sub(PROMPT_SEARCH_BYTES);
    let source = lines::open_decompressed(path, offset).at(path)?;
    let mut log = LogReader::from_reader(source, ReaderState::from_path(path), MessageFilter::Prompts);
    let mut latest_time = None;
    log.read_to_end(&mut |_, position, event| {
        if matches!(event, Event::Message { text, .. } if !position.is_sidechain && is_match(&text)) {
            latest_time = latest_time.max(Some(position.time));
        }
    })
    .at(path)?;
    Ok(latest_time)
}

/// Whether the log has a prompt that contains `marker` after byte `offset`. A prompt that is only queued does not
/// count.
pub fn was_prompt_delivered(path: &Path, marker: &str, offset: u64) -> Result<bool> {
    let source = lines::open_decompressed(path, offset).at(path)?;
    let mut log = LogReader::from_reader(source, ReaderState::from_path(path), MessageFilter::Prompts);
    let mut is_delivered = false;
    while !is_delivered {
        let has_more = log.read_next_line(&mut |_, position, event| {
            is_delivered |=
                matches!(event, Event::Message { role: Role::User, text, .. } if !position.is_sidechain && text.contains(marker));
        });
        if !has_more.at(path)? {
            break;
        }
    }
    Ok(is_delivered)
}
