//! [`RemoteTarget`], on which every operation for a run on a host works.

use std::sync::Arc;

use longrun_host::{Cancel, Lock, fs};
use longrun_model::{RemoteRun, Run, RunId, RunStatus};
use longrun_text::Result;

use super::link::HostLink;
use crate::Service;
use crate::api::client::Call;
use crate::remote::mirror;

/// A run that is on a host or is being sent there, with the link to that host.
pub struct RemoteTarget<'a> {
    pub service: &'a Service,
    pub link: Arc<HostLink>,
    pub run_id: RunId,
    pub cancel: &'a Cancel,
}

impl<'a> RemoteTarget<'a> {
    pub fn new(call: &'a Call, run_id: RunId, host: &str) -> Result<Self> {
        let service = call.open_service()?;
        Ok(Self { service, link: call.get_links().get_link(service, host)?, run_id, cancel: call.get_cancel() })
    }

    pub fn load_run(&self) -> Result<Run> {
        self.service.ledger.get_run(self.run_id)
    }

    pub fn load_status(&self) -> Result<RunStatus> {
        Ok(self.service.get_status(&self.load_run()?))
    }

    /// Returns `None` for a sent run that has not started on the host.
    pub fn find_remote_id(&self) -> Result<Option<RunId>> {
        Ok(self.service.ledger.find_remote_run(self.run_id)?.as_ref().and_then(RemoteRun::find_remote_id))
    }

    /// Serialises the sends, imports and deliveries of the run across processes. It is not re-entrant.
    pub fn lock_transfer(&self) -> Result<Lock> {
        let directory = self.service.get_data_directory(&self.load_run()?);
        fs::create_private_directory(&directory)?;
        Lock::acquire(&directory.join("transfer.lock"))
    }

    pub fn list_unsent_notes(&self) -> Result<Vec<String>> {
        let overview = mirror::find_overview(self.service, &self.load_run()?)?;
        Ok(overview.map(|overview| overview.pending_notes).unwrap_or_default())
    }
}
