//! Reads the new part of one log and tokenises its messages. It runs on worker threads and never uses the database.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use longrun_model::AgentId;
use longrun_text::Message;
use serde::{Deserialize, Serialize};

use super::exclusions::RecallExclusions;
use super::tokens;
use crate::log::{self, Event, LogReader, MessageFilter, ReaderState, SessionMetadata, describe_read_error, lines};
use crate::{LogFile, Role, redact_secrets};

/// The stored prefix of a command.
const MAX_COMMAND_BYTES: usize = 200;
/// A longer message is stored in parts, which bounds the cost of scoring and displaying one row.
const MAX_PART_BYTES: usize = 64 << 10;
const CHUNK_BYTES: usize = 48 << 10;
const MAX_TITLE_BYTES: usize = 140;
/// Progress is sent after this many bytes of a log, even if they contain no message.
const MAX_UNREPORTED_BYTES: u64 = 32 << 20;

/// The position up to which a log is indexed. It is stored as JSON, so its serialised names are fixed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LogCursor {
    #[serde(rename = "mark")]
    pub reader_state: ReaderState,
    /// A fingerprint of the file up to `reader_state.offset`. `None` forces a read from the start.
    pub fingerprint: Option<u64>,
    /// Incremented each time the log is read from its start.
    #[serde(rename = "reading")]
    pub generation: i64,
    /// Whether messages of an earlier generation may still be stored.
    #[serde(rename = "unswept")]
    pub has_stale_messages: bool,
    pub first_prompt: Option<String>,
}

pub struct ReadJob {
    pub log: i64,
    pub file: LogFile,
    pub cursor: Option<LogCursor>,
    /// Whether the file is longer than when it was last indexed. Any other change is treated as a rewrite.
    pub has_grown: bool,
}

pub struct ExtractedMessage {
    pub key: u64,
    pub log: i64,
    pub agent: AgentId,
    pub directory: Arc<str>,
    pub generation: i64,
    pub line: u64,
    pub time: i64,
    pub role: Role,
    /// Empty for a tombstone.
    pub text: String,
    pub tokens: Vec<u8>,
}

#[derive(Default)]
pub struct MessageChunk {
    pub messages: Vec<ExtractedMessage>,
    /// The total length of the text of `messages`.
    pub bytes: usize,
    /// The position after `messages`. It is `None` in the middle of a very long message.
    pub progress: Option<ReadProgress>,
    pub problem: Option<Message>,
}

pub struct ReadProgress {
    pub log: i64,
    pub file: LogFile,
    pub cursor: LogCursor,
    /// The bytes read since the previous progress.
    pub bytes_read: u64,
    pub is_finished: bool,
}

struct Extractor<'a> {
    job: &'a ReadJob,
    exclusions: &'a RecallExclusions,
    /// Returns `false` once the receiver has been dropped.
    send_chunk: &'a dyn Fn(MessageChunk) -> bool,
    cursor: LogCursor,
    directory: Arc<str>,
    pending: MessageChunk,
}

/// Sends the new messages of `job` in chunks. Returns `false` if `send_chunk` did.
pub fn extract_messages(
    job: &ReadJob,
    exclusions: &RecallExclusions,
    send_chunk: &dyn Fn(MessageChunk) -> bool,
) -> bool {
    let path = &job.file.path;
    let cursor = match &job.cursor {
        Some(previous)
            if job.has_grown
                && previous.fingerprint.is_some()
                && previous.fingerprint == compute_fingerprint(path, previous.reader_state.offset) =>
        {
            previous.clone()
        }
        previous => LogCursor {
            reader_state: ReaderState::from_path(path),
            generation: previous.as_ref().map_or(0, |previous| previous.generation + 1),
            has_stale_messages: previous.is_some(),
            ..LogCursor::default()
        },
    };
    let mut extractor =
        Extractor { job, exclusions, send_chunk, cursor, directory: "".into(), pending: MessageChunk::default() };
    let mut log = match LogReader::resume(path, extractor.cursor.reader_state.clone(), MessageFilter::All) {
        Ok(log) => log,
        // The log is not marked as indexed, so the next update retries it.
        Err(source) => {
            return send_chunk(MessageChunk {
                problem: Some(describe_read_error(path, source)),
                ..MessageChunk::default()
            });
        }
    };
    loop {
        let result = log.read_next_line(&mut |metadata, position, event| {
            if let Event::Message { key, role, text } = event {
                extractor.add_message(metadata, position, key, role, &text);
            }
        });
        let is_finished = !matches!(result, Ok(true));
        if is_finished
            || extractor.pending.bytes >= CHUNK_BYTES
            || log.state.offset - extractor.cursor.reader_state.offset > MAX_UNREPORTED_BYTES
        {
            let is_receiver_alive = extractor.send_progress(&log.state, is_finished, result.err());
            if is_finished || !is_receiver_alive {
                return is_receiver_alive;
            }
        }
    }
}

impl Extractor<'_> {
    fn add_message(
        &mut self,
        metadata: &SessionMetadata,
        position: log::EventPosition,
        key: u64,
        role: Role,
        text: &str,
    ) {
        let is_tombstone = self.exclusions.hides_session(metadata);
        // Only Claude Code's forks copy messages, and a copy retains the directory of its original.
        if is_tombstone && (self.job.file.agent != AgentId::Claude || self.exclusions.hides_directories(metadata)) {
            return;
        }
        if *self.directory != *metadata.working_directory {
            self.directory = metadata.working_directory.as_str().into();
        }
        let text = redact_secrets(text);
        let mut rest = if role == Role::Tool { truncate_text(&text, MAX_COMMAND_BYTES) } else { &text };
        if role == Role::User && self.cursor.first_prompt.is_none() && !is_tombstone {
            self.cursor.first_prompt = Some(format_title(rest));
        }
        while !rest.is_empty() {
            let part = truncate_text(rest, MAX_PART_BYTES);
            let stored_text = if is_tombstone { "" } else { part };
            self.pending.bytes += part.len();
            self.pending.messages.push(ExtractedMessage {
                key: log::hash_key((key, part, rest.len())),
                log: self.job.log,
                agent: self.job.file.agent,
                directory: self.directory.clone(),
                generation: self.cursor.generation,
                line: position.line,
                time: if position.time == 0 { self.job.file.get_modified_ms() } else { position.time },
                role,
                text: stored_text.to_owned(),
                tokens: tokens::tokenize_message(stored_text, role),
            });
            rest = &rest[part.len()..];
            if self.pending.bytes >= 2 * CHUNK_BYTES {
                (self.send_chunk)(std::mem::take(&mut self.pending));
            }
        }
    }

    fn send_progress(&mut self, reader_state: &ReaderState, is_finished: bool, read_error: Option<io::Error>) -> bool {
        let path = &self.job.file.path;
        let bytes_read = reader_state.offset - self.cursor.reader_state.offset;
        self.cursor.reader_state = reader_state.clone();
        self.cursor.fingerprint = compute_fingerprint(path, reader_state.offset);
        let title = self
            .cursor
            .reader_state
            .metadata
            .title
            .take()
            .filter(|_| !self.exclusions.hides_session(&reader_state.metadata));
        self.cursor.reader_state.metadata.title =
            title.map(|title| truncate_text(&redact_secrets(&title), MAX_TITLE_BYTES).to_owned());
        // After a read error the unread messages are retained, like those of a deleted log.
        self.cursor.has_stale_messages &= read_error.is_none();
        let progress = ReadProgress {
            log: self.job.log,
            file: self.job.file.clone(),
            cursor: self.cursor.clone(),
            bytes_read,
            is_finished,
        };
        let problem = read_error.map(|source| describe_read_error(path, source));
        (self.send_chunk)(MessageChunk { progress: Some(progress), problem, ..std::mem::take(&mut self.pending) })
    }
}

/// Formats the start of `prompt` as a single line.
pub fn format_title(prompt: &str) -> String {
    truncate_text(prompt.trim_start(), MAX_TITLE_BYTES).replace('\n', " ")
}

/// Truncates `text` to `max_bytes`, at a word boundary if there is one in the last 40 bytes.
fn truncate_text(text: &str, max_bytes: usize) -> &str {
    if text.len() <= max_bytes {
        return text;
    }
    let prefix = &text[..text.floor_char_boundary(max_bytes)];
    let boundary = prefix.rfind(|character: char| !character.is_alphanumeric());
    boundary.filter(|boundary| max_bytes - boundary < 40).map_or(prefix, |boundary| &prefix[..boundary])
}

/// Hashes the first bytes of an uncompressed file and those before `offset`, which any change of length shifts.
fn compute_fingerprint(path: &Path, offset: u64) -> Option<u64> {
    const SAMPLE_BYTES: u64 = 8 << 10;
    let mut file = File::open(path).ok().filter(|_| !lines::is_compressed(path))?;
    let mut samples = vec![0; 2 * offset.min(SAMPLE_BYTES) as usize];
    let (head, tail) = samples.split_at_mut(offset.min(SAMPLE_BYTES) as usize);
    file.read_exact(head).ok()?;
    file.seek(SeekFrom::Start(offset.saturating_sub(SAMPLE_BYTES))).ok()?;
    file.read_exact(tail).ok()?;
    Some(log::hash_key(samples.as_slice()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A cursor that does not parse is discarded without an error, and its log is then read again from the start.
    #[test]
    fn version_1_cursor_round_trips() {
        let stored = serde_json::json!({
            "mark": {
                "offset": 439, "unreadable_lines": 0, "line_breaks": 3, "time": 3, "stem": "rollout-a",
                "about": {
                    "agent": "codex", "id": "a", "parent": null, "base": null, "project": "/srv", "folder": "/srv/shop",
                    "title": null, "started": 1, "ended": 3, "records_every_call": false,
                },
                "codex": {
                    "introduced": true,
                    "replay": {"state": "Over", "first_own_ordinal": 2, "session_began": 1, "latest": 1},
                    "meter": {"model": "", "in_turn": false, "total": [1, 2, 3, 4, 5]},
                    "speech": {"has_display": true, "taken": 7, "commands": [8]},
                },
            },
            "fingerprint": 9, "reading": 1, "unswept": false, "first_prompt": "Go",
        });
        let cursor: LogCursor = serde_json::from_value(stored.clone()).unwrap();
        assert_eq!(serde_json::to_value(cursor).unwrap(), stored);
    }
}
