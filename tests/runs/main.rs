//! The loop through the real binary, with shell scripts as agents.

mod access;
mod architecture;
mod control;
mod endings;
mod gates;
#[cfg(unix)]
mod in_place;
mod json_contract;
// Windows takes the language from its own settings, and not from `LANG`.
#[cfg(unix)]
mod language;
mod location;
mod names;
mod open_files;
mod queue;
mod refusals;
mod review;
mod schedule;
mod step_project;
#[cfg(unix)]
mod stored;
mod termination;
mod user_edits;
mod verify;
