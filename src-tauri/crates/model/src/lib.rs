//! The data model of a run: typed ids and paths, validated options, and the state machine.
//!
//! This crate performs no I/O and reads no clock: times arrive as arguments, in Unix milliseconds.

mod agent;
mod alert;
mod backlog;
mod caps;
mod check;
mod command_output;
pub mod context_bands;
mod cycle;
mod delivery;
mod event;
mod gate;
mod handover;
mod ids;
mod known_quota;
pub mod machine;
mod mutation;
mod options;
mod path;
mod proof_terms;
mod publication;
mod quota;
mod rehearsal;
mod remote;
mod review_answer;
mod review_register;
mod rewind;
mod run;
mod settings;
mod snapshot;
mod start_time;
mod status;
pub mod summary;
pub mod time;
mod usage;
mod workspace;

pub use agent::{AgentId, AgentSpec};
pub use alert::{Alert, AlertAction, AlertCondition, AlertKind, AlertSource};
pub use backlog::{Backlog, MAX_TASK_COUNT, QueuedTask, RejectedTaskEdits, TaskEditor, TaskFiles, TaskUpdate};
pub use caps::Caps;
pub use check::{CheckResult, describe_test_counts};
pub use command_output::CommandOutput;
pub use cycle::{Cycle, CycleEnd, ProgressOutcome, TurnUsage};
pub use delivery::{
    Apply, ApplyOptions, CheckoutUpdate, DeliveredBranch, Delivery, DeliveryBase, DeliveryReport, DeliveryStatus,
    IndexChange, Rebase, Transaction, TreeEntry,
};
pub use event::{Event, LoggedEvent, Severity};
pub use gate::{Answer, Choice, Gate, GateFilter, GateSubject, Permit, SignOffLine};
pub use handover::Handover;
pub use ids::{AlertId, CommitId, GateId, NoteId, RunId, TaskId};
pub use known_quota::KnownQuota;
pub use longrun_goal::CriterionId;
pub use machine::CheckoutPosition;
pub use mutation::{DEFAULT_MUTATION_MS, MutationReport, SurvivingMutant};
pub use options::{Adoption, OnDone, Options, OptionsError, PlacementFacts};
pub use path::{ProjectPath, format_path_list, is_within};
pub use proof_terms::{ChangedTestFile, EvidenceRule, FailedProof, ProofTerms, TestChange};
pub use publication::{
    Publication, PublicationProblem, PublicationStatus, PublicationTarget, PublishedCommit, PullRequestLink,
};
pub use quota::Quota;
pub use rehearsal::RehearsalRecord;
pub use remote::{Host, LOCAL_HOST_NAME, MirrorCursor, RemoteRun, Transfer};
pub use review_answer::{Claim, ClaimStatus, CriterionReview, Issue, Review, ReviewAnswer, ReviewVerdict};
pub use review_register::{ClaimChange, ClaimEntry, IssueEntry, ReviewRegister};
pub use rewind::{FileTransition, HistoryPosition, PendingRewindCommit, RewindRecord};
pub use run::{Run, RunStatus, STATE_FILES, get_run_title};
pub use settings::{Settings, Theme, WatchSettings};
pub use snapshot::Snapshot;
pub use start_time::{StartTime, StartTimeError};
pub use status::{Cap, Cause, RequestedState, RunState, RunTotals, StateRecord, TimeBreakdown};
pub use usage::Usage;
pub use workspace::Workspace;
