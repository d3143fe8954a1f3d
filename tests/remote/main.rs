//! Runs on a host: the real `longrun` and `ssh`, and a real sshd on loopback with a second scratch home.

#![cfg(target_os = "linux")]

mod connection_loss;
mod delivery;
mod lineup;
mod setup;
mod sshd;
#[allow(dead_code, reason = "this suite uses a part")]
#[path = "../runs/step_project.rs"]
mod step_project;
mod untrusted_host;

use longrun_testkit::Scratch;

/// Returns the first column of each row that `sql` selects in the ledger of `scratch`.
fn query_ledger<T: rusqlite::types::FromSql>(scratch: &Scratch, sql: &str) -> Vec<T> {
    let connection = rusqlite::Connection::open(scratch.home.join(".local/share/longrun/ledger.sqlite")).unwrap();
    let mut statement = connection.prepare(sql).unwrap();
    statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}
