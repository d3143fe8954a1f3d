//! Groups the logs that must be archived together: a session with its sub-agents, and a Codex log with its forks.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use longrun_model::AgentId;
use rayon::prelude::*;

use super::compression::FileState;
use crate::locate::{self, LogRoot};
use crate::log::{self, SessionMetadata};
use crate::{LogFile, opencode_database};

pub struct GroupMember {
    pub file: LogFile,
    /// The state before Longrun opened the file, which can change its access time.
    pub file_state: Option<FileState>,
    pub metadata: SessionMetadata,
    /// The path at which the agent stores the log.
    pub original_path: PathBuf,
    /// The id of its session, followed by the ids of its parent and its base.
    pub session_ids: Vec<String>,
}

impl GroupMember {
    fn new(root: &LogRoot, mut file: LogFile) -> Self {
        if let Some((database, session)) = opencode_database::split_session_path(&file.path) {
            file.bytes = opencode_database::count_session_bytes(database, session).unwrap_or(file.bytes);
        }
        let file_state = FileState::from_path(&file.path).ok();
        let metadata = log::read_metadata(&file.path).unwrap_or_default();
        let relative_path = file.path.strip_prefix(&root.directory).unwrap_or(&file.path);
        let original_path = root
            .mirrored_directory
            .as_ref()
            .map_or_else(|| file.path.clone(), |directory| directory.join(relative_path).with_extension(""));
        // Claude Code stores `<project>/<session>.jsonl`, and the session's other files in `<project>/<session>/`.
        let id_from_path = locate::get_log_stem(relative_path.iter().nth(1).map_or(relative_path, Path::new));
        let session_ids = match file.agent {
            AgentId::Claude => [Some(id_from_path), metadata.parent.as_deref(), None],
            _ if metadata.id.is_empty() => [Some(locate::get_log_stem(relative_path)), None, None],
            _ => [Some(metadata.id.as_str()), metadata.parent.as_deref(), metadata.base.as_deref()],
        };
        Self {
            session_ids: session_ids.into_iter().flatten().map(str::to_owned).collect(),
            file_state,
            original_path,
            file,
            metadata,
        }
    }

    /// Whether this is a main log, rather than a sub-agent's log or an auxiliary file.
    pub fn is_session(&self) -> bool {
        self.metadata.parent.is_none() && !locate::is_subagent_name(locate::get_log_stem(&self.file.path))
    }
}

/// Main logs precede sub-agents' logs, and each log follows its base.
pub type LogGroup = Vec<GroupMember>;

/// Lists the groups in the archives if `is_archived`, and otherwise in the agents' directories, oldest first.
pub fn list_log_groups(roots: &[LogRoot], is_archived: bool) -> Vec<LogGroup> {
    let selected_roots = roots.iter().filter(|root| root.mirrored_directory.is_some() == is_archived);
    let files: Vec<_> =
        selected_roots.flat_map(|root| root.list_logs(|_| true).into_iter().map(move |file| (root, file))).collect();
    let mut members: Vec<_> = files.into_par_iter().map(|(root, file)| GroupMember::new(root, file)).collect();
    members.retain(|member| !is_archived || log::lines::is_compressed(&member.file.path));
    members.sort_by_key(|member| (!member.is_session(), member.metadata.started));

    // Union-find: members that share a session id are in one group.
    let mut parents: Vec<_> = (0..members.len()).collect();
    let mut first_member_by_id = HashMap::new();
    for (index, member) in members.iter().enumerate() {
        for session_id in &member.session_ids {
            let member_root = find_root(&parents, index);
            let other_root =
                find_root(&parents, *first_member_by_id.entry((member.file.agent, session_id)).or_insert(index));
            parents[member_root.max(other_root)] = member_root.min(other_root);
        }
    }
    let mut groups: Vec<LogGroup> = members.iter().map(|_| Vec::new()).collect();
    for (index, member) in members.into_iter().enumerate() {
        groups[find_root(&parents, index)].push(member);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

fn find_root(parents: &[usize], mut member: usize) -> usize {
    while parents[member] != member {
        member = parents[member];
    }
    member
}
