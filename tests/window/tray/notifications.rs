//! Which process owns a notification, and when it is withdrawn.

use longrun_testkit::{CommandOutput, wait_until};

use super::clients::{Dunst, Tray};
use super::{RUN, build_ask_command, create_desktop_with_run, spawn_run};

#[test]
fn runner_notifies_without_app_and_ignores_signals_from_other_senders() {
    let desktop = create_desktop_with_run();
    let dunst = Dunst::start(&desktop);
    spawn_run(&desktop, &build_ask_command("Is <b>this</b> & that fine?"), &[]);
    dunst.wait_for_notification("Is &lt;b&gt;this&lt;/b&gt; &amp; that fine?");
    // An `ActionInvoked` signal from a sender other than the notification daemon must be ignored.
    for id in ["uint32 1", "uint32 2"] {
        let signal = [
            "--object-path",
            "/org/freedesktop/Notifications",
            "--signal",
            "org.freedesktop.Notifications.ActionInvoked",
        ];
        CommandOutput::capture(
            desktop.build_command("gdbus").args(["emit", "--session"]).args(signal).args([id, "approve"]),
        )
        .assert_exit_code(0);
    }
    dunst.click("Deny");
    dunst.wait_for_notification("Done · Ship R&D_1");
    assert!(desktop.read_file(format!("{RUN}/decisions.md")).contains("denied"));
    dunst.wait_for_displayed_count(1);
    assert_eq!(dunst.list_notifications().len(), 2);
}

#[test]
fn killed_runner_is_reported_once_and_resumed_from_notification() {
    let desktop = create_desktop_with_run();
    let dunst = Dunst::start(&desktop);
    let tray = Tray::start(&desktop);
    desktop.spawn(desktop.build_longrun_command().arg("watch"));
    let runner = spawn_run(&desktop, "[ -e ~/working ] || { touch ~/working; sleep 600; }", &[]);
    wait_until("the agent", || desktop.home.join("working").exists().then_some(()));
    desktop.kill_process(runner);
    dunst.wait_for_notification("The run crashed");
    tray.wait_for_item("The run crashed · Ship R&D_1");
    CommandOutput::capture(desktop.build_longrun_command().args(["watch", "--once", "--json"]))
        .assert_exit_code(0)
        .assert_output_contains("died");
    dunst.click("Resume");
    dunst.wait_for_notification("Done");
    dunst.wait_for_displayed_count(1);
    assert_eq!(dunst.list_notifications().len(), 2, "{:?}", dunst.list_notifications());
}

#[test]
fn runner_resends_gate_notification_when_app_is_killed() {
    let desktop = create_desktop_with_run();
    let dunst = Dunst::start(&desktop);
    let tray = Tray::start(&desktop);
    spawn_run(&desktop, &build_ask_command("Blue?"), &[]);
    dunst.wait_for_notification("Blue?");
    desktop.kill_process(tray.pid);
    wait_until("the runner to take over", || (dunst.list_notifications().len() == 2).then_some(()));
    dunst.wait_for_displayed_count(1);
    dunst.click("Approve");
    desktop.wait_for_state(RUN, "done");
}

#[test]
fn app_adds_buttons_to_gate_of_exited_runner() {
    let desktop = create_desktop_with_run();
    let dunst = Dunst::start(&desktop);
    let runner = spawn_run(&desktop, &build_ask_command("Blue?"), &["--no-wait"]);
    dunst.wait_for_notification("longrun approve 1");
    wait_until("the runner to exit", || (!longrun_host::process::is_alive(runner)).then_some(()));
    let _tray = Tray::start(&desktop);
    dunst.click("Approve");
    dunst.wait_for_notification("Done");
    dunst.wait_for_displayed_count(1);
}
