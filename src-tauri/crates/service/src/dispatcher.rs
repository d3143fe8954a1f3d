//! [`Dispatcher`], by which the watcher and the line-up act on a run that is on a host.

use longrun_model::{Choice, GateId, Options, RunId};
use longrun_text::Result;

/// Each method re-enters the client's dispatch, which alone routes to a host.
pub trait Dispatcher: Send + Sync {
    /// Resumes a run that had ended for lack of the answer. Returns whether this answer was the gate's first.
    fn answer_gate(&self, gate: GateId, choice: Choice, note: Option<String>) -> Result<bool>;

    /// The run ends as blocked where it would wait for an answer. The caller has checked the user's consent.
    fn start_unattended_run(&self, run: RunId, options: Options) -> Result<()>;

    fn resume_run(&self, run: RunId) -> Result<()>;

    fn stop_run(&self, run: RunId) -> Result<()>;

    fn send_note(&self, run: RunId, text: &str) -> Result<()>;

    fn restore_edits(&self, run: RunId, snapshot: Option<String>) -> Result<()>;

    /// Performs the `on_done` action of a done run, unless that has happened. A rebase restarts the run.
    fn deliver_run(&self, run: RunId) -> Result<()>;

    /// Updates the mirrored runs of `hosts` once, and then continuously until the result is dropped.
    fn watch_hosts(&self, hosts: &[String]) -> Result<Box<dyn Send>>;
}
