//! Starts the turns of the working agent and of the reviewer.

use longrun_agents::LaunchConfig;
use longrun_model::ReviewAnswer;
use longrun_model::context_bands::format_reread_instruction;
use longrun_model::machine::{RunnerState, TurnOutcome};
use longrun_prices::PriceTable;
use longrun_proof::ScratchCopy;
use longrun_store::Protection;
use longrun_text::{Error, Message, Result};

use crate::context::RunContext;
use crate::prompts::{render_cycle_prompt, render_review_prompt};
use crate::turn::{Role, TurnSettings, supervise_turn};

pub(super) fn run_worker(context: &mut RunContext, state: &RunnerState) -> Result<TurnOutcome> {
    let cycle = state.get_cycle_number();
    let agent = state.durable.fallback.active_agent.map_or_else(|| context.config.agent.clone(), Into::into);
    let mut launch = context.config.build_launch_config(context.installation, &context.run, &agent);
    launch.prompt = render_cycle_prompt(context, state)?;
    launch.resume_session_id = state.durable.conversation.as_ref().map(|conversation| conversation.session.clone());
    launch.post_compaction_message = format_reread_instruction(&state.config.run_directory);
    launch.env.push(("LONGRUN_CYCLE".to_owned(), cycle.to_string()));
    launch.env.extend(state.durable.active_task.as_ref().map(|task| ("LONGRUN_TASK".to_owned(), task.id.to_string())));
    run_turn(context, state, launch, Role::Worker)
}

/// The reviewer works in a scratch copy of the accepted snapshot.
pub(super) fn run_reviewer(
    context: &mut RunContext,
    state: &RunnerState,
    violations: &[Message],
) -> Result<TurnOutcome> {
    let config = &context.config;
    let reviewer = config.options.reviewer.as_ref().ok_or_else(|| Error::internal("RunReviewer has no reviewer"))?;
    let copy = ScratchCopy::create(
        &context.workspace,
        &config.goal,
        Some(&context.seal),
        &context.snapshots,
        &state.durable.accepted_snapshot,
        &config.get_check_limits(),
        &context.poller.stop,
    )?;
    let mut launch = config.build_launch_config(context.installation, &context.run, reviewer);
    launch.prompt = render_review_prompt(context, state, violations)?;
    launch.working_directory = copy.project().to_owned();
    launch.env = copy.env().to_vec();
    launch.sandbox = copy.redirect_policy(&launch.sandbox);
    launch.output_schema = Some(ReviewAnswer::build_schema());
    run_turn(context, state, launch, Role::Reviewer)
}

fn run_turn(
    context: &mut RunContext,
    state: &RunnerState,
    mut launch: LaunchConfig,
    role: Role,
) -> Result<TurnOutcome> {
    let cycle = state.get_cycle_number();
    let effective_config = context.ledger.find_effective_config(context.run.id)?;
    let (readiness, log_name) = match role {
        Role::Worker if state.durable.fallback.active_agent.is_some() => {
            (effective_config.and_then(|config| config.fallback_readiness), format!("cycle-{cycle}.log"))
        }
        Role::Worker => (effective_config.and_then(|config| config.readiness), format!("cycle-{cycle}.log")),
        Role::Reviewer => {
            (effective_config.and_then(|config| config.reviewer_readiness), format!("review-{cycle}.log"))
        }
    };
    let is_subscription = readiness.as_ref().is_some_and(|readiness| readiness.account.is_subscription);
    // The account that the preflight announced is the one that pays.
    if let Some(readiness) = readiness {
        launch.apply_readiness(&readiness);
    }
    if role == Role::Worker {
        let capabilities = launch.get_backend().get_capabilities();
        let is_sandboxed = capabilities.has_sandbox && launch.sandbox.is_enabled;
        context.ledger.add_protection_record(context.run.id, Protection::AgentSandbox, is_sandboxed)?;
        context.ledger.add_protection_record(context.run.id, Protection::Gates, capabilities.enforces_gates)?;
    }
    launch.log_path = Some(context.installation.get_data_directory(&context.run).join("logs").join(log_name));
    for limitation in launch.get_backend().list_limitations(&launch) {
        context.ledger.add_agent_limitation(context.run.id, &limitation)?;
    }
    let mut caps = context.config.caps.clone();
    if role == Role::Reviewer || context.config.options.adopt.is_some() {
        // The cap on total time does not interrupt a review, or a turn in the user's own conversation.
        caps.total_ms = u64::MAX;
    }
    let conversation = state.durable.conversation.as_ref().filter(|_| role == Role::Worker);
    let rules = context.config.build_gate_rules(context.installation, &launch.get_mounted_directory());
    let has_unversioned_gate = context.config.is_in_place || rules.names_unversioned_deletion();
    let is_present =
        |path: &&String| has_unversioned_gate && role == Role::Worker && context.workspace.project.join(path).exists();
    let rules = rules.with_unversioned_paths(context.unversioned_paths.iter().filter(is_present).cloned().collect());
    let settings = TurnSettings {
        role,
        agent: launch.agent.id,
        cycle,
        caps,
        prices: PriceTable::load(&context.installation.dirs.data)?,
        is_subscription,
        rules: rules.with_writable(&launch.sandbox.writable_paths),
        sandbox: launch.sandbox.clone(),
        bands: conversation.map(|conversation| conversation.bands.clone()).unwrap_or_default(),
        lang: context.config.goal.lang,
        gate_hold_ms: if state.mode.waits_for_answers() { context.ledger.get_settings()?.gate_hold_ms } else { 0 },
        ledger: context.ledger,
        poller: &context.poller,
        checkout: context.checkout.as_mut().filter(|_| role == Role::Worker),
        observer: context.observer,
    };
    supervise_turn(settings, &mut context.run, launch)
}
