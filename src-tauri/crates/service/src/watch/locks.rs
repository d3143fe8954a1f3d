//! The lock files through which watching processes coordinate.

use std::path::PathBuf;

use longrun_alerts::ChannelKind;
use longrun_host::Lock;

use crate::Service;

#[derive(Debug, Clone, Copy)]
pub(super) enum WatchLock {
    /// Held by a long-lived watcher of all runs, so that an exiting runner need not spawn one.
    GlobalWatcher,
    /// Held by the watcher that shows desktop notifications. Runners show none while it is held.
    DesktopOwner,
    /// Serialises the reading and writing of desktop deliveries.
    DesktopDelivery,
    /// Serialises the reading and writing of one channel's deliveries.
    ChannelDelivery(ChannelKind),
    /// Held during a long poll: Telegram allows one `getUpdates` call per bot at a time.
    TelegramListener,
    /// Held during pairing, so that no listener consumes the update with the pairing code.
    TelegramPairing,
}

impl WatchLock {
    pub fn get_path(self, service: &Service) -> PathBuf {
        let name = match self {
            Self::GlobalWatcher => "watcher",
            Self::DesktopOwner => "desk-post",
            Self::DesktopDelivery => "desktop",
            Self::ChannelDelivery(kind) => kind.as_str(),
            Self::TelegramListener => "telegram-listener",
            Self::TelegramPairing => "telegram-pairing",
        };
        service.dirs.data.join(format!("watch-{name}.lock"))
    }

    pub fn is_held(self, service: &Service) -> bool {
        Lock::is_held(&self.get_path(service))
    }
}
