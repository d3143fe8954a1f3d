//! Creates and removes a run's workspace: a copy of the user's checkout, with a repository of its own.

use longrun_git::{Repo, Snapshots};
use longrun_goal::Goal;
use longrun_host::{Cancel, CommandSpec, Executor, Termination, fs, list_credential_paths};
use longrun_model::{CommitId, Event, Run, RunState, Snapshot, Workspace, format_path_list};
use longrun_proof::CheckLimits;
use longrun_text::{Error, Result, msg};
use longrun_workspace::{Checkout, CheckoutRequest, MountSupport, remove_directory, to_slash_path};

use crate::error::StartError;
use crate::goal_files::GoalFiles;
use crate::installation::Installation;
pub use crate::installation::has_workspace;
use crate::sandbox::find_network_error_line;
use crate::sandbox::list_private_directories;
use crate::workspace_sync::{SyncMode, import_run_directory, sync_locked_run, sync_run_directory};

const MAX_SETUP_OUTPUT_LINE_COUNT: usize = 15;

/// The files and the commit with which a workspace starts. The run's snapshot store must have both.
pub struct WorkspaceSource {
    pub snapshot: Snapshot,
    pub head: Option<CommitId>,
}

/// Returns `run` as it is stored, but without a workspace that has been deleted.
pub(crate) fn forget_deleted_workspace(installation: &Installation, run: Run) -> Result<Run> {
    if run.workspace.is_none() || has_workspace(&run) {
        return Ok(run);
    }
    installation.ledger.set_workspace_project(run.id, None)?;
    Ok(Run { workspace: None, ..run })
}

/// Creates the run's workspace if it has none. The setup command of `goal` runs there until it has succeeded once.
pub(crate) fn enter_workspace(installation: &Installation, run: &Run, goal: &Goal, cancel: &Cancel) -> Result<Run> {
    let ledger = &installation.ledger;
    let run = if has_workspace(run) {
        open_or_convert_checkout(installation, run)?;
        run.clone()
    } else {
        copy_checkout(installation, run, find_last_source(installation, run)?, goal, cancel)?
    };
    if let Some(command) = &goal.setup
        && let Some(workspace) = ledger.find_workspace(run.id)?.filter(|workspace| !workspace.is_set_up)
    {
        run_setup_command(installation, &run, command, cancel)?;
        ledger.set_workspace(run.id, &Workspace { is_set_up: true, ..workspace })?;
    }
    Ok(run)
}

/// Copies the notes to the user's checkout, and removes the workspace of a run whose work is delivered.
pub(crate) fn leave_workspace(installation: &Installation, run: &Run) -> Result<Run> {
    if run.state_record.state == RunState::Done && crate::delivery::is_delivered(&installation.ledger, run)? {
        remove_workspace(installation, run)?;
    } else if has_workspace(run) {
        sync_run_directory(installation, run, SyncMode::Publish)?;
        installation.open_snapshots(run)?.preserve_commits()?;
    }
    installation.ledger.get_run(run.id)
}

/// Creates the first workspace, or a new one with the last files of the one that was removed.
pub fn recreate_workspace(installation: &Installation, run: &Run) -> Result<Run> {
    create_workspace(installation, run, find_last_source(installation, run)?)
}

/// Creates a workspace from `source`, or else from the user's checkout as it is now.
pub fn create_workspace(installation: &Installation, run: &Run, source: Option<WorkspaceSource>) -> Result<Run> {
    let goal = GoalFiles::from_disk(&Run { workspace: None, ..run.clone() })?.parse()?;
    copy_checkout(installation, run, source, &goal, &Cancel::default())
}

/// Finds the last state of the run's previous workspace.
fn find_last_source(installation: &Installation, run: &Run) -> Result<Option<WorkspaceSource>> {
    let ledger = &installation.ledger;
    let Some(previous) = ledger.find_workspace(run.id)? else { return Ok(None) };
    let latest_snapshot = ledger.find_runner_state(run.id)?.map(|state| state.latest_snapshot);
    let snapshot = ledger.find_pending_rewind(run.id)?.or(latest_snapshot).unwrap_or(previous.origin);
    let head = installation.open_snapshots(run)?.resolve_revision(&format!("{}^", snapshot.commit))?;
    Ok(Some(WorkspaceSource { snapshot, head: head.map(CommitId::from) }))
}

/// The ledger is updated last, so a copy that a crash interrupts is never used.
fn copy_checkout(
    installation: &Installation,
    run: &Run,
    source: Option<WorkspaceSource>,
    goal: &Goal,
    cancel: &Cancel,
) -> Result<Run> {
    let ledger = &installation.ledger;
    let user_repo = Repo::discover(&run.project)?;
    let checks = goal.iter_criteria().flat_map(|criterion| &criterion.checks);
    let commands: Vec<&str> = checks.map(|check| check.command.as_str()).chain(goal.setup.as_deref()).collect();
    fs::create_private_directory(&installation.get_data_directory(run))?;
    let checkout = Checkout::create(&CheckoutRequest {
        repo: &user_repo,
        directory: &installation.get_checkout_directory(run),
        run_directory: &run.directory,
        commands: &commands,
        hidden_paths: [list_private_directories(&installation.dirs), list_credential_paths(&installation.dirs)]
            .concat(),
        mount_support: MountSupport::detect(),
        cancel,
    })?;
    let root = checkout.location.root.clone();
    let run = Run { workspace: Some(root.join(&user_repo.prefix).components().collect()), ..run.clone() };
    let snapshots = installation.open_snapshots(&run)?;
    if let Some(source) = &source {
        check_out_source(&snapshots, source)?;
    }
    import_run_directory(installation, &run)?;
    // The user may have switched to a branch without the goal during the copy, which must then not be kept.
    GoalFiles::from_disk(&run)?;
    let workspace = match ledger.find_workspace(run.id)? {
        Some(previous) => {
            Workspace { root, is_set_up: false, leftover_branch: None, leftover_directory: None, ..previous }
        }
        None => Workspace {
            root,
            branch: user_repo.find_unused_branch_name(&format!("longrun/{}", run.get_name()))?,
            base_branch: snapshots.repo().get_current_branch()?,
            base_commit: snapshots.repo().get_head_commit()?,
            origin: source.map_or_else(|| snapshots.take_snapshot("origin"), |source| Ok(source.snapshot))?,
            is_set_up: false,
            leftover_branch: None,
            leftover_directory: None,
        },
    };
    ledger.with_transaction(|| {
        ledger.set_workspace(run.id, &workspace)?;
        ledger.set_workspace_project(run.id, run.workspace.as_deref())
    })?;
    sync_locked_run(installation, &run)?;
    installation.add_notice(&run, msg!("workspace-created", path = &workspace.root))?;
    if !checkout.omitted_paths.is_empty() {
        let paths: Vec<String> = checkout.omitted_paths.iter().map(|path| to_slash_path(path)).collect();
        let warning = Event::from_warning(msg!("workspace-omitted", paths = format_path_list(&paths)));
        ledger.add_event(run.id, run.totals.cycles, &warning)?;
    }
    Ok(run)
}

/// Replaces the `HEAD`, the index and the files that a new workspace got from the user's checkout.
fn check_out_source(snapshots: &Snapshots, source: &WorkspaceSource) -> Result<()> {
    let repo = snapshots.repo();
    let changes = snapshots.list_changes(&snapshots.take_snapshot("copied")?, &source.snapshot)?;
    snapshots.restore_files(&source.snapshot, &changes.into_iter().map(|change| change.path).collect::<Vec<_>>())?;
    let Some(head) = &source.head else { return Ok(()) };
    snapshots.copy_commit_to(repo, head)?;
    repo.create_command().args(["reset", "--quiet", "--mixed", head]).run()
}

fn open_or_convert_checkout(installation: &Installation, run: &Run) -> Result<Checkout> {
    if let Some(checkout) = installation.open_checkout(run)? {
        return Ok(checkout);
    }
    let workspace = installation.ledger.find_workspace(run.id)?;
    let root = workspace.ok_or_else(|| Error::internal(format_args!("run {} has no workspace record", run.id)))?.root;
    // Opening the snapshots migrates those of format 1, which are in the user's repository.
    installation.open_snapshots(&Run { workspace: None, ..run.clone() })?;
    Checkout::convert_worktree(&Repo::discover(&run.project)?, &root, &installation.get_checkout_directory(run))
}

fn run_setup_command(installation: &Installation, run: &Run, command: &str, cancel: &Cancel) -> Result<()> {
    installation.add_notice(run, msg!("history-setting-up", command = command))?;
    let workspace = installation.open_workspace(run)?;
    let spec = CommandSpec {
        env: workspace.redirection.env.clone(),
        timeout: Some(CheckLimits::default().setup_timeout),
        ..CommandSpec::new(workspace.redirection.rewrite_paths(command), run.get_working_project())
    };
    let policy = installation.build_check_policy(run, &GoalFiles::load_trusted(installation, run)?.parse()?)?;
    let is_offline = !policy.allows_network;
    let output = Executor::new(policy).run(&spec, cancel)?;
    match output.termination {
        Termination::Exited(0) => Ok(()),
        Termination::Cancelled => Err(Error::cancelled()),
        _ => {
            let lines: Vec<&str> = output.stdout.lines().chain(output.stderr.lines()).collect();
            let tail = lines[lines.len().saturating_sub(MAX_SETUP_OUTPUT_LINE_COUNT)..].join("\n");
            let command = command.to_owned();
            if is_offline && lines.iter().any(|line| find_network_error_line(line).is_some()) {
                return Err(StartError::SetupNeedsNetwork { command, output: tail }.into());
            }
            Err(StartError::SetupFailed { command, output: tail }.into())
        }
    }
}

/// Removes the workspace. Its files stay in a snapshot, and what no snapshot holds is moved to a directory beside it.
pub fn remove_workspace(installation: &Installation, run: &Run) -> Result<()> {
    let ledger = &installation.ledger;
    let directory = installation.get_checkout_directory(run);
    let Some(mut workspace) = ledger.find_workspace(run.id)?.filter(|_| has_workspace(run)) else {
        ledger.set_workspace_project(run.id, None)?;
        return remove_directory(&directory);
    };
    // A checkout whose repository has been moved to the leftovers has nothing more to save.
    if longrun_git::is_repository_root(&workspace.root) {
        let checkout = open_or_convert_checkout(installation, run)?;
        sync_run_directory(installation, run, SyncMode::Publish)?;
        let snapshots = installation.open_snapshots(run)?;
        snapshots.take_snapshot("closed")?;
        snapshots.preserve_commits()?;
        let leftover_directory = directory.with_added_extension("leftovers");
        if checkout.move_leftovers(&run.get_working_directory(), &leftover_directory)? {
            workspace.leftover_directory = Some(leftover_directory);
        }
    }
    // The ledger is updated first, so that a partly deleted workspace is never read as the run's work.
    ledger.with_transaction(|| {
        ledger.set_workspace(run.id, &workspace)?;
        ledger.set_workspace_project(run.id, None)
    })?;
    // The work is saved by now, so a file that is in use or belongs to another user does not fail a finished run.
    let deletion = remove_directory(&workspace.root).and_then(|()| remove_directory(&directory));
    let warning = deletion.err().map(|error| msg!("workspace-not-deleted", cause = error.message));
    workspace.describe().into_iter().chain(warning).try_for_each(|message| installation.add_notice(run, message))
}
