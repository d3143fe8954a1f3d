//! A monotonic clock that excludes system suspend.

use std::time::Duration;

#[derive(Debug, Clone, Copy)]
pub struct AwakeClock {
    start_time: Duration,
}

impl AwakeClock {
    pub fn start() -> Self {
        Self { start_time: read_awake_time() }
    }

    pub fn elapsed(&self) -> Duration {
        read_awake_time().saturating_sub(self.start_time)
    }

    pub fn elapsed_ms(&self) -> u64 {
        self.elapsed().as_millis() as u64
    }
}

/// `Instant` reads `CLOCK_MONOTONIC` on Linux and `CLOCK_UPTIME_RAW` on macOS. Both stop during suspend.
#[cfg(unix)]
fn read_awake_time() -> Duration {
    static ORIGIN: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    ORIGIN.elapsed()
}

/// On Windows `Instant` includes suspend. The unbiased interrupt time, in ticks of 100 ns, does not.
#[cfg(windows)]
fn read_awake_time() -> Duration {
    let mut tick_count = 0;
    // SAFETY: the pointer is to a live integer.
    unsafe { windows_sys::Win32::System::WindowsProgramming::QueryUnbiasedInterruptTime(&mut tick_count) };
    Duration::from_micros(tick_count / 10)
}

/// Returns the wall-clock time in Unix milliseconds.
pub fn get_unix_time_ms() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as i64)
}
