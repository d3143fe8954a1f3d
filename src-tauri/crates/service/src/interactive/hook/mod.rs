//! `longrun hook` in an interactive session: context band warnings, and reminders to save and reread the state files.
//!
//! It only adds text to the conversation. It blocks no tool call, writes nothing in the project, and prints nothing
//! unless a run is open. It runs after every tool call, so it reads only the tail of the session log.

mod handler;
mod instructions;
mod open_run;
mod payload;
mod session_state;

pub use handler::handle_payload;
pub(super) use payload::list_hook_events;
