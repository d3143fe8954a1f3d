//! Checks that the agent never sees.

use std::path::Path;

use longrun_model::Run;
use longrun_proof::holdout::{self, HeldOutCheck};
use longrun_text::{Message, Result, msg};
use serde::{Deserialize, Serialize};

use crate::Service;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct AddedHeldOut {
    pub held_out: HeldOutCheck,
    /// Why the agent could still read it.
    pub warning: Option<Message>,
}

pub fn list_held_out_checks(service: &Service, run: &Run) -> Result<Vec<HeldOutCheck>> {
    holdout::list_checks(&service.open_workspace(run)?)
}

/// Stores a copy of `source_directory`, so the original can be deleted afterwards.
pub fn add_held_out_check(
    service: &Service,
    run: &Run,
    source_directory: Option<&Path>,
    criterion: &str,
) -> Result<AddedHeldOut> {
    let held_out = holdout::add_check(&service.open_workspace(run)?, source_directory, criterion)?;
    let is_in_project = |path: &&Path| dunce::canonicalize(path).is_ok_and(|path| path.starts_with(&run.project));
    let warning = source_directory.filter(is_in_project).map(|path| msg!("seal-held-out-in-sight", path = path));
    Ok(AddedHeldOut { held_out, warning })
}

pub fn remove_held_out_check(service: &Service, run: &Run, id: &str) -> Result<()> {
    holdout::remove_check(&service.open_workspace(run)?, id)
}
