//! Cancellation by SIGINT, SIGTERM and SIGHUP.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use longrun_service::CallContext;
use longrun_service::types::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};

/// Installs the handlers on first use, and returns the token that they cancel.
pub fn install_handlers() -> Cancel {
    static CANCEL: OnceLock<Cancel> = OnceLock::new();
    let register_signals = || {
        let flag = Arc::new(AtomicBool::new(false));
        let termination_flag = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM].into_iter().chain(find_hangup_signal()) {
            // The flags of a signal are set in the order of their registration.
            for flag in (signal != SIGINT).then_some(&termination_flag).into_iter().chain([&flag]) {
                signal_hook::flag::register(signal, flag.clone()).expect("these signals can be handled");
            }
        }
        Cancel::from(flag).with_termination_flag(termination_flag)
    };
    CANCEL.get_or_init(register_signals).clone()
}

/// Returns SIGHUP, unless this process was started to ignore it, as by `nohup`.
#[cfg(unix)]
fn find_hangup_signal() -> Option<i32> {
    // SAFETY: zeroes are a valid `sigaction`, and with a null action the call only reads the current one.
    let handler = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
        action.sa_sigaction
    };
    (handler != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn find_hangup_signal() -> Option<i32> {
    None
}

/// Returns a context that each signal cancels, and that ignores progress.
pub fn create_context() -> CallContext<'static> {
    install_handlers().into()
}
