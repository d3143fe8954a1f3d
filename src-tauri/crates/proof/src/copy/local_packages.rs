//! Refreshes the project's own packages where a dependency directory has a copy of them instead of a link.
//!
//! Such a copy can be outdated or edited, and the proof must test the source.

use std::path::Path;

use longrun_model::is_within;
use longrun_text::{AtPath, Result};

use super::ScratchCopy;
use crate::workspace::to_slash_path;
use crate::{calls, dependencies, paths};

struct InstalledFile {
    source_path: String,
    installed_path: String,
}

impl ScratchCopy {
    pub(super) fn refresh_local_packages(&mut self, dependency_directory: &str) -> Result<()> {
        let files = match dependencies::find_site_packages(&self.tree, dependency_directory) {
            Some(site_packages) => self.find_local_python_files(&site_packages),
            None => self.find_local_node_files(dependency_directory),
        };
        for InstalledFile { source_path, installed_path } in files {
            let destination = self.tree.get_absolute_path(&installed_path);
            if destination.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
                && self.tree.read_text(&source_path) != self.tree.read_text(&installed_path)
            {
                std::fs::remove_file(&destination).at(&destination)?;
                std::fs::copy(self.tree.get_absolute_path(&source_path), &destination).at(&destination)?;
                self.copied_files.refreshed.push(installed_path);
            }
        }
        Ok(())
    }

    fn find_local_python_files(&self, site_packages: &str) -> Vec<InstalledFile> {
        let list_distribution_files = |distribution: String| {
            let direct_url = self.tree.read_text(&format!("{site_packages}/{distribution}/direct_url.json"))?;
            let direct_url: serde_json::Value = serde_json::from_str(&direct_url).ok()?;
            let absolute_directory = Path::new(direct_url["url"].as_str()?.strip_prefix("file://")?);
            let package_directory = to_slash_path(absolute_directory.strip_prefix(self.get_visible_project()).ok()?);
            let record = self.tree.read_text(&format!("{site_packages}/{distribution}/RECORD"))?;
            let find_source = |file: &str| {
                let candidates =
                    ["", "src", "lib"].map(|root| paths::join(&paths::join(&package_directory, root), file));
                let source_path = candidates.into_iter().find(|path| self.tree.get_absolute_path(path).is_file())?;
                Some(InstalledFile { source_path, installed_path: paths::join(site_packages, file) })
            };
            let files = record.lines().filter_map(|line| line.split(',').next()).filter(|file| file.ends_with(".py"));
            Some(files.filter_map(find_source).collect::<Vec<_>>())
        };
        dependencies::list_child_names(&self.tree, site_packages)
            .filter_map(list_distribution_files)
            .flatten()
            .collect()
    }

    fn find_local_node_files(&self, node_modules: &str) -> Vec<InstalledFile> {
        let list_package_files = |package_directory: &str| {
            let manifest = calls::read_package_manifest(&self.tree, package_directory)?;
            let installed_directory = paths::join(node_modules, manifest["name"].as_str()?);
            let installed_manifest = calls::read_package_manifest(&self.tree, &installed_directory)?;
            if installed_manifest["version"] != manifest["version"]
                || self.tree.get_absolute_path(&installed_directory).is_symlink()
            {
                return None;
            }
            let to_installed_file = |path: &String| InstalledFile {
                source_path: path.clone(),
                installed_path: paths::join(&installed_directory, paths::strip_directory(path, package_directory)),
            };
            let sources = self.files.iter().filter(|path| is_within(path, package_directory) && paths::is_code(path));
            Some(sources.map(to_installed_file).collect::<Vec<_>>())
        };
        let manifests =
            self.files.iter().filter(|path| paths::file_name(path) == "package.json" && !paths::is_vendored(path));
        manifests.filter_map(|path| list_package_files(paths::parent(path))).flatten().collect()
    }
}
