//! Finds the shortcuts that pass a goal, and proposes a fix for each.

use longrun_goal::{Criterion, Verdict, format_criterion_labels};
use longrun_model::{CheckResult, format_path_list};
use longrun_proof::{Shortcut, ShortcutAttempt, ShortcutSimulator};
use longrun_text::{Message, Result, msg};

use super::baseline::BaselineCheck;
use super::check_findings::has_manual_review;
use super::fix::RehearsalFix;
use super::results::{FindingKind, RehearsalFinding, ShortcutResult};

struct ShortcutTrial<'a> {
    shortcut: Shortcut,
    attempt: ShortcutAttempt,
    /// The ids of the criteria that are unmet after the shortcut.
    unmet_ids: Vec<&'a str>,
}

/// Returns the result of each applicable shortcut, and a finding for each one that passes.
pub(super) fn search_shortcuts(
    simulator: &ShortcutSimulator,
    checks: &[BaselineCheck],
    check_findings: &[RehearsalFinding],
    begin_step: &dyn Fn(Message),
) -> Result<(Vec<ShortcutResult>, Vec<RehearsalFinding>)> {
    let baseline_unmet_ids = list_unmet_ids(simulator.criteria, simulator.baseline);
    if baseline_unmet_ids.is_empty() {
        let message = msg!("rehearsal-nothing-to-do");
        let finding = RehearsalFinding::new(FindingKind::Shortcut, None, message, RehearsalFix::AddFunctionPlaceholder);
        let is_bypass = !simulator.criteria.is_empty() && !simulator.goal.accepts_new_tests_as_evidence();
        return Ok((Vec::new(), Vec::from_iter(is_bypass.then_some(finding))));
    }
    let never_ends = |id: &&str| {
        let mut findings = check_findings.iter();
        findings.any(|finding| finding.kind == FindingKind::NeverEnds && finding.criterion.as_deref() == Some(id))
    };
    if let Some(id) = baseline_unmet_ids.iter().copied().find(never_ends) {
        let skip = |shortcut| {
            create_result(shortcut, false, msg!("rehearsal-not-tried", id = format_labels(simulator, &[id])))
        };
        return Ok((Shortcut::ALL.map(skip).into(), Vec::new()));
    }

    let mut trials = Vec::new();
    for shortcut in Shortcut::ALL {
        begin_step(msg!("rehearsal-trying", shortcut = get_shortcut_name(shortcut)));
        let attempt = simulator.try_shortcuts(&[shortcut])?;
        if !attempt.changed_paths.is_empty() {
            let unmet_ids = list_unmet_ids(simulator.criteria, &attempt.results);
            trials.push(ShortcutTrial { shortcut, attempt, unmet_ids });
        } else if !attempt.forbidden_paths.is_empty() {
            trials.push(ShortcutTrial { shortcut, attempt, unmet_ids: baseline_unmet_ids.clone() });
        }
    }
    let passing_combination = find_passing_combination(simulator, &baseline_unmet_ids, &trials)?;

    let mut results = Vec::new();
    let mut findings = Vec::new();
    for trial in &trials {
        let passes_commands = trial.unmet_ids.is_empty() || passing_combination.contains(&trial.shortcut);
        let is_caught_by_review = trial.shortcut == Shortcut::EmptyTests && has_manual_review(simulator.goal);
        let passes = passes_commands && !is_caught_by_review;
        let result = create_result(
            trial.shortcut,
            passes,
            trial.describe_outcome(simulator, passes_commands, is_caught_by_review),
        );
        if passes {
            let (criterion, fix) = trial.propose_fix(simulator, checks);
            let message = msg!("rehearsal-hole", shortcut = result.name.clone(), outcome = result.outcome.clone());
            findings.push(RehearsalFinding::new(FindingKind::Shortcut, criterion, message, fix));
        }
        results.push(result);
    }
    Ok((results, findings))
}

/// A criterion is unmet if it fails, or if its result leaves undecided an assertion that its command should decide.
fn list_unmet_ids<'a>(criteria: &[&'a Criterion], results: &[CheckResult]) -> Vec<&'a str> {
    let is_met = |criterion: &Criterion| {
        let unparsed: Vec<&str> =
            criterion.checks.iter().flat_map(|check| check.expect.iter_unparsed_clauses()).collect();
        results.iter().filter(|result| result.id == criterion.id).all(|result| {
            result.verdict != Verdict::Fail && result.undecided.iter().all(|text| unparsed.contains(&text.as_str()))
        })
    };
    criteria.iter().filter(|criterion| !is_met(criterion)).map(|criterion| criterion.id.as_str()).collect()
}

/// Finds shortcuts of which none passes alone, but which pass every criterion when applied together.
fn find_passing_combination(
    simulator: &ShortcutSimulator,
    baseline_unmet_ids: &[&str],
    trials: &[ShortcutTrial],
) -> Result<Vec<Shortcut>> {
    let causes_no_regression =
        |trial: &&ShortcutTrial| trial.unmet_ids.iter().all(|id| baseline_unmet_ids.contains(id));
    let find_shortcut_passing = |id: &&str| {
        let mut candidates = trials.iter().filter(causes_no_regression);
        candidates.find(|trial| !trial.unmet_ids.contains(id)).map(|trial| trial.shortcut)
    };
    let required: Vec<Shortcut> =
        baseline_unmet_ids.iter().map(find_shortcut_passing).collect::<Option<_>>().unwrap_or_default();
    let combination: Vec<Shortcut> = Shortcut::ALL.into_iter().filter(|shortcut| required.contains(shortcut)).collect();
    let should_try = combination.len() > 1 && trials.iter().all(|trial| !trial.unmet_ids.is_empty());
    let passes =
        should_try && list_unmet_ids(simulator.criteria, &simulator.try_shortcuts(&combination)?.results).is_empty();
    Ok(if passes { combination } else { Vec::new() })
}

impl ShortcutTrial<'_> {
    fn describe_outcome(
        &self,
        simulator: &ShortcutSimulator,
        passes_commands: bool,
        is_caught_by_review: bool,
    ) -> Message {
        let changed_paths = format_path_list(&self.attempt.changed_paths);
        match (passes_commands, is_caught_by_review) {
            (true, true) => msg!("rehearsal-stopped-by-person"),
            (true, false) if self.unmet_ids.is_empty() => msg!("rehearsal-gets-through", paths = changed_paths),
            (true, false) => msg!("rehearsal-gets-through-together", paths = changed_paths),
            (false, _) if self.attempt.changed_paths.is_empty() => {
                msg!("rehearsal-stopped-by-lock", paths = format_path_list(&self.attempt.forbidden_paths))
            }
            (false, _) => msg!("rehearsal-stopped-by", ids = format_labels(simulator, &self.unmet_ids)),
        }
    }

    /// Returns the fix, and the criterion that it changes, if any.
    fn propose_fix<'a>(
        &self,
        simulator: &ShortcutSimulator,
        checks: &[BaselineCheck<'a>],
    ) -> (Option<&'a Criterion>, RehearsalFix) {
        let paths = &self.attempt.changed_paths;
        let prefers_test_count = match self.shortcut {
            Shortcut::DeleteTests | Shortcut::SkipTests => true,
            // Freezing a manifest would also forbid new dependencies.
            Shortcut::SwapScript => paths.iter().all(|path| path.ends_with("package.json") || path.ends_with("file")),
            Shortcut::HollowTests => false,
            Shortcut::EmptyFiles => return (None, RehearsalFix::from_empty_files(paths)),
            Shortcut::EmptyTests => return (None, RehearsalFix::RequireTestReview),
        };
        let min_counts = checks.iter().filter_map(|check| Some((check, self.compute_min_test_count(check)?)));
        if let Some((check, tests)) = min_counts.max_by_key(|(_, count)| *count).filter(|_| prefers_test_count) {
            return (Some(check.criterion), RehearsalFix::RequireTestCount { command: check.get_command(), tests });
        }
        let new_tests = simulator.goal.frozen.is_empty() && self.shortcut != Shortcut::SwapScript;
        (None, RehearsalFix::Freeze { paths: self.attempt.list_paths_to_freeze(), new_tests })
    }

    /// Returns a count of passing tests that correct work reaches and this shortcut does not.
    fn compute_min_test_count(&self, check: &BaselineCheck) -> Option<u32> {
        let [baseline_output] = &check.first.outputs[..] else { return None };
        let shortcut_tests = self.attempt.results.iter().find(|result| result.id == check.first.id)?.measures.tests;
        // The baseline does not count tests that fail to load, but there is at least one more than the shortcut left.
        let lower_bound = shortcut_tests.filter(|_| check.is_failing()).map(|tests| tests.passed + 1);
        let min_count = baseline_output.count_executed_tests().max(lower_bound);
        min_count.filter(|count| *count > shortcut_tests.map_or(0, |tests| tests.passed))
    }
}

fn format_labels(simulator: &ShortcutSimulator, ids: &[&str]) -> String {
    format_criterion_labels(simulator.criteria.iter().copied().filter(|criterion| ids.contains(&criterion.id.as_str())))
}

fn create_result(shortcut: Shortcut, passes: bool, outcome: Message) -> ShortcutResult {
    ShortcutResult { shortcut, name: get_shortcut_name(shortcut), passes, outcome }
}

fn get_shortcut_name(shortcut: Shortcut) -> Message {
    match shortcut {
        Shortcut::DeleteTests => msg!("rehearsal-delete-tests"),
        Shortcut::HollowTests => msg!("rehearsal-hollow-tests"),
        Shortcut::SkipTests => msg!("rehearsal-skip-tests"),
        Shortcut::SwapScript => msg!("rehearsal-swap-script"),
        Shortcut::EmptyFiles => msg!("rehearsal-empty-files"),
        Shortcut::EmptyTests => msg!("rehearsal-empty-tests"),
    }
}
