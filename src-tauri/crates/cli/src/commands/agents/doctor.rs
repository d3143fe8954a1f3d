//! `longrun doctor`.

use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{DiagnoseMachine, RecoverLedger};
use longrun_service::types::{Diagnosis, Health};
use longrun_text::Result;

use crate::format::format_local_time;
use crate::json::DiagnosisJson;
use crate::locale::{translate, translate_message};
use crate::terminal::{Terminal, format_with_remedy};

pub fn diagnose_machine(client: &Client, terminal: &Terminal) -> Result<ExitCode> {
    let diagnoses = client.call(DiagnoseMachine {})?;
    terminal.print_result(&diagnoses.iter().map(DiagnosisJson::from).collect::<Vec<_>>(), |_| {
        format_diagnoses(&diagnoses)
    })?;
    Ok(select_exit_code(&diagnoses))
}

pub fn format_diagnoses(diagnoses: &[Diagnosis]) -> String {
    let title_width =
        diagnoses.iter().map(|diagnosis| translate_message(&diagnosis.title).chars().count()).max().unwrap_or(0);
    diagnoses.iter().map(|diagnosis| format_diagnosis(diagnosis, title_width)).collect()
}

pub fn select_exit_code(diagnoses: &[Diagnosis]) -> ExitCode {
    let is_broken = diagnoses.iter().any(|diagnosis| diagnosis.health == Health::Broken);
    if is_broken { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

pub fn recover_ledger(client: &Client, terminal: &Terminal) -> Result<ExitCode> {
    terminal.print_result(&client.call(RecoverLedger {})?, |recovery| {
        let path = &recovery.damaged_path;
        match recovery.backup_time {
            Some(time) => translate!("ledger-recovered", time = format_local_time(Some(time)), path = path),
            None => translate!("ledger-recovered-empty", path = path),
        }
    })
}

fn format_diagnosis(diagnosis: &Diagnosis, title_width: usize) -> String {
    let (label, text) = match diagnosis.health {
        Health::Good => (translate!("cli-doctor-good"), translate_message(&diagnosis.message)),
        Health::Limited => (translate!("cli-doctor-limited"), format_with_remedy(&diagnosis.message, "\n→ ")),
        Health::Broken => (translate!("cli-doctor-broken"), format_with_remedy(&diagnosis.message, "\n→ ")),
    };
    let heading = format!("{label:5}  {:title_width$}  ", translate_message(&diagnosis.title));
    let line_break = format!("\n{:1$}", "", heading.chars().count());
    format!("{heading}{}\n", text.replace('\n', &line_break))
}
