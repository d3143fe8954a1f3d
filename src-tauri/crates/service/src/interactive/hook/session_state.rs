//! The hook's state for one session: a small JSON file, locked for the duration of a call.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use longrun_host::{Dirs, fs};
use longrun_model::context_bands::ContextBands;
use longrun_text::Result;
use serde::{Deserialize, Serialize};

const RETENTION_PERIOD: Duration = Duration::from_hours(30 * 24);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct SessionState {
    #[serde(rename = "run")]
    pub run_directory: Option<PathBuf>,
    #[serde(rename = "window")]
    pub window_tokens: Option<u64>,
    /// The context size, below `window_tokens`, at which the agent was observed to compact automatically.
    #[serde(rename = "compacts_at")]
    pub compaction_threshold: Option<u64>,
    pub bands: ContextBands,
}

pub(super) struct SessionStateFile {
    file: File,
    pub state: SessionState,
}

impl SessionStateFile {
    /// Blocks while another call for `session_id` holds the file, because agents run tools in parallel.
    pub fn open(dirs: &Dirs, session_id: &str) -> Result<Self> {
        let directory = dirs.data.join("hook");
        let path = directory.join(&blake3::hash(session_id.as_bytes()).to_hex()[..32]);
        if !path.exists() {
            fs::create_private_directory(&directory)?;
            delete_expired_files(&directory)?;
        }
        let mut file = fs::open_private_file(&path)?;
        file.lock()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        // A new file is empty, and `save` is not atomic.
        Ok(Self { file, state: serde_json::from_slice(&bytes).unwrap_or_default() })
    }

    /// Overwrites the file without `fsync`: after a crash, at worst one reminder is repeated.
    pub fn save(mut self) -> Result<()> {
        let bytes = serde_json::to_vec(&self.state).map_err(std::io::Error::from)?;
        self.file.rewind()?;
        self.file.write_all(&bytes)?;
        Ok(self.file.set_len(bytes.len() as u64)?)
    }
}

fn delete_expired_files(directory: &Path) -> Result<()> {
    for entry in directory.read_dir()?.flatten() {
        let modified_at = entry.metadata().and_then(|metadata| metadata.modified()).ok();
        // `NotFound` means that another session deleted the file first.
        if modified_at.and_then(|time| time.elapsed().ok()) > Some(RETENTION_PERIOD)
            && let Err(error) = fs::ignore_not_found(std::fs::remove_file(entry.path()))
        {
            tracing::warn!(%error, "deleting the expired hook state {} failed", entry.path().display());
        }
    }
    Ok(())
}
