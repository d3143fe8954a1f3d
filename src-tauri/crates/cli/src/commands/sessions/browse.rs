//! `longrun sessions`: the list, one conversation, and what is excluded from recall.

use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{
    GetExclusions, ListForgottenSessions, ListSessions, PreviewExclusion, ReadConversation, UpdateExclusions,
};
use longrun_service::types::{ConversationPage, ExclusionChange, ForgottenSession, IndexedSession, RecallExclusions};
use longrun_text::{Result, msg, truncate_text};

use super::progress_bar::call_with_progress_bar;
use super::recall::refresh_index;
use crate::format::Column::Left;
use crate::format::{format_local_time, format_table, get_directory_name};
use crate::locale::translate;
use crate::terminal::{Terminal, require_confirmation};

pub const MAX_TITLE_CHARS: usize = 60;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[arg(long, alias = "projeto")]
    project: Option<String>,
    #[arg(long, short = 'n', default_value_t = 30, value_name = "N")]
    limit: usize,
}

#[derive(clap::Subcommand)]
enum Command {
    Show {
        session: String,
    },
    Forget {
        session: String,
        #[arg(long, short)]
        yes: bool,
    },
    Remember {
        session: String,
    },
    Exclude {
        project: String,
        #[arg(long, short)]
        yes: bool,
    },
    Include {
        project: String,
    },
    Hidden,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let mut is_loss_confirmed =
            matches!(self.command, Some(Command::Forget { yes: true, .. } | Command::Exclude { yes: true, .. }));
        let change = match self.command {
            None => {
                refresh_index(client, terminal)?;
                let mut sessions = client.call(ListSessions { project: self.project })?;
                sessions.truncate(self.limit);
                return terminal.print_result(&sessions, |sessions| format_sessions(sessions));
            }
            Some(Command::Show { session }) => {
                refresh_index(client, terminal)?;
                return terminal.print_result(&client.call(ReadConversation { session })?, format_conversation);
            }
            Some(Command::Hidden) => return print_exclusions(client, terminal, &client.call(GetExclusions {})?),
            Some(Command::Forget { session, .. }) => ExclusionChange::Forget { session },
            Some(Command::Remember { session }) => ExclusionChange::Remember { session },
            Some(Command::Exclude { project, .. }) => ExclusionChange::Exclude { project },
            Some(Command::Include { project }) => ExclusionChange::Include { project },
        };
        if !is_loss_confirmed && terminal.is_interactive() {
            let preview =
                call_with_progress_bar(client, "cli-index-progress", PreviewExclusion { change: change.clone() })?;
            if preview.deleted_log_count > 0 {
                terminal.print_warnings(&[msg!("sessions-only-copy", count = preview.deleted_log_count)]);
                require_confirmation(&translate!("cli-sessions-ask-erase"))?;
                is_loss_confirmed = true;
            }
        }
        let exclusions =
            call_with_progress_bar(client, "cli-index-progress", UpdateExclusions { change, is_loss_confirmed })?;
        print_exclusions(client, terminal, &exclusions)
    }
}

fn format_sessions(sessions: &[IndexedSession]) -> String {
    if sessions.is_empty() {
        return translate!("cli-sessions-empty");
    }
    let build_row = |session: &IndexedSession| {
        [
            format_local_time(session.ended),
            session.agent.to_string(),
            get_directory_name(&session.project),
            session.id.clone(),
            truncate_text(&session.title, MAX_TITLE_CHARS),
        ]
    };
    let columns = [
        Left("cli-column-last-active"),
        Left("cli-column-agent"),
        Left("cli-column-project"),
        Left("cli-column-session"),
        Left("cli-column-title"),
    ];
    format_table(columns, sessions.iter().map(build_row))
}

fn format_conversation(page: &ConversationPage) -> String {
    let mut text = String::new();
    for message in &page.messages {
        text += &format!("── {}  {}\n", message.role, format_local_time(Some(message.time)));
        text.extend(message.parts.iter().map(|part| part.text.as_str()).chain(["\n\n"]));
    }
    text + &page
        .session
        .resume
        .as_ref()
        .map(|command| translate!("cli-sessions-resume", command = command))
        .unwrap_or_default()
}

fn print_exclusions(client: &Client, terminal: &Terminal, exclusions: &RecallExclusions) -> Result<ExitCode> {
    let projects = exclusions
        .excluded_projects
        .iter()
        .map(|project| translate!("cli-sessions-excluded", project = project) + "\n");
    let sessions = client.call(ListForgottenSessions {})?;
    let text: String = projects.chain(sessions.iter().map(format_forgotten_session)).collect();
    terminal.print_result(exclusions, |_| if text.is_empty() { translate!("cli-sessions-none-excluded") } else { text })
}

fn format_forgotten_session(session: &ForgottenSession) -> String {
    let key = if session.is_subagent { "cli-sessions-forgotten-subagent" } else { "cli-sessions-forgotten" };
    let details = session.agent.zip(session.project.as_ref()).map(|(agent, project)| {
        format!(" ({agent}, {}, {})", get_directory_name(project), format_local_time(session.ended))
    });
    format!("{}{}\n", translate!(key, id = &session.id), details.unwrap_or_default())
}
