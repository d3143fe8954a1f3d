//! Drives the state machine of a run, and performs its effects: agent turns, checks, checkpoints and notes.
//!
//! This crate gathers facts and acts. What happens next is decided by `longrun_model::machine`. It checks no
//! authorisation and prints nothing.

mod actions;
mod backlog_cache;
mod checkout_watch;
mod config;
mod context;
mod control_poller;
mod coordinator_start;
pub mod delivery;
mod driver;
mod environment;
mod error;
pub mod files;
mod gates;
mod goal_files;
mod installation;
mod launch;
mod ledger_writes;
mod locks;
mod manual_mode;
mod notes;
mod preflight;
pub mod project_identity;
mod prompts;
mod publisher;
mod quotas;
pub mod receipt;
mod receipt_markdown;
pub mod rewind;
mod sandbox;
mod secrets;
mod session_logs;
pub mod task_files;
pub mod templates;
mod turn;
mod unversioned;
pub mod workspace;
mod workspace_sync;

pub use config::{ResolvedConfig, select_default_agent};
pub use context::Observer;
pub use coordinator_start::start_coordinator;
pub use environment::{load_environment_changes, save_environment};
pub use error::{StartError, TaskError, TemplateError};
pub use goal_files::load_sealed_goal;
pub use installation::Installation;
pub use launch::{StartedRun, check_start, start_run};
pub use locks::{lock_checkout, try_lock_run};
pub use manual_mode::{prove_only, seal_only};
pub use preflight::{PreflightResult, run_preflight};
pub use publisher::Publisher;
pub use quotas::import_logged_quotas;
pub use sandbox::validate_grants;
pub use sandbox::{PolicyBuilder, find_network_error_line, list_private_directories};
pub use session_logs::find_session_log;
