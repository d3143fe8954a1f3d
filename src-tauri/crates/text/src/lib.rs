//! Localised text: [`Message`], which renders in any [`Lang`], and the [`Error`] that contains one.
//!
//! The core never formats user-facing text. It returns a key from `locales/` with arguments, and the window, the tray
//! or the terminal renders it.

mod catalog;
mod error;
mod lang;
mod line;
mod markdown;
mod message;
mod number;

pub use error::{AtPath, Error, ErrorKind, Result, UserError};
pub use lang::Lang;
pub use line::{collapse_whitespace, truncate_text};
pub use markdown::{format_code_span, select_code_fence, track_fence};
pub use message::{Arg, Message};
pub use number::{format_compact_number, format_decimal, format_integer, format_percentage, format_usd};
