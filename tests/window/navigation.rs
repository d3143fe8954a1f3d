//! What the window keeps and displays when the user leaves a screen, restarts the app or clicks twice.

use longrun_testkit::{json, wait_until};

use crate::harness::keys::{ESCAPE, TAB};
use crate::harness::{Desktop, NEXT_PART_AGENT, Window};
use crate::wizard::OUTCOME_LABEL;
use crate::wizard::importer::{self, BUG_REPORT, write_goal};

#[track_caller]
fn wait_for_value(window: &Window, label: &str, expected: &str) {
    let expression = format!("findField({})?.value ?? null", json!(label));
    wait_until(&format!("{label} to be {expected:?}"), || (window.eval(&expression) == expected).then_some(()));
}

fn paste_text(window: &Window, label: &str, text: &str) {
    let field = format!("findField({})", json!(label));
    wait_until(label, || (window.eval(&format!("!!{field}")) == true).then_some(()));
    window.eval(&format!(
        "{field}.value = {}, {field}.dispatchEvent(new Event('input', {{ bubbles: true }}))",
        json!(text)
    ));
}

/// Clicks `first`, and then `second` at the same position once it is displayed. Returns whether that click was accepted.
///
/// Both events are created at the start, so their interval does not depend on how long the screen takes to load.
fn double_click(window: &Window, first: &str, second: &str) -> bool {
    let create_clicks = "[1, 1].map((detail) => new MouseEvent('click', { detail, bubbles: true, cancelable: true }))";
    window.eval(&format!("window.clicks = {create_clicks}, findControl({}).dispatchEvent(clicks[0])", json!(first)));
    let dispatch_second = format!("findControl({})?.dispatchEvent(clicks[1]) ?? null", json!(second));
    wait_until(second, || window.eval(&dispatch_second).as_bool())
}

#[test]
fn wizard_keeps_typed_text_and_reports_invalid_values_at_their_fields() {
    let desktop = Desktop::new();
    importer::write_project(&desktop);
    desktop.write_file(desktop.home.join("plain/notes.txt"), "");
    let window = desktop.open_window();
    window.click("New run").fill("Project directory", "~/plain\n").wait_for_text("is not in a git repository");
    window.fill("Project directory", "~/project\n").click("Review and start");
    assert!(window.get_element_text("label:has([aria-invalid=true])").contains("Say in a sentence"));

    window.click("Make failing tests pass").wait_for_text("Level 3").click("Fix a bug");
    wait_for_value(&window, "Function", "`npm test` → exit 0");
    paste_text(&window, OUTCOME_LABEL, BUG_REPORT);
    window.wait_for_text("Level 3").wait_for_text("Sealed tests: tests/").audit_screen("wizard-bug");
    assert_eq!(
        window.eval(
            "[...document.querySelectorAll('textarea')].every((field) => field.scrollHeight <= field.offsetHeight)"
        ),
        true
    );

    window.click("Caps and gates").fill("Cycles", "7").fill("Cost", "0").fill("Stop by", "7pm");
    window.click("Paths").fill("Allowed paths", "sr");
    let drafts_directory = desktop.home.join(".local/share/longrun/drafts");
    wait_until("the draft to be autosaved", || {
        let mut texts =
            drafts_directory.read_dir().ok()?.flatten().filter_map(|file| std::fs::read_to_string(file.path()).ok());
        texts.find(|text| text.contains(r#""allowed":"sr""#))
    });
    window.quit();

    let window = desktop.open_window();
    window.navigate("/new?project=~/project&step=paths");
    wait_for_value(&window, "Allowed paths", "sr");
    window
        .click("Review and start")
        .wait_for_text("must be more than US$ 0")
        .wait_for_text("7pm")
        .audit_screen("wizard-invalid");
    assert!(!desktop.project.join("longrun").exists());
    window.fill("Cost", "5").fill("Stop by", "19:00").click("More actions").click("Edit as text");
    let text =
        wait_until("the text", || window.eval("findField('goal.md')?.value ?? null").as_str().map(str::to_owned));
    paste_text(&window, "goal.md", &text.replace("7 cycles", "8 cycles"));
    window.audit_screen("wizard-text").press_keys(ESCAPE);
    wait_for_value(&window, "Cycles", "8");

    assert!(!double_click(&window, "Review and start", "Start the run"));
    window
        .click("All settings")
        .wait_for_text("Cycles 8")
        .wait_for_text("Cost, in US dollars 5")
        .audit_screen("start-bug");
    let run = desktop.wait_for_run_directory();
    assert_eq!(desktop.get_status(&run)["state"], "ready");
    assert!(desktop.read_file(run.join("goal.md")).contains("**Caps:** 8 cycles · stop by 19:00 · 5.00 USD"));
    window.eval("history.back()");
    window.click("Goal");
    wait_for_value(&window, OUTCOME_LABEL, BUG_REPORT);
}

#[test]
fn start_screen_and_wizard_display_the_options_in_force() {
    let desktop = Desktop::new();
    importer::write_project(&desktop);
    let goal = "**Agent:** claud <!-- work account -->\n\n## Done criteria\n- Function: `npm test` → 3 passed\n\
                ## Constraints\n- Do not touch: `tests/`, `package.json` (because CI reads them)\n";
    let run = desktop.project.join(write_goal(&desktop, goal));
    desktop.write_file(run.join("loop.env"), "MAX_CICLOS=6\n");
    let window = desktop.open_window();
    let wait_for_agent = |name: &str| {
        let expression = "getText(document.querySelector('[role=radiogroup] label:has(:checked)')) ?? null";
        wait_until(name, || (window.eval(expression) == name).then_some(()));
    };
    window.navigate(&format!("/start?run={}", run.display())).wait_for_text("Choose one of the listed agents");
    assert_eq!(window.eval("!findControl('Start the run')"), true);
    window.audit_screen("start-refused").click("Claude Code").wait_for_no_text("does not know");
    window
        .click("All settings")
        .click("Change the caps")
        .fill("Total hours", "2")
        .click("Save")
        .wait_for_text("Total hours 2");

    window.click("Edit the goal").click("Agent");
    wait_for_agent("Claude Code");
    window.click("Codex").click("Caps and gates");
    wait_for_value(&window, "Total hours", "2");
    wait_for_value(&window, "Cycles", "6");
    window.fill("Cycles", "9").click("Paths").click("Remove package.json").click("Review and start");
    window.click("All settings").wait_for_text("Cycles 9").wait_for_text("Total hours 2");
    wait_for_agent("Codex");
    let expected_goal =
        goal.replace("claud <!-- work account -->\n", "codex <!-- work account -->\n- **Caps:** 9 cycles\n");
    assert_eq!(desktop.read_file(run.join("goal.md")), expected_goal.replace(", `package.json`", ""));
}

#[test]
fn run_screen_keeps_typed_text_and_displays_each_change() {
    let desktop = Desktop::new();
    let run = desktop.create_run("Three parts");
    desktop.write_file(run.join("tasks/001-export.md"), "# Export the table\n\nstatus: blocked\n");
    desktop.write_file(run.join("tasks/002-parts.md"), "# Make the parts\n\n- [ ] `sh tests/parts.sh` → exit 0\n");
    let agent = format!("echo 'May I drop the table?' >$LONGRUN_RUN/ask.md; {NEXT_PART_AGENT}");
    desktop.spawn(desktop.build_longrun_command().arg("run").arg(&run).args(["--agent-command", &agent]));
    let window = desktop.open_window();
    window
        .click("Three parts")
        .wait_for_text("1 task needs you")
        .fill("Your answer", "No, keep it.")
        .click("Cycles")
        .click("Inbox");
    window.wait_for_text("decisions that wait for you");
    wait_for_value(&window, "Your answer", "No, keep it.");

    window.navigate("/run?id=1").click("More actions").click("Change the caps").fill("Cycles", "41").press_keys(TAB);
    window.click("Save").wait_for_text("of 41").click("Pause").wait_for_text("Paused");
    window
        .fill("Send the agent a note", "Mind the index.\n\n")
        .wait_for_text("Not yet read by the agent: Mind the index.");
    assert_eq!(
        window.eval("__TAURI_INTERNALS__.invoke('get_run', { run: 1 })")["pending_notes"],
        json!(["Mind the index."])
    );

    window.click("Stop").wait_for_text("nothing happens until you resume it").audit_screen("run-stopped-gate");
    window.click("Alerts").wait_for_text("May I drop the table?").navigate("/run?id=1").click("Send answer");
    window.wait_for_text("Your answer: a written reply").wait_for_text("You wrote: No, keep it.");
    window.click("Report").wait_for_text("Export the table Needs you").audit_screen("report-tasks");
    window.click("Alerts").wait_for_text("Answer: a written reply");

    window
        .navigate("/?open=/nowhere")
        .wait_for_text("is not a directory")
        .click("Inbox")
        .wait_for_no_text("is not a directory");
}
