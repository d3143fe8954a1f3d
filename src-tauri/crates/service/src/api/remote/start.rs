//! Starts or resumes a run on a host.

use longrun_host::Cancel;
use longrun_model::{Cause, GateFilter, LOCAL_HOST_NAME, OnDone, Options, Run, RunId, RunState, StateRecord, Transfer};
use longrun_runner::ResolvedConfig;
use longrun_text::{Error, Result, msg};

use super::target::RemoteTarget;
use crate::api::operations::*;
use crate::control::{Consent, StartParameters, check_start_request};
use crate::remote::RemoteError;
use crate::remote::result::get_transfer;
use crate::remote::run_files::store_synced_hashes;

impl RemoteTarget<'_> {
    /// Starts or resumes a run whose project is on this machine.
    pub fn start_run(&self, start: StartParameters) -> Result<()> {
        let _lock = self.lock_transfer()?;
        self.start_locked_run(start)
    }

    /// Like [`Self::start_run`], for the caller that holds the transfer lock.
    pub fn start_locked_run(&self, start: StartParameters) -> Result<()> {
        let ledger = &self.service.ledger;
        start.options.validate()?;
        check_on_done(&start.options)?;
        self.link.refresh_mirror(self.service)?;
        let run = self.load_run()?;
        let Some(remote_id) = self.find_remote_id()? else { return self.start_first_time(&run, start) };
        if run.state_record.state.is_live() {
            return Err(RemoteError::RunIsLive { host: self.link.name.clone() }.into());
        }
        let stored_options = ledger.get_options(run.id)?;
        let request_delivery =
            || ledger.set_transfer(run.id, &Transfer { delivered_since: None, ..get_transfer(self.service, &run)? });
        let has_new_on_done = start.options.on_done.is_some_and(|on_done| Some(on_done) != stored_options.on_done);
        let StateRecord { state, cause, since, .. } = run.state_record;
        if state != RunState::Done || cause == Some(Cause::NotApplied) || has_new_on_done {
            request_delivery()?;
        }
        ledger.set_options(run.id, &start.options.clone().merge_over(stored_options))?;
        self.send_run_files(&run, remote_id, true)?;
        self.send_pending_rebase(&run, remote_id)?;
        self.request_start(remote_id, start.options, start.no_wait)?;
        // A done run restarts if its goal was edited.
        if self.load_run()?.state_record.since == since { Ok(()) } else { request_delivery() }
    }

    fn start_first_time(&self, run: &Run, start: StartParameters) -> Result<()> {
        let Self { service, link, .. } = self;
        let ledger = &service.ledger;
        if ledger.find_runner_state(run.id)?.is_some() || service.is_run_live(run) {
            let host = ledger.find_remote_run(run.id)?.map(|remote| remote.host);
            return Err(match host {
                Some(host) => Error::input(msg!("remote-run-removed", host = host)),
                None => RemoteError::StartedElsewhere { host: LOCAL_HOST_NAME.into() }.into(),
            });
        }
        if ledger.find_tracker_queue(run.id)?.is_some() {
            return Err(RemoteError::Unsupported { host: link.name.clone() }.into());
        }
        let ready_run = Run { state_record: StateRecord::default(), ..run.clone() };
        check_start_request(service, &ready_run, &start.options, &start.consent)?;
        let config = ResolvedConfig::load(service, run, Options { host: Some(link.name.clone()), ..start.options })?;
        if config.options.in_place == Some(true) || config.options.adopt.is_some() {
            return Err(RemoteError::InPlace.into());
        }
        config.require_runnable()?;
        check_on_done(&config.options)?;
        // The link is stored first, so that a run which starts just before the connection breaks is not lost.
        let previous_options = ledger.get_options(run.id)?;
        config.save_options(ledger, run)?;
        ledger.add_remote_run(run.id, &link.name, true)?;
        let options = config.user_options;
        let result =
            self.send_project(run, options.sent_ignored_paths.as_deref().unwrap_or_default()).and_then(|remote_id| {
                self.send_run_files(run, remote_id, false)?;
                self.request_start(remote_id, options, start.no_wait)
            });
        if result.is_err() && link.refresh_mirror(service).is_ok() && self.find_remote_id()?.is_none() {
            ledger.set_options(run.id, &previous_options)?;
            self.withdraw_unstarted_run()?;
        }
        result
    }

    fn request_start(&self, remote_id: RunId, options: Options, no_wait: bool) -> Result<()> {
        let options = Options { on_done: Some(OnDone::Review), in_place: Some(false), ..remove_local_options(options) };
        let start = StartParameters { options, no_wait, consent: Consent::Implied };
        self.link.call(StartRun { run: remote_id.into(), start }, self.cancel)?;
        self.link.refresh_mirror(self.service)
    }

    /// Deletes the host's copy of a run that has not started there, and makes the run a local one again.
    pub fn withdraw_unstarted_run(&self) -> Result<()> {
        let ledger = &self.service.ledger;
        self.link.call(RemoveReceivedRun { sender_key: self.load_run()?.key }, &Cancel::default())?;
        ledger.with_transaction(|| {
            ledger.remove_remote_run(self.run_id)?;
            ledger.withdraw_gates(self.run_id, &GateFilter::All)?;
            store_synced_hashes(self.service, self.run_id, &Default::default())?;
            ledger.set_state_record(self.run_id, &StateRecord::default())
        })
    }
}

pub fn check_on_done(options: &Options) -> Result<(), RemoteError> {
    if options.on_done == Some(OnDone::PullRequest) { Err(RemoteError::PullRequest) } else { Ok(()) }
}

/// Clears the options that only this machine acts on.
pub fn remove_local_options(options: Options) -> Options {
    Options { host: None, sent_ignored_paths: None, on_done: None, in_place: None, ..options }
}
