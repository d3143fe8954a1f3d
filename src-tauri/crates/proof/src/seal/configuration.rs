//! Freezes what configures a runner or a linter: its configuration files, its hooks, and modules that could shadow it.

use std::collections::BTreeSet;

use longrun_text::msg;
use longrun_toolchain::configuration::{CARGO_CONFIG_KEYS, ConfigFormat, ConfigKeys, list_config_arguments};

use super::planner::{SealPlanner, to_strings};
use crate::calls::{self, Call, Ecosystem, Tool};
use crate::parts::FrozenPart;
use crate::paths;

impl SealPlanner<'_> {
    /// Lists the working directory of `call` and its ancestors. A Python tool also searches upward from each operand.
    fn list_config_directories(&self, call: &Call, tool: &Tool) -> BTreeSet<String> {
        let project = &self.workspace.project;
        let start_directories: Vec<String> = call
            .operands()
            .filter(|_| tool.ecosystem == Ecosystem::Python)
            .filter_map(|operand| self.workspace.resolve_path(&call.directory, operand.split("::").next()?))
            .filter(|path| project.join(path).exists())
            .map(|path| if project.join(&path).is_dir() { path } else { paths::parent(&path).to_owned() })
            .chain([call.directory.clone()])
            .collect();
        start_directories.iter().flat_map(|directory| paths::ancestors(directory)).map(str::to_owned).collect()
    }

    pub(super) fn freeze_tool_configuration(&mut self, call: &Call, tool: &Tool) {
        let directories = self.list_config_directories(call, tool);
        let option_files = list_config_arguments(&call.args)
            .filter_map(|path| self.workspace.resolve_path(&call.directory, path))
            .filter(|path| self.workspace.project.join(path).is_file());
        let mut config_files: Vec<String> = directories
            .iter()
            .flat_map(|directory| tool.list_config_files().map(|name| paths::join(directory, &name)))
            .chain(option_files)
            .collect();
        let tree = &self.workspace.tree;
        let config_text: String = config_files.iter().filter_map(|path| tree.read_text(path)).collect();
        let setup_files =
            tool.list_setup_files(&config_text, |path| tree.read_text(&paths::join(&call.directory, path)));
        config_files.extend(setup_files.iter().map(|path| paths::join(&call.directory, path)));
        for path in config_files.iter().filter(|path| !calls::is_subject(self.goal, path)) {
            self.freeze_path(path, None, msg!("proof-why-config", tool = tool.name));
        }
        for directory in &directories {
            match tool.ecosystem {
                Ecosystem::Rust => self.freeze_cargo_configuration(directory, tool),
                _ => tool.list_manifest_keys().into_iter().for_each(|keys| self.freeze_keys(directory, keys)),
            }
        }
        self.freeze_hooks(tool.hook_files, tool.name);
        if tool.ecosystem == Ecosystem::Python {
            self.freeze_shadowing_modules(call, tool);
        }
    }

    pub(super) fn freeze_keys(&mut self, directory: &str, ConfigKeys { file, format, keys }: ConfigKeys) {
        let create_part = match format {
            ConfigFormat::Json => FrozenPart::Json,
            ConfigFormat::Toml => FrozenPart::Toml,
            ConfigFormat::IniSections => FrozenPart::Sections,
            ConfigFormat::Settings => FrozenPart::Settings,
        };
        self.freeze_part(&paths::join(directory, file), create_part(to_strings(keys)));
    }

    fn freeze_cargo_configuration(&mut self, directory: &str, tool: &Tool) {
        // From the project directory, Cargo continues its search up to the repository root.
        let max_level = if directory.is_empty() { self.workspace.get_project_depth() } else { 0 };
        for directory in (0..=max_level).map(|level| paths::join(directory, &"../".repeat(level))) {
            CARGO_CONFIG_KEYS.into_iter().for_each(|keys| self.freeze_keys(&directory, keys));
        }
        for keys in tool.list_manifest_keys() {
            for manifest in
                self.files.iter().filter(|path| paths::file_name(path) == keys.file && !paths::is_vendored(path))
            {
                self.freeze_keys(paths::parent(manifest), keys);
            }
        }
    }

    /// Forbids the modules that Python would import instead of the runner.
    fn freeze_shadowing_modules(&mut self, call: &Call, tool: &Tool) {
        for name in tool.list_packages().flat_map(|module| [format!("{module}.py"), module.to_owned()]) {
            let path = paths::join(&call.directory, &name);
            // If it already exists, the project is the runner itself.
            if !self.workspace.project.join(&path).exists() {
                self.freeze_path(&path, None, msg!("proof-why-shadow", tool = tool.name));
            }
        }
    }
}
