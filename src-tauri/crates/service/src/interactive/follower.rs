//! The background process that proves a followed run, so that no window or terminal has to stay open.

use std::time::Duration;

use longrun_host::{Cancel, Lock, fs};
use longrun_model::Run;
use longrun_text::Result;

use super::follow::{ProofTrigger, get_follow_state, run_proof};
use crate::Service;
use crate::follower_process::{get_lock_path, is_followed};
use crate::watch::RunAlertWatcher;

const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// Until `state.md` reports the goal as done, the agents' logs are read only at every this many polls.
const POLLS_PER_LOG_SCAN: u64 = 15;

/// Proves the run whenever that is due. Returns once it is no longer followed, or at once if it has another follower.
pub fn run_follower(service: &Service, run: &Run, cancel: &Cancel) -> Result<()> {
    let Some(_lock) = Lock::try_acquire(&get_lock_path(service, run))? else { return Ok(()) };
    let mut due_activity_at = None;
    for poll_index in 0_u64.. {
        let run = service.ledger.get_run(run.id)?;
        if !is_followed(service, &run) {
            break;
        }
        let is_reported_done =
            fs::read_text(&run.directory.join("state.md")).is_ok_and(|notes| longrun_goal::is_state_done(&notes));
        let previous_due_activity_at = due_activity_at.take();
        if is_reported_done || poll_index % POLLS_PER_LOG_SCAN == 0 {
            let state = get_follow_state(service, run.id)?;
            // Without a session nothing shows that the agent has stopped editing.
            due_activity_at = state.last_activity_at.filter(|_| state.proof_due && state.session.is_some());
        }
        // Two polls must agree, because an agent with a goal starts its next turn by itself.
        if due_activity_at.is_some() && due_activity_at == previous_due_activity_at {
            let _watcher = RunAlertWatcher::start(service, &run);
            if let Err(error) = run_proof(service, run.id, ProofTrigger::WhenDue, cancel) {
                tracing::warn!(%error, "the proof of a followed run did not complete");
            }
        }
        std::thread::sleep(POLL_INTERVAL);
        cancel.check()?;
    }
    Ok(())
}
