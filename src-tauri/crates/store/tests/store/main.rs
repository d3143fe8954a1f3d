//! The ledger, through its public methods.

mod migration;
mod receipt;
mod tables;
mod transactions;

use std::path::{Path, PathBuf};

use longrun_model::RunId;
use longrun_store::{LEDGER_FILE_NAME, Ledger};
use rusqlite::Connection;

/// A temporary data directory.
struct DataDirectory(tempfile::TempDir);

impl DataDirectory {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn get_ledger_path(&self) -> PathBuf {
        self.0.path().join(LEDGER_FILE_NAME)
    }

    fn open_ledger(&self) -> Ledger {
        Ledger::open(&self.get_ledger_path()).unwrap()
    }

    /// Opens a second connection, which bypasses [`Ledger`].
    fn connect(&self) -> Connection {
        Connection::open(self.get_ledger_path()).unwrap()
    }
}

fn add_run(ledger: &Ledger, name: &str) -> RunId {
    ledger.add_run(&Path::new("/project/longrun").join(name), Path::new("/project"), name).unwrap().id
}

fn read_fixture(name: &str) -> String {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/runs/stored-1");
    std::fs::read_to_string(directory.join(name)).unwrap()
}
