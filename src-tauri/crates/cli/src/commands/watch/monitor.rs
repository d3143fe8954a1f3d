//! `longrun watch`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use longrun_service::operations::{ScanAlerts, WatchAlerts};
use longrun_service::types::{Alert, get_unix_time_ms};
use longrun_service::{CallContext, Client, Progress};
use longrun_text::{Result, msg};

use super::alerts::{format_alert, print_alerts};
use crate::interrupt;
use crate::json::AlertJson;
use crate::locale::translate;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long)]
    once: bool,
    #[arg(long, value_name = "DIR")]
    root: Vec<PathBuf>,
    #[arg(long, conflicts_with = "once")]
    until_answered: bool,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        if self.once {
            return print_alerts(terminal, &client.call(ScanAlerts { roots: self.root })?, &msg!("cli-watch-empty"));
        }
        let started_at = get_unix_time_ms();
        let previous_alerts = Mutex::new(None);
        let on_progress = |progress| match progress {
            Progress::WatchSnapshot(snapshot) => {
                let mut alerts = snapshot.alerts;
                alerts.retain(|alert| !alert.condition.is_informational || alert.condition.since >= started_at);
                let mut previous_alerts = previous_alerts.lock().unwrap_or_else(PoisonError::into_inner);
                if previous_alerts.is_none() {
                    terminal.print_message(&msg!("cli-watch-started"));
                }
                if let Err(error) = print_changes(terminal, previous_alerts.as_deref(), &alerts) {
                    terminal.print_error_text(&error);
                }
                *previous_alerts = Some(alerts);
            }
            Progress::WatchFailed(error) => terminal.print_error_text(&error),
            _ => {}
        };
        let context = CallContext { cancel: interrupt::install_handlers(), on_progress: &on_progress };
        let watch = WatchAlerts { roots: self.root, until_answered: self.until_answered, can_open_alerts: false };
        client.call_with(watch, &context)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Prints the alerts that began or ended. With `--json`, each change prints the present problems on one line.
fn print_changes(terminal: &Terminal, previous: Option<&[Alert]>, current: &[Alert]) -> Result<()> {
    let is_absent = |alerts: &[Alert], alert: &Alert| alerts.iter().all(|other| other.id != alert.id);
    let ended = previous.unwrap_or_default().iter().filter(|alert| alert.is_problem() && is_absent(current, alert));
    let mut lines: Vec<_> = ended
        .map(|alert| format!("{:>4}  {}", alert.id, translate!("cli-watch-ended", path = &alert.condition.run)))
        .collect();
    lines.extend(current.iter().filter(|alert| is_absent(previous.unwrap_or_default(), alert)).map(format_alert));
    if previous.is_none() || !lines.is_empty() {
        let problems: Vec<_> = current.iter().filter(|alert| alert.is_problem()).map(AlertJson::from).collect();
        terminal.print_result(&problems, |_| lines.join("\n"))?;
    }
    Ok(())
}
