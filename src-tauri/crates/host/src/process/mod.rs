//! Child processes whose descendants are tracked and terminated with them.
//!
//! This module never signals a process that does not descend from one of the run's children.

mod output;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
mod run;
#[cfg(target_os = "linux")]
mod subreaper;
#[cfg(unix)]
mod table;
mod tree;

use std::ffi::OsStr;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::process::{Command, Stdio};

use longrun_text::{AtPath, Result};
use parking_lot::RwLock;

pub use output::{CapturedOutput, OutputCapture, OutputLog};
#[cfg(target_os = "linux")]
pub(crate) use platform::get_exit_code;
pub use platform::is_alive;
pub use run::{ProcessOutput, RunOptions, Termination, run_program};
pub use tree::{ChildProcess, ProcessTree};

use crate::programs;

/// The environment variable that identifies a runner's descendants.
const RUN_MARK_VARIABLE: &str = "LONGRUN_RUN_MARK";

static RUN_MARK: RwLock<Option<String>> = RwLock::new(None);

/// Creates the command for any child process: with the run mark, and without channel tokens.
pub fn create_command(program: impl AsRef<OsStr>) -> Command {
    let program = program.as_ref();
    match cfg!(windows).then(|| programs::resolve_shim(Path::new(program))).flatten() {
        Some(target) if target.extension().is_some_and(|extension| extension == "exe") => create_base_command(target),
        Some(script) => {
            let mut node = create_base_command("node");
            node.arg(script);
            node
        }
        None => create_base_command(program),
    }
}

pub(crate) fn create_base_command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os().filter(|(name, _)| is_channel_token(name)) {
        command.env_remove(name);
    }
    command.envs(get_run_mark().map(|mark| (RUN_MARK_VARIABLE, mark)));
    platform::hide_window(&mut command);
    command
}

/// Removes each variable that holds a copy of a forge's token, such as `GH_TOKEN`. Only the user's git may need one.
pub fn remove_forge_token_copies(command: &mut Command) {
    const MIN_TOKEN_LENGTH: usize = 16;
    let variables: Vec<_> = std::env::vars_os().collect();
    let forge_variables = variables.iter().filter(|(name, _)| {
        is_channel_token(name) && name.to_string_lossy().to_ascii_uppercase().starts_with("LONGRUN_FORGE_")
    });
    // A shorter value could occur in another variable by chance.
    let tokens = forge_variables.filter_map(|(_, value)| Some(value.to_str()?.trim()));
    for token in tokens.filter(|token| token.len() >= MIN_TOKEN_LENGTH) {
        for (name, _) in variables.iter().filter(|(_, value)| value.to_string_lossy().contains(token)) {
            command.env_remove(name);
        }
    }
}

fn is_channel_token(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_ascii_uppercase();
    name.starts_with("LONGRUN_") && name.ends_with("_TOKEN")
}

/// Terminates the previous runner's orphans, and gives every later child a new run mark.
///
/// `mark_path` is a private file of the run. The caller holds the run's lock.
pub fn register_runner(mark_path: &Path) -> Result<()> {
    let previous_record = std::fs::read_to_string(mark_path).unwrap_or_default();
    if let Some((mark, min_start_time)) = previous_record.split_once(' ') {
        platform::terminate_orphans(mark, min_start_time.parse().unwrap_or_default());
    }
    let mark = generate_mark();
    crate::fs::open_private_file(mark_path)?;
    std::fs::write(mark_path, format!("{mark} {}", platform::get_own_start_time())).at(mark_path)?;
    *RUN_MARK.write() = Some(mark);
    #[cfg(target_os = "linux")]
    if std::env::vars_os().any(|(name, _)| is_channel_token(&name)) {
        // Otherwise a child could read the token back from /proc.
        let _ = nix::sys::prctl::set_dumpable(false);
    }
    Ok(())
}

/// Returns whether this process descends from a runner. On Linux, clearing the environment does not hide that.
pub fn is_started_by_run() -> bool {
    #[cfg(target_os = "linux")]
    if subreaper::is_ancestor() {
        return true;
    }
    std::env::var_os(RUN_MARK_VARIABLE).is_some()
}

/// Starts a Longrun process that outlives this one, with its output appended to `log_path`. Returns its process id.
///
/// It inherits the channel tokens, which a runner needs for its alerts.
pub fn spawn_detached(
    program: &Path,
    args: impl IntoIterator<Item = impl AsRef<OsStr>>,
    log_path: &Path,
) -> Result<u32> {
    spawn_detached_with(program, args, &[], log_path)
}

/// Like [`spawn_detached`], with `variables` added to the environment.
pub fn spawn_detached_with(
    program: &Path,
    args: impl IntoIterator<Item = impl AsRef<OsStr>>,
    variables: &[(String, String)],
    log_path: &Path,
) -> Result<u32> {
    let output = crate::fs::open_private_log(log_path)?;
    let mut command = Command::new(program);
    command.args(args).envs(variables.iter().cloned());
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
    let mut child = platform::spawn_detached(&mut command).at(program)?;
    let pid = child.id();
    tracing::info!(child = pid, ?program, ?log_path, "detached process started");
    std::thread::spawn(move || child.wait());
    Ok(pid)
}

fn get_run_mark() -> Option<String> {
    RUN_MARK.read().clone()
}

/// Returns twelve random hexadecimal digits.
fn generate_mark() -> String {
    format!("{:012x}", RandomState::new().hash_one(std::process::id()) >> 16)
}
