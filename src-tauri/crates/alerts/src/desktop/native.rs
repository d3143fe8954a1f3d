//! Notifications on Windows and macOS, where notify-rust cannot withdraw one.

use std::sync::Arc;

use longrun_text::Result;
use notify_rust::{Notification, NotificationResponse};

use crate::{ButtonPress, ChannelError, Notice};

/// The identifier under which the installer registers the app.
const APP_ID: &str = "dev.longrun.desktop";

/// What a toast or a banner shows without being expanded.
const MAX_BODY_CHARS: usize = 220;
const MAX_BODY_LINES: usize = 4;

pub struct Desktop {
    on_press: Arc<dyn Fn(ButtonPress) + Send + Sync>,
}

impl Desktop {
    pub fn connect(on_press: impl Fn(ButtonPress) + Send + Sync + 'static) -> Result<Self> {
        // It fails when called a second time, or with no app installed, and notifications still appear.
        #[cfg(target_os = "macos")]
        let _ = notify_rust::set_application(APP_ID);
        Ok(Self { on_press: Arc::new(on_press) })
    }

    /// On macOS a click is delivered through the main run loop, which only the app runs.
    pub fn supports_buttons(is_app: bool) -> bool {
        is_app || !cfg!(target_os = "macos")
    }

    /// The service is part of the system.
    pub fn check_availability() -> Result<()> {
        #[cfg(windows)]
        if super::registry::are_toasts_disabled() {
            return Err(ChannelError::from_desktop(longrun_text::msg!("channel-toasts-disabled").to_string()).into());
        }
        Ok(())
    }

    pub fn show(&self, notice: &Notice) -> Result<String> {
        let notice = notice.truncate(MAX_BODY_CHARS, MAX_BODY_LINES);
        let mut notification = Notification::new();
        notification.summary(&notice.title).body(&notice.body);
        #[cfg(windows)]
        {
            // A click that comes after a toast has timed out is lost, and only a critical toast stays up.
            use notify_rust::Urgency;
            notification.urgency(if notice.urgent { Urgency::Critical } else { Urgency::Normal });
            // Windows silently drops a toast with an unregistered id. One without an id appears as PowerShell's.
            static IS_REGISTERED: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
            if *IS_REGISTERED.get_or_init(|| super::registry::register_app_id(APP_ID)) {
                notification.app_id(APP_ID);
            }
        }
        if cfg!(target_os = "macos") && notice.buttons.len() > 1 {
            // The buttons become a menu, and a click on the menu's own title is reported as its first entry.
            notification.action(ButtonPress::OPEN_KEY, "Longrun");
        }
        for button in &notice.buttons {
            notification.action(&button.key, &button.label);
        }
        let handle = notification.show().map_err(ChannelError::from_desktop)?;
        // On macOS nothing is sent until the handle is waited on or dropped, and only dropping returns at once.
        if !notice.buttons.is_empty() {
            let on_press = Arc::clone(&self.on_press);
            std::thread::spawn(move || {
                handle.wait_for_response(|response: &NotificationResponse| match response {
                    NotificationResponse::Action(key) => {
                        on_press(ButtonPress { notice_id: notice.id, key: key.clone() })
                    }
                    NotificationResponse::Default => {
                        on_press(ButtonPress { notice_id: notice.id, key: ButtonPress::OPEN_KEY.into() })
                    }
                    _ => {}
                })
            });
        }
        Ok(String::new())
    }

    pub fn withdraw(&self, _message_id: &str) {}
}
