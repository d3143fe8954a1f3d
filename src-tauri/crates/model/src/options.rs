//! [`Options`]: what the user chose for a run, by flags or in the window, with their defaults and their validation.

use jiff::civil::Time;
use longrun_goal::{Goal, GoalCaps};
use longrun_text::{ErrorKind, Message, UserError, msg};
use serde::{Deserialize, Serialize};

use crate::agent::{AgentId, AgentSpec};
use crate::start_time::StartTime;
use crate::time::parse_time_of_day;

const MIN_MEMORY_BYTES: u64 = 1 << 20;
const MAX_STALL_CYCLE_COUNT: u32 = 10_000;
const MAX_LEVEL: u8 = 4;
const MAX_PARALLEL_COUNT: u32 = 32;

/// An existing conversation that a run continues, and reviews as cycle 0.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Adoption {
    pub agent: AgentSpec,
    pub session: String,
}

/// How the work in a run's workspace reaches the user when the run is done.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum OnDone {
    /// As a commit on the user's branch.
    #[default]
    Apply,
    /// As a new branch in the user's repository.
    Branch,
    /// As a pull request on the forge of the repository's remote.
    PullRequest,
    /// It stays in the workspace until the user applies it.
    Review,
}

impl OnDone {
    /// The choice of a run that is first started from the window.
    pub const PRESELECTED: Self = Self::Review;
}

/// What decides where a run works, besides its options.
#[derive(Debug, Clone, Copy, Default)]
pub struct PlacementFacts {
    /// The run has a workspace, or had one.
    pub has_workspace: bool,
    /// A runner or an interactive session has taken the run.
    pub has_started: bool,
    pub is_kit_directory: bool,
}

macro_rules! define_options {
    ($($(#[$doc:meta])* $name:ident: $kind:ty,)+) => {
        /// A field that is `None` falls back to `loop.env`, then to `goal.md`, then to the default.
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
        #[serde(default)]
        pub struct Options {
            $($(#[$doc])* pub $name: Option<$kind>,)+
        }

        impl Options {
            /// Returns these options, with `base` supplying each field that is `None`.
            #[must_use]
            pub fn merge_over(self, base: Self) -> Self {
                let mut merged = Self { $($name: self.$name.or(base.$name),)+ };
                if merged.remove_reviewer.take() == Some(true) {
                    merged.reviewer = None;
                }
                if merged.remove_fallback_agent.take() == Some(true) {
                    merged.fallback_agent = None;
                }
                merged
            }

            /// Sets each field in which `new` differs from `old` to its value in `new`.
            pub fn apply_changes(&mut self, old: &Self, new: &Self) {
                $(if old.$name != new.$name {
                    self.$name.clone_from(&new.$name);
                })+
            }

            /// Clears each field whose value in the goal has changed, since that edit is the user's latest choice.
            pub fn clear_overridden_fields(&mut self, old_goal_options: &Self, new_goal_options: &Self) {
                $(if old_goal_options.$name != new_goal_options.$name {
                    self.$name = None;
                })+
            }
        }
    };
}

define_options! {
    agent: AgentSpec,
    /// The empty string leaves the choice to the agent.
    model: String,
    reviewer: AgentSpec,
    /// Removes a reviewer that was chosen earlier. [`Options::merge_over`] consumes it, so it is never stored.
    remove_reviewer: bool,
    /// Works while `agent` is at a usage limit.
    fallback_agent: AgentId,
    /// Like `remove_reviewer`, for `fallback_agent`.
    remove_fallback_agent: bool,
    /// No agent works before this time. [`StartTime::parse`] reads it.
    start_at: String,
    max_cycles: u32,
    cycle_ms: u64,
    total_ms: u64,
    /// A local time of day, such as `07:00`. The empty string overrides the goal's with no deadline.
    stop_by: String,
    max_tokens: u64,
    max_usd: f64,
    quota_reserve: f64,
    max_memory: u64,
    stall: u32,
    check_ms: u64,
    /// The time for mutation testing after a passed proof. 0 disables it.
    mutation_ms: u64,
    /// The lowest level of goal that may start.
    allow_level: u8,
    sandbox: bool,
    network: bool,
    /// Pay with an API key even though the agent is signed in to a subscription.
    api_key: bool,
    /// Continue past the subscription's limit on paid extra usage or credits, where the run would wait for the reset.
    extra_usage: bool,
    /// Work in the user's checkout, and not in a workspace. [`Options::is_in_place`] decides.
    in_place: bool,
    on_done: OnDone,
    /// The stored host that executes the run, or [`crate::LOCAL_HOST_NAME`].
    host: String,
    /// The ignored files and directories that are sent to `host` with the project.
    sent_ignored_paths: Vec<String>,
    /// How many issues of a tracker's queue are worked on at once.
    parallel: u32,
    /// Continue one conversation until a context band ends it.
    keep_conversation: bool,
    /// The interval between cycles.
    every_ms: u64,
    adopt: Adoption,
}

/// A field of [`Options`] whose value is out of range. It serialises as the name of that field.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type, thiserror::Error)]
#[serde(tag = "field", rename_all = "snake_case")]
pub enum OptionsError {
    #[error("agent has no command")]
    Agent,
    #[error("reviewer has no command")]
    Reviewer,
    #[error("fallback_agent is not a named agent")]
    FallbackAgent,
    #[error("start_at is not a time: {text}")]
    StartAt { text: String },
    #[error("max_cycles is 0")]
    MaxCycles,
    #[error("cycle_ms is 0")]
    CycleMs,
    #[error("total_ms is 0")]
    TotalMs,
    #[error("check_ms is 0")]
    CheckMs,
    #[error("stop_by is not a time of day: {text}")]
    StopBy { text: String },
    #[error("max_tokens is 0")]
    MaxTokens,
    #[error("max_usd is not a positive amount")]
    MaxUsd,
    #[error("quota_reserve is not in 0..1")]
    QuotaReserve,
    #[error("max_memory is below {MIN_MEMORY_BYTES} bytes")]
    MaxMemory,
    #[error("stall is not in 1..={MAX_STALL_CYCLE_COUNT}")]
    Stall,
    #[error("parallel is not in 1..={MAX_PARALLEL_COUNT}")]
    Parallel,
    #[error("allow_level is above {MAX_LEVEL}")]
    AllowLevel,
}

impl UserError for OptionsError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::Agent => msg!("options-agent"),
            Self::Reviewer => msg!("options-reviewer"),
            Self::FallbackAgent => msg!("schedule-fallback-unnamed"),
            Self::StartAt { text } => msg!("schedule-bad-time", text = text),
            Self::MaxCycles => msg!("options-max-cycles"),
            Self::CycleMs => msg!("options-cycle-timeout"),
            Self::TotalMs => msg!("options-max-time"),
            Self::CheckMs => msg!("options-check-timeout"),
            Self::StopBy { text } => msg!("run-bad-time", text = text),
            Self::MaxTokens => msg!("options-max-tokens"),
            Self::MaxUsd => msg!("options-max-usd"),
            Self::QuotaReserve => msg!("options-quota-reserve"),
            Self::MaxMemory => msg!("options-max-memory"),
            Self::Stall => msg!("options-stall", maximum = MAX_STALL_CYCLE_COUNT),
            Self::Parallel => msg!("tracker-invalid-parallel", maximum = MAX_PARALLEL_COUNT),
            Self::AllowLevel => msg!("options-allow-level", maximum = MAX_LEVEL),
        }
    }
}

impl Options {
    /// Returns the options that `goal.md` and `loop.env` set.
    pub fn from_goal(goal: &Goal) -> Self {
        let GoalCaps { cycles, cycle_ms, total_ms, stop_by, tokens, usd, quota_reserve, memory, stall, check_ms } =
            goal.caps.clone();
        Self {
            agent: goal.agent.as_deref().and_then(AgentId::find_in_text).map(AgentSpec::from),
            model: goal.model.clone(),
            network: goal.network,
            max_cycles: cycles,
            max_tokens: tokens,
            max_usd: usd,
            max_memory: memory,
            cycle_ms,
            total_ms,
            stop_by,
            quota_reserve,
            stall,
            check_ms,
            ..Self::default()
        }
    }

    /// Returns the caps among these options, as a goal holds them.
    pub fn to_goal_caps(&self) -> GoalCaps {
        GoalCaps {
            cycles: self.max_cycles,
            cycle_ms: self.cycle_ms,
            total_ms: self.total_ms,
            stop_by: self.parse_stop_by().ok().flatten().map(|time| time.strftime("%H:%M").to_string()),
            tokens: self.max_tokens,
            usd: self.max_usd,
            quota_reserve: self.quota_reserve,
            memory: self.max_memory,
            stall: self.stall,
            check_ms: self.check_ms,
        }
    }

    /// Returns the name of the host that executes the run, unless that is this machine.
    pub fn get_remote_host(&self) -> Option<&str> {
        self.host.as_deref().filter(|host| *host != crate::remote::LOCAL_HOST_NAME)
    }

    pub fn is_sandbox_enabled(&self) -> bool {
        self.sandbox.unwrap_or(true)
    }

    pub fn get_parallel_count(&self) -> u32 {
        self.parallel.unwrap_or(1)
    }

    pub fn is_network_enabled(&self) -> bool {
        self.network.unwrap_or(false)
    }

    /// Whether the run works in the user's checkout. A run that has had a workspace never does, since its work is there.
    pub fn is_in_place(&self, facts: PlacementFacts) -> bool {
        let is_bound_to_checkout = facts.has_started || facts.is_kit_directory || self.adopt.is_some();
        let default = self.on_done.is_none() && is_bound_to_checkout;
        !facts.has_workspace && self.in_place.unwrap_or(default)
    }

    /// Returns the first of [`Self::list_errors`].
    pub fn validate(&self) -> Result<(), OptionsError> {
        self.list_errors().into_iter().next().map_or(Ok(()), Err)
    }

    /// Returns one error for each field whose value is out of range.
    pub fn list_errors(&self) -> Vec<OptionsError> {
        let lacks_command = |agent: &AgentSpec| {
            agent.id.needs_command() && agent.command.as_deref().unwrap_or_default().trim().is_empty()
        };
        let violations = [
            (self.agent.as_ref().is_some_and(lacks_command), OptionsError::Agent),
            (self.reviewer.as_ref().is_some_and(lacks_command), OptionsError::Reviewer),
            (self.fallback_agent.is_some_and(AgentId::needs_command), OptionsError::FallbackAgent),
            (self.max_cycles == Some(0), OptionsError::MaxCycles),
            (self.cycle_ms == Some(0), OptionsError::CycleMs),
            (self.total_ms == Some(0), OptionsError::TotalMs),
            (self.check_ms == Some(0), OptionsError::CheckMs),
            (self.max_tokens == Some(0), OptionsError::MaxTokens),
            (self.max_usd.is_some_and(|usd| !(usd.is_finite() && usd > 0.0)), OptionsError::MaxUsd),
            (self.quota_reserve.is_some_and(|share| !(0.0..1.0).contains(&share)), OptionsError::QuotaReserve),
            (self.max_memory.is_some_and(|bytes| bytes < MIN_MEMORY_BYTES), OptionsError::MaxMemory),
            (self.stall.is_some_and(|count| !(1..=MAX_STALL_CYCLE_COUNT).contains(&count)), OptionsError::Stall),
            (self.parallel.is_some_and(|count| !(1..=MAX_PARALLEL_COUNT).contains(&count)), OptionsError::Parallel),
            (self.allow_level.is_some_and(|level| level > MAX_LEVEL), OptionsError::AllowLevel),
        ];
        let errors = violations.into_iter().filter_map(|(is_violated, error)| is_violated.then_some(error));
        errors.chain(self.parse_stop_by().err()).chain(self.parse_start_at().err()).collect()
    }

    pub fn parse_start_at(&self) -> Result<StartTime, OptionsError> {
        let text = self.start_at.as_deref().unwrap_or_default();
        StartTime::parse(text).ok_or_else(|| OptionsError::StartAt { text: text.to_owned() })
    }

    pub(crate) fn parse_stop_by(&self) -> Result<Option<Time>, OptionsError> {
        let Some(text) = self.stop_by.as_deref().filter(|text| !text.is_empty()) else { return Ok(None) };
        parse_time_of_day(text).map(Some).ok_or_else(|| OptionsError::StopBy { text: text.to_owned() })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn parse_options(value: Value) -> Options {
        serde_json::from_value(value).unwrap()
    }

    #[test]
    fn each_invalid_value_is_reported_under_the_name_of_its_field() {
        let cases = [
            ("agent", json!({ "kind": "command", "command": " " }), json!({ "kind": "codex" })),
            ("reviewer", json!({ "kind": "command" }), json!({ "kind": "command", "command": "true" })),
            ("fallback_agent", json!("command"), json!("claude")),
            ("start_at", json!("tonight"), json!("reset")),
            ("max_cycles", json!(0), json!(1)),
            ("cycle_ms", json!(0), json!(1)),
            ("total_ms", json!(0), json!(1)),
            ("check_ms", json!(0), json!(1)),
            ("stop_by", json!("7pm"), json!("")),
            ("max_tokens", json!(0), json!(1)),
            ("max_usd", json!(0.0), json!(0.01)),
            ("quota_reserve", json!(1.0), json!(0.0)),
            ("max_memory", json!(1000), json!(1 << 20)),
            ("stall", json!(10_001), json!(10_000)),
            ("parallel", json!(0), json!(1)),
            ("allow_level", json!(5), json!(0)),
        ];
        for (field, invalid, valid) in cases {
            let errors = parse_options(json!({ field: invalid })).list_errors();
            assert_eq!(errors.iter().map(|error| json!(error)["field"].clone()).collect::<Vec<_>>(), [field]);
            assert_eq!(parse_options(json!({ field: valid })).validate(), Ok(()), "{field}");
        }
    }

    #[test]
    fn placement_follows_the_workspace_then_the_options_then_the_facts() {
        let started = PlacementFacts { has_started: true, ..PlacementFacts::default() };
        let adoption = json!({ "agent": { "kind": "codex" }, "session": "1" });
        let cases = [
            (json!({ "in_place": true }), PlacementFacts { has_workspace: true, ..started }, false),
            (json!({ "in_place": true, "on_done": "branch" }), PlacementFacts::default(), true),
            (json!({ "on_done": "branch" }), started, false),
            (json!({}), started, true),
            (json!({}), PlacementFacts { is_kit_directory: true, ..PlacementFacts::default() }, true),
            (json!({ "adopt": adoption }), PlacementFacts::default(), true),
        ];
        for (options, facts, expected) in cases {
            assert_eq!(parse_options(options.clone()).is_in_place(facts), expected, "{options} {facts:?}");
        }
    }

    #[test]
    fn a_reviewer_stays_until_it_is_removed() {
        let stored = Options { reviewer: Some(AgentId::Codex.into()), ..Options::default() };
        assert_eq!(Options::default().merge_over(stored.clone()), stored);
        let removal = Options { remove_reviewer: Some(true), ..Options::default() };
        assert_eq!(removal.merge_over(stored), Options::default());
    }
}
