//! [`EnvironmentBaseline`], the state outside the snapshot at a run's first seal: refs, ignored files and dependencies.
//!
//! A later seal does not update it. Otherwise an edit to the goal would accept whatever the agent had written to ignored
//! files until then.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use longrun_git::GitRef;
use longrun_host::inode;
use longrun_text::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::tree::{FileEntry, Listing};
use crate::workspace::RunWorkspace;
use crate::{dependencies, paths, source};

const BASELINE_FILE: &str = "surroundings.json";
const RELEASE_TIME_FILE: &str = "resting-since.json";
const MAX_HANDWRITTEN_FILE_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
pub struct EnvironmentBaseline {
    #[serde(rename = "at")]
    pub captured_at: SystemTime,
    pub refs: Vec<GitRef>,
    /// Code and configuration files have a backup in the blob store.
    #[serde(rename = "ignored")]
    pub ignored_files: BTreeMap<String, Option<FileEntry>>,
    /// The hash of each code file in a dependency directory.
    #[serde(rename = "installed")]
    pub dependency_hashes: BTreeMap<String, String>,
    /// Symlinks whose target is outside the repository.
    #[serde(rename = "outward_links")]
    pub external_symlinks: BTreeSet<String>,
    #[serde(rename = "tests")]
    pub test_paths: BTreeSet<String>,
    /// Source files that patch a test runner.
    #[serde(rename = "patchers")]
    pub runner_patch_paths: BTreeSet<String>,
    /// Source files that detect whether they run under test.
    #[serde(rename = "askers")]
    pub test_detection_paths: BTreeSet<String>,
}

impl EnvironmentBaseline {
    pub fn load_or_capture(workspace: &RunWorkspace, listing: &Listing) -> Result<Self> {
        workspace.load_json(BASELINE_FILE)?.map_or_else(|| Self::capture_and_save(workspace, listing), Ok)
    }

    /// For a run without a seal, returns the current paths without hashing or saving anything.
    pub fn load_or_scan(workspace: &RunWorkspace, listing: &Listing) -> Result<Self> {
        workspace.load_json(BASELINE_FILE)?.map_or_else(|| Self::scan_paths(workspace, listing), Ok)
    }

    pub fn is_changed_since_capture(&self, metadata: &std::fs::Metadata) -> bool {
        inode::get_stamp(metadata).changed_at > self.captured_at
    }

    fn capture_and_save(workspace: &RunWorkspace, listing: &Listing) -> Result<Self> {
        let mut baseline = Self::scan_paths(workspace, listing)?;
        baseline.dependency_hashes = dependencies::hash_code_files(&workspace.tree, &listing.dependency_directories);
        baseline.runner_patch_paths = source::find_runner_patches(&workspace.project)?;
        baseline.test_detection_paths = source::find_test_detection(&workspace.project)?;
        let blob_store = workspace.open_blob_store();
        let handwritten = baseline.ignored_files.par_iter_mut().filter(|(path, _)| is_handwritten(workspace, path));
        handwritten
            .try_for_each(|(path, backup)| blob_store.store_file(&workspace.tree, path).map(|entry| *backup = entry))?;
        workspace.save_json(BASELINE_FILE, &baseline)?;
        Ok(baseline)
    }

    fn scan_paths(workspace: &RunWorkspace, listing: &Listing) -> Result<Self> {
        let is_external_symlink = |path: &&String| {
            std::fs::read_link(workspace.project.join(path))
                .is_ok_and(|target| workspace.resolve_link_target(path, &target).is_none())
        };
        Ok(Self {
            captured_at: SystemTime::now(),
            refs: workspace.repo.list_refs()?,
            ignored_files: filter_ignored_files(workspace, &listing.files)?
                .into_iter()
                .map(|path| (path, None))
                .collect(),
            dependency_hashes: BTreeMap::new(),
            test_paths: listing
                .files
                .iter()
                .filter(|path| paths::is_test(path) && paths::is_code(path))
                .cloned()
                .collect(),
            runner_patch_paths: BTreeSet::new(),
            test_detection_paths: BTreeSet::new(),
            external_symlinks: listing.files.par_iter().filter(is_external_symlink).cloned().collect(),
        })
    }
}

impl RunWorkspace {
    /// Records the time after which a change to an ignored file is attributed to the user.
    pub fn record_release_time(&self) -> Result<()> {
        self.save_json(RELEASE_TIME_FILE, &Some(SystemTime::now()))
    }

    /// Adds to the baseline the ignored files, such as credentials, that changed since [`Self::record_release_time`].
    pub fn accept_ignored_file_edits(&self) -> Result<()> {
        let Some(released_at) = self.load_json::<Option<SystemTime>>(RELEASE_TIME_FILE)?.flatten() else {
            return Ok(());
        };
        let Some(mut baseline) = self.load_json::<EnvironmentBaseline>(BASELINE_FILE)? else { return Ok(()) };
        let is_user_edit = |path: &String| {
            self.project
                .join(path)
                .symlink_metadata()
                .is_ok_and(|metadata| inode::get_stamp(&metadata).changed_at > released_at)
        };
        for path in filter_ignored_files(self, &self.tree.list_all().files)?.into_iter().filter(is_user_edit) {
            let backup =
                if is_handwritten(self, &path) { self.open_blob_store().store_file(&self.tree, &path)? } else { None };
            baseline.ignored_files.insert(path, backup);
        }
        self.save_json(BASELINE_FILE, &baseline)?;
        self.save_json(RELEASE_TIME_FILE, &None::<SystemTime>)
    }

    /// Replaces the baseline with the current ignored files, dependencies and refs. Only the user may request this.
    pub fn recapture_environment_baseline(&self) -> Result<()> {
        EnvironmentBaseline::capture_and_save(self, &self.tree.list_all()).map(drop)
    }
}

/// Returns whether `path` is code or configuration that no tool generated.
pub fn is_handwritten(workspace: &RunWorkspace, path: &str) -> bool {
    let is_generated = ["generated", "_pb2", ".pb.", ".gen.", "_gen.", "_version.", ".min.", "-lock.", ".egg-info/"]
        .iter()
        .any(|marker| path.contains(marker));
    let is_configuration = paths::file_name(path).starts_with(".env")
        || matches!(paths::extension(path), "env" | "ini" | "cfg" | "conf" | "toml" | "yaml" | "yml")
        || path.contains("local");
    (paths::is_code(path) || is_configuration)
        && !is_generated
        && !paths::is_temporary_output(path)
        && !paths::is_vendored(path)
        && workspace.project.join(path).metadata().is_ok_and(|metadata| metadata.len() < MAX_HANDWRITTEN_FILE_BYTES)
}

/// Returns the `files` that git lists neither as tracked nor as untracked, except compiled caches.
pub fn filter_ignored_files(workspace: &RunWorkspace, files: &[String]) -> Result<BTreeSet<String>> {
    let run_ls_files =
        |options: [&str; 2]| workspace.repo.create_command().args(["ls-files", "-z"]).args(options).read_text();
    let output =
        run_ls_files(["--cached", "--recurse-submodules"])? + &run_ls_files(["--others", "--exclude-standard"])?;
    let visible_paths: BTreeSet<&str> = output.split('\0').collect();
    let is_ignored = |path: &&String| !visible_paths.contains(path.as_str()) && !paths::is_compiled_cache(path);
    Ok(files.iter().filter(is_ignored).cloned().collect())
}
