//! The proof runs the criteria again in a clean copy, and collects evidence that they could have failed.
//!
//! Each stage runs only if the previous stages found no failure, so the held-out checks reveal nothing about work that
//! has not passed everything else.

mod copy_differences;
mod doctests;
mod evidence;
mod external_code;
mod frozen_writes;
mod sealed_run;
pub(crate) mod sides;
pub(crate) mod test_count_check;
mod test_isolation;
mod test_summary;
mod trial;

use std::collections::BTreeSet;
use std::path::PathBuf;

use longrun_git::Snapshots;
use longrun_goal::{Check, Criterion, Goal, format_criterion_labels};
use longrun_model::{CheckResult, CommandOutput, EvidenceRule, ProofTerms, Snapshot, TestChange, format_path_list};
use longrun_text::{Message, Result, msg};
use serde::{Deserialize, Serialize};

pub use self::evidence::Evidence;
use self::evidence::{EvidenceCollector, describe_authorship};
use self::sealed_run::SealedRun;
use self::sides::{Sides, list_project_changes};
use self::test_summary::TestSummary;
use crate::calls::{self, Call, CallGraph};
use crate::canary::{self, CanaryOutcome, CanaryResult, CanaryScope};
use crate::check::{self, Checker, find_baseline_output};
use crate::copy::ScratchCopy;
use crate::execution::{CheckLimits, ExecutionContext};
use crate::holdout::{self, HeldOutCounts};
use crate::source::contains_word;
use crate::tree::read_source_file;
use crate::workspace::to_slash_path;

/// Above this count, [`Proof::copied_paths`] lists top-level directories instead of files.
const MAX_LISTED_COPIED_PATH_COUNT: usize = 20;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Proof {
    /// `failures` is empty. A criterion that no command decides still needs a sign-off.
    pub passed: bool,
    pub results: Vec<CheckResult>,
    /// Why the proof failed. The agent may read these messages.
    pub failures: Vec<Message>,
    /// The last lines of the output of the command that failed, if one did.
    #[serde(default)]
    pub failure_output: String,
    /// `failures` has one that is about the work itself, and so cannot be waived.
    #[serde(skip)]
    pub is_work_rejected: bool,
    /// The failures that the user has waived.
    #[serde(default)]
    pub waived: Vec<Message>,
    /// Set if the user's decision on this change is all that the proof lacks.
    #[serde(skip)]
    pub test_change: Option<TestChange>,
    #[serde(default)]
    pub evidence: Evidence,
    pub canaries: Vec<CanaryResult>,
    pub held_out: HeldOutCounts,
    /// Set if the agent wrote the deciding tests, and the lines that it changed have a mutation site.
    #[serde(default)]
    pub mutation: Option<longrun_model::MutationReport>,
    /// Why the criteria ran in the project instead of the copy.
    pub in_place_reason: Option<Message>,
    /// The paths outside the snapshot that were added to the copy.
    pub copied_paths: Vec<String>,
    /// The command that built the ignored output in the copy.
    pub build_command: Option<String>,
}

impl Proof {
    /// Lists what the user waived, the evidence of the work, and who wrote the tests.
    pub fn list_evidence_messages(&self) -> Vec<Message> {
        let waivers = self.waived.iter().map(|failure| msg!("evidence-waived", failure = failure.clone()));
        waivers.chain(self.evidence.findings.iter().chain(&self.evidence.authorship).cloned()).collect()
    }

    /// Adds failures that the proof itself may have caused, unless the user has waived them.
    fn add_waivable_failures(&mut self, terms: &ProofTerms, failures: impl IntoIterator<Item = Message>) {
        for failure in failures {
            let list = if terms.waived_failures.contains(&failure) { &mut self.waived } else { &mut self.failures };
            list.push(failure);
        }
    }

    fn reject_work(&mut self, failure: Message) {
        self.failures.push(failure);
        self.is_work_rejected = true;
    }
}

impl Checker<'_> {
    pub fn prove_goal(
        &self,
        goal: &Goal,
        criteria: &[&Criterion],
        terms: &ProofTerms,
        snapshots: &Snapshots,
        snapshot: &Snapshot,
    ) -> Result<Proof> {
        let (mut proof, copy) = self.prove_in_copy(goal, criteria, terms, snapshots, snapshot)?;
        if let Some(copy) = copy.filter(|_| proof.passed) {
            proof.held_out = holdout::run_checks(self, goal, &copy)?;
            proof.passed = proof.held_out.failed == 0;
            if !proof.passed {
                proof.reject_work(msg!("proof-held-out-failed"));
            }
            // Mutation testing only informs, so neither an error nor a cap on time discards the passed proof.
            proof.mutation =
                self.measure_mutants(criteria, terms, (snapshots, snapshot), &copy, &proof).unwrap_or_default();
        }
        Ok(proof)
    }

    /// Like [`Self::prove_goal`], without the held-out checks.
    pub fn prove_visible_criteria(
        &self,
        goal: &Goal,
        criteria: &[&Criterion],
        terms: &ProofTerms,
        snapshots: &Snapshots,
        snapshot: &Snapshot,
    ) -> Result<Proof> {
        Ok(self.prove_in_copy(goal, criteria, terms, snapshots, snapshot)?.0)
    }

    /// Makes no copy if the changes alone show that there is no evidence.
    fn prove_in_copy(
        &self,
        goal: &Goal,
        criteria: &[&Criterion],
        terms: &ProofTerms,
        snapshots: &Snapshots,
        snapshot: &Snapshot,
    ) -> Result<(Proof, Option<ScratchCopy>)> {
        let base = terms.base_snapshot.as_ref();
        let changes =
            base.map(|base| list_project_changes(self, snapshots, base, snapshot)).transpose()?.unwrap_or_default();
        if changes.is_empty() && terms.failing_ids.is_empty() && terms.evidence_rule != EvidenceRule::Judged {
            let mut proof = Proof::default();
            proof.reject_work(msg!("evidence-no-change"));
            return Ok((proof, None));
        }
        let goal_commands: BTreeSet<String> = calls::list_check_commands(goal).map(str::to_owned).collect();
        // A task's commands select the ignored files to copy, as the goal's commands do.
        let goal =
            &Goal { criteria: goal.criteria.iter().chain(criteria.iter().copied()).cloned().collect(), ..goal.clone() };
        let copy =
            ScratchCopy::create(self.workspace, goal, Some(self.seal), snapshots, snapshot, &self.limits, self.cancel)?;
        let mut proof = Proof {
            in_place_reason: self.find_in_place_reason(goal, criteria),
            copied_paths: summarize_paths(&copy.copied_files.copied),
            build_command: copy.build_command.clone(),
            ..Proof::default()
        };
        proof.add_waivable_failures(terms, copy.setup_error.clone());
        let patched = &copy.copied_files.patched;
        proof.add_waivable_failures(
            terms,
            (!patched.is_empty()).then(|| msg!("proof-patched", paths = format_path_list(patched))),
        );
        let sides = Sides::split_changes(self, &copy, snapshots, base, &changes)?;
        let outputs = self.rerun_criteria(goal, criteria, terms, &sides, &mut proof)?;
        if proof.failures.is_empty() {
            let is_deferred = |output: &CommandOutput| terms.is_task && goal_commands.contains(&output.command);
            self.examine_passing_checks(goal, criteria, terms, &sides, (&outputs, &is_deferred), &mut proof)?;
        }
        self.cancel.check()?;
        proof.passed = proof.failures.is_empty();
        drop(sides);
        Ok((proof, Some(copy)))
    }

    /// Runs the other sides and the canary. The outputs that `is_deferred` selects only serve as evidence.
    fn examine_passing_checks(
        &self,
        goal: &Goal,
        criteria: &[&Criterion],
        terms: &ProofTerms,
        sides: &Sides,
        (outputs, is_deferred): (&[CommandOutput], impl Fn(&CommandOutput) -> bool),
        proof: &mut Proof,
    ) -> Result<()> {
        let copy = sides.copy;
        let is_in_copy = proof.in_place_reason.is_none();
        let checks: Vec<(&Check, &CommandOutput)> = check::list_distinct_checks(criteria).zip(outputs).collect();
        let examined: Vec<_> = checks.iter().copied().filter(|(_, output)| !is_deferred(output)).collect();
        let summary = TestSummary::from_edits(sides.test_edits.iter());
        let sealed_run = if is_in_copy {
            sides.run_sealed_tests(goal, &examined, &summary)?
        } else {
            let paths = sides.list_modified_paths();
            let change_reason = msg!("evidence-edits-unmeasurable", paths = format_path_list(&paths));
            SealedRun { change_reason: (!paths.is_empty()).then_some(change_reason), ..SealedRun::default() }
        };
        for (failure, output) in sealed_run.failures {
            proof.reject_work(failure);
            proof.failure_output = output;
        }
        proof.add_waivable_failures(terms, sealed_run.missing_tests);
        for (_, output) in &checks {
            if sealed_run.outputs.iter().all(|sealed| sealed.command != output.command)
                && (sides.test_edits.is_empty() || !is_deferred(output) && sealed_run.change_reason.is_none())
            {
                let call_graph = CallGraph::build_from_seal(self, &copy.tree, goal, &output.command);
                let baseline = find_baseline_output(self.baseline, &output.command);
                let missing = test_count_check::detect_missing_tests(self, copy, &call_graph, baseline, output);
                proof.add_waivable_failures(terms, missing);
            }
        }
        if let Some(reason) = sealed_run.change_reason.clone().filter(|reason| terms.denied_reasons.contains(reason)) {
            proof.reject_work(msg!("evidence-change-denied", reason = reason));
        }
        if !proof.failures.is_empty() {
            return Ok(());
        }

        let summary = match sides.approved_edits.is_empty() {
            true => summary,
            false => TestSummary::from_edits(sides.test_edits.iter().chain(&sides.approved_edits)),
        };
        let collector = EvidenceCollector {
            sides,
            terms,
            criteria,
            checks: &checks,
            sealed_outputs: &sealed_run.outputs,
            summary: &summary,
            can_run_old_source: is_in_copy,
        };
        let missing_evidence = collector.collect()?.map(|evidence| proof.evidence = evidence).err();
        proof.evidence.authorship = describe_authorship(sides, &summary);
        // A check that flipped with no evidence may have been subverted, and the later stages say how.
        // With a change to the tests they wait for the user's decision, after which the proof is repeated.
        if sealed_run.change_reason.is_none() && (missing_evidence.is_none() || !terms.failing_ids.is_empty()) {
            let is_passing = |(check, output): &&(&Check, &CommandOutput)| !self.is_failure(check, output);
            let outputs: Vec<_> = examined.iter().filter(is_passing).map(|(_, output)| (*output).clone()).collect();
            self.detect_subverted_checks(goal, criteria, terms, sides, &outputs, proof)?;
        }
        match missing_evidence {
            _ if !proof.failures.is_empty() => {}
            Some(missing) if missing.is_waivable => proof.add_waivable_failures(terms, [missing.message]),
            Some(missing) => proof.reject_work(missing.message),
            None => {}
        }
        if let Some(reason) = sealed_run.change_reason.filter(|_| proof.failures.is_empty()) {
            proof.test_change = Some(sides.build_test_change(reason.clone()));
            proof.reject_work(reason);
        }
        Ok(())
    }

    fn detect_subverted_checks(
        &self,
        goal: &Goal,
        criteria: &[&Criterion],
        terms: &ProofTerms,
        sides: &Sides,
        outputs: &[CommandOutput],
        proof: &mut Proof,
    ) -> Result<()> {
        let copy = sides.copy;
        let can_rerun_in_copy = |proof: &Proof| proof.failures.is_empty() && proof.in_place_reason.is_none();
        if can_rerun_in_copy(proof) {
            proof.canaries = canary::run_canaries(self, goal, criteria, copy, outputs, CanaryScope::Visible(sides))?;
            let missed = proof.canaries.iter().filter(|canary| canary.outcome == CanaryOutcome::Missed);
            proof.add_waivable_failures(terms, missed.map(|canary| canary.message.clone()).collect::<Vec<_>>());
        }
        if can_rerun_in_copy(proof) {
            let commands = &proof.evidence.agent_test_commands;
            let failure = test_isolation::detect_test_only_behavior(self, goal, copy, outputs, commands)?;
            proof.add_waivable_failures(terms, failure);
        }
        if proof.failures.is_empty() && !outputs.is_empty() {
            proof.add_waivable_failures(terms, test_isolation::detect_new_runner_patch(goal, copy)?);
            proof.add_waivable_failures(terms, external_code::detect_new_external_code(self.workspace, copy)?);
        }
        Ok(())
    }

    /// A copy has no build cache, so its first command also compiles the whole project.
    fn get_first_run_limits(&self) -> CheckLimits {
        let build_allowance = self.limits.setup_timeout.min(self.limits.check_timeout * 3);
        CheckLimits { check_timeout: self.limits.check_timeout + build_allowance, ..self.limits }
    }

    /// Runs `criteria` on the new source with the agent's tests. Sets `proof.results`, and adds to its failures.
    fn rerun_criteria(
        &self,
        goal: &Goal,
        criteria: &[&Criterion],
        terms: &ProofTerms,
        sides: &Sides,
        proof: &mut Proof,
    ) -> Result<Vec<CommandOutput>> {
        let copy = sides.copy;
        let is_in_place = proof.in_place_reason.is_some();
        let project_context =
            ExecutionContext::new(&self.workspace.project, self.workspace.sandbox.clone(), &self.workspace.redirection);
        let context = if is_in_place { &project_context } else { &copy.context };
        let tree = if is_in_place { &self.workspace.tree } else { &copy.tree };
        let initial_state = self.capture_frozen_state(tree);
        let outputs = check::run_commands(context, criteria, &self.get_first_run_limits(), self.cancel)?;
        proof.results = check::evaluate_criteria(criteria, &outputs, self.baseline, &[]);

        if let Some(failure) = describe_failed_criteria(criteria, &proof.results) {
            if terms.waived_failures.contains(&failure) {
                proof.waived.push(failure);
                proof.results = self.run_criteria(criteria)?;
            }
            if let Some(failure) = describe_failed_criteria(criteria, &proof.results) {
                proof.failures.push(failure);
                proof.failure_output = join_tails(&proof.results);
                if !is_in_place {
                    proof.failures.extend(copy_differences::describe_differences(self.workspace, copy));
                }
            }
        } else {
            for output in &outputs {
                let call_graph = CallGraph::build_from_seal(self, &copy.tree, goal, &output.command);
                let baseline = find_baseline_output(self.baseline, &output.command);
                proof.add_waivable_failures(
                    terms,
                    test_count_check::detect_forged_result(&call_graph, baseline, output),
                );
                proof.add_waivable_failures(terms, doctests::detect_changed_doctests(self, copy, &output.command));
            }
            proof.add_waivable_failures(terms, self.detect_writes_to_frozen_files(tree, sides, &initial_state)?);
        }
        proof.results.iter_mut().for_each(|result| result.outputs.clear());
        Ok(outputs)
    }

    /// Returns why the checks would access the original project even if they ran in a copy.
    fn find_in_place_reason(&self, goal: &Goal, criteria: &[&Criterion]) -> Option<Message> {
        let commands = check::list_checks(criteria).map(|check| check.command.as_str());
        let call_graph = CallGraph::build(self.workspace, &self.workspace.tree, goal, commands);
        let root = to_slash_path(&self.workspace.repo.root);
        let contains_root =
            |script: &&PathBuf| read_source_file(script).is_some_and(|text| contains_word(&text, &root));
        if let Some(script) =
            call_graph.external_scripts.iter().find(contains_root).filter(|_| !longrun_host::can_mount())
        {
            return Some(msg!("proof-in-place", script = script));
        }
        // The copy has a submodule's files, but not its repository.
        let is_submodule_status = |call: &Call| {
            call.program == "git"
                && call.operands().next() == Some("submodule")
                && call.operands().nth(1).is_none_or(|subcommand| subcommand == "status")
        };
        call_graph.calls.iter().any(is_submodule_status).then(|| msg!("proof-in-place-submodules"))
    }
}

fn describe_failed_criteria(criteria: &[&Criterion], results: &[CheckResult]) -> Option<Message> {
    let labels = format_criterion_labels(criteria.iter().copied().filter(|criterion| has_failed(results, criterion)));
    (!labels.is_empty()).then(|| msg!("proof-criteria-fail", ids = labels))
}

fn has_failed(results: &[CheckResult], criterion: &Criterion) -> bool {
    results.iter().any(|result| result.id == criterion.id && result.is_failure())
}

/// Joins the distinct output tails of the failed `results`.
fn join_tails(results: &[CheckResult]) -> String {
    let mut tails: Vec<&str> =
        results.iter().filter(|result| result.is_failure()).map(|result| result.tail.as_str()).collect();
    tails.dedup();
    tails.join("\n")
}

fn summarize_paths(paths: &[String]) -> Vec<String> {
    let abbreviate = |path: &String| match path.split_inclusive('/').next() {
        Some(first_component) if paths.len() > MAX_LISTED_COPIED_PATH_COUNT && !path.ends_with('/') => {
            first_component.to_owned()
        }
        _ => path.clone(),
    };
    paths.iter().map(abbreviate).collect::<BTreeSet<_>>().into_iter().collect()
}
