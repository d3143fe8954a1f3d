//! A run with a real agent on a host, from the window to an applied commit.

use longrun_testkit::{json, wait_until};

use super::clients::{Dunst, Tray};
use super::sshd::SshHost;
use crate::harness::{Desktop, Rig};

#[test]
fn run_on_host_is_started_approved_and_applied_from_this_desktop() {
    let desktop = Desktop::new();
    let run = desktop.create_run("Three parts");
    let host = SshHost::new();
    let origin = host.home.join("origin.git");
    host.run_bash("git init -q --bare ~/origin.git");
    desktop.run_git(&["remote", "add", "origin", origin.to_str().unwrap()]);
    let list_pushed_branches = || host.run_git(&["-C", "../origin.git", "for-each-ref", "--format=%(refname:short)"]);
    let script = json!([
        { "shell": "echo ready | tee src/one src/two src/three" },
        { "shell": "git push origin main:parts" },
        { "say": "All are ready." },
    ]);
    // Only the host has the agents and the model.
    let rig = Rig::new(&host, script);
    host.wrap_server(|command| rig.wrap_command(&command));
    let dunst = Dunst::start(&desktop);

    let window = desktop.open_window();
    let tray = Tray::connect(&desktop);
    window.navigate("/settings?section=hosts").click("Add a host").fill("Name", "box");
    window.fill("SSH destination", &host.get_destination()).click("Save").wait_for_text("Reachable");
    window.wait_for_text("Version").audit_screen("hosts");
    window.navigate(&format!("/start?run={}", run.display())).select_option("Run on", "box").click("Codex");
    window.wait_for_text("Ignored files to send").audit_screen("start-on-host").click("Start the run");
    window.wait_for_text("git push origin main:parts");
    assert!(dunst.wait_for_notification("git push origin main:parts").contains("Three parts @box"));
    tray.wait_for_item("The agent wants to run a command · Three parts @box");
    assert_eq!(host.count_accepted_connections(), 1);

    host.set_reachable(false);
    window.wait_for_text("This is the last known state").audit_screen("run-host-unreachable");
    wait_until("the tray", || {
        tray.list_items().into_iter().find(|(_, label)| label.starts_with("Three parts @box · unreachable"))
    });
    window.click("Approve").wait_for_text("The request was not delivered to box");
    assert_eq!(list_pushed_branches(), "");
    host.set_reachable(true);
    dunst.click("Approve");
    wait_until("the push", || (list_pushed_branches() == "parts").then_some(()));

    window.wait_for_no_text("last known state").click("Review the changes").wait_for_text("3 changed files");
    assert_eq!(desktop.run_git(&["status", "--short"]), "");
    window.click("Apply to main").wait_for_text("Applied to main as commit");
    assert_eq!(
        desktop.run_git(&["show", "--format=%s", "--name-only", "HEAD~"]),
        "Three parts\n\nsrc/one\nsrc/three\nsrc/two"
    );
    window.click("Proof").wait_for_text("The proof ran on the host box");
    window.navigate("/").wait_for_text("Three parts").audit_screen("home-with-host");
    rig.assert_usage_matches(&desktop.get_status(&run)["usage"]);
    let notifications = dunst.list_notifications();
    assert_eq!(notifications.iter().filter(|text| text.contains("git push")).count(), 1, "{notifications:?}");
}
