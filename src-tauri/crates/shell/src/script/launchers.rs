//! Applies the toolchain's launcher table to a [`Command`], removing the wrappers between launchers.

use longrun_toolchain::{Launch, LaunchKind};

use super::{Command, join_path, wrappers};

const MAX_LAYER_COUNT: usize = 8;

/// The command that does the work behind a chain of launchers.
#[derive(Debug, Clone, PartialEq)]
pub struct LaunchedCommand {
    pub command: Command,
    /// Whether `command.argv[0]` is a Python module, as in `python -m pytest`.
    pub is_module: bool,
}

impl Command {
    /// Returns `pytest -q` for `uv run env A=1 python -m pytest -q`, and the command itself if it is no launcher.
    /// A command that runs in a container is not resolved.
    pub fn resolve_launchers(&self) -> LaunchedCommand {
        let mut launched = LaunchedCommand { command: self.clone(), is_module: false };
        for _ in 0..MAX_LAYER_COUNT {
            let launch = launched.command.as_invocation().find_launch();
            let Some(launch) = launch.filter(|launch| launch.kind != LaunchKind::Indirect) else { break };
            launched.is_module = launch.kind == LaunchKind::Module;
            launched.command = launched.command.apply_launch(launch);
        }
        launched
    }

    /// Returns the command, then each command that it starts, including containers and the scripts of interpreters.
    pub(crate) fn list_layers(&self) -> Vec<Self> {
        std::iter::successors(Some(self.clone()), Self::find_next_layer).take(MAX_LAYER_COUNT).collect()
    }

    fn find_next_layer(&self) -> Option<Self> {
        let invocation = self.as_invocation();
        if let Some(launch) = invocation.find_launch() {
            return Some(self.apply_launch(launch));
        }
        // A shell script is parsed instead, which depends on the shell's own options.
        let argv = invocation.find_script_argv().filter(|_| !invocation.runs_shell_script())?;
        Some(Self { argv: argv.to_vec(), ..self.clone() })
    }

    fn apply_launch(&self, launch: Launch) -> Self {
        let directory = join_path(&self.directory, launch.directory.as_deref().unwrap_or("."));
        let mut command = Self { argv: launch.argv, directory, ..self.clone() };
        wrappers::strip_wrappers(&mut command);
        command
    }
}
