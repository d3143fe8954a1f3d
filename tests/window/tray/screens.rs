//! The alert log and the settings for alerts.

use longrun_testkit::{CommandOutput, wait_until};

use super::mock_server::{BOT_TOKEN, MockServer, USER_ID};
use super::{RUN, build_ask_command, create_desktop_with_run, spawn_run};
use crate::keyring::{list_secrets, start_keyring};

#[test]
fn alert_log_displays_alerts_with_actions() {
    let desktop = create_desktop_with_run();
    desktop.write_file("longrun/2027-01-01-kit/goal.md", "# Goal — <i>importer</i>\n");
    desktop.write_file("longrun/2027-01-01-kit/loop.log", "2027-01-01 10:00:00 PARADO: 3 ciclos sem avanço\n");
    let window = desktop.open_window();
    window.navigate("/alerts").wait_for_text("Nothing needs you");

    window
        .click("Get alerts on your phone")
        .click("Add a directory")
        .fill("Directory", "/no/such/directory")
        .click("Save");
    window
        .wait_for_text("does not exist")
        .fill("Directory", desktop.home.to_str().unwrap())
        .click("Save")
        .click("Start at login");
    wait_until("the autostart entry", || {
        std::fs::read_dir(desktop.home.join(".config/autostart")).ok()?.next().map(drop)
    });
    spawn_run(&desktop, "true", &["--max-cycles", "1"]);
    window
        .navigate("/alerts")
        .wait_for_text("<i>importer</i>")
        .wait_for_text("PARADO")
        .wait_for_text("Reached a cap")
        .audit_screen("alerts");

    window.click("Raise the cap");
    desktop.wait_for_state(RUN, "done");
    window
        .wait_for_text("Earlier")
        .wait_for_no_text("Raise the cap")
        .click("Dismiss")
        .wait_for_text("Nothing needs you")
        .audit_screen("alerts-quiet");
}

#[test]
fn telegram_is_paired_and_token_is_stored_in_keyring() {
    let desktop = create_desktop_with_run();
    let server = MockServer::start();
    start_keyring(&desktop);
    let is_token_in_keyring = || list_secrets(&desktop).contains(BOT_TOKEN);
    let window = desktop.open_window();
    window.navigate("/settings?section=alerts").click("Set up Telegram").click("I run my own Bot API server");
    window.fill("Server", &server.url).fill("The bot's token", "1:wrong").click("Pair").wait_for_text("HTTP 401");
    window
        .fill("The bot's token", BOT_TOKEN)
        .click("Pair")
        .wait_for_text("Send this code to @night_bot")
        .audit_screen("alerts-pairing");
    server.send_user_message(USER_ID, &window.get_element_text("dialog pre"), None);
    window.wait_for_text("@night_bot → dev").audit_screen("alerts-settings");
    assert!(is_token_in_keyring());

    spawn_run(&desktop, &format!("env > ~/env; {}", build_ask_command("Blue?")), &[]);
    server.press_button(USER_ID, USER_ID, &server.wait_for_request(2, "sendMessage"), "Approve");
    desktop.wait_for_state(RUN, "done");
    assert!(desktop.read_file(format!("{RUN}/decisions.md")).contains("approved"));
    CommandOutput::capture(
        desktop.build_command("grep").args(["-rlaF", "--devices=skip", BOT_TOKEN]).arg(&desktop.root),
    )
    .assert_exit_code(1);

    server.set_outage(Some(502));
    window.click("Test Telegram").wait_for_text("Failing").click("Remove Telegram").wait_for_no_text("@night_bot");
    wait_until("the token to be deleted", || (!is_token_in_keyring()).then_some(()));
}
