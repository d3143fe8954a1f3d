//! Delays a run until its start time.
//!
//! The workspace, the baseline and the trial of the proof come first. They spend no tokens, and the user is still
//! present if one of them fails.

use longrun_text::msg;

use super::transition::Transition;
use super::waiting::queue_wait;
use crate::status::Cause;
use crate::time::format_local_time;

/// Queues a wait if the start time has not come, and returns whether it did.
pub(super) fn wait_for_start_time(transition: &mut Transition) -> bool {
    let config = &transition.state.config;
    let Some(time) = config.start_at.filter(|&time| time > transition.now) else { return false };
    let reason = msg!("schedule-starts-at", time = format_local_time(time, &config.time_zone));
    queue_wait(transition, Cause::StartTime, reason, Some(time));
    true
}
