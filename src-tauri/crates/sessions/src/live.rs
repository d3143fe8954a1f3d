//! Detects the sessions that an agent process currently has open.

use std::path::{Path, PathBuf};

use longrun_host::{Dirs, Lock, fs, process};
use longrun_model::AgentId;
use serde::Deserialize;

/// A running Claude Code process, as recorded in `sessions/<pid>.json`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LiveSession {
    pub pid: u32,
    #[serde(rename = "sessionId")]
    pub session: String,
    #[serde(default)]
    pub cwd: PathBuf,
    #[serde(default)]
    pub status: LiveStatus,
    /// When the status was last written, in Unix milliseconds.
    pub updated_at: Option<i64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LiveStatus {
    Idle,
    /// The agent is waiting for user input.
    Waiting,
    #[default]
    #[serde(other)]
    Busy,
}

/// Lists the Claude Code sessions whose process is alive.
pub fn list_live_claude_sessions(dirs: &Dirs) -> Vec<LiveSession> {
    let files = std::fs::read_dir(dirs.claude.join("sessions")).into_iter().flatten().flatten();
    let sessions = files.filter_map(|file| serde_json::from_str(&fs::read_text(&file.path()).ok()?).ok());
    sessions.filter(|live: &LiveSession| process::is_alive(live.pid)).collect()
}

/// Whether any process has `session` open, whether busy or idle.
pub fn is_session_open(dirs: &Dirs, agent: AgentId, session: &str) -> bool {
    match agent {
        AgentId::Codex => Lock::is_held(&dirs.codex.join("thread-writer-locks").join(format!("{session}.lock"))),
        AgentId::Claude => list_live_claude_sessions(dirs).iter().any(|live| live.session == session),
        AgentId::Copilot => has_live_copilot_lock(&dirs.copilot.join("session-state").join(session)),
        // These agents do not record which sessions they have open.
        AgentId::Gemini | AgentId::Opencode | AgentId::Command | AgentId::Acp => false,
    }
}

/// Copilot CLI creates `inuse.PID.lock` in the directory of a session that it has open.
fn has_live_copilot_lock(directory: &Path) -> bool {
    let parse_pid = |name: &str| name.strip_prefix("inuse.")?.strip_suffix(".lock")?.parse().ok();
    let files = std::fs::read_dir(directory).into_iter().flatten().flatten();
    files.filter_map(|file| parse_pid(file.file_name().to_str()?)).any(process::is_alive)
}
