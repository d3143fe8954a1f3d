//! [`ScratchCopy`], a temporary checkout of a snapshot with the ignored files that its checks need.

mod build_output;
mod ignored_files;
mod local_packages;
mod path_rewriting;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use longrun_git::{Git, Snapshots};
use longrun_goal::{Criterion, Goal, PathRules};
use longrun_host::{Cancel, SandboxPolicy};
use longrun_model::{CheckResult, Snapshot, is_within};
use longrun_text::{AtPath, Message, Result};
use longrun_workspace::{Copier, CopyLocation, MountSupport, Redirection, TemporaryDirectory};

use self::ignored_files::CopiedFiles;
use crate::blob_store::BlobStore;
use crate::check::{evaluate_criteria, run_commands};
use crate::environment_baseline::EnvironmentBaseline;
use crate::execution::{CheckLimits, ExecutionContext};
use crate::seal::Seal;
use crate::tree::{FileEntry, FileTree};
use crate::workspace::RunWorkspace;
use crate::{calls, paths};

/// The directory is removed on drop.
pub struct ScratchCopy {
    directory: TemporaryDirectory,
    user_project: PathBuf,
    redirection: Redirection,
    /// The redirection of the run's workspace, which this copy's replaces.
    source_redirection: Redirection,
    /// The paths that the goal names, which are copied whatever their size.
    named_paths: PathRules,
    pub(crate) copier: Copier,
    pub(crate) context: ExecutionContext,
    pub(crate) tree: FileTree,
    /// The snapshot's files.
    pub(crate) files: Vec<String>,
    pub(crate) environment_baseline: EnvironmentBaseline,
    pub(crate) copied_files: CopiedFiles,
    /// The command that built the ignored output.
    pub(crate) build_command: Option<String>,
    /// Why the goal's setup command failed.
    pub setup_error: Option<Message>,
}

impl ScratchCopy {
    /// With a `seal`, the frozen files have their sealed content, whatever `snapshot` contains.
    pub fn create(
        workspace: &RunWorkspace,
        goal: &Goal,
        seal: Option<&Seal>,
        snapshots: &Snapshots,
        snapshot: &Snapshot,
        limits: &CheckLimits,
        cancel: &Cancel,
    ) -> Result<Self> {
        let listing = workspace.tree.list_all();
        let environment_baseline = EnvironmentBaseline::load_or_scan(workspace, &listing)?;
        let directory = TemporaryDirectory::create_in(&workspace.get_copies_directory())?;
        let location =
            CopyLocation::new(&workspace.user_root, &workspace.repo.root, directory.path(), MountSupport::detect());
        let commands = calls::list_check_and_setup_commands(goal);
        // Copying the files of a queue would make each task's proof slower the more tasks there are.
        let tasks_directory = Some(workspace.get_run_file_path("tasks")).filter(|directory| {
            !commands.iter().any(|command| command.contains("tasks")) && workspace.project.join(directory).is_dir()
        });
        let project = snapshots.export_snapshot(
            snapshot,
            &location.root,
            &environment_baseline.refs,
            tasks_directory.as_deref(),
        )?;
        let mut files: Vec<String> = snapshots.list_files(snapshot)?.into_iter().map(String::from).collect();
        files.retain(|path| tasks_directory.as_ref().is_none_or(|directory| !is_within(path, directory)));
        let copier = Copier::new(location, workspace.sandbox.hidden_paths.clone())?;
        let redirection = copier.build_scratch_redirection(&workspace.repo)?;
        let mut copy = Self {
            user_project: workspace.get_user_project(),
            named_paths: ignored_files::find_named_paths(workspace, goal),
            context: ExecutionContext::new(&project, workspace.sandbox.clone(), &redirection),
            source_redirection: workspace.redirection.clone(),
            redirection,
            copier,
            tree: FileTree::new(&project),
            files,
            directory,
            environment_baseline,
            copied_files: CopiedFiles::default(),
            build_command: None,
            setup_error: None,
        };

        let mut modified_paths = copy.remove_compiled_caches()?;
        if let Some(seal) = seal {
            let mut violations = seal.compare_tree(workspace, &copy.tree);
            // An absolute path is a goal file outside the project, which has no counterpart in the copy.
            violations.retain(|violation| !Path::new(&violation.path).has_root());
            let reverted = seal.revert_in_tree(workspace, &copy.tree, &violations)?;
            modified_paths.extend(reverted.into_iter().map(|violation| violation.path.into()));
        }
        modified_paths.extend(copy.invalidate_native_binaries(workspace, seal)?);
        let rewritten_paths = copy.rewrite_snapshot_paths(workspace)?;
        // The seal can restore a symlink that the snapshot lacks.
        modified_paths.iter().try_for_each(|path| copy.redirect_symlink(path).map(drop))?;
        modified_paths.extend(rewritten_paths);
        copy.copier.copy_sibling_directories(&workspace.repo.prefix, &copy.files, &commands)?;
        cancel.check()?;
        let artifacts = copy.copy_ignored_files(workspace, goal, seal, &listing)?;
        copy.copier.inherit_attachments(&workspace.redirection)?;
        copy.update_redirection(workspace)?;
        copy.rebuild_artifacts(workspace, goal, artifacts, limits, cancel)?;
        copy.update_redirection(workspace)?;
        copy.create_directories(listing.directories.iter());
        copy.hide_from_git_status(&modified_paths)?;
        Ok(copy)
    }

    /// Makes the next commands see the mounts that have been added since the last call.
    fn update_redirection(&mut self, workspace: &RunWorkspace) -> Result<()> {
        self.redirection = self.copier.build_scratch_redirection(&workspace.repo)?;
        self.context =
            ExecutionContext::new(self.project(), self.redirect_policy(&workspace.sandbox), &self.redirection);
        Ok(())
    }

    /// Returns `policy`, which is for a command in the project or the workspace, for a command in this copy.
    pub fn redirect_policy(&self, policy: &SandboxPolicy) -> SandboxPolicy {
        self.redirection.apply_to_policy(policy, &self.source_redirection)
    }

    /// Returns the path at which a command sees [`Self::project`].
    pub fn get_visible_project(&self) -> &Path {
        if self.copier.location.is_mounted { &self.user_project } else { self.project() }
    }

    pub fn project(&self) -> &Path {
        &self.context.project
    }

    /// The environment variables that direct a command to the copy instead of the original.
    pub fn env(&self) -> &[(String, String)] {
        &self.context.env
    }

    /// Replaces each path of the original repository in `text` with the path of the copy.
    pub fn rewrite_paths(&self, text: &str) -> String {
        self.context.rewrite_paths(text)
    }

    /// Runs `criteria` without a seal or a baseline, as a rehearsal does.
    pub fn run_criteria(
        &self,
        criteria: &[&Criterion],
        limits: &CheckLimits,
        cancel: &Cancel,
    ) -> Result<Vec<CheckResult>> {
        Ok(evaluate_criteria(criteria, &run_commands(&self.context, criteria, limits, cancel)?, &[], &[]))
    }

    /// Removes committed bytecode and Cargo output, which a tool would use instead of the source. Returns their paths.
    fn remove_compiled_caches(&self) -> Result<Vec<String>> {
        let target_directories = self.tree.list_matching("", &|_| false).cargo_target_directories;
        let is_cache = |path: &&String| {
            paths::is_compiled_cache(path) && !paths::is_test(paths::parent(paths::parent(path)))
                || path.contains("__pycache__/")
                || target_directories.iter().any(|directory| is_within(path, directory))
        };
        let cache_paths: Vec<String> = self.files.iter().filter(is_cache).cloned().collect();
        cache_paths.iter().try_for_each(|path| fs::remove_file(self.tree.get_absolute_path(path)).at(path))?;
        Ok(cache_paths)
    }

    /// Makes `git status` in the copy report none of the changes that prepared it.
    fn hide_from_git_status(&self, modified_paths: &[String]) -> Result<()> {
        let project = self.project();
        let tracked_paths: BTreeSet<&String> = self.files.iter().collect();
        let input: String =
            modified_paths.iter().filter(|path| tracked_paths.contains(path)).flat_map(|path| [path, "\0"]).collect();
        if !input.is_empty() {
            Git::new(project).args(["update-index", "--assume-unchanged", "-z", "--stdin"]).input(input).run()?;
        }
        let untracked_paths = Git::new(project)
            .args(["ls-files", "--others", "--exclude-standard", "--directory", "--full-name"])
            .read_text()?;
        let patterns: String = untracked_paths.lines().map(|path| format!("\n/{path}")).collect();
        let root = project.ancestors().find(|directory| longrun_git::is_repository_root(directory)).unwrap_or(project);
        longrun_host::fs::append(&root.join(".git/info/exclude"), &patterns)
    }

    /// Writes `overlay` into the copy, calls `action`, and restores the previous files. A `None` entry removes its path.
    pub(crate) fn with_overlay<T>(
        &self,
        overlay: &[(String, Option<FileEntry>)],
        blob_store: &BlobStore,
        action: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let backup_store = self.open_temporary_blob_store();
        let backups: Vec<Option<FileEntry>> =
            overlay.iter().map(|(path, _)| backup_store.store_file(&self.tree, path)).collect::<Result<_>>()?;
        for (path, entry) in overlay {
            self.tree.write_entry(path, entry.as_ref(), blob_store)?;
            self.redirect_symlink(path)?;
            self.invalidate_if_native_binary(path);
        }
        let result = action()?;
        for ((path, _), backup) in overlay.iter().zip(backups) {
            self.tree.write_entry(path, backup.as_ref(), &backup_store)?;
            self.invalidate_if_native_binary(path);
        }
        Ok(result)
    }

    /// Like [`Self::with_overlay`], for `(path, text)` pairs. An existing file keeps its mode, and a new one is executable.
    pub(crate) fn with_text_overlay<'a, T>(
        &self,
        texts: impl Iterator<Item = (&'a String, Option<&'a String>)>,
        action: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let blob_store = self.open_temporary_blob_store();
        let store_entry = |path: &str, text: &String| -> Result<FileEntry> {
            let mode = if let Some(FileEntry::File { mode, .. }) = self.tree.read_entry(path) { mode } else { 0o755 };
            Ok(FileEntry::File { hash: blob_store.store_text(text)?, mode })
        };
        let overlay =
            texts.map(|(path, text)| Ok((path.clone(), text.map(|text| store_entry(path, text)).transpose()?)));
        self.with_overlay(&overlay.collect::<Result<Vec<_>>>()?, &blob_store, action)
    }

    fn open_temporary_blob_store(&self) -> BlobStore {
        BlobStore::new(self.directory.path().join(".blobs"))
    }
}
