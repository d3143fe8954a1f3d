//! [`ResolvedConfig`]: the goal, with the user's options and the defaults resolved against this machine.

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use jiff::tz::TimeZone;
use longrun_agents::{CredentialSource, LaunchConfig, get_backend};
use longrun_goal::{Criterion, Goal, MIN_LONG_RUN_LEVEL};
use longrun_host::{SandboxPolicy, which};
use longrun_model::machine::LoopConfig;
use longrun_model::time::to_zoned_time;
use longrun_model::{AgentId, AgentSpec, Caps, OnDone, Options, PlacementFacts, Run, StartTime, StartTimeError};
use longrun_proof::CheckLimits;
use longrun_shell::GateRules;
use longrun_store::Ledger;
use longrun_text::Result;

use crate::error::StartError;
use crate::goal_files::GoalFiles;
use crate::installation::Installation;
use crate::sandbox::PolicyBuilder;
use crate::{quotas, task_files, workspace_sync};

pub struct ResolvedConfig {
    pub goal: Goal,
    /// The goal with the criteria of the user's tasks added, for scoring and sealing. It parses every task, so it is
    /// computed on first use.
    pub goal_with_tasks: LazyLock<Goal, Box<dyn FnOnce() -> Goal + Send>>,
    /// `user_options`, merged over the goal's.
    pub options: Options,
    pub caps: Caps,
    pub agent: AgentSpec,
    /// `Ok(None)` if the run need not wait.
    pub start_at: Result<Option<i64>, StartTimeError>,
    pub is_queue: bool,
    /// Its tasks are issues of a tracker. Each gets a run of its own, whose goal is the one that is graded.
    pub is_tracker_queue: bool,
    /// The run works in the user's checkout, and not in a workspace.
    pub is_in_place: bool,
    /// What the user chose by flags or in the window, without what a later edit of the goal has replaced.
    pub user_options: Options,
    pub(crate) files: GoalFiles,
}

impl ResolvedConfig {
    /// Returns the configuration that a start with `options` would follow now.
    pub fn load(installation: &Installation, run: &Run, options: Options) -> Result<Self> {
        workspace_sync::sync_idle_run(installation, run)?;
        let files = GoalFiles::load_trusted(installation, run)?;
        let mut stored_options = installation.ledger.get_options(run.id)?;
        if let Some(old_goal_options) = installation.ledger.find_goal_options(run.id)? {
            stored_options.clear_overridden_fields(&old_goal_options, &Options::from_goal(&files.parse()?));
        }
        Self::resolve(installation, run, files, options.merge_over(stored_options))
    }

    pub(crate) fn resolve(
        installation: &Installation,
        run: &Run,
        files: GoalFiles,
        user_options: Options,
    ) -> Result<Self> {
        let goal = files.parse()?;
        let mut options = user_options.clone().merge_over(Options::from_goal(&goal));
        if let Some(adoption) = &options.adopt {
            options.agent = Some(adoption.agent.clone());
            options.reviewer.get_or_insert(AgentId::Codex.into());
        }
        let tasks = task_files::list_tasks(installation, run)?;
        let is_tracker_queue = installation.ledger.find_tracker_queue(run.id)?.is_some();
        let is_queue = is_tracker_queue || !tasks.is_empty();
        let mut goal_with_tasks = goal.clone();
        let goal_with_tasks: LazyLock<Goal, Box<dyn FnOnce() -> Goal + Send>> = LazyLock::new(Box::new(move || {
            let user_tasks = tasks.iter().filter(|task| !task.by_agent && !is_tracker_queue);
            goal_with_tasks.criteria.extend(user_tasks.flat_map(|task| task.parse_criteria()));
            goal_with_tasks
        }));
        let default_caps = if is_queue { Caps::for_queue() } else { Caps::default() };
        let agent = options.agent.clone().unwrap_or_else(|| select_default_agent(options.reviewer.is_some()));
        let now = jiff::ZonedDateTime::now();
        let start_time = options.parse_start_at()?;
        let reserve = options.quota_reserve.unwrap_or(default_caps.quota_reserve);
        let reset_at = match start_time {
            StartTime::Reset => quotas::find_reset_time(installation, agent.id, reserve)?,
            _ => None,
        };
        let start_at = start_time.resolve(&now, agent.id, reset_at);
        // `stop_by` means its first occurrence after the start.
        let start = start_at.clone().ok().flatten().map(|time| to_zoned_time(time, now.time_zone()));
        let caps = Caps::resolve(&options, default_caps, &start.unwrap_or(now))?;
        let is_in_place = options.is_in_place(PlacementFacts {
            has_workspace: installation.ledger.find_workspace(run.id)?.is_some(),
            has_started: installation.ledger.find_runner_state(run.id)?.is_some(),
            is_kit_directory: files.loop_env.is_some(),
        });
        Ok(Self {
            goal,
            goal_with_tasks,
            options,
            caps,
            agent,
            start_at,
            is_queue,
            is_tracker_queue,
            is_in_place,
            user_options,
            files,
        })
    }

    /// Replaces a relative start time, such as `23:00`, with its instant. Otherwise each resume would wait again.
    pub fn pin_start_time(&mut self) -> Result<()> {
        self.user_options.start_at = StartTime::format_resolved(self.start_at.clone()?);
        self.options.start_at.clone_from(&self.user_options.start_at);
        Ok(())
    }

    /// Refuses a fallback agent that could never take a cycle.
    pub fn require_usable_fallback(&self) -> Result<(), StartError> {
        match self.options.fallback_agent {
            Some(agent) if agent == self.agent.id => Err(StartError::FallbackIsPrimary { agent }),
            Some(_) if self.options.adopt.is_some() => Err(StartError::FallbackInAdoption),
            Some(_) if self.agent.id == AgentId::Command => Err(StartError::FallbackForCommand),
            _ => Ok(()),
        }
    }

    /// Stores the user's options for the next start, with the goal's, so that a later edit of the goal is detected.
    pub fn save_options(&self, ledger: &Ledger, run: &Run) -> Result<()> {
        ledger.with_transaction(|| {
            ledger.set_options(run.id, &self.user_options)?;
            ledger.set_goal_options(run.id, &Options::from_goal(&self.goal))
        })
    }

    /// Whether a goal of `level` may start. A reviewer or a protected kit goal lifts the minimum.
    pub fn is_level_allowed(&self, level: u8) -> bool {
        let is_exempt =
            self.options.reviewer.is_some() || (self.goal.has_kit_final_check && self.goal.has_kit_protected_paths);
        is_exempt || self.is_tracker_queue || level >= self.options.allow_level.unwrap_or(MIN_LONG_RUN_LEVEL)
    }

    /// Returns the agent that the goal names, if Longrun does not know it and no option replaces it.
    pub fn find_unknown_agent(&self) -> Option<&str> {
        self.goal.agent.as_deref().filter(|_| self.options.agent.is_none())
    }

    /// Refuses an unknown agent, and a goal that nothing could judge. No `allow_level` lifts these.
    pub fn require_runnable(&self) -> Result<(), StartError> {
        if let Some(name) = self.find_unknown_agent() {
            return Err(StartError::UnknownAgent { name: name.to_owned() });
        }
        self.require_usable_fallback()?;
        self.require_valid_queue_options()?;
        self.require_decidable_goal()
    }

    fn require_valid_queue_options(&self) -> Result<(), StartError> {
        let publishes = self.options.on_done == Some(OnDone::PullRequest) && self.options.in_place != Some(true);
        match self.is_tracker_queue {
            true if !publishes => Err(StartError::TrackerQueueNeedsPullRequests),
            false if self.options.get_parallel_count() > 1 => Err(StartError::ParallelNeedsTracker),
            _ => Ok(()),
        }
    }

    pub(crate) fn require_decidable_goal(&self) -> Result<(), StartError> {
        if self.is_tracker_queue {
            return Ok(());
        }
        let criteria = &self.goal_with_tasks.criteria;
        let has_command = !self.goal.get_required_criteria().is_empty() || criteria.iter().any(Criterion::is_runnable);
        let is_reviewable = self.options.reviewer.is_some() && (self.is_queue || !criteria.is_empty());
        if has_command || is_reviewable { Ok(()) } else { Err(StartError::NoRunnableCriterion) }
    }

    pub fn get_check_limits(&self) -> CheckLimits {
        let check_timeout = Duration::from_millis(self.caps.check_ms);
        CheckLimits { check_timeout, max_memory_bytes: Some(self.caps.memory), ..CheckLimits::default() }
    }

    pub fn create_policy_builder<'a>(&'a self, installation: &'a Installation, run: &'a Run) -> PolicyBuilder<'a> {
        installation.create_policy_builder(&run.project, &self.goal, &self.options)
    }

    /// Returns the policy of every command that runs the agent's code in the run's working project.
    pub(crate) fn build_check_policy(&self, installation: &Installation, run: &Run) -> Result<SandboxPolicy> {
        self.create_policy_builder(installation, run).build_check_policy(installation.build_mount_policy(run)?)
    }

    /// Returns how to start `agent` in this run. The caller adds the prompt.
    pub fn build_launch_config(&self, installation: &Installation, run: &Run, agent: &AgentSpec) -> LaunchConfig {
        let dirs = &installation.dirs;
        let builder = self.create_policy_builder(installation, run);
        // `Installation::open_workspace` reports this error before any turn.
        let redirection = installation.open_redirection(run).unwrap_or_default();
        let sandbox =
            redirection.apply_to_policy(&builder.build_agent_policy(SandboxPolicy::default()), &Default::default());
        let run_directory = sandbox.to_mounted_path(&run.get_working_directory());
        let is_worker = *agent == self.agent;
        let accepts_codex_arguments = get_backend(agent.id).get_capabilities().accepts_codex_arguments;
        // The goal's model applies only to the goal's agent.
        let is_goal_agent = Options::from_goal(&self.goal).agent.is_none_or(|goal_agent| goal_agent == *agent);
        let model = self.user_options.model.clone().or(self.options.model.clone().filter(|_| is_goal_agent));
        let uses_api_key = is_worker && self.options.api_key == Some(true);
        LaunchConfig {
            agent: agent.clone(),
            model: model.filter(|name| is_worker && !name.is_empty()),
            program: self
                .goal
                .codex_bin
                .as_ref()
                .map(|path| dirs.expand_home(path))
                .filter(|_| accepts_codex_arguments),
            args: if accepts_codex_arguments { self.goal.codex_args.clone() } else { Vec::new() },
            working_directory: run.get_working_project().to_owned(),
            sandbox,
            allows_missing_sandbox: installation.allows_missing_sandbox(),
            env: [redirection.env, vec![("LONGRUN_RUN".to_owned(), run_directory.to_string_lossy().into_owned())]]
                .concat(),
            state_directory: installation.get_agent_directory(run),
            hook_program: builder.program,
            credential_source: if uses_api_key { CredentialSource::Keyring } else { CredentialSource::Login },
            allows_extra_usage: self.options.extra_usage == Some(true),
            ..LaunchConfig::default()
        }
    }

    pub(crate) fn build_gate_rules(&self, installation: &Installation, project: &Path) -> GateRules {
        GateRules::new(project, &self.goal.gates, &self.goal.permissions).with_home(&installation.dirs.home)
    }

    pub(crate) fn to_loop_config(&self, run: &Run) -> LoopConfig {
        LoopConfig {
            goal: self.goal.clone(),
            options: self.options.clone(),
            caps: self.caps.clone(),
            agent: self.agent.id,
            start_at: self.start_at.clone().ok().flatten(),
            is_queue: self.is_queue,
            is_in_place: run.workspace.is_none(),
            run_directory: run.get_relative_directory(),
            cache_lifetime_ms: get_backend(self.agent.id).get_capabilities().cache_lifetime.as_millis() as u64,
            time_zone: TimeZone::system(),
        }
    }
}

/// Selects Claude Code for a run with a reviewer and Codex otherwise, unless only the other one is installed.
pub fn select_default_agent(has_reviewer: bool) -> AgentSpec {
    let is_installed = |agent: AgentId| which(agent.as_str()).is_some();
    let prefers_claude = has_reviewer || !is_installed(AgentId::Codex);
    AgentSpec::from(if prefers_claude && is_installed(AgentId::Claude) { AgentId::Claude } else { AgentId::Codex })
}
