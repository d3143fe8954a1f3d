//! The wizard and the start screen.

#[path = "../goals/importer.rs"]
pub mod importer;

use importer::{BUG_REPORT, FUNCTION_CHECK, SOLVING_AGENT, write_goal};
use longrun_testkit::{json, wait_until};

use crate::harness::{Desktop, Rig};

pub const OUTCOME_LABEL: &str = "What should be true at the end?";

#[test]
fn pasted_bug_report_reaches_a_started_level_3_run_in_four_clicks_from_first_launch() {
    let desktop = Desktop::new();
    importer::write_project(&desktop);
    // A fresh clone: the dependency is not installed, so the goal gets a setup command. It is local, since the test
    // has no network.
    let manifest = json!({ "scripts": { "test": "node --test" }, "dependencies": { "quotes": "file:quotes" } });
    desktop.write_file("package.json", manifest.to_string());
    desktop.write_file("quotes/package.json", r#"{ "name": "quotes", "version": "1.0.0" }"#);
    desktop.write_file(".npmrc", "offline=true\naudit=false\nupdate-notifier=false\n");
    desktop.write_file(".gitignore", "node_modules\n");
    desktop.commit_all();
    let rig = Rig::new(&desktop, json!([{ "shell": SOLVING_AGENT }, { "say": "Fixed." }]));
    let window = desktop.open_window_with_agents(&rig);
    window.wait_for_text("Bug report");
    window.eval("(window.clickCount = 0), addEventListener('pointerdown', () => clickCount++, { capture: true })");
    // The text goes to whatever has the focus, as a paste does.
    let report = format!("Quoted commas are split\r\n\r\n{}", BUG_REPORT.replace('\n', "\r\n"));
    window.eval(&format!("document.execCommand('insertText', false, {})", json!(report)));
    window.click("Project directory").press_keys("~/project").audit_screen("welcome-bug");

    window.click("Review and start").wait_for_text("Level 3").wait_for_text("npm test").wait_for_text("Billed to");
    window.wait_for_text("Stops at").wait_for_text("wait for your approval").wait_for_text("Sandbox on, network off");
    assert_eq!(window.eval("!findControl('Change the caps')"), true);
    assert_eq!(window.eval("findControl('Allow network access').getBoundingClientRect().bottom < innerHeight"), true);
    window.audit_screen("start-quick").click("Allow network access");
    window.click("Start the run").wait_for_text("Review the changes");
    assert!(window.eval("clickCount").as_u64().is_some_and(|click_count| (1..=4).contains(&click_count)));
    window.click("Outcome").wait_for_text("11 lines").wait_for_no_text("```").audit_screen("run-outcome");

    let run = desktop.wait_for_run_directory();
    let preview = desktop.run_longrun_json(&["preview", run.to_str().unwrap()]);
    assert_eq!((&preview["title"], &preview["score"]["level"]), (&json!("Quoted commas are split"), &json!(3)));
    assert_eq!(preview["outcome"], report.replace('\r', ""));
}

#[test]
fn wizard_raises_goal_from_level_0_to_3_and_run_completes() {
    let desktop = Desktop::new();
    importer::write_project(&desktop);
    let window = desktop.open_window();
    window.click("New run").fill("Project directory", "~/nowhere\n").wait_for_text("is not a directory");
    window.fill("Project directory", "~/project\n").fill(OUTCOME_LABEL, "make the importer better");
    window.wait_for_text("Level 0").wait_for_text("3 tests found").audit_screen("wizard-level-0");
    window.fill("Function", "the code is clean").wait_for_text("Level 1").wait_for_text("a matter of opinion");
    window.fill("Function", FUNCTION_CHECK).wait_for_text("Level 2").audit_screen("wizard-level-2");

    let read_saved_draft =
        |file: std::fs::DirEntry| std::fs::read_to_string(file.path()).ok().filter(|text| text.contains("exit 0\""));
    let drafts_directory = desktop.home.join(".local/share/longrun/drafts");
    wait_until("the draft to be autosaved", || drafts_directory.read_dir().ok()?.flatten().find_map(read_saved_draft));
    window.quit();
    assert!(!desktop.project.join("longrun").exists());
    let window = desktop.open_window();
    window
        .click("New run")
        .wait_for_text("Unfinished drafts")
        .audit_screen("wizard-projects")
        .click("make the importer better");
    window.wait_for_text("Level 2").click("Add protections").wait_for_text("Level 3").audit_screen("wizard-level-3");

    window.click("Caps and gates").fill("Cycles", "7").wait_for_text("Enforced").audit_screen("wizard-caps");
    window.click("Agent").click("A command").fill("Agent command", SOLVING_AGENT).audit_screen("wizard-agent");
    window
        .click("Rehearsal")
        .wait_for_text("npm test -- tests/quoted.test.js")
        .click("Rehearse")
        .wait_for_text("Measured by rehearsal");
    window.wait_for_text("The goal does not let tests/quoted.test.js change").audit_screen("wizard-rehearsal");
    window
        .click("Require at least 3 tests")
        .wait_for_text("Level 3")
        .click("Rehearse again")
        .wait_for_text("Measured by rehearsal");
    window.wait_for_text("Level 3").wait_for_no_text("Not detected");

    window.click("Paths").fill("Allowed paths", "src/\n").audit_screen("wizard-paths");
    window.click("Review and start").wait_for_text("Your agent command decides").wait_for_text("at least 3 passed");
    window.wait_for_text("Stops at 7 cycles").wait_for_text("Allowed paths src/").audit_screen("start");
    window.click("Start the run").click("Proof").wait_for_text("Check passed");
    window.click("Changes").click("Apply to main").wait_for_text("Applied to main as commit");
    assert_eq!(desktop.read_file("src/importer.js"), desktop.read_file("notes/better.txt"));
    assert_eq!(drafts_directory.read_dir().unwrap().count(), 0);
}

#[test]
fn imported_goal_is_previewed_confirmed_and_edited_in_place() {
    let desktop = Desktop::new();
    importer::write_project(&desktop);
    let original_goal = format!(
        "\u{feff}# Quotes\r\n## Done criteria\r\n1. Function: {FUNCTION_CHECK}\r\n## Human gates\r\n- deploy\r\n\
         - a change of prices\r\n- (test deploy: approved on 3 Feb)\r\n"
    );
    let run = desktop.project.join(write_goal(&desktop, &original_goal));
    desktop.write_file(run.join("loop.env"), "CODEX_BIN=./mine.sh\n");
    desktop.run_bash("printf '#!/bin/sh\\ntouch ran\\n' > mine.sh; chmod +x mine.sh");
    let read_goal = || desktop.read_file(run.join("goal.md"));

    let window = desktop.open_window();
    window
        .navigate(&format!("/start?run={}", run.display()))
        .click("Codex")
        .wait_for_text("./mine.sh")
        .click("All settings")
        .wait_for_text("Instruction only");
    window.wait_for_text("Run anyway").wait_for_text("test deploy").audit_screen("start-imported");
    assert!(!desktop.project.join("ran").exists());
    window.click("Add protections").wait_for_text("Level 3").wait_for_text("Start the run");
    let locked_goal = read_goal();

    window.click("Edit the goal").fill("Regression", "`node --test` -> 0 failed").click("Review and start");
    window.wait_for_text("Nothing has started yet").wait_for_text("node --test");
    assert_eq!(
        read_goal(),
        locked_goal.replace("Regression: `npm test` → exit 0", "Regression: `node --test` -> 0 failed")
    );

    window.click("Edit the goal").click("Paths").click("Remove").wait_for_text("Level 2");
    desktop.write_file(run.join("goal.md"), &original_goal);
    window.click("Review and start").wait_for_text("has been edited since this draft began");
    window.click("More actions").click("Discard the draft").click("Discard").wait_for_no_text("Discard the draft");
    window.click("Review and start").click("A command").fill("Agent command", SOLVING_AGENT);
    assert_eq!(window.eval("!findControl('Run anyway')"), true);
    window.click("Yes, I permit this").click("Run anyway").click("Proof").wait_for_text("Check passed");
    assert_eq!(read_goal(), original_goal);
}

#[test]
fn agent_drafts_criteria_and_tests_for_user_to_accept() {
    let desktop = Desktop::new();
    importer::write_project(&desktop);
    let criteria = json!({ "criteria": [{ "layer": "regression", "text": "`npm test` → 0 failed" }] });
    let describe_test = |name: &str| json!({ "file": format!("tests/{name}.js"), "command": format!("node --test tests/{name}.js"), "held_out": false });
    let script = json!([
        { "say": criteria.to_string() },
        { "shell": "until [ -e ~/go ]; do sleep 0.1; done; cp tests/quoted.test.js tests/seen.js; cp tests/quoted.test.js tests/unseen.js" },
        { "say": json!({ "tests": [describe_test("seen"), describe_test("unseen")] }).to_string() },
    ]);
    let rig = Rig::new(&desktop, script);
    let window = desktop.open_window_with_agents(&rig);
    window.navigate("/new?project=~/project").fill(OUTCOME_LABEL, "Quoted fields are read");
    window
        .click("Have the agent suggest criteria")
        .wait_for_text("the goal is at level 2")
        .audit_screen("wizard-suggested")
        .click("Add them all");
    window.wait_for_text("Level 2").click("Run and count").wait_for_text("3 tests ran");
    window
        .click("Have the agent write failing tests")
        .wait_for_text("is writing tests")
        .click("Runs")
        .wait_for_no_text("is writing tests");
    desktop.write_file(desktop.home.join("go"), "");
    window
        .click("Finished: Have the agent write failing tests")
        .wait_for_text("a comma in quotes")
        .click("Hold out tests/unseen.js");
    window.audit_screen("wizard-written");
    assert_eq!(desktop.run_git(&["status", "--porcelain"]), "");

    window
        .click("Add these tests and freeze them")
        .wait_for_text("Level 4")
        .wait_for_text("Held out: node --test tests/unseen.js")
        .click("Review and start")
        .wait_for_text("at least 3 passed")
        .click("All settings")
        .wait_for_text("node --test tests/unseen.js")
        .wait_for_text("Level 4");
    window.wait_for_text("Your account with the provider");
    assert_eq!(desktop.run_git(&["status", "--porcelain", "--", ":!longrun"]), "?? tests/seen.js");
    let run = desktop.wait_for_run_directory();
    desktop
        .run_longrun(&["holdout", run.to_str().unwrap()])
        .assert_exit_code(0)
        .assert_output_contains("tests/unseen.js");
}
