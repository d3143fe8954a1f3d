//! The state files in a run directory.

use longrun_model::{Run, STATE_FILES};
use longrun_runner::files::read_tail;
use longrun_text::{AtPath, Error, Result, msg};
use serde::{Deserialize, Serialize};

/// Only the end of a longer file is read, where the newest entries are.
const MAX_READ_BYTES: u64 = 64 << 10;

#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct StateFile {
    pub text: String,
    /// The number of bytes omitted at the start.
    pub skipped: u64,
}

/// Lists the names of the run's notes and settings, in the order of [`STATE_FILES`] and then by name.
pub fn list_state_files(run: &Run) -> Result<Vec<String>> {
    let directory = run.get_working_directory();
    let entries = directory.read_dir().at(&directory)?.flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|file_type| file_type.is_file()));
    let names = files.filter_map(|entry| entry.file_name().into_string().ok());
    let mut names: Vec<_> = names.filter(|name| name.ends_with(".md") || name == "loop.env").collect();
    names.sort_by_cached_key(|name| (STATE_FILES.iter().take_while(|known| *known != name).count(), name.clone()));
    Ok(names)
}

/// Fails unless `name` is one of [`list_state_files`].
pub fn read_state_file(run: &Run, name: &str) -> Result<StateFile> {
    if !list_state_files(run)?.iter().any(|listed_name| listed_name == name) {
        return Err(Error::input(msg!("common-not-found", path = name)));
    }
    let (text, skipped) = read_tail(&run.get_working_directory().join(name), MAX_READ_BYTES)?;
    let complete_lines = text.split_once('\n').filter(|_| skipped > 0).map_or(&*text, |(_, remainder)| remainder);
    Ok(StateFile { text: complete_lines.trim_start_matches('\u{feff}').to_owned(), skipped })
}
