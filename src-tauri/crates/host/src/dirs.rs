//! [`Dirs`]: the user's directories. The command line and the app discover them once and pass them down.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;
use longrun_text::{Error, Result, msg};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dirs {
    pub home: PathBuf,
    /// Longrun's own data. It may not exist yet.
    pub data: PathBuf,
    /// Codex's settings and logs.
    pub codex: PathBuf,
    /// Claude Code's settings and logs.
    pub claude: PathBuf,
    /// Claude Code's `.claude.json`, which by default is a sibling of its configuration directory.
    pub claude_state: PathBuf,
    /// Gemini CLI's settings and logs.
    pub gemini: PathBuf,
    /// OpenCode's data, which follows the XDG layout on every system.
    pub opencode: PathBuf,
    /// Copilot CLI's settings and logs.
    pub copilot: PathBuf,
    /// The data directory of the claude-mem plugin, which exists only if that is installed.
    pub claude_mem: PathBuf,
    /// The directory whose files the system runs when the user logs in.
    pub login_entries: PathBuf,
}

impl Dirs {
    pub fn discover() -> Result<Self> {
        let create_error = || Error::input(msg!("common-no-home"));
        let home = std::env::home_dir().ok_or_else(create_error)?;
        let project_directories = ProjectDirs::from("", "", "longrun").ok_or_else(create_error)?;
        let read_path_variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        Ok(Self {
            data: read_path_variable("LONGRUN_DATA")
                .filter(|path| path.is_absolute())
                .unwrap_or_else(|| project_directories.data_local_dir().to_owned()),
            codex: read_path_variable("CODEX_HOME").unwrap_or_else(|| home.join(".codex")),
            claude: read_path_variable("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.join(".claude")),
            claude_state: read_path_variable("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.clone()).join(".claude.json"),
            gemini: read_path_variable("GEMINI_CLI_HOME").unwrap_or_else(|| home.clone()).join(".gemini"),
            opencode: read_path_variable("XDG_DATA_HOME").unwrap_or_else(|| home.join(".local/share")).join("opencode"),
            copilot: read_path_variable("COPILOT_HOME").unwrap_or_else(|| home.join(".copilot")),
            // The first variable is the execucao-longa kit's, and the second is claude-mem's own.
            claude_mem: read_path_variable("CLAUDE_MEM_DIR")
                .or_else(|| read_path_variable("CLAUDE_MEM_DATA_DIR"))
                .unwrap_or_else(|| home.join(".claude-mem")),
            login_entries: if cfg!(windows) {
                let roaming_directory = read_path_variable("APPDATA").unwrap_or_else(|| home.join("AppData/Roaming"));
                roaming_directory.join("Microsoft/Windows/Start Menu/Programs/Startup")
            } else if cfg!(target_os = "macos") {
                home.join("Library/LaunchAgents")
            } else {
                read_path_variable("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config")).join("autostart")
            },
            home,
        })
    }

    /// Returns the default Linux layout under `home`, without reading the environment.
    pub fn from_home(home: impl Into<PathBuf>) -> Self {
        let home = home.into();
        Self {
            data: home.join(".local/share/longrun"),
            codex: home.join(".codex"),
            claude: home.join(".claude"),
            claude_state: home.join(".claude.json"),
            gemini: home.join(".gemini"),
            opencode: home.join(".local/share/opencode"),
            copilot: home.join(".copilot"),
            claude_mem: home.join(".claude-mem"),
            login_entries: home.join(".config/autostart"),
            home,
        }
    }

    /// Replaces a leading `~` component of `path` with the home directory.
    pub fn expand_home(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        path.strip_prefix("~").map_or_else(|_| path.to_owned(), |relative_path| self.home.join(relative_path))
    }
}
