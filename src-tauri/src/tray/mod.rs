//! The tray icon, and the watcher that updates it and sends notifications.

mod menu;
mod model;

use std::sync::{Mutex, PoisonError};

use longrun_service::operations::{
    FindAlert, GetLanguage, PauseRun, PerformAlertAction, RegisterRun, ResumeRun, StopRun, WatchAlerts,
};
use longrun_service::types::{Alert, AlertKind, Consent, WatchSnapshot, format_error};
use longrun_service::{CallContext, Client, Progress};
use longrun_text::{Error, Lang, Result};
use tauri::menu::Menu;
use tauri::tray::{TrayIcon, TrayIconBuilder};
use tauri::{AppHandle, Wry};
use tauri_plugin_dialog::{DialogExt, MessageDialogKind};

use crate::backend::get_client;
use crate::window;
use model::{IconState, TrayAction, TrayModel};

struct Tray {
    icon: TrayIcon,
    /// On Linux a tray's menu cannot be replaced, so its items are updated in place.
    menu: Menu<Wry>,
    rendered_model: Option<TrayModel>,
}

/// Must be called once, on the main thread.
pub fn start(app: &AppHandle) -> tauri::Result<()> {
    let menu = Menu::new(app)?;
    let builder =
        TrayIconBuilder::with_id("main").icon(menu::load_icon(IconState::Idle)?).tooltip("Longrun").menu(&menu);
    let icon = builder
        .on_menu_event(|app, event| {
            if let Ok(action) = serde_json::from_str(event.id().as_ref()) {
                let app = app.clone();
                // This handler runs on the UI thread, and starting or stopping a run blocks.
                std::thread::spawn(move || {
                    handle_action(&app, action).map_err(|error| show_error_dialog(&app, &error))
                });
            }
        })
        .build(app)?;
    let app = app.clone();
    std::thread::spawn(move || watch_alerts(&app, Tray { icon, menu, rendered_model: None }));
    Ok(())
}

fn watch_alerts(app: &AppHandle, tray: Tray) {
    let client = get_client(app);
    let tray = Mutex::new(tray);
    let report_error = |error| eprintln!("longrun-app: the watcher failed: {error}");
    let on_progress = |progress| match progress {
        Progress::WatchSnapshot(snapshot) => {
            tray.lock().unwrap_or_else(PoisonError::into_inner).render_snapshot(&snapshot, get_language(&client));
        }
        Progress::AlertOpened(alert) => window::show(app, Some(&get_alert_route(&client, &alert))),
        Progress::WatchFailed(error) => report_error(error),
        _ => {}
    };
    let watch = WatchAlerts { roots: Vec::new(), until_answered: false, can_open_alerts: true };
    let context = CallContext { on_progress: &on_progress, ..CallContext::default() };
    client.call_with(watch, &context).unwrap_or_else(report_error);
}

impl Tray {
    fn render_snapshot(&mut self, snapshot: &WatchSnapshot, lang: Lang) {
        let model = TrayModel::new(snapshot, lang);
        if self.rendered_model.as_ref() != Some(&model) {
            let has_icon_changed =
                self.rendered_model.as_ref().is_none_or(|rendered_model| rendered_model.icon_state != model.icon_state);
            // After a failure `rendered_model` is `None`, so the next snapshot retries.
            self.rendered_model =
                menu::render_model(&self.icon, &self.menu, &model, has_icon_changed).ok().map(|()| model);
        }
    }
}

fn handle_action(app: &AppHandle, action: TrayAction) -> Result<()> {
    let client = get_client(app);
    match action {
        TrayAction::PerformAlertAction(alert, action) => drop(client.call(PerformAlertAction { alert, action })?),
        TrayAction::OpenAlert(alert) => window::show(
            app,
            client.call(FindAlert { alert })?.map(|alert| get_alert_route(&client, &alert)).as_deref(),
        ),
        TrayAction::ShowWindow(route) => window::show(app, route.as_deref()),
        TrayAction::Pause(run) => drop(client.call(PauseRun { run: run.into() })?),
        TrayAction::Resume(run) => drop(client.call(ResumeRun { run: run.into(), consent: Consent::Stored })?),
        TrayAction::Stop(run) => drop(client.call(StopRun { run: run.into() })?),
        TrayAction::Quit => app.exit(0),
    }
    Ok(())
}

/// Returns the route of the screen that handles `alert`. Registers its run if the ledger does not have it yet.
pub fn get_alert_route(client: &Client, alert: &Alert) -> String {
    let tab = match alert.condition.kind {
        AlertKind::Gate => return "/inbox".into(),
        AlertKind::Reverted => "proof",
        AlertKind::Progress | AlertKind::Retracted => "review",
        AlertKind::Done | AlertKind::Green | AlertKind::Merged | AlertKind::Stuck | AlertKind::Publishing => "changes",
        _ => "overview",
    };
    let run = client.call(RegisterRun { run: alert.condition.run.clone().into() });
    run.map_or_else(|_| "/alerts".into(), |run| format!("/run?id={}&tab={tab}", run.id))
}

fn get_language(client: &Client) -> Lang {
    client.call(GetLanguage {}).unwrap_or_else(|_| Lang::from_system_locale())
}

fn show_error_dialog(app: &AppHandle, error: &Error) {
    let text = format_error(error, get_language(&get_client(app)));
    app.dialog().message(text).title("Longrun").kind(MessageDialogKind::Error).show(drop);
}
