//! [`Executor`]: the only way to start a shell script, such as a check, a set-up command or a command agent.
//!
//! It never runs a script with more rights than its policy gives: without a working sandbox, it returns an error.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use longrun_text::Result;

use crate::process::{self, ChildProcess, ProcessOutput, RunOptions};
use crate::sandbox::SandboxInstance;
use crate::{Cancel, SandboxPolicy};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Shell {
    /// Git Bash on Windows.
    #[default]
    Bash,
    /// PowerShell 7 where it is installed, as Codex prefers, and otherwise Windows PowerShell.
    PowerShell,
}

#[derive(Debug, Clone, Default)]
pub struct CommandSpec {
    pub script: String,
    pub shell: Shell,
    pub working_directory: PathBuf,
    /// Added to the environment of this process.
    pub env: Vec<(String, String)>,
    /// Removed from the environment, after `env` is added.
    pub removed_variables: Vec<String>,
    pub stdin: Option<String>,
    /// Excludes system suspend.
    pub timeout: Option<Duration>,
    /// For the whole process tree.
    pub max_memory_bytes: Option<u64>,
    /// A size-bounded file to which both output streams are appended.
    pub log_path: Option<PathBuf>,
}

impl CommandSpec {
    pub fn new(script: impl Into<String>, working_directory: impl Into<PathBuf>) -> Self {
        Self { script: script.into(), working_directory: working_directory.into(), ..Self::default() }
    }
}

#[derive(Debug, Clone)]
pub struct Executor {
    policy: SandboxPolicy,
}

impl Executor {
    pub fn new(policy: SandboxPolicy) -> Self {
        Self { policy }
    }

    /// Runs `spec` to completion. When this returns, no process that it started is alive.
    pub fn run(&self, spec: &CommandSpec, cancel: &Cancel) -> Result<ProcessOutput> {
        Ok(self.run_in_instance(spec, false, cancel)?.0)
    }

    /// Runs `spec`, and returns the host's loopback ports that it tried to reach. The sandbox still blocks them.
    pub fn list_blocked_ports(&self, spec: &CommandSpec, cancel: &Cancel) -> Result<Vec<u16>> {
        if !SandboxInstance::blocks_host_port(&self.policy) {
            return Ok(Vec::new());
        }
        let (_, instance) = self.run_in_instance(spec, true, cancel)?;
        Ok(instance.map(SandboxInstance::into_blocked_ports).unwrap_or_default())
    }

    /// Starts `spec` with piped streams. The caller handles `stdin`, `timeout`, `max_memory_bytes` and `log_path`.
    pub fn spawn(&self, spec: &CommandSpec) -> Result<ChildProcess> {
        self.spawn_program(&build_argv(spec)?, spec)
    }

    /// Like [`Self::spawn`], but starts `argv` in place of the script of `spec`.
    pub fn spawn_program(&self, argv: &[OsString], spec: &CommandSpec) -> Result<ChildProcess> {
        let (instance, command) = self.create_command(argv, spec, false)?;
        let mut child = ChildProcess::spawn(command)?;
        child.tree.retain_resource(instance);
        Ok(child)
    }

    fn create_command(
        &self,
        argv: &[OsString],
        spec: &CommandSpec,
        records_blocked_ports: bool,
    ) -> Result<(Option<SandboxInstance>, Command)> {
        let (instance, mut command) = if self.policy.requires_sandbox() {
            SandboxInstance::create(&self.policy, &spec.working_directory, argv, records_blocked_ports)
                .map(|(instance, command)| (Some(instance), command))?
        } else {
            (None, create_unsandboxed_command(argv))
        };
        configure_command(&mut command, spec, &self.policy)?;
        Ok((instance, command))
    }

    fn run_in_instance(
        &self,
        spec: &CommandSpec,
        records_blocked_ports: bool,
        cancel: &Cancel,
    ) -> Result<(ProcessOutput, Option<SandboxInstance>)> {
        let policy = &self.policy;
        if !policy.requires_sandbox() && policy.blocks_elevation(&spec.script) {
            let real_spec = CommandSpec { script: policy.to_real_script(&spec.script), ..spec.clone() };
            return Self::new(SandboxPolicy::unrestricted()).run_in_instance(&real_spec, false, cancel);
        }
        let (instance, command) = self.create_command(&build_argv(spec)?, spec, records_blocked_ports)?;
        let options = RunOptions {
            stdin: spec.stdin.as_deref(),
            timeout: spec.timeout,
            max_memory_bytes: spec.max_memory_bytes,
            log_path: spec.log_path.as_deref(),
        };
        let output = process::run_program(command, &options, cancel)?;
        instance.iter().try_for_each(|instance| instance.require_started(&output))?;
        Ok((output, instance))
    }
}

fn build_argv(spec: &CommandSpec) -> Result<Vec<OsString>> {
    let script = OsString::from(&spec.script);
    Ok(match spec.shell {
        // Git Bash splits its command line by rules of its own, which drop backslashes and expand wildcards.
        Shell::Bash if cfg!(windows) => {
            vec![crate::find_bash()?.into(), "-c".into(), "eval \"$LONGRUN_SCRIPT\"".into()]
        }
        Shell::Bash => vec![crate::find_bash()?.into(), "-c".into(), script],
        Shell::PowerShell => {
            let program = crate::which("pwsh").or_else(|| crate::which(r"C:\Program Files\PowerShell\7\pwsh.exe"));
            vec![program.map_or("powershell".into(), Into::into), "-NoProfile".into(), "-Command".into(), script]
        }
    })
}

fn create_unsandboxed_command(argv: &[OsString]) -> Command {
    let mut command = process::create_command(&argv[0]);
    command.args(&argv[1..]);
    command
}

fn configure_command(command: &mut Command, spec: &CommandSpec, policy: &SandboxPolicy) -> Result<()> {
    if cfg!(windows) && spec.shell == Shell::Bash {
        command.env("LONGRUN_SCRIPT", &spec.script);
    }
    if !spec.working_directory.as_os_str().is_empty() {
        command.current_dir(&spec.working_directory);
    }
    process::remove_forge_token_copies(command);
    command.envs(spec.env.iter().cloned());
    for name in &spec.removed_variables {
        command.env_remove(name);
    }
    policy.apply_mounts(command)
}
