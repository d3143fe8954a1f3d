//! A practice run on a small generated project. Only the agent is simulated, so it needs just git and a shell.

mod error;
mod project;
mod scripted_agent;

pub use project::{MESSAGE_DELAY_MS, create_demo_run, is_demo};
pub use scripted_agent::run_scripted_turn;
