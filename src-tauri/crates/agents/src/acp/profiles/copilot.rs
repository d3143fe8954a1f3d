//! GitHub Copilot CLI.

use std::path::{Path, PathBuf};

use longrun_model::AgentId;
use longrun_text::{Result, msg};
use serde_json::Value;

use super::{
    AgentProfile, ChunkKind, Invocation, NpmPackage, SessionPaths, UsageScope, copy_settings_files, get_directory,
    get_home, read_settings,
};
use crate::account::list_environment_keys;
use crate::acp::failure::ProviderFailure;
use crate::json::get_str;
use crate::{Account, AgentError, CredentialSource, LaunchConfig};

const PROVIDER_URL_VARIABLE: &str = "COPILOT_PROVIDER_BASE_URL";

pub struct CopilotProfile;

impl AgentProfile for CopilotProfile {
    fn get_package(&self) -> Option<NpmPackage> {
        Some(NpmPackage { name: "@github/copilot", minimum_version: "1.0.102" })
    }

    fn build_invocation(&self, config: &LaunchConfig, paths: &SessionPaths) -> Result<Invocation> {
        let mut invocation = Invocation::new(&["--acp", "--no-auto-update", "--no-ask-user"]);
        invocation.args.extend(config.model.iter().map(|model| format!("--model={model}").into()));
        invocation.removed_variables = vec!["COPILOT_ALLOW_ALL".to_owned(), "COPILOT_ASSISTED_APPROVAL".to_owned()];
        invocation.needs_keyring = config.credential_source == CredentialSource::Login;
        if let Some(program) = paths.shell_program {
            invocation.set_variable("COPILOT_BASH_PATH", program);
        }
        let mut state_directory = get_state_directory(config);
        if let Some(directory) = paths.ephemeral_directory {
            copy_settings_files(&state_directory, directory)?;
            directory.clone_into(&mut state_directory);
            invocation.set_variable("COPILOT_HOME", directory);
        }
        invocation.log_root = Some(state_directory);
        Ok(invocation)
    }

    /// It unpacks itself into the cache.
    fn list_state_directories(&self, config: &LaunchConfig) -> Vec<PathBuf> {
        let cache_directory = if cfg!(target_os = "macos") {
            get_home(config).join("Library/Caches")
        } else {
            get_directory(config, "XDG_CACHE_HOME", ".cache")
        };
        vec![get_state_directory(config), cache_directory.join("copilot")]
    }

    /// By itself it prefers a token in the environment to its login, although `GH_TOKEN` is usually meant for `gh`.
    fn select_account(&self, config: &LaunchConfig, _model: Option<&str>) -> Account {
        if let Some(url) = config.get_variable(PROVIDER_URL_VARIABLE) {
            let description = msg!("agent-account-provider", provider = crate::gateway::get_host(&url));
            return Account::new(config, CredentialSource::Environment, description);
        }
        let state = read_settings(&get_state_directory(config).join("config.json"));
        let login = ["lastLoggedInUser", "last_logged_in_user"].iter().find_map(|key| state[key]["login"].as_str());
        let (source, description) = match (login, list_environment_keys(config).next()) {
            (None, Some((variable, _))) => {
                (CredentialSource::Environment, msg!("acp-account-github-token", variable = variable))
            }
            (login, _) => {
                (CredentialSource::Login, msg!("agent-account-subscription", who = login.unwrap_or("GitHub Copilot")))
            }
        };
        Account { is_subscription: true, ..Account::new(config, source, description) }
    }

    fn create_signed_out_error(&self) -> AgentError {
        AgentError::SignedOut { agent: AgentId::Copilot, login_command: "copilot login" }
    }

    fn get_usage_scope(&self) -> UsageScope {
        UsageScope::Session
    }

    fn get_key_variables(&self) -> &'static [&'static str] {
        &["COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"]
    }

    fn has_model_argument(&self) -> bool {
        true
    }

    fn classify_chunk(&self, text: &str, _is_thought: bool) -> ChunkKind {
        match text.strip_prefix("Info: ") {
            Some(status) if status.ends_with("Retrying...") => ChunkKind::Retry,
            Some(_) => ChunkKind::Status,
            None => ChunkKind::ModelOutput,
        }
    }

    /// It reports a failed turn as `end_turn`, with the error as the last chunk of the message.
    fn may_be_error(&self, last_chunk: &str) -> bool {
        last_chunk.starts_with("Error: ")
    }

    fn read_failure(&self, log_root: &Path, session_id: &str) -> Option<ProviderFailure> {
        let path = log_root.join("session-state").join(session_id).join("events.jsonl");
        parse_last_failure(&longrun_host::fs::read_optional(&path).ok()??)
    }
}

fn get_state_directory(config: &LaunchConfig) -> PathBuf {
    get_directory(config, "COPILOT_HOME", ".copilot")
}

/// Returns the error in `log` that no prompt or answer follows.
fn parse_last_failure(log: &str) -> Option<ProviderFailure> {
    let mut events = log.lines().rev().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let event = events
        .find(|event| matches!(get_str(&event["type"]), "session.error" | "assistant.message" | "user.message"))?;
    let data = &event["data"];
    (event["type"] == "session.error").then(|| ProviderFailure {
        status: data["statusCode"].as_u64(),
        code: format!("{} {}", get_str(&data["errorType"]), get_str(&data["errorCode"])),
        message: get_str(&data["message"]).to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_error_event_after_the_last_answer_is_a_failure() {
        let error = r#"{"type":"session.error","data":{"errorType":"query","message":"Not found","statusCode":404}}"#;
        let answer = r#"{"type":"assistant.message","data":{"content":"Error: HTTP 401 is what the test expects."}}"#;
        let end = r#"{"type":"assistant.turn_end","data":{}}"#;
        assert_eq!(parse_last_failure(&[answer, error, end].join("\n")).unwrap().status, Some(404));
        assert!(parse_last_failure(&[error, answer, end].join("\n")).is_none());
    }
}
