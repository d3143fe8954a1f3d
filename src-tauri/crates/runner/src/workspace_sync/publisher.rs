//! [`NotesPublisher`]: the thread that copies a live run's notes to the user's checkout.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use longrun_host::inode;
use longrun_model::Run;

use super::file_hashes::get_scan_delay;
use super::synchronizer::{SyncMode, sync_run_directory};
use crate::files::list_files;
use crate::installation::Installation;

const PUBLISH_INTERVAL: Duration = Duration::from_secs(1);

/// Publishes the notes in the background whenever they have changed, until it is dropped.
pub(crate) struct NotesPublisher(Option<(Sender<()>, JoinHandle<()>)>);

impl NotesPublisher {
    pub fn start(installation: &Installation, run: &Run) -> Self {
        if run.workspace.is_none() {
            return Self(None);
        }
        let (shutdown, receiver) = mpsc::channel();
        let installation = installation.clone();
        let run = run.clone();
        let thread = std::thread::spawn(move || {
            let directory = run.get_working_directory();
            let mut published_stamps = Vec::new();
            while receiver.recv_timeout(PUBLISH_INTERVAL + get_scan_delay(published_stamps.len()))
                == Err(RecvTimeoutError::Timeout)
            {
                let files = list_files(&directory).into_iter().filter_map(|name| directory.join(name).metadata().ok());
                let stamps: Vec<_> = files.map(|metadata| inode::get_stamp(&metadata)).collect();
                if stamps != published_stamps {
                    match sync_run_directory(&installation, &run, SyncMode::Publish) {
                        Ok(_) => published_stamps = stamps,
                        Err(error) => tracing::debug!(run_id = %run.id, %error, "publishing the notes failed"),
                    }
                }
            }
        });
        Self(Some((shutdown, thread)))
    }
}

impl Drop for NotesPublisher {
    fn drop(&mut self) {
        if let Some((shutdown, thread)) = self.0.take() {
            drop(shutdown);
            let _ = thread.join();
        }
    }
}
