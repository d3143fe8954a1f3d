//! Diagnoses the ledger, and recovers a damaged one. Nothing here needs the ledger to open.

use std::path::PathBuf;

use longrun_host::Dirs;
use longrun_store::{LEDGER_FILE_NAME, Ledger, LedgerDamage, LedgerRecovery, StoreError};
use longrun_text::{Result, msg};

use super::diagnosis::{Diagnosis, Health};

fn get_ledger_path(dirs: &Dirs) -> PathBuf {
    dirs.data.join(LEDGER_FILE_NAME)
}

pub fn find_ledger_damage(dirs: &Dirs) -> Result<Option<LedgerDamage>> {
    Ledger::find_damage(&get_ledger_path(dirs))
}

pub fn recover_ledger(dirs: &Dirs) -> Result<LedgerRecovery> {
    Ledger::recover(&get_ledger_path(dirs))
}

/// `open_result` is the result of opening the ledger, which reads only a part of it.
pub(super) fn diagnose_ledger(dirs: &Dirs, open_result: Result<()>) -> Diagnosis {
    let result = open_result.and_then(|()| match find_ledger_damage(dirs)? {
        Some(LedgerDamage { path, .. }) => Err(StoreError::Damaged { path, source: None }.into()),
        None => Ok(msg!("doctor-found", path = get_ledger_path(dirs))),
    });
    Diagnosis::from_result("ledger", msg!("ledger-title"), result, Health::Broken)
}
