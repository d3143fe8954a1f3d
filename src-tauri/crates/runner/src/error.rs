//! The errors that callers of this crate can branch on.

use std::path::PathBuf;

use longrun_model::{AgentId, MAX_TASK_COUNT};
use longrun_text::{ErrorKind, Message, UserError, msg};

/// Why a run is refused before any token is spent.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("another runner holds the lock of {path}")]
    AlreadyRunning { path: PathBuf },
    #[error("{run_directory} has no goal.md")]
    GoalMissing { run_directory: PathBuf },
    #[error("the repository of the interrupted run {run_directory} was replaced")]
    RepositoryReplaced { run_directory: PathBuf },
    #[error("the fork at {run_directory} has no workspace")]
    ForkIncomplete { run_directory: PathBuf },
    #[error("the goal has no runnable criterion")]
    NoRunnableCriterion,
    #[error("the goal's level {level} is below the minimum")]
    LevelTooLow { level: u8, advice: Option<Message> },
    #[error("the goal names the unknown agent {name}")]
    UnknownAgent { name: String },
    #[error("{variable_names} would change the account from {previous} to {current}")]
    AccountChanged { previous: Box<Message>, current: Box<Message>, variable_names: String },
    #[error("fallback_agent {agent} is also the run's agent")]
    FallbackIsPrimary { agent: AgentId },
    #[error("fallback_agent is set for an adopted conversation")]
    FallbackInAdoption,
    #[error("fallback_agent is set for a command agent, which reports no usage limit")]
    FallbackForCommand,
    #[error("in_place is set for a run that has a workspace")]
    HasWorkspace,
    #[error("the run is executed by the host {host}")]
    OnHost { host: String },
    #[error("on_done is not pull_request for a tracker's queue")]
    TrackerQueueNeedsPullRequests,
    #[error("parallel is above 1 for a run whose tasks are not a tracker's")]
    ParallelNeedsTracker,
    #[error("{text:?} in `Sandbox access` is not a port, a path or a variable")]
    InvalidSandboxGrant { text: String },
    #[error("port {port} is below 1024, so it cannot be relayed into the sandbox")]
    PrivilegedPort { port: u16 },
    #[error("criteria {criterion_labels} need these lines in the goal: {lines}")]
    SandboxGrantsNeeded { criterion_labels: String, lines: String },
    #[error("the setup command {command} needs the network")]
    SetupNeedsNetwork { command: String, output: String },
    #[error("the setup command {command} failed")]
    SetupFailed { command: String, output: String },
}

impl UserError for StartError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::AlreadyRunning { .. } => ErrorKind::AlreadyRunning,
            _ => ErrorKind::Input,
        }
    }

    fn message(&self) -> Message {
        match self {
            Self::AlreadyRunning { path } => msg!("run-already-running", path = path),
            Self::GoalMissing { run_directory } => msg!("run-no-goal", path = run_directory),
            Self::ForkIncomplete { run_directory } => msg!("history-fork-incomplete", path = run_directory),
            Self::RepositoryReplaced { run_directory } => msg!("run-snapshots-gone", path = run_directory),
            Self::NoRunnableCriterion => msg!("run-nothing-runnable"),
            Self::LevelTooLow { level, advice } => {
                let advice = advice.clone().unwrap_or_else(|| Message::verbatim(""));
                msg!("run-level-too-low", level = *level, raise = advice)
            }
            Self::UnknownAgent { name } => msg!("run-unknown-agent", agent = name),
            Self::AccountChanged { previous, current, variable_names } => msg!(
                "account-changed",
                previous = Message::clone(previous),
                current = Message::clone(current),
                variables = variable_names
            ),
            Self::OnHost { host } => msg!("remote-started-elsewhere", host = host),
            Self::FallbackIsPrimary { agent } => msg!("schedule-fallback-same", agent = agent.get_display_name()),
            Self::FallbackInAdoption => msg!("schedule-fallback-adopted"),
            Self::FallbackForCommand => msg!("schedule-fallback-command"),
            Self::TrackerQueueNeedsPullRequests => msg!("tracker-needs-pull-requests"),
            Self::ParallelNeedsTracker => msg!("tracker-parallel-needs-tracker"),
            Self::HasWorkspace => msg!("workspace-not-in-place"),
            Self::InvalidSandboxGrant { text } => msg!("sandbox-invalid-grant", text = text),
            Self::PrivilegedPort { port } => msg!("sandbox-privileged-port", port = port.to_string()),
            Self::SandboxGrantsNeeded { criterion_labels, lines } => {
                msg!("sandbox-needs", ids = criterion_labels, lines = lines)
            }
            Self::SetupNeedsNetwork { command, output } => {
                msg!("sandbox-setup-offline", command = command, output = output)
            }
            Self::SetupFailed { command, output } => msg!("history-setup-failed", command = command, output = output),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum TaskError {
    #[error("the run has more than {MAX_TASK_COUNT} tasks")]
    TooManyTasks,
    #[error("the task directory {path} does not exist")]
    DirectoryMissing { path: PathBuf },
    #[error("the task's text is empty")]
    EmptyTask,
    #[error("the dependency {number} is not another task of the run")]
    InvalidDependency { number: u32 },
    #[error("task {id} is in progress in a live run")]
    TaskInProgress { id: longrun_model::TaskId },
    #[error("no task has the id or number {name}")]
    UnknownTask { name: String },
}

impl UserError for TaskError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::TooManyTasks => msg!("queue-too-many", most = MAX_TASK_COUNT),
            Self::EmptyTask => msg!("queue-empty-task"),
            Self::InvalidDependency { number } => msg!("queue-invalid-dependency", number = *number),
            Self::TaskInProgress { id } => msg!("queue-task-in-progress", task = id),
            Self::UnknownTask { name } => msg!("queue-no-task", task = name),
            Self::DirectoryMissing { path } => msg!("queue-directory-missing", path = path),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum TemplateError {
    #[error("{slug} is not a valid slug of at most {max_chars} characters")]
    InvalidSlug { slug: String, max_chars: usize },
    #[error("{path} is not a directory")]
    NotADirectory { path: PathBuf },
    #[error("the run directory {path} exists")]
    RunExists { path: PathBuf },
    #[error("rendering the template {name} failed")]
    Render { name: String, source: minijinja::Error },
}

impl UserError for TemplateError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Render { .. } => ErrorKind::Internal,
            _ => ErrorKind::Input,
        }
    }

    fn message(&self) -> Message {
        match self {
            Self::InvalidSlug { slug, max_chars } => msg!("template-bad-slug", slug = slug, limit = *max_chars),
            Self::NotADirectory { path } => msg!("template-no-project", path = path),
            Self::RunExists { path } => msg!("template-run-exists", path = path),
            Self::Render { source, .. } => msg!("common-internal", cause = format!("{self}: {source}")),
        }
    }
}
