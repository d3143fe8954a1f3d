//! Selects the session that works on a followed run, and reads its activity from the agent's log.

use longrun_host::Dirs;
use longrun_model::{AgentId, Handover, Run};
use longrun_sessions::{
    LiveStatus, Role, SessionLog, Tail, find_latest_prompt_time, is_session_open, list_live_claude_sessions,
    list_project_logs, redact_secrets,
};
use serde::{Deserialize, Serialize};

const MAX_MESSAGE_CHARACTER_COUNT: usize = 2000;

#[derive(Debug, Clone, Serialize, Deserialize, specta::Type)]
pub struct FollowedSession {
    pub id: String,
    pub agent: AgentId,
    /// See [`Handover::is_session_confirmed`].
    pub is_confirmed: bool,
    pub activity: SessionActivity,
    pub last_message_at: i64,
    pub context: Option<u64>,
    pub window: Option<u64>,
    pub messages: Vec<FollowedMessage>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum SessionActivity {
    Working,
    /// Codex has issued a command. Its log does not say whether that runs or awaits approval.
    CommandPending,
    /// Claude Code shows a permission prompt or a question.
    AwaitingAnswer,
    /// The agent has ended its turn.
    Idle,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct FollowedMessage {
    pub time: i64,
    pub role: Role,
    pub text: String,
}

/// Selects, in order: the confirmed session while it is open and in mid-turn; a session that was given the run after
/// that one's last message; the stored session; and the project's first session since the handover.
pub(super) fn select_session(dirs: &Dirs, run: &Run, handover: &Handover) -> Option<FollowedSession> {
    let mut logs = list_project_logs(dirs, &run.project, handover.since);
    logs.retain(|log| log.parent.is_none());
    let read_log = |log: &SessionLog, is_confirmed| read_session(dirs, log, is_confirmed, handover.since);
    let stored_log = logs.iter().find(|log| Some(&log.session) == handover.session.as_ref());
    let stored = stored_log.and_then(|log| read_log(log, handover.is_session_confirmed));
    let confirmed = stored.as_ref().filter(|session| session.is_confirmed);
    if confirmed.is_some_and(|session| {
        session.activity != SessionActivity::Idle && is_session_open(dirs, session.agent, &session.id)
    }) {
        return stored;
    }
    let min_time = confirmed.map_or(handover.since, |session| session.last_message_at);
    let run_name = run.get_name();
    let find_assignment_time = |log: &SessionLog| {
        let prompt_time = find_latest_prompt_time(&log.file.path, |prompt| is_run_prompt(prompt, &run_name));
        prompt_time.ok().flatten().filter(|time| *time >= min_time)
    };
    let candidates = logs.iter().filter(|log| {
        log.file.get_modified_ms() >= min_time && confirmed.is_none_or(|session| session.id != log.session)
    });
    let assigned = candidates.filter_map(|log| Some((find_assignment_time(log)?, log))).min_by_key(|(time, _)| *time);
    // A session that began after the handover precedes one that was already open.
    let find_first_log = || logs.iter().min_by_key(|log| (log.started < Some(handover.since), log.started));
    assigned.and_then(|(_, log)| read_log(log, true)).or(stored).or_else(|| read_log(find_first_log()?, false))
}

/// Whether `prompt` gives a session the run named `run_name`: it names the run's `goal.md`, or is the `prime` command
/// with no argument or with that name.
fn is_run_prompt(prompt: &str, run_name: &str) -> bool {
    let prime_argument = prompt.strip_prefix("/prime").or_else(|| prompt.strip_prefix("$prime")).map(str::trim);
    prompt.contains(&format!("{run_name}/goal.md"))
        || prime_argument
            .is_some_and(|argument| argument.is_empty() || argument.trim_end_matches('/').ends_with(run_name))
}

/// Reads the messages of `log` from the time `since` on.
fn read_session(dirs: &Dirs, log: &SessionLog, is_confirmed: bool, since: i64) -> Option<FollowedSession> {
    // Not a warning: callers poll this every second, and the log was readable when it was listed.
    let tail =
        Tail::read(&log.file.path).inspect_err(|error| tracing::debug!(%error, "skipping a session log")).ok()?;
    let messages = tail.messages.iter().filter(|message| message.time >= since).map(|message| {
        let text = redact_secrets(&message.text).chars().take(MAX_MESSAGE_CHARACTER_COUNT).collect();
        FollowedMessage { time: message.time, role: message.role, text }
    });
    Some(FollowedSession {
        id: log.session.clone(),
        agent: log.file.agent,
        is_confirmed,
        activity: detect_activity(dirs, log, &tail),
        last_message_at: tail.messages.back().map_or(since, |message| message.time),
        context: tail.context,
        window: tail.window,
        messages: messages.collect(),
    })
}

/// Claude Code's published status takes precedence, because its log shows neither a prompt nor the evaluation of a goal.
fn detect_activity(dirs: &Dirs, log: &SessionLog, tail: &Tail) -> SessionActivity {
    let mut live_sessions = list_live_claude_sessions(dirs).into_iter();
    let live_session = live_sessions.find(|live| live.session == log.session);
    let ends_with_command = tail.messages.back().is_some_and(|message| message.role == Role::Tool);
    match live_session.map(|live| (live.status, live.updated_at)) {
        Some((LiveStatus::Waiting, _)) => SessionActivity::AwaitingAnswer,
        Some((LiveStatus::Busy, Some(_))) => SessionActivity::Working,
        Some((LiveStatus::Idle, _)) => SessionActivity::Idle,
        _ if tail.idle => SessionActivity::Idle,
        _ if ends_with_command && log.file.agent == AgentId::Codex => SessionActivity::CommandPending,
        _ => SessionActivity::Working,
    }
}

#[cfg(test)]
mod tests {
    use super::is_run_prompt;

    #[test]
    fn only_the_goal_file_or_the_prime_command_assigns_a_run() {
        for (prompt, expected) in [
            ("/goal Reach the goal in longrun/2027-sum/goal.md.", true),
            ("/prime", true),
            ("$prime longrun/2027-sum/", true),
            ("/prime longrun/2027-other", false),
            ("/goal Reach the goal in longrun/2027-sum-2/goal.md.", false),
            ("How is 2027-sum going?", false),
        ] {
            assert_eq!(is_run_prompt(prompt, "2027-sum"), expected, "{prompt}");
        }
    }
}
