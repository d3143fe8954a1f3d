//! [`Lock`]: an exclusive file lock. The system releases it when its holder exits, so it also serves as a liveness
//! check.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use longrun_text::{AtPath, Result};

#[derive(Debug)]
pub struct Lock(#[expect(dead_code, reason = "held until dropped")] File);

impl Lock {
    /// Acquires the lock, or returns `None` if another process holds it.
    pub fn try_acquire(path: &Path) -> Result<Option<Self>> {
        let file = crate::fs::open_private_file(path)?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(Self(file))),
                Err(TryLockError::Error(error)) => return Err(error).at(path),
                Err(TryLockError::WouldBlock) if Self::is_held(path) => return Ok(None),
                // The conflict was with the short shared lock that `is_held` takes.
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
            }
        }
    }

    /// Blocks until the lock is acquired.
    pub fn acquire(path: &Path) -> Result<Self> {
        let file = crate::fs::open_private_file(path)?;
        file.lock().at(path)?;
        Ok(Self(file))
    }

    pub fn is_held(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}
