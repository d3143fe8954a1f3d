//! [`Message`]: a Fluent key with its arguments, independent of language.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Lang, catalog};

/// Identifies an entry of `locales/<lang>/<area>.ftl`, where `area` is the part of `key` before the first hyphen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Message {
    pub key: String,
    pub args: BTreeMap<String, Arg>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(untagged)]
pub enum Arg {
    Number(f64),
    Text(String),
    Message(Message),
}

/// Builds a [`Message`]: `msg!("run-capped", cycles = 3)`.
#[macro_export]
macro_rules! msg {
    ($key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::Message::new($key)$(.with(stringify!($name), $value))*
    };
}

impl Message {
    pub fn new(key: impl Into<String>) -> Self {
        Self { key: key.into(), args: BTreeMap::new() }
    }

    /// Wraps `text` that is not translated, such as an agent's question.
    pub fn verbatim(text: impl Into<String>) -> Self {
        Self::new("common-verbatim").with("text", text.into())
    }

    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Arg>) -> Self {
        self.args.insert(name.to_owned(), value.into());
        self
    }

    pub fn render(&self, lang: Lang) -> String {
        catalog::render_message(self, None, lang).unwrap_or_else(|| self.key.clone())
    }

    /// Renders the entry's `.remedy` attribute, which tells the user what to do next.
    pub fn render_remedy(&self, lang: Lang) -> Option<String> {
        self.render_attribute("remedy", lang)
    }

    /// Returns `None` if the entry has no attribute `name`.
    pub fn render_attribute(&self, name: &str, lang: Lang) -> Option<String> {
        catalog::render_message(self, Some(name), lang)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.render(Lang::En))
    }
}

macro_rules! args_from {
    ($value:ident => $arg:expr; $($source:ty),+) => {
        $(impl From<$source> for Arg {
            fn from($value: $source) -> Self {
                $arg
            }
        })+
    };
}

args_from!(number => Arg::Number(number as f64); u8, u16, u32, u64, usize, i32, i64, f32);
args_from!(number => Arg::Number(number); f64);
args_from!(text => Arg::Text(text); String);
args_from!(text => Arg::Text(text.to_owned()); &str, &String);
args_from!(path => Arg::Text(path.display().to_string()); &Path, &PathBuf, PathBuf);
args_from!(message => Arg::Message(message); Message);
