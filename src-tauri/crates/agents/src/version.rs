//! Refuses an agent that is older than the oldest version with which gates and the sandbox are known to work.

use longrun_model::AgentId;
use longrun_text::Result;

use crate::transport::run_query;
use crate::{AgentError, LaunchConfig, ProbeResult};

/// Fails if `version` is below `minimum`. It accepts an unknown version, and `0.0.0`, which a source build reports.
pub(crate) fn require_version(
    agent: AgentId,
    version: Option<&str>,
    minimum: &'static str,
    npm_package: &'static str,
) -> Result<()> {
    let is_too_old = |version: &&str| {
        parse_version(version).is_some_and(|numbers| numbers != [0; 3] && Some(numbers) < parse_version(minimum))
    };
    match version.filter(is_too_old) {
        Some(version) => Err(AgentError::TooOld { agent, version: version.to_owned(), minimum, npm_package }.into()),
        None => Ok(()),
    }
}

/// Applies [`require_version`] to `result`. If that has no version, for instance because an old agent rejected the
/// handshake, it runs the agent with `--version`.
pub(crate) fn check_probed_version(
    config: &LaunchConfig,
    result: Result<ProbeResult>,
    minimum: &'static str,
    npm_package: &'static str,
) -> Result<ProbeResult> {
    let reported_version = result.as_ref().ok().and_then(|result| result.version.clone());
    let version = reported_version.or_else(|| query_version(config, npm_package));
    require_version(config.agent.id, version.as_deref(), minimum, npm_package)?;
    result.map(|result| ProbeResult { version, ..result })
}

fn query_version(config: &LaunchConfig, npm_package: &'static str) -> Option<String> {
    let mut command = config.create_command(npm_package).ok()?;
    command.arg("--version");
    let output = run_query(command).ok()?;
    output.stdout.split_whitespace().find(|word| parse_version(word).is_some()).map(str::to_owned)
}

/// Parses `MAJOR.MINOR.PATCH`, ignoring a pre-release or build suffix.
fn parse_version(text: &str) -> Option<[u64; 3]> {
    let mut numbers = text.split(['.', '-', '+']).map(|number| number.parse().ok());
    Some([numbers.next()??, numbers.next()??, numbers.next()??])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_numerically() {
        for (version, expected) in [
            ("0.160.0", false),
            ("0.99.9", false),
            ("0.165.9-alpha.1", false),
            ("0.166.0", true),
            ("0.1000.0", true),
            ("1.0.0+build", true),
            ("0.0.0", true),
            ("nightly", true),
        ] {
            assert_eq!(require_version(AgentId::Codex, Some(version), "0.166.0", "").is_ok(), expected, "{version}");
        }
    }
}
