//! Parses one log into entries and a [`LogSummary`] of its file-level data.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use longrun_model::Usage;
use longrun_text::{AtPath, Error, Message, Result};

use super::entries::{Entry, EntryKind, EntryStore};
use super::{Source, SourceKind};
use crate::SessionError;
use crate::log::{
    self, Billing, Event, EventPosition, LogReader, MessageFilter, Origin, Purpose, SessionMetadata,
    describe_read_error,
};

const BATCH_ENTRY_COUNT: usize = 2048;

#[derive(Default)]
pub struct LogSummary {
    pub log_index: usize,
    pub path: PathBuf,
    pub is_counted: bool,
    pub metadata: SessionMetadata,
    pub models: Vec<String>,
    pub window: Option<u64>,
    pub running_totals: Vec<RunningTotal>,
    /// The last of `running_totals`, by model.
    pub model_totals: Vec<(String, Usage)>,
    /// The last line that is known to be inherited from the session that this one was forked from.
    pub last_inherited_line: u32,
    pub unreadable_lines: u64,
    pub problem: Option<Message>,
    /// See [`Entry::turn`].
    turn: u8,
    /// The index in `models` of the latest [`Event::AuxiliaryModel`].
    auxiliary_model: Option<u16>,
    /// Whether the next entry is stored separately even if it has the key of the previous one.
    is_after_boundary: bool,
}

#[derive(Clone, Copy)]
pub struct RunningTotal {
    pub usage: Usage,
    pub line: u32,
    pub time: i64,
    /// The time of the session's next event, if it has one.
    pub resume_time: Option<i64>,
}

pub(super) fn read_log_summary(log_index: usize, source: Source, store: &Mutex<EntryStore>) -> Result<LogSummary> {
    let Source { path, source_kind, .. } = source;
    let mut summary = LogSummary { log_index, is_counted: source_kind != SourceKind::Sibling, ..LogSummary::default() };
    let mut log = match LogReader::open(&path, MessageFilter::Prompts) {
        Ok(log) => log,
        Err(source) if source_kind == SourceKind::Explicit => return Err(source).at(&path),
        Err(source) => return Ok(LogSummary { problem: Some(describe_read_error(&path, source)), ..summary }),
    };
    let mut batch = Vec::new();
    loop {
        let result = log.read_next_line(&mut |_, position, event| summary.record_event(position, event, &mut batch));
        let has_more = result.unwrap_or_else(|source| {
            summary.problem = Some(describe_read_error(&path, source));
            false
        });
        if batch.len() >= BATCH_ENTRY_COUNT || !has_more {
            // The last entry stays, because the next record can be another content block of the same call.
            let complete_entries = batch.drain(..batch.len() - usize::from(has_more));
            store.lock().unwrap_or_else(PoisonError::into_inner).add_entries(complete_entries)?;
        }
        if !has_more {
            break;
        }
    }
    let is_empty = log.state.offset == 0 && !log.has_partial_line && summary.problem.is_none();
    if source_kind == SourceKind::Explicit && log.state.metadata.agent.is_none() && !is_empty {
        return Err(summary.problem.map_or_else(|| SessionError::NotALog { path }.into(), Error::input));
    }
    Ok(LogSummary {
        path,
        unreadable_lines: log.state.unreadable_lines + u64::from(log.has_partial_line),
        metadata: log.state.metadata,
        ..summary
    })
}

impl LogSummary {
    fn record_event(&mut self, position: EventPosition, event: Event, batch: &mut Vec<Entry>) {
        let line = u32::try_from(position.line).unwrap_or(u32::MAX);
        let (record_key, request_key, billing) = match event {
            Event::Call { record_key, request_key, billing, .. } => (record_key, request_key, billing),
            _ => (0, 0, Billing::default()),
        };
        let (key, kind, counts, model) = match event {
            Event::Call { key, usage, model, purpose, .. } => {
                let counts = [usage.input, usage.cache_read, usage.cache_write, usage.output];
                let requested_model =
                    self.auxiliary_model.filter(|_| purpose == Purpose::Auxiliary && model.is_empty());
                (key, EntryKind::Call(purpose), counts, requested_model.unwrap_or_else(|| self.intern_model(&model)))
            }
            Event::Message { key, .. } => (key, EntryKind::Prompt, [0; 4], 0),
            Event::ToolOutput { key, content } => {
                (key, EntryKind::ToolOutput, [log::count_output_bytes(content), 0, 0, 0], 0)
            }
            Event::Compaction { key } => (key, EntryKind::Compaction, [0; 4], 0),
            Event::Judgement { key } => (key, EntryKind::Judgement, [0; 4], 0),
            Event::RunningTotal(model_totals) => {
                let usage = model_totals.iter().map(|(_, usage)| *usage).sum();
                self.model_totals = model_totals;
                return self.running_totals.push(RunningTotal { usage, line, time: position.time, resume_time: None });
            }
            Event::AuxiliaryModel(model) => return self.auxiliary_model = Some(self.intern_model(&model)),
            Event::ContextWindow(tokens) => return self.window = Some(tokens),
            Event::CallBoundary => return self.is_after_boundary = true,
            Event::ContextSize(_) | Event::TurnActive(_) => return,
        };
        if let Some(total) = self.running_totals.last_mut() {
            total.resume_time.get_or_insert(position.time);
        }
        if position.origin == Origin::Inherited {
            self.last_inherited_line = line;
        }
        let EventPosition { time, is_sidechain, origin, .. } = position;
        let key = log::hash_key((key, std::mem::discriminant(&kind)));
        self.turn = self.turn.wrapping_add(u8::from(kind == EntryKind::Prompt && !is_sidechain));
        let log = self.log_index as u32;
        let turn = self.turn;
        let entry = Entry {
            key,
            record_key,
            request_key,
            turn,
            time,
            counts,
            billing,
            log,
            line,
            model,
            kind,
            origin,
            is_sidechain,
        };
        let is_after_boundary = std::mem::take(&mut self.is_after_boundary);
        match batch.last_mut() {
            Some(last) if last.key == key && !is_after_boundary => last.merge_max(&entry),
            _ => batch.push(entry),
        }
    }

    fn intern_model(&mut self, model: &str) -> u16 {
        const MAX_MODEL_COUNT: usize = 200;
        let model_index = self.models.iter().take_while(|name| *name != model).count();
        if model_index == self.models.len() && model_index < MAX_MODEL_COUNT {
            self.models.push(model.to_owned());
        }
        model_index as u16
    }
}
