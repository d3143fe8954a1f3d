//! Delivers alerts: desktop notifications, Telegram, ntfy, webhooks and the user's own command.
//!
//! A [`Notice`] arrives already translated. This crate has no notion of a run or a gate, stores nothing and never
//! retries.

mod channel;
mod desktop;
mod error;
mod http;
mod notice;
mod ntfy;
pub mod telegram;
mod webhook;

pub use channel::{AlertChannel, ChannelKind};
pub use desktop::Desktop;
pub use error::ChannelError;
pub use notice::{Button, ButtonPress, Notice, format_single_line};
