//! Copies the ignored files that the checks may need: dependency directories, and files that existed at the seal or that
//! the goal names.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use longrun_goal::{Goal, PathRules};
use longrun_host::inode;
use longrun_model::is_within;
use longrun_text::{AtPath, Result};
use longrun_workspace::{is_native_binary, may_contain_project_path, set_modified_time, to_slash_path};
use rayon::prelude::*;

use super::ScratchCopy;
use super::build_output::BuildArtifact;
use crate::dependencies::{self, DependencyAudit, FileOrigin};
use crate::environment_baseline::{filter_ignored_files, is_handwritten};
use crate::seal::Seal;
use crate::source::pattern;
use crate::tree::Listing;
use crate::workspace::RunWorkspace;
use crate::{calls, paths};

/// The modification time of a copied ignored file, since the epoch. It precedes every source, so `make` rebuilds the file.
const STALE_MODIFICATION_TIME: Duration = Duration::from_hours(20 * 365 * 24);
const DEPENDENCY_FILE_NAMES: &[&str] = &[
    "node_modules",
    ".venv",
    "venv",
    "Cargo.lock",
    "package-lock.json",
    "go.sum",
    "uv.lock",
    "poetry.lock",
    "yarn.lock",
    "pnpm-lock.yaml",
];

/// How the copy treated each path outside the snapshot.
#[derive(Default)]
pub struct CopiedFiles {
    pub copied: Vec<String>,
    /// Ignored files that were created after the seal, and are absent from the copy.
    pub omitted: Vec<String>,
    /// Ignored code and configuration that changed after the seal, and has its sealed content in the copy.
    pub restored: Vec<String>,
    /// Files of installed packages that were edited manually.
    pub patched: Vec<String>,
    /// Ignored files that the build regenerated.
    pub rebuilt: Vec<String>,
    /// Installed copies of the project's own files that differed from their source, and were replaced by it.
    pub refreshed: Vec<String>,
    /// New symlinks whose target is outside the repository. They are absent from the copy.
    pub external_symlinks: Vec<String>,
}

#[derive(Clone, Copy)]
enum FileRole {
    Dependency,
    Ignored,
}

impl ScratchCopy {
    /// Returns the build artifacts, which are rebuilt instead of copied where possible.
    pub(super) fn copy_ignored_files(
        &mut self,
        workspace: &RunWorkspace,
        goal: &Goal,
        seal: Option<&Seal>,
        listing: &Listing,
    ) -> Result<Vec<BuildArtifact>> {
        // A project in a subdirectory can use the dependencies and `.env` of an enclosing workspace.
        let list_in_parents = |name: &'static str| {
            (1..=workspace.get_project_depth()).map(move |level| format!("{}{name}", "../".repeat(level)))
        };
        let parent_directories = list_in_parents("node_modules").chain(list_in_parents(".venv"));
        for directory in listing.dependency_directories.iter().cloned().chain(parent_directories) {
            if workspace.project.join(&directory).is_dir() {
                self.copy_dependency_directory(workspace, &directory)?;
            }
        }
        let build_rules = self.read_build_rules(goal);
        let is_source_directory =
            |directory: &&String| build_rules.find_output_root(&format!("{directory}/-")).is_none();
        self.create_directories(listing.directories.iter().filter(is_source_directory));
        let predates_seal = |path: &String| {
            let metadata = workspace.project.join(path).metadata();
            metadata.is_ok_and(|metadata| !self.environment_baseline.is_changed_since_capture(&metadata))
        };
        let mut paths_to_copy: Vec<String> = list_in_parents(".env").filter(predates_seal).collect();
        let mut artifacts = self.find_cargo_artifacts(workspace, goal, listing);
        for path in filter_ignored_files(workspace, &listing.files)? {
            // Source code does not become an artifact because the agent added it to `.gitignore`.
            let is_hidden_source = || {
                is_handwritten(workspace, &path)
                    && paths::is_code(&path)
                    && seal.is_some_and(|seal| !seal.rules.ignored.matches(&path))
            };
            let sealed = self.environment_baseline.ignored_files.get(&path);
            let is_needed = sealed.is_some() || self.named_paths.matches(&path) && !is_hidden_source();
            match (sealed, build_rules.find_output_root(&path)) {
                _ if self.tree.get_absolute_path(&path).symlink_metadata().is_ok()
                    || paths::is_tool_artifact(&path) => {}
                _ if is_dependency_file(workspace, &path) => paths_to_copy.push(path),
                (_, Some(root)) => artifacts.push(BuildArtifact { output_root: root.to_owned(), path, is_needed }),
                (Some(Some(entry)), None)
                    if (!self.named_paths.lists_path(&path) || is_environment_file(goal, &path))
                        && workspace.tree.read_entry(&path).is_some_and(|current| !current.is_equivalent(entry)) =>
                {
                    self.tree.write_entry(&path, Some(entry), &workspace.open_blob_store())?;
                    self.redirect_symlink(&path)?;
                    self.rewrite_paths_in_file(&path)?;
                    self.copied_files.restored.push(path);
                }
                _ if is_needed => paths_to_copy.push(path),
                _ => self.copied_files.omitted.push(path),
            }
        }
        let mounted_paths = self.mount_large_directories(workspace, goal, &artifacts, &mut paths_to_copy)?;
        self.copied_files.copied.extend(mounted_paths);
        self.copy_files(workspace, &paths_to_copy)?;
        Ok(artifacts)
    }

    /// Mounts the large directories that would be copied whole. Removes their files from `paths_to_copy`, and returns them.
    fn mount_large_directories(
        &self,
        workspace: &RunWorkspace,
        goal: &Goal,
        artifacts: &[BuildArtifact],
        paths_to_copy: &mut Vec<String>,
    ) -> Result<Vec<String>> {
        if paths_to_copy.is_empty() {
            return Ok(Vec::new());
        }
        let to_project_path =
            |entry: &Path| to_slash_path(entry).strip_prefix(&workspace.repo.prefix).map(str::to_owned);
        let is_unchanged_since_seal = |directory: &str| {
            let files = dependencies::list_files_recursively(&workspace.tree, directory);
            files.par_iter().all(|path| {
                let metadata = workspace.project.join(path).symlink_metadata();
                // A write through a symlink would leave the overlay.
                metadata.is_ok_and(|metadata| {
                    metadata.is_file() && !self.environment_baseline.is_changed_since_capture(&metadata)
                })
            })
        };
        let is_allowed = |entry: &Path| {
            to_project_path(entry).is_some_and(|directory| {
                !artifacts.iter().any(|artifact| is_within(&artifact.path, &directory))
                    && is_unchanged_since_seal(&directory)
            })
        };
        let commands = calls::list_check_and_setup_commands(goal);
        let entries =
            self.copier.overlay_large_directories(&workspace.repo, &workspace.run_directory, &commands, is_allowed)?;
        let directories: Vec<String> = entries.iter().filter_map(|entry| to_project_path(entry)).collect();
        Ok(paths_to_copy
            .extract_if(.., |path| directories.iter().any(|directory| is_within(path, directory)))
            .collect())
    }

    /// Makes `make` rebuild each compiled file of the snapshot. One that the guard lets change is first reset to the seal.
    pub(super) fn invalidate_native_binaries(
        &self,
        workspace: &RunWorkspace,
        seal: Option<&Seal>,
    ) -> Result<Vec<String>> {
        let is_binary = |path: &&String| is_native_binary(&self.tree.get_absolute_path(path));
        let mut binary_paths: BTreeSet<&String> = self.files.par_iter().filter(is_binary).collect();
        binary_paths.extend(seal.iter().flat_map(|seal| &seal.build_outputs));
        for path in &binary_paths {
            if let Some(seal) = seal.filter(|seal| seal.rules.is_frozen(path)) {
                self.tree.write_entry(path, seal.files.get(*path), &workspace.open_blob_store())?;
            }
            self.mark_stale(path);
        }
        Ok(binary_paths.into_iter().cloned().collect())
    }

    /// A compiled file that was just written would otherwise be as new as its sources, and `make` would not rebuild it.
    pub(super) fn invalidate_if_native_binary(&self, path: &str) {
        if is_native_binary(&self.tree.get_absolute_path(path)) {
            self.mark_stale(path);
        }
    }

    /// Precedes the repetition of a command. `make` would otherwise find its test program up to date, and run nothing.
    pub(crate) fn touch_files<'a>(&self, paths: impl Iterator<Item = &'a String>) {
        for path in paths {
            set_modified_time(&self.tree.get_absolute_path(path), SystemTime::now());
            self.invalidate_if_native_binary(path);
        }
    }

    fn mark_stale(&self, path: &str) {
        set_modified_time(&self.tree.get_absolute_path(path), SystemTime::UNIX_EPOCH + STALE_MODIFICATION_TIME);
    }

    /// Finds the files in Cargo's target directories that the goal or its checks name.
    fn find_cargo_artifacts(&self, workspace: &RunWorkspace, goal: &Goal, listing: &Listing) -> Vec<BuildArtifact> {
        if listing.cargo_target_directories.is_empty() {
            return Vec::new();
        }
        let to_artifact = |path: &str| {
            let root = listing.cargo_target_directories.iter().find(|directory| is_within(path, directory))?;
            let artifact = BuildArtifact { path: path.to_owned(), output_root: root.clone(), is_needed: true };
            workspace.project.join(path).is_file().then_some(artifact)
        };
        let check_text = self.read_check_sources(workspace, goal);
        let programs = pattern!(r"\btarget/(debug|release)/[\w./-]+").find_iter(&check_text).map(|path| path.as_str());
        self.named_paths.paths().iter().map(String::as_str).chain(programs).filter_map(to_artifact).collect()
    }

    /// Git does not track empty directories, and a check may write into one.
    pub(super) fn create_directories<'a>(&self, directories: impl Iterator<Item = &'a String>) {
        for directory in directories {
            let _ = fs::create_dir(self.tree.get_absolute_path(directory));
        }
    }

    pub(super) fn copy_files(&mut self, workspace: &RunWorkspace, paths: &[String]) -> Result<()> {
        paths.par_iter().try_for_each(|path| self.copy_entry(workspace, path, FileRole::Ignored))?;
        self.copied_files.copied.extend_from_slice(paths);
        Ok(())
    }

    fn copy_dependency_directory(&mut self, workspace: &RunWorkspace, directory: &str) -> Result<()> {
        let audit =
            DependencyAudit::new(&workspace.tree, &self.environment_baseline, directory, &self.tree, &self.files);
        let classify_and_copy = |path: String| {
            let origin = audit.classify_file(&path);
            if matches!(origin, FileOrigin::Installed | FileOrigin::Patched) {
                self.copy_entry(workspace, &path, FileRole::Dependency)?;
            }
            Ok((origin, path))
        };
        let files = dependencies::list_files_recursively(&workspace.tree, directory);
        let classified_files: Vec<(FileOrigin, String)> =
            files.into_par_iter().map(classify_and_copy).collect::<Result<_>>()?;
        for (origin, path) in classified_files {
            match origin {
                FileOrigin::Undeclared => self.copied_files.omitted.push(path),
                FileOrigin::Patched => self.copied_files.patched.push(path),
                FileOrigin::Installed | FileOrigin::Cache => {}
            }
        }
        self.copied_files.copied.push(format!("{directory}/"));
        self.refresh_local_packages(directory)
    }

    /// Copies one file or symlink, unless the copy already has `path`.
    fn copy_entry(&self, workspace: &RunWorkspace, path: &str, role: FileRole) -> Result<()> {
        let source = workspace.project.join(path);
        let destination = self.tree.get_absolute_path(path);
        let Ok(metadata) = source.symlink_metadata() else { return Ok(()) };
        if destination.symlink_metadata().is_ok() {
            return Ok(());
        }
        fs::create_dir_all(self.tree.get_absolute_path(paths::parent(path))).at(&destination)?;
        if metadata.is_symlink() {
            let target = self.redirect_target(path, &fs::read_link(&source).at(&source)?)?;
            return inode::symlink(target, &destination).at(&destination);
        }
        if !metadata.is_file() {
            return Ok(());
        }
        let is_dependency = matches!(role, FileRole::Dependency);
        self.copier.copy_file(&source, &destination, &metadata, is_dependency || self.is_named_by_goal(path))?;
        if !is_dependency || may_contain_project_path(path.as_ref()) {
            self.rewrite_paths_in_file(path)?;
        }
        if !is_dependency {
            set_modified_time(&destination, SystemTime::UNIX_EPOCH + STALE_MODIFICATION_TIME);
        }
        Ok(())
    }
}

/// Returns whether a check names `path` only to load variables from it, so that it is not a part of the work.
fn is_environment_file(goal: &Goal, path: &str) -> bool {
    let loads_file = |command: longrun_shell::Command| {
        (matches!(command.program(), "source" | ".") || command.args().iter().any(|arg| arg.starts_with("--env-file")))
            && command.args().iter().any(|arg| arg.ends_with(path))
    };
    !goal.outcome.contains(path)
        && !goal.allowed.lists_path(path)
        && calls::list_check_commands(goal).flat_map(|line| longrun_shell::parse(line).commands).any(loads_file)
}

/// Returns whether `path` is a lock file, a symlink to a dependency directory, or vendored by a package manager.
fn is_dependency_file(workspace: &RunWorkspace, path: &str) -> bool {
    let Some(package) = path.strip_prefix("vendor/").and_then(|suffix| suffix.split('/').next()) else {
        return DEPENDENCY_FILE_NAMES.contains(&paths::file_name(path));
    };
    ["modules.txt", "autoload.php", "bundle", &format!("{package}/.cargo-checksum.json")]
        .iter()
        .any(|marker| workspace.project.join("vendor").join(marker).exists())
}

/// Finds the paths in the goal's outcome, constraints and criteria.
pub fn find_named_paths(workspace: &RunWorkspace, goal: &Goal) -> PathRules {
    let texts = goal
        .iter_criteria()
        .filter(|criterion| criterion.checks.iter().all(|check| check.unchanged.is_none()))
        .map(|criterion| criterion.text.as_str())
        .chain([goal.outcome.as_str()])
        .chain(goal.constraints.iter().map(String::as_str));
    let mut named_paths: Vec<String> = texts
        .flat_map(|text| pattern!(r#"[^\s`'"(),;:<>|=]*[./][^\s`'"(),;:<>|=]*|`[\w-]+`"#).find_iter(text))
        .filter_map(|token| workspace.resolve_path("", token.as_str().trim_end_matches('.').trim_matches('`')))
        .collect();
    for command in calls::list_check_commands(goal).flat_map(|command| longrun_shell::parse(command).commands) {
        let directory = workspace.resolve_path("", &command.directory).unwrap_or_default();
        let arguments = command.argv.iter().chain(command.redirects.iter().map(|redirect| &redirect.target));
        named_paths
            .extend(arguments.filter_map(|argument| workspace.resolve_path(&directory, argument.rsplit('=').next()?)));
    }
    // Naming `src/` must not admit ignored files hidden in it, so a directory counts only if git ignores all of it.
    let is_entirely_ignored = |path: &String| {
        let git = workspace.repo.create_command().args([
            "ls-files",
            "--cached",
            "--others",
            "--exclude-standard",
            "--",
            path,
        ]);
        git.read_text().is_ok_and(|files| files.is_empty())
    };
    named_paths.sort();
    named_paths.dedup();
    named_paths.retain(|path| {
        !path.is_empty()
            && !path.starts_with('*')
            && (!workspace.project.join(path).is_dir()
                || paths::find_build_directory(&format!("{path}/file")).is_some()
                || is_entirely_ignored(path))
    });
    PathRules::new(named_paths)
}
