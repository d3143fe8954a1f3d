//! Creates a run from the files of a cycle of another run.

use std::path::PathBuf;

use longrun_git::Snapshots;
use longrun_goal::Goal;
use longrun_host::fs;
use longrun_model::{Cycle, Event, OnDone, Options, ProjectPath, Run, STATE_FILES, format_path_list, get_run_title};
use longrun_proof::holdout;
use longrun_runner::files::{copy_file, list_files};
use longrun_runner::project_identity::record_project_identity;
use longrun_runner::workspace::{WorkspaceSource, create_workspace, remove_workspace};
use longrun_store::ForkOrigin;
use longrun_text::{Result, msg};
use longrun_workspace::remove_directory;

use super::{find_head_after, get_cycle};
use crate::Service;

/// Returns a ready run in a workspace of its own. It has the current goal, options and held-out checks of `run`, and
/// the notes as they were at cycle `number`. `run` is not changed, and may be live.
pub fn fork_run(service: &Service, run: &Run, number: u32) -> Result<Run> {
    let cycle = get_cycle(service, run, number)?;
    let snapshots = service.open_snapshots(run)?;
    let fork = register_fork(service, run, number)?;
    populate_fork(service, run, &snapshots, &cycle, &fork).or_else(|error| {
        remove_workspace(service, &fork)?;
        service.ledger.remove_run(fork.id)?;
        remove_directory(&service.get_data_directory(&fork))?;
        remove_directory(&fork.directory)?;
        Err(error)
    })
}

/// The origin is stored first. A run that has one and no workspace is an interrupted fork, which refuses to start.
fn register_fork(service: &Service, run: &Run, number: u32) -> Result<Run> {
    let ledger = &service.ledger;
    let goal = Goal::parse(&fs::read_text(&run.get_working_directory().join("goal.md"))?);
    let lang = service.get_language()?;
    ledger.with_transaction(|| {
        let (directory, index) = find_unused_directory(service, run, number)?;
        let title = get_run_title(&goal, &directory);
        let fork = ledger.add_run(&directory, &run.project, &title)?;
        let origin = ForkOrigin { parent_id: Some(run.id), parent_title: run.title.clone(), cycle: number };
        let label = msg!("history-fork-label", cycle = number, index = index).render(lang);
        ledger.add_fork_origin(fork.id, &origin, &format!(" ({label})"))?;
        ledger.set_title(fork.id, &title)?;
        ledger.get_run(fork.id)
    })
}

fn populate_fork(service: &Service, run: &Run, snapshots: &Snapshots, cycle: &Cycle, fork: &Run) -> Result<Run> {
    let ledger = &service.ledger;
    let (snapshot, replaced_paths) = snapshots.replace_pruned_files(&cycle.after)?;
    let source_directory = run.get_working_directory();
    for name in list_files(&source_directory).into_iter().filter(|name| !is_specific_to_run(name)) {
        copy_file(&source_directory.join(&name), &fork.directory.join(&name))?;
        let is_written_by_agent = name.starts_with("tasks/") || STATE_FILES[1..].contains(&name.as_str());
        if is_written_by_agent
            && let Some(bytes) = snapshots.read_file(&snapshot, &run.get_relative_directory().join(&name))?
        {
            fs::write(&fork.directory.join(&name), bytes)?;
        }
    }

    record_project_identity(service, fork)?;
    let options = Options { in_place: None, on_done: Some(OnDone::Branch), adopt: None, ..ledger.get_options(run.id)? };
    ledger.set_options(fork.id, &options)?;
    ledger.set_run_issue(fork.id, ledger.find_run_issue(run.id)?.as_ref())?;
    ledger.set_released_paths(fork.id, &ledger.list_released_paths(run.id)?)?;
    copy_held_out_checks(service, run, fork)?;
    service.add_notice(fork, msg!("history-forked", run = &run.title, cycle = cycle.number))?;
    if !replaced_paths.is_empty() {
        let warning = msg!("history-fork-pruned", paths = format_path_list(&replaced_paths));
        ledger.add_event(fork.id, 0, &Event::from_warning(warning))?;
    }
    let mut head = find_head_after(snapshots, cycle)?;
    // The user may have deleted the branch of a run in place. The commit on which the run began is in the store.
    let initial_snapshot = get_cycle(service, run, 0)?.before;
    if !head.as_ref().map_or(Ok(true), |head| snapshots.has_commit(head))? {
        head = snapshots.get_parent_commit(&initial_snapshot)?;
    }
    service.open_snapshots(fork)?.copy_snapshots_from(snapshots, &[&initial_snapshot, &snapshot], head.as_deref())?;
    longrun_runner::delivery::inherit_delivery_base(service, run, fork)?;
    create_workspace(service, fork, Some(WorkspaceSource { snapshot, head }))
}

/// Whether `name` is a question, a receipt or a report, none of which applies to a fork.
fn is_specific_to_run(name: &str) -> bool {
    name == "ask.md" || name.starts_with("receipt.") || name.starts_with("report.")
}

/// Also returns the index of the fork among those of the same cycle, from 1.
fn find_unused_directory(service: &Service, run: &Run, number: u32) -> Result<(PathBuf, u32)> {
    let name = format!("{}-from-{number}", run.get_name());
    let mut directory = run.directory.with_file_name(&name);
    let mut suffix = 1;
    while directory.exists() || service.ledger.find_run(&directory)?.is_some() {
        suffix += 1;
        directory.set_file_name(format!("{name}-{suffix}"));
    }
    Ok((directory, suffix))
}

fn copy_held_out_checks(service: &Service, source: &Run, target: &Run) -> Result<()> {
    let source_directory = holdout::get_directory(&service.open_workspace(source)?);
    let target_directory = holdout::get_directory(&service.open_workspace(target)?);
    fs::create_private_directory(&target_directory)?;
    let copy_entry = |name: &ProjectPath| copy_file(&source_directory.join(name), &target_directory.join(name));
    list_files(&source_directory).iter().try_for_each(copy_entry)
}
