use std::panic::{AssertUnwindSafe, catch_unwind};

use longrun_model::RunId;
use longrun_store::{Ledger, StoreError};
use longrun_text::{Error, Result};

use crate::{DataDirectory, add_run};

fn list_titles(ledger: &Ledger) -> Vec<String> {
    ledger.list_runs().unwrap().into_iter().map(|run| run.title).collect()
}

#[test]
fn a_panic_rolls_back_and_releases_the_write_lock() {
    let directory = DataDirectory::new();
    let ledger = directory.open_ledger();
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        ledger.with_transaction(|| -> Result<()> {
            add_run(&ledger, "rolled-back");
            panic!("a panic inside the transaction");
        })
    }));
    assert!(outcome.is_err());

    let other_connection = directory.connect();
    other_connection.busy_timeout(std::time::Duration::ZERO).unwrap();
    other_connection.execute_batch("BEGIN IMMEDIATE; COMMIT").unwrap();
    ledger.with_transaction(|| Ok(add_run(&ledger, "committed"))).unwrap();
    assert_eq!(list_titles(&directory.open_ledger()), ["committed"]);
}

#[test]
fn an_error_rolls_back_nested_transactions_too() {
    let directory = DataDirectory::new();
    let ledger = directory.open_ledger();
    let outcome = ledger.with_unsynced_transaction(|| -> Result<()> {
        ledger.with_transaction(|| Ok(add_run(&ledger, "nested")))?;
        Err(Error::cancelled())
    });
    assert_eq!(outcome, Err(Error::cancelled()));
    assert!(list_titles(&ledger).is_empty());
}

#[test]
fn the_revision_changes_with_a_write_of_any_connection() {
    let directory = DataDirectory::new();
    let ledger = directory.open_ledger();
    add_run(&ledger, "first");
    let revision = ledger.get_revision().unwrap();
    add_run(&ledger, "first");
    assert_eq!(ledger.get_revision().unwrap(), revision, "adding a known run writes nothing");
    add_run(&directory.open_ledger(), "second");
    assert_ne!(ledger.get_revision().unwrap(), revision);
}

#[test]
fn an_error_has_a_typed_source() {
    let directory = DataDirectory::new();
    let error = directory.open_ledger().get_run(RunId(9)).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(StoreError::RunNotFound { run_id: RunId(9) })));
}
