//! Notifications over D-Bus.
//!
//! This module implements the protocol itself, because notify-rust accepts an `ActionInvoked` signal from any sender on
//! the bus, and cannot close a notification that another process showed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use longrun_text::Result;
use zbus::blocking::{Connection, MessageIterator, connection};
use zbus::zvariant::{DynamicType, Value};
use zbus::{MatchRule, Message};

use crate::notice::escape_markup;
use crate::{ButtonPress, ChannelError, Notice};

const SERVICE_NAME: &str = "org.freedesktop.Notifications";
const OBJECT_PATH: &str = "/org/freedesktop/Notifications";

/// About what an expanded banner holds.
const MAX_BODY_CHARS: usize = 400;
const MAX_BODY_LINES: usize = 6;

/// The notice id of each notification, keyed by the daemon's unique bus name and its notification id.
type NoticeIds = Arc<Mutex<HashMap<(String, u32), i64>>>;

pub struct Desktop {
    bus: Connection,
    notice_ids: NoticeIds,
}

impl Desktop {
    pub fn supports_buttons(_is_app: bool) -> bool {
        true
    }

    pub fn connect(on_press: impl Fn(ButtonPress) + Send + Sync + 'static) -> Result<Self> {
        if !longrun_host::is_desktop_session() {
            return Err(ChannelError::NoNotificationService.into());
        }
        let builder = connection::Builder::session().map_err(ChannelError::from_desktop)?;
        let bus = builder.method_timeout(Duration::from_secs(10)).build().map_err(ChannelError::from_desktop)?;
        let rule =
            MatchRule::try_from(format!("type='signal',interface='{SERVICE_NAME}',member='ActionInvoked'").as_str())
                .map_err(ChannelError::from_desktop)?
                .to_owned();
        let signals = MessageIterator::for_match_rule(rule, &bus, None).map_err(ChannelError::from_desktop)?;
        let notice_ids = NoticeIds::default();
        let listener_notice_ids = Arc::clone(&notice_ids);
        std::thread::spawn(move || {
            signals
                .map_while(|signal| signal.ok())
                .filter_map(|signal| parse_press(&signal, &listener_notice_ids))
                .for_each(on_press)
        });
        Ok(Self { bus, notice_ids })
    }

    /// Checks that a notification service responds, without showing anything.
    pub fn check_availability() -> Result<()> {
        Self::connect(drop)?.call_daemon(SERVICE_NAME, "GetServerInformation", &()).map(drop)
    }

    /// Returns a message id with which any process can withdraw the notification.
    pub fn show(&self, notice: &Notice) -> Result<String> {
        let capabilities: Vec<String> = self
            .call_daemon(SERVICE_NAME, "GetCapabilities", &())?
            .body()
            .deserialize()
            .map_err(ChannelError::from_desktop)?;
        let has_capability = |name: &str| capabilities.iter().any(|capability| capability == name);
        let buttons = if has_capability("actions") { notice.buttons.clone() } else { Vec::new() };
        let notice = Notice { buttons, ..notice.clone() }.truncate(MAX_BODY_CHARS, MAX_BODY_LINES);
        let body = if has_capability("body-markup") { escape_markup(&notice.body) } else { notice.body };
        let actions: Vec<_> = notice.buttons.iter().flat_map(|button| [&button.key, &button.label]).collect();
        let urgency: u8 = if notice.urgent { 2 } else { 1 };
        // 0 never expires, and -1 selects the daemon's default.
        let timeout = if notice.urgent { 0 } else { -1 };
        let hints = HashMap::from([("urgency", Value::from(urgency))]);
        // Locked across the call, so that an immediate click finds its notice id.
        let mut notice_ids = self.notice_ids.lock().unwrap_or_else(PoisonError::into_inner);
        let reply = self.call_daemon(
            SERVICE_NAME,
            "Notify",
            &("Longrun", 0u32, "longrun-app", notice.title, body, actions, hints, timeout),
        )?;
        let daemon = get_sender(&reply);
        let id: u32 = reply.body().deserialize().map_err(ChannelError::from_desktop)?;
        let message_id = format!("{} {daemon} {id}", self.bus.server_guid());
        notice_ids.insert((daemon, id), notice.id);
        Ok(message_id)
    }

    /// Closes a notification, unless its session or its daemon has ended: the id may be another program's by now.
    pub fn withdraw(&self, message_id: &str) {
        if let [bus, daemon, id] = message_id.split(' ').collect::<Vec<_>>()[..]
            && let Ok(id) = id.parse::<u32>()
            && bus == self.bus.server_guid()
        {
            self.notice_ids.lock().unwrap_or_else(PoisonError::into_inner).remove(&(daemon.to_owned(), id));
            // This fails if the user has already closed it.
            let _ = self.call_daemon(daemon, "CloseNotification", &(id,));
        }
    }

    fn call_daemon(&self, daemon: &str, method: &str, body: &(impl serde::Serialize + DynamicType)) -> Result<Message> {
        self.bus.call_method(Some(daemon), OBJECT_PATH, Some(SERVICE_NAME), method, body).map_err(|error| match error {
            zbus::Error::MethodError(name, ..) if name.ends_with(".ServiceUnknown") => {
                ChannelError::NoNotificationService.into()
            }
            other => ChannelError::from_desktop(other).into(),
        })
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        // This ends the thread that receives signals.
        let _ = self.bus.clone().close();
    }
}

fn parse_press(signal: &Message, notice_ids: &NoticeIds) -> Option<ButtonPress> {
    let (id, key): (u32, String) = signal.body().deserialize().ok()?;
    let notice_id = *notice_ids.lock().unwrap_or_else(PoisonError::into_inner).get(&(get_sender(signal), id))?;
    Some(ButtonPress { notice_id, key })
}

fn get_sender(message: &Message) -> String {
    message.header().sender().map(ToString::to_string).unwrap_or_default()
}
