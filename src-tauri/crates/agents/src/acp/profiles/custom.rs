//! Any other ACP agent, started by the user's shell command. Nothing beyond the protocol is assumed of it.

use std::path::PathBuf;

use longrun_model::AgentId;
use longrun_text::{Result, msg};

use super::{
    AgentProfile, Invocation, NpmPackage, SessionPaths, UsageScope, get_directory, get_profile, list_xdg_directories,
};
use crate::{Account, AgentError, CredentialSource, LaunchConfig};

pub struct CustomProfile;

impl AgentProfile for CustomProfile {
    fn get_package(&self) -> Option<NpmPackage> {
        None
    }

    fn build_invocation(&self, config: &LaunchConfig, _paths: &SessionPaths) -> Result<Invocation> {
        if config.is_ephemeral {
            return Err(AgentError::EphemeralUnsupported.into());
        }
        // In a variable, because Git Bash splits its command line by rules of its own.
        let mut invocation = Invocation::new(&["-c", "eval \"$LONGRUN_SCRIPT\""]);
        invocation.set_variable("LONGRUN_SCRIPT", config.get_script());
        Ok(invocation)
    }

    /// Only known agents match. A directory that is derived from any program's name could be `~/.ssh`.
    fn list_state_directories(&self, config: &LaunchConfig) -> Vec<PathBuf> {
        let words = config.get_script().split_whitespace().filter(|word| !word.starts_with('-'));
        let names = words.filter_map(|word| word.trim_matches(['\'', '"']).rsplit('/').next()?.split('@').next());
        let list_directories = |name: &str| match (name, AgentId::from_name(name)) {
            ("qwen" | "qwen-code", _) => vec![get_directory(config, "QWEN_HOME", ".qwen")],
            ("goose", _) => list_xdg_directories(config, "goose").into(),
            (_, Some(agent @ (AgentId::Gemini | AgentId::Opencode | AgentId::Copilot))) => {
                get_profile(agent).list_state_directories(config)
            }
            _ => Vec::new(),
        };
        names.flat_map(list_directories).collect()
    }

    fn select_account(&self, config: &LaunchConfig, _model: Option<&str>) -> Account {
        Account::new(config, CredentialSource::Environment, msg!("agent-account-command"))
    }

    fn create_signed_out_error(&self) -> AgentError {
        AgentError::CommandSignedOut
    }

    fn get_usage_scope(&self) -> UsageScope {
        UsageScope::Turn
    }

    fn delegates_shell(&self) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use longrun_model::AgentSpec;

    use super::*;

    #[test]
    fn only_the_state_directory_of_a_known_agent_is_writable() {
        for (command, expected) in [
            ("npx -y @qwen-code/qwen-code@0.35.1 --acp", &["/home/dev/.qwen"][..]),
            ("A=1 '/opt/bin/gemini' --acp", &["/home/dev/.gemini"]),
            ("ssh host agent", &[]),
        ] {
            let env = [("HOME", "/home/dev"), ("QWEN_HOME", ""), ("GEMINI_CLI_HOME", "")];
            let env = env.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
            let config = LaunchConfig { agent: AgentSpec::from_acp_command(command), env, ..LaunchConfig::default() };
            let expected: Vec<_> = expected.iter().map(PathBuf::from).collect();
            assert_eq!(CustomProfile.list_state_directories(&config), expected, "{command}");
        }
    }
}
