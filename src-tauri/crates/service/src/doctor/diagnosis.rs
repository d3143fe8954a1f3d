//! [`Diagnosis`]: the result of testing one dependency.

use longrun_text::{Message, Result};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Good,
    /// Some runs or features will not work.
    Limited,
    /// No run will work.
    Broken,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Diagnosis {
    /// An untranslated identifier, such as `git` or `codex-sandbox`.
    pub id: String,
    pub title: Message,
    pub health: Health,
    /// Has a remedy unless `health` is `Good`.
    pub message: Message,
}

impl Diagnosis {
    pub(super) fn from_result(id: &str, title: Message, result: Result<Message>, health_on_error: Health) -> Self {
        let health = if result.is_ok() { Health::Good } else { health_on_error };
        Self { id: id.to_owned(), title, health, message: result.unwrap_or_else(|error| error.message) }
    }
}
