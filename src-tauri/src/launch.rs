//! Parses the arguments `longrun-app [--tray | DIRECTORY]`. A second instance forwards its arguments to the first, and
//! exits.

use std::path::{Path, PathBuf};

use tauri::AppHandle;

use crate::window;

/// Starts without a window. The autostart entry passes it.
pub const TRAY_FLAG: &str = "--tray";

pub enum LaunchRequest {
    Window,
    Tray,
    /// A project or run directory.
    Directory(PathBuf),
}

impl LaunchRequest {
    pub fn parse(args: &[String], cwd: &Path) -> Self {
        match args.get(1) {
            Some(flag) if flag == TRAY_FLAG => Self::Tray,
            Some(directory) if !directory.starts_with('-') => Self::Directory(cwd.join(directory)),
            _ => Self::Window,
        }
    }

    pub fn execute(self, app: &AppHandle) {
        match self {
            Self::Window => window::show(app, None),
            Self::Tray => {}
            Self::Directory(directory) => {
                window::show(app, Some(&window::build_route("/", "open", &directory.to_string_lossy())))
            }
        }
    }
}
