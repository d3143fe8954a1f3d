//! The files and environment variables that hold the user's credentials.

use std::path::PathBuf;

use crate::Dirs;

/// Paths relative to the home directory.
const CREDENTIAL_PATHS: &str = ".ssh .gnupg .aws .azure .kube .oci .password-store .netrc .git-credentials .pgpass \
    .my.cnf .pypirc .vault-token .docker/config.json .cargo/credentials .cargo/credentials.toml .gem/credentials \
    .terraform.d/credentials.tfrc.json .pulumi/credentials.json .fly .gemini .copilot .mozilla .Xauthority \
    .cache/huggingface/token .cache/huggingface/stored_tokens .local/share/keyrings .local/share/kwalletd \
    .local/share/opencode/auth.json .local/share/com.vercel.cli Library/Keychains Library/Cookies";
/// Paths relative to `XDG_CONFIG_HOME`.
const CONFIG_CREDENTIAL_PATHS: &str = "gh glab-cli hub gcloud doctl op rclone stripe netlify .wrangler github-copilot \
    git/credentials sops containers/auth.json composer/auth.json pypoetry/auth.toml google-chrome chromium";
/// Settings that builds need. They are credentials only if they contain one of `SECRET_SETTING_WORDS`.
const SETTINGS_PATHS: &str = ".npmrc .yarnrc.yml .m2/settings.xml .gradle/gradle.properties .nuget/NuGet/NuGet.Config";
const SECRET_SETTING_WORDS: [&str; 4] = ["_auth", "token", "password", "secret"];

/// The words, between underscores, that mark a variable as secret.
const SECRET_VARIABLE_WORDS: &str = "TOKEN SECRET SECRETS PASSWORD PASSWD PASS PASSPHRASE PGPASSWORD KEY APIKEY CREDENTIAL CREDENTIALS AUTH PAT WEBHOOK";
/// Variables that locate an agent or a session which acts with the user's credentials, or that embed one.
const SESSION_VARIABLES: [&str; 6] =
    ["GPG_AGENT_INFO", "DBUS_SESSION_BUS_ADDRESS", "GIT_ASKPASS", "SSH_ASKPASS", "BW_SESSION", "MYSQL_PWD"];

/// Lists the paths to hide from a check. Some may not exist.
pub fn list_credential_paths(dirs: &Dirs) -> Vec<PathBuf> {
    let config_home = std::env::var_os("XDG_CONFIG_HOME").map_or_else(|| dirs.home.join(".config"), PathBuf::from);
    let has_secret = |path: &PathBuf| {
        let text = crate::fs::read_optional(path).ok().flatten().unwrap_or_default().to_lowercase();
        SECRET_SETTING_WORDS.iter().any(|word| text.contains(word))
    };
    let mut paths = vec![dirs.codex.clone(), dirs.claude.clone(), dirs.claude_state.clone()];
    paths.extend(CREDENTIAL_PATHS.split_whitespace().map(|path| dirs.home.join(path)));
    paths.extend(CONFIG_CREDENTIAL_PATHS.split_whitespace().map(|path| config_home.join(path)));
    paths.extend(SETTINGS_PATHS.split_whitespace().map(|path| dirs.home.join(path)).filter(has_secret));
    paths
}

pub fn is_secret_variable(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let is_secret_word = |word: &str| SECRET_VARIABLE_WORDS.split(' ').any(|secret_word| secret_word == word);
    // Git fails if `GIT_CONFIG_COUNT` counts a `GIT_CONFIG_KEY_0` that is missing.
    SESSION_VARIABLES.contains(&&*name) || (name.split('_').any(is_secret_word) && !name.starts_with("GIT_CONFIG_KEY_"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_is_secret_if_a_whole_word_of_its_name_says_so() {
        for name in ["GH_TOKEN", "OPENAI_API_KEY", "AWS_SECRET_ACCESS_KEY", "SSH_AUTH_SOCK", "npm_config__auth"] {
            assert!(is_secret_variable(name), "{name}");
        }
        for name in ["PATH", "TOKENIZERS_PARALLELISM", "GIT_AUTHOR_NAME", "GIT_CONFIG_KEY_0", "KEYBOARD", "PWD"] {
            assert!(!is_secret_variable(name), "{name}");
        }
    }

    #[test]
    fn registry_settings_are_hidden_only_if_they_hold_a_secret() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join(".npmrc");
        for (text, expected) in [("registry=https://mirror.test", false), ("//mirror.test/:_authToken=1", true)] {
            std::fs::write(&path, text).unwrap();
            assert_eq!(list_credential_paths(&Dirs::from_home(directory.path())).contains(&path), expected, "{text}");
        }
    }
}
