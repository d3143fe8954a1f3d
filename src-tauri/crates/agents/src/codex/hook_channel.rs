//! [`HookChannel`]: requests and responses between Codex's hook and the runner, as files in a private directory.
//!
//! Hooks run outside the sandbox and the directory is hidden from it, so no command can write a response. The runner
//! holds a lock there, through which a waiting hook detects its exit. No socket or port is used.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use serde_json::Value;

use crate::session_files::SessionTempDirectories;

/// The hidden subcommand of `longrun` that calls [`run_gate_hook`].
pub const GATE_HOOK_SUBCOMMAND: &str = "gate-hook";

pub struct HookChannel {
    /// The session's private directory.
    pub directory: PathBuf,
}

/// The file in which a hook waits for its response.
pub struct ResponsePath(PathBuf);

impl HookChannel {
    /// Removes one pending request, and returns its payload.
    pub fn take_request(&self) -> Option<(ResponsePath, Value)> {
        let paths = fs::read_dir(&self.directory).ok()?.flatten().map(|entry| entry.path());
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "asked")).find_map(|path| {
            let payload = fs::read(&path).ok()?;
            fs::remove_file(&path).ok()?;
            Some((ResponsePath(path.with_extension("answered")), serde_json::from_slice(&payload).unwrap_or_default()))
        })
    }
}

impl ResponsePath {
    pub fn write_response(&self, response: &Value) {
        // On a full disk the hook keeps waiting, so the call is not executed.
        let _ = write_message(&self.0, response.to_string().as_bytes());
    }
}

/// Writes atomically, but without a flush: a message is useless after a crash.
fn write_message(path: &Path, contents: &[u8]) -> std::io::Result<()> {
    let temp_path = path.with_extension("draft");
    fs::write(&temp_path, contents).and_then(|()| fs::rename(temp_path, path))
}

/// What the hook program must do.
#[derive(Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HookResponse {
    /// Print this on standard output and exit 0.
    Proceed(String),
    /// Print this on standard error and exit 2, which Codex treats as a denial whatever a login shell also prints.
    Block(String),
}

/// Runs in the hook process: sends `payload` to the runner and waits for its response. Any failure blocks the call.
pub fn run_gate_hook(channel_directory: &Path, mut payload: impl Read) -> HookResponse {
    let response = exchange_messages(channel_directory, &mut payload)
        .and_then(|response| serde_json::from_slice::<Value>(&response).ok());
    match response {
        None => HookResponse::Block("Longrun is not supervising this conversation any more. Stop working.".to_owned()),
        Some(response) => match response["hookSpecificOutput"]["permissionDecisionReason"].as_str() {
            Some(reason) => HookResponse::Block(reason.to_owned()),
            None => HookResponse::Proceed(response.to_string()),
        },
    }
}

fn exchange_messages(channel_directory: &Path, payload: &mut impl Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    payload.read_to_end(&mut bytes).ok()?;
    let request_path =
        channel_directory.join(format!("{}-{}.asked", std::process::id(), UNIX_EPOCH.elapsed().ok()?.as_nanos()));
    let response_path = request_path.with_extension("answered");
    write_message(&request_path, &bytes).ok()?;
    for poll_count in 0_u64.. {
        if let Ok(response) = fs::read(&response_path) {
            return fs::remove_file(response_path).ok().map(|()| response);
        } else if !SessionTempDirectories::is_in_use(channel_directory) {
            break;
        }
        std::thread::sleep(Duration::from_millis((1 + poll_count / 20).min(25)));
    }
    None
}

#[cfg(test)]
mod tests {
    use longrun_testkit::wait_until;
    use serde_json::json;

    use super::*;

    fn run_hook_against(
        runner: impl FnOnce(SessionTempDirectories, ResponsePath) -> Option<SessionTempDirectories>,
    ) -> HookResponse {
        let state_directory = tempfile::tempdir().unwrap();
        let directories = SessionTempDirectories::create(state_directory.path()).unwrap();
        let path = directories.private_directory.clone();
        let channel = HookChannel { directory: path.clone() };
        let hook = std::thread::spawn(move || run_gate_hook(&path, &br#"{"tool_name":"Bash"}"#[..]));
        let (response_path, payload) = wait_until("the hook request", || channel.take_request());
        assert_eq!(payload, json!({ "tool_name": "Bash" }));
        let _directories = runner(directories, response_path);
        hook.join().unwrap()
    }

    #[test]
    fn delivers_the_response_and_fails_closed() {
        let run_with_response = |response: Value| {
            run_hook_against(move |directories, response_path| {
                response_path.write_response(&response);
                Some(directories)
            })
        };
        assert_eq!(run_with_response(json!({})), HookResponse::Proceed("{}".into()));
        assert_eq!(run_with_response(crate::hooks::create_deny_response("No.")), HookResponse::Block("No.".into()));
        assert!(matches!(run_hook_against(|_, _| None), HookResponse::Block(_)));
    }
}
