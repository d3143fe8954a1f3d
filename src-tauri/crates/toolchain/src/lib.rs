//! Launchers, test runners, their reports and configuration, Makefiles and package scripts.
//!
//! The score, the seal, the gates and the wizard classify commands through this crate, so they cannot disagree. It
//! takes argument vectors, never shell code, and performs no I/O: callers pass a [`ProjectReader`].
//!
//! To add a test runner, add a row to `tools/table.rs`, and a summary reader to `reports/summaries.rs`.

pub mod arguments;
pub mod configuration;
pub mod detection;
mod invocation;
mod launchers;
mod names;
mod reader;
pub mod reports;
mod requirements;
pub mod selection;
pub mod tasks;
mod tools;
pub mod wildcard;

pub use invocation::{Invocation, get_program_name, is_interpreter, is_known_program, is_python, is_shell};
pub use launchers::{Launch, LaunchKind, is_generated_wrapper};
pub use names::{is_build_name, is_check_name, is_unambiguous_check_name};
pub use reader::ProjectReader;
pub use requirements::{find_alternative_command, is_compiling_build_tool};
pub use tools::{Ecosystem, Tool, find_embedded_runner};
