//! `longrun verify`.

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::VerifyRun;
use longrun_service::types::{CanaryOutcome, CheckResult, DefaultRun, Verdict, Verification, strip_ansi};
use longrun_text::{Message, Result};

use crate::interrupt;
use crate::locale::{translate, translate_message};
use crate::run_argument::select_run;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    run: Option<PathBuf>,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let run = select_run(client, terminal, self.run, DefaultRun::Started)?;
        let verification = client.call_with(VerifyRun { run }, &interrupt::create_context())?;
        terminal.print_result(&verification, format_verification)?;
        Ok(if verification.passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn format_verification(Verification { passed, proof, limitations }: &Verification) -> String {
    let format_line = |key: &str, message: &Message| translate!(key, text = message.clone()) + "\n";
    let mut text: String = proof.results.iter().map(format_result).collect();
    text.extend(proof.list_evidence_messages().iter().map(|message| format_line("cli-verify-evidence", message)));
    let canaries = proof.canaries.iter().filter(|canary| canary.outcome != CanaryOutcome::Missed);
    text.extend(canaries.map(|canary| format_line("cli-verify-canary", &canary.message)));
    if proof.held_out.passed > 0 {
        text.extend([&translate!("cli-verify-held-out", count = proof.held_out.passed), "\n"]);
    }
    text.extend(proof.in_place_reason.iter().chain(limitations).map(|note| format_line("cli-verify-note", note)));
    text.extend(proof.failures.iter().map(|failure| format_line("cli-verify-failure", failure)));
    text + &if *passed { translate!("cli-verify-passed") } else { translate!("cli-verify-failed") }
}

fn format_result(result: &CheckResult) -> String {
    let details = match result.verdict {
        Verdict::Pass => String::new(),
        Verdict::Partial => format!("  {}\n", translate!("cli-verify-undecided", parts = result.undecided.join("; "))),
        Verdict::Fail => {
            let reasons: Vec<String> = result.reasons.iter().map(translate_message).collect();
            format!("  {}\n{}", reasons.join(" "), indent_output(&result.tail))
        }
    };
    format!("{}\n{details}", translate_message(&result.describe()))
}

pub fn indent_output(output: &str) -> String {
    strip_ansi(output).lines().map(|line| format!("    {line}\n")).collect()
}
