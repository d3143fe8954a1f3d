//! The steps of a rehearsal, in order: copy the project, run the checks twice, try the shortcuts.

use std::cell::Cell;
use std::time::Duration;

use longrun_goal::{Criterion, Goal, Layer};
use longrun_host::Cancel;
use longrun_proof::{CheckLimits, RunWorkspace, Shortcut, ShortcutSimulator, holdout};
use longrun_text::{Result, msg};

use super::baseline::{BaselineCheck, get_termination_reason};
use super::check_findings::list_check_findings;
use super::fix::RehearsalFix;
use super::network::detect_network_need;
use super::passing_shortcuts::search_shortcuts;
use super::results::{FindingKind, Rehearsal, RehearsalFinding, RehearsalProgress, RehearsedCheck};
use super::workspace::TemporaryWorkspace;

/// The timeout of a check if the goal sets none.
const DEFAULT_CHECK_TIMEOUT: Duration = Duration::from_secs(90);
/// The same if a check uses a build tool, which compiles everything in a fresh copy.
const BUILD_CHECK_TIMEOUT: Duration = Duration::from_secs(10 * 60);
/// The copy and the two runs of the checks.
const BASELINE_STEP_COUNT: u32 = 3;
const MAX_LEVEL_WITH_BYPASS: u8 = 2;

/// Executes the commands of `goal`. Call it only after the user has seen them and requested the rehearsal.
///
/// The held-out checks of `run_workspace` and of `temporary` run once each.
pub(crate) fn rehearse_goal(
    temporary: &TemporaryWorkspace,
    goal: &Goal,
    run_workspace: Option<&RunWorkspace>,
    on_progress: &dyn Fn(RehearsalProgress),
    cancel: &Cancel,
) -> Result<Rehearsal> {
    let done_count = Cell::new(0);
    let total = BASELINE_STEP_COUNT + Shortcut::ALL.len() as u32;
    let begin_step =
        |step| on_progress(RehearsalProgress { done: done_count.replace(done_count.get() + 1), total, step });
    let duplicates_full_check = |criterion: &Criterion| {
        criterion.id == "quick" && goal.full.as_ref().is_some_and(|full| full.checks == criterion.checks)
    };
    let criteria: Vec<&Criterion> =
        goal.iter_criteria().filter(|criterion| criterion.is_runnable() && !duplicates_full_check(criterion)).collect();
    let limits = resolve_limits(goal);

    begin_step(msg!("rehearsal-copying"));
    let copy = temporary.create_copy(goal, &limits, cancel)?;
    begin_step(msg!("rehearsal-checking"));
    let first_results = copy.run_criteria(&criteria, &limits, cancel)?;
    begin_step(msg!("rehearsal-checking-again"));
    let completed = criteria.iter().zip(&first_results).filter(|(_, result)| get_termination_reason(result).is_none());
    let completed_criteria: Vec<&Criterion> = completed.map(|(criterion, _)| *criterion).collect();
    let second_results = copy.run_criteria(&completed_criteria, &limits, cancel)?;

    let mut held_out_results = Vec::new();
    for workspace in run_workspace.into_iter().chain([&temporary.workspace]) {
        held_out_results.extend(holdout::rehearse_checks(workspace, &copy, &limits, cancel)?);
    }

    let required_criteria = goal.get_required_criteria();
    let simulator = ShortcutSimulator {
        workspace: &temporary.workspace,
        goal,
        copy: &copy,
        criteria: &required_criteria.iter().collect::<Vec<_>>(),
        baseline: &first_results,
        limits,
        cancel,
    };
    let checks = BaselineCheck::from_results(&criteria, &first_results, &second_results);
    let mut check_findings = list_check_findings(&simulator, &checks);
    let (shortcuts, mut findings) = search_shortcuts(&simulator, &checks, &check_findings, &begin_step)?;
    // The fix of a bypass in the same criterion already sets the test count.
    check_findings.retain(|finding| {
        finding.kind != FindingKind::Count || findings.iter().all(|bypass| bypass.criterion != finding.criterion)
    });
    // Other checks may fail at the baseline, but none of them shows that the job is done.
    let has_failing_function =
        checks.iter().any(|check| check.criterion.layer == Layer::Function && check.is_failing());
    let is_function_unproved = !has_failing_function && !goal.accepts_new_tests_as_evidence();
    for finding in check_findings.iter_mut().filter(|finding| finding.kind == FindingKind::AlreadyPasses) {
        finding.is_bypass = is_function_unproved;
    }
    findings.extend(check_findings);
    findings.sort_by_key(|finding| !finding.is_bypass);

    let network = detect_network_need(goal, &first_results, copy.setup_error.as_ref());
    if let Some(reason) = network.clone().filter(|_| goal.network != Some(true)) {
        findings.push(RehearsalFinding::new(FindingKind::Network, None, reason, RehearsalFix::AllowNetwork));
    }
    let scored_level = longrun_goal::score_goal(goal).level;
    let has_bypass = findings.iter().any(|finding| finding.is_bypass);
    let held_out_checks = held_out_results.iter().zip(1..).map(|((criterion, first), number)| RehearsedCheck {
        id: format!("H{number}").into(),
        ..BaselineCheck { criterion, first, second: None }.summarize()
    });
    Ok(Rehearsal {
        level: if has_bypass { scored_level.min(MAX_LEVEL_WITH_BYPASS) } else { scored_level },
        checks: checks.iter().map(BaselineCheck::summarize).chain(held_out_checks).collect(),
        shortcuts,
        findings,
        network,
    })
}

fn resolve_limits(goal: &Goal) -> CheckLimits {
    let mut tokens = goal.iter_criteria().filter_map(Criterion::command).flat_map(|command| command.split([' ', '/']));
    let uses_build_tool = tokens.any(longrun_toolchain::is_compiling_build_tool);
    let default_timeout = if uses_build_tool { BUILD_CHECK_TIMEOUT } else { DEFAULT_CHECK_TIMEOUT };
    CheckLimits {
        check_timeout: goal.caps.check_ms.map_or(default_timeout, Duration::from_millis),
        max_memory_bytes: goal.caps.memory,
        ..CheckLimits::default()
    }
}
