//! Reads the commands that a project declares in its CI workflows and its tox configuration.

use yaml_rust2::{Yaml, YamlLoader};

use crate::ProjectReader;
use crate::reader::read_file_in;

const CI_FILES: [&str; 4] = [".gitlab-ci.yml", ".circleci/config.yml", ".travis.yml", "azure-pipelines.yml"];
const WORKFLOW_DIRECTORIES: [&str; 3] = [".github/workflows/", ".gitea/workflows/", ".forgejo/workflows/"];
const TOX_FILES: [&str; 3] = ["tox.ini", "setup.cfg", "pyproject.toml"];
/// Words in the name of a workflow or job that does not run the ordinary test suite.
const UNRELATED_WORDS: [&str; 9] = ["release", "publish", "deploy", "docs", "bench", "nightly", "fuzz", "e2e", "miri"];
/// The variables that select the tests' configuration. Others can hold a secret or describe the CI machine.
const RELEVANT_VARIABLES: [&str; 5] = ["DJANGO_SETTINGS_MODULE", "PYTHONPATH", "RAILS_ENV", "NODE_ENV", "TZ"];
/// The loader copies the value of each alias, so nested aliases grow exponentially.
const MAX_ANCHOR_COUNT: usize = 8;
const MAX_ALIAS_COUNT: usize = 32;
const MAX_WORKFLOW_BYTES: usize = 256 << 10;

/// A simple command without expansions or redirections.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct DeclaredCommand {
    /// Relative to the project root, which is the empty string.
    pub directory: String,
    pub assignments: Vec<(String, String)>,
    pub argv: Vec<String>,
}

/// Lists the commands of the CI workflows among `files`, then those of tox.
pub fn list_declared_commands(reader: &dyn ProjectReader, files: &[&str]) -> Vec<DeclaredCommand> {
    let is_workflow = |path: &&str| {
        let is_yaml = path.ends_with(".yml") || path.ends_with(".yaml");
        CI_FILES.contains(path)
            || is_yaml
                && WORKFLOW_DIRECTORIES.iter().any(|directory| path.starts_with(directory))
                && !is_unrelated(path)
    };
    let mut workflow_paths: Vec<&str> = files.iter().copied().filter(is_workflow).collect();
    workflow_paths.sort_by_key(|path| (!path.contains("test"), !path.contains("ci.")));
    let read_text =
        |path: &str| read_file_in(reader, "", path).map(|(_, text)| text.trim_start_matches('\u{feff}').to_owned());
    let mut commands = Vec::new();
    for text in workflow_paths.into_iter().filter_map(read_text).filter(|text| is_within_limits(text)) {
        for document in YamlLoader::load_from_str(&text).unwrap_or_default() {
            collect_workflow_commands(&document, &DeclaredCommand::default(), &mut commands);
        }
    }
    for text in TOX_FILES.into_iter().filter_map(read_text) {
        collect_tox_commands(&text, &mut commands);
    }
    commands
}

fn is_unrelated(name: &str) -> bool {
    UNRELATED_WORDS.iter().any(|word| name.to_lowercase().contains(word))
}

fn is_within_limits(yaml: &str) -> bool {
    let count_names = |sigil: char| {
        let is_name =
            |word: &&str| word.strip_prefix(sigil).is_some_and(|name| name.starts_with(char::is_alphanumeric));
        yaml.split([' ', ',', '[', '\n']).filter(is_name).count()
    };
    // The parser recurses for each `- ` of a line.
    yaml.len() <= MAX_WORKFLOW_BYTES
        && !yaml.contains("- - - - ")
        && (count_names('&') == 0 || count_names('&') <= MAX_ANCHOR_COUNT && count_names('*') <= MAX_ALIAS_COUNT)
}

/// `inherited` has the directory and the variables of the enclosing job.
fn collect_workflow_commands(node: &Yaml, inherited: &DeclaredCommand, commands: &mut Vec<DeclaredCommand>) {
    let Some(entries) = node.as_hash() else {
        node.as_vec().into_iter().flatten().for_each(|item| collect_workflow_commands(item, inherited, commands));
        return;
    };
    if node["runs-on"].as_str().is_some_and(|system| system.starts_with("windows") && !cfg!(windows)) {
        return;
    }
    let mut context = inherited.clone();
    if let Some(directory) =
        node["working-directory"].as_str().or(node["defaults"]["run"]["working-directory"].as_str())
    {
        context.directory = join_directory("", directory);
    }
    for (name, value) in ["env", "variables"].into_iter().filter_map(|key| node[key].as_hash()).flatten() {
        name.as_str().zip(value.as_str()).into_iter().for_each(|(name, value)| add_variable(&mut context, name, value));
    }
    for (key, value) in entries {
        match (key.as_str().unwrap_or_default(), value) {
            ("run" | "script" | "command", Yaml::String(script)) => collect_script_commands(script, &context, commands),
            ("script", Yaml::Array(lines)) => {
                let script = lines.iter().filter_map(Yaml::as_str).collect::<Vec<_>>().join("\n");
                collect_script_commands(&script, &context, commands);
            }
            // The inputs of an action run somewhere else, such as in a virtual machine.
            (key, _) if key == "with" || is_unrelated(key) => {}
            _ => collect_workflow_commands(value, &context, commands),
        }
    }
}

fn add_variable(command: &mut DeclaredCommand, name: &str, value: &str) {
    if RELEVANT_VARIABLES.contains(&name) && !value.contains(['$', '{']) {
        command.assignments.retain(|(other, _)| other != name);
        command.assignments.push((name.to_owned(), value.to_owned()));
    }
}

fn join_directory(base: &str, path: &str) -> String {
    let components = base.split('/').chain(path.split('/')).filter(|component| !matches!(*component, "" | "."));
    components.collect::<Vec<_>>().join("/")
}

fn collect_script_commands(script: &str, inherited: &DeclaredCommand, commands: &mut Vec<DeclaredCommand>) {
    let mut context = inherited.clone();
    for code in script.replace("\\\n", " ").lines().flat_map(|line| line.split("&&")) {
        let Some(words) = shlex::split(code) else { continue };
        let mut command = context.clone();
        let assignment_count = words.iter().take_while(|word| word.contains('=')).count();
        for (name, value) in words[..assignment_count].iter().filter_map(|word| word.split_once('=')) {
            add_variable(&mut command, name, value);
        }
        command.argv = words[assignment_count..].to_vec();
        match &command.argv[..] {
            [program, path] if program == "cd" => context.directory = join_directory(&context.directory, path),
            // Quoting would change the meaning of these characters.
            [_, ..] if !code.contains(['$', '`', '|', ';', '<', '>', '&', '{', '*', '(']) => commands.push(command),
            _ => {}
        }
    }
}

/// Reads `[testenv]`, which `pyproject.toml` can hold in an indented string.
fn collect_tox_commands(text: &str, commands: &mut Vec<DeclaredCommand>) {
    let section = text.lines().skip_while(|line| line.trim() != "[testenv]").skip(1);
    let lines: Vec<&str> = section.take_while(|line| !line.trim_start().starts_with('[')).collect();
    let read_value = |key: &str| {
        let measure_indent = |line: &str| line.len() - line.trim_start().len();
        let index = lines.iter().position(|line| line.split('=').next().is_some_and(|name| name.trim() == key))?;
        let is_continuation =
            |line: &&str| line.trim().is_empty() || measure_indent(line) > measure_indent(lines[index]);
        let continuation = lines[index + 1..].iter().copied().take_while(is_continuation);
        let value = [lines[index].split_once('=')?.1].into_iter().chain(continuation).collect::<Vec<_>>().join("\n");
        Some(substitute_tox_variables(&value))
    };
    let directory = read_value("changedir").or_else(|| read_value("change_dir")).unwrap_or_default();
    let mut context = DeclaredCommand { directory: join_directory("", directory.trim()), ..DeclaredCommand::default() };
    let variables = read_value("setenv").or_else(|| read_value("set_env")).unwrap_or_default();
    for (name, value) in variables.lines().filter_map(|line| line.split_once('=')) {
        add_variable(&mut context, name.trim(), value.trim());
    }
    collect_script_commands(&read_value("commands").unwrap_or_default(), &context, commands);
}

fn substitute_tox_variables(value: &str) -> String {
    let substitutions = [
        ("{envpython}", "python"),
        ("{env_python}", "python"),
        ("{toxinidir}", "."),
        ("{tox_root}", "."),
        ("{tty:--color=yes}", ""),
        (" []", ""),
    ];
    let mut value = substitutions.iter().fold(value.to_owned(), |value, (name, text)| value.replace(name, text));
    while let Some((prefix, rest)) = value.split_once("{posargs")
        && let Some((default, suffix)) = rest.split_once('}')
    {
        value = format!("{prefix}{}{suffix}", default.trim_start_matches(':'));
    }
    value
}
