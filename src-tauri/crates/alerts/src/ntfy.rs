//! The ntfy channel. Anyone who knows a topic can publish to it, so it never carries a response back.

use longrun_text::Result;
use serde_json::json;

use crate::{ChannelError, Notice, http};

/// ntfy turns a message of more than 4,096 bytes into an attachment.
const MAX_BODY_CHARS: usize = 900;

/// Splits a topic's URL into the server's URL and the topic name.
pub(crate) fn split_topic_url(url: &str) -> Result<(&str, &str)> {
    let is_topic = |name: &str| {
        !name.is_empty()
            && name.chars().all(|character| character.is_ascii_alphanumeric() || matches!(character, '-' | '_'))
    };
    let parts =
        url.trim_end_matches('/').rsplit_once('/').filter(|(server, topic)| !server.ends_with('/') && is_topic(topic));
    Ok(parts.ok_or(ChannelError::InvalidTopic)?)
}

/// Returns the message id, which [`withdraw_notice`] takes.
pub(crate) fn send_notice(url: &str, notice: &Notice) -> Result<String> {
    let (server, topic) = split_topic_url(url)?;
    let Notice { title, body, urgent, .. } = notice.truncate_without_buttons(MAX_BODY_CHARS);
    let message = json!({ "topic": topic, "title": title, "message": body, "priority": if urgent { 4 } else { 3 } });
    let response = http::send_request("POST", &format!("{server}/"), Some(&message), http::REQUEST_TIMEOUT)?;
    Ok(response["id"].as_str().filter(|id| id.chars().all(char::is_alphanumeric)).unwrap_or_default().to_owned())
}

pub(crate) fn withdraw_notice(url: &str, id: &str) -> Result<()> {
    http::send_request("PUT", &format!("{}/{id}/clear", url.trim_end_matches('/')), None, http::REQUEST_TIMEOUT)
        .map(drop)
}
