//! Writing, grading and previewing goals.
//!
//! The caller holds a [`Draft`], and each operation that changes one returns the whole of it. A stored draft can hold
//! held-out tests, so only the user reads one.

use std::path::PathBuf;

use crate::api::Progress;
use crate::api::types::*;
use crate::goal_tools;
use crate::settings::resolve_language;
use crate::wizard;

declare_operations! {
    Goals, call;

    /// Creates a run directory from the templates, and returns its path.
    CreateBlankRun { project: PathBuf, slug: String, lang: Lang } -> PathBuf
    where Anyone => match call.open_service() {
        Ok(service) => Draft::create_run(service, &project, &slug, lang),
        // An agent's sandbox hides the ledger, and the directory itself needs none.
        Err(_) => longrun_runner::templates::create_run_directory(&project, &slug, lang, jiff::ZonedDateTime::now().date()),
    };

    /// Creates a run that fixes the bug in `report`. An empty `slug` is derived from the report. Without
    /// `test_command`, a project in which none is detected gets a placeholder, for the window's wizard to fill in.
    CreateBugRun { project: PathBuf, slug: String, lang: Lang, report: String, test_command: Option<String> } -> Run
    where User => Draft::create_bug_run(call.open_service()?, &project, slug, lang, &report, test_command);

    /// Grades a run directory's goal, or a goal file by any name, without running anything.
    ScoreGoal { path: PathBuf } -> Score
    where Anyone => {
        // A rehearsal's level is in the ledger, which scoring never creates.
        let has_ledger = call.get_dirs().is_ok_and(|dirs| dirs.data.join(longrun_store::LEDGER_FILE_NAME).exists());
        goal_tools::score_saved_goal(has_ledger.then(|| call.open_service().ok()).flatten(), &path)
    };

    ImproveGoal { path: PathBuf, steps: ImprovementSteps } -> GradedGoal
    where User => goal_tools::improve_goal(
        call.open_service()?,
        &path,
        steps,
        &|progress| call.emit_progress(Progress::Rehearsal(progress)),
        &|finding, fix| call.emit_progress(Progress::FindingFixed { finding, fix }),
        call.get_cancel(),
    );

    /// Has an agent propose criteria, or with `tests` write failing tests, and stores them in the run's draft.
    RequestProposal { run: RunRef, agent: Option<AgentId>, tests: bool } -> GoalProposal
    where User, route Project => call.with_run(run, |service, run| {
        goal_tools::request_proposal(service, run, agent, tests, call.get_cancel())
    });

    /// Writes the stored proposal into the goal. Unless it is empty, `held_out` names the tests to hold out.
    AcceptProposal { run: RunRef, held_out: Vec<String> } -> Score
    where User, route Project => {
        call.with_run(run, |service, run| goal_tools::accept_proposal(service, run, &held_out))
    };

    /// Writes the project's own suite and its frozen tests into a run's goal.
    AddLocks { run: RunRef } -> ()
    where User, route Project => call.with_run(run, |service, run| goal_tools::add_locks(service, run, call.get_cancel()));

    SurveyProject { project: PathBuf } -> ProjectInfo
    where Anyone => wizard::detect_project(&project);

    ListStartOptions {} -> WizardStartOptions
    where User => wizard::list_start_options(call.open_service()?);

    OpenProjectDraft { project: PathBuf, lang: Option<Lang> } -> Draft
    where User => {
        let service = call.open_service()?;
        Draft::for_project(service, &project, resolve_language(service, lang)?)
    };

    OpenRunDraft { run_directory: PathBuf } -> Draft
    where User => Draft::for_run(call.open_service()?, &run_directory);

    AssessGoal { document: GoalDocument } -> GoalAssessment
    where Anyone => document.assess();

    /// Returns why the goal is likely to need the network.
    InferNetworkNeed { document: GoalDocument } -> Option<Message>
    where Anyone => Ok(wizard::infer_network_need(&document.parse_goal()?));

    PreviewDraft { draft: Draft } -> DraftPreview
    where Anyone => draft.build_preview();

    FindMissingLocks { draft: Draft } -> Locks
    where Anyone => draft.find_missing_locks(&wizard::detect_project(&draft.project)?);

    /// Adds the result of `FindMissingLocks`, after running its regression check in a scratch copy.
    AddDraftLocks { draft: Draft } -> Draft
    where User => update_draft(draft, |draft| draft.add_missing_locks(call.open_service()?, call.get_cancel()));

    EditDraft { draft: Draft, edit: DraftEdit } -> Draft
    where Anyone => update_draft(draft, |draft| draft.apply_edit(edit));

    StoreDraft { draft: Draft } -> ()
    where User => draft.store_draft(call.open_service()?);

    DiscardDraft { draft: Draft } -> ()
    where User => draft.discard(call.open_service()?);

    /// Writes the goal, in a new run directory if the draft has none.
    SaveDraft { draft: Draft } -> Run
    where User => draft.save_as_run(call.open_service()?);

    CountTests { draft: Draft, command: String } -> u32
    where User => draft.count_tests(call.open_service()?, &command, call.get_cancel());

    RehearseDraft { draft: Draft } -> Draft
    where User => update_draft(draft, |draft| {
        let on_progress = |progress| call.emit_progress(Progress::Rehearsal(progress));
        draft.rehearse(call.open_service()?, &on_progress, call.get_cancel()).map(drop)
    });

    SuggestCriteria { draft: Draft } -> Draft
    where User => update_draft(draft, |draft| draft.suggest_criteria(call.open_service()?, call.get_cancel()));

    WriteTests { draft: Draft } -> Draft
    where User => update_draft(draft, |draft| draft.write_tests(call.open_service()?, call.get_cancel()));

    /// Returns what starting the run with `options` would do. Nothing is executed.
    GetStartPreview { run: RunRef, options: Options } -> StartPreview
    where Anyone, route Custom => call.with_run(run, |service, run| wizard::build_start_preview(service, run, options));

    /// Starts the agent with no prompt, to learn its account and protections: in the project only with `in_project`.
    CheckAgentReadiness { run: RunRef, options: Options, in_project: bool } -> Readiness
    where User, route Action => {
        call.with_run(run, |service, run| wizard::check_agent_readiness(service, run, options, in_project))
    };
}

fn update_draft(mut draft: Draft, update: impl FnOnce(&mut Draft) -> super::Result<()>) -> super::Result<Draft> {
    update(&mut draft)?;
    Ok(draft)
}
