//! Keeps the recall index current in the background, and reports its progress to the window.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use longrun_service::operations::WatchSessionLogs;
use longrun_service::types::ByteProgress;
use longrun_service::{CallContext, Progress};
use longrun_text::Message;
use serde::{Deserialize, Serialize};
use tauri::{AppHandle, Emitter};

use crate::backend::get_client;

/// A shorter pass shows no progress, and a longer one reports at this interval.
const REPORT_INTERVAL: Duration = Duration::from_millis(400);

#[derive(Debug, Clone, Serialize, Deserialize, specta::Type)]
pub struct IndexState {
    /// `Some` until the first pass has ended, and during any long pass.
    progress: Option<ByteProgress>,
    problems: Vec<Message>,
}

static STATE: Mutex<IndexState> =
    Mutex::new(IndexState { progress: Some(ByteProgress { bytes_read: 0, bytes: 0 }), problems: Vec::new() });

pub fn get_state() -> IndexState {
    STATE.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

/// The thread runs with or without a window.
pub fn spawn_indexer(app: &AppHandle) {
    let app = app.clone();
    std::thread::spawn(move || {
        let publish_state = |state: IndexState| {
            *STATE.lock().unwrap_or_else(PoisonError::into_inner) = state;
            let _ = app.emit("index-changed", ());
        };
        let reported_at = Mutex::new(Instant::now());
        let on_progress = |progress| match progress {
            Progress::BytesRead(progress) => {
                let mut reported_at = reported_at.lock().unwrap_or_else(PoisonError::into_inner);
                if progress.bytes_read == 0 {
                    *reported_at = Instant::now();
                } else if reported_at.elapsed() >= REPORT_INTERVAL {
                    *reported_at = Instant::now();
                    publish_state(IndexState { progress: Some(progress), problems: Vec::new() });
                }
            }
            Progress::IndexPassEnded { problems } => publish_state(IndexState { progress: None, problems }),
            _ => {}
        };
        let context = CallContext { on_progress: &on_progress, ..CallContext::default() };
        if let Err(error) = get_client(&app).call_with(WatchSessionLogs {}, &context) {
            publish_state(IndexState { progress: None, problems: vec![error.message] });
        }
    });
}
