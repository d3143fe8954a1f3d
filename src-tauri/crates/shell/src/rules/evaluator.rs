//! Follows one action into everything that it would run, and stops at the first gated command.

use std::collections::BTreeMap;
use std::path::Path;

use longrun_toolchain::ProjectReader;
use longrun_toolchain::arguments::quote_argv;

use super::pattern::Arguments;
use super::rule::Rule;
use super::{GateMatch, GateRules, database, network, table};
use crate::script::{find_pipeline_source, is_literal, join_path};
use crate::{Command, Input, ParseError, Script, parse};

/// The limit on scripts that call scripts.
const MAX_SCRIPT_DEPTH: usize = 12;
/// The limit on the scripts that are read for one action.
const MAX_SCRIPT_COUNT: usize = 512;

pub(super) struct Evaluator<'a> {
    pub rules: &'a GateRules,
    read_from_disk: &'a dyn Fn(&Path) -> Option<String>,
    /// The text that earlier commands of the action write, by path.
    pending_writes: BTreeMap<String, String>,
    /// The start directory and label of each script being evaluated, outermost first.
    script_stack: Vec<String>,
    script_count: usize,
}

/// One command, with its context.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub command: &'a Command,
    /// The working directory at the start of its script.
    pub start_directory: &'a str,
    /// The first command of its pipeline, if it reads from one.
    pub pipeline_source: Option<&'a Command>,
}

impl<'a> Evaluator<'a> {
    pub fn new(rules: &'a GateRules, read_from_disk: &'a dyn Fn(&Path) -> Option<String>) -> Self {
        Self { rules, read_from_disk, pending_writes: BTreeMap::new(), script_stack: Vec::new(), script_count: 0 }
    }

    pub fn evaluate_line(&mut self, text: &str, cwd: &Path) -> Option<GateMatch> {
        let script = parse(text);
        if script.error == Some(ParseError::TooLarge) {
            return Some(Rule::UninspectableCode.into());
        }
        let start_directory = self.rules.paths.resolve_start_directory(cwd);
        // Bash probably rejects a line with a syntax error. In case it does not, text after an unclosed quote is also
        // evaluated as code.
        let unquoted_script = script.error.map(|_| parse(&text.replace(['\'', '"', '`'], " ")));
        let mut scripts = [script].into_iter().chain(unquoted_script);
        scripts.find_map(|script| Some(self.evaluate_script(&script, &start_directory)?.0))
    }

    /// Returns the first match, with the text of the matching command.
    fn evaluate_script(&mut self, script: &Script, start_directory: &str) -> Option<(GateMatch, String)> {
        script.commands.iter().enumerate().find_map(|(index, command)| {
            let pipeline_source =
                find_pipeline_source(&script.commands[..index]).filter(|_| command.input != Input::Inherited);
            Some((self.evaluate_call(Call { command, start_directory, pipeline_source })?, command.argv.join(" ")))
        })
    }

    /// Evaluates a `script` that a command runs. `label` identifies it in the match's reason.
    pub fn evaluate_nested(&mut self, label: &str, script: &Script, start_directory: &str) -> Option<GateMatch> {
        let key = format!("{start_directory} {label}");
        if self.script_stack.contains(&key) {
            return None;
        }
        self.script_count += 1;
        if self.script_stack.len() >= MAX_SCRIPT_DEPTH || self.script_count > MAX_SCRIPT_COUNT {
            return Some(Rule::UninspectableCode.into());
        }
        self.script_stack.push(key);
        let nested_match = self.evaluate_script(script, start_directory);
        self.script_stack.pop();
        nested_match.map(|(gate_match, command)| gate_match.with_location(label, &command))
    }

    /// Evaluates shell `code` that `call` runs in its own working directory.
    pub fn evaluate_code(&mut self, call: Call, label: &str, code: &str) -> Option<GateMatch> {
        self.evaluate_nested(label, &parse(code), &self.resolve_working_directory(call))
    }

    /// Evaluates `argv` as a command that `call` starts.
    pub fn evaluate_argv(&mut self, call: Call, argv: &[String]) -> Option<GateMatch> {
        self.evaluate_code(call, &call.command.argv.join(" "), &quote_argv(argv))
    }

    /// Whether the current command is the action's own, rather than one in a nested script.
    pub fn is_top_level(&self) -> bool {
        self.script_stack.is_empty()
    }

    fn evaluate_call(&mut self, call: Call) -> Option<GateMatch> {
        self.record_writes(call);
        let goal = &self.rules.goal;
        if let Some(gate_match) = goal.match_changed_paths(self.list_changed_paths(call), &self.rules.paths.project) {
            return Some(gate_match);
        }
        let layers = call.command.list_layers();
        if layers.iter().any(|layer| goal.permits_command(layer)) {
            return None;
        }
        layers.iter().find_map(|command| {
            let call = Call { command, ..call };
            goal.match_command(command)
                .or_else(|| self.list_rules(call).into_iter().find_map(|rule| self.match_rule(rule, call)))
                .or_else(|| self.evaluate_subprocesses(call))
        })
    }

    fn list_rules(&self, call: Call) -> Vec<Rule> {
        let command = call.command;
        let arguments = Arguments::new(command.args());
        let is_elevated = command.wrappers.iter().any(|wrapper| matches!(wrapper.as_str(), "sudo" | "doas" | "pkexec"));
        let mut rules = Vec::from_iter(is_elevated.then_some(Rule::Sudo));
        if !arguments.is_dry_run() {
            rules.extend(table::list_rules(command.program(), &arguments));
            rules.retain(|rule| *rule != Rule::Database || !database::targets_test_database(command));
            rules.extend(network::find_rule(command, &arguments));
            rules.extend(self.find_database_rule(call));
            rules.extend(self.find_deletion_rule(call, &arguments));
            rules.extend((command.program() == "git").then(|| self.find_git_rule(call)).flatten());
        }
        rules
    }

    fn evaluate_subprocesses(&mut self, call: Call) -> Option<GateMatch> {
        match call.command.program() {
            "git" => self.evaluate_git_subprocess(call),
            "find" => self.evaluate_find_actions(call),
            _ => self
                .evaluate_task(call)
                .or_else(|| self.evaluate_script_file(call))
                .or_else(|| self.evaluate_inline_code(call)),
        }
    }

    /// Returns a match for `rule`, unless the goal permits it for `call` or has not enabled it.
    pub fn match_rule(&self, rule: Rule, call: Call) -> Option<GateMatch> {
        self.rules.goal.match_rule(rule, &call.command.argv)
    }

    fn record_writes(&mut self, call: Call) {
        let Input::Text(text) = call.command.infer_output() else { return };
        let tee_files = call.command.args().iter().map(String::as_str).filter(|_| call.command.program() == "tee");
        for file in call.command.list_written_files().chain(tee_files) {
            if let Some(path) = self.resolve_argument(call, file) {
                self.pending_writes.entry(path).or_default().extend([&text, "\n"]);
            }
        }
    }

    /// Returns the absolute path that `argument` names, or `None` if it starts with an unknown expansion.
    pub fn resolve_argument(&self, call: Call, argument: &str) -> Option<String> {
        self.resolve_path(call.start_directory, &join_path(&call.command.directory, argument))
    }

    /// Returns the working directory of `call`, or its `start_directory` if that cannot be resolved.
    pub fn resolve_working_directory(&self, call: Call) -> String {
        self.resolve_argument(call, ".").unwrap_or_else(|| call.start_directory.to_owned())
    }

    /// Returns the text on the standard input of `call`, if it is known.
    pub fn read_input(&self, call: Call) -> Option<String> {
        match &call.command.input {
            Input::Text(text) => Some(text.clone()),
            Input::File(file) => self.read_file(&self.resolve_argument(call, file)?),
            Input::Inherited | Input::Pipe => None,
        }
    }
}

impl ProjectReader for Evaluator<'_> {
    fn resolve_path(&self, directory: &str, path: &str) -> Option<String> {
        self.rules.paths.resolve_path(directory, path)
    }

    /// A pending write may replace the file or append to it, so both texts are returned, except for a JSON file.
    fn read_file(&self, path: &str) -> Option<String> {
        let disk_text = is_literal(path).then(|| (self.read_from_disk)(Path::new(path))).flatten();
        match (self.pending_writes.get(path), disk_text) {
            (Some(written), Some(disk_text)) if !path.ends_with(".json") => Some(format!("{written}\n{disk_text}")),
            (written, disk_text) => written.cloned().or(disk_text),
        }
    }
}
