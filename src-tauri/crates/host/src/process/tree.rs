//! [`ProcessTree`]: a child process and all of its descendants. Dropping it terminates them.

use std::path::PathBuf;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use longrun_text::{AtPath, Result};

use super::platform::{self, TreeMembers};

/// The time that a child has to exit after `SIGINT`.
const INTERRUPT_GRACE_PERIOD: Duration = Duration::from_secs(2);

pub(super) struct ChildExit {
    pub code: i32,
    /// No descendant was alive when the child exited. False if that is unknown.
    pub is_tree_empty: bool,
}

pub struct ChildProcess {
    pub tree: ProcessTree,
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
}

pub struct ProcessTree {
    root: Child,
    members: TreeMembers,
    exit: Arc<OnceLock<ChildExit>>,
    exit_receiver: Receiver<()>,
    is_terminated: bool,
    retained_resources: Vec<Box<dyn Send>>,
}

impl ChildProcess {
    /// Starts `command` without a controlling terminal, and with all three streams piped.
    pub fn spawn(mut command: Command) -> Result<Self> {
        let program = PathBuf::from(command.get_program());
        let directory = command.get_current_dir().map(PathBuf::from);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // The system reports a missing working directory and a missing program with the same error.
        let error_path = directory.as_ref().filter(|directory| !directory.is_dir()).unwrap_or(&program);
        let (mut root, members, wait_for_exit) = platform::spawn(command)
            .inspect_err(|error| tracing::warn!(?program, ?directory, %error, "child process failed to start"))
            .at(error_path)?;
        let child = root.id();
        // Arguments are not logged: they can hold a secret in a form that no redaction pattern matches.
        tracing::info!(child, ?program, ?directory, "child process started");
        let start_time = Instant::now();
        let stdin = root.stdin.take().expect("stdin was piped");
        let stdout = root.stdout.take().expect("stdout was piped");
        let stderr = root.stderr.take().expect("stderr was piped");
        let exit = Arc::new(OnceLock::new());
        let (exit_sender, exit_receiver) = crossbeam_channel::bounded(0);
        std::thread::spawn({
            let exit = Arc::clone(&exit);
            move || {
                let child_exit = wait_for_exit();
                let duration_ms = start_time.elapsed().as_millis();
                tracing::info!(child, exit_code = child_exit.code, duration_ms, "child process exited");
                exit.get_or_init(|| child_exit);
                drop(exit_sender);
            }
        });
        Ok(Self {
            tree: ProcessTree {
                root,
                members,
                exit,
                exit_receiver,
                is_terminated: false,
                retained_resources: Vec::new(),
            },
            stdin,
            stdout,
            stderr,
        })
    }
}

impl ProcessTree {
    /// The process id of the root, which on Linux is the subreaper.
    pub fn id(&self) -> u32 {
        self.root.id()
    }

    /// Drops `resource` only after the processes have been terminated.
    pub(crate) fn retain_resource(&mut self, resource: impl Send + 'static) {
        self.retained_resources.push(Box::new(resource));
    }

    /// Waits for the child itself. Returns its exit code, or 128 plus the number of the signal that terminated it.
    pub fn wait(&self, timeout: Duration) -> Option<i32> {
        let _ = self.exit_receiver.recv_timeout(timeout);
        self.exit.get().map(|exit| exit.code)
    }

    /// A channel that disconnects when the child itself exits.
    pub fn exit_receiver(&self) -> &Receiver<()> {
        &self.exit_receiver
    }

    pub fn exceeds_memory(&mut self, max_bytes: u64) -> bool {
        self.get_live_members().is_some_and(|members| members.measure_memory(max_bytes) > max_bytes)
    }

    pub fn suspend(&mut self) {
        self.get_live_members().map(TreeMembers::suspend);
    }

    pub fn resume(&mut self) {
        self.get_live_members().map(TreeMembers::resume);
    }

    /// Sends `SIGINT`, then `SIGTERM` to the remaining processes, then `SIGKILL`.
    pub fn terminate(&mut self) {
        if self.exit.get().is_none() && !self.is_terminated {
            self.members.interrupt();
            self.wait(INTERRUPT_GRACE_PERIOD);
        }
        self.terminate_members(true);
    }

    /// Kills every process without a grace period.
    pub fn kill(&mut self) {
        self.terminate_members(false);
    }

    fn terminate_members(&mut self, is_graceful: bool) {
        if let Some(members) = self.get_live_members() {
            members.terminate(is_graceful);
        }
        if !std::mem::replace(&mut self.is_terminated, true) {
            self.wait(INTERRUPT_GRACE_PERIOD);
            let _ = self.root.kill();
            let _ = self.root.wait();
        }
    }

    fn get_live_members(&mut self) -> Option<&mut TreeMembers> {
        let is_empty = self.is_terminated || self.exit.get().is_some_and(|exit| exit.is_tree_empty);
        (!is_empty).then_some(&mut self.members)
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.terminate();
    }
}
