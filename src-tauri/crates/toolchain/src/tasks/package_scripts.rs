//! Resolves a package manager's command line against the project's manifests.

use std::collections::BTreeSet;

use serde_json::Value;

use super::package_command::{PackageAction, PackageCommand};
use crate::arguments::quote_argv;
use crate::reader::{get_parent, list_ancestors, read_file_in};
use crate::wildcard;
use crate::{Invocation, ProjectReader};

/// What a package manager runs in one package.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PackageTask {
    pub directory: String,
    /// The script that it looks up, whether or not the manifest defines it. `None` for `exec`.
    pub script: Option<PackageScript>,
    /// The installed program that it runs, for `exec` or because the script is not defined.
    pub program_argv: Option<Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PackageScript {
    pub name: String,
    /// `None` if there is no readable manifest.
    pub manifest_path: Option<String>,
    /// The keys of the `pre` script, the script and the `post` script, with `/` between levels and `~1` for a slash.
    pub manifest_keys: [String; 3],
    /// The script's shell code with the forwarded arguments. `None` if it is not defined.
    pub code: Option<String>,
    /// The name and the shell code of each `pre` and `post` script that is defined.
    pub hooks: Vec<(String, String)>,
}

struct Manifest {
    path: String,
    value: Value,
}

/// Parses a JSON manifest, which may start with a byte order mark.
pub fn parse_manifest(text: &str) -> Option<Value> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()
}

/// Returns the shell code of `scripts[name]`. The placeholder that `npm init` writes counts as undefined.
pub(crate) fn get_script_code(scripts: &Value, name: &str) -> Option<String> {
    match &scripts[name] {
        Value::Array(lines) => Some(lines.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n")),
        code => code.as_str().filter(|code| !is_npm_placeholder(code)).map(str::to_owned),
    }
}

fn is_npm_placeholder(code: &str) -> bool {
    code.strip_prefix("echo ").is_some_and(|rest| {
        matches!(
            rest.replace(['"', '\''], "").as_str(),
            "Error: no test specified && exit 1" | "Error: no test specified"
        )
    })
}

/// Returns what `invocation` runs when started in `directory`. Empty if it is not a package manager.
pub fn resolve_package_tasks(invocation: Invocation, directory: &str, reader: &dyn ProjectReader) -> Vec<PackageTask> {
    let Some(command) = PackageCommand::parse(invocation) else { return Vec::new() };
    let resolved_directory = reader.resolve_path(directory, command.directory.unwrap_or("."));
    let nearest = resolved_directory.as_deref().and_then(|directory| {
        let (path, text) = list_ancestors(directory)
            .find_map(|ancestor| read_file_in(reader, ancestor, command.manager.manifest_name))?;
        Some(Manifest { path, value: parse_manifest(&text)? })
    });
    let directory = resolved_directory.as_deref().unwrap_or(directory);
    let workspaces = select_workspaces(&command, directory, nearest.as_ref(), reader);
    if workspaces.is_empty() {
        return build_tasks(&command, directory, nearest.as_ref());
    }
    workspaces.iter().flat_map(|manifest| build_tasks(&command, directory, Some(manifest))).collect()
}

fn build_tasks(command: &PackageCommand, directory: &str, manifest: Option<&Manifest>) -> Vec<PackageTask> {
    let directory = manifest.map_or(directory, |manifest| get_parent(&manifest.path));
    let (name_pattern, forwarded_args, fallback_argv) = match &command.action {
        PackageAction::RunScript { name, forwarded_args, fallback_argv } => (*name, forwarded_args, *fallback_argv),
        PackageAction::Execute(argv) => {
            return vec![PackageTask {
                directory: directory.to_owned(),
                script: None,
                program_argv: Some(argv.to_vec()),
            }];
        }
    };
    let scripts_key = command.manager.scripts_key;
    let scripts = manifest.map_or(&Value::Null, |manifest| &manifest.value[scripts_key]);
    // `run-s test:*` and `concurrently npm:test:*` select scripts by pattern.
    let names = match scripts.as_object().filter(|_| name_pattern.contains('*')) {
        Some(scripts) => {
            scripts.keys().map(String::as_str).filter(|name| wildcard::matches(name_pattern, name)).collect()
        }
        None => vec![name_pattern],
    };
    let build_task = |name: &str| {
        let hook_names = [format!("pre{name}"), format!("post{name}")];
        let code = get_script_code(scripts, name).map(|code| format!("{code} {}", quote_argv(forwarded_args)));
        let format_key = |name: &str| format!("{scripts_key}/{}", name.replace('/', "~1"));
        PackageTask {
            directory: directory.to_owned(),
            program_argv: fallback_argv.filter(|_| code.is_none()).map(<[String]>::to_vec),
            script: Some(PackageScript {
                name: name.to_owned(),
                manifest_path: manifest.map(|manifest| manifest.path.clone()),
                manifest_keys: [&hook_names[0], name, &hook_names[1]].map(format_key),
                code,
                hooks: hook_names
                    .iter()
                    .filter_map(|hook| Some((hook.clone(), get_script_code(scripts, hook)?)))
                    .collect(),
            }),
        }
    };
    names.into_iter().map(build_task).collect()
}

/// Returns the manifests of the workspaces that `command` selects below `directory`.
fn select_workspaces(
    command: &PackageCommand,
    directory: &str,
    root: Option<&Manifest>,
    reader: &dyn ProjectReader,
) -> Vec<Manifest> {
    if !command.selects_workspaces() {
        return Vec::new();
    }
    // pnpm's `web...` and `{./web}` also select dependencies or dependents, which are not followed.
    let selectors = command.workspace_selectors.iter().map(|selector| selector.trim_matches(['{', '}', '^']));
    let selectors: Vec<&str> =
        selectors.map(|selector| selector.trim_start_matches("...").trim_end_matches("...")).collect();
    let selected_paths: Vec<String> =
        selectors.iter().filter_map(|selector| reader.resolve_path(directory, selector)).collect();

    let root_directory = root.map_or(directory, |root| get_parent(&root.path));
    let mut candidates = BTreeSet::from_iter(reader.list_package_directories(root_directory));
    candidates.extend(selected_paths.iter().cloned());
    for pattern in list_workspace_patterns(root) {
        let base_names = selectors.iter().map(|selector| selector.rsplit('/').next().unwrap_or(selector));
        let paths = base_names.map(|name| pattern.replace("**", "*").replace('*', name)).chain([pattern.to_owned()]);
        candidates.extend(paths.filter_map(|path| reader.resolve_path(root_directory, &path)));
    }

    let read_selected = |candidate: &String| {
        let (path, text) = read_file_in(reader, candidate, command.manager.manifest_name)?;
        let value = parse_manifest(&text)?;
        let package_name = value["name"].as_str().unwrap_or_default();
        let unscoped_name = package_name.rsplit('/').next().unwrap_or(package_name);
        let is_selected = selectors.is_empty()
            || selected_paths.iter().any(|selected| wildcard::matches(selected, candidate))
            || selectors.iter().any(|selector| wildcard::matches(selector, package_name) || *selector == unscoped_name);
        is_selected.then_some(Manifest { path, value })
    };
    candidates.iter().filter(|candidate| *candidate != root_directory).filter_map(read_selected).collect()
}

/// Returns the root manifest's `workspaces`, or the conventional directories, since pnpm lists them in a YAML file.
fn list_workspace_patterns(root: Option<&Manifest>) -> Vec<&str> {
    let workspaces = root.map_or(&Value::Null, |root| &root.value["workspaces"]);
    match workspaces.as_array().or(workspaces["packages"].as_array()) {
        Some(patterns) => patterns.iter().filter_map(Value::as_str).collect(),
        None => vec!["packages/*", "apps/*"],
    }
}
