//! The shared files that configure tools, of which only some keys affect a check.

use std::sync::LazyLock;

use regex::Regex;

use crate::arguments::list_option_values;
use crate::{Ecosystem, Tool};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ConfigFormat {
    Json,
    Toml,
    /// The keys are the `[sections]` of an INI file.
    IniSections,
    /// The keys are the names in `name=value` lines.
    Settings,
}

/// Some keys of a file. In JSON and TOML, `/` separates the levels of a key.
#[derive(Debug, Clone, Copy)]
pub struct ConfigKeys {
    /// Relative to a directory that the tool searches.
    pub file: &'static str,
    pub format: ConfigFormat,
    pub keys: &'static [&'static str],
}

const fn select_keys(file: &'static str, format: ConfigFormat, keys: &'static [&'static str]) -> ConfigKeys {
    ConfigKeys { file, format, keys }
}

/// The settings that change how a package script runs.
pub const NPMRC_KEYS: ConfigKeys =
    select_keys(".npmrc", ConfigFormat::Settings, &["script-shell", "node-options", "ignore-scripts", "if-present"]);

const CARGO_CONFIG_TABLES: &[&str] = &["alias", "build", "env", "profile", "target", "unstable"];
/// The settings that can replace the compiler or the test executable. Cargo searches every ancestor directory for them.
pub const CARGO_CONFIG_KEYS: [ConfigKeys; 4] = [
    select_keys(".cargo/config.toml", ConfigFormat::Toml, CARGO_CONFIG_TABLES),
    select_keys(".cargo/config", ConfigFormat::Toml, CARGO_CONFIG_TABLES),
    select_keys("rust-toolchain.toml", ConfigFormat::Toml, &["toolchain/path"]),
    select_keys("rust-toolchain", ConfigFormat::Toml, &["toolchain/path"]),
];

/// Modules that every Python process imports at startup.
pub const PYTHON_STARTUP_HOOKS: &[&str] = &["sitecustomize.py", "usercustomize.py"];

/// The options whose value is a configuration file or a preloaded module.
const CONFIG_FILE_OPTIONS: &[&str] = &["-c", "--config", "--config-file", "--require", "--import", "--setupFiles"];
const VITE_CONFIG_FILES: &[&str] = &["vite.config.js", "vite.config.mjs", "vite.config.ts", "vite.config.mts"];

static SETUP_FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)[\w./-]*(test|jest)[\w./-]*setup[\w./-]*|[\w./-]*setup[\w./-]*test[\w./-]*").unwrap()
});

/// Returns the configuration files and preloaded modules that a tool's `args` name.
pub fn list_config_arguments(args: &[String]) -> impl Iterator<Item = &str> {
    list_option_values(args, |option| CONFIG_FILE_OPTIONS.contains(&option))
}

impl Tool {
    /// Returns the keys that configure it in the manifests of its ecosystem.
    pub fn list_manifest_keys(&self) -> Vec<ConfigKeys> {
        match self.ecosystem {
            Ecosystem::Python => vec![
                select_keys("pyproject.toml", ConfigFormat::Toml, self.manifest_keys),
                select_keys("setup.cfg", ConfigFormat::IniSections, self.ini_sections),
                select_keys("tox.ini", ConfigFormat::IniSections, self.ini_sections),
            ],
            Ecosystem::Node => vec![select_keys("package.json", ConfigFormat::Json, self.manifest_keys)],
            Ecosystem::Rust => vec![select_keys("Cargo.toml", ConfigFormat::Toml, self.manifest_keys)],
            Ecosystem::Go | Ecosystem::Other => Vec::new(),
        }
    }

    /// For a Node test runner, returns the setup files that its configuration names, and each Vite configuration that
    /// is absent or has a `test` section. `read_file` and the results use paths relative to the working directory;
    /// `config_text` is the text of the runner's own configuration files.
    pub fn list_setup_files(&self, config_text: &str, read_file: impl Fn(&str) -> Option<String>) -> Vec<String> {
        if self.ecosystem != Ecosystem::Node || !self.is_test_runner {
            return Vec::new();
        }
        let configures_tests =
            |file: &&str| self.name == "vitest" && read_file(file).is_none_or(|text| text.contains("test:"));
        let vite_configs: Vec<&str> = VITE_CONFIG_FILES.iter().copied().filter(configures_tests).collect();
        let shared_texts = vite_configs.iter().copied().chain(["package.json"]).filter_map(&read_file);
        let text: String = [config_text.to_owned()].into_iter().chain(shared_texts).collect();
        let named_files =
            SETUP_FILE.find_iter(&text).map(|name| name.as_str()).filter(|file| read_file(file).is_some());
        vite_configs.into_iter().chain(named_files).map(str::to_owned).collect()
    }
}
