//! [`RunContext`]: the open resources of one runner. It holds no state of the loop.

use std::collections::BTreeSet;
use std::sync::Arc;

use longrun_agents::get_backend;
use longrun_git::Snapshots;
use longrun_host::Cancel;
use longrun_model::machine::{DurableState, LoopConfig};
use longrun_model::{CheckResult, Event, Options, Run, Snapshot};
use longrun_proof::holdout::HeldOutCheck;
use longrun_proof::{Checker, Proof, RunWorkspace, Seal};
use longrun_store::Ledger;
use longrun_text::{Message, Result};

use crate::backlog_cache::BacklogCache;
use crate::checkout_watch::CheckoutWatch;
use crate::config::ResolvedConfig;
use crate::control_poller::ControlPoller;
use crate::goal_files::GoalFiles;
use crate::installation::Installation;
use crate::preflight::{run_preflight, save_effective_config, validate_goal};
use crate::publisher::Publisher;
use crate::unversioned::list_unversioned_paths;
use crate::workspace_sync::EditDetector;

/// Receives each event of a run after it is committed, with the number of its cycle.
pub type Observer<'a> = &'a (dyn Fn(&Run, u32, &Event) + Sync);

/// A passed proof of the goal, with what it depends on.
pub(crate) struct ReusableProof {
    pub proof: Proof,
    pub snapshot: Snapshot,
    pub seal_id: String,
    pub held_out_checks: Vec<HeldOutCheck>,
}

pub(crate) struct RunContext<'a> {
    pub installation: &'a Installation,
    pub ledger: &'a Ledger,
    /// Its totals are those in the ledger. Its state is the one before this runner started.
    pub run: Run,
    pub config: ResolvedConfig,
    pub loop_config: Arc<LoopConfig>,
    pub workspace: RunWorkspace,
    pub snapshots: Snapshots,
    pub seal: Seal,
    /// `seal` is new. It is committed with the transition that updates the baseline for it.
    pub is_seal_uncommitted: bool,
    /// The last proof, for the receipt.
    pub proof: Proof,
    /// Set while the agent has its mutation cycle, which may leave the proved work as it is.
    pub reusable_proof: Option<ReusableProof>,
    /// Set for a run that works in place.
    pub checkout: Option<CheckoutWatch>,
    pub poller: ControlPoller,
    pub edit_detector: EditDetector,
    pub backlog_cache: BacklogCache,
    pub observer: Observer<'a>,
    /// Set in the loop, which alone delivers.
    pub publisher: Option<&'a dyn Publisher>,
    /// The user's files that git does not hold, relative to the project.
    pub unversioned_paths: BTreeSet<String>,
    /// A cap on time has ended a check, so the next check gets no grace period.
    pub is_check_time_exhausted: bool,
}

impl<'a> RunContext<'a> {
    /// Opens the run's snapshots and seal. At the first start it creates the seal and the initial snapshot.
    pub fn open(
        installation: &'a Installation,
        run: Run,
        config: ResolvedConfig,
        mut workspace: RunWorkspace,
        stop: Cancel,
        observer: Observer<'a>,
    ) -> Result<Self> {
        let ledger = &installation.ledger;
        workspace.sandbox = config.build_check_policy(installation, &run)?;
        let poller = ControlPoller::start(ledger.clone(), run.id, stop);
        let snapshots = Snapshots::open(&workspace.repo, &installation.get_data_directory(&run), &run.key)?
            .with_prunable_large_files();
        let seal = match ledger.find_seal(run.id)? {
            Some(seal) => seal,
            None => {
                let seal = create_seal(ledger, &run, &config, &workspace)?;
                let initial_snapshot = snapshots.take_snapshot("start")?;
                let mut state =
                    DurableState::new(initial_snapshot, snapshots.list_uncommitted_paths()?.into_iter().collect());
                state.ignored_paths = workspace.repo.list_ignored_paths()?;
                ledger.with_transaction(|| {
                    ledger.set_seal(run.id, &seal)?;
                    ledger.set_runner_state(run.id, &state, &[])
                })?;
                seal
            }
        };
        let mut context = Self {
            installation,
            ledger,
            loop_config: Arc::new(config.to_loop_config(&run)),
            run,
            config,
            workspace,
            snapshots,
            seal,
            is_seal_uncommitted: false,
            proof: Proof::default(),
            reusable_proof: None,
            checkout: None,
            poller,
            edit_detector: EditDetector::default(),
            backlog_cache: BacklogCache::default(),
            observer,
            publisher: None,
            unversioned_paths: BTreeSet::new(),
            is_check_time_exhausted: false,
        };
        context.add_unversioned_paths()?;
        Ok(context)
    }

    /// Adds to `unversioned_paths`. Call it after the user may have added files.
    pub fn add_unversioned_paths(&mut self) -> Result<()> {
        let mut agents = [self.config.agent.id].into_iter().chain(self.config.options.fallback_agent);
        if agents.any(|agent| get_backend(agent).get_capabilities().enforces_gates) {
            self.unversioned_paths.extend(list_unversioned_paths(&self.run)?);
        }
        Ok(())
    }

    /// Returns why a run that works in place must not touch the checkout now.
    pub fn find_checkout_move(&self) -> Result<Option<Message>> {
        self.checkout.as_ref().map_or(Ok(None), CheckoutWatch::find_move)
    }

    /// Stores `event` outside the state machine's transaction, and notifies the observer.
    pub fn add_event(&self, cycle: u32, event: &Event) -> Result<()> {
        self.ledger.add_event(self.run.id, cycle, event)?;
        (self.observer)(&self.run, cycle, event);
        Ok(())
    }

    pub fn create_checker<'b>(&'b self, baseline: &'b [CheckResult]) -> Checker<'b> {
        let limits = self.config.get_check_limits();
        Checker { workspace: &self.workspace, seal: &self.seal, baseline, limits, cancel: &self.poller.stop }
    }

    /// Resolves the configuration again from changed goal files or options. A changed agent is probed again.
    pub fn reconfigure(&mut self, files: GoalFiles, user_options: Options) -> Result<()> {
        let mut config = ResolvedConfig::resolve(self.installation, &self.run, files, user_options)?;
        let get_agent_settings = |ResolvedConfig { agent, options, .. }: &ResolvedConfig| {
            (agent.clone(), options.reviewer.clone(), options.fallback_agent, options.sandbox, options.api_key)
        };
        let preflight = if get_agent_settings(&config) == get_agent_settings(&self.config) {
            validate_goal(self.ledger, &self.run, &config, &self.workspace)?;
            None
        } else {
            Some(run_preflight(self.installation, &self.run, &config, &self.workspace)?)
        };
        if config.options.stop_by == self.config.options.stop_by
            && config.options.start_at == self.config.options.start_at
        {
            config.caps.stop_at = self.config.caps.stop_at;
        }
        save_effective_config(self.ledger, &self.run, &config, preflight.as_ref())?;
        self.loop_config = Arc::new(config.to_loop_config(&self.run));
        self.workspace.sandbox = config.build_check_policy(self.installation, &self.run)?;
        self.config = config;
        if preflight.is_some() { self.add_unversioned_paths() } else { Ok(()) }
    }
}

pub(crate) fn create_seal(
    ledger: &Ledger,
    run: &Run,
    config: &ResolvedConfig,
    workspace: &RunWorkspace,
) -> Result<Seal> {
    Seal::create(workspace, &config.goal_with_tasks, &ledger.list_released_paths(run.id)?)
}
