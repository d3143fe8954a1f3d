//! [`Watchdog`]: a second process that completes a transaction on the user's checkout if this one is killed.

use std::process::{Child, Stdio};

use longrun_model::Run;

use crate::installation::Installation;

/// The hidden subcommand that waits for the end of its standard input, and then completes the run's transaction.
pub const WATCHDOG_SUBCOMMAND: &str = "complete-apply";

/// Dropping it ends the process before it acts.
pub(super) struct Watchdog(Option<Child>);

impl Watchdog {
    /// Without a watchdog, as after a power failure, the next apply recovers the transaction.
    pub fn start(installation: &Installation, run: &Run) -> Self {
        let mut command = longrun_host::process::create_command(&installation.program);
        command.arg(WATCHDOG_SUBCOMMAND).arg(&run.directory);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Self(command.spawn().inspect_err(|error| tracing::warn!(%error, "the apply's watchdog did not start")).ok())
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}
