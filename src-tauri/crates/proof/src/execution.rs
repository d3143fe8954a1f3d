//! [`ExecutionContext`] runs a project's command, in the project or in a copy of it, under [`CheckLimits`].

use std::path::{Path, PathBuf};
use std::time::Duration;

use longrun_host::{Cancel, CommandSpec, Executor, SandboxPolicy, Termination};
use longrun_model::CommandOutput;
use longrun_text::{Error, Result, msg};
use longrun_workspace::{PathMapping, Redirection};

use crate::report_files::ReportCollector;

/// The exit code of `timeout(1)`.
const TIMEOUT_EXIT_CODE: i32 = 124;
/// 128 + SIGKILL, as after the kernel's out-of-memory killer.
const OUT_OF_MEMORY_EXIT_CODE: i32 = 137;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CheckLimits {
    /// Applies to each command of a check.
    pub check_timeout: Duration,
    /// Applies to the setup command of a copy.
    pub setup_timeout: Duration,
    pub max_memory_bytes: Option<u64>,
}

impl Default for CheckLimits {
    fn default() -> Self {
        Self { check_timeout: Duration::from_mins(20), setup_timeout: Duration::from_mins(30), max_memory_bytes: None }
    }
}

impl CheckLimits {
    /// Returns the limits of a setup or build command.
    pub(crate) fn to_setup_limits(self) -> Self {
        Self { check_timeout: self.setup_timeout, ..self }
    }
}

pub struct ExecutionContext {
    pub project: PathBuf,
    pub env: Vec<(String, String)>,
    /// `None` unless `project` is a copy that is not mounted.
    pub path_mapping: Option<PathMapping>,
    sandbox: SandboxPolicy,
}

impl ExecutionContext {
    pub fn new(project: &Path, sandbox: SandboxPolicy, redirection: &Redirection) -> Self {
        Self {
            project: project.to_owned(),
            // Python reuses bytecode if the source has the same size and second of modification, as after a quick edit.
            env: [("PYTHONDONTWRITEBYTECODE".into(), "1".into())].into_iter().chain(redirection.env.clone()).collect(),
            path_mapping: redirection.path_mapping.clone(),
            sandbox,
        }
    }

    /// Replaces each path of the original repository in `text` with the path of the copy.
    pub fn rewrite_paths(&self, text: &str) -> String {
        self.path_mapping.as_ref().map_or_else(|| text.to_owned(), |mapping| mapping.rewrite_text(text))
    }

    /// Runs one command of a check, under `limits.check_timeout`.
    pub fn run_command(&self, command: &str, limits: &CheckLimits, cancel: &Cancel) -> Result<CommandOutput> {
        let script = self.rewrite_paths(command);
        let report_collector = ReportCollector::new(&self.project, &script);
        let mut sandbox = self.sandbox.clone();
        sandbox.writable_paths.extend(report_collector.get_output_directory().map(Path::to_owned));
        let spec = CommandSpec {
            env: self.env.clone(),
            timeout: Some(limits.check_timeout),
            max_memory_bytes: limits.max_memory_bytes,
            ..CommandSpec::new(report_collector.add_report_option(script), &self.project)
        };
        let output = Executor::new(sandbox).run(&spec, cancel)?;
        let (exit, cut) = match output.termination {
            Termination::Exited(code) => (code, None),
            Termination::TimedOut => {
                (TIMEOUT_EXIT_CODE, Some(msg!("proof-timed-out", seconds = limits.check_timeout.as_secs())))
            }
            Termination::OutOfMemory => (OUT_OF_MEMORY_EXIT_CODE, Some(msg!("proof-out-of-memory"))),
            Termination::Cancelled => return Err(Error::cancelled()),
        };
        // With the original paths restored, the output is meaningful to the user and comparable with the baseline.
        let restore_paths = |text: String| match &self.path_mapping {
            Some(mapping) => mapping.restore_text(&text),
            None => text,
        };
        Ok(report_collector.collect_reports(CommandOutput {
            command: command.to_owned(),
            exit,
            stdout: restore_paths(output.stdout),
            stderr: restore_paths(output.stderr),
            ms: output.duration_ms,
            cut,
            file_cases: Vec::new(),
        }))
    }
}
