//! A loopback mock of Telegram's Bot API, ntfy and a webhook, written from their documentation.
#![allow(dead_code, reason = "each suite uses a part")]

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use longrun_testkit::http::{MockResponse, start_server};
use longrun_testkit::{Value, json, wait_until};

pub const BOT_TOKEN: &str = "123456:mock-bot-token";
/// The paired user's id, which is also the id of their private chat with the bot.
pub const USER_ID: i64 = 7001;

#[derive(Clone)]
pub struct MockServer {
    pub url: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// The requests that succeeded.
    requests: Vec<Request>,
    /// The HTTP status with which every request fails, if any.
    outage_status: Option<u16>,
    rejected_count: usize,
    acknowledgement_delay: Duration,
    updates: Vec<Value>,
    confirmed_count: usize,
}

#[derive(Debug, Clone)]
pub struct Request {
    /// The id of the message that it created.
    pub id: usize,
    /// Such as `POST /hook`.
    pub line: String,
    pub authorization: Option<String>,
    pub body: Value,
}

impl MockServer {
    pub fn start() -> Self {
        let server = Self { url: String::new(), state: Arc::default() };
        let shared_server = server.clone();
        let url = start_server(move |request| {
            let (status, body) = shared_server.build_response(Request {
                id: 0,
                line: format!("{} {}", request.method, request.target),
                authorization: request.get_header("authorization").map(str::to_owned),
                body: request.body,
            });
            MockResponse::new(status, body)
        });
        Self { url, ..server }
    }

    fn lock_state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn set_outage(&self, status: Option<u16>) {
        self.lock_state().outage_status = status;
    }

    /// Delays the response to each `answerCallbackQuery`.
    pub fn set_acknowledgement_delay(&self, delay: Duration) {
        self.lock_state().acknowledgement_delay = delay;
    }

    /// Returns the number of requests that failed with the status of an outage.
    pub fn get_rejected_count(&self) -> usize {
        self.lock_state().rejected_count
    }

    /// Lists the requests whose request line ends with `suffix`.
    pub fn list_requests(&self, suffix: &str) -> Vec<Request> {
        self.lock_state().requests.iter().filter(|request| request.line.ends_with(suffix)).cloned().collect()
    }

    /// Waits for request `number`, counted from 1, of those whose request line ends with `suffix`.
    pub fn wait_for_request(&self, number: usize, suffix: &str) -> Request {
        wait_until(suffix, || self.list_requests(suffix).into_iter().nth(number - 1))
    }

    /// Queues a message from `user` in their private chat with the bot.
    pub fn send_user_message(&self, user: i64, text: &str, in_reply_to: Option<&Request>) {
        let mut message = self.build_user_message(user, user, text);
        if let Some(original) = in_reply_to {
            let buttons = &original.body["reply_markup"];
            message["reply_to_message"] =
                json!({ "message_id": original.id, "chat": { "id": user }, "reply_markup": buttons });
        }
        self.add_update("message", message);
    }

    /// Returns the next message of `user` in `chat`, for [`Self::add_update`].
    pub fn build_user_message(&self, user: i64, chat: i64, text: &str) -> Value {
        let message_id = 900 + self.lock_state().updates.len();
        let sender = json!({ "id": user, "first_name": "dev" });
        json!({ "message_id": message_id, "date": 1_800_000_000, "from": sender, "chat": { "id": chat }, "text": text })
    }

    pub fn press_button(&self, user: i64, chat: i64, message: &Request, label: &str) {
        let rows = message.body["reply_markup"]["inline_keyboard"].as_array().unwrap();
        let data = &rows.iter().map(|row| &row[0]).find(|button| button["text"] == label).unwrap()["callback_data"];
        assert!(data.as_str().unwrap().len() <= 64, "Telegram allows 64 bytes");
        let message = json!({ "message_id": message.id, "chat": { "id": chat } });
        self.add_update(
            "callback_query",
            json!({ "id": "query", "from": { "id": user }, "message": message, "data": data }),
        );
    }

    pub fn add_update(&self, kind: &str, content: Value) {
        let mut state = self.lock_state();
        let id = state.updates.len();
        state.updates.push(json!({ "update_id": id, kind: content }));
    }

    /// Waits until the bot has confirmed every update.
    pub fn wait_for_confirmation(&self) {
        wait_until("the updates to be confirmed", || {
            Some(self.lock_state()).filter(|state| state.confirmed_count == state.updates.len()).map(drop)
        });
    }

    fn build_response(&self, request: Request) -> (u16, Value) {
        if request.line.ends_with("answerCallbackQuery") {
            let delay = self.lock_state().acknowledgement_delay;
            std::thread::sleep(delay);
        }
        let mut state = self.lock_state();
        if let Some(status) = state.outage_status {
            state.rejected_count += 1;
            return (status, json!({ "ok": false, "error_code": status }));
        }
        let id = state.requests.len() + 1;
        let result = match request.line.strip_prefix("POST /bot").and_then(|path| path.split_once('/')) {
            None => json!({ "id": format!("message{id}") }),
            Some((token, _)) if token != BOT_TOKEN => {
                return (401, json!({ "ok": false, "description": "Unauthorized" }));
            }
            Some((_, "getMe")) => json!({ "ok": true, "result": { "username": "night_bot" } }),
            Some((_, "getUpdates")) => {
                state.confirmed_count =
                    request.body["offset"].as_u64().map_or(state.confirmed_count, |offset| offset as usize);
                drop(state);
                return (
                    200,
                    json!({ "ok": true, "result": self.long_poll_updates(request.body["timeout"].as_u64().unwrap_or(0)) }),
                );
            }
            Some(_) if request.body["text"].as_str().unwrap().encode_utf16().count() > 4096 => {
                return (400, json!({ "ok": false, "description": "Bad Request: message is too long" }));
            }
            Some(_) => json!({ "ok": true, "result": { "message_id": id } }),
        };
        state.requests.push(Request { id, ..request });
        (200, result)
    }

    fn long_poll_updates(&self, timeout_seconds: u64) -> Vec<Value> {
        let list_pending =
            || Some(self.lock_state()).map(|state| state.updates[state.confirmed_count..].to_vec()).unwrap();
        (0..timeout_seconds * 50)
            .take_while(|_| list_pending().is_empty())
            .for_each(|_| std::thread::sleep(Duration::from_millis(20)));
        list_pending()
    }
}
