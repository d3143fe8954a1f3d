//! Starting, controlling and reading runs, and answering their gates.

use std::path::PathBuf;

use crate::api::Progress;
use crate::api::types::*;
use crate::{control, demo, foreground, locate, review, run_names, settings, views};

declare_operations! {
    Runs, call;

    /// Looks a run up. It writes nothing, even for a run directory that the ledger does not know.
    GetRunStatus { run: RunRef } -> RunLookup
    where Anyone, route Custom => locate::look_up_run(call.open_service()?, &run);

    /// Selects the run that `name` means in `working_directory`: a path, a short name, or else `default`.
    ResolveRunName { working_directory: PathBuf, name: Option<PathBuf>, default: DefaultRun } -> NamedRun
    where Anyone => run_names::select_run(|| call.open_service(), &working_directory, name, default);

    HasRunNamed { working_directory: PathBuf, argument: PathBuf } -> bool
    where Anyone => run_names::is_run_name(call.open_service()?, &working_directory, &argument);

    /// Lists the runs that have a short name in `working_directory`.
    ListNamedRuns { working_directory: PathBuf } -> Vec<NamedRun>
    where Anyone => run_names::list_named_runs(call.open_service()?, &working_directory);

    /// Adds a run directory to the ledger, unless it is there.
    RegisterRun { run: RunRef } -> Run
    where Anyone, route Mirror => locate::resolve_run(call.open_service()?, &run);

    /// Registers a run directory, or all those of a project.
    OpenDirectory { path: PathBuf } -> Vec<RunId>
    where User => locate::register_directory(call.open_service()?, &path);

    /// Lists every run, the latest activity first.
    ListRuns {} -> Vec<RunSummary>
    where Anyone => views::list_runs(call.open_service()?);

    ListRecentRuns { count: usize } -> Vec<RunSummary>
    where Anyone => views::list_recent_runs(call.open_service()?, count);

    GetRunOverview { run: RunRef } -> RunView
    where Anyone, route Custom => call.with_run(run, views::build_overview);

    /// Returns what the run would follow from its next cycle.
    GetRunOptions { run: RunRef } -> EffectiveOptions
    where Anyone, route Query => call.with_run(run, views::get_effective_options);

    /// Returns what applies where neither the user nor the goal has chosen.
    GetDefaults {} -> Defaults
    where Anyone => Ok(views::get_defaults());

    /// Returns one error for each field of `options` that is out of range.
    ValidateOptions { options: Options } -> Vec<InvalidOption>
    where Anyone => Ok(options.list_errors().into_iter().map(InvalidOption::from).collect());

    /// Returns a number that changes with every write to the ledger.
    GetLedgerRevision {} -> u64
    where Anyone => call.open_service()?.ledger.get_revision();

    /// Lists the newest `count` events, oldest first.
    ListEvents { run: RunId, count: u32 } -> Vec<LoggedEvent>
    where Anyone, route Mirror => call.open_service()?.ledger.list_events(run, 0, count);

    ListStateFiles { run: RunRef } -> Vec<String>
    where Anyone, route Query => call.with_run(run, |_, run| views::list_state_files(run));

    ReadStateFile { run: RunRef, name: String } -> StateFile
    where Anyone, route Query => call.with_run(run, |_, run| views::read_state_file(run, &name));

    /// Starts or resumes a run in a process that outlives the caller.
    StartRun { run: RunRef, start: StartParameters } -> RunStatus
    where User, route Start => call.with_run(run, |service, run| match start.consent {
        control::Consent::Implied => control::start_run_in_current_environment(service, run, start),
        _ => control::start_run(service, run, start),
    });

    /// Starts or resumes a run in this process, and returns when it has ended. Cancelling stops the run.
    ExecuteRun { run: RunRef, start: StartParameters } -> RunStatus
    where User, route Start => call.with_run(run, |service, run| {
        foreground::execute_run(service, run, start, call.get_cancel(), &|run, cycle, event| {
            call.emit_progress(Progress::RunEvent { run: run.id, cycle, event: event.clone() });
        })
    });

    /// Continues a paused run, or starts one that has no runner.
    ResumeRun { run: RunRef, consent: Consent } -> RunStatus
    where User, route Start => call.with_run(run, |service, run| control::resume_run(service, run, consent));

    /// Open to anyone, like [`StopRun`]: neither can spend or permit anything.
    PauseRun { run: RunRef } -> RunStatus
    where Anyone, route Custom => call.with_run(run, control::pause_run);

    StopRun { run: RunRef } -> RunStatus
    where Anyone, route Custom => call.with_run(run, control::stop_run);

    /// Sets the options that are `Some`, and returns the resulting caps.
    UpdateOptions { run: RunRef, options: Options } -> Caps
    where User, route Custom => call.with_run(run, |service, run| control::update_options(service, run, options));

    /// Continues an existing session as cycle 0 of the run.
    AdoptSession { run: RunRef, session: String, every_ms: Option<u64> } -> ()
    where User => call.with_run(run, |service, run| control::adopt_session(service, run, &session, every_ms));

    SendNote { run: RunRef, text: String } -> ()
    where User, route Action => call.with_run(run, |service, run| control::send_note(service, run, &text));

    /// Puts a question about a run to a separate, read-only agent.
    AskQuestion { run: RunRef, question: String } -> String
    where User, route Action => call.with_run(run, |service, run| {
        control::ask_read_only_question(service, run, &question, call.get_cancel())
    });

    ListOpenGates {} -> Vec<Gate>
    where Anyone => call.open_service()?.ledger.list_open_gates();

    /// Like [`ListOpenGates`], without the gates of runs whose project was replaced. It spawns git, so do not poll it.
    ListCurrentGates {} -> Vec<Gate>
    where Anyone => locate::list_current_gates(call.open_service()?);

    FindGate { gate: GateId } -> Option<Gate>
    where Anyone, route Mirror => call.open_service()?.ledger.find_gate(gate);

    /// With `resume`, restarts a run that had ended for lack of this answer.
    AnswerGate { gate: GateId, choice: Choice, note: Option<String>, resume: Option<Consent> } -> AnswerOutcome
    where User, route Custom => control::answer_gate(call.open_service()?, gate, choice, note, resume);

    GetReviewRegister { run: RunRef } -> ReviewRegister
    where Anyone, route Query => call.with_run(run, |service, run| service.ledger.get_review_register(run.id));

    ListReviews { run: RunRef } -> Vec<Review>
    where Anyone, route Query => call.with_run(run, |service, run| service.ledger.list_reviews(run.id));

    CloseIssue { run: RunRef, issue: String } -> ()
    where User, route Action => call.with_run(run, |service, run| review::close_issue(service, run.id, &issue));

    /// Creates a practice project with a ready run. With `is_paced`, its agent pauses after each message.
    CreateDemoRun { lang: Option<Lang>, is_paced: bool } -> Run
    where User => {
        let service = call.open_service()?;
        let delay_ms = if is_paced { demo::MESSAGE_DELAY_MS } else { 0 };
        demo::create_demo_run(service, settings::resolve_language(service, lang)?, delay_ms)
    };

    /// Performs one cycle of the practice run in `project`. Its runner calls this, as the agent.
    RunScriptedTurn { project: PathBuf, lang: Lang } -> ()
    where Anyone => demo::run_scripted_turn(call.open_service()?, &project, lang, &|text| {
        call.emit_progress(Progress::ScriptedMessage(text.to_owned()));
    });
}
