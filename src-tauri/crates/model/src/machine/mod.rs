//! The state machine of a run. It decides everything, and performs nothing.
//!
//! [`apply_input`] takes the result of an [`Action`] and returns the next state with its [`Effect`]s. The driver, in the
//! `runner` crate, commits the state with the ledger writes and the pending file effects in one transaction, performs
//! the file effects, and then performs the action.
//!
//! A single goal, a queue and a reviewed run are the same machine: an active task changes which criteria are
//! required, and a reviewer adds a condition to the proof.

mod answers;
mod attribution;
mod checkout;
mod config;
mod criteria;
mod cycle_completion;
mod decision;
mod delivery;
mod dispatch;
mod durable;
mod effect;
mod evidence;
mod fallback;
mod input;
mod lifecycle;
mod measurement;
mod mutation_cycle;
mod progress;
mod proof;
mod proof_decisions;
mod proof_state;
mod review;
mod scheduling;
mod start_time;
mod state;
mod step;
mod tasks;
mod transition;
mod turn;
mod waiting;

pub use checkout::{AcceptedCheckout, CheckoutPosition, MovedSnapshots};
pub use config::LoopConfig;
pub use criteria::{list_prompt_criteria, list_undecided_criteria, requires_user};
pub use dispatch::apply_input;
pub use durable::{ActiveTask, Conversation, DurableState, EditOwner, EvaluationState, OpenCycle, PendingCheckpoint};
pub use effect::{Action, Effect, FileEffect, LedgerWrite, NoteFile, WaitCondition};
pub use evidence::{filter_failing_ids, needs_new_evidence, select_proof_terms};
pub use fallback::FallbackState;
pub use input::{
    ActionResult, CycleChanges, DeliveryOutcome, GuardOutcome, Inbox, Input, ProofOutcome, ProofTrial, ProviderError,
    Revert, RevertedTests, SealChange, TaskSync, TurnOutcome, UserEdits,
};
pub use mutation_cycle::{MutationCycle, ProvedWork, select_mutation_ms};
pub use progress::{BestResults, compute_state_fingerprint};
pub use proof_state::{ProofState, TestDecision};
pub use state::{Mode, RunnerState, Startup};
pub use waiting::DEFAULT_ADOPTED_INTERVAL_MS;
