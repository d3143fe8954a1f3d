//! The main window. Closing it destroys its webview, and [`show`] creates a new one.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use longrun_service::operations::GetLedgerRevision;
use longrun_service::types::Cancel;
use tauri::{AppHandle, Emitter, Manager, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder, WindowEvent};

use crate::backend;

const WINDOW_LABEL: &str = "main";

/// The interval at which the ledger's revision is polled while the window is open.
const LEDGER_POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Serialises calls of [`show`], so that two of them cannot both create the window.
static SHOW_LOCK: Mutex<()> = Mutex::new(());

/// Creates or focuses the window, and navigates to `route` (such as `/inbox`) if it is given.
pub fn show(app: &AppHandle, route: Option<&str>) {
    let app = app.clone();
    let route = route.map(str::to_owned);
    // On Windows, creating a window inside an event handler deadlocks.
    std::thread::spawn(move || {
        let _guard = SHOW_LOCK.lock().unwrap_or_else(PoisonError::into_inner);
        let result = match app.get_webview_window(WINDOW_LABEL) {
            Some(window) => focus_window(&window, route),
            None => create_window(&app, &route.unwrap_or_default()),
        };
        if let Err(error) = result {
            eprintln!("longrun-app: failed to show the window: {error}");
        }
    });
}

/// Returns `path?name=value` with `value` percent-encoded, for [`show`].
pub fn build_route(path: &str, name: &str, value: &str) -> String {
    let encoded_value: String = value.bytes().map(|byte| format!("%{byte:02X}")).collect();
    format!("{path}?{name}={encoded_value}")
}

fn focus_window(window: &WebviewWindow, route: Option<String>) -> tauri::Result<()> {
    if let Some(route) = route {
        window.emit("show-screen", route)?;
    }
    window.unminimize()?;
    window.set_focus()
}

fn create_window(app: &AppHandle, route: &str) -> tauri::Result<()> {
    let window = WebviewWindowBuilder::new(app, WINDOW_LABEL, WebviewUrl::App(format!("index.html#{route}").into()))
        .title("Longrun")
        .inner_size(1380.0, 820.0)
        .min_inner_size(900.0, 600.0)
        .prevent_overflow()
        .center()
        .on_navigation(is_app_url)
        .build()?;
    let close_token = Cancel::default();
    let app = app.clone();
    let poller_token = close_token.clone();
    window.on_window_event(move |event| {
        if matches!(event, WindowEvent::Destroyed) {
            close_token.cancel();
        }
    });
    std::thread::spawn(move || emit_ledger_changes(&app, &poller_token));
    Ok(())
}

/// Returns whether `url` belongs to the UI, which Windows serves from a host name and other systems from a scheme.
fn is_app_url(url: &Url) -> bool {
    if cfg!(windows) { url.host_str() == Some("tauri.localhost") } else { url.scheme() == "tauri" }
}

fn emit_ledger_changes(app: &AppHandle, close_token: &Cancel) {
    let client = backend::get_client(app);
    let mut last_revision = client.call(GetLedgerRevision {});
    while !close_token.is_cancelled() {
        std::thread::sleep(LEDGER_POLL_INTERVAL);
        let revision = client.call(GetLedgerRevision {});
        if revision != last_revision && app.emit("ledger-changed", ()).is_ok() {
            last_revision = revision;
        }
    }
}
