//! Commands that start, control and show runs.

pub mod flags;
pub mod foreground;
pub mod gates;
mod lineup;
mod review;
pub mod settings;
pub mod status;
mod tasks;

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{
    AdoptSession, AskQuestion, PauseRun, ResumeRun, SendNote, StartRun, StopRun, UpdateOptions,
};
use longrun_service::types::{Choice, Consent, DefaultRun, GateId, Options, RunLookup, StartParameters};
use longrun_text::Result;

use self::flags::Flags;
use self::status::print_status;
use crate::run_argument::{require_operand, select_run};
use crate::terminal::Terminal;
use crate::{exit_code, interrupt};

#[derive(clap::Subcommand)]
pub enum Command {
    Run {
        run: Option<PathBuf>,
        #[arg(long)]
        no_wait: bool,
        #[arg(long)]
        detach: bool,
        #[arg(long, value_name = "SESSION")]
        adopt: Option<String>,
        #[command(flatten)]
        flags: Box<Flags>,
    },
    Status {
        run: Option<PathBuf>,
    },
    Pause {
        run: Option<PathBuf>,
    },
    Resume {
        run: Option<PathBuf>,
    },
    Stop {
        run: Option<PathBuf>,
    },
    Set {
        run: Option<PathBuf>,
        #[command(flatten)]
        flags: Box<Flags>,
    },
    #[command(override_usage = "longrun note [OPTIONS] [RUN] <TEXT>")]
    Note {
        run: Option<PathBuf>,
        text: Option<String>,
    },
    #[command(override_usage = "longrun ask [OPTIONS] [RUN] <QUESTION>")]
    Ask {
        run: Option<PathBuf>,
        question: Option<String>,
    },
    Gates,
    Approve {
        id: GateId,
        #[arg(long)]
        always: bool,
        #[command(flatten)]
        answer: gates::AnswerFlags,
    },
    Deny {
        id: GateId,
        #[command(flatten)]
        answer: gates::AnswerFlags,
    },
    Answer {
        id: GateId,
        #[arg(allow_hyphen_values = true)]
        text: String,
        #[arg(long)]
        resume: bool,
    },
    #[command(subcommand)]
    Task(tasks::TaskCommand),
    #[command(subcommand)]
    Lineup(lineup::LineupCommand),
    Review(review::Args),
    Settings(settings::Args),
}

impl Command {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let select = |run, default| select_run(client, terminal, run, default);
        match self {
            Self::Run { run, no_wait, detach, adopt, flags } => {
                let run = select(run, DefaultRun::Unfinished)?;
                let options = Options::from(*flags);
                if let Some(session) = adopt {
                    client.call(AdoptSession { run: run.clone(), session, every_ms: options.every_ms })?;
                }
                if !no_wait {
                    settings::ask_about_missing_sandbox(client, terminal, &run, &options)?;
                }
                let start = StartParameters { options, no_wait, consent: Consent::Implied };
                if detach {
                    return status::print_detached_status(client, terminal, &client.call(StartRun { run, start })?);
                }
                let status = foreground::execute_run(client, terminal, run, start)?;
                let code = exit_code::from_final_status(&status);
                status::print_lookup(client, terminal, &RunLookup::Registered(Box::new(status))).map(|_| code)
            }
            Self::Status { run: None } => status::list_runs(client, terminal),
            Self::Status { run } => status::show_run(client, terminal, select(run, DefaultRun::Only)?),
            Self::Pause { run } => {
                print_status(terminal, &client.call(PauseRun { run: select(run, DefaultRun::Live)? })?)
            }
            Self::Resume { run } => {
                let run = select(run, DefaultRun::Live)?;
                print_status(terminal, &client.call(ResumeRun { run, consent: Consent::Implied })?)
            }
            Self::Stop { run } => {
                print_status(terminal, &client.call(StopRun { run: select(run, DefaultRun::Live)? })?)
            }
            Self::Set { run, flags } => {
                let run = select(run, DefaultRun::Unfinished)?;
                let options = Options::from(*flags);
                terminal.print_result(&client.call(UpdateOptions { run, options })?, status::format_caps)
            }
            Self::Note { mut run, text } => {
                let text = require_operand(client, &mut run, text, "<TEXT>")?;
                let run = select(run, DefaultRun::Live)?;
                client.call(SendNote { run: run.clone(), text: text.clone() })?;
                status::print_note_receipt(client, terminal, run, &text)
            }
            Self::Ask { mut run, question } => {
                let question = require_operand(client, &mut run, question, "<QUESTION>")?;
                let run = select(run, DefaultRun::Started)?;
                let answer = client.call_with(AskQuestion { run, question }, &interrupt::create_context())?;
                terminal.print_result(&answer, String::clone)
            }
            Self::Gates => gates::list_gates(client, terminal),
            Self::Approve { id, always: true, answer } => answer.send_answer(client, terminal, id, Choice::Always),
            Self::Approve { id, answer, .. } => answer.send_answer(client, terminal, id, Choice::Approve),
            Self::Deny { id, answer } => answer.send_answer(client, terminal, id, Choice::Deny),
            Self::Answer { id, text, resume } => {
                gates::AnswerFlags { note: Some(text), resume }.send_answer(client, terminal, id, Choice::Reply)
            }
            Self::Task(command) => command.execute(client, terminal),
            Self::Lineup(command) => command.execute(client, terminal),
            Self::Review(args) => args.execute(client, terminal),
            Self::Settings(args) => args.execute(client, terminal),
        }
    }
}
