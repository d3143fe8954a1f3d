//! The first program inside bubblewrap. It applies Landlock, which would forbid bubblewrap's own mounts if it came
//! earlier, then listens on the relayed ports and starts the command.

use std::convert::Infallible;
use std::error::Error;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use landlock::{
    AccessFs, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope,
};

use super::instance::STARTED_FILE_NAME;
use super::relay;

/// The first argument of the `longrun` program in this role.
const SUBCOMMAND: &str = "sandbox-init";

pub struct InitArguments {
    pub control_directory: PathBuf,
    pub ports: Vec<u16>,
    pub passed_sockets: Vec<PathBuf>,
}

impl InitArguments {
    /// The command follows these arguments.
    pub fn to_argv(&self) -> Vec<OsString> {
        let ports: Vec<_> = self.ports.iter().map(u16::to_string).collect();
        let mut argv = vec![SUBCOMMAND.into(), self.control_directory.clone().into(), ports.join(",").into()];
        argv.extend(self.passed_sockets.iter().map(OsString::from).chain(["--".into()]));
        argv
    }

    fn parse(argv: &mut impl Iterator<Item = OsString>) -> Option<Self> {
        Some(Self {
            control_directory: argv.next()?.into(),
            ports: argv.next()?.to_str()?.split(',').filter_map(|port| port.parse().ok()).collect(),
            passed_sockets: argv.take_while(|argument| argument != "--").map(PathBuf::from).collect(),
        })
    }
}

/// Returns only if this process was not started as `SandboxPolicy::init_program`. Call it first in `main`.
pub fn run_sandbox_init_if_requested() {
    let mut argv = std::env::args_os().skip(1);
    if argv.next().is_some_and(|argument| argument == SUBCOMMAND) {
        let Err(error) = run_command(argv);
        eprintln!("{SUBCOMMAND}: {error}");
        std::process::exit(1);
    }
}

fn run_command(mut argv: impl Iterator<Item = OsString>) -> Result<Infallible, Box<dyn Error>> {
    let arguments = InitArguments::parse(&mut argv).ok_or("expected a control directory and a list of ports")?;
    let mut command = Command::new(argv.next().ok_or("expected a program")?);
    command.args(argv);
    restrict_sockets(&arguments.passed_sockets)?;
    for &port in &arguments.ports {
        relay::listen_in_sandbox(port, &arguments.control_directory)
            .map_err(|error| format!("port {port}: {error}"))?;
    }
    std::fs::write(arguments.control_directory.join(STARTED_FILE_NAME), "")?;
    if arguments.ports.is_empty() {
        return Err(command.exec().into());
    }
    let status = command.status()?;
    std::process::exit(crate::process::get_exit_code(status))
}

/// Whether Landlock can deny connections to socket files, which needs Linux 7.1.
pub fn can_restrict_sockets() -> bool {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(AccessFs::ResolveUnix).is_ok()
}

/// Denies connections to the sockets of processes outside the sandbox, as far as the kernel can.
fn restrict_sockets(passed_sockets: &[PathBuf]) -> Result<(), Box<dyn Error>> {
    let ruleset = Ruleset::default().scope(Scope::AbstractUnixSocket)?;
    if !can_restrict_sockets() {
        ruleset.create()?.restrict_self()?;
        return Ok(());
    }
    // A ruleset that handles any file access also denies renames between directories, unless it grants `Refer`.
    let mut ruleset = ruleset
        .handle_access(AccessFs::ResolveUnix | AccessFs::Refer)?
        .create()?
        .add_rule(PathBeneath::new(PathFd::new("/")?, AccessFs::Refer))?;
    for descriptor in passed_sockets.iter().filter_map(|path| PathFd::new(path).ok()) {
        ruleset = ruleset.add_rule(PathBeneath::new(descriptor, AccessFs::ResolveUnix))?;
    }
    ruleset.restrict_self()?;
    Ok(())
}
