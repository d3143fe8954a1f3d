//! `longrun setup`: shows the change, asks for confirmation at a terminal, and applies it.

use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{ApplySetup, GetSetupStatus, PreviewSetup};
use longrun_service::types::{AgentId, SetupChange, SetupPlan, SetupRequest};
use longrun_text::Result;

use crate::commands::create_native_agent_parser;
use crate::locale::{translate, translate_message};
use crate::terminal::{Terminal, prompt_confirmation, require_confirmation};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long)]
    undo: bool,
    #[arg(long, conflicts_with = "undo")]
    mcp: bool,
    #[arg(long, value_parser = create_native_agent_parser(), ignore_case = true)]
    agent: Option<AgentId>,
    #[arg(long)]
    dry_run: bool,
    #[arg(long, short)]
    yes: bool,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let prompts_user = terminal.is_interactive() && !(self.yes || self.dry_run);
        let mut request = SetupRequest { undo: self.undo, mcp: self.mcp, only: self.agent };
        let offers_mcp = !self.undo && !self.mcp && !client.call(GetSetupStatus {})?.iter().any(|status| status.mcp);
        if offers_mcp && prompts_user {
            request.mcp = prompt_confirmation(&translate!("cli-setup-ask-mcp"))?;
        }

        let plan = client.call(PreviewSetup { request: request.clone() })?;
        if self.dry_run || plan.changes.is_empty() {
            return terminal.print_result(&plan, |plan| format_changes(plan) + &format_notes(plan));
        }
        if !terminal.json {
            terminal.print_result(&plan, format_changes)?;
        }
        if prompts_user {
            require_confirmation(&translate!("cli-setup-ask"))?;
        }
        terminal.print_result(&client.call(ApplySetup { request })?, |applied| {
            let summary = translate!("cli-setup-changed", count = applied.changes.len());
            let undo_hint = if self.undo { String::new() } else { format!(" {}", translate!("cli-setup-next-undo")) };
            let mcp_hint = if offers_mcp && !prompts_user { translate!("cli-setup-next-mcp") } else { String::new() };
            format!("\n{summary}{undo_hint}\n{}{mcp_hint}", format_notes(applied))
        })
    }
}

fn format_changes(plan: &SetupPlan) -> String {
    if plan.changes.is_empty() && plan.manual_changes.is_empty() {
        return translate!("cli-setup-unchanged") + "\n";
    }
    let format_change = |change: &SetupChange, label: &str| {
        let purposes: Vec<_> = change.purposes.iter().map(translate_message).collect();
        format!("{}{label}: {}\n{}\n", change.path.display(), purposes.join("; "), change.diff)
    };
    let manual_blocks = plan
        .manual_changes
        .iter()
        .map(|change| format_change(change, &format!(" {}", translate!("cli-setup-read-only"))));
    plan.changes.iter().map(|change| format_change(change, "")).chain(manual_blocks).collect()
}

fn format_notes(plan: &SetupPlan) -> String {
    plan.notes.iter().map(|note| translate_message(note) + "\n").collect()
}
