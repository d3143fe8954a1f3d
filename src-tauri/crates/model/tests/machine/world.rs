//! The simulated project, agent and user. The project's source is one number, which the checks compare with a target.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use longrun_goal::Goal;
use longrun_model::machine::{DurableState, LoopConfig};
use longrun_model::{AgentId, Backlog, Caps, Choice, Options, Snapshot, TaskEditor};

use crate::ledger::Ledger;

/// The value at which the goal's checks pass.
pub const TARGET_VALUE: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AgentTurn {
    Increment,
    Decrement,
    Idle,
    EditFrozenTest,
    AskQuestion,
    Outage,
    UsageLimit,
    /// Increments, and reports that 90% of a quota is used.
    ReachReserve,
    LoseLogin,
    /// Makes the checks pass in the project, and fail in the proof's copy.
    ForgePass,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ReviewerTurn {
    Approve,
    Malformed,
    /// Answers, while the user changes the source.
    ApproveDuringEdit,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Files {
    pub value: u32,
    pub is_forged: bool,
    /// Changes with every edit that does not affect the checks.
    pub revision: u32,
}

impl Files {
    pub fn to_snapshot(self) -> Snapshot {
        let tree = format!("{} {} {}", self.value, self.is_forged, self.revision);
        Snapshot { commit: tree.as_str().into(), tree }
    }

    pub fn from_snapshot(snapshot: &Snapshot) -> Self {
        let fields: Vec<_> = snapshot.tree.split(' ').collect();
        Self { value: fields[0].parse().unwrap(), is_forged: fields[1] == "true", revision: fields[2].parse().unwrap() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Author {
    Agent,
    User,
}

#[derive(Debug, Clone, Default)]
pub struct Scenario {
    pub turns: Vec<AgentTurn>,
    /// `None` for a run without a reviewer.
    pub reviews: Option<Vec<ReviewerTurn>>,
    /// Task `n` needs the value `n`.
    pub task_count: u32,
    pub has_quick_check: bool,
    pub has_sign_off: bool,
    /// A mutant survives every passed proof.
    pub has_weak_tests: bool,
    pub max_cycle_count: Option<u32>,
}

#[derive(Debug)]
pub struct World {
    pub config: Arc<LoopConfig>,
    pub ledger: Ledger,
    pub now: i64,
    pub files: Files,
    /// Who has edited the frozen test since the seal.
    pub frozen_test_editor: Option<Author>,
    pub question_file: Option<String>,
    pub note_files: BTreeMap<&'static str, String>,
    /// After these, the agent is idle.
    pub turns: VecDeque<AgentTurn>,
    /// After these, the reviewer approves.
    pub reviews: VecDeque<ReviewerTurn>,
    /// How the user answers while the runner waits at a gate. With `None` the runner does not wait.
    pub answer: Option<Choice>,
    pub is_stop_requested: bool,
    pub is_paused: bool,

    pub sent_markers: Vec<String>,
    /// The agent and the start time of each turn.
    pub turn_starts: Vec<(AgentId, i64)>,
    /// The pending messages of each prompt.
    pub prompts: Vec<String>,
    pub has_weak_tests: bool,
    pub question_count: usize,
    pub proved_files: Option<Files>,
    pub receipt_files: Option<Files>,
}

impl World {
    pub fn new(scenario: &Scenario) -> Self {
        let mut text = format!("# Goal\n\n## Done criteria\n- [ ] `./reach.sh {TARGET_VALUE}` → exit 0\n");
        if scenario.has_sign_off {
            text.push_str("- [ ] The user confirms that the page looks right\n");
        }
        let mut goal = Goal::parse(&text);
        if scenario.has_quick_check {
            goal.quick = Goal::parse("# Goal\n\n**Quick check:** `./reach.sh 1`\n").quick;
            assert!(goal.quick.is_some());
        }
        let config = LoopConfig {
            is_in_place: false,
            agent: AgentId::Codex,
            start_at: None,
            goal,
            options: Options {
                reviewer: scenario.reviews.as_ref().map(|_| AgentId::Codex.into()),
                ..Options::default()
            },
            caps: Caps { cycles: scenario.max_cycle_count.unwrap_or(30), ..Caps::default() },
            is_queue: scenario.task_count > 0,
            run_directory: "longrun/run".into(),
            cache_lifetime_ms: 0,
            time_zone: jiff::tz::TimeZone::UTC,
        };
        let mut backlog = Backlog::default();
        for number in 1..=scenario.task_count {
            let text = format!("# Reach {number}\n\n- [ ] `./reach.sh {number}` → exit 0\n");
            backlog.insert_task(&format!("{number}-reach").into(), &text, TaskEditor::User);
        }
        let ledger = Ledger {
            durable: DurableState::new(Files::default().to_snapshot(), Default::default()),
            backlog: config.is_queue.then_some(backlog),
            ..Ledger::default()
        };
        Self {
            config: Arc::new(config),
            ledger,
            now: 0,
            files: Files::default(),
            frozen_test_editor: None,
            question_file: None,
            note_files: BTreeMap::new(),
            turns: scenario.turns.iter().copied().collect(),
            reviews: scenario.reviews.iter().flatten().copied().collect(),
            answer: None,
            is_stop_requested: false,
            is_paused: false,
            sent_markers: Vec::new(),
            turn_starts: Vec::new(),
            prompts: Vec::new(),
            has_weak_tests: scenario.has_weak_tests,
            question_count: 0,
            proved_files: None,
            receipt_files: None,
        }
    }

    pub fn from_turns(turns: &[AgentTurn]) -> Self {
        Self::new(&Scenario { turns: turns.to_vec(), ..Scenario::default() })
    }

    pub fn read_note_file(&self, name: &str) -> &str {
        self.note_files.get(name).map_or("", String::as_str)
    }
}
