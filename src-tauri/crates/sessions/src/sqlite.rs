//! Opens the SQLite databases of other programs, which can be writing to them.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};

const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

/// `access` is read-only or read-write, so `path` is never created.
pub fn open_external_database(path: &Path, access: OpenFlags) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(path, access)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(connection)
}
