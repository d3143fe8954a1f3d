//! The frozen list, and releasing its entries.

use longrun_goal::PathRules;
use longrun_host::Cancel;
use longrun_model::Run;
use longrun_proof::{FrozenEntry, Seal};
use longrun_runner::load_sealed_goal;
use longrun_text::{Result, msg};
use serde::{Deserialize, Serialize};

use super::ProvingError;
use crate::Service;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct FrozenList {
    /// `None` before the first start, when the list is what would be frozen.
    pub seal: Option<String>,
    pub frozen: Vec<FrozenEntry>,
    pub released: Vec<String>,
}

pub fn list_frozen_paths(service: &Service, run: &Run) -> Result<FrozenList> {
    let released: Vec<String> = service.ledger.list_released_paths(run.id)?;
    let (seal, mut frozen) = match service.ledger.find_seal(run.id)? {
        Some(seal) => (Some(seal.id), seal.frozen),
        None => (None, Seal::plan_frozen_entries(&service.open_workspace(run)?, &load_sealed_goal(service, run)?)?),
    };
    frozen.retain(|entry| !released.contains(&entry.path));
    Ok(FrozenList { seal, frozen, released })
}

/// Lets the agent change an entry of the list, or a path inside one. A live run follows from its next guard.
pub fn release_path(service: &Service, run: &Run, path: &str) -> Result<FrozenList> {
    let list = list_frozen_paths(service, run)?;
    let normalized_path = path.trim().trim_start_matches("./").trim_end_matches('/');
    let listed_paths = list.frozen.iter().map(|entry| &entry.path).chain(&list.released);
    let entry = match listed_paths.clone().find(|listed_path| listed_path.trim_end_matches('/') == normalized_path) {
        Some(listed_path) => listed_path.as_str(),
        None if PathRules::new(listed_paths).matches(normalized_path) => normalized_path,
        None => return Err(ProvingError::NotFrozen { path: path.to_owned() }.into()),
    };
    update_released_paths(service, run, |released, seal| {
        released.retain(|released_path| released_path != entry);
        released.push(entry.to_owned());
        if let Some(seal) = seal {
            seal.release_entry(entry);
        }
        Ok(())
    })?;
    service.add_notice(run, msg!("seal-released", path = entry))?;
    list_frozen_paths(service, run)
}

/// Reverses [`release_path`]. The entry is sealed as it is now.
pub fn refreeze_path(service: &Service, run: &Run, path: &str) -> Result<FrozenList> {
    let workspace = service.open_workspace(run)?;
    let goal = load_sealed_goal(service, run)?;
    update_released_paths(service, run, |released, seal| {
        let index = released.iter().position(|entry| entry.trim_end_matches('/') == path.trim_end_matches('/'));
        let entry = released.remove(index.ok_or(ProvingError::NotReleased { path: path.to_owned() })?);
        seal.map_or(Ok(()), |seal| seal.refreeze_entry(&workspace, &goal, &entry))
    })?;
    service.add_notice(run, msg!("seal-frozen-again", path = path))?;
    list_frozen_paths(service, run)
}

/// Seals an inactive run and measures its baseline. Ignored files and installed packages count as they are now.
///
/// A run that has never started is sealed by its start. An earlier baseline would bind it to the user's checkout.
pub fn seal_run(service: &Service, run: &Run, cancel: &Cancel) -> Result<FrozenList> {
    if service.ledger.find_runner_state(run.id)?.is_none() {
        return list_frozen_paths(service, run);
    }
    let run = longrun_runner::seal_only(service, run, longrun_model::Options::default(), cancel.clone())?;
    service.open_workspace(&run)?.recapture_environment_baseline()?;
    list_frozen_paths(service, &run)
}

/// Updates the released paths and the seal, if there is one, in one transaction.
fn update_released_paths(
    service: &Service,
    run: &Run,
    update: impl FnOnce(&mut Vec<String>, Option<&mut Seal>) -> Result<()>,
) -> Result<()> {
    let ledger = &service.ledger;
    ledger.with_transaction(|| {
        let mut seal = ledger.find_seal(run.id)?;
        let mut released = ledger.list_released_paths(run.id)?;
        update(&mut released, seal.as_mut())?;
        ledger.set_released_paths(run.id, &released)?;
        seal.map_or(Ok(()), |seal| ledger.set_seal(run.id, &seal))
    })
}
