//! `longrun alerts`.

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{GetWatchSettings, ListAlerts, PerformAlertAction, UpdateWatchSettings};
use longrun_service::types::{Alert, AlertAction, AlertId, WatchSettings, build_notice};
use longrun_text::{Message, Result, msg};

use crate::format::format_local_time;
use crate::json::AlertJson;
use crate::locale::{get_lang, translate, translate_message};
use crate::terminal::Terminal;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[arg(long, default_value_t = 20)]
    limit: u32,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    Resume {
        id: AlertId,
    },
    Restore {
        id: AlertId,
    },
    Dismiss {
        id: AlertId,
    },
    Settings {
        #[arg(long, value_name = "on|off", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
        desktop: Option<bool>,
        #[arg(long, value_name = "DIR")]
        add_root: Vec<PathBuf>,
        #[arg(long, value_name = "DIR")]
        remove_root: Vec<PathBuf>,
    },
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let perform_action = |alert, action| {
            let outcome = client.call(PerformAlertAction { alert, action })?;
            terminal
                .print_result(&serde_json::json!({ "outcome": outcome.to_string() }), |_| translate_message(&outcome))
        };
        match self.command {
            None => print_alerts(terminal, &client.call(ListAlerts { limit: self.limit })?, &msg!("cli-alerts-empty")),
            Some(Command::Resume { id }) => perform_action(id, AlertAction::Resume),
            Some(Command::Restore { id }) => perform_action(id, AlertAction::Restore),
            Some(Command::Dismiss { id }) => perform_action(id, AlertAction::Dismiss),
            Some(Command::Settings { desktop, add_root, remove_root }) => {
                let settings = if desktop.is_none() && add_root.is_empty() && remove_root.is_empty() {
                    client.call(GetWatchSettings {})?
                } else {
                    client.call(UpdateWatchSettings { desktop, added_roots: add_root, removed_roots: remove_root })?
                };
                terminal.print_result(&settings, format_settings)
            }
        }
    }
}

fn format_settings(settings: &WatchSettings) -> String {
    let desktop =
        if settings.desktop { translate!("cli-alerts-desktop-on") } else { translate!("cli-alerts-desktop-off") };
    let roots = settings.roots.iter().map(|root| translate!("cli-alerts-root", path = root));
    [desktop].into_iter().chain(roots).collect::<Vec<_>>().join("\n")
}

pub(super) fn print_alerts(terminal: &Terminal, alerts: &[Alert], empty_message: &Message) -> Result<ExitCode> {
    terminal.print_result(&alerts.iter().map(AlertJson::from).collect::<Vec<_>>(), |_| match alerts {
        [] => translate_message(empty_message),
        alerts => alerts.iter().map(format_alert).collect::<Vec<_>>().join("\n"),
    })
}

pub(super) fn format_alert(alert: &Alert) -> String {
    let notice = build_notice(alert, get_lang()).truncate(usize::MAX, usize::MAX);
    let time = format_local_time(Some(alert.condition.since));
    let heading = format!("{:>4}  {time}  {}", alert.id, notice.title);
    if alert.ended_at.is_some() {
        return format!("{heading} {}", translate!("cli-alerts-ended"));
    }
    let run = notice.run.display().to_string();
    let lines =
        [run.as_str()].into_iter().chain(notice.body.lines().filter(|line| *line != run)).chain(notice.hint.lines());
    lines.fold(heading, |text, line| format!("{text}\n      {line}"))
}
