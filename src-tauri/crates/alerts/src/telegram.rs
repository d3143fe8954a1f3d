//! The user's own Telegram bot. It uses long polling, so no port is opened, and accepts input from one user in one
//! chat.

use std::time::Duration;

use longrun_text::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{ChannelError, Notice, http};

pub const DEFAULT_SERVER_URL: &str = "https://api.telegram.org";

/// A message holds 4,096 UTF-16 units, and a character can take two.
const MAX_BODY_CHARS: usize = 1700;
const MAX_TOAST_CHARS: usize = 90;

pub struct Bot {
    base_url: String,
    /// One more than the latest update received. The next request confirms all before it.
    offset: Option<i64>,
}

/// The only user and chat from which the bot accepts input.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct PairedChat {
    pub chat: i64,
    pub user: i64,
    pub name: String,
}

/// Input from the paired user in the paired chat.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Response {
    /// `query` must be passed to [`Bot::acknowledge_press`].
    Pressed {
        message: String,
        notice: i64,
        key: String,
        query: String,
    },
    /// A reply such as `/approve` that names a button of `message`. Telegram keeps it for a day, and a press for 150 s.
    Commanded {
        message: String,
        key: String,
    },
    Sent(UserMessage),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UserMessage {
    /// The Unix time in seconds and the message id, which together order the messages of a chat.
    pub sequence: (i64, i64),
    pub text: String,
    /// The id of the message that it replies to.
    pub reply_to: Option<String>,
}

impl Bot {
    pub fn new(server: &str, token: &str) -> Result<Self> {
        if !token.contains(':')
            || !token.chars().all(|character| character.is_ascii_alphanumeric() || matches!(character, ':' | '_' | '-'))
        {
            return Err(ChannelError::InvalidToken.into());
        }
        Ok(Self { base_url: format!("{}/bot{token}", server.trim_end_matches('/')), offset: None })
    }

    fn call_method(&self, method: &str, parameters: &Value) -> Result<Value> {
        let poll_timeout = Duration::from_secs(parameters["timeout"].as_u64().unwrap_or_default());
        let mut response = http::send_request(
            "POST",
            &format!("{}/{method}", self.base_url),
            Some(parameters),
            http::REQUEST_TIMEOUT + poll_timeout,
        )?;
        if response["ok"] != true {
            return Err(ChannelError::NotTelegram { host: http::parse_host(&self.base_url)? }.into());
        }
        Ok(response["result"].take())
    }

    /// Fetches the bot's user name, which also validates the token.
    pub fn fetch_username(&self) -> Result<String> {
        Ok(get_string(&self.call_method("getMe", &json!({}))?["username"]))
    }

    fn fetch_updates(&mut self, timeout_seconds: u64) -> Result<Vec<Value>> {
        let mut parameters = json!({ "timeout": timeout_seconds, "allowed_updates": ["message", "callback_query"] });
        if let Some(offset) = self.offset {
            parameters["offset"] = offset.into();
        }
        let Value::Array(updates) = self.call_method("getUpdates", &parameters)? else { return Ok(Vec::new()) };
        // After a week without updates Telegram restarts their ids, so an offset is used only once.
        self.offset = updates.iter().filter_map(|update| update["update_id"].as_i64()).max().map(|id| id + 1);
        Ok(updates)
    }

    /// Tells Telegram that the updates received so far have been handled.
    pub fn confirm_updates(&mut self) -> Result<()> {
        let Some(offset) = self.offset.take() else { return Ok(()) };
        self.call_method("getUpdates", &json!({ "offset": offset, "limit": 1 })).map(drop)
    }

    /// Waits up to `timeout_seconds` for a message that ends in `code`, and returns its sender.
    pub fn poll_pairing_code(&mut self, code: &str, timeout_seconds: u64) -> Result<Option<PairedChat>> {
        Ok(self.fetch_updates(timeout_seconds)?.iter().map(|update| &update["message"]).find_map(|message| {
            message["text"].as_str()?.split_whitespace().next_back().filter(|word| *word == code)?;
            let chat = message["chat"]["id"].as_i64()?;
            let user = message["from"]["id"].as_i64()?;
            Some(PairedChat { chat, user, name: get_string(&message["from"]["first_name"]) })
        }))
    }

    /// Waits up to `timeout_seconds` for the paired user's responses. Those of other users are discarded.
    pub fn poll_responses(&mut self, paired: &PairedChat, timeout_seconds: u64) -> Result<Vec<Response>> {
        Ok(self.fetch_updates(timeout_seconds)?.iter().filter_map(|update| parse_response(update, paired)).collect())
    }

    /// Returns the message id. No `parse_mode` is set, so the text is not interpreted as markup.
    pub fn send_notice(&self, paired: &PairedChat, notice: &Notice) -> Result<String> {
        let notice = notice.truncate(MAX_BODY_CHARS, usize::MAX);
        let build_row = |button: &crate::Button| json!([{ "text": button.label, "callback_data": format!("{}:{}", notice.id, button.key) }]);
        let mut message = build_message(paired, &notice, "");
        message["reply_markup"] =
            json!({ "inline_keyboard": notice.buttons.iter().map(build_row).collect::<Vec<_>>() });
        Ok(self.call_method("sendMessage", &message)?["message_id"].to_string())
    }

    /// Replaces a message's buttons with `outcome`.
    pub(crate) fn withdraw_notice(&self, paired: &PairedChat, id: &str, notice: &Notice, outcome: &str) -> Result<()> {
        let notice = Notice { hint: String::new(), ..notice.clone() }.truncate_without_buttons(MAX_BODY_CHARS);
        let mut message = build_message(paired, &notice, outcome);
        message["message_id"] = id.parse::<i64>().unwrap_or_default().into();
        self.call_method("editMessageText", &message).map(drop)
    }

    /// Stops the spinner of a pressed button, and shows `text` as a toast.
    pub fn acknowledge_press(&self, query: &str, text: &str) -> Result<()> {
        let parameters =
            json!({ "callback_query_id": query, "text": crate::format_single_line(text, MAX_TOAST_CHARS) });
        self.call_method("answerCallbackQuery", &parameters).map(drop)
    }
}

fn build_message(paired: &PairedChat, notice: &Notice, outcome: &str) -> Value {
    let text =
        format!("{}\n\n{}\n\n{}", notice.title, notice.body, crate::format_single_line(outcome, MAX_TOAST_CHARS));
    // A preview would make Telegram fetch a URL that an agent chose.
    json!({ "chat_id": paired.chat, "text": text.trim_end(), "link_preview_options": { "is_disabled": true } })
}

fn parse_response(update: &Value, paired: &PairedChat) -> Option<Response> {
    let query = &update["callback_query"];
    let message = if query.is_object() { &query["message"] } else { &update["message"] };
    let sender = if query.is_object() { &query["from"] } else { &message["from"] };
    // The sender of a forwarded message is the paired user, but its text is another user's.
    if sender["id"] != paired.user || message["chat"]["id"] != paired.chat || message["forward_origin"].is_object() {
        return None;
    }
    let message_id = message["message_id"].as_i64()?;
    if query.is_object() {
        let (notice, key) = query["data"].as_str()?.split_once(':')?;
        return Some(Response::Pressed {
            message: message_id.to_string(),
            notice: notice.parse().ok()?,
            key: key.into(),
            query: get_string(&query["id"]),
        });
    }
    let text = message["text"].as_str()?;
    let original_message = &message["reply_to_message"];
    let reply_to = original_message["message_id"].as_i64().map(|id| id.to_string());
    if let Some(key) = text.trim().strip_prefix('/').filter(|key| has_button(original_message, key)) {
        return Some(Response::Commanded { message: reply_to?, key: key.into() });
    }
    Some(Response::Sent(UserMessage { sequence: (message["date"].as_i64()?, message_id), text: text.into(), reply_to }))
}

fn has_button(message: &Value, key: &str) -> bool {
    let rows = message["reply_markup"]["inline_keyboard"].as_array().into_iter().flatten();
    let mut data = rows.filter_map(|row| row[0]["callback_data"].as_str()?.split_once(':'));
    data.any(|(_, button_key)| button_key == key)
}

fn get_string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
