//! Repeats a run's proof on the files as they are now. It changes nothing in the project or in the run.

use longrun_git::Snapshots;
use longrun_goal::{Criterion, Goal, Verdict, format_criterion_labels};
use longrun_host::Cancel;
use longrun_model::machine::filter_failing_ids;
use longrun_model::{CheckResult, EvidenceRule, Options, ProjectPath, ProofTerms, Run, Snapshot};
use longrun_proof::{CheckLimits, Checker, Proof, RunWorkspace, Seal, holdout};
use longrun_runner::receipt::{compute_frozen_hashes, is_agent_unsandboxed, read_receipt_file};
use longrun_runner::{ResolvedConfig, load_sealed_goal, task_files};
use longrun_store::Receipt;
use longrun_text::{Message, Result, msg};
use longrun_workspace::TemporaryDirectory;
use serde::{Deserialize, Serialize};

use super::ProvingError;
use crate::Service;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Verification {
    pub passed: bool,
    pub proof: Proof,
    /// What the run's own proof had and this one has not.
    pub limitations: Vec<Message>,
}

/// What the files are verified against.
struct VerificationBasis {
    workspace: RunWorkspace,
    seal: Seal,
    baseline: Vec<CheckResult>,
    receipt: Option<Receipt>,
    failures: Vec<Message>,
    limitations: Vec<Message>,
}

/// Without `runs_held_out_checks`, any held-out checks are reported as a limitation.
pub fn verify_run(service: &Service, run: &Run, runs_held_out_checks: bool, cancel: &Cancel) -> Result<Verification> {
    let mut workspace = service.open_workspace(run)?;
    let goal = load_sealed_goal(service, run)?;
    // Another clone has no options of the run, so the receipt tells which rights its agent had.
    let is_clone = service.ledger.find_seal(run.id)?.is_none();
    let needs_no_sandbox = is_clone && read_receipt_file(&run.directory)?.as_ref().is_some_and(is_agent_unsandboxed);
    let sandbox =
        if needs_no_sandbox { service.build_mount_policy(run)? } else { service.build_check_policy(run, &goal)? };
    workspace.sandbox = sandbox.clone();
    longrun_proof::require_external_tools(&workspace, &goal)?;
    let data_directory = workspace.data_directory.clone();
    longrun_host::fs::create_private_directory(&data_directory)?;
    let temp_directory = TemporaryDirectory::create_in(&workspace.get_copies_directory())?;
    let snapshots = Snapshots::open_temporary(&workspace.repo, temp_directory.path(), Some(&data_directory))?;

    snapshots.take_snapshot("verify").and_then(|current| {
        let mut basis = match service.ledger.find_seal(run.id)? {
            Some(seal) => VerificationBasis::from_ledger(service, run, workspace, seal)?,
            None => {
                let workspace = RunWorkspace::new(
                    workspace.repo,
                    workspace.project,
                    workspace.run_directory,
                    temp_directory.path(),
                );
                let paths = snapshots.list_files(&current)?;
                VerificationBasis::from_receipt(run, workspace, &goal, &paths)?
            }
        };
        basis.workspace.sandbox = sandbox;
        let snapshot = basis.select_snapshot(service, run, &goal, &snapshots, current)?;
        let mut criteria = goal.get_required_criteria();
        criteria.extend(list_task_criteria(service, run, &basis.baseline)?);
        if criteria.is_empty() && !basis.is_proved_snapshot(run, &snapshots, &snapshot)? {
            basis.failures.push(msg!("seal-nothing-to-run"));
        }

        let terms = basis.select_terms(service, run, &goal, &criteria)?;
        let criteria: Vec<&Criterion> = criteria.iter().collect();
        let VerificationBasis { workspace, seal, baseline, limitations, .. } = &mut basis;
        let checker = Checker { workspace, seal, baseline, limits: load_check_limits(service, run), cancel };
        let proof = if runs_held_out_checks {
            checker.prove_goal(&goal, &criteria, &terms, &snapshots, &snapshot)?
        } else {
            limitations.extend((!holdout::list_checks(workspace)?.is_empty()).then(|| msg!("seal-lacks-held-out")));
            checker.prove_visible_criteria(&goal, &criteria, &terms, &snapshots, &snapshot)?
        };
        Ok(basis.into_verification(&goal, proof))
    })
}

/// Runs the criteria and the held-out checks of a done run on another `snapshot` of its store, and returns the first
/// failure. `snapshot` differs from the proved one in `differing_paths`. The evidence of the work is not measured again.
pub fn prove_snapshot(
    service: &Service,
    run: &Run,
    snapshot: &Snapshot,
    differing_paths: &[ProjectPath],
    cancel: &Cancel,
) -> Result<Option<Message>> {
    let ledger = &service.ledger;
    let goal = load_sealed_goal(service, run)?;
    let mut workspace = service.open_workspace(run)?;
    workspace.sandbox = service.build_check_policy(run, &goal)?;
    let mut seal =
        ledger.find_seal(run.id)?.ok_or(ProvingError::NeverSealed { run_directory: run.directory.clone() })?;
    // The seal would otherwise put the run's version of a frozen file in the copy.
    differing_paths.iter().for_each(|path| seal.release_entry(path));
    let baseline = ledger.get_baseline(run.id)?;
    let mut criteria = goal.get_required_criteria();
    criteria.extend(list_task_criteria(service, run, &baseline)?);
    let waived_failures = ledger.find_runner_state(run.id)?.map(|state| state.proof.waived_failures);
    let terms = ProofTerms { waived_failures: waived_failures.unwrap_or_default(), ..ProofTerms::default() };
    let limits = load_check_limits(service, run);
    let checker = Checker { workspace: &workspace, seal: &seal, baseline: &baseline, limits, cancel };
    let criteria: Vec<&Criterion> = criteria.iter().collect();
    let proof = checker.prove_goal(&goal, &criteria, &terms, &service.open_snapshots(run)?, snapshot)?;
    // Checks that ran in the project say nothing about `snapshot`.
    Ok(proof.failures.into_iter().next().or(proof.in_place_reason))
}

/// Falls back to the defaults if the goal on disk no longer loads: the sealed goal is what is verified.
fn load_check_limits(service: &Service, run: &Run) -> CheckLimits {
    ResolvedConfig::load(service, run, Options::default()).map(|config| config.get_check_limits()).unwrap_or_default()
}

/// Returns the runnable criteria of the tasks that the run has started, which are those with a result in `baseline`.
/// A task file that the user never accepted has none, so its commands are not executed.
fn list_task_criteria(service: &Service, run: &Run, baseline: &[CheckResult]) -> Result<Vec<Criterion>> {
    let mut criteria: Vec<Criterion> =
        task_files::list_tasks(service, run)?.iter().flat_map(|task| task.parse_criteria()).collect();
    criteria.retain(|criterion| criterion.is_runnable() && baseline.iter().any(|result| result.id == criterion.id));
    Ok(criteria)
}

impl VerificationBasis {
    fn from_ledger(service: &Service, run: &Run, workspace: RunWorkspace, seal: Seal) -> Result<Self> {
        let (goal_edits, violations): (Vec<_>, Vec<_>) =
            seal.find_violations(&workspace)?.into_iter().partition(|violation| violation.is_goal_file(&workspace));
        Ok(Self {
            baseline: service.ledger.get_baseline(run.id)?,
            receipt: service.ledger.find_receipt(run.id)?,
            failures: violations.iter().map(|violation| violation.to_message()).collect(),
            limitations: goal_edits.iter().map(|edit| msg!("seal-goal-edited", path = &edit.path)).collect(),
            workspace,
            seal,
        })
    }

    /// Another clone has no seal. It seals its own files, and compares their hashes with those in `receipt.json`.
    fn from_receipt(run: &Run, workspace: RunWorkspace, goal: &Goal, snapshot_paths: &[ProjectPath]) -> Result<Self> {
        let receipt = read_receipt_file(&run.directory)?;
        let receipt = receipt.ok_or(ProvingError::NeverSealed { run_directory: run.directory.clone() })?;
        let seal = Seal::create(&workspace, goal, &receipt.released)?;
        let hashes = compute_frozen_hashes(&workspace, goal, &receipt.released, snapshot_paths);
        let changed_paths = receipt.hashes.keys().filter(|path| hashes.get(*path) != receipt.hashes.get(*path));
        let added_paths = hashes.keys().filter(|path| !receipt.hashes.contains_key(*path));
        let failures =
            changed_paths.chain(added_paths).map(|path| msg!("seal-differs-from-receipt", path = path)).collect();
        let copied_paths = receipt.proof.copied_paths.iter().map(|path| path.as_str());
        let missing_paths: Vec<&str> = copied_paths.filter(|path| !workspace.project.join(path).exists()).collect();
        let has_output = |result: &CheckResult| !result.outputs.is_empty() || result.ms == 0;
        let limitations = [
            Some(msg!("seal-lacks-seal")),
            (!receipt.baseline.iter().all(has_output)).then(|| msg!("seal-lacks-baseline")),
            (receipt.proof.held_out.passed > 0).then(|| msg!("seal-lacks-held-out")),
            (!missing_paths.is_empty()).then(|| msg!("seal-lacks-files", paths = missing_paths.join(", "))),
        ];
        Ok(Self {
            workspace,
            seal,
            baseline: receipt.baseline.clone(),
            receipt: Some(receipt),
            failures,
            limitations: limitations.into_iter().flatten().collect(),
        })
    }

    /// Returns `current` without the changes that the run's own proof leaves out. If the run's branch is not merged,
    /// returns the snapshot of the receipt.
    fn select_snapshot(
        &mut self,
        service: &Service,
        run: &Run,
        goal: &Goal,
        snapshots: &Snapshots,
        current: Snapshot,
    ) -> Result<Snapshot> {
        let Some(receipt) = &self.receipt else {
            let accepted = service.ledger.find_runner_state(run.id)?.map(|state| state.accepted_snapshot);
            return snapshots.apply_filtered_changes(accepted.as_ref().unwrap_or(&current), &current, |path| {
                goal.is_path_allowed(path)
            });
        };
        if !snapshots.has_commit(&receipt.snapshot.commit)? {
            return Ok(current);
        }
        if let Some(commit) = receipt.commit.as_ref().filter(|_| receipt.in_worktree) {
            let delivery = service.ledger.find_delivery(run.id)?;
            let is_applied = delivery.as_ref().is_some_and(|delivery| delivery.last_apply.is_some());
            let branch_commit = delivery.and_then(|delivery| delivery.branch).map(|branch| branch.commit);
            let commit = branch_commit.as_ref().unwrap_or(commit);
            if run.workspace.is_none() && !is_applied && !self.workspace.repo.is_ancestor_of_head(commit) {
                self.limitations.push(msg!("seal-not-merged", commit = &commit[..12]));
                self.failures.clear();
                return Ok(receipt.snapshot.clone());
            }
        }
        snapshots.apply_filtered_changes(&receipt.snapshot, &current, |path| {
            !receipt.disallowed_paths.iter().any(|disallowed_path| disallowed_path == path)
        })
    }

    /// The evidence is measured again if the run's own proof measured it, or would have to.
    fn select_terms(
        &mut self,
        service: &Service,
        run: &Run,
        goal: &Goal,
        criteria: &[Criterion],
    ) -> Result<ProofTerms> {
        let is_measured = match &self.receipt {
            Some(receipt) => !receipt.proof.evidence.findings.is_empty(),
            None => {
                goal.criteria.iter().all(Criterion::is_runnable) && task_files::list_tasks(service, run)?.is_empty()
            }
        };
        let Some(state) = service.ledger.find_runner_state(run.id)? else {
            self.limitations.extend(is_measured.then(|| msg!("evidence-lacks-old-source")));
            // Anyone can edit a receipt, so its waivers do not apply.
            return Ok(ProofTerms::default());
        };
        Ok(ProofTerms {
            evidence_rule: if is_measured { EvidenceRule::Measured } else { EvidenceRule::Judged },
            failing_ids: filter_failing_ids(criteria, &self.baseline, &state.proof.discounted_ids),
            base_snapshot: Some(state.get_old_source().clone()),
            is_about_tests: goal.is_about_tests(),
            waived_failures: state.proof.waived_failures,
            ..ProofTerms::default()
        })
    }

    /// Whether `snapshot` equals the snapshot of the receipt outside the run directory.
    fn is_proved_snapshot(&self, run: &Run, snapshots: &Snapshots, snapshot: &Snapshot) -> Result<bool> {
        let Some(receipt) = &self.receipt else { return Ok(false) };
        if snapshots.resolve_revision(&format!("{}^{{tree}}", receipt.snapshot.tree))?.is_none() {
            return Ok(false);
        }
        let changes = snapshots.list_changes(&receipt.snapshot, snapshot)?;
        Ok(changes.iter().all(|change| change.path.is_within(&run.get_relative_directory())))
    }

    /// A criterion that no command decides is a limitation of a finished run, and a failure of any other.
    fn into_verification(mut self, goal: &Goal, mut proof: Proof) -> Verification {
        proof.failures.append(&mut self.failures);
        let is_partial = |criterion: &Criterion| {
            proof.results.iter().any(|result| result.id == criterion.id && result.verdict == Verdict::Partial)
        };
        let undecided = goal.criteria.iter().filter(|criterion| !criterion.is_runnable() || is_partial(criterion));
        let undecided_labels = format_criterion_labels(undecided);
        if !undecided_labels.is_empty() {
            let messages = if self.receipt.is_some() || goal.has_kit_final_check {
                &mut self.limitations
            } else {
                &mut proof.failures
            };
            messages.push(msg!("seal-lacks-judgement", ids = undecided_labels));
        }
        proof.passed = proof.failures.is_empty();
        Verification { passed: proof.passed, proof, limitations: self.limitations }
    }
}
