//! [`RunnerPackage`], a runner that is installed in an ignored directory of the project.
//!
//! It is frozen only while its sealed version is installed, so the agent can still upgrade or remove it.

use std::collections::BTreeMap;

use longrun_text::msg;
use serde::{Deserialize, Serialize};

use super::FrozenEntry;
use crate::calls::{self, Call, CallGraph, Ecosystem};
use crate::tree::{FileEntry, FileTree};
use crate::workspace::{RunWorkspace, to_slash_path};
use crate::{dependencies, paths};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunnerPackage {
    /// The package's directory, or a launcher.
    pub path: String,
    /// A path that exists for as long as this version is installed.
    version_marker_path: String,
    version: Option<String>,
    pub files: BTreeMap<String, FileEntry>,
}

struct PackageLocation {
    path: String,
    version_marker_path: String,
}

impl RunnerPackage {
    /// The entries in `files` are placeholders, which `Seal::create` replaces.
    fn new(tree: &FileTree, PackageLocation { path, version_marker_path }: PackageLocation) -> Self {
        let is_launcher = tree.get_absolute_path(&path).symlink_metadata().is_ok_and(|metadata| !metadata.is_dir());
        let files = if is_launcher { vec![path.clone()] } else { tree.list_matching(&path, &paths::is_code).files };
        let files = files.into_iter().map(|file| (file, FileEntry::Special)).collect();
        Self { version: read_version(tree, &version_marker_path), path, version_marker_path, files }
    }

    pub fn is_installed(&self, tree: &FileTree) -> bool {
        tree.get_absolute_path(&self.version_marker_path).exists()
            && read_version(tree, &self.version_marker_path) == self.version
    }

    pub fn to_frozen_entry(&self) -> FrozenEntry {
        FrozenEntry { path: self.path.clone(), reason: msg!("proof-why-runner"), exists: true }
    }
}

fn read_version(tree: &FileTree, package_directory: &str) -> Option<String> {
    Some(calls::read_package_manifest(tree, package_directory)?["version"].as_str()?.to_owned())
}

pub fn find_packages(
    workspace: &RunWorkspace,
    call_graph: &CallGraph,
    dependency_directories: &[String],
) -> Vec<RunnerPackage> {
    let mut packages: Vec<RunnerPackage> = Vec::new();
    for directory in dependency_directories {
        let locate_packages =
            if paths::file_name(directory) == "node_modules" { locate_node_packages } else { locate_python_packages };
        for location in call_graph.calls.iter().flat_map(|call| locate_packages(workspace, directory, call)) {
            if workspace.project.join(&location.path).exists()
                && packages.iter().all(|package| package.path != location.path)
            {
                packages.push(RunnerPackage::new(&workspace.tree, location));
            }
        }
    }
    packages
}

fn locate_node_packages(workspace: &RunWorkspace, node_modules: &str, call: &Call) -> Vec<PackageLocation> {
    let launcher = format!("{node_modules}/.bin/{}", call.program);
    let node_script = call
        .operands()
        .next()
        .filter(|_| call.program == "node")
        .and_then(|script| workspace.resolve_path(&call.directory, script));
    let resolve_symlinks = |path: &str| {
        Some(to_slash_path(
            dunce::canonicalize(workspace.project.join(path)).ok()?.strip_prefix(&workspace.project).ok()?,
        ))
    };
    let Some(program) = resolve_symlinks(node_script.as_deref().unwrap_or(&launcher)) else { return Vec::new() };
    let program_package =
        dependencies::find_node_package(&program).filter(|package| !package.ends_with("/.bin")).map(str::to_owned);
    let mut locations: Vec<_> = call
        .tool
        .iter()
        .flat_map(|tool| tool.list_packages())
        .filter_map(|name| resolve_symlinks(&format!("{node_modules}/{name}")))
        .chain(program_package.clone())
        .filter(|path| paths::is_vendored(path))
        .map(|path| PackageLocation { version_marker_path: path.clone(), path })
        .collect();
    locations.push(PackageLocation {
        path: launcher,
        version_marker_path: program_package.unwrap_or_else(|| node_modules.to_owned()),
    });
    locations
}

fn locate_python_packages(workspace: &RunWorkspace, venv: &str, call: &Call) -> Vec<PackageLocation> {
    let get_launcher_path = |name: &str| format!("{venv}/{}/{name}", if cfg!(windows) { "Scripts" } else { "bin" });
    let locate_venv_script = |name: &str| PackageLocation {
        path: get_launcher_path(name),
        version_marker_path: format!("{venv}/pyvenv.cfg"),
    };
    let mut locations = Vec::new();
    if calls::is_python(call.command.program()) || call.tool.is_some_and(|tool| tool.ecosystem == Ecosystem::Python) {
        locations.extend(["python", "python3"].map(locate_venv_script));
    }
    if call.is_source_builtin() {
        locations.push(locate_venv_script("activate"));
    }
    let Some(tool) = call.tool else { return locations };
    let Some(site_packages) = dependencies::find_site_packages(&workspace.tree, venv) else { return locations };
    let locate_module = |path: String, module: &str| {
        let prefix = format!("{}-", module.trim_start_matches('_'));
        let dist_info = dependencies::list_child_names(&workspace.tree, &site_packages)
            .find(|name| name.starts_with(&prefix) && name.ends_with(".dist-info"));
        PackageLocation {
            path,
            version_marker_path: dist_info
                .map_or_else(|| site_packages.clone(), |name| format!("{site_packages}/{name}")),
        }
    };
    locations.push(locate_module(get_launcher_path(tool.program()), tool.program()));
    locations.extend(tool.list_packages().map(|module| locate_module(format!("{site_packages}/{module}"), module)));
    locations
}
