//! [`Destination`]: the user's arguments for `ssh`, and the commands that are built from them.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};

use longrun_text::{AtPath, Result};

use crate::SshError;

/// `ssh` uses the first value of an option, so these beat the user's configuration. None concerns host keys.
const OPTIONS: [&str; 10] = [
    // No process has a terminal for a prompt, so an unknown host key is an error.
    "BatchMode=yes",
    // The host must reach neither the user's keys nor this machine's display and ports.
    "ForwardAgent=no",
    "ForwardX11=no",
    "ClearAllForwardings=yes",
    "RequestTTY=no",
    "RemoteCommand=none",
    // An existing master is still used. A new one would keep the pipes open after its client has exited.
    "ControlMaster=no",
    "ConnectTimeout=10",
    "ServerAliveInterval=15",
    "ServerAliveCountMax=3",
];

/// The new program is tested before it replaces the old one, because it may need a newer C library than the host has.
const INSTALL_SCRIPT: &str = r#"d="$HOME/.local/bin"; f="$d/.longrun-$$"; mkdir -p "$d" && cat > "$f" && chmod 755 "$f" && "$f" --version && mv -f "$f" "$d/longrun" && exit; rm -f "$f"; exit 1"#;
const MAX_OUTPUT_CHARS: usize = 600;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Destination {
    text: String,
    arguments: Vec<String>,
}

/// The output of `uname -sm`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Platform(pub String);

impl Destination {
    /// `text` is what follows `ssh` on a command line: options, then an alias, `user@host` or an `ssh://` URL.
    pub fn parse(text: &str) -> Result<Self, SshError> {
        let arguments =
            shlex::split(text).filter(|arguments| arguments.iter().any(|argument| !argument.starts_with('-')));
        let arguments = arguments.ok_or_else(|| SshError::InvalidDestination { destination: text.to_owned() })?;
        Ok(Self { text: text.to_owned(), arguments })
    }

    /// Copies `program` to `~/.local/bin/longrun` on the host, atomically.
    pub fn install_program(&self, program: &Path) -> Result<()> {
        let output = self.build_command(INSTALL_SCRIPT)?.stdin(File::open(program).at(program)?).output()?;
        if output.status.success() {
            return Ok(());
        }
        Err(SshError::InstallFailed { output: extract_last_lines(&output.stderr) }.into())
    }

    /// `script` must have no single quote and no line break, so that any login shell passes it to `sh` unchanged.
    pub(crate) fn build_command(&self, script: &str) -> Result<Command, SshError> {
        let mut command =
            longrun_host::process::create_command(longrun_host::which("ssh").ok_or(SshError::ClientMissing)?);
        command.args(OPTIONS.iter().flat_map(|option| ["-o", option]));
        if cfg!(windows) {
            // An inherited `ControlPath` breaks the client of Windows.
            command.args(["-o", "ControlPath=none"]);
        }
        command.args(&self.arguments).arg(format!("sh -c '{script}'"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // The connection must survive Ctrl-C, which is followed by a request to stop the run.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Ok(command)
    }

    pub(crate) fn classify_failure(&self, stderr: &[u8]) -> SshError {
        let output = extract_last_lines(stderr);
        if output.contains("Host key verification failed") {
            SshError::UnverifiedHostKey { destination: self.text.clone(), output }
        } else {
            SshError::Unreachable { output }
        }
    }
}

impl Platform {
    /// Whether a program that is built for this machine is one for the host too.
    pub fn matches_this_machine(&self) -> bool {
        let normalized = self.0.to_lowercase().replace("darwin", "macos").replace("arm64", "aarch64");
        normalized == format!("{} {}", std::env::consts::OS, std::env::consts::ARCH)
    }
}

fn extract_last_lines(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(stderr).replace('\r', "");
    let text = text.trim();
    text.chars().skip(text.chars().count().saturating_sub(MAX_OUTPUT_CHARS)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_destination_is_split_like_a_command_line() {
        let destination = Destination::parse("-p 2222 -i '/keys/my key' dev@box").unwrap();
        assert_eq!(destination.arguments, ["-p", "2222", "-i", "/keys/my key", "dev@box"]);
        for text in ["", " ", "-v", "'box"] {
            assert!(matches!(Destination::parse(text), Err(SshError::InvalidDestination { .. })), "{text:?}");
        }
    }

    #[test]
    fn a_platform_matches_only_with_the_same_system_and_architecture() {
        let platforms = ["Linux x86_64", "Linux aarch64", "Darwin arm64", "Darwin x86_64", "FreeBSD amd64"];
        let match_count = platforms.iter().filter(|name| Platform(name.to_string()).matches_this_machine()).count();
        assert_eq!(match_count, usize::from(cfg!(unix)));
    }
}
