//! Drives Codex, Claude Code, ACP agents and any shell command through one trait, [`AgentBackend`].
//!
//! [`get_backend`] looks a backend up by id. It probes a [`LaunchConfig`] and starts an [`AgentSession`], which yields
//! [`AgentEvent`]s and blocks each tool call until it is answered. Its [`AgentCapabilities`] say what labels may claim.
//! This crate never decides what is allowed, stores a record or applies a cap.

mod account;
mod acp;
mod backend;
mod claude;
mod codex;
mod command;
mod error;
mod event;
mod gateway;
mod hook_command;
mod hooks;
mod json;
mod launch_config;
mod protocol;
mod session;
mod session_files;
mod transport;
mod unsandboxed;
mod version;

pub use account::{Account, CredentialSource, get_keyring_entry_name};
#[cfg(unix)]
pub use acp::run_shell_client_if_requested;
pub use backend::{AgentBackend, AgentCapabilities, ProbeResult, Readiness, get_backend};
pub use codex::{GATE_HOOK_SUBCOMMAND, HookResponse, run_gate_hook};
pub use error::AgentError;
pub use event::{AgentEvent, SessionOutcome, ToolDecision};
pub use hook_command::{format_hook_command, split_hook_command};
pub use launch_config::LaunchConfig;
pub use session::{AgentSession, SessionDriver};
pub use session_files::remove_stale_session_files;
