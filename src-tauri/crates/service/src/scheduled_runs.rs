//! Keeps a scheduled start across a restart of the machine.
//!
//! A scheduled run waits in its own runner. If that process ends, any watcher of all runs starts a new one. While a run
//! waits, a login entry runs such a watcher once, so the user need not set one up.

use longrun_host::{LoginEntry, get_unix_time_ms};
use longrun_model::time::{HOUR_MS, add_duration};
use longrun_model::{Cause, Run, RunState, StateRecord};
use longrun_text::Result;

use crate::Service;

/// A start that was missed by more than this would surprise the user, so the run stays interrupted.
const MAX_LATENESS_MS: u64 = 8 * HOUR_MS;

/// A run on another machine is restarted by that machine.
pub fn is_scheduled(service: &Service, run: &Run) -> bool {
    let StateRecord { state, cause, until, .. } = run.state_record;
    state == RunState::Waiting
        && cause == Some(Cause::StartTime)
        && until.is_some_and(|until| get_unix_time_ms() < add_duration(until, MAX_LATENESS_MS))
        && service.ledger.find_run_host(run.id).is_ok_and(|host| host.is_none())
}

/// Installs the login entry if any run is scheduled, and removes it otherwise. `known_runs` may be a subset of all runs.
pub fn sync_login_entry(service: &Service, known_runs: &[Run]) {
    let digest = blake3::hash(service.dirs.data.as_os_str().as_encoded_bytes()).to_hex();
    let entry = LoginEntry::new(&service.dirs, format!("dev.longrun.scheduled-{}", &digest[..8]));
    let install_entry = || entry.install(&service.program, &["--login-environment", "watch", "--once"]);
    let is_scheduled = |run: &Run| is_scheduled(service, run);
    let has_scheduled_run = || -> Result<bool> { Ok(service.ledger.list_runs()?.iter().any(is_scheduled)) };
    let sync_entry = || -> Result<()> {
        match (known_runs.iter().any(is_scheduled), entry.is_installed()) {
            (true, false) => install_entry(),
            (false, true) if !has_scheduled_run()? => {
                entry.remove()?;
                // Another process may have scheduled a run, and found the entry, just before its removal.
                if has_scheduled_run()? { install_entry() } else { Ok(()) }
            }
            _ => Ok(()),
        }
    };
    if let Err(error) = sync_entry() {
        tracing::warn!(%error, "updating the login entry of scheduled runs failed");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_wait_for_a_recent_or_future_start_time_is_scheduled() {
        let scratch = longrun_testkit::Scratch::new();
        let goal_path = scratch.write_file("longrun/2027-01-01-run/goal.md", "# Goal\n");
        let service = Service::open(longrun_host::Dirs::from_home(&scratch.home)).unwrap();
        let mut run = crate::locate::register_run(&service, goal_path.parent().unwrap()).unwrap();
        for (cause, hour_count, expected) in [
            (Cause::StartTime, 1, true),
            (Cause::StartTime, -7, true),
            (Cause::StartTime, -9, false),
            (Cause::Outage, 1, false),
        ] {
            let until = Some(get_unix_time_ms() + hour_count * HOUR_MS as i64);
            run.state_record = StateRecord { cause: Some(cause), until, ..StateRecord::new(RunState::Waiting, 0) };
            assert_eq!(is_scheduled(&service, &run), expected, "{cause:?} {hour_count}");
        }
    }
}
