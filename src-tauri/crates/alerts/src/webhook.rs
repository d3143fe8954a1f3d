//! The webhook channel: a JSON POST. Slack and Mattermost show its `text`, and Discord its `content`.

use longrun_text::Result;
use serde_json::json;

use crate::notice::escape_markup;
use crate::{Notice, http};

/// Discord refuses more than 2,000 characters in all.
const MAX_BODY_CHARS: usize = 1400;

pub(crate) fn send_notice(url: &str, notice: &Notice) -> Result<()> {
    let notice = notice.truncate_without_buttons(MAX_BODY_CHARS);
    // A code block disables formatting, links and mentions. A hair space keeps backticks from closing it.
    let code_block =
        format!("```\n{}\n```", format!("{}\n{}", notice.title, notice.body).replace("``", "`\u{200a}`\u{200a}"));
    let mut payload = json!(notice);
    payload["text"] = escape_markup(&code_block).into();
    payload["content"] = code_block.into();
    payload["allowed_mentions"] = json!({ "parse": [] });
    http::send_request("POST", url, Some(&payload), http::REQUEST_TIMEOUT).map(drop)
}
