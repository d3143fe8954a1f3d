//! Findings from the baseline: a check that is flaky, slow, non-terminating, not runnable or in the wrong layer.

use longrun_goal::{Check, Criterion, Goal, Layer, Missing, OpenReason, Purpose, is_spawn_failure};
use longrun_host::which;
use longrun_model::time::{MINUTE_MS, SECOND_MS};
use longrun_proof::{CheckLimits, ShortcutSimulator};
use longrun_text::{Message, msg};

use super::baseline::{BaselineCheck, get_termination_reason};
use super::fix::RehearsalFix;
use super::results::{FindingKind, RehearsalFinding};

/// A check that runs after every cycle is reported as slow from this duration on.
const SLOW_CHECK_MS: u64 = 30_000;
/// A check that fails sooner than this with one of `MISSING_COMMAND_MARKERS` in its output did not start.
const STARTUP_FAILURE_MS: u64 = 5000;
const MISSING_COMMAND_MARKERS: [&str; 4] =
    ["Missing script", "No rule to make target", ": not found", ": command not found"];

pub(super) fn list_check_findings(simulator: &ShortcutSimulator, checks: &[BaselineCheck]) -> Vec<RehearsalFinding> {
    let goal = simulator.goal;
    let mut findings = Vec::new();
    if let Some(error) = simulator.copy.setup_error.clone() {
        let fix = RehearsalFix::SetSetupCommand { command: String::new() };
        findings.push(RehearsalFinding::new(FindingKind::SetupFails, None, error, fix));
    }
    findings.extend(goal.criteria.iter().filter_map(detect_server_command));
    for check in checks.iter().filter(|check| !check.first.outputs.is_empty()) {
        // After one of these, the check's results say nothing reliable about the goal.
        let blocking_finding = detect_termination(check, goal)
            .or_else(|| detect_missing_check_file(check, simulator))
            .or_else(|| detect_missing_tool(check, simulator))
            .or_else(|| detect_flakiness(check));
        if let Some(finding) = blocking_finding {
            findings.push(finding);
        } else {
            findings.extend(detect_wrong_layer(check, goal, checks));
            findings.extend(detect_test_count_problem(check, simulator));
            findings.extend(detect_slowness(check, goal, checks));
        }
    }
    findings
}

/// Whether the goal has a criterion that the user or a reviewer confirms.
pub(super) fn has_manual_review(goal: &Goal) -> bool {
    goal.criteria
        .iter()
        .any(|criterion| criterion.open == Some(OpenReason::Manual) || criterion.layer == Layer::Independent)
}

fn create_finding(check: &BaselineCheck, kind: FindingKind, message: Message, fix: RehearsalFix) -> RehearsalFinding {
    RehearsalFinding::new(kind, Some(check.criterion), message, fix)
}

/// Reports a command that the goal parser recognised as a server, and that was therefore not run.
fn detect_server_command(criterion: &Criterion) -> Option<RehearsalFinding> {
    let Some(OpenReason::NeedsAnswer(Missing::Termination(command))) = &criterion.open else { return None };
    let message = msg!("score-never-ends", command = command);
    let fix = RehearsalFix::MakeManual { command: command.clone() };
    Some(RehearsalFinding::new(FindingKind::NeverEnds, Some(criterion), message, fix))
}

fn detect_termination(check: &BaselineCheck, goal: &Goal) -> Option<RehearsalFinding> {
    let reason = get_termination_reason(check.first).or_else(|| get_termination_reason(check.second?))?;
    let fix = match goal.caps.check_ms {
        None => RehearsalFix::SetCheckTimeout { minutes: CheckLimits::default().check_timeout.as_secs() as u32 / 60 },
        Some(_) => RehearsalFix::MakeManual { command: check.get_command() },
    };
    let message = msg!("rehearsal-never-ends", id = check.criterion.format_label(), why = reason.clone());
    Some(create_finding(check, FindingKind::NeverEnds, message, fix))
}

fn detect_missing_tool(check: &BaselineCheck, simulator: &ShortcutSimulator) -> Option<RehearsalFinding> {
    let result = check.first;
    let isolated_goal =
        Goal { criteria: vec![check.criterion.clone()], quick: None, full: None, ..simulator.goal.clone() };
    let message = match longrun_proof::require_external_tools(simulator.workspace, &isolated_goal) {
        Err(error) => error.message,
        Ok(()) => msg!(
            "rehearsal-missing",
            id = check.criterion.format_label(),
            line = find_startup_error_line(check)?.trim()
        ),
    };
    let command = check.get_command();
    let exists = |name: &str| simulator.workspace.project.join(name).exists();
    let lacks_node_modules = exists("package.json") && !exists("node_modules") && result.tail.contains("not found");
    let fix = match replace_missing_program(&command) {
        Some(replacement) => RehearsalFix::ReplaceCommand { command, replacement },
        None if lacks_node_modules && simulator.goal.setup.is_none() => {
            let install_command = if exists("package-lock.json") { "npm ci" } else { "npm install" };
            RehearsalFix::SetSetupCommand { command: install_command.to_owned() }
        }
        None => RehearsalFix::MakeManual { command },
    };
    Some(create_finding(check, FindingKind::Missing, message, fix))
}

fn find_startup_error_line<'a>(check: &BaselineCheck<'a>) -> Option<&'a str> {
    let result = check.first;
    let exited_early =
        result.outputs.iter().any(|output| is_spawn_failure(output.exit) || output.ms < STARTUP_FAILURE_MS);
    let line = result.tail.lines().find(|line| MISSING_COMMAND_MARKERS.iter().any(|marker| line.contains(marker)));
    line.filter(|_| check.is_failing() && result.measures.tests.is_none() && exited_early)
}

/// Replaces the program of `command` if it is not on `PATH` and its alternative is.
fn replace_missing_program(command: &str) -> Option<String> {
    let program = command.split(' ').next()?;
    let alternative = longrun_toolchain::find_alternative_command(program)?;
    let is_usable = which(program).is_none() && which(alternative.split(' ').next()?).is_some();
    is_usable.then(|| command.replacen(program, alternative, 1))
}

/// A test file that does not exist yet is either forbidden by the goal, or written by the agent without review.
fn detect_missing_check_file(check: &BaselineCheck, simulator: &ShortcutSimulator) -> Option<RehearsalFinding> {
    let path = simulator.list_missing_check_files(&check.get_command()).into_iter().next()?;
    let id = &check.criterion.format_label();
    if !simulator.is_path_editable(&path) {
        let message = msg!("rehearsal-cannot-be-written", id = id, path = &path);
        return Some(create_finding(check, FindingKind::Missing, message, RehearsalFix::AllowPath { path }));
    }
    let message = msg!("rehearsal-agent-writes", id = id, path = path);
    let finding = create_finding(check, FindingKind::Missing, message, RehearsalFix::RequireTestReview);
    (!has_manual_review(simulator.goal)).then_some(finding)
}

fn detect_flakiness(check: &BaselineCheck) -> Option<RehearsalFinding> {
    let second = check.second?;
    let differs = second.verdict != check.first.verdict || second.measures.tests != check.first.measures.tests;
    let fix = RehearsalFix::MakeManual { command: check.get_command() };
    differs.then(|| {
        create_finding(check, FindingKind::Flaky, msg!("rehearsal-flaky", id = check.criterion.format_label()), fix)
    })
}

/// Before any work, a function check should fail and a regression check should pass.
fn detect_wrong_layer(check: &BaselineCheck, goal: &Goal, all_checks: &[BaselineCheck]) -> Option<RehearsalFinding> {
    let criterion = check.criterion;
    let function_checks = all_checks.iter().filter(|other| other.criterion.layer == Layer::Function);
    let move_to = |layer| RehearsalFix::MoveToLayer { command: check.get_command(), layer };
    // An unlabelled build or lint check is in the function layer only by default, so it may pass.
    let is_expected_to_fail =
        criterion.labelled || criterion.checks.iter().any(|command| command.get_purpose() >= Purpose::Program);
    match (criterion.layer, check.is_failing()) {
        // The quick and full checks have no layer to change.
        _ if !criterion.id.starts_with('C') => None,
        (Layer::Function, false)
            if goal.accepts_new_tests_as_evidence() && criterion.checks.iter().any(Check::is_whole_suite) =>
        {
            None
        }
        (Layer::Function, false) if is_expected_to_fail => {
            let message = msg!("rehearsal-already-passes", id = criterion.format_label());
            Some(create_finding(check, FindingKind::AlreadyPasses, message, move_to(Layer::Regression)))
        }
        // A whole suite includes the tests of the function checks, and is expected to fail until those pass.
        (Layer::Regression, true) if !check.is_failure_explained_by(function_checks) => {
            let message = msg!("rehearsal-already-fails", id = criterion.format_label());
            Some(create_finding(check, FindingKind::AlreadyFails, message, move_to(Layer::Function)))
        }
        _ => None,
    }
}

fn detect_test_count_problem(check: &BaselineCheck, simulator: &ShortcutSimulator) -> Option<RehearsalFinding> {
    let ([only_check], [output]) = (&check.criterion.checks[..], &check.first.outputs[..]) else { return None };
    let id = &check.criterion.format_label();
    let command = check.get_command();
    let test_count = output.count_executed_tests().filter(|count| *count > 0 && check.criterion.id != "quick")?;
    match only_check.expect.get_min_test_count() {
        None if only_check.get_purpose() == Purpose::Tests && (test_count > 1 || output.is_suite_complete()) => {
            let fix = RehearsalFix::RequireTestCount { command, tests: test_count };
            Some(create_finding(check, FindingKind::Count, msg!("rehearsal-no-count", id = id), fix))
        }
        Some(min_count) if min_count > test_count && !simulator.can_add_tests() && output.is_suite_complete() => {
            let message = msg!("rehearsal-count-too-high", id = id, floor = min_count, tests = test_count);
            let fix = RehearsalFix::LowerTestCount { command, tests: test_count };
            Some(create_finding(check, FindingKind::Count, message, fix))
        }
        _ => None,
    }
}

fn detect_slowness(check: &BaselineCheck, goal: &Goal, all_checks: &[BaselineCheck]) -> Option<RehearsalFinding> {
    let duration_ms = check.get_duration_ms();
    let runs_every_cycle = goal.quick.is_none() || check.criterion.id == "quick";
    if duration_ms < SLOW_CHECK_MS || !runs_every_cycle {
        return None;
    }
    let fast_checks = all_checks.iter().filter(|other| other.is_failing() && other.get_duration_ms() < SLOW_CHECK_MS);
    let fix = match fast_checks.min_by_key(|other| other.get_duration_ms()) {
        Some(fastest) => RehearsalFix::SetQuickCheck { command: fastest.get_command() },
        None if goal.caps.check_ms.is_some() => return None,
        None => RehearsalFix::SetCheckTimeout { minutes: (duration_ms * 3).div_ceil(MINUTE_MS).max(5) as u32 },
    };
    let message = msg!("rehearsal-slow", id = check.criterion.format_label(), seconds = duration_ms / SECOND_MS);
    Some(create_finding(check, FindingKind::Slow, message, fix))
}
