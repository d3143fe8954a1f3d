//! The home screen and the run screen.

use longrun_testkit::{CommandOutput, json, wait_until};

use crate::harness::keys::{CONTROL_K, DOWN, ENTER, RIGHT, TAB};
use crate::harness::{APP_PATH, Desktop, NEXT_PART_AGENT};

#[test]
fn demo_run_completes_from_welcome_screen() {
    let desktop = Desktop::new();
    let window = desktop.open_window();
    window.wait_for_text("Come back to a tested result").audit_screen("welcome").click("Watch a practice run");
    window
        .wait_for_text("Scripted agent")
        .wait_for_text("Longrun reverted the edits")
        .wait_for_text("May I delete old-slug.sh?")
        .audit_screen("run-gate");

    window.click("Inbox").wait_for_text("decisions that wait for you").audit_screen("inbox");
    window.fill("Your answer", "Yes, it is unused.").click("Approve").wait_for_text("Nothing needs you");
    window.click("Runs").click("Practice run").wait_for_text("Read the report").audit_screen("run-done");
    assert_eq!(window.get_element_text("header [role=status]"), "Done");

    window.wait_for_no_text("before the agent started").click("Show earlier").wait_for_text("before the agent started");

    window.click("Files").click("decisions.md").wait_for_text("Yes, it is unused.").audit_screen("files");
    window.click("Report").wait_for_text("What was proved").audit_screen("report");
    window.wait_for_text("Where the time went").wait_for_text("Waiting for you").wait_for_text("Time by cycle");
    window.click("Terms").wait_for_text("Cycle: One prompt to the agent");
    window.click("Changes").wait_for_text("old-slug.sh deleted");
    window.click("Apply to main").wait_for_text("Applied to main as commit");
    window.click("Report").wait_for_text("Nothing is left to do").wait_for_text("See the changes");
    let legend = window.eval("document.querySelector(\"svg[aria-label='Tests passing']\").textContent");
    assert!(legend.to_string().contains("sh tests/titles_test.sh (C1)"), "{legend}");
}

#[test]
fn run_is_controlled_from_window_and_outlives_app() {
    let desktop = Desktop::new();
    let run = desktop.create_run("Three parts");
    let agent =
        format!("cat >>~/prompts; until [ -e ~/go ] || [ ! -e src/one ]; do sleep 0.1; done; {NEXT_PART_AGENT}");
    desktop.run_with_command_agent(&run, &agent, &["--max-cycles", "1"]).assert_exit_code(1);

    let window = desktop.open_window();
    window
        .wait_for_text("Needs you")
        .audit_screen("runs")
        .click("Three parts")
        .wait_for_text("Tests: 1 passed, 2 failed");
    window
        .click("Change the caps")
        .fill("Cycles", "9")
        .audit_screen("caps")
        .click("Save and continue")
        .wait_for_text("Cycle 2");
    window
        .wait_for_text("Waiting for the agent's output")
        .audit_screen("run-working")
        .click("Pause")
        .wait_for_text("Paused");
    desktop.wait_for_state(&run, "paused");
    window
        .click("Resume")
        .wait_for_text("Running")
        .fill("Send the agent a note", "Mind the third part.\n")
        .wait_for_text("gets your note");
    window.click("Stop").wait_for_text("Stopped").click("Resume").wait_for_text("Running");
    window.quit();

    assert_eq!(desktop.get_status(&run)["state"], "running");
    let window = desktop.open_window();
    window.wait_for_text("In progress").click("Three parts").wait_for_text("Running");
    desktop.write_file(desktop.home.join("go"), "");
    window.wait_for_text("Checks passing 3 of 3").wait_for_text("Read the report");
    desktop.wait_for_state(&run, "done");
    assert!(desktop.read_file(desktop.home.join("prompts")).contains("Mind the third part."));
}

#[test]
fn cycles_are_displayed_rewound_and_forked_and_run_is_removed() {
    const MARKUP: &str = "<img src=x><b>bold</b> [link](https://example.com)";
    let desktop = Desktop::new();
    let run = desktop.create_run("Three parts");
    let agent = format!(
        r"{NEXT_PART_AGENT}; printf '{MARKUP} \033[31mred\033[0m\n' | tee -a src/log; seq $LONGRUN_CYCLE 9000 >src/long"
    );
    desktop.run_with_command_agent(&run, &agent, &["--in-place"]).assert_exit_code(0);

    let window = desktop.open_window();
    window
        .click("Three parts")
        .wait_for_text(&format!("{MARKUP} red"))
        .click("Cycles")
        .click("Cycle 2")
        .press_keys(DOWN);
    window.wait_for_text("src/one").wait_for_text(&format!(r"{MARKUP} \u{{1b}}[31mred")).audit_screen("cycle");
    assert_eq!(window.eval("document.querySelectorAll('main img, main b, a[href^=http]').length"), 0);
    window
        .click("src/long")
        .wait_for_text("Show more (8901 left)")
        .click("Function: sh tests")
        .wait_for_text("not ok 2 - two");

    window
        .click("Rewind to this cycle")
        .wait_for_text("src/three")
        .audit_screen("rewind")
        .click("Rewind")
        .wait_for_text("rewound to cycle 1");
    assert!(desktop.project.join("src/one").exists() && !desktop.project.join("src/two").exists());
    window.click("Undo").wait_for_text("The rewind was undone");
    assert!(desktop.project.join("src/three").exists());

    window.click("Fork").wait_for_text("Review and start");
    window
        .navigate("/run?id=1")
        .wait_for_no_text("Review and start")
        .click("More actions")
        .click("Remove this run")
        .click("Remove");
    window
        .wait_for_text("Removed 1 run")
        .navigate("/run?id=1")
        .wait_for_text("This run cannot be shown")
        .audit_screen("run-missing");
    assert!(run.join("goal.md").exists());
}

#[test]
fn directory_is_opened_from_window_and_from_second_instance() {
    let desktop = Desktop::new();
    let first_run = desktop.create_run("Ação");
    desktop.create_run("Second");
    let window = desktop.open_window();
    window
        .click("Open a directory")
        .fill("Directory", "~/nowhere\n")
        .wait_for_text("is not a directory")
        .audit_screen("open-failed");
    window.fill("Directory", "~/project\n").wait_for_text("Found 2 runs").wait_for_text("Second");
    window.fill("Filter runs", "acao").wait_for_no_text("Second").wait_for_text("Ação");

    CommandOutput::capture(desktop.build_command(APP_PATH).arg(&first_run)).assert_exit_code(0);
    window.wait_for_text("Review and start").wait_for_text("All three parts are ready").audit_screen("run-ready");
    assert_eq!(window.get_element_text("h1"), "Ação");

    let path_traversal_script =
        "__TAURI_INTERNALS__.invoke('read_state_file', { run: 1, name: '../../src/README' }).catch((error) => error)";
    assert_eq!(window.eval(path_traversal_script)["message"]["key"], "common-not-found");
    desktop.write_file(
        first_run.join("progress.md"),
        "oldest entry\n".to_owned() + &"an entry\n".repeat(10_000) + "newest entry\n",
    );
    window
        .click("Files")
        .click("progress.md")
        .wait_for_text("newest entry")
        .wait_for_text("are not shown")
        .wait_for_no_text("oldest entry");

    window.click("Overview").press_keys(RIGHT).wait_for_text("one goal, with no tasks");
}

#[test]
fn waiting_run_shows_countdown_and_resumes_after_kill() {
    let desktop = Desktop::new();
    let run = desktop.create_run("Hourly");
    let runner = desktop.spawn(desktop.build_longrun_command().arg("run").arg(&run).args([
        "--agent-command",
        NEXT_PART_AGENT,
        "--every",
        "1h",
    ]));
    let window = desktop.open_window();
    window.click("Hourly").wait_for_text("Continues automatically in 59 min").audit_screen("run-waiting");

    desktop.kill_process(runner);
    window
        .wait_for_text("Every finished cycle is saved")
        .audit_screen("run-interrupted")
        .click("Resume")
        .wait_for_text("Continues automatically");
}

#[test]
fn run_is_opened_and_configured_by_keyboard() {
    let desktop = Desktop::new();
    let run = desktop.create_run("Ação lenta");
    desktop.run_with_command_agent(&run, NEXT_PART_AGENT, &["--max-cycles", "1"]).assert_exit_code(1);

    let window = desktop.open_window();
    window
        .wait_for_text("Ação lenta")
        .press_keys(CONTROL_K)
        .audit_screen("go-to")
        .press_keys("lenta acao")
        .press_keys(ENTER)
        .wait_for_text("Tests: 1 passed, 2 failed");
    assert_eq!(window.eval("document.activeElement.innerText"), "Ação lenta");
    window
        .press_keys(&[TAB, TAB, ENTER].concat())
        .wait_for_text("Change the agent")
        .press_keys(DOWN)
        .press_keys(ENTER)
        .wait_for_text("Minutes between");
    window
        .select_option("Agent", "Claude Code")
        .fill("Model", "big")
        .click("Network in the sandbox")
        .audit_screen("agent");
    window.click("Save").wait_for_text("Saved.");

    let choices = window.eval("__TAURI_INTERNALS__.invoke('get_run_options', { run: 1 })");
    let options = &choices["options"];
    assert_eq!(
        json!([
            choices["agent"]["kind"],
            options["model"],
            options["network"],
            options["sandbox"],
            options["max_cycles"]
        ]),
        json!(["claude", "big", true, null, 1])
    );
}

#[test]
fn invalid_cap_is_reported_at_its_field_and_reviewer_is_removed() {
    let desktop = Desktop::new();
    let run = desktop.create_run("Three parts");
    let review = json!({ "progress": true, "criteria": [], "claims": [], "issues": [], "next": "Continue." });
    desktop.write_file(desktop.home.join("review"), review.to_string());
    let flags = ["--reviewer-command", "cat ~/review", "--max-cycles", "1"];
    desktop.run_with_command_agent(&run, NEXT_PART_AGENT, &flags).assert_exit_code(1);

    let window = desktop.open_window();
    let get_options = || window.eval("__TAURI_INTERNALS__.invoke('get_run_options', { run: 1 })")["options"].clone();
    window.click("Three parts").click("More actions").click("Change the agent");
    assert_eq!(get_options()["reviewer"]["kind"], "command");
    window.select_option("Reviewer", "None").click("Save").wait_for_text("Saved.");
    assert_eq!(get_options()["reviewer"], json!(null));

    window.click("Change the caps").fill("Cost, in US dollars", "0").press_keys(TAB);
    assert!(window.get_element_text("label:has([aria-invalid=true])").contains("must be more than US$ 0"));
    assert_eq!(window.eval("!findControl('Save and continue')"), true);
    window.audit_screen("caps-invalid").fill("Cost, in US dollars", "7.5").fill("Cycles", "9");
    window.click("Save and continue").wait_for_text("Read the report").wait_for_text("Checks passing 3 of 3");
    assert_eq!(get_options()["max_usd"], 7.5);
}

#[test]
fn written_answer_survives_reload_and_is_recorded_without_approving() {
    let desktop = Desktop::new();
    let run = desktop.create_run("Three parts");
    let agent = format!("test -e src/one || echo 'May I drop the table?' >$LONGRUN_RUN/ask.md; {NEXT_PART_AGENT}");
    desktop.run_with_command_agent(&run, &agent, &["--no-wait"]).assert_exit_code(4);

    let window = desktop.open_window();
    window.click("Inbox").fill("Your answer", "No, keep it.");
    // Reloading discards the page's state, as closing the window does.
    let retained_texts = "__TAURI_INTERNALS__.invoke('list_retained_texts')";
    wait_until("the app's copy", || window.eval(retained_texts).to_string().contains("No, keep it.").then_some(()));
    window.reload().click("Send answer").wait_for_text("Nothing needs you");
    desktop.wait_for_state(&run, "done");
    let decisions = desktop.read_file(run.join("decisions.md"));
    assert!(decisions.contains("No, keep it.") && !decisions.contains("approved"), "{decisions}");
}
