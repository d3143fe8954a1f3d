//! Detects, in the agent log of an interactive run, frequent compaction and repeated final messages.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use longrun_goal::fold_text;
use longrun_model::{AlertCondition, AlertKind};
use longrun_sessions::{CompactionCounter, Role, SessionLog, Tail};
use longrun_text::{Message, Result, msg};

use super::error_log::ErrorLog;
use super::subject::AlertSubject;

const COMPACTION_COUNT_THRESHOLD: u64 = 3;
const REPEAT_COUNT_THRESHOLD: usize = 3;
const MAX_QUOTED_CHARACTER_COUNT: usize = 200;

/// Caches its results per log file, so that a scan reads only the bytes appended since the previous one.
#[derive(Default)]
pub(super) struct SessionLogScanner {
    logs: HashMap<PathBuf, LogState>,
}

struct LogState {
    size_bytes: u64,
    compaction_counter: CompactionCounter,
    compaction_count: u64,
    repeated_message: Option<String>,
    error_log: ErrorLog,
}

impl SessionLogScanner {
    pub fn detect_conditions(&mut self, subject: &AlertSubject, log: &SessionLog) -> Vec<AlertCondition> {
        let path = &log.file.path;
        let state = self.logs.entry(path.clone()).or_insert_with(|| LogState::new(path));
        if state.size_bytes != log.file.bytes {
            state.size_bytes = log.file.bytes;
            let result = state.read_log(path);
            state.error_log.record_result(result);
        }
        let create =
            |kind, headline| subject.create_condition(kind, &log.session, log.file.get_modified_ms(), headline);
        let mut conditions = Vec::new();
        if state.compaction_count >= COMPACTION_COUNT_THRESHOLD {
            let detail = [msg!("alert-hand-off")];
            conditions.push(create(AlertKind::Compactions, msg!("alert-compactions")).with_detail(detail));
        }
        if let Some(text) = &state.repeated_message {
            let detail = [Message::verbatim(text), msg!("alert-hand-off")];
            conditions.push(create(AlertKind::Repeating, msg!("alert-repeating")).with_detail(detail));
        }
        conditions
    }

    pub fn retain_logs(&mut self, predicate: impl Fn(&Path) -> bool) {
        self.logs.retain(|path, _| predicate(path));
    }
}

impl LogState {
    fn new(path: &Path) -> Self {
        Self {
            size_bytes: 0,
            compaction_counter: CompactionCounter::default(),
            compaction_count: 0,
            repeated_message: None,
            error_log: ErrorLog::new(format!("reading the session log {}", path.display())),
        }
    }

    fn read_log(&mut self, path: &Path) -> Result<()> {
        self.compaction_count = self.compaction_counter.update(path)?;
        self.repeated_message = find_repeated_final_message(&Tail::read(path)?);
        Ok(())
    }
}

/// Returns the final message of the last `REPEAT_COUNT_THRESHOLD` turns, if it is the same in all of them.
fn find_repeated_final_message(tail: &Tail) -> Option<String> {
    let messages = &tail.messages;
    let is_final_message = |index: &usize| {
        let message = &messages[*index];
        let next = messages.get(index + 1);
        message.role == Role::Assistant
            && next.map_or(tail.idle, |next| next.role == Role::User || next.text == message.text)
    };
    let final_indices = (0..messages.len()).rev().filter(is_final_message);
    let texts: Vec<_> = final_indices.take(REPEAT_COUNT_THRESHOLD).map(|index| &messages[index].text).collect();
    let is_repeated = texts.len() == REPEAT_COUNT_THRESHOLD
        && texts.iter().all(|text| fold_text(text.trim()) == fold_text(texts[0].trim()));
    is_repeated.then(|| {
        longrun_alerts::format_single_line(&longrun_sessions::redact_secrets(texts[0]), MAX_QUOTED_CHARACTER_COUNT)
    })
}
