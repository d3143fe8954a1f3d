//! Diagnoses the programs and system services that runs depend on, and stores the user's API keys.
//!
//! A diagnosis spends no tokens and changes no setting.

mod agents;
mod diagnosis;
mod error;
pub mod keys;
mod ledger;
mod machine;
mod run_all;

pub use diagnosis::{Diagnosis, Health};
pub use ledger::{find_ledger_damage, recover_ledger};
pub use run_all::diagnose;
