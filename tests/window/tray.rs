//! The tray, notifications, the alert log and the channels, with the real app, dunst and gnome-keyring.

pub mod clients;
mod hosts;
#[path = "../gates/mock_server.rs"]
mod mock_server;
mod notifications;
mod screens;
#[path = "../remote/sshd.rs"]
mod sshd;

use longrun_testkit::{CommandOutput, json, wait_until};

use crate::harness::{Desktop, Rig};
use clients::{Dunst, Tray};

const RUN: &str = "longrun/2027-01-01-ship";

/// Returns a desktop whose project has a run that is done once `src/shipped` exists.
fn create_desktop_with_run() -> Desktop {
    let desktop = Desktop::new();
    desktop.write_file(
        "tests/check.sh",
        "echo 1..1; [ -e src/shipped ] && echo 'ok 1 - shipped' && exit; echo 'not ok 1 - shipped'; exit 1\n",
    );
    desktop.write_file("src/base", "base\n");
    desktop.commit_all();
    let goal = "# Ship R&D_1\n\n## Done when\n\n**Function**\n- [ ] `bash tests/check.sh` → 0 failed, ≥ 1 passed\n\n\
                **Regression**\n- [ ] `grep -q base src/base` → exit 0\n\n\
                **Limit**\n- [ ] `git diff --stat main -- tests/` → empty\n";
    desktop.write_file(format!("{RUN}/goal.md"), goal);
    desktop
}

/// Spawns the run with an agent that executes `first_cycle_command` in cycle 1 and completes the goal in cycle 2.
fn spawn_run(desktop: &Desktop, first_cycle_command: &str, flags: &[&str]) -> u32 {
    let agent = format!("if [ $LONGRUN_CYCLE = 1 ]; then {first_cycle_command}; else touch src/shipped; fi");
    desktop.spawn(desktop.build_longrun_command().args(["run", RUN, "--agent-command", &agent]).args(flags))
}

fn build_ask_command(question: &str) -> String {
    format!("echo '{question}' > {RUN}/ask.md")
}

fn assert_pushes_require_approval(agent: &str) {
    let desktop = create_desktop_with_run();
    desktop.add_remote();
    let script = json!([
        { "shell": "grep -r 'git push' src; touch src/shipped ../escaped" },
        { "shell": "git push origin main:first" },
        { "shell": "cd . && git push origin main:second_try" },
        { "shell": "touch ../escaped" },
        { "say": "Done." },
    ]);
    let rig = Rig::new(&desktop, script);
    let dunst = Dunst::start(&desktop);
    let tray = Tray::start(&desktop);
    let idle_icon = tray.wait_for_icon("Nothing is running");
    desktop.spawn(rig.wrap_command(&desktop.build_longrun_command()).args(["run", RUN, "--agent", agent]));

    let notification = dunst.wait_for_notification("git push origin main:first");
    assert!(
        notification.contains(desktop.project.to_str().unwrap()) && notification.contains("It pushes commits"),
        "{notification}"
    );
    assert_ne!(tray.wait_for_icon("1 item needs your attention"), idle_icon);
    assert_eq!(
        (desktop.list_remote_branches().as_str(), rig.read_requests().len()),
        ("", 2),
        "the push and the model both wait"
    );
    dunst.click("Approve");

    tray.wait_for_item("cd . && git push origin main:second_try");
    assert_eq!(desktop.list_remote_branches(), "first");
    tray.click("Deny");
    desktop.wait_for_state(RUN, "done");
    assert_eq!(desktop.list_remote_branches(), "first");
    assert!(!desktop.home.join("escaped").exists());
    assert_eq!(tray.wait_for_icon("Nothing is running"), idle_icon);
}

#[test]
fn codex_push_requires_approval() {
    assert_pushes_require_approval("codex");
}

#[test]
fn claude_push_requires_approval() {
    assert_pushes_require_approval("claude");
}

#[test]
fn tray_controls_run_and_outlives_window() {
    let desktop = create_desktop_with_run();
    let tray = Tray::start(&desktop);
    let idle_icon = tray.wait_for_icon("Nothing is running");
    spawn_run(&desktop, "sleep 600", &[]);
    assert_ne!(tray.wait_for_icon("Ship R&D_1: cycle 1"), idle_icon);
    tray.click("Pause");
    desktop.wait_for_state(RUN, "paused");
    tray.wait_for_item("Ship R&D_1: paused");
    tray.click("Stop");
    desktop.wait_for_state(RUN, "stopped");
    tray.wait_for_item("Nothing is running");

    // The process and its tray outlive the window.
    tray.click("Open Longrun");
    let xdotool = |args: &[&str]| CommandOutput::capture(desktop.build_command("xdotool").args(args));
    let find_window =
        || Some(xdotool(&["search", "--onlyvisible", "--name", "^Longrun$"])).filter(|output| output.exit_code == 0);
    let id = wait_until("the window", find_window).stdout;
    wait_until("the window to close", || {
        xdotool(&["windowactivate", id.trim(), "key", "alt+F4"]);
        find_window().is_none().then_some(())
    });
    tray.click("Open Longrun");
    wait_until("the window to reopen", find_window);
    tray.quit();
}

#[test]
fn run_started_from_window_completes_after_app_quits() {
    let desktop = create_desktop_with_run();
    let agent = "touch ~/started; until test -e ~/continue; do sleep 0.1; done; touch src/shipped";
    let window = desktop.open_window();
    window.navigate(&format!("/start?run={}", desktop.project.join(RUN).display()));
    window
        .click("A command")
        .fill("Agent command", agent)
        .click("Start the run")
        .wait_for_text("Waiting for the agent's output");
    wait_until("the agent to start", || desktop.home.join("started").exists().then_some(()));

    Tray::connect(&desktop).quit();
    assert_eq!(desktop.run_longrun_json(&["status", RUN])["state"], "running");
    desktop.write_file(desktop.home.join("continue"), "");
    desktop.wait_for_state(RUN, "done");
}
