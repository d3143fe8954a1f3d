//! Durations as `i64`, the type of the ledger's timestamps.

use longrun_model::time;

pub(super) const MINUTE_MS: i64 = time::MINUTE_MS as i64;
pub(super) const DAY_MS: i64 = time::DAY_MS as i64;
