//! Operations on a saved goal that take several steps of the wizard: rehearsing and fixing, and an agent's proposal.

use std::path::Path;

use longrun_goal::{FormRow, Score};
use longrun_host::{Cancel, fs};
use longrun_model::{AgentId, Run};
use longrun_text::{Error, Message, Result, msg};
use serde::{Deserialize, Serialize};

use crate::rehearsal::{Rehearsal, RehearsalProgress};
use crate::wizard::{Draft, DraftEdit, GoalDocument, GoalFile, WrittenTests};
use crate::{Service, proving};

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct ImprovementSteps {
    pub add_locks: bool,
    pub rehearse: bool,
    /// Apply the fix of each finding, then rehearse again.
    pub fix_findings: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct GradedGoal {
    pub score: Score,
    pub rehearsal: Option<Rehearsal>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct GoalProposal {
    pub criteria: Vec<FormRow>,
    pub tests: Option<WrittenTests>,
    /// The score of the goal with `criteria` added.
    pub score: Score,
}

/// Scores a run directory's goal or a goal file. Without a `service`, as in an agent's sandbox, only its text counts.
pub fn score_saved_goal(service: Option<&Service>, path: &Path) -> Result<Score> {
    let mut document = GoalDocument::from_file(GoalFile::open(path)?);
    if let Some((service, directory)) = service.zip(dunce::canonicalize(path).ok())
        && let Some(run) = service.ledger.find_run(&directory)?
        && let Ok(checks) = proving::list_held_out_checks(service, &run)
    {
        document.held_out_checks = checks.into_iter().map(|check| check.check).collect();
    }
    document.compute_score()
}

/// Performs `steps` on a run directory's goal or on a goal file, and writes the changed text back.
pub fn improve_goal(
    service: &Service,
    path: &Path,
    steps: ImprovementSteps,
    on_progress: &(dyn Fn(RehearsalProgress) + Sync),
    on_fix: &dyn Fn(Message, Message),
    cancel: &Cancel,
) -> Result<GradedGoal> {
    let file = GoalFile::open(path)?;
    let goal_path = file.path.clone();
    let original_text = file.text.clone();
    let mut draft = Draft::from_saved_goal(service, path).or_else(|_| Draft::from_goal_file(file, Path::new(".")))?;
    if steps.add_locks {
        draft.add_missing_locks(service, cancel)?;
    }
    if steps.rehearse {
        let findings = draft.rehearse(service, on_progress, cancel)?.findings;
        if steps.fix_findings && !findings.is_empty() {
            for finding in findings {
                on_fix(finding.message, finding.fix_label);
                draft.apply_edit(DraftEdit::ApplyFix { fix: finding.fix })?;
            }
            draft.rehearse(service, on_progress, cancel)?;
        }
    }
    let text = draft.document.to_text();
    if draft.run_directory.is_some() {
        draft.write_run(service)?;
    } else if text != original_text {
        fs::write(&goal_path, text)?;
    }
    Ok(GradedGoal { score: draft.document.compute_score()?, rehearsal: draft.rehearsal })
}

pub fn add_locks(service: &Service, run: &Run, cancel: &Cancel) -> Result<()> {
    let mut draft = Draft::from_saved_goal(service, &run.directory)?;
    draft.add_missing_locks(service, cancel)?;
    draft.write_run(service).map(drop)
}

/// `agent` is used for this request only. The goal is not changed.
pub fn request_proposal(
    service: &Service,
    run: &Run,
    agent: Option<AgentId>,
    tests: bool,
    cancel: &Cancel,
) -> Result<GoalProposal> {
    let mut draft = load_goal_with_proposal(service, run)?;
    let run_agent = draft.options.agent.clone();
    draft.options.agent = agent.map(Into::into).or(run_agent.clone());
    if tests {
        draft.write_tests(service, cancel)?;
    } else {
        draft.suggest_criteria(service, cancel)?;
    }
    draft.options.agent = run_agent;
    draft.store_draft(service)?;

    let criteria = draft.suggested_criteria.clone();
    criteria.iter().for_each(|row| draft.add_row(row.clone()));
    Ok(GoalProposal { criteria, score: draft.document.compute_score()?, tests: draft.written_tests })
}

pub fn accept_proposal(service: &Service, run: &Run, held_out_paths: &[String]) -> Result<Score> {
    let mut draft = load_goal_with_proposal(service, run)?;
    if draft.suggested_criteria.is_empty() && draft.written_tests.is_none() {
        return Err(Error::input(msg!("wizard-nothing-to-accept")));
    }
    std::mem::take(&mut draft.suggested_criteria).into_iter().for_each(|row| draft.add_row(row));
    let tests = draft.written_tests.as_mut().map(|written| written.tests.as_mut_slice()).unwrap_or_default();
    if let Some(unknown_path) = held_out_paths.iter().find(|path| tests.iter().all(|test| test.path != **path)) {
        return Err(Error::input(msg!("wizard-unknown-test", path = unknown_path)));
    }
    if !held_out_paths.is_empty() {
        tests.iter_mut().for_each(|test| test.held_out = held_out_paths.contains(&test.path));
    }
    if !tests.is_empty() {
        draft.apply_edit(DraftEdit::AcceptTests)?;
    }
    draft.save_as_run(service)?;
    draft.document.compute_score()
}

/// Takes the goal from disk and not from the stored draft: the user may have edited it after reading the proposal.
fn load_goal_with_proposal(service: &Service, run: &Run) -> Result<Draft> {
    let Draft { suggested_criteria, written_tests, .. } = Draft::for_run(service, &run.directory)?;
    Ok(Draft { suggested_criteria, written_tests, ..Draft::from_saved_goal(service, &run.directory)? })
}
