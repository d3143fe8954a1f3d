//! Detects that a goal needs network access, from its commands and from their output.

use longrun_goal::Goal;
use longrun_model::CheckResult;
use longrun_runner::find_network_error_line;
use longrun_shell::{Command, is_local_address};
use longrun_text::{Message, msg};
use longrun_toolchain::Invocation;

const MAX_QUOTED_CHARACTER_COUNT: usize = 200;

/// Returns the first command or output line that shows network use.
pub(super) fn detect_network_need(
    goal: &Goal,
    results: &[CheckResult],
    setup_error: Option<&Message>,
) -> Option<Message> {
    let outputs = results.iter().flat_map(|result| &result.outputs);
    let mut commands = goal.setup.iter().chain(outputs.clone().map(|output| &output.command));
    if let Some(command) = commands.find(|command| requires_network(command)) {
        return Some(msg!("rehearsal-network-command", command = command));
    }
    let setup_output = setup_error.map(ToString::to_string);
    let mut texts = outputs.flat_map(|output| [&output.stdout, &output.stderr]).chain(&setup_output);
    let line = texts.find_map(|text| find_network_error_line(text))?;
    let quoted_line: String = line.trim().chars().take(MAX_QUOTED_CHARACTER_COUNT).collect();
    Some(msg!("rehearsal-network-output", line = quoted_line))
}

/// Whether a command of the shell `script` downloads packages or contacts a remote URL.
pub(crate) fn requires_network(script: &str) -> bool {
    longrun_shell::parse(script).commands.iter().any(is_network_command)
}

fn is_network_command(command: &Command) -> bool {
    let invocation = Invocation::new(&command.argv);
    let is_url_client = matches!(invocation.program, "curl" | "wget" | "git");
    invocation.uses_package_registry() || (is_url_client && invocation.args.iter().any(|arg| is_remote_url(arg)))
}

fn is_remote_url(argument: &str) -> bool {
    // `$` starts a variable, whose value is unknown.
    argument.split_once("://").is_some_and(|(scheme, host)| scheme != "file" && !host.starts_with('$'))
        && !is_local_address(argument)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn package_downloads_and_remote_urls_require_the_network() {
        for script in [
            "npm ci && npm test",
            "python3 -m pip install -e .",
            "curl -s https://example.org",
            "git ls-remote ssh://example.org/repository",
            "curl http://localhost.example.org/",
            "pip-audit",
            "uv run pip-audit",
            "cargo update",
            "go get ./...",
            "go mod download",
        ] {
            assert!(requires_network(script), "{script}");
        }
    }

    #[test]
    fn local_commands_do_not_require_the_network() {
        for script in [
            "npm test",
            "cargo fetch --offline",
            "cargo test update",
            "curl http://localhost:8000/",
            "git clone file:///srv/repository",
            "grep -c https://example.org README.md",
        ] {
            assert!(!requires_network(script), "{script}");
        }
    }
}
