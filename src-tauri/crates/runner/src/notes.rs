//! Reads and writes the files that Longrun shares with the agent in the run directory.

use std::io::Read;
use std::path::PathBuf;

use longrun_host::fs;
use longrun_model::machine::NoteFile;
use longrun_model::{ProjectPath, Run};
use longrun_text::{AtPath, Lang, Result};

use crate::files::{get_relative_path, list_files, read_tail};
use crate::templates;

pub(crate) const QUESTION_FILE_NAME: &str = "ask.md";
/// How much of `ask.md` a gate shows.
const MAX_QUESTION_BYTES: u64 = 16 << 10;
/// How far from the end of a note file a repeated append is detected.
const DUPLICATE_SEARCH_BYTES: u64 = 2048;

pub(crate) struct Question {
    pub text: String,
    pub is_truncated: bool,
}

/// Appends `text`, unless the same append was performed before a crash.
pub(crate) fn append_note(run: &Run, lang: Lang, file: NoteFile, text: &str) -> Result<()> {
    let path = run.get_working_directory().join(file.get_file_name());
    // Following a symbolic link would let a sandboxed agent write anywhere through Longrun.
    if !path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
        let today = jiff::ZonedDateTime::now().date();
        fs::write(&path, templates::render_state_file(lang, file.get_file_name(), &run.get_name(), today)?)?;
    }
    let text = &*longrun_sessions::redact_secrets(text);
    let (tail, _) = read_tail(&path, text.len() as u64 + DUPLICATE_SEARCH_BYTES)?;
    match tail.chars().last() {
        _ if tail.contains(text) => Ok(()),
        None | Some('\n') => fs::append(&path, text),
        Some(_) => fs::append(&path, &format!("\n{text}")),
    }
}

fn get_question_path(run: &Run) -> PathBuf {
    run.get_working_directory().join(QUESTION_FILE_NAME)
}

/// Returns `None` unless `ask.md` is a regular file.
pub(crate) fn read_question(run: &Run) -> Result<Option<Question>> {
    let path = get_question_path(run);
    let Some(metadata) = path.symlink_metadata().ok().filter(|metadata| metadata.is_file()) else { return Ok(None) };
    let mut bytes = Vec::new();
    std::fs::File::open(&path).and_then(|file| file.take(MAX_QUESTION_BYTES).read_to_end(&mut bytes)).at(&path)?;
    let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
    Ok(Some(Question { text, is_truncated: metadata.len() > MAX_QUESTION_BYTES }))
}

pub(crate) fn remove_question(run: &Run) -> Result<()> {
    let path = get_question_path(run);
    fs::ignore_not_found(std::fs::remove_file(&path)).at(&path)
}

/// Removes the partly written files that a killed runner left in the run directory.
pub(crate) fn remove_temporary_files(run: &Run) -> Result<()> {
    let directory = run.get_working_directory();
    let is_temporary =
        |name: &ProjectPath| name.rsplit('/').next().is_some_and(|name| name.starts_with(fs::TEMP_FILE_PREFIX));
    let mut paths = list_files(&directory).into_iter().filter(is_temporary).map(|name| directory.join(name));
    paths.try_for_each(|path| std::fs::remove_file(&path).at(&path))
}

/// Lists the files and symbolic links of the run directory, relative to the project.
pub(crate) fn list_run_files(run: &Run) -> Vec<ProjectPath> {
    let entries = walkdir::WalkDir::new(run.get_working_directory()).into_iter().flatten();
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    files.filter_map(|entry| get_relative_path(entry.path(), run.get_working_project())).collect()
}
