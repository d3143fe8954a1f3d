//! Held-out checks, which the agent never sees. They are stored in the run's data directory and run only in the proof's copy.

use std::path::{Path, PathBuf};

use longrun_goal::{Check, Criterion, Goal, Verdict};
use longrun_host::Cancel;
use longrun_model::{CheckResult, CommandOutput, ProjectPath};
use longrun_text::{AtPath, Result};
use serde::{Deserialize, Serialize};

use crate::CheckLimits;
use crate::blob_store::BlobStore;
use crate::calls::CallGraph;
use crate::canary::{self, CanaryOutcome, CanaryScope};
use crate::check::{self, Checker};
use crate::copy::ScratchCopy;
use crate::error::ProofError;
use crate::prove::test_count_check;
use crate::tree::{FileEntry, FileTree};
use crate::workspace::RunWorkspace;

const INDEX_FILE: &str = "held-out/list.json";
const MAX_FILE_COUNT: usize = 20_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct HeldOutCheck {
    /// `H1`, `H2` and so on.
    pub id: String,
    /// The criterion, as the user wrote it.
    pub check: String,
    pub files: Vec<ProjectPath>,
    /// The result in the latest proof that ran it. Never show it to the agent.
    #[serde(rename = "last")]
    pub last_result: Option<HeldOutResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct HeldOutResult {
    pub passed: bool,
    pub tail: String,
}

/// The only information about held-out checks that a proof contains.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct HeldOutCounts {
    pub passed: u32,
    pub failed: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredCheck {
    held_out: HeldOutCheck,
    entries: Vec<(String, FileEntry)>,
}

/// Returns the directory that an agent's sandbox must not read.
pub fn get_directory(workspace: &RunWorkspace) -> PathBuf {
    workspace.data_directory.join("held-out")
}

fn load_checks(workspace: &RunWorkspace) -> Result<Vec<StoredCheck>> {
    Ok(workspace.load_json(INDEX_FILE)?.unwrap_or_default())
}

fn open_blob_store(workspace: &RunWorkspace) -> BlobStore {
    BlobStore::new(get_directory(workspace).join("files"))
}

pub fn list_checks(workspace: &RunWorkspace) -> Result<Vec<HeldOutCheck>> {
    Ok(load_checks(workspace)?.into_iter().map(|stored| stored.held_out).collect())
}

/// Stores the criterion `check`, and a copy of `overlay_directory`, which is overlaid on the proof's copy while it runs.
pub fn add_check(workspace: &RunWorkspace, overlay_directory: Option<&Path>, check: &str) -> Result<HeldOutCheck> {
    parse_criterion(check)?;
    let entries = overlay_directory.map(|directory| store_files(workspace, directory)).transpose()?.unwrap_or_default();
    let mut checks = load_checks(workspace)?;
    let numbers = checks.iter().filter_map(|stored| stored.held_out.id.strip_prefix('H')?.parse::<u32>().ok());
    let held_out = HeldOutCheck {
        id: format!("H{}", numbers.max().unwrap_or(0) + 1),
        check: check.trim().to_owned(),
        files: entries.iter().map(|(path, _)| ProjectPath::new(path)).collect(),
        last_result: None,
    };
    checks.push(StoredCheck { held_out: held_out.clone(), entries });
    workspace.save_json(INDEX_FILE, &checks)?;
    Ok(held_out)
}

fn store_files(workspace: &RunWorkspace, directory: &Path) -> Result<Vec<(String, FileEntry)>> {
    std::fs::read_dir(directory).at(directory)?;
    let tree = FileTree::new(&dunce::canonicalize(directory).at(directory)?);
    let files = tree.list_all().files;
    if files.len() > MAX_FILE_COUNT {
        return Err(ProofError::TooManyHeldOutFiles {
            directory: directory.to_owned(),
            max_file_count: MAX_FILE_COUNT,
        }
        .into());
    }
    let blob_store = open_blob_store(workspace);
    let entries = files.into_iter().map(|path| Ok(blob_store.store_file(&tree, &path)?.map(|entry| (path, entry))));
    entries.filter_map(Result::transpose).collect()
}

pub fn remove_check(workspace: &RunWorkspace, id: &str) -> Result<()> {
    let mut checks = load_checks(workspace)?;
    let index = checks.iter().position(|stored| stored.held_out.id.eq_ignore_ascii_case(id));
    checks.remove(index.ok_or_else(|| ProofError::UnknownHeldOutCheck { id: id.to_owned() })?);
    workspace.save_json(INDEX_FILE, &checks)
}

/// The user cannot sign off a held-out check, so commands must decide all of `text`.
fn parse_criterion(text: &str) -> Result<Criterion, ProofError> {
    let criterion = Criterion::parse("held-out", text);
    let is_decidable =
        |check: &Check| check.unchanged.is_none() && check.expect.iter_unparsed_clauses().next().is_none();
    if !criterion.is_runnable() || !criterion.checks.iter().all(is_decidable) {
        return Err(ProofError::UndecidableHeldOutCheck { check: text.to_owned() });
    }
    Ok(criterion)
}

/// Runs each check of `workspace` once in `copy`, for a rehearsal. It stores no result and runs no canary.
pub fn rehearse_checks(
    workspace: &RunWorkspace,
    copy: &ScratchCopy,
    limits: &CheckLimits,
    cancel: &Cancel,
) -> Result<Vec<(Criterion, CheckResult)>> {
    let rehearse_check = |StoredCheck { held_out, entries }| {
        let criterion = parse_criterion(&held_out.check)?;
        let overlay: Vec<_> = entries.into_iter().map(|(path, entry)| (path, Some(entry))).collect();
        let run_criterion = || copy.run_criteria(&[&criterion], limits, cancel);
        let result = copy.with_overlay(&overlay, &open_blob_store(workspace), run_criterion)?.remove(0);
        Ok((criterion, result))
    };
    load_checks(workspace)?.into_iter().map(rehearse_check).collect()
}

pub(crate) fn run_checks(checker: &Checker, goal: &Goal, copy: &ScratchCopy) -> Result<HeldOutCounts> {
    let workspace = checker.workspace;
    let mut counts = HeldOutCounts::default();
    let mut results = Vec::new();
    for StoredCheck { held_out, entries } in load_checks(workspace)? {
        let criterion = parse_criterion(&held_out.check)?;
        let files: Vec<String> = entries.iter().map(|(path, _)| path.clone()).collect();
        let overlay: Vec<_> = entries.into_iter().map(|(path, entry)| (path, Some(entry))).collect();
        let result = copy.with_overlay(&overlay, &open_blob_store(workspace), || {
            run_check(checker, goal, copy, &criterion, &files)
        })?;
        if result.passed {
            counts.passed += 1;
        } else {
            counts.failed += 1;
        }
        results.push((held_out.id, result));
    }
    // Reload, because the user may have added a check while these ran.
    let mut checks = load_checks(workspace)?;
    for (id, result) in results {
        if let Some(stored) = checks.iter_mut().find(|stored| stored.held_out.id == id) {
            stored.held_out.last_result = Some(result);
        }
    }
    if !checks.is_empty() {
        workspace.save_json(INDEX_FILE, &checks)?;
    }
    Ok(counts)
}

fn run_check(
    checker: &Checker,
    goal: &Goal,
    copy: &ScratchCopy,
    criterion: &Criterion,
    files: &[String],
) -> Result<HeldOutResult> {
    let outputs = check::run_commands(&copy.context, &[criterion], &checker.limits, checker.cancel)?;
    let result = check::evaluate_criteria(&[criterion], &outputs, &[], &[]).remove(0);
    // Code that is overfitted to the visible tests could skip or exit on any other input.
    let has_skip_markers = test_count_check::has_skip_markers(&copy.tree, copy.files.iter().chain(files));
    let is_evaded = |output: &CommandOutput| match output.parse_report() {
        Some(report) => report.counts.skipped > 0 && !has_skip_markers,
        None => {
            let call_graph = CallGraph::build(checker.workspace, &copy.tree, goal, [output.command.as_str()]);
            test_count_check::always_prints_summary(&call_graph)
        }
    };
    if result.verdict != Verdict::Pass || outputs.iter().any(is_evaded) {
        return Ok(HeldOutResult { passed: false, tail: result.tail });
    }
    let canaries = canary::run_canaries(checker, goal, &[criterion], copy, &outputs, CanaryScope::HeldOut(files))?;
    Ok(match canaries.iter().find(|canary| canary.outcome == CanaryOutcome::Missed) {
        Some(missed) => HeldOutResult { passed: false, tail: missed.message.render(goal.lang) },
        None => HeldOutResult { passed: true, tail: result.tail },
    })
}
