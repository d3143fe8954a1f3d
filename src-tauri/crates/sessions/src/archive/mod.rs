//! Compresses old sessions into Longrun's data directory, and restores them.
//!
//! An original is deleted only after the archive of every log in its group has been decompressed and compared.

pub(crate) mod compression;
mod groups;
mod opencode;
mod space;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use longrun_host::{Dirs, Lock, OpenFiles, fs};
use longrun_model::AgentId;
use longrun_text::{AtPath, Message, Result, msg};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use groups::{GroupMember, LogGroup};
pub use space::{ArchiveSpace, SpaceByAge};

use crate::locate::{self, LogRoot};
use crate::log::{self, gemini, lines};
use crate::recall::format_title;
use crate::{ByteProgress, ProgressContext, Recall, SessionError, live, opencode_database, redact_secrets};

pub const DEFAULT_MIN_AGE_DAYS: u32 = 90;
pub(crate) const DAY_MS: i64 = longrun_model::time::DAY_MS as i64;

pub struct ArchivePolicy<'a> {
    /// A session is eligible once none of its files has been modified for this many days.
    pub min_age_days: u32,
    pub now_ms: i64,
    /// Whether the sessions that started in the given directory belong to an unfinished run.
    pub has_open_run: &'a (dyn Fn(&Path) -> bool + Sync),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ArchiveReport {
    pub days: u32,
    pub space: Vec<ArchiveSpace>,
    /// Old sessions that can be archived now.
    #[serde(rename = "due")]
    pub eligible: Vec<ArchiveSession>,
    /// Old sessions that must not be archived now.
    #[serde(rename = "spared")]
    pub skipped: Vec<SkippedSession>,
    /// The sessions in the archive that are not restored.
    pub archived: Vec<ArchiveSession>,
    /// The number of sessions that this call archived.
    pub newly_archived: u64,
    pub bytes_freed: u64,
    pub problems: Vec<Message>,
}

/// A session and the other logs of its group.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ArchiveSession {
    pub id: String,
    /// The session's title or first prompt. It is `None` if the session is excluded from recall.
    pub title: Option<String>,
    pub agent: AgentId,
    pub project: String,
    pub file: String,
    #[serde(rename = "files")]
    pub file_count: u64,
    /// The total file size.
    pub bytes: u64,
    pub modified: i64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct SkippedSession {
    pub session: ArchiveSession,
    pub reason: Message,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct RestoreReport {
    pub restored: Vec<String>,
    pub problems: Vec<Message>,
}

/// Reports what is archived and what is eligible, without modifying any file.
pub fn build_report(dirs: &Dirs, policy: &ArchivePolicy) -> ArchiveReport {
    plan_archive(dirs, policy).0
}

/// Archives the eligible sessions. A session that fails is listed in `problems` and is not modified.
pub fn archive_sessions(dirs: &Dirs, policy: &ArchivePolicy, context: &ProgressContext) -> Result<ArchiveReport> {
    let _lock = acquire_archive_lock(dirs)?;
    let (initial_report, eligible) = plan_archive(dirs, policy);
    let roots = locate::list_log_roots(dirs);
    let bytes = initial_report.eligible.iter().map(|session| session.bytes).sum();
    let processed_bytes = AtomicU64::new(0);
    let process_group = |group: &LogGroup| {
        context.cancel.check()?;
        let freed_bytes = archive_group(dirs, &roots, group, context);
        let size = describe_group(group).bytes;
        (context.on_progress)(ByteProgress {
            bytes_read: processed_bytes.fetch_add(size, Ordering::Relaxed) + size,
            bytes,
        });
        freed_bytes
    };
    let results: Vec<_> = eligible.par_iter().map(process_group).collect();
    context.cancel.check()?;
    let mut final_report = build_report(dirs, policy);
    if eligible.iter().zip(&results).any(|(group, result)| group[0].file.agent == AgentId::Opencode && result.is_ok()) {
        let compaction = opencode::compact_database(&locate::get_opencode_database_path(dirs));
        final_report.problems.extend(compaction.err().map(|error| error.message));
    }
    for result in results {
        match result {
            Ok(freed_bytes) => {
                final_report.newly_archived += 1;
                final_report.bytes_freed += freed_bytes;
            }
            Err(error) if final_report.problems.contains(&error.message) => {}
            Err(error) => final_report.problems.push(error.message),
        }
    }
    Ok(final_report)
}

/// Restores a session and its group. `identifier` is its archive path, its original path or its id.
pub fn restore_session(dirs: &Dirs, identifier: &Path) -> Result<RestoreReport> {
    let _lock = acquire_archive_lock(dirs)?;
    let canonical_path = dunce::canonicalize(identifier).ok();
    let absolute_path = std::path::absolute(identifier).at(identifier)?;
    let matches_identifier = |member: &GroupMember| {
        let is_same_file = || {
            member.file.path.file_name() == identifier.file_name()
                && dunce::canonicalize(&member.file.path).ok() == canonical_path
        };
        member.original_path == absolute_path
            || member.is_session() && Path::new(&member.session_ids[0]) == identifier
            || is_same_file()
    };
    let archived = groups::list_log_groups(&locate::list_log_roots(dirs), true);
    let matched =
        archived.iter().find_map(|group| Some((group, group.iter().find(|member| matches_identifier(member))?)));
    let (group, requested) = matched.ok_or_else(|| SessionError::NotArchived { path: identifier.to_owned() })?;
    compression::ensure_no_conflict(&requested.file.path, &requested.original_path)?;
    // The requested log is restored last, so that repeating the command completes an interrupted restore.
    let mut report = RestoreReport::default();
    // Longrun's archive and the kit's can contain the same log.
    let mut restored_paths = HashSet::from([&requested.original_path]);
    for member in group.iter().filter(|member| restored_paths.insert(&member.original_path)) {
        match restore_member(member) {
            Ok(()) => report.restored.push(member.original_path.to_string_lossy().into_owned()),
            Err(error) => report.problems.push(error.message),
        }
    }
    restore_member(requested)?;
    report.restored.insert(0, requested.original_path.to_string_lossy().into_owned());
    Ok(report)
}

fn restore_member(GroupMember { file, original_path, .. }: &GroupMember) -> Result<()> {
    match file.agent {
        AgentId::Opencode => return opencode::restore_session(&file.path, original_path),
        AgentId::Gemini => copy_project_marker(&file.path, original_path)?,
        _ => {}
    }
    compression::restore_log(&file.path, original_path)
}

/// Copies the file that names the project of a Gemini CLI log, unless `target_log` already has one.
fn copy_project_marker(source_log: &Path, target_log: &Path) -> Result<()> {
    match [source_log, target_log].map(gemini::get_project_marker_path) {
        [Some(source), Some(target)] if source.exists() && !target.exists() => {
            fs::create_private_directory(target.parent().unwrap_or(&target))?;
            fs::write(&target, std::fs::read(&source).at(&source)?)
        }
        _ => Ok(()),
    }
}

pub(crate) fn acquire_archive_lock(dirs: &Dirs) -> Result<Lock> {
    fs::create_private_directory(&dirs.data)?;
    Lock::acquire(&dirs.data.join("archive.lock"))
}

fn plan_archive(dirs: &Dirs, policy: &ArchivePolicy) -> (ArchiveReport, Vec<LogGroup>) {
    let roots = locate::list_log_roots(dirs);
    let unarchived = groups::list_log_groups(&roots, false);
    let archived = groups::list_log_groups(&roots, true);
    let unarchived_identities: HashSet<_> = unarchived.iter().flatten().map(|member| &member.file.identity).collect();
    let is_restored =
        |group: &LogGroup| group.iter().all(|member| unarchived_identities.contains(&member.file.identity));
    let exclusions = Recall::new(dirs).read_exclusions().ok();
    let describe_with_title = |group: &LogGroup| {
        let is_visible = exclusions.as_ref().is_some_and(|exclusions| !exclusions.hides_session(&group[0].metadata));
        let title = is_visible.then(|| log::read_title(&group[0].file.path)).flatten();
        ArchiveSession { title: title.map(|title| format_title(&redact_secrets(&title))), ..describe_group(group) }
    };
    let mut report = ArchiveReport {
        days: policy.min_age_days,
        space: space::summarize_by_agent(&unarchived, &archived, policy.now_ms),
        eligible: Vec::new(),
        skipped: Vec::new(),
        archived: archived.par_iter().filter(|group| !is_restored(group)).map(describe_with_title).collect(),
        newly_archived: 0,
        bytes_freed: 0,
        problems: Vec::new(),
    };
    let open_logs = OpenLogs::detect(dirs);
    let mut eligible = Vec::new();
    for group in unarchived {
        if describe_group(&group).modified <= policy.now_ms - i64::from(policy.min_age_days) * DAY_MS {
            let session = describe_with_title(&group);
            match find_skip_reason(&group, &open_logs, policy) {
                Some(reason) => report.skipped.push(SkippedSession { session, reason }),
                None => {
                    report.eligible.push(session);
                    eligible.push(group);
                }
            }
        }
    }
    (report, eligible)
}

fn describe_group(group: &LogGroup) -> ArchiveSession {
    let first = &group[0];
    ArchiveSession {
        id: first.session_ids[0].clone(),
        title: None,
        agent: first.file.agent,
        project: first.metadata.project.clone(),
        file: first.file.path.to_string_lossy().into_owned(),
        file_count: group.len() as u64,
        bytes: group.iter().map(|member| member.file.bytes).sum(),
        modified: group.iter().map(|member| member.file.get_modified_ms()).max().unwrap_or(0),
    }
}

struct OpenLogs<'a> {
    dirs: &'a Dirs,
    files: OpenFiles,
}

impl<'a> OpenLogs<'a> {
    fn detect(dirs: &'a Dirs) -> Self {
        Self { dirs, files: OpenFiles::scan() }
    }

    fn contains(&self, member: &GroupMember) -> bool {
        let path = member.file.path.as_path();
        self.files.contains(opencode_database::split_session_path(path).map_or(path, |(database, _)| database))
            || live::is_session_open(self.dirs, member.file.agent, &member.session_ids[0])
    }
}

fn find_skip_reason(group: &LogGroup, open_logs: &OpenLogs, policy: &ArchivePolicy) -> Option<Message> {
    let any_member = |predicate: &dyn Fn(&GroupMember) -> bool| group.iter().any(predicate);
    if any_member(&|member| open_logs.contains(member)) {
        Some(msg!("sessions-spared-in-use"))
    } else if any_member(&|member| (policy.has_open_run)(Path::new(&member.metadata.project))) {
        Some(msg!("sessions-spared-run"))
    } else if any_member(&|member| lines::is_compressed(&member.file.path)) {
        Some(msg!("sessions-spared-compressed"))
    } else {
        any_member(&|member| member.file.path.is_symlink()).then(|| msg!("sessions-spared-link"))
    }
}

/// Returns the number of bytes freed.
fn archive_group(dirs: &Dirs, roots: &[LogRoot], group: &LogGroup, context: &ProgressContext) -> Result<u64> {
    if group[0].file.agent == AgentId::Opencode {
        return archive_opencode_group(roots, group, context);
    }
    let mut compressed_logs = Vec::new();
    let mut archive_bytes = 0;
    for GroupMember { file, file_state, .. } in group {
        let changed_error = || SessionError::LogChanged { path: file.path.clone() };
        let file_state = file_state.ok_or_else(changed_error)?;
        let archive = get_archive_path(roots, &file.path).ok_or_else(changed_error)?;
        if file.agent == AgentId::Gemini {
            copy_project_marker(&file.path, &archive)?;
        }
        compression::compress_log(&file.path, file_state, &archive, context.cancel)?;
        archive_bytes += archive.metadata().at(&archive)?.len();
        compressed_logs.push((&file.path, file_state));
    }
    // The user may have resumed the session during compression.
    compressed_logs.iter().try_for_each(|(log, file_state)| file_state.ensure_unchanged(log))?;
    if let Some(open_member) =
        group.iter().find(|member| live::is_session_open(dirs, member.file.agent, &member.session_ids[0]))
    {
        return Err(SessionError::LogChanged { path: open_member.file.path.clone() }.into());
    }
    // Deletes in reverse order, so that no log exists without its base.
    compressed_logs.iter().rev().try_for_each(|(log, _)| std::fs::remove_file(log).at(log))?;
    Ok(describe_group(group).bytes.saturating_sub(archive_bytes))
}

/// Archives sub-agents first, so that no session exists without its parent. Returns the number of bytes freed.
fn archive_opencode_group(roots: &[LogRoot], group: &LogGroup, context: &ProgressContext) -> Result<u64> {
    let mut archive_bytes = 0;
    for GroupMember { file, .. } in group.iter().rev() {
        let archive =
            get_archive_path(roots, &file.path).ok_or_else(|| SessionError::LogChanged { path: file.path.clone() })?;
        opencode::archive_session(file, &archive, context.cancel)?;
        archive_bytes += archive.metadata().at(&archive)?.len();
    }
    Ok(describe_group(group).bytes.saturating_sub(archive_bytes))
}

/// Uses the first matching root, so Longrun's archive takes precedence over the kit's.
fn get_archive_path(roots: &[LogRoot], log: &Path) -> Option<PathBuf> {
    let to_archive_path =
        |root: &LogRoot| Some(root.directory.join(log.strip_prefix(root.mirrored_directory.as_ref()?).ok()?));
    roots.iter().find_map(to_archive_path).map(|path| path.with_added_extension("zst"))
}
