//! The proof tab: reverted edits, frozen files, held-out checks, the receipt and `verify`.

use crate::harness::{Desktop, NEXT_PART_AGENT};

#[test]
fn reverted_edit_is_restored_and_proof_includes_held_out_check() {
    let desktop = Desktop::new();
    let run = desktop.create_run("Guarded parts");
    let agent = format!("[ -e src/one ] || echo '# mine' >>tests/parts.sh; {NEXT_PART_AGENT}");
    desktop.run_with_command_agent(&run, &agent, &["--in-place", "--max-cycles", "1"]).assert_exit_code(1);
    assert!(!desktop.read_file("tests/parts.sh").contains("# mine"));
    desktop.write_file(desktop.home.join("hidden/extra.sh"), "grep -q ready src/three\n");

    let window = desktop.open_window();
    window.click("Guarded parts").click("Proof").wait_for_text("No sandbox");
    assert_eq!(window.get_element_text(".line.added"), "# mine");
    window.audit_screen("proof-reverted").click("Restore and freeze").wait_for_text("Restored");
    assert!(desktop.read_file("tests/parts.sh").contains("# mine"));
    window
        .click("Unfreeze tests")
        .click("Unfreeze")
        .wait_for_text("You unfroze it")
        .click("Freeze again")
        .wait_for_no_text("You unfroze it");

    window.click("Freeze the current versions").click("Freeze now").wait_for_no_text("Freeze now");
    window.click("Add").fill("Criterion", "`sh extra.sh` -> exit 0");
    window
        .fill("Directory with the check's files", desktop.home.join("hidden").to_str().unwrap())
        .click("Add")
        .wait_for_text("sh extra.sh");
    window.click("Run the proof now").wait_for_text("The proof failed").audit_screen("proof-failing");

    window.click("Raise the cap and continue").wait_for_text("cap of 2 cycles");
    window
        .click("Raise the cap and continue")
        .wait_for_text("Check passed")
        .wait_for_text("1 held-out check, which the agent never saw, passed");
    window.click("Repeat the proof").wait_for_text("The proof passed").audit_screen("proof");
}

#[test]
fn a_changed_test_is_approved_from_its_diff() {
    let desktop = Desktop::new();
    let run = desktop.create_run("Reworded parts");
    for part in ["one", "two", "three"] {
        desktop.write_file(format!("src/{part}"), "ready\n");
    }
    let goal = "# Goal — Reworded parts\n## Outcome\nParts say “done”.\n## Done criteria\n\
                - `sh tests/parts.sh` → 0 failed\n## Constraints\n- Sealed tests: `tests/`\n";
    desktop.write_file(run.join("goal.md"), goal);
    desktop.commit_all();
    let agent = "sed -i s/ready/done/ src/* tests/parts.sh";
    desktop.run_with_command_agent(&run, agent, &["--no-wait", "--allow-level", "2"]).assert_exit_code(4);

    let window = desktop.open_window();
    window.click("Reworded parts").wait_for_text("The agent changed existing tests").wait_for_text("\"done\"");
    assert!(window.get_element_text(".line.removed").contains("\"ready\""));
    window.audit_screen("gate-test-change").click("Approve");
    window.click("Proof").wait_for_text("were approved manually").audit_screen("proof-evidence");
}
