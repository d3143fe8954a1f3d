//! [`Token`], which cannot be printed or serialised.

use crate::{ForgeError, ForgeResult};

#[derive(Clone, PartialEq, Eq)]
pub struct Token(String);

impl Token {
    /// Ignores surrounding whitespace and a byte-order mark.
    pub fn parse(text: &str) -> ForgeResult<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let is_valid = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic());
        is_valid.then(|| Self(text.to_owned())).ok_or(ForgeError::InvalidToken)
    }

    pub fn expose_secret(&self) -> &str {
        &self.0
    }

    /// Removes the token from `text`, which a server wrote and could have echoed it in.
    pub(crate) fn redact(&self, text: &str) -> String {
        text.replace(&self.0, "[token]")
    }
}
