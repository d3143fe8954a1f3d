//! Gemini CLI.

use std::path::{Path, PathBuf};

use longrun_model::AgentId;
use longrun_text::{Message, Result, msg};

use super::{
    AgentProfile, ChunkKind, Invocation, NpmPackage, SessionPaths, UsageScope, copy_settings_files, get_directory,
    read_settings,
};
use crate::account::list_environment_keys;
use crate::json::get_str;
use crate::{Account, AgentError, CredentialSource, LaunchConfig};

/// Without `argsPattern`, a command that Gemini CLI considers safe is not asked about. The denied tools wait for the
/// user, change the approval mode, or start a sub-agent, whose calls are never asked about.
const ADMIN_POLICY: &str = r#"[[rule]]
toolName = "*"
argsPattern = ".*"
decision = "ask_user"
priority = 998

[[rule]]
toolName = ["ask_user", "enter_plan_mode", "invoke_agent"]
decision = "deny"
priority = 999
"#;

const SYSTEM_POLICY_DIRECTORY: &str = if cfg!(windows) {
    r"C:\ProgramData\gemini-cli\policies"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/GeminiCli/policies"
} else {
    "/etc/gemini-cli/policies"
};

pub struct GeminiProfile;

impl AgentProfile for GeminiProfile {
    fn get_package(&self) -> Option<NpmPackage> {
        Some(NpmPackage { name: "@google/gemini-cli", minimum_version: "0.72.0" })
    }

    fn build_invocation(&self, config: &LaunchConfig, paths: &SessionPaths) -> Result<Invocation> {
        let policy_path = paths.settings_directory.join("policy.toml");
        longrun_host::fs::write(&policy_path, ADMIN_POLICY)?;
        let mut invocation =
            Invocation::new(&["--acp", "--skip-trust", "--approval-mode", "default", "--admin-policy"]);
        invocation.args.push(policy_path.into());
        invocation.args.extend(config.model.iter().map(|model| format!("--model={model}").into()));
        // It would start itself again, for a larger heap or in a container.
        invocation.set_variable("GEMINI_CLI_NO_RELAUNCH", "true");
        invocation.set_variable("GEMINI_SANDBOX", "false");
        invocation.set_variable("NO_BROWSER", "true");
        // It has no setting for the shell, and looks `bash` up in `PATH`.
        if let Some(directory) = paths.shell_program.and_then(Path::parent) {
            let path = config.get_variable("PATH").unwrap_or_default();
            invocation.set_variable("PATH", format!("{}:{path}", directory.display()));
        }
        let mut state_directory = get_state_directory(config);
        if let Some(home) = paths.ephemeral_directory {
            copy_settings_files(&state_directory, &home.join(".gemini"))?;
            state_directory = home.join(".gemini");
            invocation.set_variable("GEMINI_CLI_HOME", home);
        }
        invocation.log_root = Some(state_directory);
        Ok(invocation)
    }

    fn list_state_directories(&self, config: &LaunchConfig) -> Vec<PathBuf> {
        vec![get_state_directory(config)]
    }

    /// The method in the settings decides. Without one, Gemini CLI uses a key.
    fn select_account(&self, config: &LaunchConfig, _model: Option<&str>) -> Account {
        let settings = read_settings(&get_state_directory(config).join("settings.json"));
        let method = get_str(&settings["security"]["auth"]["selectedType"]);
        let host = config.get_variable("GOOGLE_GEMINI_BASE_URL").map(|url| crate::gateway::get_host(&url).to_owned());
        let description = match (method, list_environment_keys(config).next(), host) {
            ("oauth-personal", ..) => {
                let description = msg!("agent-account-subscription", who = "Google");
                return Account { is_subscription: true, ..Account::new(config, CredentialSource::Login, description) };
            }
            ("vertex-ai" | "compute-default-credentials" | "cloud-shell", ..) => {
                msg!("agent-account-provider", provider = "Google Cloud")
            }
            (_, Some((variable, _)), Some(host)) => {
                msg!("agent-account-gateway-variable", host = host, variable = variable)
            }
            (_, Some((variable, _)), None) => msg!("agent-account-variable", variable = variable),
            (_, None, _) => msg!("agent-account-own-key", agent = AgentId::Gemini.get_display_name()),
        };
        Account::new(config, CredentialSource::Environment, description)
    }

    fn create_signed_out_error(&self) -> AgentError {
        AgentError::SignedOut { agent: AgentId::Gemini, login_command: "gemini" }
    }

    fn get_usage_scope(&self) -> UsageScope {
        UsageScope::Turn
    }

    fn get_key_variables(&self) -> &'static [&'static str] {
        &["GEMINI_API_KEY", "GOOGLE_API_KEY"]
    }

    /// The shell tool wraps each command in a script that records its background processes.
    fn is_tool_script(&self, script: &str) -> bool {
        script.contains("_bgpids_file=")
    }

    fn wraps_commands(&self) -> bool {
        true
    }

    fn has_model_argument(&self) -> bool {
        true
    }

    fn exits_on_closed_stdin(&self) -> bool {
        false
    }

    fn check_gates(&self) -> Result<()> {
        require_no_system_policy(Path::new(SYSTEM_POLICY_DIRECTORY))
    }

    fn classify_chunk(&self, text: &str, is_thought: bool) -> ChunkKind {
        if is_thought && (text.starts_with("[Retry ") || text.starts_with("_[Stream interrupted")) {
            ChunkKind::Retry
        } else if text.starts_with("[MODE_UPDATE] ") {
            ChunkKind::Status
        } else {
            ChunkKind::ModelOutput
        }
    }

    fn list_limitations(&self) -> Vec<Message> {
        vec![msg!("acp-limit-own-rules", agent = AgentId::Gemini.get_display_name())]
    }
}

fn get_state_directory(config: &LaunchConfig) -> PathBuf {
    get_directory(config, "GEMINI_CLI_HOME", "").join(".gemini")
}

/// Gemini CLI ignores `--admin-policy` if `directory` has a policy file.
fn require_no_system_policy(directory: &Path) -> Result<()> {
    let mut paths = std::fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
    match paths.find(|path| path.extension().is_some_and(|extension| extension == "toml")) {
        Some(path) => Err(AgentError::PolicyOverridden { agent: AgentId::Gemini, path }.into()),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_policy_refuses_the_start() {
        let directory = tempfile::tempdir().unwrap();
        std::fs::write(directory.path().join("README"), "").unwrap();
        require_no_system_policy(directory.path()).unwrap();
        std::fs::write(directory.path().join("company.toml"), "").unwrap();
        let error = require_no_system_policy(directory.path()).unwrap_err();
        assert!(error.to_string().contains("company.toml"), "{error}");
    }

    #[test]
    fn a_google_login_pays_before_a_key_in_the_environment() {
        let home = tempfile::tempdir().unwrap();
        let env =
            [("GEMINI_CLI_HOME", home.path().to_str().unwrap()), ("GEMINI_API_KEY", "key"), ("GOOGLE_API_KEY", "")];
        let env = env.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        let config = LaunchConfig { agent: AgentId::Gemini.into(), env, ..LaunchConfig::default() };
        let account = GeminiProfile.select_account(&config, None);
        assert_eq!((account.credential_source, account.is_subscription), (CredentialSource::Environment, false));

        let settings = "// comment\n{\"security\": {\"auth\": {\"selectedType\": \"oauth-personal\"}}}";
        longrun_host::fs::write(&home.path().join(".gemini/settings.json"), settings).unwrap();
        let account = GeminiProfile.select_account(&config, None);
        assert_eq!((account.is_subscription, account.withheld_variables), (true, vec!["GEMINI_API_KEY".to_owned()]));
    }
}
