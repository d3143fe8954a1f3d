//! Commands for interactive sessions and their setup.

use longrun_service::operations::*;
use longrun_service::types::*;

forward_commands! {
    custom: [];

    get_setup_status() => GetSetupStatus {};
    preview_setup(request: SetupRequest) => PreviewSetup { request };
    apply_setup(request: SetupRequest) => ApplySetup { request };
    preview_handover(run: RunId, agent: Option<AgentId>) => PreviewHandover { run: run.into(), agent };
    hand_over_run(job: String, run: RunId, agent: AgentId, allow_level: Option<u8>) => HandOverRun { run: run.into(), agent, allow_level } as job;
    get_follow_state(run: RunId) => GetFollowState { run: run.into() };
    prove_followed_run(job: String, run: RunId) => ProveFollowedRun { run: run.into(), trigger: ProofTrigger::Now } as job;
}
