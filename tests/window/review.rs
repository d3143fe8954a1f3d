//! The review screen.

use longrun_testkit::json;

use crate::harness::{Desktop, NEXT_PART_AGENT};

#[test]
fn claim_history_is_displayed_and_user_closes_issue() {
    let desktop = Desktop::new();
    let run = desktop.create_run("Reviewed parts");
    for (number, status, evidence) in [(1, "supported", "Read src/one."), (2, "refuted", "src/two differs.")] {
        let answer = json!({
            "progress": true,
            "criteria": [],
            "claims": [{ "id": "K1", "statement": "Parts share one <b>format</b>.", "status": status, "evidence": evidence }],
            "issues": [{ "id": "I1", "text": "Nothing says what a part is.", "blocking": true, "open": true }],
            "next": format!("Milestone {number}: make the next part."),
        });
        desktop.write_file(desktop.home.join(format!("review-{number}")), answer.to_string());
    }
    let reviewer = "if [ -e src/two ]; then cat ~/review-2; else cat ~/review-1; fi";
    desktop
        .run_with_command_agent(&run, NEXT_PART_AGENT, &["--reviewer-command", reviewer, "--max-cycles", "2"])
        .assert_exit_code(1);

    let window = desktop.open_window();
    window
        .click("Reviewed parts")
        .click("Review")
        .wait_for_text("Milestone 2")
        .wait_for_text("Parts share one <b>format</b>. Refuted");
    window.click("K1").wait_for_text("Review 1 Supported Read src/one. Review 2 Refuted src/two differs.");
    window.click("Review 1").wait_for_text("Milestone 1").audit_screen("review");

    // The reviewer keeps reporting the issue as open, so the run finishes only if the user closes it.
    window
        .click("Close the issue")
        .wait_for_text("Closed by you")
        .click("Raise the cap and continue")
        .wait_for_text("Done project");
    assert_eq!(desktop.get_status(&run)["state"], "done");
}
