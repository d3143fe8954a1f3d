//! Dependency directories: distinguishes the files that a package manager installed from those written manually.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use longrun_model::is_within;
use rayon::prelude::*;

use crate::blob_store::hash_file;
use crate::environment_baseline::EnvironmentBaseline;
use crate::paths;
use crate::source::contains_word;
use crate::tree::FileTree;

const MANIFEST_NAMES: &[&str] = &[
    "package.json",
    "package-lock.json",
    "npm-shrinkwrap.json",
    "pnpm-lock.yaml",
    "yarn.lock",
    "bun.lock",
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "Pipfile",
    "uv.lock",
    "poetry.lock",
];

pub fn list_child_names(tree: &FileTree, directory: &str) -> impl Iterator<Item = String> + use<> {
    let children = fs::read_dir(tree.get_absolute_path(directory)).into_iter().flatten().flatten();
    children.filter_map(|child| child.file_name().into_string().ok())
}

/// Lists every file and symlink below `directory`, including the subdirectories that [`FileTree`] skips.
pub fn list_files_recursively(tree: &FileTree, directory: &str) -> Vec<String> {
    let children: Vec<fs::DirEntry> =
        fs::read_dir(tree.get_absolute_path(directory)).into_iter().flatten().flatten().collect();
    let list_child = |child: fs::DirEntry| {
        let path = paths::join(directory, &child.file_name().to_string_lossy());
        if child.file_type().is_ok_and(|file_type| file_type.is_dir()) {
            list_files_recursively(tree, &path)
        } else {
            vec![path]
        }
    };
    children.into_par_iter().flat_map(list_child).collect()
}

pub fn find_site_packages(tree: &FileTree, venv: &str) -> Option<String> {
    list_child_names(tree, &format!("{venv}/lib"))
        .map(|version| format!("{venv}/lib/{version}/site-packages"))
        .chain([format!("{venv}/Lib/site-packages")])
        .find(|directory| tree.get_absolute_path(directory).is_dir())
}

/// Returns the directory of the Node package that contains `path`.
pub fn find_node_package(path: &str) -> Option<&str> {
    let start = path.rfind("node_modules/")? + "node_modules/".len();
    let scope_count = usize::from(path[start..].starts_with('@'));
    Some(path[start..].match_indices('/').nth(scope_count).map_or(path, |(end, _)| &path[..start + end]))
}

fn is_loadable_code(path: &str) -> bool {
    matches!(paths::extension(path), "py" | "pth" | "js" | "cjs" | "mjs")
}

/// Maps each code file in `directories` to its hash.
pub fn hash_code_files(tree: &FileTree, directories: &[String]) -> BTreeMap<String, String> {
    let files = directories.par_iter().flat_map(|directory| list_files_recursively(tree, directory));
    let hash_entry = |path: String| compute_short_hash(&tree.get_absolute_path(&path)).map(|hash| (path, hash));
    files.filter(|path| is_loadable_code(path)).filter_map(hash_entry).collect()
}

fn compute_short_hash(file: &Path) -> Option<String> {
    file.is_file().then(|| hash_file(file).ok()).flatten().map(|hash| hash[..16].to_owned())
}

fn normalize_package_name(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FileOrigin {
    Installed,
    /// Compiled after the seal, so it may not match its source.
    Cache,
    /// Created after the seal, and not part of any package that the project declares.
    Undeclared,
    /// A file of an installed package, edited after the seal.
    Patched,
}

/// Classifies the files of one dependency directory.
pub struct DependencyAudit<'a> {
    tree: &'a FileTree,
    baseline: &'a EnvironmentBaseline,
    /// The normalised text of the snapshot's manifests and lock files.
    manifest_text: String,
    /// The concatenated paths of the project's `.patch` files, which name the packages that it patches deliberately.
    patch_paths: String,
    /// For each file in a Python distribution's `RECORD`, whether that distribution was installed after the seal.
    recorded_files: HashMap<String, bool>,
    site_packages: Option<String>,
}

impl<'a> DependencyAudit<'a> {
    pub fn new(
        tree: &'a FileTree,
        baseline: &'a EnvironmentBaseline,
        directory: &str,
        copy_tree: &FileTree,
        snapshot_files: &[String],
    ) -> Self {
        let is_manifest =
            |path: &&String| MANIFEST_NAMES.contains(&paths::file_name(path)) || path.contains("requirements");
        let manifests = snapshot_files.iter().filter(is_manifest).filter_map(|path| copy_tree.read_text(path));
        let manifests: String = manifests.chain(tree.read_text(&format!("{directory}/.package-lock.json"))).collect();
        let declarations: String =
            manifests.lines().filter(|line| !line.starts_with("name")).flat_map(|line| [line, "\n"]).collect();
        let mut audit = Self {
            tree,
            baseline,
            manifest_text: normalize_package_name(&declarations),
            patch_paths: snapshot_files.iter().filter(|path| path.ends_with(".patch")).map(String::as_str).collect(),
            recorded_files: HashMap::new(),
            site_packages: find_site_packages(tree, directory),
        };
        if let Some(site_packages) = audit.site_packages.clone() {
            for name in list_child_names(tree, &site_packages) {
                let record_path = format!("{site_packages}/{name}/RECORD");
                let is_new = audit.is_changed_since_seal(&record_path);
                let record = tree.read_text(&record_path).unwrap_or_default();
                for file in record.lines().filter_map(|line| line.rsplitn(3, ',').last()) {
                    audit.recorded_files.insert(paths::join(&site_packages, file.trim_matches('"')), is_new);
                }
            }
        }
        audit
    }

    fn is_changed_since_seal(&self, path: &str) -> bool {
        let metadata = self.tree.get_absolute_path(path).symlink_metadata();
        metadata.is_ok_and(|metadata| self.baseline.is_changed_since_capture(&metadata))
    }

    fn is_declared(&self, package_name: &str) -> bool {
        contains_word(&self.manifest_text, &normalize_package_name(package_name))
    }

    pub fn classify_file(&self, path: &str) -> FileOrigin {
        let sealed_hash = self.baseline.dependency_hashes.get(path);
        let existed_at_seal = sealed_hash.is_some();
        if !self.is_changed_since_seal(path)
            || existed_at_seal && sealed_hash.cloned() == compute_short_hash(&self.tree.get_absolute_path(path))
        {
            return FileOrigin::Installed;
        }
        match (&self.site_packages, find_node_package(path)) {
            _ if paths::is_compiled_cache(path) => FileOrigin::Cache,
            (Some(site_packages), _) if is_within(path, site_packages) => {
                self.classify_python_file(path, paths::strip_directory(path, site_packages), existed_at_seal)
            }
            (None, Some(package)) => self.classify_node_file(path, package, existed_at_seal),
            // Outside site-packages, a virtual environment has installed scripts and checkouts of editable packages.
            _ if is_loadable_code(path)
                && !self.recorded_files.contains_key(path)
                && !path.contains("activate")
                && !path.contains("/src/") =>
            {
                FileOrigin::Undeclared
            }
            _ => FileOrigin::Installed,
        }
    }

    /// `relative_path` is relative to site-packages.
    fn classify_python_file(&self, path: &str, relative_path: &str, existed_at_seal: bool) -> FileOrigin {
        let is_pth_file = path.ends_with(".pth");
        let has_no_imports =
            || self.tree.read_text(path).is_some_and(|text| !text.lines().any(|line| line.starts_with("import")));
        let runs_at_startup = || {
            is_pth_file && !has_no_imports()
                || path.ends_with("entry_points.txt")
                    && self.tree.read_text(path).is_some_and(|text| text.contains("[pytest11]"))
        };
        let module = relative_path.split(['/', '.']).next().unwrap_or(relative_path);
        match self.recorded_files.get(path) {
            // Code that Python or pytest loads at startup must belong to a package that the project declares.
            Some(true)
                if runs_at_startup()
                    && !self.is_declared(module.split('-').next().unwrap_or(module))
                    && !path.contains("editable")
                    && !relative_path.starts_with('_') =>
            {
                FileOrigin::Undeclared
            }
            Some(true) => FileOrigin::Installed,
            _ if is_pth_file && has_no_imports() => FileOrigin::Installed,
            record
                if !is_loadable_code(path)
                    && (relative_path.contains("egg") || relative_path.contains("-info") || record.is_some()) =>
            {
                FileOrigin::Installed
            }
            _ if existed_at_seal => FileOrigin::Patched,
            _ if self.is_declared(module) && !matches!(module, "pytest" | "unittest") && !is_pth_file => {
                FileOrigin::Installed
            }
            _ => FileOrigin::Undeclared,
        }
    }

    fn classify_node_file(&self, path: &str, package: &str, existed_at_seal: bool) -> FileOrigin {
        let name = package.rsplit("node_modules/").next().unwrap_or(package);
        let manifest = format!("{package}/package.json");
        let is_reinstalled = self.is_changed_since_seal(&manifest);
        let is_sealed_package = !is_reinstalled && self.tree.get_absolute_path(&manifest).exists();
        let is_declared = || {
            let spellings = [format!("\"{name}\":"), format!("node_modules/{name}\""), format!("{name}@")];
            spellings.iter().any(|spelling| self.manifest_text.contains(&normalize_package_name(spelling)))
        };
        let stem = paths::file_stem(path);
        match name {
            // npm prepends this directory to PATH.
            ".bin"
                if matches!(stem, "node" | "npm" | "npx" | "sh" | "bash" | "env")
                    && !self.is_declared(&format!("\"node_modules/{stem}\"")) =>
            {
                FileOrigin::Undeclared
            }
            ".cache" | ".vite" | ".vite-temp" | ".vitest" | ".tmp" => FileOrigin::Cache,
            ".bin" | ".prisma" | ".pnpm" => FileOrigin::Installed,
            _ if name.starts_with('.') && !is_loadable_code(path) => FileOrigin::Installed,
            _ if self.patch_paths.contains(paths::file_name(name)) => FileOrigin::Installed,
            _ if existed_at_seal && !is_reinstalled => FileOrigin::Patched,
            _ if is_sealed_package && is_loadable_code(path) => FileOrigin::Undeclared,
            _ if is_sealed_package || existed_at_seal || is_declared() => FileOrigin::Installed,
            _ => FileOrigin::Undeclared,
        }
    }
}
