//! OpenCode.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use longrun_model::AgentId;
use longrun_text::{Message, Result, msg};
use rusqlite::{Connection, OpenFlags};
use serde_json::{Value, json};

use super::{AgentProfile, Invocation, NpmPackage, SessionPaths, UsageScope, list_xdg_directories};
use crate::acp::failure::ProviderFailure;
use crate::json::get_str;
use crate::{Account, AgentError, CredentialSource, LaunchConfig};

const DATABASE_NAME: &str = "opencode.db";
const CONFIG_VARIABLE: &str = "OPENCODE_CONFIG_CONTENT";
const COMMAND_TIMEOUT_VARIABLE: &str = "OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS";

pub struct OpencodeProfile;

impl AgentProfile for OpencodeProfile {
    fn get_package(&self) -> Option<NpmPackage> {
        Some(NpmPackage { name: "opencode-ai", minimum_version: "1.19.6" })
    }

    fn build_invocation(&self, config: &LaunchConfig, paths: &SessionPaths) -> Result<Invocation> {
        // It always starts its HTTP server. The user's settings could put that on every interface, with no password.
        let mut invocation = Invocation::new(&["acp", "--hostname=127.0.0.1", "--port=0", "--mdns=false"]);
        invocation.set_variable("OPENCODE_SERVER_PASSWORD", generate_password());
        let user_settings = config.get_variable(CONFIG_VARIABLE).and_then(|text| serde_json::from_str(&text).ok());
        let mut settings = user_settings.unwrap_or_default();
        merge_settings(&mut settings, build_settings(paths.shell_program));
        invocation.set_variable(CONFIG_VARIABLE, settings.to_string());
        invocation.set_variable("OPENCODE_DISABLE_AUTOUPDATE", "1");
        if config.get_variable(COMMAND_TIMEOUT_VARIABLE).is_none() {
            invocation.set_variable(COMMAND_TIMEOUT_VARIABLE, "900000");
        }
        let [data_directory, ..] = list_xdg_directories(config, "opencode");
        let log_root = paths.ephemeral_directory.map_or(data_directory, Path::to_owned);
        // Its diagnostic log has the text of each command.
        invocation.args.extend(paths.ephemeral_directory.map(|_| "--log-level=ERROR".into()));
        invocation.set_variable("OPENCODE_DB", log_root.join(DATABASE_NAME));
        invocation.log_root = Some(log_root);
        Ok(invocation)
    }

    fn list_state_directories(&self, config: &LaunchConfig) -> Vec<PathBuf> {
        list_xdg_directories(config, "opencode").into()
    }

    /// OpenCode selects the credential by the provider in the model's name.
    fn select_account(&self, config: &LaunchConfig, model: Option<&str>) -> Account {
        let model = model.unwrap_or_default();
        let provider = model.split('/').next().unwrap_or_default();
        let [data_directory, ..] = list_xdg_directories(config, "opencode");
        let is_subscription = super::read_settings(&data_directory.join("auth.json"))[provider]["type"] == "oauth";
        let description = msg!("acp-account-model", provider = provider, model = model);
        Account { is_subscription, ..Account::new(config, CredentialSource::Environment, description) }
    }

    fn create_signed_out_error(&self) -> AgentError {
        AgentError::SignedOut { agent: AgentId::Opencode, login_command: "opencode auth login" }
    }

    fn get_usage_scope(&self) -> UsageScope {
        UsageScope::LastCall
    }

    /// It logs the tokens of a model call after that call's tools, and never if the turn is cancelled first.
    fn ends_turn_on_rejection(&self) -> bool {
        true
    }

    /// Its response has the provider's message, but not the status.
    fn read_failure(&self, log_root: &Path, session_id: &str) -> Option<ProviderFailure> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY;
        let database = Connection::open_with_flags(log_root.join(DATABASE_NAME), flags).ok()?;
        let query = "SELECT data FROM message WHERE session_id = ?1 ORDER BY time_created DESC, id DESC LIMIT 1";
        let text: String = database.query_row(query, [session_id], |row| row.get(0)).ok()?;
        let message: Value = serde_json::from_str(&text).ok()?;
        let error = message.get("error")?;
        let data = &error["data"];
        let status = data["statusCode"].as_u64().or((data["isRetryable"] == true).then_some(503));
        let code = format!("{} {}", get_str(&error["name"]), get_str(&data["responseBody"]));
        Some(ProviderFailure { status, code, message: get_str(&data["message"]).to_owned() })
    }

    fn list_limitations(&self) -> Vec<Message> {
        let agent = AgentId::Opencode.get_display_name();
        vec![msg!("acp-limit-own-rules", agent = agent), msg!("acp-limit-port", agent = agent)]
    }
}

fn build_settings(shell_program: Option<&Path>) -> Value {
    // The last matching rule decides, and a merge keeps the user's order, so "*" alone does not replace the user's rules.
    // A sub-agent's request is never sent, which hangs the turn. The sandbox decides about external directories.
    let permission = json!({
        "*": "ask", "bash": "ask", "edit": "ask", "webfetch": "ask", "websearch": "ask",
        "external_directory": "allow", "todowrite": "allow", "skill": "allow", "doom_loop": "allow",
        "task": "deny", "question": "deny", "plan_enter": "deny",
    });
    let mut settings = json!({
        "permission": permission,
        "default_agent": "build",
        // The call that generates a title is in neither its log nor its response.
        "agent": { "build": { "permission": permission }, "title": { "disable": true } },
        "experimental": { "continue_loop_on_deny": false },
        "share": "disabled",
        "snapshot": false,
    });
    if let Some(program) = shell_program {
        settings["shell"] = program.to_string_lossy().into();
    }
    settings
}

fn merge_settings(settings: &mut Value, overrides: Value) {
    match (settings, overrides) {
        (Value::Object(fields), Value::Object(overrides)) => {
            for (name, value) in overrides {
                merge_settings(fields.entry(name).or_insert(Value::Null), value);
            }
        }
        (settings, overrides) => *settings = overrides,
    }
}

/// Returns 128 bits that depend on the random keys which the system gives to `RandomState`.
fn generate_password() -> String {
    let keys = RandomState::new();
    format!("{:016x}{:016x}", keys.hash_one(0), keys.hash_one(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_inline_settings_keep_their_provider_and_lose_their_allow_rules() {
        let mut settings = json!({ "model": "a/b", "agent": { "build": { "steps": 5, "permission": { "bash": { "git *": "allow" } } } } });
        merge_settings(&mut settings, build_settings(None));
        let build = &settings["agent"]["build"];
        assert_eq!(
            [&settings["model"], &build["steps"], &build["permission"]["bash"]],
            [&json!("a/b"), &json!(5), &json!("ask")]
        );
    }
}
