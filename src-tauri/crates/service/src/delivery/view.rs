//! Reads the whole run's change: as a patch, as highlighted lines, and as the Changes screen shows it.

use longrun_git::{ChangeKind, Diff, FileContent, FileDiff, Snapshots};
use longrun_model::{ProjectPath, Run, RunState};
use longrun_runner::delivery::{ApplyPreview, RunChange, preview_apply};
use longrun_text::Result;
use serde::{Deserialize, Serialize};

use super::lines::{DiffLine, DiffLineKind, compare_texts};
use crate::Service;

/// Keeps the arguments of one git command below the limit of Windows.
const MAX_PATH_COUNT_PER_COMMAND: usize = 200;
/// A larger file is listed without its lines.
const MAX_COMPARED_FILE_BYTES: usize = 2 << 20;

#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct ChangesView {
    pub files: Vec<FileDiff>,
    pub is_proved: bool,
    /// `None` for a run in place.
    pub apply: Option<ApplyPreview>,
    /// The comments and notes that the agent has not received yet.
    pub unsent_notes: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct FileChanges {
    pub path: ProjectPath,
    pub kind: ChangeKind,
    /// `None` for a binary file, and for a text file that is too large to compare.
    pub lines: Option<Vec<DiffLine>>,
}

pub fn build_changes_view(service: &Service, run: &Run) -> Result<ChangesView> {
    Ok(ChangesView {
        files: compute_run_diff(service, run, &[], false)?.files,
        is_proved: run.state_record.state == RunState::Done,
        apply: preview_apply(service, run)?,
        unsent_notes: service.ledger.list_notes(run.id)?.into_iter().map(|note| note.text).collect(),
    })
}

pub fn compute_run_diff(service: &Service, run: &Run, paths: &[String], has_patch: bool) -> Result<Diff> {
    let snapshots = service.open_snapshots(run)?;
    let (change, paths) = load_selected_change(service, run, &snapshots, paths)?;
    let max_patch_bytes = if has_patch { usize::MAX } else { 0 };
    let mut diff = Diff::default();
    for paths in paths.chunks(MAX_PATH_COUNT_PER_COMMAND) {
        let part = snapshots.compute_diff_for_paths(&change.base, &change.result, paths, max_patch_bytes)?;
        diff.files.extend(part.files);
        diff.patch.push_str(&part.patch);
    }
    Ok(diff)
}

pub fn list_file_changes(service: &Service, run: &Run, paths: &[String]) -> Result<Vec<FileChanges>> {
    let snapshots = service.open_snapshots(run)?;
    let (change, paths) = load_selected_change(service, run, &snapshots, paths)?;
    let old_contents = snapshots.read_contents(&change.base, &paths)?;
    let new_contents = snapshots.read_contents(&change.result, &paths)?;
    let decode_content = |content: Option<FileContent>| {
        let bytes = content.map(|content| content.bytes).unwrap_or_default();
        (bytes.len() <= MAX_COMPARED_FILE_BYTES && !bytes.contains(&0))
            .then(|| String::from_utf8_lossy(&bytes).into_owned())
    };
    let mut files = Vec::new();
    for ((file, old), new) in change.changes.into_iter().zip(old_contents).zip(new_contents) {
        let texts = decode_content(old).zip(decode_content(new));
        let lines = texts.map(|(old, new)| compare_texts(&file.path, &old, &new));
        files.push(FileChanges { path: file.path, kind: file.kind, lines });
    }
    mark_surviving_mutants(service, run, &mut files)?;
    Ok(files)
}

/// A line that has changed since the receipt was written gets no mark.
fn mark_surviving_mutants(service: &Service, run: &Run, files: &mut [FileChanges]) -> Result<()> {
    let report = service.ledger.find_receipt(run.id)?.and_then(|receipt| receipt.proof.mutation);
    for survivor in report.unwrap_or_default().survivors {
        let is_mutated_line = |line: &&mut DiffLine| {
            line.number == survivor.line
                && matches!(line.kind, DiffLineKind::Added | DiffLineKind::Context)
                && String::from_iter(line.spans.iter().map(|span| span.text.as_str()))
                    .trim()
                    .starts_with(&survivor.original)
        };
        let file = files.iter_mut().find(|file| file.path.as_str() == survivor.path);
        if let Some(line) = file.and_then(|file| file.lines.as_mut()?.iter_mut().find(is_mutated_line)) {
            line.annotations.push(survivor.describe_change());
        }
    }
    Ok(())
}

/// Returns the change in the files and directories `selected_paths`, or all of it, with its paths.
fn load_selected_change(
    service: &Service,
    run: &Run,
    snapshots: &Snapshots,
    selected_paths: &[String],
) -> Result<(RunChange, Vec<ProjectPath>)> {
    let mut change = RunChange::load(service, run, snapshots)?;
    let is_selected = |path: &ProjectPath| {
        selected_paths.is_empty()
            || selected_paths
                .iter()
                .any(|selected| selected == "." || path.is_within(selected.trim_start_matches("./")))
    };
    change.changes.retain(|change| is_selected(&change.path));
    let paths = change.changes.iter().map(|change| change.path.clone()).collect();
    Ok((change, paths))
}
