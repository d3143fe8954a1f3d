//! Inhibits idle sleep, and detects battery power.
//!
//! No program can inhibit the sleep caused by a closed lid or an empty battery.

/// Inhibits idle sleep until it is dropped or this process exits.
pub struct SleepInhibitor(Option<platform::InhibitRequest>);

impl SleepInhibitor {
    pub fn acquire() -> Self {
        Self(platform::InhibitRequest::acquire())
    }

    /// Returns false if the system refused, or has no inhibitor service, as on a server without a session manager.
    pub fn is_active(&mut self) -> bool {
        self.0.as_mut().is_some_and(platform::InhibitRequest::is_active)
    }
}

pub use platform::is_on_battery;

#[cfg(unix)]
mod platform {
    use std::process::{Child, Stdio};

    use crate::process::create_command;

    /// The system's inhibitor program, running a `cat` that exits when this process closes its standard input.
    pub struct InhibitRequest(Child);

    impl InhibitRequest {
        pub fn acquire() -> Option<Self> {
            let (tool, args): (_, &[_]) = if cfg!(target_os = "macos") {
                ("/usr/bin/caffeinate", &["-i"])
            } else if std::path::Path::new("/run/systemd/seats").exists() {
                ("systemd-inhibit", &["--what=idle:sleep", "--who=Longrun", "--why=A run is working"])
            } else {
                return None;
            };
            let mut command = create_command(tool);
            command.args(args).arg("cat").stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            command.spawn().ok().map(Self)
        }

        pub fn is_active(&mut self) -> bool {
            matches!(self.0.try_wait(), Ok(None))
        }
    }

    impl Drop for InhibitRequest {
        fn drop(&mut self) {
            let _ = self.0.kill();
            let _ = self.0.wait();
        }
    }

    #[cfg(target_os = "macos")]
    pub fn is_on_battery() -> bool {
        let output = create_command("/usr/bin/pmset").args(["-g", "batt"]).output();
        output.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains("'Battery Power'"))
    }

    #[cfg(not(target_os = "macos"))]
    pub fn is_on_battery() -> bool {
        std::fs::read_dir("/sys/class/power_supply").into_iter().flatten().flatten().any(|supply| {
            let has_value = |name, expected| {
                std::fs::read_to_string(supply.path().join(name)).is_ok_and(|value| value.trim() == expected)
            };
            // A mouse's battery has the scope "Device".
            has_value("type", "Battery") && has_value("status", "Discharging") && !has_value("scope", "Device")
        })
    }
}

#[cfg(windows)]
mod platform {
    use std::sync::mpsc;

    use windows_sys::Win32::System::Power::{
        ES_CONTINUOUS, ES_SYSTEM_REQUIRED, GetSystemPowerStatus, SYSTEM_POWER_STATUS, SetThreadExecutionState,
    };

    /// The execution state is per thread, so a dedicated thread holds it until this value is dropped.
    pub struct InhibitRequest(mpsc::Sender<()>);

    impl InhibitRequest {
        pub fn acquire() -> Option<Self> {
            let (sender, receiver) = mpsc::channel();
            std::thread::spawn(move || {
                // SAFETY: the call takes only flags.
                if unsafe { SetThreadExecutionState(ES_CONTINUOUS | ES_SYSTEM_REQUIRED) } != 0 {
                    receiver.iter().count();
                }
            });
            Some(Self(sender))
        }

        pub fn is_active(&mut self) -> bool {
            self.0.send(()).is_ok()
        }
    }

    pub fn is_on_battery() -> bool {
        let mut status = SYSTEM_POWER_STATUS::default();
        // SAFETY: the pointer is to a live structure of the right type.
        unsafe { GetSystemPowerStatus(&mut status) != 0 && status.ACLineStatus == 0 }
    }
}
