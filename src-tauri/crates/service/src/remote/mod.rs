//! The data that two installations exchange about a run, and what each does with it. `api::remote` carries it.
//!
//! The host executes the whole run. This machine keeps a mirror of it in its own ledger, so lists, gates and alerts
//! treat it like any other run. Nothing from a host is used as a command, a local path or a local id.

mod error;
pub mod hosts;
pub mod mirror;
pub mod receiving;
pub mod result;
pub mod run_files;
pub mod sending;
pub mod updates;

pub use error::{RemoteError, is_connection_error};
