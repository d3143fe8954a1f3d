//! Parses `goal.md`, `loop.env`, task files and `state.md`, evaluates check output, and scores goals.
//!
//! Parsing a goal never fails: a line that cannot be run is retained with an [`OpenReason`]. This crate spawns no
//! process and performs no file I/O.

mod caps;
mod command;
mod constraints;
mod criterion;
mod edit;
mod expect;
mod goal;
mod id;
mod inference;
mod language;
mod layout;
mod list_markers;
mod loop_env;
mod memo;
mod outline;
mod parser;
mod paths;
mod phrase_set;
mod sandbox_grants;
mod score;
mod slug;
mod state;
mod task;
mod task_list;
mod test_evidence;
mod tokenizer;
mod units;

pub use caps::GoalCaps;
pub use command::Purpose;
pub use criterion::{Check, Criterion, Layer, Missing, OpenReason, format_criterion_labels};
pub use edit::{FormRow, GoalForm, add_min_test_count, format_check_line, format_sealed_tests_line};
pub use expect::{Evaluation, Expectation, Measures, Output, Verdict, is_spawn_failure};
pub use goal::Goal;
pub use id::CriterionId;
pub use longrun_toolchain::reports::{TestCase, TestCounts, TestOutcome, TestReport, strip_ansi};
pub use loop_env::LoopEnv;
pub use paths::PathRules;
pub use sandbox_grants::SandboxGrant;
pub use score::{CriterionScore, MIN_LONG_RUN_LEVEL, QuestionResult, Score, Weakness, score_goal};
pub use slug::derive_slug;
pub use state::{is_state_done, is_state_written};
pub use task::{Task, TaskStatus};
pub use task_list::{
    ImportedTask, SkipReason, SkippedLine, TaskImport, TaskListError, TaskListFormat, import_task_list,
};
pub use tokenizer::fold_text;
pub use units::{parse_bytes, parse_duration};
