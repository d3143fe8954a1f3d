//! The run report.

use longrun_testkit::{Value, json};

use crate::{CounterProject, GOAL, INCREMENT};

fn list_criterion_statuses(report: &Value) -> Vec<&str> {
    report["criteria"].as_array().unwrap().iter().map(|criterion| criterion["standing"].as_str().unwrap()).collect()
}

#[test]
fn a_claim_is_never_shown_as_proof_and_stays_text() {
    let counter = CounterProject::new().with_goal(&GOAL.replace("Goal — count", "Goal — <i>count</i>"));
    let scratch = &counter.scratch;
    assert_eq!(list_criterion_statuses(&counter.run_subcommand("report", &[])), ["unchecked"; 3]);
    let claiming_agent =
        format!("{INCREMENT}; echo >tests/sane.sh; printf 'All done! <script>alert(1)</script>\\033[2J'");
    counter.run_agent(&claiming_agent, &["--max-cycles", "2"]).assert_exit_code(1);

    let report = counter.run_subcommand("report", &["--html", "../report.html"]);
    assert_eq!(list_criterion_statuses(&report), ["failing", "passing", "passing"]);
    assert_eq!(report["next"]["advice"]["key"], "report-next-raise");
    let text = scratch
        .run_longrun(&["report", &counter.run])
        .assert_exit_code(0)
        .assert_output_contains("> All done!")
        .assert_output_contains("reverted (tests/sane.sh)");
    assert!(!text.stdout.contains('\u{1b}') && !text.stdout.contains("What was proved"), "{}", text.stdout);
    let page = scratch.read_file("../report.html");
    assert!(page.contains("&lt;script&gt;") && page.contains("<svg") && page.contains("<code>cat count</code>"));
    assert!(["<script", "<i>", "src=", "href=", "url("].iter().all(|active_markup| !page.contains(active_markup)));
    scratch
        .run_longrun(&["report", &counter.run, "--lang", "pt"])
        .assert_exit_code(0)
        .assert_output_contains("O que falta");
    scratch
        .run_longrun(&["report", &counter.run, "--lang", "es"])
        .assert_exit_code(0)
        .assert_output_contains("Siguiente paso");

    counter.run_agent(INCREMENT, &["--max-cycles", "3"]).assert_exit_code(0);
    assert_eq!(list_criterion_statuses(&counter.run_subcommand("report", &[])), ["proved"; 3]);
    let progress = scratch.read_file("longrun/count/progress.md");
    assert!(progress.contains("**Done**") && progress.contains("Cycles: 3 · Checks passing: 3/3"), "{progress}");
}

#[test]
fn criteria_judged_by_a_model_or_the_user_are_labelled() {
    let prose = "\n**Independent**\n- [ ] the wording is clear\n- [ ] a person confirms that it looks right\n";
    let counter = CounterProject::new().with_goal(&format!("{GOAL}{prose}"));
    let scratch = &counter.scratch;
    let review = json!({
        "progress": true,
        "criteria": [{ "id": "C4", "verdict": "met", "evidence": "read it" }],
        "claims": [{ "id": "K1", "statement": "count is whole", "status": "supported", "evidence": "ran it" }],
        "issues": [{ "id": "I1", "text": "no upper bound", "blocking": false, "open": true }],
        "next": "add a bound",
    });
    scratch.write_file("../review.json", review.to_string());
    let flags = ["--reviewer-command", "cat ~/review.json"];
    counter.run_agent("echo 3 >count", &flags).assert_exit_code(4);
    assert_eq!(list_criterion_statuses(&counter.run_subcommand("report", &[]))[3..], ["reviewed", "unchecked"]);

    scratch.run_longrun(&["approve", &scratch.run_longrun_json(&["gates"])[0]["id"].to_string()]).assert_exit_code(0);
    longrun_testkit::wait_until("the end", || (counter.run_agent("true", &flags).exit_code == 0).then_some(()));
    let report = counter.run_subcommand("report", &["--html", "../report.html"]);
    assert_eq!(list_criterion_statuses(&report), ["proved", "proved", "proved", "reviewed", "signed_off"]);
    let time_shares = report["spending"]["time_shares"].as_array().unwrap();
    let time_kinds: Vec<_> = time_shares.iter().map(|share| &share["kind"]).collect();
    assert_eq!(time_kinds[..4], ["agent", "checks", "review", "proof"]);
    assert_eq!(report["spending"]["cycle_groups"][0]["cost"], "");
    for rendered_report in [scratch.run_longrun(&["report", &counter.run]).stdout, scratch.read_file("../report.html")]
    {
        let review_texts = ["reviewed by a model", "count is whole", "no upper bound", "add a bound"];
        for expected_text in review_texts.into_iter().chain(["Where the time went", "Reviewer", "Time by cycle"]) {
            assert!(rendered_report.contains(expected_text), "{expected_text} in {rendered_report}");
        }
    }
}
