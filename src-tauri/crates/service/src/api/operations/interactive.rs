//! Sessions that the user drives, the agents' hooks, and their setup.

use std::path::PathBuf;

use crate::api::types::*;
use crate::interactive::{follow, follower, hook, setup};

declare_operations! {
    Interactive, call;

    /// Returns the JSON reply to the payload of an agent's hook, if there is one.
    AnswerHook { payload: String } -> Option<String>
    where Anyone => Ok(hook::handle_payload(call.get_dirs()?, &payload).map(|reply| reply.to_string()));

    /// Hands a tool call of Codex to its runner, and waits for the decision.
    AnswerGateHook { channel_directory: PathBuf, payload: Vec<u8> } -> HookResponse
    where Anyone => Ok(longrun_agents::run_gate_hook(&channel_directory, payload.as_slice()));

    GetSetupStatus {} -> Vec<SetupStatus>
    where Anyone => Ok(setup::get_setup_status(call.get_dirs()?));

    PreviewSetup { request: SetupRequest } -> SetupPlan
    where Anyone => setup::preview_setup(call.get_dirs()?, &setup::find_stable_program(&call.open_service()?.program), &request);

    ApplySetup { request: SetupRequest } -> SetupPlan
    where User => setup::apply_setup(call.get_dirs()?, &setup::find_stable_program(&call.open_service()?.program), &request);

    /// Returns the `/goal` text that starts the run in an agent's own terminal.
    PreviewHandover { run: RunRef, agent: Option<AgentId> } -> HandoverPreview
    where Anyone => call.with_run(run, |service, run| follow::preview_handover(service, run, agent));

    FindHandover { run: RunRef } -> Option<Handover>
    where Anyone, route Mirror => call.with_run(run, |service, run| follow::find_handover(service, run.id));

    /// Seals the run for a session that the user drives, and starts its follower.
    HandOverRun { run: RunRef, agent: AgentId, allow_level: Option<u8> } -> Handover
    where User => call.with_run(run, |service, run| {
        let handover = follow::hand_over(service, run, agent, allow_level, call.get_cancel())?;
        crate::follower_process::start_follower(service, &service.ledger.get_run(run.id)?).map(|()| handover)
    });

    GetFollowState { run: RunRef } -> FollowState
    where Anyone => call.with_run(run, |service, run| follow::get_follow_state(service, run.id));

    ProveFollowedRun { run: RunRef, trigger: ProofTrigger } -> FollowState
    where User => call.with_run(run, |service, run| follow::run_proof(service, run.id, trigger, call.get_cancel()));

    /// Proves the run whenever that is due, until it is no longer followed.
    RunFollower { run: RunRef } -> ()
    where User => call.with_run(run, |service, run| follower::run_follower(service, run, call.get_cancel()));
}
