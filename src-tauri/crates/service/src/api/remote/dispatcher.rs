//! The client as the service's [`Dispatcher`].

use longrun_model::{Choice, GateId, Options, RunId};
use longrun_text::Result;

use super::delivery::deliver_done_run;
use super::watcher::{HostWatcher, update_hosts};
use crate::api::client::Call;
use crate::api::operations::{AnswerGate, RestoreEdits, ResumeRun, SendNote, StartRun, StopRun};
use crate::api::{CallContext, Client};
use crate::control::{Consent, StartParameters};
use crate::dispatcher::Dispatcher;

impl Dispatcher for Client {
    fn answer_gate(&self, gate: GateId, choice: Choice, note: Option<String>) -> Result<bool> {
        Ok(self.call(AnswerGate { gate, choice, note, resume: Some(Consent::Stored) })?.first)
    }

    fn start_unattended_run(&self, run: RunId, options: Options) -> Result<()> {
        let start = StartParameters { options, no_wait: true, consent: Consent::Implied };
        self.call(StartRun { run: run.into(), start }).map(drop)
    }

    fn resume_run(&self, run: RunId) -> Result<()> {
        self.call(ResumeRun { run: run.into(), consent: Consent::Stored }).map(drop)
    }

    fn stop_run(&self, run: RunId) -> Result<()> {
        self.call(StopRun { run: run.into() }).map(drop)
    }

    fn send_note(&self, run: RunId, text: &str) -> Result<()> {
        self.call(SendNote { run: run.into(), text: text.to_owned() })
    }

    fn restore_edits(&self, run: RunId, snapshot: Option<String>) -> Result<()> {
        self.call(RestoreEdits { run: run.into(), snapshot, paths: Vec::new() }).map(drop)
    }

    fn deliver_run(&self, run: RunId) -> Result<()> {
        deliver_done_run(&Call::new(self, &CallContext::default()), run)
    }

    fn watch_hosts(&self, hosts: &[String]) -> Result<Box<dyn Send>> {
        let context = CallContext::default();
        let call = Call::new(self, &context);
        update_hosts(&call, hosts)?;
        let mut watcher = HostWatcher::new(self.clone());
        watcher.synchronize(call.open_service()?, |name| hosts.iter().any(|host| host == name))?;
        Ok(Box::new(watcher))
    }
}
