//! Configures alert channels. There is at most one of each kind, and none until the user adds it.

use std::time::Duration;

use longrun_alerts::telegram::{self, Bot};
use longrun_alerts::{AlertChannel, ChannelError, ChannelKind, Notice};
use longrun_host::get_unix_time_ms;
use longrun_host::{Cancel, Lock};
pub use longrun_store::ChannelState;
use longrun_text::{Error, Result, msg};
use serde::{Deserialize, Serialize};

use super::error::WatchError;
use super::error_log::ErrorLog;
use super::locks::WatchLock;
use super::time::MINUTE_MS;
use crate::Service;

const PAIRING_TIMEOUT_MS: i64 = 10 * MINUTE_MS;
const PAIRING_CODE_LENGTH: usize = 12;
/// Short, because cancellation is checked between polls.
const PAIRING_POLL_TIMEOUT_SECONDS: u64 = 2;
const PAIRING_RETRY_DELAY: Duration = Duration::from_secs(1);

/// The code that the user must send to the bot, and a link that sends it.
#[derive(Debug, Clone, Serialize, Deserialize, specta::Type)]
pub struct PairingInvitation {
    pub bot: String,
    pub code: String,
    pub link: String,
}

pub fn list_channels(service: &Service) -> Result<Vec<ChannelState>> {
    service.ledger.list_channels()
}

pub(super) fn find_channel(service: &Service, kind: ChannelKind) -> Result<Option<ChannelState>> {
    Ok(list_channels(service)?.into_iter().find(|state| state.channel.kind() == kind))
}

/// If `address` is `None`, it is read from the channel's environment variable.
pub fn add_ntfy(service: &Service, address: Option<&str>) -> Result<ChannelState> {
    let secret = Secret::resolve(ChannelKind::Ntfy, address)?;
    add_channel(service, AlertChannel::from_ntfy_url(&secret.value)?, &secret)
}

/// If `address` is `None`, it is read from the channel's environment variable.
pub fn add_webhook(service: &Service, address: Option<&str>) -> Result<ChannelState> {
    let secret = Secret::resolve(ChannelKind::Webhook, address)?;
    add_channel(service, AlertChannel::from_webhook_url(&secret.value)?, &secret)
}

pub fn add_command(service: &Service, command: &str) -> Result<ChannelState> {
    let command = command.trim().to_owned();
    if command.is_empty() {
        return Err(WatchError::EmptyCommand.into());
    }
    add_channel(service, AlertChannel::Command { command }, &Secret::default())
}

/// Calls `show_invitation`, then pairs with the first Telegram user who sends its code to the bot. If `token` is
/// `None`, it is read from the channel's environment variable.
pub fn pair_telegram(
    service: &Service,
    token: Option<&str>,
    server: Option<&str>,
    show_invitation: impl FnOnce(PairingInvitation),
    cancel: &Cancel,
) -> Result<ChannelState> {
    let secret = Secret::resolve(ChannelKind::Telegram, token)?;
    let server = server.unwrap_or(telegram::DEFAULT_SERVER_URL);
    let _lock =
        Lock::try_acquire(&WatchLock::TelegramPairing.get_path(service))?.ok_or(WatchError::PairingInProgress)?;
    let mut bot = Bot::new(server, &secret.value)?;
    let bot_name = bot.fetch_username()?;
    let code = uuid::Uuid::new_v4().simple().to_string()[..PAIRING_CODE_LENGTH].to_owned();
    let link = format!("https://t.me/{bot_name}?start={code}");
    show_invitation(PairingInvitation { bot: bot_name.clone(), code: code.clone(), link });
    let deadline = get_unix_time_ms() + PAIRING_TIMEOUT_MS;
    let mut error_log = ErrorLog::new("Telegram pairing");
    while get_unix_time_ms() < deadline {
        cancel.check()?;
        let result = bot.poll_pairing_code(&code, PAIRING_POLL_TIMEOUT_SECONDS);
        error_log.record_result(result.as_ref());
        match result {
            Ok(Some(paired)) => {
                bot.confirm_updates()?;
                let channel = AlertChannel::Telegram { server: server.to_owned(), bot: bot_name, paired };
                return add_channel(service, channel, &secret);
            }
            Ok(None) => {}
            Err(error)
                if matches!(
                    error.downcast_ref(),
                    Some(ChannelError::Unreachable { .. } | ChannelError::RateLimited { .. })
                ) =>
            {
                std::thread::sleep(PAIRING_RETRY_DELAY)
            }
            Err(error) => return Err(error),
        }
    }
    Err(WatchError::PairingTimedOut.into())
}

/// Sends a test message through a configured channel.
pub fn test_channel(service: &Service, kind: ChannelKind) -> Result<()> {
    let state = find_channel(service, kind)?.ok_or(WatchError::ChannelNotConfigured { kind })?;
    let result = kind.read_secret().and_then(|secret| send_test_message(service, &state.channel, &secret));
    record_last_error(service, kind, result.as_ref().err())?;
    result
}

pub fn remove_channel(service: &Service, kind: ChannelKind) -> Result<()> {
    let removed = find_channel(service, kind)?.ok_or(WatchError::ChannelNotConfigured { kind })?;
    service.ledger.remove_channel(kind)?;
    service.ledger.remove_deliveries(kind.as_str(), None)?;
    if removed.in_keyring { kind.delete_secret() } else { Ok(()) }
}

/// Sets [`ChannelState::last_error`]. It writes to the ledger only if the value changes.
pub(super) fn record_last_error(service: &Service, kind: ChannelKind, error: Option<&Error>) -> Result<()> {
    let last_error = error.map(|error| error.message.clone());
    if find_channel(service, kind)?.is_none_or(|state| state.last_error == last_error) {
        return Ok(());
    }
    service.ledger.set_channel_error(kind, last_error.as_ref())
}

#[derive(Default)]
struct Secret {
    value: String,
    should_store: bool,
}

impl Secret {
    /// Chooses between `argument`, which is to be stored in the keyring, and the environment variable of `kind`.
    fn resolve(kind: ChannelKind, argument: Option<&str>) -> Result<Self> {
        match (argument.map(str::trim).filter(|value| !value.is_empty()), kind.read_secret_variable()) {
            (Some(value), None) => kind.check_keyring().map(|()| Self { value: value.to_owned(), should_store: true }),
            (Some(value), Some(variable_value)) if value != variable_value => {
                Err(WatchError::ConflictingSecrets { variable: kind.get_variable_name() }.into())
            }
            (_, Some(value)) => Ok(Self { value, should_store: false }),
            (None, None) => Err(WatchError::MissingSecret { variable: kind.get_variable_name() }.into()),
        }
    }
}

/// Stores `channel` only after a test message succeeds, so that a typo fails here and not at the first alert.
fn add_channel(service: &Service, channel: AlertChannel, secret: &Secret) -> Result<ChannelState> {
    let kind = channel.kind();
    send_test_message(service, &channel, &secret.value)?;
    if secret.should_store {
        kind.store_secret(&secret.value)?;
    }
    let state =
        ChannelState { channel, added_at: get_unix_time_ms(), in_keyring: secret.should_store, last_error: None };
    service.ledger.remove_deliveries(kind.as_str(), None)?;
    service.ledger.put_channel(&state)?;
    Ok(state)
}

fn send_test_message(service: &Service, channel: &AlertChannel, secret: &str) -> Result<()> {
    let lang = service.get_language()?;
    let notice = Notice {
        kind: "test".into(),
        title: "Longrun".into(),
        body: msg!("channel-greeting").render(lang),
        ..Notice::default()
    };
    channel.send(secret, &notice).map(drop)
}
