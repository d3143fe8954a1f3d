//! Decides which actions need the user's approval.
//!
//! The rules assume an agent that is careless or takes shortcuts. They cannot inspect a compiled program, so only the
//! sandbox confines one.

mod database;
mod deletion;
mod enforcement;
mod evaluator;
mod git;
mod goal_lines;
mod inline_code;
mod network;
mod paths;
mod pattern;
mod rule;
mod table;
mod tasks;
mod tool_calls;
mod topics;
mod unversioned;

use std::path::{Path, PathBuf};

use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

use crate::{Action, parse};
use evaluator::Evaluator;
use goal_lines::GoalLines;
use paths::PathClassifier;
use rule::Rule;

pub use enforcement::{Enforcement, classify_enforcement};
pub use network::is_local_address;
pub use unversioned::is_regenerable;

/// The rule that makes an action wait for the user's approval.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct GateMatch {
    /// A default rule's name, such as `push`, or the goal's own line.
    pub rule: String,
    pub reason: Message,
}

/// The default rules, with one goal's own gates and permissions.
#[derive(Debug, Clone)]
pub struct GateRules {
    paths: PathClassifier,
    goal: GoalLines,
    unversioned_paths: Vec<String>,
}

impl GateRules {
    pub fn new(project: &Path, gate_lines: &[String], permissions: &[String]) -> Self {
        Self {
            paths: PathClassifier::new(project),
            goal: GoalLines::new(gate_lines, permissions),
            unversioned_paths: Vec::new(),
        }
    }

    /// Sets the expansion of `~`. Without it, every path under `~` is outside the project.
    #[must_use]
    pub fn with_home(mut self, home: &Path) -> Self {
        self.paths.home = Some(paths::to_normal_text(home));
        self
    }

    /// Adds `directories` in which the agent may delete and write files without approval.
    #[must_use]
    pub fn with_writable(mut self, directories: &[PathBuf]) -> Self {
        self.paths.writable.extend(directories.iter().map(|directory| paths::to_normal_text(directory)));
        self
    }

    /// Sets the user's files that git does not hold, relative to the project. Deleting one is gated.
    #[must_use]
    pub fn with_unversioned_paths(mut self, paths: Vec<String>) -> Self {
        self.unversioned_paths = paths;
        self
    }

    /// Whether a gate of the goal names the deletion of files that git does not hold.
    pub fn names_unversioned_deletion(&self) -> bool {
        self.goal.gates_rule(Rule::DeleteUntracked)
    }

    /// Returns the first rule that gates `action`. `read_file` returns the text of a script or manifest, given its
    /// absolute path.
    pub fn find_match(&self, action: &Action, read_file: impl Fn(&Path) -> Option<String>) -> Option<GateMatch> {
        let mut evaluator = Evaluator::new(self, &read_file);
        match action {
            Action::Tool { name, input } => evaluator.evaluate_tool_call(name, input),
            Action::Shell { command, cwd } => evaluator.evaluate_line(command, cwd),
            Action::LeaveSandbox { command, cwd } => evaluator
                .evaluate_line(command, cwd)
                .or_else(|| (!self.is_permitted(action)).then(|| Rule::Sandbox.into())),
        }
    }

    /// Whether the goal's permissions name every command of `action` literally, so that it may run outside the sandbox.
    /// Call it only if [`GateRules::find_match`] returned `None`.
    pub fn is_permitted(&self, action: &Action) -> bool {
        let (Action::Shell { command, cwd } | Action::LeaveSandbox { command, cwd }) = action else { return false };
        let script = parse(command);
        let mut commands = script.commands.iter().filter(|command| command.program() != "cd").peekable();
        let runs_in_project = |command: &crate::Command| {
            self.paths
                .resolve_path(&self.paths.resolve_start_directory(cwd), &command.directory)
                .is_some_and(|directory| self.paths.is_in_project(&directory))
        };
        let has_no_side_effect = |command: &crate::Command| {
            command.assignments.is_empty() && command.list_written_files().all(|file| file == "/dev/null")
        };
        script.error.is_none()
            && script.commands.iter().all(has_no_side_effect)
            && commands.peek().is_some()
            && commands.all(|command| runs_in_project(command) && self.goal.permits_command(command))
    }
}

impl From<Rule> for GateMatch {
    fn from(rule: Rule) -> Self {
        Self { rule: rule.name().to_owned(), reason: rule.to_reason() }
    }
}

impl GateMatch {
    fn from_goal_line(line: &str) -> Self {
        Self { rule: line.to_owned(), reason: msg!("rule-goal", line = line) }
    }

    /// Adds the `label` of the script that contains `command` to the reason, since the action's text does not show it.
    fn with_location(self, label: &str, command: &str) -> Self {
        let reason = match self.reason.key.as_str() {
            "rule-found-in" => self.reason,
            _ => msg!("rule-found-in", reason = self.reason, place = label, command = command),
        };
        Self { reason, ..self }
    }
}
