//! The sandbox on Linux. Bubblewrap confines files, processes and the network, and Landlock confines Unix sockets.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use parking_lot::Mutex;

use super::SandboxPaths;
use super::init::{InitArguments, can_restrict_sockets};
use super::path_rules::{Access, PathRules, find_access};
use super::support::find_command_failure;
use crate::process;

const BASE_ARGUMENTS: &str = "--ro-bind / / --dev /dev --proc /proc --unshare-user-try --unshare-pid --unshare-ipc \
                              --cap-drop ALL --die-with-parent";

pub fn create_probe_command() -> Command {
    let mut command = create_base_command();
    command.args(["--unshare-net", "/bin/sh", "-c", ":"]);
    command
}

fn create_base_command() -> Command {
    let mut command = process::create_command("bwrap");
    command.args(BASE_ARGUMENTS.split_whitespace());
    command
}

/// Returns a command that runs `argv` under `rules`, with `ports` relayed to the socket in `control_directory`.
pub fn create_command(
    paths: &SandboxPaths,
    mut rules: PathRules,
    control_directory: &Path,
    ports: Vec<u16>,
    argv: &[OsString],
) -> Command {
    let policy = &paths.policy;
    let mut passed_sockets = policy.resolve_existing_paths(&policy.passed_sockets);
    passed_sockets.push(control_directory.to_owned());
    if policy.init_program.is_none() || !can_restrict_sockets() {
        let is_blocked = |socket: &PathBuf| !passed_sockets.iter().any(|passed| socket.starts_with(passed));
        let sockets = policy.resolve_existing_paths(&list_bound_sockets());
        rules.extend(sockets.into_iter().filter(is_blocked).map(|socket| (socket, Access::Hidden)));
    }
    let mut command = create_base_command();
    command.args((!policy.allows_network).then_some("--unshare-net"));
    add_path_arguments(&mut command, paths, &rules);
    command.arg("--chdir").arg(&paths.working_directory).arg("--");
    if let Some(program) = policy.resolve_existing_paths(policy.init_program.as_slice()).first() {
        let arguments = InitArguments { control_directory: control_directory.to_owned(), ports, passed_sockets };
        command.arg(program).args(arguments.to_argv());
    }
    command.args(argv);
    command
}

fn add_path_arguments(command: &mut Command, paths: &SandboxPaths, rules: &PathRules) {
    let mut masked_directories = Vec::new();
    for (path, access) in rules {
        match access {
            Access::Hidden if path.parent().is_some_and(|parent| find_access(rules, parent) == Access::Hidden) => {
                continue;
            }
            Access::Hidden if paths.policy.to_real_path(path).is_dir() => {
                masked_directories.push(path);
                command.arg("--tmpfs")
            }
            Access::Hidden => command.args(["--dev-bind", "/dev/null"]),
            Access::Ephemeral if can_discard_writes(paths, path) => {
                command.arg("--overlay-src").arg(path).arg("--tmp-overlay")
            }
            Access::Ephemeral | Access::ReadOnly => command.arg("--ro-bind-try").arg(path),
            Access::Writable => command.arg("--bind").arg(path),
        };
        command.arg(path);
    }
    // Only now, because the mount points of the visible paths are created inside them.
    for directory in masked_directories {
        command.arg("--remount-ro").arg(directory);
    }
}

/// Whether `directory` can be the lower layer of an overlay. That needs bubblewrap 0.11, and no mount inside it.
fn can_discard_writes(paths: &SandboxPaths, directory: &Path) -> bool {
    static RESULTS: Mutex<BTreeMap<(PathBuf, usize), bool>> = Mutex::new(BTreeMap::new());
    let probe = || {
        let mut command = create_base_command();
        command.arg("--overlay-src").arg(directory).arg("--tmp-overlay").arg(directory).args(["/bin/sh", "-c", ":"]);
        find_command_failure(paths.policy.apply_mounts(&mut command).map(|()| command)).is_none()
    };
    let key = (directory.to_owned(), paths.policy.mounts.len());
    *RESULTS.lock().entry(key).or_insert_with(probe)
}

/// Lists the socket files to which a process in this network namespace is bound.
fn list_bound_sockets() -> Vec<PathBuf> {
    let table = std::fs::read("/proc/net/unix").unwrap_or_default();
    let table = String::from_utf8_lossy(&table);
    let paths = table.lines().filter_map(|line| Some(PathBuf::from(&line[line.find(" /")? + 1..])));
    paths.filter(|path| path.metadata().is_ok_and(|metadata| metadata.file_type().is_socket())).collect()
}
