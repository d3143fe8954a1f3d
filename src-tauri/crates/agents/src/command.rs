//! The backend for any bash script: the prompt is its standard input, and its standard output is its final message.

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, select};
use longrun_host::process::{ChildProcess, OutputCapture, OutputLog, ProcessTree};
use longrun_host::{Cancel, CommandSpec, Executor, Termination};
use longrun_text::{Result, msg};
use parking_lot::Mutex;

use crate::transport::get_tail;
use crate::{
    Account, AgentBackend, AgentCapabilities, AgentError, AgentEvent, AgentSession, CredentialSource, LaunchConfig,
    ProbeResult, SessionDriver, SessionOutcome,
};

/// This many output chunks of a stream become `Text` events at once, and then one per second. The log gets them all.
const MAX_BURST_EVENT_COUNT: u64 = 20;

pub(crate) struct CommandBackend;

impl AgentBackend for CommandBackend {
    fn get_capabilities(&self) -> AgentCapabilities {
        AgentCapabilities::default()
    }

    /// Fails for a script that bash cannot parse, or whose first program does not exist.
    fn probe(&self, config: &LaunchConfig) -> Result<ProbeResult> {
        let script = config.get_script();
        let executor = Executor::new(config.sandbox.without_restrictions());
        let syntax_check = CommandSpec { stdin: Some(script.into()), ..create_spec(config, "\"$BASH\" -n") };
        let output = executor.run(&syntax_check, &Cancel::default())?;
        if script.trim().is_empty() || output.termination != Termination::Exited(0) {
            return Err(AgentError::InvalidScript { detail: get_tail(&output.stderr) }.into());
        }
        // Only the first word is checked: later ones may depend on a `cd`, a changed `PATH` or a function.
        let program = script.split_whitespace().next().unwrap_or_default();
        let is_literal = program.chars().all(|character| character.is_alphanumeric() || "/._-".contains(character));
        if is_literal && !script.contains("()") {
            let lookup = create_spec(config, &format!("command -v -- {program}"));
            if executor.run(&lookup, &Cancel::default())?.stdout.is_empty() {
                return Err(AgentError::ScriptProgramMissing { program: program.to_owned() }.into());
            }
        }
        let account = Account::new(config, CredentialSource::Environment, msg!("agent-account-command"));
        Ok(ProbeResult { version: None, account: Ok(account), gates: Ok(()), sandbox: Ok(()) })
    }

    fn start_session(&self, config: LaunchConfig) -> Result<AgentSession> {
        let log = OutputLog::open(config.log_path.as_deref())?;
        let spec = create_spec(&config, config.get_script());
        let ChildProcess { tree, mut stdin, stdout, stderr } =
            Executor::new(config.sandbox.without_restrictions()).spawn(&spec)?;
        std::thread::spawn(move || stdin.write_all(config.prompt.as_bytes()));

        let start_time = Instant::now();
        let last_output_time = Arc::new(Mutex::new(start_time));
        let (text_sender, text_receiver) = crossbeam_channel::unbounded();
        let create_observer = || {
            let log = log.clone();
            let text_sender = text_sender.clone();
            let last_output_time = Arc::clone(&last_output_time);
            let mut event_count = 0;
            move |bytes: &[u8]| {
                log.write(bytes);
                *last_output_time.lock() = Instant::now();
                let max_event_count = MAX_BURST_EVENT_COUNT + start_time.elapsed().as_secs();
                if event_count < max_event_count && !bytes.trim_ascii().is_empty() {
                    event_count += 1;
                    let _ = text_sender.send(get_tail(&String::from_utf8_lossy(bytes)));
                }
            }
        };
        let captures =
            [OutputCapture::start(stdout, create_observer()), OutputCapture::start(stderr, create_observer())];
        Ok(AgentSession::new(CommandDriver {
            process_tree: tree,
            captures: Some(captures),
            text_receiver,
            last_output_time,
            pending_messages: Vec::new(),
        }))
    }
}

fn create_spec(config: &LaunchConfig, script: &str) -> CommandSpec {
    CommandSpec { env: config.env.clone(), ..CommandSpec::new(script, &config.working_directory) }
}

struct CommandDriver {
    process_tree: ProcessTree,
    /// Standard output and standard error.
    captures: Option<[OutputCapture; 2]>,
    text_receiver: Receiver<String>,
    last_output_time: Arc<Mutex<Instant>>,
    pending_messages: Vec<String>,
}

impl CommandDriver {
    /// Terminates the script. The first call returns its standard output and standard error.
    fn collect_output(&mut self) -> Option<[String; 2]> {
        self.process_tree.terminate();
        Some(self.captures.take()?.map(|capture| capture.finish().text))
    }
}

impl SessionDriver for CommandDriver {
    fn next_event(&mut self, timeout: Duration) -> Option<AgentEvent> {
        let text = select! {
            recv(self.text_receiver) -> text => text.ok(),
            recv(self.process_tree.exit_receiver()) -> _ => None,
            default(timeout) => return None,
        };
        if let Some(text) = text {
            return Some(AgentEvent::Text(text));
        }
        let exit_code = self.process_tree.wait(timeout)?;
        self.process_tree.terminate();
        // Output that is still in the pipes precedes `Ended`.
        if let Ok(text) = self.text_receiver.recv_timeout(Duration::from_secs(1)) {
            return Some(AgentEvent::Text(text));
        }
        let [stdout, stderr] = self.collect_output()?;
        Some(AgentEvent::Ended(match exit_code {
            0 => SessionOutcome::Completed { text: stdout },
            _ => SessionOutcome::Failed {
                exit_code: Some(exit_code),
                detail: get_tail(if stderr.trim().is_empty() { &stdout } else { &stderr }),
            },
        }))
    }

    fn reports_model_calls(&self) -> bool {
        false
    }

    fn pending_messages(&mut self) -> &mut Vec<String> {
        &mut self.pending_messages
    }

    fn process_tree(&mut self) -> &mut ProcessTree {
        &mut self.process_tree
    }

    fn last_output_time(&self) -> Instant {
        *self.last_output_time.lock()
    }

    fn finish(&mut self) -> Vec<AgentEvent> {
        self.collect_output();
        self.text_receiver.try_iter().map(AgentEvent::Text).collect()
    }
}
