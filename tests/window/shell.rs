//! The app shell: language, single instance, and the webview's restrictions.

use longrun_testkit::{CommandOutput, json};

use crate::harness::{APP_PATH, Desktop};

#[test]
fn language_defaults_to_system_and_preference_persists() {
    let mut desktop = Desktop::new();
    desktop.set_env("LANGUAGE", "pt_BR");
    let window = desktop.open_window();
    window.click("Configurações").wait_for_text("Aparência").audit_screen("settings-pt");
    window.select_option("Idioma", "Español").wait_for_text("Apariencia").select_option("Tema", "Oscuro");
    window.quit();

    let window = desktop.open_window();
    window.wait_for_text("Ajustes");
    assert_eq!(window.eval("document.documentElement.dataset.theme"), "dark");
}

#[test]
fn webview_is_restricted_and_second_instance_forwards_arguments() {
    let desktop = Desktop::new();
    let window = desktop.open_window();

    let inline_script =
        "document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = 1' }))";
    assert_eq!(window.eval(&format!("{inline_script}, 'ran' in window")), false);
    let blocked_fetch_script = "new Promise((resolve) => {
        document.onsecuritypolicyviolation = (event) => event.blockedURI.startsWith('data') && resolve(event.effectiveDirective);
        fetch('data:,x').then(() => resolve('fetched'), () => {});
    })";
    assert_eq!(window.eval(blocked_fetch_script), "connect-src");
    for command in ["plugin:dialog|open", "plugin:autostart|enable", "plugin:webview|create_webview_window"] {
        let response = window.eval(&format!("__TAURI_INTERNALS__.invoke({}).catch(String)", json!(command)));
        assert!(response.as_str().is_some_and(|text| text.contains("not allowed")), "{command}: {response}");
    }

    window.click("Settings").wait_for_text("Appearance");
    CommandOutput::capture(desktop.build_command(APP_PATH).arg("no such dïrectory")).assert_exit_code(0);
    window.wait_for_no_text("Appearance");
}

#[test]
fn settings_are_saved_and_diagnostics_are_displayed() {
    let mut desktop = Desktop::new();
    desktop.set_env("PATH", "/usr/bin:/bin");
    let window = desktop.open_window();
    window.click("Check this machine").wait_for_text("OK").wait_for_text("keyring").audit_screen("doctor");
    window.click("General").fill("Minutes that the agent waits", "3\n").wait_for_text("Saved.");
    assert_eq!(desktop.run_longrun_json(&["settings"])["gate_hold_ms"], 180_000);
}

#[test]
fn corrupt_ledger_displays_error() {
    let desktop = Desktop::new();
    desktop.write_file(
        desktop.home.join(".local/share/longrun/ledger.sqlite"),
        "not a database, but long enough to have a header",
    );
    desktop
        .open_window()
        .wait_for_text("Try again")
        .wait_for_text("There is no intact backup")
        .audit_screen("runs-failing");
}
