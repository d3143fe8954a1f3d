//! The parsed `goal.md`, and the overrides that `loop.env` applies to it.

use longrun_text::{Lang, Message, msg};
use serde::{Deserialize, Serialize};

use crate::layout::{Line, parse_lines};
use crate::outline::{Field, LineRole, Section, build_outline};
use crate::parser::Parser;
use crate::{Criterion, GoalCaps, Layer, LoopEnv, PathRules};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Goal {
    pub title: String,
    pub outcome: String,
    pub lang: Lang,
    pub criteria: Vec<Criterion>,
    /// `None` unless the field contains a command. Prose such as "all of the above" adds no criterion.
    pub quick: Option<Criterion>,
    pub full: Option<Criterion>,
    /// `loop.env` has `TESTE_FINAL`.
    #[serde(rename = "kit_final")]
    pub has_kit_final_check: bool,
    /// `loop.env` has `PROTEGIDOS`.
    #[serde(rename = "kit_protected")]
    pub has_kit_protected_paths: bool,
    /// The command that prepares a fresh copy of the project.
    pub setup: Option<String>,
    /// `codex`, `claude`, or any other name as it was written.
    pub agent: Option<String>,
    pub model: Option<String>,
    pub codex_args: Vec<String>,
    pub codex_bin: Option<String>,
    pub network: Option<bool>,
    pub caps: GoalCaps,
    pub frozen: PathRules,
    /// The tests that must still pass as they were at the start. Unlike `frozen` paths, they may be edited.
    pub sealed_tests: PathRules,
    /// Empty when the whole project may change.
    pub allowed: PathRules,
    pub new_tests_allowed: bool,
    pub gates: Vec<String>,
    /// The permissions that the goal records as already granted by the user.
    pub permissions: Vec<String>,
    pub constraints: Vec<String>,
    /// The values that look like settings and have no effect.
    #[serde(default)]
    pub warnings: Vec<Message>,
}

impl Goal {
    pub fn parse(text: &str) -> Self {
        Parser::parse(&build_outline(&parse_lines(text)))
    }

    /// Parses a task body. Without a criteria heading, its checkboxes and commands are the criteria.
    pub(crate) fn from_task_lines(lines: &[Line]) -> Self {
        let mut outline = build_outline(lines);
        let has_section = outline.iter().any(|entry| entry.role == LineRole::Heading(Section::Criteria));
        for entry in outline.iter_mut().filter(|_| !has_section) {
            if matches!(entry.role, LineRole::In(Section::Criteria) | LineRole::Field(Field::Start)) {
                entry.role = LineRole::In(Section::Task);
            }
        }
        Parser::parse(&outline)
    }

    /// Applies the overrides in `env`. Frozen paths are merged; every other value is replaced.
    #[must_use]
    pub fn with_loop_env(mut self, env: LoopEnv) -> Self {
        let make_check =
            |id, command: &String| Criterion { layer: Layer::Function, ..Criterion::from_command(id, command) };
        self.quick = env.quick.as_ref().map(|command| make_check("quick", command)).or(self.quick);
        self.full = env.full.as_ref().map(|command| make_check("final", command)).or(self.full);
        self.has_kit_final_check = env.full.is_some();
        self.has_kit_protected_paths = !env.frozen.is_empty();
        let is_frozen_by_goal_pattern =
            |path: &&String| self.frozen.matches(path) && !self.frozen.lists_path(path) && !env.frozen.matches(path);
        let exceptions: Vec<_> = env.allowed.paths().iter().filter(is_frozen_by_goal_pattern).cloned().collect();
        self.frozen = self.frozen.with_exceptions(exceptions);
        self.frozen.extend(&env.frozen);
        if !env.allowed.is_empty() {
            self.allowed = env.allowed;
        }
        if let Some(assignment) = env.codex_args.iter().find_map(|argument| argument.split_once("network_access=")) {
            self.network = Some(assignment.1.starts_with("true"));
        }
        self.caps = env.caps.or(self.caps);
        self.agent = env.agent.or(self.agent);
        self.model = env.model.or(self.model);
        self.codex_args = env.codex_args;
        self.codex_bin = env.codex_bin;
        self.warnings.extend(env.unknown_keys.iter().map(|key| msg!("goal-env-unknown-key", key = key)));
        self
    }

    /// Whether a change to this path may enter a checkpoint.
    pub fn is_path_allowed(&self, path: &str) -> bool {
        self.allowed.is_empty() || self.allowed.matches(path)
    }

    /// The criteria, then the quick and the full check.
    pub fn iter_criteria(&self) -> impl Iterator<Item = &Criterion> {
        self.criteria.iter().chain(&self.quick).chain(&self.full)
    }

    /// Returns the checks that must pass for the goal to be done: every runnable criterion and the full check. The
    /// quick check is required only when there is no other.
    pub fn get_required_criteria(&self) -> Vec<Criterion> {
        let runnable = self.criteria.iter().chain(&self.full).filter(|criterion| criterion.is_runnable());
        let mut required: Vec<Criterion> = runnable.cloned().collect();
        if required.is_empty() {
            required.extend(self.quick.clone().filter(Criterion::is_runnable));
        }
        required
    }

    /// Whether a criterion or the full check has a command.
    pub fn has_command(&self) -> bool {
        self.criteria.iter().chain(&self.full).any(|criterion| criterion.command().is_some())
    }
}
