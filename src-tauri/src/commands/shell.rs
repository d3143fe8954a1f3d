//! Commands that every screen shares: language and theme, the directory dialog, unsent text and cancellation.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use longrun_service::operations::{GetAppearance, SetAppearance};
use longrun_service::types::Appearance;
use longrun_text::{Lang, Result};
use tauri::{Manager, WebviewWindow};
use tauri_plugin_dialog::DialogExt;

use crate::backend;

/// Unsent text by the key of its field. Closing the window destroys the webview, and with it the UI's own copy.
static RETAINED_TEXTS: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

forward_commands! {
    custom: [get_system_lang, pick_directory, pick_file, cancel_job, list_retained_texts, set_retained_text];

    get_appearance() => GetAppearance {};
    set_appearance(appearance: Appearance) => SetAppearance { appearance };
}

#[tauri::command]
#[specta::specta]
async fn get_system_lang() -> Lang {
    Lang::from_system_locale()
}

#[tauri::command]
#[specta::specta]
async fn pick_directory(window: WebviewWindow, title: String) -> Result<Option<PathBuf>> {
    let dialog = window.dialog().file().set_parent(&window).set_title(title);
    backend::run_blocking(window.app_handle(), |_| {
        Ok(dialog.blocking_pick_folder().and_then(|path| path.into_path().ok()))
    })
    .await
}

#[tauri::command]
#[specta::specta]
async fn pick_file(window: WebviewWindow, title: String) -> Result<Option<PathBuf>> {
    let dialog = window.dialog().file().set_parent(&window).set_title(title);
    backend::run_blocking(window.app_handle(), |_| {
        Ok(dialog.blocking_pick_file().and_then(|path| path.into_path().ok()))
    })
    .await
}

#[tauri::command]
#[specta::specta]
async fn cancel_job(job: String) {
    backend::cancel_job(&job);
}

#[tauri::command]
#[specta::specta]
async fn list_retained_texts() -> BTreeMap<String, String> {
    RETAINED_TEXTS.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

#[tauri::command]
#[specta::specta]
async fn set_retained_text(key: String, text: String) {
    RETAINED_TEXTS.lock().unwrap_or_else(PoisonError::into_inner).insert(key, text);
}
