//! Receives button presses, replies and commands from Telegram, and performs their actions.

use std::time::Duration;

use longrun_alerts::telegram::{Bot, Response, UserMessage};
use longrun_alerts::{AlertChannel, ChannelKind, Notice};
use longrun_host::{Lock, fs};
use longrun_model::{Alert, AlertAction, Choice, GateSubject};
use longrun_sessions::redact_secrets;
use longrun_text::{Message, Result, msg};
use parking_lot::Mutex;

use super::actions::{answer_gate, perform_action};
use super::channel_delivery::should_deliver;
use super::channels;
use super::error::WatchError;
use super::locks::WatchLock;
use super::notice::load_gate;
use super::telegram_commands::{Command, execute_command, send_note};
use crate::Service;

const LONG_POLL_TIMEOUT_SECONDS: u64 = 25;
const DELAY_BETWEEN_POLLS: Duration = Duration::from_millis(100);
/// The interval between attempts to acquire [`WatchLock::TelegramListener`] while another process holds it.
const STANDBY_INTERVAL: Duration = Duration::from_secs(2);
/// Holds the [`UserMessage::sequence`] of the last message that was handled.
const LAST_MESSAGE_FILE_NAME: &str = "telegram-last-message.json";

/// Whether an open alert with actions has been sent to Telegram, or is pending for it.
pub fn is_awaiting_telegram_response(service: &Service) -> Result<bool> {
    let Some(state) = channels::find_channel(service, ChannelKind::Telegram)? else { return Ok(false) };
    let open_alerts = service.ledger.list_open_alerts()?;
    Ok(open_alerts.iter().any(|alert| should_deliver(&state, alert) && !alert.condition.actions.is_empty()))
}

/// Long-polls for one batch of responses. Returns the delay before the next call, or `None` if no bot is paired.
///
/// It holds `response_lock` from the arrival of the batch until the batch is acknowledged and confirmed.
pub(super) fn poll_responses(service: &Service, response_lock: &Mutex<()>) -> Result<Option<Duration>> {
    let channel = channels::find_channel(service, ChannelKind::Telegram)?.map(|state| state.channel);
    let Some(AlertChannel::Telegram { server, paired, .. }) = channel else { return Ok(None) };
    let listener_lock = Lock::try_acquire(&WatchLock::TelegramListener.get_path(service))?;
    if listener_lock.is_none() || WatchLock::TelegramPairing.is_held(service) {
        return Ok(Some(STANDBY_INTERVAL));
    }
    let mut bot = Bot::new(&server, &ChannelKind::Telegram.read_secret()?)?;
    let responses = bot.poll_responses(&paired, LONG_POLL_TIMEOUT_SECONDS);
    // A pairing that began during the poll needs these updates, which are not confirmed yet.
    if WatchLock::TelegramPairing.is_held(service) {
        return Ok(Some(STANDBY_INTERVAL));
    }
    let _response_guard = response_lock.lock();
    // The chat gives no sign that polling fails, so the channel's state must.
    channels::record_last_error(service, ChannelKind::Telegram, responses.as_ref().err())?;
    let lang = service.get_language()?;
    for response in responses? {
        // Telegram delivers an update again if its confirmation has failed, which would repeat a note.
        if matches!(&response, Response::Sent(message) if is_handled(service, message)) {
            continue;
        }
        let result = handle_response(service, &response);
        if let Response::Sent(message) = &response {
            let sequence = serde_json::json!(message.sequence).to_string();
            fs::write(&service.dirs.data.join(LAST_MESSAGE_FILE_NAME), sequence)?;
        }
        let text = match &result {
            Ok(messages) => messages.iter().map(|message| message.render(lang)).collect::<Vec<_>>().join("\n"),
            Err(error) => error.message.render(lang),
        };
        let text = redact_secrets(&text).into_owned();
        let acknowledgement = match (&response, result) {
            (Response::Pressed { query, .. }, Ok(_)) => bot.acknowledge_press(query, &text),
            _ => {
                bot.send_notice(&paired, &Notice { title: "Longrun".into(), body: text, ..Notice::default() }).map(drop)
            }
        };
        // Not retried: the action is complete, and Telegram rejects the acknowledgement of a press after some minutes.
        if let Err(error) = acknowledgement {
            tracing::warn!(%error, "acknowledging a Telegram response failed");
        }
    }
    bot.confirm_updates()?;
    Ok(Some(DELAY_BETWEEN_POLLS))
}

fn is_handled(service: &Service, message: &UserMessage) -> bool {
    let text = fs::read_text(&service.dirs.data.join(LAST_MESSAGE_FILE_NAME)).unwrap_or_default();
    serde_json::from_str::<(i64, i64)>(&text).is_ok_and(|last_sequence| message.sequence <= last_sequence)
}

/// Returns the lines of the bot's answer.
fn handle_response(service: &Service, response: &Response) -> Result<Vec<Message>> {
    let outcome = match response {
        Response::Pressed { message, notice, key, .. } => {
            let alert = find_alert_by_message_id(service, message)?.filter(|alert| *notice == alert.id.0);
            perform_button_action(service, alert, key)?
        }
        Response::Commanded { message, key } => {
            perform_button_action(service, find_alert_by_message_id(service, message)?, key)?
        }
        Response::Sent(UserMessage { text, reply_to, .. }) => match (Command::parse(text), reply_to) {
            (None, Some(message_id)) => handle_reply(service, message_id, text)?,
            (command, _) => return execute_command(service, command.unwrap_or(Command::Help)),
        },
    };
    Ok(vec![outcome])
}

fn perform_button_action(service: &Service, alert: Option<Alert>, key: &str) -> Result<Message> {
    match alert.zip(AlertAction::from_key(key)) {
        Some((alert, action)) => perform_action(service, alert.id, action, None),
        None => Ok(msg!("alert-over")),
    }
}

/// A reply answers a question, denies another gate with a note, or is a note for the alert's run. It never approves.
fn handle_reply(service: &Service, message_id: &str, text: &str) -> Result<Message> {
    let Some(alert) = find_alert_by_message_id(service, message_id)? else { return Ok(msg!("telegram-reply-unused")) };
    let note = Some(text.to_owned());
    match load_gate(service, &alert)?.map(|gate| gate.subject) {
        Some(GateSubject::Question { .. }) => answer_gate(service, &alert, Choice::Reply, note),
        Some(GateSubject::Cap { .. }) => Err(WatchError::ReplyNotAccepted.into()),
        Some(_) => perform_action(service, alert.id, AlertAction::Deny, note),
        None => {
            let run_id = alert.condition.run_id.ok_or(WatchError::ReplyNotAccepted)?;
            send_note(service, &service.ledger.get_run(run_id)?, text)
        }
    }
}

fn find_alert_by_message_id(service: &Service, message_id: &str) -> Result<Option<Alert>> {
    // A response can arrive before the sender has stored the delivery. The sender holds this lock until it has.
    let _lock = Lock::acquire(&WatchLock::ChannelDelivery(ChannelKind::Telegram).get_path(service))?;
    let deliveries = service.ledger.list_deliveries(ChannelKind::Telegram.as_str())?;
    let delivery = deliveries.iter().find(|delivery| delivery.message_id == message_id);
    delivery.map_or(Ok(None), |delivery| service.ledger.find_alert(delivery.alert_id))
}
