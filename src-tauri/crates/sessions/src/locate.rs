//! Locates log files in the agents' directories, in Longrun's archive and in the execucao-longa kit's archive.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use longrun_host::Dirs;
use longrun_model::AgentId;

use crate::log::{self, gemini};
use crate::opencode_database;

/// The stem of the file in which Claude Code records a session's summarisation calls.
pub(crate) const AUXILIARY_CALLS_STEM: &str = "calls";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LogFile {
    pub path: PathBuf,
    pub agent: AgentId,
    pub bytes: u64,
    pub modified: SystemTime,
    /// Whether the file is in an archive, from which its agent cannot resume it.
    pub archived: bool,
    /// An identifier that does not change when the log is moved or compressed.
    pub(crate) identity: String,
}

impl LogFile {
    pub fn get_modified_ms(&self) -> i64 {
        self.modified.duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_millis() as i64)
    }

    fn belongs_to_session(&self, id: &str) -> bool {
        let prefix = get_log_stem(&self.path).strip_suffix(id);
        !id.is_empty()
            && prefix.is_some_and(|prefix| prefix.is_empty() || prefix.starts_with("rollout-") && prefix.ends_with('-'))
    }
}

/// A directory that contains the logs of one agent, or OpenCode's database.
pub(crate) struct LogRoot {
    pub agent: AgentId,
    pub directory: PathBuf,
    /// For an archive, the agent's directory whose layout it mirrors.
    pub mirrored_directory: Option<PathBuf>,
}

/// Lists every directory that can contain logs. The agents' directories precede the archives.
pub(crate) fn list_log_roots(dirs: &Dirs) -> Vec<LogRoot> {
    let kit_archive_directory = dirs.home.join(".local/share/execucao-longa/arquivo");
    let archive_directory = dirs.data.join("archive");
    let codex = dirs.codex.join("sessions");
    let claude = dirs.claude.join("projects");
    let codex_archived = dirs.codex.join("archived_sessions");
    let gemini = dirs.gemini.join("tmp");
    let opencode = get_opencode_database_path(dirs);
    let copilot = dirs.copilot.join("session-state");
    let create_root = |agent, directory: &Path, mirrored_directory: Option<&Path>| LogRoot {
        agent,
        directory: directory.to_owned(),
        mirrored_directory: mirrored_directory.map(Path::to_owned),
    };
    vec![
        create_root(AgentId::Codex, &codex, None),
        create_root(AgentId::Codex, &codex_archived, None),
        create_root(AgentId::Claude, &claude, None),
        create_root(AgentId::Gemini, &gemini, None),
        create_root(AgentId::Opencode, &opencode, None),
        create_root(AgentId::Copilot, &copilot, None),
        create_root(AgentId::Codex, &archive_directory.join("codex").join("sessions"), Some(&codex)),
        create_root(AgentId::Codex, &archive_directory.join("codex").join("archived_sessions"), Some(&codex_archived)),
        create_root(AgentId::Claude, &archive_directory.join("claude").join("projects"), Some(&claude)),
        create_root(AgentId::Gemini, &archive_directory.join("gemini").join("tmp"), Some(&gemini)),
        create_root(AgentId::Opencode, &archive_directory.join("opencode").join("sessions"), Some(&opencode)),
        create_root(AgentId::Copilot, &archive_directory.join("copilot").join("session-state"), Some(&copilot)),
        create_root(AgentId::Codex, &kit_archive_directory.join("codex"), Some(&codex)),
        create_root(AgentId::Claude, &kit_archive_directory.join("claude"), Some(&claude)),
    ]
}

pub(crate) fn get_opencode_database_path(dirs: &Dirs) -> PathBuf {
    dirs.opencode.join(opencode_database::DATABASE_FILE_NAME)
}

/// Whether the log at `path` exists, as a file or as a session in OpenCode's database.
pub(crate) fn log_exists(path: &Path) -> bool {
    let has_session = |(database, session)| opencode_database::has_session(database, session);
    path.exists() || opencode_database::split_session_path(path).is_some_and(has_session)
}

/// Returns the file name of `path` without `.jsonl` and any later extension.
pub(crate) fn get_log_stem(path: &Path) -> &str {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    name.split_once(".jsonl").map_or(name, |(stem, _)| stem)
}

pub(crate) fn is_subagent_name(stem: &str) -> bool {
    stem.starts_with("agent-") || stem == AUXILIARY_CALLS_STEM
}

fn strip_compression_suffix(name: &str) -> &str {
    name.strip_suffix(".zst").or_else(|| name.strip_suffix(".gz")).unwrap_or(name)
}

fn is_log_name(path: &Path) -> bool {
    let name = strip_compression_suffix(path.file_name().and_then(|name| name.to_str()).unwrap_or_default());
    name.ends_with(".jsonl") && name != "journal.jsonl" || name == "calls.jsonl.record"
}

/// Yields the files below `directory` that have the name of a log.
pub(crate) fn walk_log_files(directory: &Path) -> impl Iterator<Item = walkdir::DirEntry> + use<> {
    let entries = walkdir::WalkDir::new(directory).follow_links(true).into_iter().filter_map(Result::ok);
    entries.filter(|entry| entry.file_type().is_file() && is_log_name(entry.path()))
}

impl LogRoot {
    pub fn is_database(&self) -> bool {
        self.agent == AgentId::Opencode && self.mirrored_directory.is_none()
    }

    pub fn list_logs(&self, is_included: impl Fn(&Path) -> bool) -> Vec<LogFile> {
        if self.is_database() {
            let sessions = opencode_database::list_sessions(&self.directory).into_iter();
            let included_sessions = sessions.filter(|entry| is_included(&entry.path));
            return included_sessions
                .filter_map(|entry| self.describe_log(entry.path, entry.message_bytes, entry.modified))
                .collect();
        }
        let describe_file = |entry: walkdir::DirEntry| {
            let metadata = entry.metadata().ok()?;
            self.describe_log(entry.into_path(), metadata.len(), metadata.modified().ok()?)
        };
        let files =
            walk_log_files(&self.directory).filter(|entry| self.is_session_log(entry) && is_included(entry.path()));
        files.filter_map(describe_file).collect()
    }

    /// Gemini CLI and Copilot CLI also store tool output and an agent's own files below their roots.
    fn is_session_log(&self, entry: &walkdir::DirEntry) -> bool {
        match self.agent {
            AgentId::Gemini => gemini::get_project_marker_path(entry.path()).is_some(),
            AgentId::Copilot => entry.depth() == 2 && get_log_stem(entry.path()) == "events",
            _ => true,
        }
    }

    fn describe_log(&self, path: PathBuf, bytes: u64, modified: SystemTime) -> Option<LogFile> {
        let relative_path = path.strip_prefix(&self.directory).ok()?.to_string_lossy();
        let name = get_log_stem(&path);
        let identity = if name.starts_with("rollout-") { name } else { strip_compression_suffix(&relative_path) };
        let identity = format!("{}:{identity}", self.agent);
        Some(LogFile {
            identity,
            agent: self.agent,
            bytes,
            modified,
            archived: self.mirrored_directory.is_some(),
            path,
        })
    }
}

/// Lists every log file. A log that is being moved or compressed can appear twice.
pub(crate) fn list_log_copies(dirs: &Dirs) -> Vec<LogFile> {
    list_log_roots(dirs).iter().flat_map(|root| root.list_logs(|_| true)).collect()
}

/// Lists each log once, preferring the copy that its agent writes to.
pub fn list_all_logs(dirs: &Dirs) -> Vec<LogFile> {
    let mut logs = list_log_copies(dirs);
    let mut seen = HashSet::new();
    logs.sort_by_cached_key(|log| (log.archived, log::lines::is_compressed(&log.path)));
    logs.retain(|log| seen.insert(log.identity.clone()));
    logs
}

/// Finds the log of `session` in any root, including the archives.
pub fn find_log(dirs: &Dirs, agent: AgentId, session: &str) -> Option<LogFile> {
    let roots = list_log_roots(dirs).into_iter().filter(|root| root.agent == agent);
    let mut candidates = roots.flat_map(|root| root.list_logs(|path| get_log_stem(path).ends_with(session)));
    candidates.find(|log| log.belongs_to_session(session))
}

/// A log file with the metadata from its first records.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SessionLog {
    pub file: LogFile,
    pub session: String,
    /// The parent session, if this is a sub-agent.
    pub parent: Option<String>,
    /// The initial working directory.
    pub project: PathBuf,
    /// The time of the first record, in Unix milliseconds.
    pub started: Option<i64>,
}

/// Lists the unarchived logs modified at or after `since_ms` (Unix time), newest first. No other log is opened.
///
/// It covers only [`AgentId::NATIVE`], whose logs state when a turn starts and ends.
pub fn list_recent_logs(dirs: &Dirs, since_ms: i64) -> Vec<SessionLog> {
    let is_selected = |root: &LogRoot| root.mirrored_directory.is_none() && AgentId::NATIVE.contains(&root.agent);
    let agent_roots = list_log_roots(dirs).into_iter().filter(is_selected);
    let files = agent_roots.flat_map(|root| root.list_logs(|path| get_log_stem(path) != AUXILIARY_CALLS_STEM));
    let describe_log = |file: LogFile| {
        let metadata = log::read_metadata(&file.path)?;
        Some(SessionLog {
            file,
            session: metadata.id,
            parent: metadata.parent,
            project: metadata.project.into(),
            started: metadata.started,
        })
    };
    let mut logs: Vec<_> = files.filter(|file| file.get_modified_ms() >= since_ms).filter_map(describe_log).collect();
    logs.sort_by_key(|log| std::cmp::Reverse(log.file.modified));
    logs
}

/// Like [`list_recent_logs`], for the sessions that started in or below `project`.
pub fn list_project_logs(dirs: &Dirs, project: &Path, since_ms: i64) -> Vec<SessionLog> {
    let canonicalize = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let project = canonicalize(project);
    list_recent_logs(dirs, since_ms)
        .into_iter()
        .filter(|log| canonicalize(&log.project).starts_with(&project))
        .collect()
}

/// Lists the logs of all transitive sub-agents of `session` of `agent`, which started at `since_ms`.
pub(crate) fn list_descendants(dirs: &Dirs, agent: AgentId, session: &str, since_ms: i64) -> Vec<PathBuf> {
    let recent_logs =
        list_all_logs(dirs).into_iter().filter(|log| log.agent == agent && log.get_modified_ms() >= since_ms);
    let read_child = |file: LogFile| {
        log::read_metadata(&file.path).and_then(|metadata| Some((metadata.parent?, metadata.id, file.path)))
    };
    let mut children: Vec<_> = recent_logs.filter_map(read_child).collect();
    let mut parents = vec![session.to_owned()];
    let mut descendants = Vec::new();
    while let Some(parent) = parents.pop() {
        for (_, id, path) in children.extract_if(.., |child| child.0 == parent) {
            parents.push(id);
            descendants.push(path);
        }
    }
    descendants
}
