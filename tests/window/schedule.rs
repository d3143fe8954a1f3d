//! Scheduling a run in the window, and the quotas in the window and the tray.

use longrun_testkit::json;

use crate::harness::{Desktop, NEXT_PART_AGENT};
use crate::tray::clients::Tray;

#[test]
fn a_run_is_scheduled_for_the_reset_and_then_started_at_once() {
    let mut desktop = Desktop::new();
    desktop.set_env("TZ", "UTC");
    let run = desktop.create_run("Night shift");
    // 2100-01-01 00:00 UTC.
    let limits = json!({ "primary": { "used_percent": 95, "window_minutes": 300, "resets_at": 4_102_444_800_u64 } });
    let record = json!({ "timestamp": "2027-01-01T00:00:00Z", "payload": { "rate_limits": limits } });
    desktop.write_file(desktop.home.join(".codex/sessions/rollout-1.jsonl"), record.to_string());
    desktop.run_longrun(&["set", run.to_str().unwrap(), "--agent", "codex"]).assert_exit_code(0);

    let window = desktop.open_window();
    window.wait_for_text("95% used, resets 2100-01-01 00:00").audit_screen("home-quotas");
    Tray::connect(&desktop).wait_for_item("Codex, 5 hours: 95% used, resets 2100-01-01 00:00");

    window.navigate(&format!("/new?run={}&step=agent", run.display()));
    window.select_option("At the usage limit", "Continue with Claude Code").wait_for_text("its own account");
    window.select_option("When to start", "When the usage limit resets").audit_screen("wizard-schedule");
    window.click("Review and start").wait_for_text("The run starts at Jan 1, 2100").wait_for_text("its own account");

    window.select_option("At the usage limit", "Wait for the reset").wait_for_no_text("its own account");
    window.select_option("When to start", "At a time of day").fill("Start time", "tonight\n");
    window.wait_for_text("is not a start time").fill("Start time", "2099-01-01 23:00\n");
    window.wait_for_text("The run starts at Jan 1, 2099").click("A command").fill("Agent command", NEXT_PART_AGENT);
    window.wait_for_text("decides which account pays").audit_screen("start-schedule").click("Schedule");
    window.wait_for_text("The run starts at 2099-01-01 23:00").audit_screen("run-scheduled");
    assert_eq!(desktop.get_status(&run)["cycles"], 0);
    window.click("Start now").wait_for_text("Review the changes");
}
