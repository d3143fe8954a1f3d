//! Parses an agent's log into [`Event`]s. Measuring, recall, the watcher and the hook all use [`LogReader`].
//!
//! A reader sees one file. It gives each event a key that is equal for copies in other files, and leaves deduplication
//! to the caller.

mod claude;
mod codex;
mod codex_messages;
mod codex_replay;
mod codex_usage;
mod content;
mod copilot;
pub mod gemini;
pub mod lines;
mod opencode;
mod recovery;

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use longrun_model::{AgentId, Usage};
use longrun_text::{Message, UserError};
use serde::{Deserialize, Serialize};

use crate::json::{Parser, Value};
use crate::{Role, SessionError, locate};
use lines::LineReader;

pub enum Event<'a> {
    Call {
        /// A hash of the response id, which some gateways reuse for every call.
        key: u64,
        /// A hash that identifies the record and its copies.
        record_key: u64,
        /// A hash of Anthropic's request id, or 0 if the record has none.
        request_key: u16,
        usage: Usage,
        model: Cow<'a, str>,
        purpose: Purpose,
        billing: Billing,
    },
    Message {
        key: u64,
        role: Role,
        text: Cow<'a, str>,
    },
    ToolOutput {
        key: u64,
        content: Value<'a>,
    },
    Compaction {
        key: u64,
    },
    /// A call to the goal judge, whose token counts are not in this record.
    Judgement {
        key: u64,
    },
    /// The model of the following auxiliary calls, whose own records name none.
    AuxiliaryModel(Cow<'a, str>),
    /// The next call record does not directly continue the previous one.
    CallBoundary,
    /// Claude Code's own running total for each model, written when it exits.
    RunningTotal(Vec<(String, Usage)>),
    /// The context size of the latest call, in tokens.
    ContextSize(u64),
    ContextWindow(u64),
    /// The agent started (`true`) or ended (`false`) a turn.
    TurnActive(bool),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Conversation,
    /// A summarisation or a judgement, outside the conversation.
    Auxiliary,
    Advisor,
}

/// What affects the price of a call, apart from its model, time and token counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Billing {
    /// The part of `Usage::cache_write` that is cached for one hour.
    pub cache_write_1h: u64,
    /// Whether the call used fast mode or the priority tier.
    pub is_fast: bool,
}

/// The location of an event in its log.
#[derive(Debug, Clone, Copy, Default)]
pub struct EventPosition {
    pub line: u64,
    /// The timestamp of the record, or else the latest earlier one, in Unix milliseconds. It is 0 before the first.
    pub time: i64,
    /// Whether the record belongs to a sub-agent and is embedded in its parent's log.
    pub is_sidechain: bool,
    pub origin: Origin,
}

/// The evidence that a record originates in this log, strongest first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    #[default]
    Own,
    /// The record is attributed to this log only if no other log has it.
    Copied,
    /// The log attributes the record to another session.
    Inherited,
}

/// The session metadata from the records read so far.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SessionMetadata {
    /// Detected from the first record whose format is specific to one agent.
    pub agent: Option<AgentId>,
    pub id: String,
    /// The parent session, if this is a sub-agent.
    pub parent: Option<String>,
    /// The session that this one was forked from.
    pub base: Option<String>,
    /// The initial working directory.
    pub project: String,
    /// The working directory of the latest record.
    #[serde(rename = "folder")]
    pub working_directory: String,
    pub title: Option<String>,
    pub started: Option<i64>,
    pub ended: Option<i64>,
    /// Whether every call has a usage record, including compactions. This holds only for newer Codex logs.
    pub records_every_call: bool,
}

impl SessionMetadata {
    fn set_working_directory(&mut self, working_directory: Value) {
        if !working_directory.as_string_bytes().is_empty()
            && working_directory.as_string_bytes() != self.working_directory.as_bytes()
        {
            self.working_directory = working_directory.decode_text().into_owned();
            if self.project.is_empty() {
                self.project.clone_from(&self.working_directory);
            }
        }
    }

    fn extend_time_range(&mut self, time: i64) {
        self.started = Some(self.started.map_or(time, |started| started.min(time)));
        self.ended = self.ended.max(Some(time));
    }
}

/// The state needed to resume reading at `offset`. It is stored as JSON, so its serialised names are fixed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ReaderState {
    pub offset: u64,
    pub unreadable_lines: u64,
    #[serde(rename = "about")]
    pub metadata: SessionMetadata,
    #[serde(rename = "line_breaks")]
    line_break_count: u64,
    time: i64,
    /// The file name without its extensions.
    stem: String,
    codex: codex::Reader,
    /// It is not stored, because an OpenCode session is always read from its start.
    #[serde(skip)]
    opencode: opencode::Reader,
    /// It is not stored, because only the first record of a log needs it.
    #[serde(skip)]
    path: PathBuf,
}

impl ReaderState {
    pub fn from_path(path: &Path) -> Self {
        let stem = locate::get_log_stem(path).to_owned();
        Self {
            metadata: SessionMetadata { id: stem.clone(), ..SessionMetadata::default() },
            stem,
            path: path.to_owned(),
            ..Self::default()
        }
    }
}

/// Selects the messages to emit. The others are not decoded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MessageFilter {
    Prompts,
    All,
}

/// Receives the events of one record.
struct EventSink<'a> {
    metadata: &'a mut SessionMetadata,
    position: EventPosition,
    /// The index of the record within its line, which is 0 unless the line is damaged.
    record_index: u64,
    filter: MessageFilter,
    listener: &'a mut dyn FnMut(&SessionMetadata, EventPosition, Event),
}

impl EventSink<'_> {
    fn emit(&mut self, event: Event) {
        (self.listener)(self.metadata, self.position, event);
    }

    /// Computes a key from the session id and line number, for an event that has no id.
    fn compute_line_key(&self) -> u64 {
        hash_key((&self.metadata.id, self.position.line + (self.record_index << 40)))
    }

    /// Hashes the first of `ids` that is present, or falls back to the line key.
    fn hash_first_id(&self, ids: &[Value]) -> u64 {
        ids.iter()
            .map(|id| id.as_string_bytes())
            .find(|id| !id.is_empty())
            .map_or_else(|| self.compute_line_key(), hash_key)
    }

    /// Emits a call at the standard rates, whose `key` no other call shares.
    fn emit_call(&mut self, key: u64, usage: Usage, model: Cow<str>, purpose: Purpose) {
        self.emit(Event::Call {
            key,
            record_key: key,
            request_key: 0,
            usage,
            model,
            purpose,
            billing: Billing::default(),
        });
    }

    fn emit_message(&mut self, key: u64, role: Role, text: Cow<str>) {
        if !text.trim_start().is_empty() {
            self.emit(Event::Message { key, role, text });
        }
    }
}

pub fn hash_key(parts: impl Hash) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(parts)
}

pub struct LogReader {
    lines: LineReader,
    parser: Parser,
    filter: MessageFilter,
    pub state: ReaderState,
    /// Whether the last line is incomplete. `state.offset` remains at its start.
    pub has_partial_line: bool,
}

impl LogReader {
    pub fn open(path: &Path, filter: MessageFilter) -> io::Result<Self> {
        Self::resume(path, ReaderState::from_path(path), filter)
    }

    pub fn resume(path: &Path, state: ReaderState, filter: MessageFilter) -> io::Result<Self> {
        Ok(Self::from_reader(lines::open_decompressed(path, state.offset)?, state, filter))
    }

    pub fn from_reader(source: Box<dyn Read>, state: ReaderState, filter: MessageFilter) -> Self {
        Self { lines: LineReader::new(source), parser: Parser::default(), filter, state, has_partial_line: false }
    }

    /// Reads one line and passes its events to `listener`. Returns `false` at the end of the log.
    pub fn read_next_line(
        &mut self,
        listener: &mut dyn FnMut(&SessionMetadata, EventPosition, Event),
    ) -> io::Result<bool> {
        let state = &mut self.state;
        let position = EventPosition { line: state.line_break_count + 1, time: state.time, ..EventPosition::default() };
        let mut sink =
            EventSink { metadata: &mut state.metadata, position, record_index: 0, filter: self.filter, listener };
        let line = match self.lines.read_line() {
            Ok(Some(line)) => line,
            end_or_error => {
                state.codex.finish(&mut sink);
                return end_or_error.map(|_| false);
            }
        };
        let bytes = line.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line.bytes);
        match self.parser.parse(bytes).filter(|record| record.is_object()) {
            Some(record) => {
                read_record(record, &state.path, &state.stem, &mut state.codex, &mut state.opencode, &mut sink);
                state.time = sink.position.time;
            }
            None if bytes.trim_ascii().is_empty() => {}
            None => {
                let recovered = recovery::recover_records(&mut self.parser, bytes);
                if !line.is_terminated && !recovery::ends_with_record(bytes, &recovered) {
                    self.has_partial_line = true;
                    state.codex.finish(&mut sink);
                    return Ok(false);
                }
                state.unreadable_lines += u64::from(recovered.has_fragment || recovered.records.is_empty());
                for (record_index, range) in (0..).zip(recovered.records) {
                    sink.record_index = record_index;
                    sink.position = EventPosition { time: state.time, ..position };
                    let record = self.parser.parse(&bytes[range]).unwrap_or_default();
                    read_record(record, &state.path, &state.stem, &mut state.codex, &mut state.opencode, &mut sink);
                    state.time = sink.position.time;
                }
            }
        }
        state.offset += line.len;
        state.line_break_count += u64::from(line.is_terminated);
        Ok(true)
    }

    pub fn read_to_end(&mut self, listener: &mut dyn FnMut(&SessionMetadata, EventPosition, Event)) -> io::Result<()> {
        while self.read_next_line(listener)? {}
        Ok(())
    }
}

fn detect_agent(record: Value) -> Option<AgentId> {
    let matches = [
        (AgentId::Codex, codex::is_own_record(record)),
        (AgentId::Claude, claude::is_own_record(record)),
        (AgentId::Gemini, gemini::is_own_record(record)),
        (AgentId::Opencode, opencode::is_own_record(record)),
        (AgentId::Copilot, copilot::is_own_record(record)),
    ];
    matches.into_iter().find_map(|(agent, is_match)| is_match.then_some(agent))
}

fn read_record(
    record: Value,
    path: &Path,
    stem: &str,
    codex: &mut codex::Reader,
    opencode: &mut opencode::Reader,
    sink: &mut EventSink,
) {
    if sink.metadata.agent.is_none() {
        sink.metadata.agent = detect_agent(record);
    }
    let time = record.get("timestamp").parse_timestamp_ms();
    sink.position.time = time.unwrap_or(sink.position.time);
    match sink.metadata.agent {
        Some(AgentId::Codex) => codex.read_record(record, sink),
        Some(AgentId::Claude) => claude::read_record(record, stem, sink),
        Some(AgentId::Gemini) => gemini::read_record(record, path, sink),
        Some(AgentId::Opencode) => opencode.read_record(record, sink),
        Some(AgentId::Copilot) => copilot::read_record(record, sink),
        Some(AgentId::Command | AgentId::Acp) | None => {}
    }
}

const MAX_HEADER_LINE_COUNT: u64 = 200;

/// Reads the session's title or first prompt from the first records. Secrets are not redacted.
pub fn read_title(path: &Path) -> Option<String> {
    let mut log = LogReader::open(path, MessageFilter::Prompts).ok()?;
    let mut first_prompt = None;
    while first_prompt.is_none() && log.state.line_break_count < MAX_HEADER_LINE_COUNT {
        let has_more = log.read_next_line(&mut |_, _, event| {
            if let Event::Message { text, .. } = event {
                first_prompt = Some(text.into_owned());
            }
        });
        if !has_more.ok()? {
            break;
        }
    }
    log.state.metadata.title.or(first_prompt)
}

/// Reads the session metadata from the first records. Returns `None` if `path` is not an agent's log.
pub fn read_metadata(path: &Path) -> Option<SessionMetadata> {
    let mut log = LogReader::open(path, MessageFilter::Prompts).ok()?;
    while log.state.metadata.project.is_empty() && log.state.line_break_count < MAX_HEADER_LINE_COUNT {
        if !log.read_next_line(&mut |_, _, _| {}).ok()? {
            break;
        }
    }
    log.state.metadata.agent.map(|_| log.state.metadata)
}

pub fn describe_read_error(path: &Path, source: io::Error) -> Message {
    SessionError::LogUnreadable { path: path.to_owned(), source }.message()
}

/// Counts the bytes of text in a tool result, which is a string or an array of parts.
pub fn count_output_bytes(content: Value) -> u64 {
    content.count_text_bytes() + content.iter_elements().map(|part| part.get("text").count_text_bytes()).sum::<u64>()
}
