//! The values in the user's part of the Windows registry on which toasts depend.

use longrun_host::process::create_command;

/// Registers `app_id` for toasts, which is needed where no installer has, and returns whether that succeeded.
pub fn register_app_id(app_id: &str) -> bool {
    let key = format!(r"HKCU\Software\Classes\AppUserModelId\{app_id}");
    run_reg(&["add", &key, "/v", "DisplayName", "/d", "Longrun", "/f"]).is_some()
}

pub fn are_toasts_disabled() -> bool {
    let key = r"HKCU\Software\Microsoft\Windows\CurrentVersion\PushNotifications";
    run_reg(&["query", key, "/v", "ToastEnabled"]).is_some_and(|output| output.trim_end().ends_with("0x0"))
}

/// Returns the output of `reg.exe`, or `None` if it fails.
fn run_reg(arguments: &[&str]) -> Option<String> {
    let output = create_command("reg").args(arguments).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}
