//! [`Connection`]: the client's end of one `ssh` process.

use std::collections::HashMap;
use std::io::{self, BufReader, Read, Write};
use std::process::{Child, ChildStdout};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::{RecvTimeoutError, Sender, bounded, unbounded};
use longrun_host::Cancel;
use parking_lot::Mutex;
use serde_json::Value;

use crate::frames::{ClientFrame, GREETING_PREFIX, PLATFORM_PREFIX, ResponseFrame, encode_frame, read_line};
use crate::{Destination, Platform, SERVE_SUBCOMMAND, SshError};

const GREETING_TIMEOUT: Duration = Duration::from_secs(60);
/// A proxy command can keep the standard error open after `ssh` has exited.
const STDERR_TIMEOUT: Duration = Duration::from_secs(5);
const CANCEL_POLL_INTERVAL: Duration = Duration::from_millis(100);
const MAX_STDERR_BYTES: u64 = 64 << 10;

/// The senders of the calls that wait for a response. `None` once the connection has closed.
type PendingCalls = Arc<Mutex<Option<HashMap<u64, Sender<Value>>>>>;

/// Dropping it ends the `ssh` process. Its threads block on pipes, so an idle connection takes no CPU time.
pub struct Connection {
    child: Mutex<Child>,
    /// Feeds a writer thread, so that a host that does not read blocks no caller beyond its deadline.
    line_sender: Sender<Vec<u8>>,
    pending_calls: PendingCalls,
    next_id: AtomicU64,
}

/// When a call stops waiting for its response.
#[derive(Clone, Copy, Default)]
pub struct Deadline<'a> {
    pub timeout: Option<Duration>,
    pub cancel: Option<&'a Cancel>,
}

#[derive(Default)]
struct Greeting {
    platform: Option<Platform>,
    version: Option<String>,
}

impl Connection {
    /// Starts the host's server, which must be of `expected_version`, with `TZ` set to the IANA name `time_zone`.
    pub fn open(destination: &Destination, expected_version: &str, time_zone: Option<&str>) -> Result<Self, SshError> {
        let mut child = destination
            .build_command(&build_server_script(time_zone))?
            .spawn()
            .map_err(|error| SshError::Unreachable { output: error.to_string() })?;
        let (Some(mut stdin), Some(stdout), Some(mut stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three streams are piped");
        };
        let (line_sender, line_receiver) = unbounded::<Vec<u8>>();
        std::thread::spawn(move || line_receiver.iter().try_for_each(|line| stdin.write_all(&line)));
        let (stderr_sender, stderr_receiver) = bounded(1);
        std::thread::spawn(move || {
            let mut bytes = Vec::new();
            let _ = stderr.by_ref().take(MAX_STDERR_BYTES).read_to_end(&mut bytes);
            let _ = stderr_sender.send(bytes);
            io::copy(&mut stderr, &mut io::sink())
        });
        let pending_calls = Arc::new(Mutex::new(Some(HashMap::new())));
        let (greeting_sender, greeting_receiver) = bounded(1);
        let reader_calls = Arc::clone(&pending_calls);
        std::thread::spawn(move || read_responses(stdout, &greeting_sender, &reader_calls));

        let connection = Self { child: Mutex::new(child), line_sender, pending_calls, next_id: AtomicU64::new(1) };
        match greeting_receiver.recv_timeout(GREETING_TIMEOUT).map_err(|_| SshError::TimedOut)? {
            Greeting { version: Some(version), .. } if version == expected_version => Ok(connection),
            Greeting { platform: Some(platform), version: Some(version) } => {
                Err(SshError::VersionMismatch { platform, version, expected_version: expected_version.to_owned() })
            }
            Greeting { platform, .. } => {
                let stderr = stderr_receiver.recv_timeout(STDERR_TIMEOUT).unwrap_or_default();
                match platform.filter(|_| connection.has_command_exited()) {
                    Some(platform) => Err(SshError::ServerMissing { platform }),
                    None => Err(destination.classify_failure(&stderr)),
                }
            }
        }
    }

    pub fn is_open(&self) -> bool {
        self.pending_calls.lock().is_some()
    }

    /// Fails every pending call, and ends the `ssh` process.
    pub fn close(&self) {
        *self.pending_calls.lock() = None;
        let mut child = self.child.lock();
        let _ = child.kill();
        let _ = child.wait();
    }

    /// Sends `body` and returns the response. The host executes requests with equal `idempotency_key` only once.
    pub fn send_request(
        &self,
        body: Value,
        idempotency_key: Option<&str>,
        deadline: Deadline,
    ) -> Result<Value, SshError> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (sender, receiver) = bounded(1);
        self.pending_calls.lock().as_mut().ok_or(SshError::ConnectionLost)?.insert(id, sender);
        self.send_frame(&ClientFrame::Request { id, idempotency_key: idempotency_key.map(str::to_owned), body });
        let started_at = Instant::now();
        let poll_interval = deadline.cancel.map(|_| CANCEL_POLL_INTERVAL).or(deadline.timeout).unwrap_or(Duration::MAX);
        let error = loop {
            match receiver.recv_timeout(poll_interval) {
                Ok(response) => return Ok(response),
                Err(RecvTimeoutError::Disconnected) => return Err(SshError::ConnectionLost),
                Err(_) if deadline.cancel.is_some_and(Cancel::is_cancelled) => break SshError::Cancelled,
                Err(_) if deadline.timeout.is_some_and(|timeout| started_at.elapsed() >= timeout) => {
                    break SshError::TimedOut;
                }
                Err(_) => {}
            }
        };
        self.pending_calls.lock().as_mut().map(|calls| calls.remove(&id));
        self.send_frame(&ClientFrame::Cancel { id });
        Err(error)
    }

    fn send_frame(&self, frame: &ClientFrame) {
        // The writer exits only when `ssh` has, and the reader then fails the call.
        let _ = self.line_sender.send(encode_frame(frame));
    }

    /// Whether the host's command ended by itself. `ssh` exits with 255 for a broken connection.
    fn has_command_exited(&self) -> bool {
        let started_at = Instant::now();
        loop {
            match self.child.lock().try_wait() {
                Ok(None) if started_at.elapsed() < STDERR_TIMEOUT => std::thread::sleep(Duration::from_millis(5)),
                status => {
                    return status.ok().flatten().and_then(|status| status.code()).is_some_and(|code| code != 255);
                }
            }
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.close();
    }
}

/// The `PATH` of an SSH command is the system's default, which lacks the directories that a user installs to.
/// The server then imports the login shell's environment, in which the agents are set up.
fn build_server_script(time_zone: Option<&str>) -> String {
    let is_plain =
        |name: &&str| name.chars().all(|character| character.is_ascii_alphanumeric() || "/_+-".contains(character));
    let time_zone = time_zone.filter(is_plain).map(|name| format!("export TZ={name}; ")).unwrap_or_default();
    format!(
        r#"echo; echo "{PLATFORM_PREFIX}$(uname -sm)"; {time_zone}p="$HOME/.local/bin/longrun"; test -x "$p" || p=$(PATH="$PATH:$HOME/.cargo/bin:/opt/homebrew/bin:/usr/local/bin"; command -v longrun) || exit 127; exec "$p" --login-environment {SERVE_SUBCOMMAND}"#
    )
}

/// A line that is not a frame closes the connection. A response to no pending call is dropped.
fn read_responses(stdout: ChildStdout, greeting_sender: &Sender<Greeting>, pending_calls: &PendingCalls) {
    let mut reader = BufReader::new(stdout);
    let mut greeting = Greeting::default();
    while greeting.version.is_none()
        && let Some(line) = read_line(&mut reader)
    {
        let line = String::from_utf8_lossy(&line);
        let read_value = |prefix| line.strip_prefix(prefix).map(|value: &str| value.chars().take(80).collect());
        greeting.platform = read_value(PLATFORM_PREFIX).map(Platform).or(greeting.platform);
        greeting.version = read_value(GREETING_PREFIX);
    }
    let _ = greeting_sender.send(greeting);
    while let Some(ResponseFrame { id, body }) =
        read_line(&mut reader).and_then(|line| serde_json::from_slice(&line).ok())
    {
        if let Some(sender) = pending_calls.lock().as_mut().and_then(|calls| calls.remove(&id)) {
            let _ = sender.send(body);
        }
    }
    *pending_calls.lock() = None;
}
