//! The watcher: detects conditions that need the user, keeps one alert per condition, and delivers it.
//!
//! Every scan recomputes the conditions from the ledger, run directories and agent logs, and ends each alert whose
//! condition is gone. The run loop therefore never raises an alert, and any number of processes may watch at once.

mod actions;
mod channel_delivery;
pub mod channels;
mod desktop_notifier;
mod error;
mod error_log;
mod external_runs;
mod locks;
mod managed_runs;
mod notice;
mod outbox;
mod poll_loop;
mod pull_requests;
mod run_directories;
mod scan;
mod scheduled_restart;
mod session_logs;
mod settings;
mod subject;
mod suspend;
mod telegram_commands;
mod telegram_listener;
mod time;
mod watcher;
mod worker;

pub use actions::perform_action;
pub use desktop_notifier::AlertOpener;
pub use longrun_alerts::{AlertChannel, ChannelKind, format_single_line};
pub use longrun_model::WatchSettings;
pub use longrun_model::{Alert, AlertAction, AlertCondition, AlertKind, AlertSource};
pub use notice::{build_notice, format_error};
pub use poll_loop::WatchObserver;
pub use scan::WatchSnapshot;
pub use telegram_listener::is_awaiting_telegram_response;
pub use watcher::{RunAlertWatcher, Watcher, list_alerts, scan_once};
