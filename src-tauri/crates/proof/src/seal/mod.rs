//! [`Seal`], Longrun's own copy of the goal and of the files that verify the work.

mod configuration;
mod installed_runners;
mod planner;
mod rules;

use std::collections::{BTreeMap, BTreeSet};

use longrun_goal::{Goal, PathRules};
use longrun_text::{Message, Result, msg};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use installed_runners::RunnerPackage;
pub(crate) use planner::get_explicitly_frozen_paths;
pub use rules::GOAL_FILES;
pub(crate) use rules::{FreezeMode, FreezeRules};

use self::planner::SealPlanner;
use crate::calls::{self, CallGraph};
use crate::encoding::encode_text;
use crate::environment_baseline::EnvironmentBaseline;
use crate::error::ProofError;
use crate::paths;
use crate::tree::{FileEntry, FileTree, Listing, read_source_file};
use crate::workspace::RunWorkspace;

/// Bounds the disk usage, because the seal stores a copy of every frozen file.
const MAX_FROZEN_GIGABYTES: u64 = 20;

/// One line of the frozen list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct FrozenEntry {
    /// A file, a directory or a glob. It is also the argument of [`Seal::release_entry`].
    pub path: String,
    pub reason: Message,
    /// `false` for a file that does not exist and must not be created.
    pub exists: bool,
}

impl FrozenEntry {
    /// Whether it holds tests that may be edited, because the proof also runs them as sealed.
    pub fn is_editable_test(&self) -> bool {
        [msg!("proof-why-tests"), msg!("proof-why-inline")].contains(&self.reason)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Seal {
    /// A digest of the rules and the sealed files.
    pub id: String,
    pub frozen: Vec<FrozenEntry>,
    pub released: Vec<String>,
    /// The user has released or replaced tests, so the baseline's test count no longer applies.
    pub(crate) amended: bool,
    /// The sealed tests that the agent wrote or edited, with the user's approval.
    #[serde(default)]
    pub(crate) approved_tests: BTreeSet<String>,
    pub(crate) rules: FreezeRules,
    pub(crate) files: BTreeMap<String, FileEntry>,
    /// The untracked compiled programs among `files`, which a build may replace or delete.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) build_outputs: BTreeSet<String>,
    pub(crate) packages: Vec<RunnerPackage>,
}

impl Seal {
    /// Lists what [`Self::create`] would freeze. It writes nothing.
    pub fn plan_frozen_entries(workspace: &RunWorkspace, goal: &Goal) -> Result<Vec<FrozenEntry>> {
        Ok(Self::create_without_files(workspace, goal, &workspace.tree.list_all()).frozen)
    }

    fn create_without_files(workspace: &RunWorkspace, goal: &Goal, listing: &Listing) -> Self {
        let call_graph = CallGraph::build(workspace, &workspace.tree, goal, calls::list_check_commands(goal));
        let SealPlanner { rules, mut frozen, .. } =
            SealPlanner::plan_seal(workspace, goal, &call_graph, &listing.files);
        let packages = installed_runners::find_packages(workspace, &call_graph, &listing.dependency_directories);
        frozen.extend(packages.iter().map(RunnerPackage::to_frozen_entry));
        Self {
            id: String::new(),
            frozen,
            released: Vec::new(),
            amended: false,
            approved_tests: BTreeSet::new(),
            rules,
            files: BTreeMap::new(),
            build_outputs: BTreeSet::new(),
            packages,
        }
    }

    /// Stores the frozen files as they are on disk. If an agent may have changed them, run the guard first.
    pub fn create(workspace: &RunWorkspace, goal: &Goal, released: &[String]) -> Result<Self> {
        let listing = workspace.tree.list_all();
        let baseline = EnvironmentBaseline::load_or_capture(workspace, &listing)?;
        let mut seal = Self::create_without_files(workspace, goal, &listing);
        seal.rules.ignored = read_ignore_rules(workspace, &listing.files);
        released.iter().for_each(|entry| seal.release_entry(entry));

        let mut frozen_paths = seal.list_frozen_files(&workspace.tree, None);
        frozen_paths.retain(|path| !(baseline.ignored_files.contains_key(path) && paths::is_temporary_output(path)));
        let get_size = |path: &String| Some(workspace.project.join(path).symlink_metadata().ok()?.len());
        if frozen_paths.par_iter().filter_map(get_size).sum::<u64>() > MAX_FROZEN_GIGABYTES << 30 {
            return Err(ProofError::FrozenFilesTooLarge { max_gigabytes: MAX_FROZEN_GIGABYTES }.into());
        }
        seal.build_outputs = find_untracked_binaries(workspace, &frozen_paths)?;
        seal.files = store_files(workspace, frozen_paths)?;
        for package in &mut seal.packages {
            package.files = store_files(workspace, std::mem::take(&mut package.files).into_keys().collect())?;
        }
        seal.update_id();
        Ok(seal)
    }

    /// Unfreezes one entry of the frozen list, or any path. No other file is resealed.
    pub fn release_entry(&mut self, entry: &str) {
        self.released.retain(|released| released != entry);
        self.released.push(entry.to_owned());
        self.amended |= paths::is_test(entry) || entry.ends_with(".rs");
        self.rules.released = PathRules::new(&self.released);
        let released = &self.rules.released;
        self.frozen.retain(|frozen| frozen.path != entry);
        self.files.retain(|path, _| !released.matches(path));
        self.packages.retain(|package| !released.matches(&package.path));
        self.update_id();
    }

    /// Undoes [`Self::release_entry`], and seals the current content of the files that `entry` matches.
    pub fn refreeze_entry(&mut self, workspace: &RunWorkspace, goal: &Goal, entry: &str) -> Result<()> {
        self.released.retain(|released| released != entry);
        let current = Self::create(workspace, goal, &self.released)?;
        let entry_rule = PathRules::new([entry]);
        self.rules.released = current.rules.released;
        self.frozen.extend(current.frozen.into_iter().filter(|frozen| frozen.path == entry));
        self.files.extend(current.files.into_iter().filter(|(path, _)| entry_rule.matches(path)));
        self.packages.extend(current.packages.into_iter().filter(|package| entry_rule.matches(&package.path)));
        self.update_id();
        Ok(())
    }

    /// Seals the current content of `path`. No other file is resealed.
    pub fn accept_file(&mut self, workspace: &RunWorkspace, path: &str) -> Result<()> {
        self.amended = true;
        let package = self.packages.iter_mut().find(|package| package.files.contains_key(path));
        let files = package.map_or(&mut self.files, |package| &mut package.files);
        match workspace.open_blob_store().store_file(&workspace.tree, path)? {
            Some(entry) => files.insert(path.to_owned(), entry),
            None => files.remove(path),
        };
        self.update_id();
        Ok(())
    }

    /// Returns whether the goal lets an agent add a test, which it needs if every check passes at the baseline.
    pub fn allows_new_tests(&self, goal: &Goal) -> bool {
        let can_extend = |path: &&String| {
            let has_tests = self.rules.is_test_asset(path) || self.rules.is_editable_test(path, true);
            has_tests && paths::is_code(path) && !self.rules.is_hook(path)
        };
        let sealed_tests: Vec<&String> = self.files.keys().filter(can_extend).collect();
        let is_extensible = |path: &&String| match self.rules.get_freeze_mode(path) {
            Some(FreezeMode::Partial(_)) => goal.is_path_allowed(path),
            _ => {
                let sibling = paths::join(paths::parent(path), &format!("test_new_{}", paths::file_name(path)));
                goal.is_path_allowed(&sibling) && (goal.new_tests_allowed || !self.rules.named.matches(&sibling))
            }
        };
        let has_free_tests = self.rules.exempt.paths().iter().any(|path| self.rules.is_test_asset(path));
        self.rules.seals_tests
            && (sealed_tests.is_empty()
                || sealed_tests.iter().any(is_extensible)
                || has_free_tests
                || !self.released.is_empty())
    }

    /// Returns the sealed text of `name`, which is `goal.md`, `loop.env` or `prompt.md`.
    pub fn read_goal_file(&self, workspace: &RunWorkspace, name: &str) -> Result<Option<String>> {
        match self.files.get(&workspace.get_run_file_path(name)) {
            Some(FileEntry::File { hash, .. }) => {
                longrun_host::fs::read_text(&workspace.open_blob_store().get_blob_path(hash)).map(Some)
            }
            Some(_) => longrun_host::fs::read_optional(&workspace.run_directory.join(name)),
            None => Ok(None),
        }
    }

    /// Returns the sealed text of `path`, or an empty string if it is not sealed.
    pub(crate) fn read_text(&self, workspace: &RunWorkspace, path: &str) -> String {
        workspace.open_blob_store().read_text(self.files.get(path))
    }

    /// Hashes each file that a new seal would freeze entirely. It writes nothing.
    ///
    /// Receipts store these hashes, so the algorithm is a part of the receipt format.
    pub fn compute_file_hashes(workspace: &RunWorkspace, goal: &Goal, released: &[String]) -> BTreeMap<String, String> {
        let tree = &workspace.tree;
        let mut seal = Self::create_without_files(workspace, goal, &tree.list_all());
        seal.rules.released = PathRules::new(released);
        let hash_entry = |path: String| {
            let FileEntry::File { hash, .. } = tree.read_entry(&path)? else { return None };
            // Another clone can have different line endings.
            let hash = tree.read_text(&path).filter(|text| text.contains("\r\n")).map_or(hash, |text| {
                blake3::hash(String::from_utf8_lossy(&encode_text(&text)).replace("\r\n", "\n").as_bytes()).to_string()
            });
            Some((path, hash.get(..16)?.to_owned()))
        };
        let is_entirely_frozen =
            |path: &String| !matches!(seal.rules.get_freeze_mode(path), Some(FreezeMode::Partial(_)));
        seal.list_frozen_files(tree, None).into_par_iter().filter(is_entirely_frozen).filter_map(hash_entry).collect()
    }

    pub(crate) fn update_id(&mut self) {
        let content = serde_json::to_vec(&(&self.rules, &self.files, &self.packages)).unwrap_or_default();
        self.id = blake3::hash(&content).to_string()[..16].to_owned();
    }

    /// Lists the files in `tree` that the rules freeze. `cache_key` must change whenever the rules do.
    pub(crate) fn list_frozen_files(&self, tree: &FileTree, cache_key: Option<&str>) -> BTreeSet<String> {
        let is_frozen = |path: &str| self.rules.is_frozen(path);
        let list_directory = |directory: &str| match cache_key {
            Some(key) => tree.list_cached(directory, key, &is_frozen).files,
            None => tree.list_matching(directory, &is_frozen).files,
        };
        let mut files: BTreeSet<String> = list_directory("").into_iter().collect();
        // These can be outside the project directory.
        let goal_files = GOAL_FILES.map(|name| format!("{}/{name}", self.rules.run_directory));
        let rule_paths = self.rules.inferred.keys().chain(self.rules.named.paths());
        for path in rule_paths.filter(|path| path.starts_with("../")).chain(&goal_files) {
            let path = path.trim_end_matches('/');
            files.extend(list_directory(path));
            files.extend((tree.get_absolute_path(path).is_file() && is_frozen(path)).then(|| path.to_owned()));
        }
        files
    }
}

fn find_untracked_binaries(workspace: &RunWorkspace, paths: &BTreeSet<String>) -> Result<BTreeSet<String>> {
    let is_binary = |path: &&String| longrun_workspace::is_native_binary(&workspace.project.join(path));
    let mut binary_paths: BTreeSet<String> = paths.par_iter().filter(is_binary).cloned().collect();
    if !binary_paths.is_empty() {
        let output = workspace.repo.create_command().args(["ls-files", "-z", "--recurse-submodules"]).read_text()?;
        output.split('\0').for_each(|path| _ = binary_paths.remove(path));
    }
    Ok(binary_paths)
}

fn store_files(workspace: &RunWorkspace, paths: BTreeSet<String>) -> Result<BTreeMap<String, FileEntry>> {
    let blob_store = workspace.open_blob_store();
    let store_file = |path: String| Ok(blob_store.store_file(&workspace.tree, &path)?.map(|entry| (path, entry)));
    paths.into_par_iter().map(store_file).filter_map(Result::transpose).collect()
}

fn read_ignore_rules(workspace: &RunWorkspace, files: &[String]) -> PathRules {
    let project_files = files
        .iter()
        .filter(|path| paths::file_name(path) == ".gitignore")
        .map(|path| (paths::parent(path), workspace.project.join(path)));
    let repository_files =
        [("", workspace.repo.root.join(".gitignore")), ("", workspace.repo.common_dir.join("info/exclude"))];
    let (patterns, exceptions): (Vec<_>, Vec<_>) = project_files
        .chain(repository_files)
        .filter_map(|(directory, file)| Some(rules::parse_gitignore(directory, &read_source_file(&file)?)))
        .unzip();
    PathRules::new(patterns.concat()).with_exceptions(exceptions.concat())
}
