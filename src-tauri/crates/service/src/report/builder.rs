//! [`Report`], and its assembly from the ledger.

use longrun_goal::Goal;
use longrun_host::fs;
use longrun_model::summary::{ReportFigure, list_figures};
use longrun_model::{Event, Gate, GateId, QueuedTask, Review, ReviewRegister, Run, RunStatus};
use longrun_runner::task_files;
use longrun_sessions::redact_secrets;
use longrun_text::{Lang, Message, Result};
use serde::{Deserialize, Serialize};

use super::advice::{NextStep, list_notes, select_next_step, summarize_status};
use super::charts::{ReportChart, render_charts};
use super::criteria::{Evidence, ReportCriterion};
use super::cycles::ReportCycle;
use super::proof::{ReportProof, describe_proof};
use super::spending::{ReportSpending, describe_spending};
use crate::Service;
use crate::delivery::is_applied;

#[derive(Debug, Clone, Serialize, Deserialize, specta::Type)]
pub struct Report {
    pub status: RunStatus,
    pub state: Message,
    pub summary: Message,
    pub proof: ReportProof,
    pub next: NextStep,
    /// The text of each open gate.
    pub questions: Vec<String>,
    pub figures: Vec<ReportFigure>,
    pub spending: ReportSpending,
    pub criteria: Vec<ReportCriterion>,
    /// The agent's latest non-empty final message.
    pub claim: String,
    /// Reverts, changes outside the allowed paths, gate answers and the workspace's location.
    pub notes: Vec<Message>,
    pub cycles: Vec<ReportCycle>,
    pub charts: Vec<ReportChart>,
    pub tasks: Vec<QueuedTask>,
    pub register: ReviewRegister,
    pub reviews: Vec<Review>,
}

/// `lang` applies to the charts, the figures, the spending and the questions. All other text is returned as [`Message`] values.
pub fn build_report(service: &Service, run: &Run, lang: Lang) -> Result<Report> {
    let ledger = &service.ledger;
    let status = service.get_status(run);
    let cycles = ledger.list_cycles(run.id, 0)?;
    let gates = ledger.list_gates(run.id)?;
    let reviews = ledger.list_reviews(run.id)?;
    let workspace = service.ledger.find_workspace(run.id)?;
    let criteria = match ledger.find_effective_config(run.id)? {
        Some(config) => config.criteria,
        None => Goal::parse(&fs::read_text(&run.directory.join("goal.md"))?).criteria,
    };
    let latest_results = service.get_latest_results(run)?;
    let evidence = Evidence {
        state: status.state_record.state,
        latest_results: &latest_results,
        gates: &gates,
        latest_review: reviews.last(),
    };
    let open_gates: Vec<_> = gates.iter().filter(|gate| gate.answer.is_none()).collect();
    let final_message = cycles.iter().rev().map(|cycle| cycle.final_message.trim()).find(|text| !text.is_empty());
    let overwrite_notes = ledger.list_overwrite_events(run.id)?.into_iter().filter_map(|entry| match entry.event {
        Event::UserEditsOverwritten { message } => Some(message),
        _ => None,
    });
    Ok(Report {
        state: status.state_record.state.describe(),
        summary: summarize_status(&status),
        proof: describe_proof(service, run)?,
        next: select_next_step(&status, open_gates.first().copied(), is_applied(service, run)?),
        questions: open_gates.iter().map(|gate| redact_secrets(&gate.subject.format_text(lang)).into_owned()).collect(),
        figures: list_figures(&status.totals, lang),
        spending: describe_spending(&status.totals, &cycles, lang),
        criteria: evidence.assess_criteria(&criteria),
        claim: redact_secrets(final_message.unwrap_or_default()).into_owned(),
        notes: overwrite_notes
            .chain(list_notes(&cycles, &gates, &list_unused_approvals(service, run, &gates)?, workspace.as_ref()))
            .collect(),
        cycles: cycles.iter().map(|cycle| ReportCycle::from_cycle(cycle, lang)).collect(),
        charts: render_charts(&cycles, &criteria, lang)?,
        tasks: task_files::list_tasks(service, run)?,
        register: ledger.get_review_register(run.id)?,
        reviews,
        status,
    })
}

/// Replaces what a host's `report` could misuse: the ids, the paths, the commands to copy, and markup other than shapes.
pub fn localize_report(service: &Service, run: &Run, mut report: Report) -> Result<Report> {
    let status = service.get_status(run);
    let open_gate = service.ledger.list_open_gates()?.into_iter().find(|gate| gate.run == run.id);
    report.charts.retain(ReportChart::has_only_shapes);
    report.proof.localize_commands(run);
    if let Some(host) = status.host.as_ref().filter(|_| !report.proof.evidence.is_empty()) {
        report.proof.evidence.push(longrun_text::msg!("remote-proved-on", host = &host.name));
    }
    let next = select_next_step(&status, open_gate.as_ref(), is_applied(service, run)?);
    Ok(Report {
        state: status.state_record.state.describe(),
        summary: summarize_status(&status),
        next,
        status,
        ..report
    })
}

/// Lists the gates whose approved command has not run: the answer is undelivered, or its permit is unused.
fn list_unused_approvals(service: &Service, run: &Run, gates: &[Gate]) -> Result<Vec<GateId>> {
    let undelivered_gates = service.ledger.list_pending_gates(run.id)?;
    let mut permits = service.ledger.list_permits(run.id)?;
    let mut unused_ids = Vec::new();
    // Permits are consumed oldest first, so those that remain belong to the newest gates.
    for (gate, permit) in gates.iter().rev().filter_map(|gate| Some((gate, gate.get_permit()?))) {
        if undelivered_gates.contains(gate) {
            unused_ids.push(gate.id);
        } else if let Some(index) = permits.iter().position(|unused| *unused == permit && !unused.is_reusable) {
            permits.remove(index);
            unused_ids.push(gate.id);
        }
    }
    Ok(unused_ids)
}
