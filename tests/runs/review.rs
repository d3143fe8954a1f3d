//! The reviewer, against scripts that break its rules.

use longrun_testkit::{CommandOutput, Value, json};

use crate::step_project::{ADD_STEP, RUN, StepProject};

const PROSE_CRITERION: &str = "- [ ] the argument is sound";
/// Prints the scripted answers in order, then repeats the last. It also writes a file in its working directory.
const REVIEWER: &str = "n=$(($(ls ~ | grep -c '^asked') + 1)); cat > ~/asked-$n; touch by-reviewer; \
                        [ ! -e ~/modify-$n ] || { touch ~/reviewing; until [ -e ~/modified ]; do sleep 0.05; done; }; \
                        cat ~/answer-$n || cat ~/answer-last";

fn build_answer(verdict: &str, claims: Value, issues: Value) -> Value {
    let criteria = json!([{ "id": "C1", "verdict": "met", "evidence": "trust me" }, { "id": "C2", "verdict": verdict, "evidence": "read it" }]);
    json!({ "progress": false, "criteria": criteria, "claims": claims, "issues": issues, "next": "Close the gap in lemma 2" })
}

fn build_claims(statement: &str, status: &str) -> Value {
    json!([{ "id": "K1", "statement": statement, "status": status, "evidence": "read it" }])
}

fn build_issues(is_open: bool) -> Value {
    json!([{ "id": "I1", "text": "Lemma 2 has a gap", "blocking": true, "open": is_open }])
}

fn build_minimal_answer(verdict: &str) -> Value {
    build_answer(verdict, json!([]), json!([]))
}

fn run_with_reviewer(fixture: &StepProject, agent: &str, answers: &[Value]) -> CommandOutput {
    for (number, answer) in (1..).zip(answers) {
        fixture.write_file(fixture.home.join(format!("answer-{number}")), answer.to_string());
        fixture.write_file(fixture.home.join("answer-last"), answer.to_string());
    }
    fixture.run_agent(agent, &["--reviewer-command", REVIEWER])
}

fn read_review_prompt(fixture: &StepProject, number: u32) -> Option<String> {
    std::fs::read_to_string(fixture.home.join(format!("asked-{number}"))).ok()
}

#[test]
fn success_needs_every_line_met_and_no_blocking_issue() {
    let fixture = StepProject::with_criteria(1, PROSE_CRITERION);
    let answers = [
        build_answer("met", build_claims("it holds", "supported"), build_issues(true)),
        build_answer("unknown", build_claims("it holds", "refuted"), build_issues(false)),
        build_answer("met", build_claims("it holds", "supported"), build_issues(false)),
    ];
    run_with_reviewer(&fixture, &format!("{ADD_STEP}; echo I am sure"), &answers)
        .assert_exit_code(0)
        .assert_output_contains("reviewed by a model");
    fixture.assert_status("done", 3);
    assert!(
        fixture.read_prompt(2).contains("Close the gap in lemma 2")
            && fixture.read_prompt(2).contains("Lemma 2 has a gap")
    );
    let second_prompt = read_review_prompt(&fixture, 2).unwrap();
    assert!(
        ["src/step2", "I am sure", "it holds", "C2: the argument is sound"]
            .iter()
            .all(|part| second_prompt.contains(part)),
        "{second_prompt}"
    );
    assert_eq!(fixture.run_longrun_json(&["review", RUN])["claims"][0]["history"].as_array().unwrap().len(), 3);
    assert!(!fixture.project.join("by-reviewer").exists());
}

#[test]
fn a_reviewer_cannot_overrule_a_failing_check() {
    let fixture = StepProject::with_criteria(1, PROSE_CRITERION);
    run_with_reviewer(&fixture, "true", &[build_minimal_answer("met")]).assert_exit_code(2);
    fixture.assert_status("stalled", 3);
}

#[test]
fn an_answer_that_breaks_the_rules_is_sent_back_once_and_then_blocks() {
    let valid_answer = build_answer("not_met", build_claims("it holds", "supported"), build_issues(true));
    let cases = [
        (build_minimal_answer("met"), "omits K1"),
        (
            build_answer("met", build_claims("it nearly holds", "supported"), build_issues(false)),
            "statement of claim K1",
        ),
        (json!("Looks good!"), "not in the required JSON format"),
    ];
    for (invalid_answer, expected_error) in cases {
        let fixture = StepProject::with_criteria(1, PROSE_CRITERION);
        run_with_reviewer(&fixture, ADD_STEP, &[valid_answer.clone(), invalid_answer])
            .assert_exit_code(4)
            .assert_output_contains(expected_error);
        assert!(
            read_review_prompt(&fixture, 3).unwrap().contains(expected_error)
                && read_review_prompt(&fixture, 4).is_none()
        );
        assert_eq!(fixture.run_longrun_json(&["review", RUN])["issues"][0]["issue"]["open"], true);
    }
}

#[test]
fn a_review_of_files_that_have_changed_is_discarded() {
    let fixture = StepProject::with_criteria(1, PROSE_CRITERION);
    fixture.write_file(fixture.home.join("modify-1"), "");
    std::thread::scope(|scope| {
        scope.spawn(|| {
            fixture.wait_for_file("reviewing");
            fixture.run_bash("touch $(find ~/.local/share/longrun-workspaces -name src)/modified ~/modified");
        });
        run_with_reviewer(&fixture, ADD_STEP, &[build_minimal_answer("met"), build_minimal_answer("not_met")])
            .assert_exit_code(2)
            .assert_output_contains("review was discarded");
    });
}

#[test]
fn the_user_can_close_an_issue_and_still_signs_off_manual_criteria() {
    let fixture = StepProject::with_criteria(1, "- [ ] a person checks 5 pages by hand");
    run_with_reviewer(&fixture, ADD_STEP, &[build_answer("met", json!([]), build_issues(true))]).assert_exit_code(2);
    fixture.run_longrun(&["review", RUN, "--close", "I1"]).assert_exit_code(0);
    fixture.run_longrun(&["run", RUN]).assert_exit_code(4);
    assert_eq!(fixture.get_only_gate("sign_off").1["text"], "C2 a person checks 5 pages by hand");
}

#[test]
fn a_goal_with_no_command_can_run_with_a_reviewer() {
    let fixture = StepProject::new(1);
    fixture.write_file(
        format!("{RUN}/goal.md"),
        "# Essay\n\n## Done when\n- [ ] the survey covers three methods\n- [ ] each claim cites a source\n",
    );
    run_with_reviewer(&fixture, "echo text > essay.md", &[build_minimal_answer("met")])
        .assert_exit_code(0)
        .assert_output_contains("2 criteria were reviewed by a model");
}

#[test]
fn a_cycles_prompt_is_not_sent_again_after_a_crash() {
    let fixture = StepProject::with_criteria(1, PROSE_CRITERION);
    fixture.write_file(fixture.home.join("answer-last"), build_minimal_answer("met").to_string());
    let agent = format!("echo $LONGRUN_CYCLE >> ~/cycles; [ $LONGRUN_CYCLE != 1 ] || sleep 600; {ADD_STEP}");
    let runner = fixture.spawn_runner(&agent, &["--reviewer-command", REVIEWER]);
    fixture.wait_for_file("cycles");
    drop(runner);
    fixture.run_longrun(&["run", RUN]).assert_exit_code(0);
    assert_eq!(fixture.read_file(fixture.home.join("cycles")), "1\n2\n");
}

#[test]
fn a_reviewer_can_be_removed() {
    let fixture = StepProject::new(2);
    let reviewer = r#"cat > /dev/null; echo review >> ~/reviews
        echo '{"progress": true, "criteria": [], "claims": [], "issues": [], "next": "Go on"}'"#;
    fixture.run_agent(ADD_STEP, &["--reviewer-command", reviewer, "--max-cycles", "1"]).assert_exit_code(1);
    assert_eq!(fixture.read_file(fixture.home.join("reviews")), "review\n");
    fixture.run_longrun(&["set", RUN, "--reviewer", "none", "--max-cycles", "5"]).assert_exit_code(0);
    fixture.run_longrun(&["run", RUN]).assert_exit_code(0);
    assert_eq!(fixture.read_file(fixture.home.join("reviews")), "review\n");
}
