//! Builds and writes the receipt of a done run: `receipt.md` for people, and `receipt.json` for `verify` in a clone.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use longrun_goal::{Criterion, Goal, Verdict};
use longrun_host::{fs, get_unix_time_ms};
use longrun_model::machine::RunnerState;
use longrun_model::{CheckResult, CriterionId, Event, LoggedEvent, ProjectPath, Run};
use longrun_proof::{Proof, RunWorkspace, Seal};
use longrun_store::{Decider, Receipt, ReceiptLine, ReceiptRevert};
use longrun_text::{AtPath, Error, Lang, Message, Result, msg};

use crate::context::RunContext;
use crate::goal_files::load_sealed_goal;
use crate::installation::Installation;
use crate::receipt_markdown::render_receipt;
use crate::sandbox::list_protection_labels;
use crate::secrets::redact_json;

const RECEIPT_FILE_NAME: &str = "receipt.json";
/// A baseline result with more output than this is stored in the receipt without it.
const MAX_BASELINE_OUTPUT_BYTES: usize = 32 << 10;

/// Writes the receipt of the last proof. `signed_off` and `reviewed` are the criteria that the user and the reviewer
/// confirmed.
pub(crate) fn write_receipt(
    context: &RunContext,
    state: &RunnerState,
    signed_off: &[CriterionId],
    reviewed: &[CriterionId],
) -> Result<()> {
    let RunContext { ledger, run, workspace, snapshots, seal, proof, .. } = context;
    let goal = &state.config.goal;
    let snapshot = &state.durable.accepted_snapshot;
    let omitted_changes = snapshots.list_changes(snapshot, &state.durable.latest_snapshot)?;
    let build_line = |criterion| build_line(criterion, proof, signed_off, reviewed);
    let receipt = Receipt {
        title: ledger.get_run(run.id)?.title,
        time: get_unix_time_ms(),
        commit: workspace.repo.get_head_commit()?,
        snapshot: snapshot.clone(),
        in_worktree: run.workspace.is_some(),
        seal: seal.id.clone(),
        frozen: seal.frozen.clone(),
        released: seal.released.clone(),
        lines: goal.criteria.iter().chain(&goal.full).map(build_line).collect(),
        proof: proof.clone(),
        reverted: ledger.list_revert_events(run.id)?.into_iter().filter_map(build_revert).collect(),
        disallowed_paths: omitted_changes
            .into_iter()
            .map(|change| change.path)
            .filter(|path| !state.config.is_run_file(path))
            .collect(),
        protections: list_protections(proof, list_protection_labels(ledger, run.id)?),
        hashes: compute_frozen_hashes(workspace, goal, &seal.released, &snapshots.list_files(snapshot)?),
        baseline: state.baseline.iter().map(limit_outputs).collect(),
    };
    let mut receipt = redact_receipt(&receipt)?;
    if let Some(received) = ledger.list_received_runs()?.into_iter().find(|received| received.run == run.id) {
        receipt = label_with_host(receipt, &received.host_name);
    }
    ledger.set_receipt(run.id, &receipt)?;
    write_files(&receipt, &workspace.run_directory, &state.config.run_directory, goal.lang)
}

/// Writes a host's `receipt` to the run directory in the user's checkout.
pub fn write_receipt_files(installation: &Installation, run: &Run, receipt: &Receipt) -> Result<()> {
    write_files(receipt, &run.directory, &run.get_relative_directory(), load_sealed_goal(installation, run)?.lang)
}

fn write_files(receipt: &Receipt, directory: &Path, relative_directory: &str, lang: Lang) -> Result<()> {
    fs::write(&directory.join(RECEIPT_FILE_NAME), receipt.to_file_contents()?)?;
    fs::write(&directory.join("receipt.md"), render_receipt(receipt, relative_directory, lang))
}

/// Makes the first protection say that the proof ran on `host`, in place of any other such label.
pub fn label_with_host(mut receipt: Receipt, host: &str) -> Receipt {
    receipt.protections.retain(|protection| !is_host_label(protection));
    receipt.protections.insert(0, msg!("remote-proved-on", host = host));
    receipt
}

fn is_host_label(protection: &Message) -> bool {
    protection.key == "remote-proved-on"
}

/// Reads the receipt in `run_directory`, for a run that finished in another clone.
pub fn read_receipt_file(run_directory: &Path) -> Result<Option<Receipt>> {
    let path = run_directory.join(RECEIPT_FILE_NAME);
    match std::fs::read(&path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        contents => Receipt::from_file_contents(&contents.at(&path)?, &path).map(Some),
    }
}

/// Hashes each of `snapshot_paths` that a seal created now would freeze whole. Another clone computes the same.
pub fn compute_frozen_hashes(
    workspace: &RunWorkspace,
    goal: &Goal,
    released_paths: &[String],
    snapshot_paths: &[ProjectPath],
) -> BTreeMap<String, String> {
    let snapshot_paths: BTreeSet<&str> = snapshot_paths.iter().map(ProjectPath::as_str).collect();
    let mut hashes = Seal::compute_file_hashes(workspace, goal, released_paths);
    hashes.retain(|path, _| snapshot_paths.contains(path.as_str()));
    hashes
}

/// Paths and hashes stay as they are, because `verify` compares them.
fn redact_receipt(receipt: &Receipt) -> Result<Receipt> {
    let mut value = serde_json::to_value(receipt).map_err(Error::internal)?;
    for field in ["title", "lines", "proof", "protections", "baseline"] {
        redact_json(&mut value[field]);
    }
    serde_json::from_value(value).map_err(Error::internal)
}

fn limit_outputs(result: &CheckResult) -> CheckResult {
    let output_bytes: usize = result.outputs.iter().map(|output| output.stdout.len() + output.stderr.len()).sum();
    if output_bytes <= MAX_BASELINE_OUTPUT_BYTES { result.clone() } else { result.without_outputs() }
}

fn build_line(
    criterion: &Criterion,
    proof: &Proof,
    signed_off: &[CriterionId],
    reviewed: &[CriterionId],
) -> ReceiptLine {
    let result = proof.results.iter().find(|result| result.id == criterion.id);
    let decided_by = match result.map(|result| result.verdict) {
        Some(Verdict::Pass) if criterion.checks.iter().all(|check| check.unchanged.is_some()) => Decider::Guard,
        Some(Verdict::Pass) => Decider::Command,
        _ if signed_off.contains(&criterion.id) => Decider::User,
        _ if reviewed.contains(&criterion.id) => Decider::Reviewer,
        _ => Decider::Nobody,
    };
    ReceiptLine {
        id: criterion.id.clone(),
        text: criterion.text.clone(),
        decided_by,
        undecided: result.map_or_else(|| vec![criterion.text.clone()], |result| result.undecided.clone()),
        output: result.map(|result| result.tail.clone()).unwrap_or_default(),
    }
}

fn build_revert(logged: LoggedEvent) -> Option<ReceiptRevert> {
    let Event::Reverted { paths, backup_snapshot } = logged.event else { return None };
    Some(ReceiptRevert { cycle: logged.cycle, paths, backup_snapshot })
}

/// Whether the agent of `receipt` had all of the user's rights, so that its code needs no sandbox either. An agent on
/// a host had none on this machine.
pub fn is_agent_unsandboxed(receipt: &Receipt) -> bool {
    receipt.protections.contains(&msg!("receipt-unsandboxed")) && !receipt.protections.iter().any(is_host_label)
}

fn list_protections(proof: &Proof, sandbox_labels: Vec<Message>) -> Vec<Message> {
    let mut protections =
        vec![msg!("receipt-guarded"), proof.in_place_reason.clone().unwrap_or_else(|| msg!("receipt-fresh-copy"))];
    protections.extend(sandbox_labels);
    protections.push(match proof.held_out.passed {
        0 => msg!("receipt-no-held-out"),
        count => msg!("receipt-held-out", count = count),
    });
    protections.extend(proof.build_command.iter().map(|command| msg!("receipt-built", command = command)));
    if !proof.copied_paths.is_empty() {
        protections.push(msg!("receipt-carried", paths = proof.copied_paths.join(", ")));
    }
    protections
}
