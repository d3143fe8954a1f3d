//! The desktop app: a window and a tray over the service. It contains no business rules.
//!
//! Each run is a separate `longrun` process, so quitting the app never ends a run.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod assets;
mod backend;
mod commands;
mod launch;
mod tray;
mod window;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use longrun_service::operations::GetLedgerRevision;
use tauri::{AppHandle, RunEvent};

use crate::launch::LaunchRequest;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args_os().map(|arg| arg.to_string_lossy().into_owned()).collect();
    #[cfg(debug_assertions)]
    if let [_, flag, output_directory] = args.as_slice()
        && flag == "--write-bindings"
    {
        return Ok(commands::write_bindings(Path::new(output_directory))?);
    }
    // SAFETY: no other thread has been started yet.
    unsafe { longrun_service::types::import_login_environment() };
    #[cfg(target_os = "linux")]
    disable_compositing_without_gpu();
    longrun_service::diagnostics::init_logging();
    let initial_request = LaunchRequest::parse(&args, &std::env::current_dir().unwrap_or_default());

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, args, cwd| {
            LaunchRequest::parse(&args, Path::new(&cwd)).execute(app)
        }))
        .plugin(tauri_plugin_autostart::Builder::new().arg(launch::TRAY_FLAG).build())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_shell::init())
        .invoke_handler(commands::create_handler())
        .setup(|app| {
            backend::install_client(app.handle());
            initial_request.execute(app.handle());
            // If the ledger cannot be opened, every command returns that error and the window displays it.
            if can_open_ledger(app.handle()) {
                start_background_services(app.handle())?;
            }
            Ok(())
        })
        .build(tauri::generate_context!(assets = assets::UiAssets))?;

    app.run(|app, event| match event {
        // `code` is `None` when the last window closed, and `Some` when the user quit.
        RunEvent::ExitRequested { code: None, api, .. } if can_open_ledger(app) => api.prevent_exit(),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::show(app, None),
        _ => {}
    });
    Ok(())
}

/// Starts the tray, the watcher and the indexer. Returns `false` if they were already started.
fn start_background_services(app: &AppHandle) -> tauri::Result<bool> {
    static IS_STARTED: AtomicBool = AtomicBool::new(false);
    if IS_STARTED.swap(true, Ordering::Relaxed) {
        return Ok(false);
    }
    tray::start(app)?;
    commands::indexing::spawn_indexer(app);
    Ok(true)
}

fn can_open_ledger(app: &AppHandle) -> bool {
    backend::get_client(app).call(GetLedgerRevision {}).is_ok()
}

/// Without a GPU device, WebKitGTK emulates one, which is several times slower than disabling compositing.
#[cfg(target_os = "linux")]
fn disable_compositing_without_gpu() {
    let has_gpu = ["/dev/dri/renderD128", "/dev/nvidia0", "/dev/dxg"].iter().any(|device| Path::new(device).exists());
    for name in ["WEBKIT_DISABLE_COMPOSITING_MODE", "WEBKIT_DISABLE_DMABUF_RENDERER"] {
        if !has_gpu && std::env::var_os(name).is_none() {
            // SAFETY: no other thread has been started yet.
            unsafe { std::env::set_var(name, "1") };
        }
    }
}
