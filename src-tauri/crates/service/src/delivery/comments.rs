//! Turns a comment on a line of the run's diff into a note for the agent.

use longrun_model::{ProjectPath, Run};
use longrun_runner::delivery::{DeliveryError, RunChange};
use longrun_runner::load_sealed_goal;
use longrun_text::{Result, msg};
use serde::{Deserialize, Serialize};

use crate::Service;
use crate::control::{ControlError, send_note};

const MAX_QUOTED_CHARACTER_COUNT: usize = 200;

#[derive(Debug, Clone, Serialize, Deserialize, specta::Type)]
pub struct LineComment {
    pub path: String,
    /// Counts from 1.
    pub line: u32,
    /// `line` is in the file as it was before the run.
    pub is_removed: bool,
    pub text: String,
}

pub fn add_line_comment(service: &Service, run: &Run, comment: &LineComment) -> Result<()> {
    let text = comment.text.trim();
    if text.is_empty() {
        return Err(ControlError::EmptyText.into());
    }
    let snapshots = service.open_snapshots(run)?;
    let change = RunChange::load(service, run, &snapshots)?;
    let path = ProjectPath::new(comment.path.trim_start_matches("./"));
    let snapshot = if comment.is_removed { &change.base } else { &change.result };
    let content = snapshots.read_contents(snapshot, std::slice::from_ref(&path))?.pop().flatten();
    let contents = String::from_utf8_lossy(content.as_ref().map_or(&[], |content| &content.bytes));
    let line = comment.line;
    let code = line.checked_sub(1).and_then(|index| contents.lines().nth(index as usize));
    let code = code.ok_or_else(|| DeliveryError::UnknownLine { path: path.to_string(), line })?;
    let code: String = code.trim().chars().take(MAX_QUOTED_CHARACTER_COUNT).collect();
    let location = format!("{path}:{line}");
    let note = if comment.is_removed {
        msg!("delivery-comment-on-removed-line", location = location, code = code, text = text)
    } else {
        msg!("delivery-comment-on-line", location = location, code = code, text = text)
    };
    send_note(service, run, &note.render(load_sealed_goal(service, run)?.lang))
}
