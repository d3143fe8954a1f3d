//! The typed methods of [`crate::Ledger`], in one module for each group of tables.

mod alerts;
mod config;
mod cycles;
mod deliveries;
mod events;
mod forges;
mod gates;
mod notes;
mod proof;
mod protections;
mod publications;
mod quotas;
mod remote;
mod reviews;
mod run_sessions;
mod runner_states;
mod runs;
mod settings;
mod tasks;
mod tracker_queues;
mod watch;
mod workspace;

pub use alerts::AlertDelivery;
pub use config::EffectiveConfig;
pub use forges::{ForgeRecord, RunIssue, TokenSource};
pub use notes::Note;
pub use proof::StoredRevert;
pub use protections::Protection;
pub use remote::ReceivedRun;
pub use tasks::BacklogReplica;
pub use tracker_queues::{TrackerFailure, TrackerIssue, TrackerQueue};
pub use watch::{ChannelState, FinishedWork};
pub use workspace::ForkOrigin;
