//! Parses arguments in the syntax of `codex exec`, most of which `codex app-server` accepts only as configuration.

use std::path::{Path, PathBuf};

use longrun_text::Result;
use serde_json::{Value, json};

use crate::json::{get_str, iter_array};
use crate::{AgentError, LaunchConfig};

#[derive(Debug, Default, PartialEq)]
pub struct CodexArgs {
    /// For `codex app-server`.
    pub flags: Vec<String>,
    pub profile: Option<String>,
}

/// Consumes `config.args`. Those that select the model or the sandbox update the fields of `config`.
pub fn parse_arguments(config: &mut LaunchConfig) -> Result<CodexArgs> {
    let mut args = CodexArgs::default();
    let mut words = std::mem::take(&mut config.args).into_iter();
    while let Some(word) = words.next() {
        let (flag, inline_value) = match word.split_once('=') {
            Some((flag, value)) if word.starts_with("--") => (flag, Some(value)),
            _ => word
                .strip_prefix("-c")
                .filter(|value| !value.is_empty())
                .map_or((&*word, None), |value| ("-c", Some(value))),
        };
        let create_error = || AgentError::UnsupportedArgument { argument: word.clone() };
        let mut take_value = || inline_value.map(str::to_owned).or_else(|| words.next()).ok_or_else(create_error);
        match flag {
            "-c" | "--config" => apply_config_override(config, &mut args, take_value()?)?,
            "--enable" | "--disable" => args.flags.extend([flag.to_owned(), take_value()?]),
            "-m" | "--model" => config.model = config.model.take().or(Some(take_value()?)),
            "-p" | "--profile" => args.profile = Some(take_value()?),
            "-s" | "--sandbox" => apply_sandbox_mode(config, &take_value()?)?,
            "--dangerously-bypass-approvals-and-sandbox" | "--yolo" => {
                apply_sandbox_mode(config, "danger-full-access")?
            }
            "--add-dir" => config.sandbox.writable_paths.push(config.working_directory.join(take_value()?)),
            "--search" => apply_config_override(config, &mut args, "web_search=\"live\"".to_owned())?,
            "--local-provider" => {
                apply_config_override(config, &mut args, format!("model_provider={}", json!(take_value()?)))?
            }
            // Longrun answers approvals and reads the output itself.
            "-a" | "--ask-for-approval" | "--color" | "-o" | "--output-last-message" => drop(take_value()?),
            "--full-auto" | "--json" | "--skip-git-repo-check" => {}
            _ => return Err(create_error().into()),
        }
    }
    Ok(args)
}

fn apply_config_override(config: &mut LaunchConfig, args: &mut CodexArgs, assignment: String) -> Result<()> {
    let (key, value) = assignment.split_once('=').unwrap_or((&assignment, ""));
    let value =
        value.trim().parse().map_or_else(|_| json!(value.trim()), |value| from_toml(&toml_edit::Item::Value(value)));
    match key.trim() {
        "sandbox_mode" => return apply_sandbox_mode(config, get_str(&value)),
        "sandbox_workspace_write.network_access" => config.sandbox.allows_network = value == true,
        "sandbox_workspace_write.writable_roots" => {
            config.sandbox.writable_paths.extend(iter_array(&value).map(get_str).map(PathBuf::from))
        }
        _ => {}
    }
    args.flags.extend(["-c".to_owned(), assignment]);
    Ok(())
}

/// A file in the project can restrict the sandbox, but only the user can disable it.
fn apply_sandbox_mode(config: &mut LaunchConfig, mode: &str) -> Result<()> {
    config.sandbox.is_read_only |= mode == "read-only";
    if mode == "danger-full-access" && config.sandbox.is_enabled {
        return Err(AgentError::ArgumentsDisableSandbox.into());
    }
    Ok(())
}

/// Reads the settings of `--profile NAME`.
pub fn read_profile(codex_home: &Path, name: &str) -> Result<Value> {
    let path = codex_home.join(format!("{name}.config.toml"));
    let document: toml_edit::DocumentMut = longrun_host::fs::read_text(&path)?
        .parse()
        .map_err(|source| AgentError::InvalidProfile { path, source: Box::new(source) })?;
    Ok(from_toml(document.as_item()))
}

fn from_toml(item: &toml_edit::Item) -> Value {
    if let Some(table) = item.as_table_like() {
        return table.iter().map(|(key, item)| (key.to_owned(), from_toml(item))).collect();
    }
    match item.clone().into_value() {
        Ok(toml_edit::Value::Array(array)) => array.into_iter().map(|element| from_toml(&element.into())).collect(),
        Ok(toml_edit::Value::String(value)) => json!(value.value()),
        Ok(toml_edit::Value::Integer(value)) => json!(value.value()),
        Ok(toml_edit::Value::Float(value)) => json!(value.value()),
        Ok(toml_edit::Value::Boolean(value)) => json!(value.value()),
        _ => Value::Null,
    }
}

/// Formats a value for `-c`. A JSON string is also a valid TOML string.
pub fn to_toml(value: &Value) -> String {
    let join_parts = |parts: Vec<String>| parts.join(",");
    match value {
        Value::Array(array) => format!("[{}]", join_parts(array.iter().map(to_toml).collect())),
        Value::Object(table) => {
            format!(
                "{{{}}}",
                join_parts(table.iter().map(|(key, value)| format!("{}={}", json!(key), to_toml(value))).collect())
            )
        }
        scalar => scalar.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_text(text: &str) -> Result<(LaunchConfig, CodexArgs)> {
        let args = shlex::split(text).unwrap();
        let mut config = LaunchConfig { args, working_directory: "/p".into(), ..LaunchConfig::default() };
        parse_arguments(&mut config).map(|args| (config, args))
    }

    #[test]
    fn exec_arguments_become_settings() {
        let text = "-c sandbox_workspace_write.network_access=true --model=m --add-dir ../lib --full-auto -p fast";
        let (config, args) = parse_text(text).unwrap();
        assert!(config.sandbox.allows_network);
        assert_eq!(config.model.as_deref(), Some("m"));
        assert_eq!(config.sandbox.writable_paths, [Path::new("/p").join("../lib")]);
        assert_eq!(args.profile.as_deref(), Some("fast"));
        assert_eq!(parse_text("-cmodel_reasoning_effort=high").unwrap().1.flags, ["-c", "model_reasoning_effort=high"]);
    }

    #[test]
    fn rejects_unsupported_arguments_and_those_that_disable_the_sandbox() {
        for text in ["--yolo", "-s danger-full-access", "-c 'sandbox_mode=\"danger-full-access\"'"] {
            let error = parse_text(text).unwrap_err();
            assert!(matches!(error.downcast_ref(), Some(AgentError::ArgumentsDisableSandbox)), "{text}: {error}");
        }
        for text in ["--frobnicate", "--model"] {
            let error = parse_text(text).unwrap_err();
            assert!(matches!(error.downcast_ref(), Some(AgentError::UnsupportedArgument { .. })), "{text}: {error}");
        }
    }

    #[test]
    fn toml_values_round_trip() {
        let value = json!({ "C:\\ação \"x\"": ["a\nb", 3, true, { "k": "v" }] });
        assert_eq!(from_toml(&to_toml(&value).parse::<toml_edit::Value>().unwrap().into()), value);
    }
}
