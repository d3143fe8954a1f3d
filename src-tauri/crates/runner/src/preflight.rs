//! Refuses a configuration that cannot work, before any token is spent, and stores the one that is accepted.

use longrun_agents::{Readiness, get_backend};
use longrun_model::{AgentId, AgentSpec, Event, Run, get_run_title};
use longrun_prices::PriceTable;
use longrun_proof::RunWorkspace;
use longrun_store::{EffectiveConfig, Ledger};
use longrun_text::{Message, Result, msg};

use crate::config::ResolvedConfig;
use crate::error::StartError;
use crate::installation::Installation;
use crate::sandbox::validate_grants;

/// The account and the confirmed protections of each agent of a run.
pub struct PreflightResult {
    pub worker: Readiness,
    pub reviewer: Option<Readiness>,
    pub fallback: Option<Readiness>,
}

/// Validates the goal, and probes the agent, the reviewer and the fallback agent.
pub fn run_preflight(
    installation: &Installation,
    run: &Run,
    config: &ResolvedConfig,
    workspace: &RunWorkspace,
) -> Result<PreflightResult> {
    config.require_runnable()?;
    PriceTable::load(&installation.dirs.data)?;
    let mut workspace = workspace.clone();
    workspace.sandbox = config.build_check_policy(installation, run)?;
    if let Some(error) = config.create_policy_builder(installation, run).find_sandbox_error()? {
        return Err(error.into());
    }
    validate_goal(&installation.ledger, run, config, &workspace)?;
    let probe =
        |agent: &AgentSpec| get_backend(agent.id).run_preflight(&config.build_launch_config(installation, run, agent));
    Ok(PreflightResult {
        worker: probe(&config.agent)?,
        reviewer: config.options.reviewer.as_ref().map(probe).transpose()?,
        fallback: config.options.fallback_agent.map(|agent| probe(&agent.into())).transpose()?,
    })
}

pub(crate) fn validate_goal(
    ledger: &Ledger,
    run: &Run,
    config: &ResolvedConfig,
    workspace: &RunWorkspace,
) -> Result<()> {
    config.require_decidable_goal()?;
    validate_grants(&config.goal, &config.options)?;
    let mut score = longrun_goal::score_goal(&config.goal_with_tasks);
    if let Some(record) = ledger.find_rehearsal_record(run.id)? {
        record.limit_score(&config.goal_with_tasks, &mut score);
    }
    if !config.is_level_allowed(score.level) {
        return Err(StartError::LevelTooLow { level: score.level, advice: score.raise }.into());
    }
    longrun_proof::require_external_tools(workspace, &config.goal_with_tasks)
}

/// Stores `config` as the one that screens and reports show. Without a `preflight`, the stored one stays.
pub(crate) fn save_effective_config(
    ledger: &Ledger,
    run: &Run,
    config: &ResolvedConfig,
    preflight: Option<&PreflightResult>,
) -> Result<()> {
    let (readiness, reviewer_readiness, fallback_readiness) = match preflight {
        Some(preflight) => (Some(preflight.worker.clone()), preflight.reviewer.clone(), preflight.fallback.clone()),
        None => {
            let old = ledger.find_effective_config(run.id)?;
            old.map(|old| (old.readiness, old.reviewer_readiness, old.fallback_readiness)).unwrap_or_default()
        }
    };
    let effective_config = EffectiveConfig {
        outcome: config.goal.outcome.clone(),
        lang: config.goal.lang,
        criteria: config.goal.iter_criteria().cloned().collect(),
        caps: config.caps.clone(),
        agent: config.agent.clone(),
        reviewer: config.options.reviewer.clone(),
        network: config.options.is_network_enabled(),
        readiness,
        reviewer_readiness,
        fallback_readiness,
    };
    ledger.with_transaction(|| {
        config.save_options(ledger, run)?;
        ledger.set_title(run.id, &get_run_title(&config.goal, &run.directory))?;
        ledger.set_effective_config(run.id, &effective_config)
    })
}

/// Returns the notices that tell the user who pays and which protections apply.
pub(crate) fn list_start_notices(config: &ResolvedConfig, preflight: &PreflightResult) -> Vec<Event> {
    let worker = &preflight.worker;
    let mut notices = vec![Event::from_info(worker.account.description.clone())];
    if let Some(reviewer) = preflight.reviewer.as_ref().filter(|reviewer| reviewer.gates_enforced) {
        notices.push(Event::from_info(msg!("run-reviewer-account", account = reviewer.account.description.clone())));
    }
    if config.options.extra_usage == Some(true) {
        notices.push(Event::from_info(msg!("account-extra-usage-allowed")));
    }
    if let Some((agent, fallback)) = config.options.fallback_agent.zip(preflight.fallback.as_ref()) {
        let agent = agent.get_display_name();
        let account = fallback.account.description.clone();
        notices.push(Event::from_info(msg!("schedule-fallback-account", agent = agent, account = account)));
        let is_less_protected =
            (worker.gates_enforced && !fallback.gates_enforced) || (worker.sandbox && !fallback.sandbox);
        notices.extend(is_less_protected.then(|| Event::from_warning(msg!("schedule-fallback-weaker", agent = agent))));
    }
    notices.push(match (worker.gates_enforced, worker.sandbox) {
        (true, true) => Event::from_info(msg!("run-protected")),
        (true, false) => Event::from_warning(msg!("run-unsandboxed")),
        (false, _) if config.agent.id == AgentId::Command => Event::from_info(msg!("run-only-asked-gates")),
        (false, true) => Event::from_info(msg!("acp-sandboxed")),
        (false, false) => Event::from_warning(msg!("acp-unsandboxed")),
    });
    notices.extend(
        list_limitations([Some(worker), preflight.reviewer.as_ref(), preflight.fallback.as_ref()])
            .into_iter()
            .map(Event::from_info),
    );
    if worker.sandbox && longrun_host::find_sandbox_failure().is_some() {
        notices.push(Event::from_warning(msg!("sandbox-waived")));
    }
    let grants: Vec<_> = config.goal.list_sandbox_grants().iter().map(ToString::to_string).collect();
    if worker.sandbox && !grants.is_empty() {
        notices.push(Event::from_info(msg!("sandbox-grants", grants = grants.join(", "))));
    }
    notices.extend(config.goal.warnings.iter().cloned().map(Event::from_warning));
    notices.extend(config.goal.permissions.iter().map(|text| Event::from_info(msg!("run-permission", text = text))));
    notices.extend(longrun_host::is_on_battery().then(|| Event::from_warning(msg!("run-on-battery"))));
    notices
}

/// Lists the limitations of a run's agents, without duplicates.
fn list_limitations<'a>(agents: impl IntoIterator<Item = Option<&'a Readiness>>) -> Vec<Message> {
    let mut limitations = Vec::new();
    for limitation in agents.into_iter().flatten().flat_map(|readiness| &readiness.limitations) {
        if !limitations.contains(limitation) {
            limitations.push(limitation.clone());
        }
    }
    limitations
}
