//! [`ShellCommands`]: runs the commands that an agent delegates, each in a sandbox of its own.
//!
//! ACP can allow or reject a command, but cannot confine it, let it leave a sandbox or add to its result. So Longrun
//! replaces the agent's `bash`, and runs the command itself.

use std::io::Read;
use std::path::Path;
use std::thread::JoinHandle;
use std::time::Duration;

use longrun_host::process::{ChildProcess, ProcessTree};
use longrun_host::{CommandSpec, Executor, SandboxPolicy};

use super::shell_socket::{FrameKind, ShellConnection, ShellListener};
use crate::LaunchConfig;
use crate::unsandboxed::{create_unsandboxed_spec, quote_word};

pub struct ShellCommands {
    pub listener: ShellListener,
    policy: SandboxPolicy,
    /// Has the environment of every sandboxed command.
    base_spec: CommandSpec,
    running_commands: Vec<RunningCommand>,
}

pub struct RunningCommand {
    pub call_id: String,
    pub is_approved: bool,
    process_tree: ProcessTree,
    connection: ShellConnection,
    output_threads: [JoinHandle<()>; 2],
}

impl ShellCommands {
    pub fn new(listener: ShellListener, policy: SandboxPolicy, base_spec: CommandSpec) -> Self {
        Self { listener, policy, base_spec, running_commands: Vec::new() }
    }

    /// Starts `script` in `directory`, which is a mounted path. With `is_approved` it runs outside the sandbox.
    pub fn start_command(
        &mut self,
        config: &LaunchConfig,
        call_id: &str,
        (script, directory): (&str, &Path),
        is_approved: bool,
        connection: ShellConnection,
    ) {
        let (policy, spec) = if config.needs_host_user(script, is_approved) {
            let script = config.sandbox.to_real_script(script);
            (SandboxPolicy::unrestricted(), create_unsandboxed_spec(&script, directory, config))
        } else if is_approved || !self.policy.requires_sandbox() {
            (self.policy.without_restrictions(), create_unsandboxed_spec(script, directory, config))
        } else {
            // The working directory of a sandbox is what it can write, so that stays the project.
            let script = format!("cd -- {} || exit; {script}", quote_word(&directory.to_string_lossy()));
            (self.policy.clone(), CommandSpec { script, ..self.base_spec.clone() })
        };
        match Executor::new(policy).spawn(&spec) {
            Ok(ChildProcess { tree: process_tree, stdout, stderr, .. }) => {
                let output_threads = [
                    forward_output(stdout, FrameKind::Stdout, connection.clone()),
                    forward_output(stderr, FrameKind::Stderr, connection.clone()),
                ];
                let call_id = call_id.to_owned();
                self.running_commands.push(RunningCommand {
                    call_id,
                    is_approved,
                    process_tree,
                    connection,
                    output_threads,
                });
            }
            Err(error) => connection.refuse_script(&error.to_string()),
        }
    }

    /// Reports each command that has exited, with the text of `take_message` after its output. Terminates each one
    /// whose client has exited, for example at the agent's own timeout.
    pub fn finish_commands(&mut self, mut take_message: impl FnMut(&str) -> String) {
        self.running_commands.retain(|command| !command.connection.is_closed());
        let has_exited = |command: &mut RunningCommand| command.process_tree.wait(Duration::ZERO).is_some();
        for command in self.running_commands.extract_if(.., has_exited) {
            let RunningCommand { call_id, process_tree, connection, output_threads, .. } = command;
            let exit_code = process_tree.wait(Duration::ZERO).and_then(|code| u8::try_from(code).ok()).unwrap_or(1);
            // A surviving descendant would hold the pipes open.
            drop(process_tree);
            let message = take_message(&call_id);
            std::thread::spawn(move || {
                for thread in output_threads {
                    let _ = thread.join();
                }
                connection.send_frame(FrameKind::Stdout, message.as_bytes());
                connection.send_frame(FrameKind::Exit, &[exit_code]);
            });
        }
    }

    pub fn get_running_commands(&self) -> &[RunningCommand] {
        &self.running_commands
    }

    pub fn list_process_trees(&mut self) -> Vec<&mut ProcessTree> {
        self.running_commands.iter_mut().map(|command| &mut command.process_tree).collect()
    }
}

fn forward_output(
    mut stream: impl Read + Send + 'static,
    kind: FrameKind,
    connection: ShellConnection,
) -> JoinHandle<()> {
    std::thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(byte_count @ 1..) = stream.read(&mut buffer) {
            connection.send_frame(kind, &buffer[..byte_count]);
        }
    })
}
