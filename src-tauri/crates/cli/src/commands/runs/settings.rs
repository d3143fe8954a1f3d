//! `settings`.

use std::io::IsTerminal;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{FindSandboxFailure, GetSettings, SetSettings};
use longrun_service::types::{Options, RunRef, Settings};
use longrun_text::{Lang, Result};

use super::flags::parse_duration_ms;
use crate::format::{format_columns, format_option_duration};
use crate::locale::translate;
use crate::terminal::{Terminal, prompt_confirmation};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_parser = ["system", "en", "pt", "es"])]
    lang: Option<String>,
    #[arg(long, value_name = "TIME", value_parser = parse_duration_ms)]
    gate_hold: Option<u64>,
    #[arg(long, value_name = "N")]
    agent_tasks: Option<u32>,
    #[arg(long, value_name = "true|false")]
    unsandboxed_checks: Option<bool>,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let stored = client.call(GetSettings {})?;
        let settings = Settings {
            lang: self.lang.map_or(stored.lang, |tag| Lang::from_tag(&tag)),
            gate_hold_ms: self.gate_hold.unwrap_or(stored.gate_hold_ms),
            agent_tasks: self.agent_tasks.unwrap_or(stored.agent_tasks),
            unsandboxed_checks: self.unsandboxed_checks.unwrap_or(stored.unsandboxed_checks),
        };
        if settings != stored {
            client.call(SetSettings { settings: settings.clone() })?;
        }
        terminal.print_result(&settings, |settings| {
            // Each name is that of the flag which changes the setting.
            format_columns([
                ["lang".into(), settings.lang.map_or("system", Lang::code).into()],
                ["gate-hold".into(), format_option_duration(settings.gate_hold_ms)],
                ["agent-tasks".into(), settings.agent_tasks.to_string()],
                ["unsandboxed-checks".into(), settings.unsandboxed_checks.to_string()],
            ])
        })
    }
}

/// In a terminal, asks once whether checks may run without the sandbox that this system lacks, and stores a yes.
pub fn ask_about_missing_sandbox(client: &Client, terminal: &Terminal, run: &RunRef, options: &Options) -> Result<()> {
    if !(std::io::stdin().is_terminal() && std::io::stderr().is_terminal()) {
        return Ok(());
    }
    // The start reports any error itself.
    let Ok(Some(failure)) = client.call(FindSandboxFailure { run: run.clone(), options: options.clone() }) else {
        return Ok(());
    };
    terminal.print_message(&failure);
    if prompt_confirmation(&translate!("sandbox-accept-question"))? {
        client.call(SetSettings { settings: Settings { unsandboxed_checks: true, ..client.call(GetSettings {})? } })?;
    }
    Ok(())
}
