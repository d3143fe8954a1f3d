//! The session screens: list, search, conversation, metrics, adoption and archive.

use longrun_testkit::{CommandOutput, json, wait_until};

use crate::harness::keys::SELECT_ALL_AND_PASTE;
use crate::harness::{Desktop, Rig};
use crate::wizard::OUTCOME_LABEL;

#[path = "../sessions/logs.rs"]
mod logs;
use logs::LogBuilder;

/// Evaluates to whether the highlighted match of the current message is scrolled into view.
const MATCH_IN_VIEW: &str = "(() => {
    const mark = document.querySelector('article[aria-current=true] mark');
    const [markBounds, containerBounds] = [mark, mark.closest('section')].map((element) => element.getBoundingClientRect());
    return markBounds.top >= containerBounds.top && markBounds.bottom <= Math.min(containerBounds.bottom, innerHeight);
})()";

fn write_long_session(desktop: &Desktop) -> LogBuilder {
    let mut log = LogBuilder::in_project(desktop, "codex", "0199-import", &desktop.home.join("shop"), "2026-03-01");
    log.add_user_message("Make the CSV importer handle large files");
    let mut context = 20_000;
    for step in 0..60 {
        let cached = if step == 20 || step == 45 { 0 } else { context - 3000 };
        log.second += if step == 20 { 1800 } else { 0 };
        log.add_assistant_message(&format!("Step {step}: reading the next batch of rows."))
            .add_command("cargo test -p importer", "ok");
        log.add_model_call([context - cached, cached, 0, 400]);
        context += 3000;
        if step == 30 {
            log.add_user_message("Keep the <b>configuração</b> of the delimiter in src/options.rs");
        } else if step == 44 {
            log.add_compaction();
            context = 25_000;
        }
    }
    log.write_file().clone()
}

#[test]
fn costs_are_charted_by_day_and_an_unknown_model_is_unpriced() {
    let desktop = Desktop::new();
    desktop.write_file(
        desktop.home.join(".local/share/longrun/prices.json"),
        r#"{"gpt-test": {"input": 2, "output": 8}}"#,
    );
    for (id, day, input) in
        [("a", "2026-03-01", 1_000_000), ("b", "2026-03-09", 3_000_000), ("c", "2026-03-20", 500_000)]
    {
        let mut log = LogBuilder::in_project(&desktop, "codex", id, &desktop.home.join("shop"), day);
        log.add_model_call([input, 0, 0, 0]).write_file();
    }
    let mut diary = LogBuilder::in_project(&desktop, "claude", "diary", &desktop.home.join("diary"), "2026-03-02");
    diary.add_model_call([900, 0, 0, 0]).write_file();
    let window = desktop.open_window();
    window.click("Costs").wait_for_text("No model calls in this period").select_option("Period", "Any time");
    window
        .wait_for_text("at least US$ 9.00")
        .wait_for_text("not included: claude-test")
        .wait_for_text("shop 3 4.5M US$ 9.00");
    assert_eq!(window.eval("document.querySelectorAll('svg.chart rect.chart-series-0').length"), 3);
    window.audit_screen("costs").click("Model").wait_for_text("claude-test 1 900 No known price");
}

#[test]
fn search_updates_while_typing_and_result_scrolls_to_message() {
    let desktop = Desktop::new();
    let window = desktop.open_window();
    window.click("Sessions").wait_for_text("No sessions");
    write_long_session(&desktop);
    let mut diary = LogBuilder::in_project(&desktop, "claude", "diary", &desktop.home.join("diary"), "2026-03-02");
    diary.add_user_message("Tidy my notes").add_assistant_message("The configuration is in notes.toml.").write_file();
    window.wait_for_text("Make the CSV importer").wait_for_text("Tidy my notes");
    window
        .click("Count the tokens")
        .wait_for_text("Model calls 60")
        .wait_for_text("4.6M tokens, 94% cached")
        .audit_screen("sessions");
    window.select_option("Agent", "Claude Code").wait_for_text("Model calls 0").select_option("Agent", "All");

    window.fill("Search", "CONFIGURA").wait_for_text("<b>configuração</b>").wait_for_text("notes.toml");
    diary.add_user_message("Configurations, again").write_file();
    window.wait_for_text("Configurations, again").audit_screen("sessions-search");
    window.select_option("Project", "shop").wait_for_no_text("notes.toml");
    assert_eq!(window.get_element_text("mark"), "configuração");

    window.click("Keep the").wait_for_text("Step 30:").audit_screen("session");
    assert_eq!(window.eval(MATCH_IN_VIEW), true);
    window
        .wait_for_no_text("Step 5:")
        .click("Show earlier messages")
        .wait_for_text("Step 5:")
        .click("Show later messages")
        .wait_for_text("Step 55:");
    window.click("Copy resume command").wait_for_text("Copied");

    window
        .click("Tokens and cache")
        .wait_for_text("Model calls 60")
        .wait_for_text("a pause of 30 minutes")
        .wait_for_text("A compaction rewrote");
    let marker_count_script = "['.chart-mark', '.chart-alert'].map((part) => document.querySelectorAll(part).length)";
    assert_eq!(window.eval(marker_count_script), json!([2, 2]), "one compaction on each of two charts, and two losses");
    assert_eq!(window.eval("!!document.querySelector('.chart-series-1[stroke-dasharray]')"), true);
    window.audit_screen("session-metrics");

    window.click("Sessions").wait_for_text("<b>configuração</b>").wait_for_no_text("notes.toml");
    window.press_keys(SELECT_ALL_AND_PASTE);
    let resume_command = format!("cd {}/shop && codex resume 0199-import", desktop.home.display());
    wait_until("the pasted command", || (window.eval("findField('Search').value") == resume_command).then_some(()));
}

#[test]
fn sessions_are_archived_restored_and_excluded() {
    let desktop = Desktop::new();
    let old_log = write_long_session(&desktop).set_age_days(100).clone();
    LogBuilder::in_project(&desktop, "claude", "notes", &desktop.home.join("diary"), "2026-03-02")
        .add_user_message("Tidy my notes")
        .write_file();
    let window = desktop.open_window();
    window
        .click("Archive")
        .wait_for_text("90 to 180 days 1")
        .click("Archive 1 session")
        .wait_for_text("Archived 1 session")
        .wait_for_text("Make the CSV importer")
        .audit_screen("archive");
    assert!(!old_log.path.exists());
    window
        .click("Sessions")
        .wait_for_text("Archived")
        .click("Make the CSV")
        .click("Tokens and cache")
        .wait_for_text("Model calls 60");
    window.click("Restore").wait_for_text("Continue as a run");
    assert_eq!(desktop.read_file(&old_log.path), old_log.to_json_lines());

    window.click("Forget this session").click("Forget").wait_for_text("Tidy my notes").wait_for_no_text("Make the CSV");
    window
        .select_option("Project", "diary")
        .click("Exclude this project")
        .click("Exclude")
        .wait_for_text("No sessions");
    assert_eq!(desktop.run_longrun_json(&["sessions"]), json!([]));
    window
        .navigate("/settings?section=recall")
        .wait_for_text("Session in shop · Codex")
        .wait_for_text("/diary")
        .audit_screen("settings-recall");
    window.click("Index again").wait_for_no_text("/diary").click("Sessions").wait_for_text("Tidy my notes");
}

#[test]
fn the_only_copy_of_a_deleted_log_is_erased_only_after_a_warning() {
    let desktop = Desktop::new();
    let write_log = |id, project: &str, prompt| {
        let mut log = LogBuilder::in_project(&desktop, "claude", id, &desktop.home.join(project), "2026-03-02");
        log.add_user_message(prompt).write_file().clone()
    };
    write_log("root", "shop", "Plan the shop");
    write_log("other", "diary", "Tidy my notes");
    let deleted_log = write_log("nested", "shop/ui", "Style the cart");
    desktop.run_longrun(&["index"]).assert_exit_code(0);
    std::fs::remove_file(deleted_log.path).unwrap();
    let claude_mem_log = LogBuilder { path: desktop.home.join(".claude-mem/logs/old.log"), ..deleted_log };
    claude_mem_log.write_file().set_age_days(15);

    let window = desktop.open_window();
    window.click("Sessions").wait_for_text("Tidy my notes").select_option("Project", "shop");
    window.wait_for_no_text("Tidy my notes").wait_for_text("Style the cart");
    window.click("Count the tokens").wait_for_text("One session is not counted");

    window.navigate("/settings?section=recall").fill("Project", "~/shp").click("Exclude this project");
    window.wait_for_text("No project matches").click("Cancel").fill("Project", "~/shop").click("Exclude this project");
    window.wait_for_text("the only copy").audit_screen("settings-exclude");
    assert_eq!(desktop.run_longrun_json(&["sessions"]).as_array().unwrap().len(), 3);
    window.click("Exclude").wait_for_text("Index again");
    assert_eq!(desktop.run_longrun_json(&["sessions"]).as_array().unwrap().len(), 1);

    window.click("Archive").wait_for_text("to compress: 1").audit_screen("archive-claude-mem");
    window.click("Back up and clean up").wait_for_text("Nothing to clean up");
    assert!(claude_mem_log.path.with_added_extension("gz").exists());
}

#[test]
fn session_is_adopted_as_a_run() {
    let desktop = Desktop::new();
    let review = json!({"progress": false, "criteria": [], "claims": [], "issues": [], "next": "Make all the parts."});
    let verdict = json!({"say": review.to_string()});
    let work = json!({"shell": "for part in one two three; do echo ready >src/$part; done"});
    let rig = Rig::new(&desktop, json!([{"say": "Three parts, then."}, verdict, work, {"say": "Made."}, verdict]));
    CommandOutput::capture(rig.build_command(&desktop, "claude").args(["-p", "Plan the heron parts"]))
        .assert_exit_code(0);

    let window = desktop.open_window_with_agents(&rig);
    window
        .click("Sessions")
        .click("Plan the heron parts")
        .click("Continue as a run")
        .wait_for_text("no goal that is waiting");
    window.click("Write a new goal").fill(OUTCOME_LABEL, "Herons are counted").wait_for_text("Level 0");
    window.click("Save").wait_for_text("By starting, you allow");
    let run = desktop.create_run("Three parts");
    window.click("Cancel").click("Continue as a run").select_option("Goal", "Three parts");
    window.select_option("Time between cycles", "30 min").wait_for_text("every 30 min");
    window.audit_screen("session-adopt").click("Allow and start");
    desktop.wait_for_state(&run, "done");
    window.wait_for_text("Three parts").wait_for_text("a prompt every 30 min");
    let is_continuation =
        |request: &String| request.contains("Plan the heron parts") && request.contains("Make all the parts.");
    assert!(rig.read_requests().iter().any(is_continuation));
}
