//! Runs an approved command outside an agent's sandbox and user namespace.
//!
//! No hook response lets a single command leave Codex's sandbox, or the user namespace of a workspace. So Longrun runs
//! the command itself while the hook waits, then replaces it with one that prints the same output and exit code.

use std::path::Path;
use std::thread::JoinHandle;

use longrun_host::{Cancel, CommandSpec, Executor, Shell, Termination};

use crate::LaunchConfig;
use crate::hook_command::quote_for_powershell;

/// The size of the output tail that is replayed. It must fit in one argument, on Windows too.
const MAX_REPLAYED_BYTES: usize = 8000;

/// The shell in which Codex runs commands.
const SHELL: Shell = if cfg!(windows) { Shell::PowerShell } else { Shell::Bash };

/// Dropping it terminates the command.
pub struct UnsandboxedCommand {
    thread: Option<JoinHandle<(String, i32)>>,
    cancel: Cancel,
}

impl UnsandboxedCommand {
    pub fn start(script: &str, working_directory: &Path, config: &LaunchConfig) -> Self {
        let spec = create_unsandboxed_spec(script, working_directory, config);
        let executor = Executor::new(config.sandbox.without_restrictions());
        let cancel = Cancel::default();
        let thread_cancel = cancel.clone();
        let thread = std::thread::spawn(move || match executor.run(&spec, &thread_cancel) {
            Ok(output) => {
                let exit_code = if let Termination::Exited(code) = output.termination { code } else { 130 };
                (get_output_tail(&(output.stdout + &output.stderr)), exit_code)
            }
            Err(error) => (error.to_string(), 126),
        });
        Self { thread: Some(thread), cancel }
    }

    /// Returns the command that the agent must run instead, once this one has exited.
    pub fn take_replay_command(&mut self) -> Option<String> {
        self.take_result().map(|(output_tail, exit_code)| build_replay_command(SHELL, &output_tail, exit_code))
    }

    /// Returns the tail of the output and the exit code, once the command has exited.
    pub fn take_result(&mut self) -> Option<(String, i32)> {
        self.thread.take_if(|thread| thread.is_finished())?.join().ok()
    }
}

impl Drop for UnsandboxedCommand {
    fn drop(&mut self) {
        self.cancel.cancel();
        self.thread.take().map(JoinHandle::join);
    }
}

/// `working_directory` is a mounted path.
pub fn create_unsandboxed_spec(script: &str, working_directory: &Path, config: &LaunchConfig) -> CommandSpec {
    CommandSpec {
        shell: SHELL,
        env: config.env.clone(),
        removed_variables: config.list_withheld_variables(),
        ..CommandSpec::new(script, config.sandbox.to_real_path(working_directory))
    }
}

fn get_output_tail(output: &str) -> String {
    output[output.ceil_char_boundary(output.len().saturating_sub(MAX_REPLAYED_BYTES))..].replace('\0', "")
}

fn build_replay_command(shell: Shell, output_tail: &str, exit_code: i32) -> String {
    let text = format!("[Approved, and run once outside the sandbox.]\n{output_tail}");
    match shell {
        Shell::PowerShell => format!("Write-Output {}; exit {exit_code}", quote_for_powershell(&text)),
        Shell::Bash => format!("printf %s {}; exit {exit_code}", quote_word(&text)),
    }
}

/// Quotes `text` as one word for a POSIX shell.
pub fn quote_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[cfg(all(test, unix))]
mod tests {
    use longrun_testkit::{CommandOutput, Scratch, wait_until};

    use super::*;

    #[test]
    fn powershell_replays_output_without_expanding_it() {
        let scratch = Scratch::new();
        let output = "it's ‘$(New-Item made)’ `n \"$HOME\"\nsecond line";
        let script = build_replay_command(Shell::PowerShell, output, 7);
        if let Some(mut command) = crate::hook_command::tests::create_powershell_command(&scratch, &script) {
            CommandOutput::capture(&mut command).assert_exit_code(7).assert_output_contains(output);
        }
    }

    #[test]
    fn the_replay_command_prints_output_without_expanding_it() {
        let scratch = Scratch::new();
        scratch.write_file("output", "it's $(touch made) `touch made` %d\0\n");
        let mut command =
            UnsandboxedCommand::start("cat output; echo late >&2; exit 7", &scratch.project, &LaunchConfig::default());
        let replay_command = wait_until("the command", || command.take_replay_command());
        CommandOutput::capture(scratch.build_command("bash").args(["-c", &replay_command]))
            .assert_exit_code(7)
            .assert_output_contains("it's $(touch made) `touch made` %d\nlate\n");
        assert!(!scratch.project.join("made").exists());
    }
}
