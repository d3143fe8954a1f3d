//! [`JsonLinesTransport`]: an agent's process, with one JSON message per line on its standard streams.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdout, Command};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use longrun_host::Cancel;
use longrun_host::process::{
    ChildProcess, OutputCapture, OutputLog, ProcessOutput, ProcessTree, RunOptions, run_program,
};
use longrun_model::AgentId;
use longrun_text::Result;
use serde_json::Value;

use crate::AgentError;

/// A longer line is skipped. Both native agents truncate tool output far below this.
const MAX_LINE_BYTES: u64 = 16 << 20;
const MAX_EXCERPT_BYTES: usize = 2000;
/// The timeout of a request that involves no model call.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(90);

pub(crate) struct JsonLinesTransport {
    pub process_tree: ProcessTree,
    sender: Option<Sender<Value>>,
    receiver: Receiver<Value>,
    stderr: Option<OutputCapture>,
}

pub(crate) enum ReceiveResult {
    Message(Value),
    TimedOut,
    /// The agent has exited, and all of its output has been read.
    Closed,
}

impl JsonLinesTransport {
    /// Outgoing messages are never written to `log`, because they can hold an API key.
    pub fn spawn(command: Command, log: OutputLog) -> Result<Self> {
        Ok(Self::from_child(ChildProcess::spawn(command)?, log))
    }

    pub fn from_child(child: ChildProcess, log: OutputLog) -> Self {
        let ChildProcess { tree: process_tree, mut stdin, stdout, stderr } = child;
        let (sender, outgoing) = crossbeam_channel::unbounded::<Value>();
        std::thread::spawn(move || {
            outgoing.iter().try_for_each(|message| stdin.write_all(format!("{message}\n").as_bytes()))
        });
        let (incoming, receiver) = crossbeam_channel::bounded(16);
        let stderr_log = log.clone();
        std::thread::spawn(move || read_messages(stdout, log, &incoming));
        let stderr = Some(OutputCapture::start(stderr, move |bytes| stderr_log.write(bytes)));
        Self { process_tree, sender: Some(sender), receiver, stderr }
    }

    pub fn send_message(&self, message: Value) {
        // If the agent has exited, `receive_message` reports it.
        let _ = self.sender.as_ref().map(|sender| sender.send(message));
    }

    /// At the end of its input, an agent saves its session and exits.
    pub fn close_stdin(&mut self) {
        self.sender = None;
    }

    pub fn receive_message(&mut self, timeout: Duration) -> ReceiveResult {
        match self.receiver.recv_timeout(timeout) {
            Ok(message) => ReceiveResult::Message(message),
            Err(RecvTimeoutError::Disconnected) => ReceiveResult::Closed,
            Err(RecvTimeoutError::Timeout) => {
                if self.process_tree.wait(Duration::ZERO).is_some() {
                    // A surviving descendant may be holding the pipe open.
                    self.process_tree.terminate();
                }
                ReceiveResult::TimedOut
            }
        }
    }

    /// Waits up to [`RESPONSE_TIMEOUT`] for the first message for which `select` returns a value.
    pub fn wait_for_message<T>(&mut self, agent: AgentId, mut select: impl FnMut(Value) -> Option<T>) -> Result<T> {
        let start_time = Instant::now();
        while start_time.elapsed() < RESPONSE_TIMEOUT {
            match self.receive_message(Duration::from_millis(100)) {
                ReceiveResult::Message(message) => {
                    if let Some(value) = select(message) {
                        return Ok(value);
                    }
                }
                ReceiveResult::TimedOut => {}
                ReceiveResult::Closed => break,
            }
        }
        let (_, stderr) = self.collect_exit_status();
        Err(AgentError::from_handshake(agent, &stderr).into())
    }

    /// Terminates the agent. Returns its exit code and the tail of its standard error.
    pub fn collect_exit_status(&mut self) -> (Option<i32>, String) {
        let exit_code = self.process_tree.wait(Duration::from_secs(1));
        self.process_tree.terminate();
        (exit_code, self.stderr.take().map(|stderr| get_tail(&stderr.finish().text)).unwrap_or_default())
    }

    /// Lets the agent exit by itself, and terminates it if it does not.
    pub fn close(mut self) {
        self.close_stdin();
        self.collect_exit_status();
    }
}

/// Runs a subcommand of an agent that prints an answer and exits, within [`RESPONSE_TIMEOUT`].
pub(crate) fn run_query(command: Command) -> Result<ProcessOutput> {
    let options = RunOptions { timeout: Some(RESPONSE_TIMEOUT), ..RunOptions::default() };
    run_program(command, &options, &Cancel::default())
}

fn read_messages(stdout: ChildStdout, log: OutputLog, sender: &Sender<Value>) {
    let mut stdout = BufReader::with_capacity(64 << 10, stdout);
    loop {
        let mut line = Vec::new();
        if !matches!(stdout.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line), Ok(1..)) {
            return;
        }
        log.write(&line);
        if line.last() != Some(&b'\n') {
            let _ = stdout.skip_until(b'\n');
        }
        match serde_json::from_slice(&line).map(|message| sender.send(message)) {
            Ok(Ok(())) => {}
            Ok(Err(_)) => return,
            Err(error) => tracing::warn!(%error, byte_count = line.len(), "agent printed a line that is not JSON"),
        }
    }
}

/// Returns the last `MAX_EXCERPT_BYTES` of `text`, trimmed.
pub(crate) fn get_tail(text: &str) -> String {
    let text = text.trim();
    text[text.ceil_char_boundary(text.len().saturating_sub(MAX_EXCERPT_BYTES))..].to_owned()
}
