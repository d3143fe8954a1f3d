//! One index update: finds the changed logs, parses them on worker threads, and stores their messages in batches.
//!
//! Each batch commits together with its cursors, so the index is consistent for readers and after a kill.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use longrun_host::Dirs;
use longrun_text::Message;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::database::IndexResult;
use super::exclusions::RecallExclusions;
use super::extract::{MessageChunk, ReadJob, extract_messages};
use super::writer::{IndexWriter, get_modified_ns};
use crate::{ByteProgress, ProgressContext, locate};

/// A batch is committed once it has this much text, or after `MAX_BATCH_DURATION`. The limit starts at
/// `FIRST_BATCH_BYTES` and doubles, because FTS5 has no work until the first batch is complete.
const FIRST_BATCH_BYTES: usize = 768 << 10;
const MAX_BATCH_BYTES: usize = 6 << 20;
const MAX_BATCH_DURATION: Duration = Duration::from_millis(1000);
/// Further readers would only wait for the single writer.
const MAX_READER_COUNT: usize = 4;
/// The number of queued chunks, which lets the readers continue while a batch is committed.
const CHANNEL_CAPACITY: usize = 128;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct IndexReport {
    pub logs: u64,
    pub logs_read: u64,
    pub messages: u64,
    pub messages_added: u64,
    /// Counts only the logs that this update read.
    pub unreadable_lines: u64,
    pub rebuilt: bool,
    pub problems: Vec<Message>,
}

pub fn index_logs(
    connection: &Connection,
    dirs: &Dirs,
    exclusions: &RecallExclusions,
    context: &ProgressContext,
) -> IndexResult<IndexReport> {
    let mut report = IndexReport::default();
    let jobs = plan_jobs(connection, dirs, &mut report)?;
    if !jobs.is_empty() {
        let reader_count =
            std::thread::available_parallelism().map_or(1, usize::from).min(MAX_READER_COUNT).min(jobs.len());
        let queue = Mutex::new(jobs.iter());
        let (sender, chunks) = sync_channel(CHANNEL_CAPACITY);
        let next_job = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        std::thread::scope(|scope| {
            for sender in vec![sender; reader_count] {
                scope.spawn(move || {
                    while next_job()
                        .is_some_and(|job| extract_messages(job, exclusions, &|chunk| sender.send(chunk).is_ok()))
                    {
                    }
                });
            }
            store_chunks(connection, &jobs, chunks, context, &mut report)
        })?;
    }
    report.messages = connection.query_row("SELECT coalesce(sum(messages), 0) FROM logs", [], |row| row.get(0))?;
    Ok(report)
}

/// Lists the logs to read, oldest first, so that an original usually precedes its forks and ids mostly increase.
fn plan_jobs(connection: &Connection, dirs: &Dirs, report: &mut IndexReport) -> IndexResult<Vec<ReadJob>> {
    let mut statement = connection.prepare("SELECT identity, id, path, bytes, modified FROM logs")?;
    let rows =
        statement.query_map([], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?, row.get(3)?, row.get(4)?))))?;
    let indexed_logs: HashMap<String, (i64, String, i64, i64)> = rows.collect::<Result<_, _>>()?;
    let mut files = locate::list_all_logs(dirs);
    files.retain(|file| locate::get_log_stem(&file.path) != locate::AUXILIARY_CALLS_STEM);
    files.sort_by_key(|file| file.modified);
    report.logs = files.len() as u64;

    let transaction = connection.unchecked_transaction()?;
    let writer = IndexWriter::new(connection)?;
    let mut jobs = Vec::new();
    for file in files {
        let Some(&(log, ref path, bytes, modified)) = indexed_logs.get(&file.identity) else {
            jobs.push(ReadJob { log: writer.insert_log(&file)?, file, cursor: None, has_grown: true });
            continue;
        };
        let has_moved = *path != file.path.to_string_lossy();
        let has_same_time = modified == get_modified_ns(&file);
        // If a restored log is resumed and then deleted, the index has messages that its archive lacks.
        let is_older_archive = has_moved && file.archived && get_modified_ns(&file) < modified;
        if has_moved && has_same_time || is_older_archive {
            writer.mark_log_indexed(log, &file)?;
        } else if !has_same_time || bytes != file.bytes as i64 {
            jobs.push(ReadJob { log, cursor: writer.read_cursor(log)?, has_grown: file.bytes as i64 > bytes, file });
        }
    }
    transaction.commit()?;
    Ok(jobs)
}

fn store_chunks(
    connection: &Connection,
    jobs: &[ReadJob],
    chunks: Receiver<MessageChunk>,
    context: &ProgressContext,
    report: &mut IndexReport,
) -> IndexResult<()> {
    let count_unread_bytes = |job: &ReadJob| {
        job.file.bytes.saturating_sub(job.cursor.as_ref().map_or(0, |cursor| cursor.reader_state.offset))
    };
    let mut byte_progress = ByteProgress { bytes_read: 0, bytes: jobs.iter().map(count_unread_bytes).sum() };
    let mut writer = IndexWriter::new(connection)?;
    (context.on_progress)(byte_progress);
    let mut chunks = chunks.into_iter().peekable();
    let mut max_batch_bytes = FIRST_BATCH_BYTES;
    while chunks.peek().is_some() {
        let transaction = connection.unchecked_transaction()?;
        let mut batch_bytes = 0;
        let start_time = Instant::now();
        while batch_bytes < max_batch_bytes
            && start_time.elapsed() < MAX_BATCH_DURATION
            && let Some(MessageChunk { messages, bytes, progress, problem }) = chunks.next()
        {
            context.cancel.check()?;
            batch_bytes += bytes;
            report.messages_added += writer.store_messages(messages, progress.as_ref())?;
            report.problems.extend(problem);
            let Some(progress) = progress else { continue };
            if progress.is_finished {
                report.logs_read += 1;
                report.unreadable_lines += progress.cursor.reader_state.unreadable_lines;
            }
            byte_progress.bytes_read = byte_progress.bytes.min(byte_progress.bytes_read + progress.bytes_read);
            (context.on_progress)(byte_progress);
        }
        writer.flush()?;
        transaction.commit()?;
        max_batch_bytes = MAX_BATCH_BYTES.min(2 * max_batch_bytes);
    }
    Ok(())
}
