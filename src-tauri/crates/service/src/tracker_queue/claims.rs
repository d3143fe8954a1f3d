//! Renews, completes and releases the claims of a queue.

use std::time::Duration;

use longrun_forge::claims::{self, ClaimOutcome};
use longrun_forge::{Claim, ForgeError};
use longrun_goal::TaskStatus;
use longrun_model::Run;
use longrun_store::TrackerQueue;
use longrun_text::Result;

use super::entry::Entry;
use super::poller::Connection;
use crate::Service;

#[derive(Clone, Copy)]
pub(super) struct ClaimKeeper<'a> {
    pub service: &'a Service,
    pub queue_run: &'a Run,
    pub queue: &'a TrackerQueue,
    pub connection: &'a Connection,
}

impl ClaimKeeper<'_> {
    /// Claims the issue of `entry`, or renews the claim that this queue has on it.
    pub fn acquire_claim(&self, entry: &mut Entry) -> Result<ClaimOutcome> {
        let issue_id = self.connection.get_issue_id(entry.record.number);
        let timeout = Duration::from_millis(self.queue.claim_timeout_ms);
        let outcome = claims::acquire_claim(&*self.connection.forge, &issue_id, &self.queue.claim_holder, timeout)?;
        let claim = if let ClaimOutcome::Acquired(claim) = &outcome { Some(claim) } else { None };
        entry.set_claim(self.service, self.queue_run, claim)?;
        Ok(outcome)
    }

    pub fn release_claim(&self, entry: &mut Entry) -> Result<()> {
        let Some(claim) = entry.get_claim() else { return Ok(()) };
        claims::release_claim(&*self.connection.forge, &claim)?;
        entry.set_claim(self.service, self.queue_run, None)
    }

    /// Makes the claim agree with the task. Returns `false` if the task is in progress and its claim is lost.
    pub fn maintain_claim(&self, entry: &mut Entry) -> Result<bool> {
        match self.update_claim(entry) {
            Err(error) if matches!(error.downcast_ref(), Some(ForgeError::NotFound { .. })) => {
                entry.set_claim(self.service, self.queue_run, None).map(|()| !entry.is_active())
            }
            result => result,
        }
    }

    fn update_claim(&self, entry: &mut Entry) -> Result<bool> {
        let forge = &*self.connection.forge;
        let is_finished = entry.get_task_status().is_none_or(|status| status == TaskStatus::Done);
        match (entry.get_claim(), &entry.pull_request_url) {
            (Some(claim), Some(url)) if is_finished => {
                claims::complete_claim(forge, &claim, url)?;
                entry.set_claim(self.service, self.queue_run, None)?;
            }
            (Some(_), None) if is_finished => self.release_claim(entry)?,
            (Some(claim), _) if self.is_renewal_due(&claim) => {
                entry.set_claim(self.service, self.queue_run, claims::renew_claim(forge, &claim)?.as_ref())?;
            }
            _ => {}
        }
        Ok(!entry.is_active()
            || entry.record.claim.is_some()
            || matches!(self.acquire_claim(entry)?, ClaimOutcome::Acquired(_)))
    }

    /// A claim is renewed after a third of its timeout, which leaves time to retry.
    fn is_renewal_due(&self, claim: &Claim) -> bool {
        let remaining_ms = claim.expires_at.as_millisecond() - self.connection.forge.get_server_time().as_millisecond();
        u64::try_from(remaining_ms).unwrap_or(0) < self.queue.claim_timeout_ms / 3 * 2
    }
}
