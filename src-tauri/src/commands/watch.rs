//! Commands for the alert log and the channels.

use longrun_service::Progress;
use longrun_service::operations::*;
use longrun_service::types::*;
use longrun_text::{Error, Result};
use tauri::{AppHandle, ipc};
use tauri_plugin_autostart::ManagerExt;

use crate::backend::{call_operation, run_blocking};

const ALERT_LOG_LENGTH: u32 = 500;

forward_commands! {
    custom: [get_alert_route, is_autostart_enabled, set_autostart_enabled, add_channel];

    list_alerts() => ListAlerts { limit: ALERT_LOG_LENGTH };
    count_waiting_alerts() => CountWaitingAlerts {};
    perform_alert_action(alert: AlertId, action: AlertAction) => PerformAlertAction { alert, action };
    get_watch_settings() => GetWatchSettings {};
    set_watch_settings(settings: WatchSettings) => SetWatchSettings { settings };
    list_channels() => ListChannels {};
    test_channel(kind: ChannelKind) => TestChannel { kind };
    remove_channel(kind: ChannelKind) => RemoveChannel { kind };
}

#[tauri::command]
#[specta::specta]
async fn get_alert_route(app: AppHandle, alert: AlertId) -> Result<Option<String>> {
    run_blocking(&app, move |client| {
        Ok(client.call(FindAlert { alert })?.map(|alert| crate::tray::get_alert_route(client, &alert)))
    })
    .await
}

#[tauri::command]
#[specta::specta]
async fn is_autostart_enabled(app: AppHandle) -> Result<bool> {
    app.autolaunch().is_enabled().map_err(Error::internal)
}

#[tauri::command]
#[specta::specta]
async fn set_autostart_enabled(app: AppHandle, is_enabled: bool) -> Result<()> {
    if is_enabled { app.autolaunch().enable() } else { app.autolaunch().disable() }.map_err(Error::internal)
}

/// `value` is the bot's token, the address or the command. `server` and `invitations` are for Telegram.
#[tauri::command]
#[specta::specta]
async fn add_channel(
    app: AppHandle,
    job: String,
    kind: ChannelKind,
    value: String,
    server: Option<String>,
    invitations: ipc::Channel<PairingInvitation>,
) -> Result<ChannelState> {
    let on_progress = move |progress| {
        if let Progress::Pairing(invitation) = progress {
            let _ = invitations.send(invitation);
        }
    };
    call_operation(&app, AddChannel { kind, value: Some(value), server }, Some(job), on_progress).await
}
