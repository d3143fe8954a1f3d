//! Runs one program to completion, with a timeout and a memory limit.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use longrun_text::Result;

use super::{ChildProcess, OutputCapture, OutputLog};
use crate::{AwakeClock, Cancel};

/// The interval at which the limits and the cancellation token are checked.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// The fields are those of [`CommandSpec`](crate::CommandSpec).
#[derive(Debug, Clone, Copy, Default)]
pub struct RunOptions<'a> {
    pub stdin: Option<&'a str>,
    pub timeout: Option<Duration>,
    pub max_memory_bytes: Option<u64>,
    pub log_path: Option<&'a Path>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Termination {
    /// The exit code, or 128 plus the number of the signal that terminated the process.
    Exited(i32),
    TimedOut,
    OutOfMemory,
    Cancelled,
}

#[derive(Debug, Clone)]
pub struct ProcessOutput {
    pub termination: Termination,
    pub stdout: String,
    pub stderr: String,
    /// A stream exceeded 4 MiB, and its middle is omitted.
    pub is_truncated: bool,
    pub duration_ms: u64,
}

/// Runs a program that Longrun itself selected; a project's command goes through [`Executor`](crate::Executor).
///
/// When this returns, no process that it started is alive.
pub fn run_program(command: Command, options: &RunOptions, cancel: &Cancel) -> Result<ProcessOutput> {
    let log = OutputLog::open(options.log_path)?;
    let clock = AwakeClock::start();
    let ChildProcess { mut tree, mut stdin, stdout, stderr } = ChildProcess::spawn(command)?;
    let create_observer = |log: OutputLog| move |bytes: &[u8]| log.write(bytes);
    let stdout = OutputCapture::start(stdout, create_observer(log.clone()));
    let stderr = OutputCapture::start(stderr, create_observer(log));
    match options.stdin.map(str::to_owned) {
        // The write fails if the program exits without reading its input, which is not an error.
        Some(input) => drop(std::thread::spawn(move || stdin.write_all(input.as_bytes()))),
        None => drop(stdin),
    }
    let termination = loop {
        if let Some(exit_code) = tree.wait(POLL_INTERVAL) {
            break Termination::Exited(exit_code);
        } else if cancel.is_cancelled() {
            break Termination::Cancelled;
        } else if options.timeout.is_some_and(|timeout| clock.elapsed() >= timeout) {
            break Termination::TimedOut;
        } else if options.max_memory_bytes.is_some_and(|max_bytes| tree.exceeds_memory(max_bytes)) {
            tree.kill();
            break Termination::OutOfMemory;
        }
    };
    let duration_ms = clock.elapsed_ms();
    if !matches!(termination, Termination::Exited(_)) {
        tracing::warn!(child = tree.id(), ?termination, duration_ms, "terminating a child process");
    }
    tree.terminate();
    let stdout = stdout.finish();
    let stderr = stderr.finish();
    let is_truncated = stdout.is_truncated || stderr.is_truncated;
    Ok(ProcessOutput { termination, stdout: stdout.text, stderr: stderr.text, is_truncated, duration_ms })
}
