//! The envelope, and the set of operations that a run's child process may call.

use longrun_host::Dirs;
use longrun_model::{Options, RunState};
use longrun_testkit::Scratch;
use longrun_text::{ErrorKind, Result};
use serde_json::json;

use super::operations::*;
use super::protocol::Route;
use super::types::{Consent, RunLookup, RunRef};
use super::{Access, ApiError, CallContext, Client, Operation, PROTOCOL_VERSION, Request, Response};

const GOAL: &str = "# Greet\n\n## Done when\n\n- [ ] `test -e greeting` → exit 0\n\n## Permissions\n\n- `git push`\n";

struct Fixture {
    scratch: Scratch,
    client: Client,
    run: RunRef,
}

impl Fixture {
    fn new() -> Self {
        let scratch = Scratch::new();
        let run = scratch.write_file("longrun/2027-01-01-greet/goal.md", GOAL).into();
        scratch.commit_all();
        Self { client: Client::new(Dirs::from_home(&scratch.home)), scratch, run }
    }

    /// Calls `operation` as a transport would, with the request and the response as JSON text.
    fn call_through_json<O: Operation>(&self, operation: O) -> Result<O::Output> {
        let request = serde_json::from_str(&serde_json::to_string(&Request::from(operation)).unwrap()).unwrap();
        let response = serde_json::to_string(&self.client.dispatch(request, &CallContext::default())).unwrap();
        let response: Response = serde_json::from_str(&response).unwrap();
        Ok(O::extract_output(response.result?).unwrap())
    }
}

#[test]
fn requests_responses_and_errors_survive_serialisation() {
    let fixture = Fixture::new();
    let run = || fixture.run.clone();
    let options = Options { max_cycles: Some(7), ..Options::default() };
    assert_eq!(fixture.call_through_json(UpdateOptions { run: run(), options }).unwrap().cycles, 7);
    let overview = fixture.call_through_json(GetRunOverview { run: run() }).unwrap();
    assert_eq!(overview.status.status.state_record.state, RunState::Ready);
    assert_eq!(fixture.call_through_json(ListRuns {}).unwrap()[0].status, overview.status.status);
    let preview = fixture.call_through_json(GetStartPreview { run: run(), options: Options::default() }).unwrap();
    assert_eq!(preview.permissions.len(), 1);
    let draft = OpenRunDraft { run_directory: overview.status.status.run };
    assert_eq!(fixture.call_through_json(draft).unwrap().project, fixture.scratch.project);
    fixture.call_through_json(BuildReport { run: run(), lang: None }).unwrap();
    assert_eq!(fixture.call_through_json(GetReceipt { run: run() }).unwrap(), None);
    let error = fixture.call_through_json(PauseRun { run: run() }).unwrap_err();
    assert_eq!(error, fixture.client.call(PauseRun { run: run() }).unwrap_err());
}

#[test]
fn a_request_names_its_version_area_and_operation() {
    let request = Request::from(StopRun { run: longrun_model::RunId(4).into() });
    assert_eq!(
        json!(request),
        json!({ "version": 1, "operation": { "runs": { "stop_run": { "run": { "id": 4 } } } } })
    );
}

#[test]
fn another_protocol_version_is_refused() {
    let request = Request { version: PROTOCOL_VERSION + 1, ..ListRuns {}.into() };
    let error = Fixture::new().client.dispatch(request, &CallContext::default()).result.err().unwrap();
    assert!(matches!(error.downcast_ref(), Some(ApiError::UnsupportedVersion { .. })), "{error}");
}

#[test]
fn hooks_searches_and_scores_do_not_open_the_ledger() {
    let Fixture { scratch, client, .. } = Fixture::new();
    let payload = json!({ "hook_event_name": "Stop", "session_id": "s", "cwd": scratch.home }).to_string();
    assert_eq!(client.call(AnswerHook { payload }).unwrap(), None);
    client.call(HasIndex {}).unwrap();
    client.call(ScoreGoal { path: scratch.project.join("longrun/2027-01-01-greet") }).unwrap();
    let ledger_path = Dirs::from_home(&scratch.home).data.join(longrun_store::LEDGER_FILE_NAME);
    assert!(!ledger_path.exists());
    client.call(ListRuns {}).unwrap();
    assert!(ledger_path.exists());
}

#[test]
fn looking_a_run_up_does_not_register_it() {
    let Fixture { client, run, scratch: _scratch } = Fixture::new();
    assert!(matches!(client.call(GetRunStatus { run: run.clone() }).unwrap(), RunLookup::Unregistered(_)));
    assert!(client.call(ListRuns {}).unwrap().is_empty());
    client.call(RegisterRun { run: run.clone() }).unwrap();
    assert!(matches!(client.call(GetRunStatus { run }).unwrap(), RunLookup::Registered(_)));
}

#[test]
fn every_first_start_from_a_button_needs_confirmed_permissions() {
    let Fixture { client, run, scratch: _scratch } = Fixture::new();
    let run = client.call(RegisterRun { run }).unwrap().id;
    let agent = Some(longrun_model::AgentSpec::from_command("true"));
    let options = Options { agent, allow_level: Some(0), ..Options::default() };
    client.call(UpdateOptions { run: run.into(), options }).unwrap();
    let add_to_lineup = |consent| client.call(AddToLineup { run: run.into(), options: Options::default(), consent });
    for consent in [Consent::Stored, Consent::Previewed { confirmed_permissions: Vec::new() }] {
        for result in [
            client.call(StartRun { run: run.into(), start: consent.clone().into() }).map(drop),
            client.call(ExecuteRun { run: run.into(), start: consent.clone().into() }).map(drop),
            client.call(ResumeRun { run: run.into(), consent: consent.clone() }).map(drop),
            add_to_lineup(consent),
        ] {
            let error = result.unwrap_err();
            assert!(
                matches!(error.downcast_ref(), Some(crate::control::ControlError::UnconfirmedPermissions)),
                "{error}"
            );
        }
    }
    client.call(ReorderLineup { runs: vec![run] }).unwrap();
    assert!(client.call(GetLineup {}).unwrap().runs.is_empty());

    add_to_lineup(Consent::Implied).unwrap();
    let preview = client.call(GetStartPreview { run: run.into(), options: Options::default() }).unwrap();
    add_to_lineup(Consent::Previewed { confirmed_permissions: preview.permissions }).unwrap();
    add_to_lineup(Consent::Stored).unwrap();
    assert_eq!(client.call(GetLineup {}).unwrap().runs.len(), 1);
}

#[test]
fn every_operation_that_stores_options_validates_them() {
    let Fixture { client, run, scratch: _scratch } = Fixture::new();
    let options = Options { max_usd: Some(0.0), ..Options::default() };
    let start = super::types::StartParameters { options: options.clone(), ..Consent::Implied.into() };
    for result in [
        client.call(UpdateOptions { run: run.clone(), options: options.clone() }).map(drop),
        client.call(AddToLineup { run: run.clone(), options, consent: Consent::Implied }),
        client.call(StartRun { run: run.clone(), start: start.clone() }).map(drop),
        client.call(ExecuteRun { run, start }).map(drop),
    ] {
        let error = result.unwrap_err();
        assert_eq!(error.kind, ErrorKind::Input);
        assert_eq!(error.downcast_ref(), Some(&longrun_model::OptionsError::MaxUsd));
    }
}

#[test]
fn only_an_operation_that_names_a_run_has_a_route() {
    for entry in DECLARATIONS_BY_AREA.concat() {
        assert!(entry.names_run() || entry.route == Route::Unsupported, "{}", entry.name);
    }
}

/// An operation that is open to a run's child process must be named as a query, or be listed here with its reason.
#[test]
fn only_queries_and_listed_operations_are_open_to_anyone() {
    const QUERY_PREFIXES: [&str; 17] = [
        "Assess", "Build", "Count", "Diagnose", "Find", "Get", "Has", "Infer", "List", "Measure", "Preview", "Read",
        "Resolve", "Score", "Search", "Survey", "Validate",
    ];
    let open_operations = DECLARATIONS_BY_AREA.concat().into_iter().filter(|entry| entry.access == Access::Anyone);
    let mut names: Vec<_> = open_operations.map(|entry| entry.name).collect();
    names.retain(|name| !QUERY_PREFIXES.iter().any(|prefix| name.starts_with(prefix)));
    let mut expected = [
        // Agents call these.
        "AnswerGateHook",
        "AnswerHook",
        "RunScriptedTurn",
        // These only end work.
        "PauseRun",
        "StopRun",
        // These update what is derived from files.
        "RegisterRun",
        "ScanAlerts",
        "TryUpdateIndex",
        "UpdateIndex",
        "UpdateRemoteRuns",
        "WatchAlerts",
        "WatchSessionLogs",
        // These return a value, or write a file that the caller could write itself.
        "CreateBlankRun",
        "EditDraft",
        "RenderReport",
        "VerifyRun",
    ];
    names.sort_unstable();
    expected.sort_unstable();
    assert_eq!(names, expected);
}
