//! Keeps an undo from shortening Claude Code's log retention where that would delete existing logs.

use longrun_host::{Dirs, get_unix_time_ms};
use longrun_model::AgentId;
use longrun_model::time::DAY_MS;
use longrun_text::{Message, msg};

use super::component::Component;
use super::config_file::strip_byte_order_mark;
use super::error::SetupError;
use super::json;
use super::target::Target;

/// Returns the text that an undo leaves in place of `original_text`, and a note if the undo concerns the retention.
pub(super) fn protect_existing_logs(
    dirs: &Dirs,
    target: &Target,
    current_text: Option<&str>,
    original_text: Option<String>,
) -> Result<(Option<String>, Option<Message>), SetupError> {
    let parse_days = |text: Option<&str>| json::parse_retention_days(strip_byte_order_mark(text.unwrap_or("")));
    let original_days = parse_days(original_text.as_deref());
    if !target.components.contains(&Component::LogRetention) || parse_days(current_text) <= original_days {
        return Ok((original_text, None));
    }
    let cutoff_ms = get_unix_time_ms() - (original_days * DAY_MS as f64) as i64;
    let logs = longrun_sessions::list_all_logs(dirs).into_iter();
    let expired_count =
        logs.filter(|log| log.agent == AgentId::Claude && !log.archived && log.get_modified_ms() < cutoff_ms).count();
    let days = original_days as u64;
    if expired_count == 0 {
        return Ok((original_text, Some(msg!("setup-note-retention-lowered", days = days))));
    }
    let text = target.transform_text(original_text.as_deref().unwrap_or(""), |component, text| match component {
        Component::LogRetention => json::raise_retention(text),
        _ => Ok(text.to_owned()),
    })?;
    Ok((Some(text), Some(msg!("setup-note-retention-kept", days = days, count = expired_count))))
}
