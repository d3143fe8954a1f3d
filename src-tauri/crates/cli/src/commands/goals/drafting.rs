//! `longrun draft`.

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{AcceptProposal, RequestProposal};
use longrun_service::types::{AgentId, DefaultRun, GoalProposal};
use longrun_text::Result;

use super::format::{format_score, format_written_tests};
use crate::commands::create_agent_parser;
use crate::interrupt;
use crate::json::ScoreJson;
use crate::locale::translate;
use crate::run_argument::{insert_selected_run, select_run};
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    run: Option<PathBuf>,
    #[arg(long, value_parser = create_agent_parser())]
    agent: Option<AgentId>,
    #[arg(long)]
    tests: bool,
    #[arg(long, conflicts_with_all = ["tests", "agent"])]
    accept: bool,
    #[arg(long, value_name = "FILE", requires = "accept")]
    hold_out: Vec<String>,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let run = select_run(client, terminal, self.run, DefaultRun::Unfinished)?;
        if self.accept {
            let score = client.call(AcceptProposal { run, held_out: self.hold_out })?;
            return terminal.print_result(&ScoreJson::new(&score, None), |_| format_score(&score));
        }
        let request = RequestProposal { run, agent: self.agent, tests: self.tests };
        let GoalProposal { criteria, tests, score } = client.call_with(request, &interrupt::create_context())?;
        let json =
            serde_json::json!({ "suggested": criteria, "written": tests, "score": ScoreJson::new(&score, None) });
        terminal.print_result(&json, |_| {
            let score_text = (!criteria.is_empty()).then(|| format_score(&score) + "\n\n");
            let proposal: String = tests.iter().map(format_written_tests).chain(score_text).collect();
            proposal + &insert_selected_run(&translate!("cli-draft-next"))
        })
    }
}
