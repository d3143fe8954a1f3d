//! Supervises one turn of an agent: its caps, its gates, its context bands and the user's notes.
//!
//! It never reads the project's files and never judges the work. It stores spending and gates as they occur, because
//! a turn can last for hours.

mod gatekeeper;
mod limits;
mod spending;
mod state;
mod steering;
mod supervisor;

pub(crate) use state::{Role, TurnSettings};
pub(crate) use supervisor::supervise_turn;
