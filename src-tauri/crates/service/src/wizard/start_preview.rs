//! [`StartPreview`]: how Longrun interprets a run's goal and options, shown to the user before the run starts.

use std::path::PathBuf;

use longrun_agents::{LaunchConfig, Readiness, get_backend};
use longrun_goal::{Goal, Score};
use longrun_model::{AgentSpec, Caps, OnDone, Options, Run, RunId, RunState, get_run_title};
use longrun_runner::{ResolvedConfig, StartError};
use longrun_shell::{Enforcement, classify_enforcement};
use longrun_text::{Error, Message, Result, msg};
use longrun_toolchain::arguments::quote_argv;
use serde::{Deserialize, Serialize};

use super::document::{compute_effective_score, needs_locks};
use super::draft::Draft;
use super::locks::Locks;
use super::network_need::infer_network_need;
use super::project_detection::detect_project;
use crate::Service;

#[derive(Debug, Clone, Serialize, Deserialize, specta::Type)]
pub struct StartPreview {
    pub id: RunId,
    pub title: String,
    pub project: PathBuf,
    pub outcome: String,
    pub score: Score,
    pub rehearsed: bool,
    /// What will show that the work was done.
    pub evidence: Message,
    /// The level is below the minimum, so the run starts only with a lower `allow_level`.
    pub below_floor: bool,
    /// Why a start with these options would be refused, as far as that is known without executing anything.
    pub refusal: Option<Error>,
    /// The level is the only reason for `refusal`.
    pub can_run_anyway: bool,
    /// The name that the goal gives, if Longrun does not know it. `agent` is then only the default.
    pub unknown_agent: Option<String>,
    /// The locks that "Add protections" would add, if any.
    pub locks: Option<Locks>,
    pub quick: Option<String>,
    pub full: Option<String>,
    pub setup: Option<String>,
    pub caps: Caps,
    /// `None` if the run starts at once.
    pub start_at: Option<i64>,
    /// Empty if the whole project may change.
    pub allowed: Vec<String>,
    pub constraints: Vec<String>,
    pub gates: Vec<GatePreview>,
    pub permissions: Vec<String>,
    pub permissions_confirmed: bool,
    pub options: Options,
    /// `None` for a run in place. A start from this preview passes it as an option.
    pub on_done: Option<OnDone>,
    /// Where the run works can no longer change.
    pub has_started: bool,
    pub agent: AgentSpec,
    /// The agent's command line, if `loop.env` overrides its program or arguments.
    pub launch: Option<String>,
    /// Whether `agent` lets Longrun hold a command at a gate.
    pub enforces_gates: bool,
    pub sandbox: bool,
    pub network: bool,
    /// The evidence that the agent needs network access, if any.
    pub network_need: Option<Message>,
    pub on_battery: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct GatePreview {
    pub text: String,
    pub enforcement: Enforcement,
}

/// Describes a start of `run` with `options`. It runs no project code, so it cannot detect a missing Python module,
/// which needs the project's interpreter.
pub fn build_start_preview(service: &Service, run: &Run, options: Options) -> Result<StartPreview> {
    let config = ResolvedConfig::load(service, run, options)?;
    let workspace = service.open_workspace(run)?;
    let goal = &config.goal;
    let record = service.ledger.find_rehearsal_record(run.id)?;
    let record = record.filter(|record| record.is_valid_for(goal));
    let has_held_out_check = !longrun_proof::holdout::list_checks(&workspace)?.is_empty();
    let score = compute_effective_score(&config.goal_with_tasks, record.as_ref(), has_held_out_check);
    let is_below_floor = !config.is_level_allowed(score.level);
    let check_requirements = || -> Result<()> {
        config.options.validate()?;
        config.require_runnable()?;
        config.start_at.clone()?;
        longrun_runner::validate_grants(goal, &config.options)?;
        // The host looks for the programs when the run starts there.
        if config.options.get_remote_host().is_some() {
            return Ok(());
        }
        longrun_proof::require_external_programs(&workspace, &config.goal_with_tasks)
    };
    let unmet_requirement = check_requirements().err();
    let level_error =
        is_below_floor.then(|| StartError::LevelTooLow { level: score.level, advice: score.raise.clone() });
    let capabilities = get_backend(config.agent.id).get_capabilities();
    let enforces_gates = capabilities.enforces_gates;
    let preview_gate = |text: &String| GatePreview {
        text: text.clone(),
        enforcement: if enforces_gates { classify_enforcement(text) } else { Enforcement::Advisory },
    };
    let confirmed_permissions = service.ledger.list_confirmed_permissions(run.id)?;
    let has_started = service.ledger.find_runner_state(run.id)?.is_some();
    let default_on_done = if has_started { OnDone::default() } else { OnDone::PRESELECTED };
    Ok(StartPreview {
        on_done: (!config.is_in_place).then(|| config.options.on_done.unwrap_or(default_on_done)),
        has_started,
        id: run.id,
        title: get_run_title(goal, &run.directory),
        project: run.project.clone(),
        outcome: goal.outcome.clone(),
        rehearsed: record.is_some(),
        evidence: describe_evidence(&config),
        below_floor: is_below_floor,
        can_run_anyway: is_below_floor && unmet_requirement.is_none(),
        // Starting a run that is done succeeds without doing anything.
        refusal: unmet_requirement
            .or(level_error.map(Error::from))
            .filter(|_| run.state_record.state != RunState::Done),
        unknown_agent: config.find_unknown_agent().map(str::to_owned),
        locks: if needs_locks(&score) { propose_locks(service, run) } else { None },
        score,
        quick: goal.quick.as_ref().map(|check| check.text.clone()),
        full: goal.full.as_ref().map(|check| check.text.clone()),
        setup: goal.setup.clone(),
        allowed: goal.allowed.paths().to_vec(),
        constraints: goal.constraints.clone(),
        gates: goal.gates.iter().map(preview_gate).collect(),
        permissions: goal.permissions.clone(),
        permissions_confirmed: goal.permissions.iter().all(|permission| confirmed_permissions.contains(permission)),
        launch: format_launch_command(goal).filter(|_| capabilities.accepts_codex_arguments),
        enforces_gates,
        sandbox: config.options.is_sandbox_enabled(),
        network: config.options.is_network_enabled(),
        network_need: record.and_then(|record| record.network).or_else(|| infer_network_need(goal)),
        on_battery: config.options.get_remote_host().is_none() && longrun_host::is_on_battery(),
        start_at: config.start_at.unwrap_or_default(),
        caps: config.caps,
        agent: config.agent,
        options: config.options,
    })
}

/// Reports the agent's account and which protections would apply. It starts the agent with no prompt, at no cost.
///
/// Unless `is_user_request`, the agent starts in an empty directory and without the overrides of `loop.env`, so that
/// opening the preview cannot execute anything that the project configures.
pub fn check_agent_readiness(
    service: &Service,
    run: &Run,
    options: Options,
    is_user_request: bool,
) -> Result<Readiness> {
    let config = ResolvedConfig::load(service, run, options)?;
    let state_directory = tempfile::tempdir_in(&service.dirs.data)?;
    let empty_directory = tempfile::tempdir()?;
    let mut config = LaunchConfig {
        state_directory: state_directory.path().to_owned(),
        ..config.build_launch_config(service, run, &config.agent)
    };
    // The preview of an agent with a command executes nothing, and resolves its program relative to the project.
    if !is_user_request && config.agent.command.is_none() {
        config.working_directory = empty_directory.path().to_owned();
        config.program = None;
        config.args.clear();
    }
    config.get_backend().preview_readiness(&config)
}

/// Records that the user has agreed to `permissions`, which are lines of the run's goal.
pub fn confirm_permissions(service: &Service, run: &Run, permissions: &[String]) -> Result<()> {
    service.ledger.add_confirmed_permissions(run.id, permissions)
}

/// No check has run yet, so the message covers both results of the baseline.
fn describe_evidence(config: &ResolvedConfig) -> Message {
    let goal = &config.goal;
    let needs_sign_off = !goal.has_kit_final_check && goal.criteria.iter().any(|criterion| !criterion.is_runnable());
    if config.is_tracker_queue {
        msg!("tracker-evidence")
    } else if config.is_queue {
        msg!("evidence-preview-queue")
    } else if config.options.reviewer.is_some() || needs_sign_off {
        msg!("evidence-preview-judged")
    } else if goal.is_about_tests() {
        msg!("evidence-preview-tests")
    } else if goal.requests_failing_test() && goal.runs_whole_suite() {
        msg!("wizard-evidence-new-test")
    } else {
        msg!("evidence-preview-measured")
    }
}

/// The proposal is optional, so an error in computing it does not fail the preview.
fn propose_locks(service: &Service, run: &Run) -> Option<Locks> {
    Draft::from_saved_goal(service, &run.directory)
        .and_then(|draft| draft.find_missing_locks(&detect_project(&run.project)?))
        .inspect_err(|error| tracing::warn!(%error, "proposing locks for {} failed", run.directory.display()))
        .ok()
        .filter(|locks| *locks != Locks::default())
}

fn format_launch_command(goal: &Goal) -> Option<String> {
    let program = goal.codex_bin.as_deref().unwrap_or("codex");
    let argv: Vec<_> = [program].into_iter().chain(goal.codex_args.iter().map(String::as_str)).collect();
    (goal.codex_bin.is_some() || !goal.codex_args.is_empty()).then(|| quote_argv(&argv))
}
