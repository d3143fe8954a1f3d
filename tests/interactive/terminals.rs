//! The `/goal` text, pasted into the terminal interfaces of the real Codex and Claude Code under tmux.

use longrun_testkit::{CommandOutput, Scratch, Value, json, wait_until};

use crate::project::{self, RUN};
use crate::rig::Rig;

/// A private tmux server in the scripted model's network namespace, with one pane.
struct Terminal<'a> {
    scratch: &'a Scratch,
    rig: &'a Rig,
}

impl Terminal<'_> {
    fn run_tmux(&self, arguments: &[&str]) -> CommandOutput {
        let mut tmux = self.rig.build_command(self.scratch, "tmux");
        CommandOutput::capture(tmux.arg("-S").arg(self.scratch.root.join("tmux")).args(arguments))
    }

    fn read_screen(&self) -> String {
        self.run_tmux(&["capture-pane", "-p", "-J"]).stdout
    }

    #[track_caller]
    fn wait_for_text(&self, text: &str) {
        wait_until(text, || self.read_screen().contains(text).then_some(()));
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.read_screen());
        }
        self.run_tmux(&["kill-server"]);
    }
}

/// Pastes the text as a terminal emulator does, and waits until the background follower has proved the run.
fn paste_goal_and_prove(agent_command: &[&str], ready_text: &str, goal_text: &str, final_steps: &[Value]) {
    let scratch = project::create_scratch();
    let work = json!({"shell": format!("echo 42 >answer.txt; echo 'Status: done' >{RUN}/state.md")});
    let mut steps: Vec<_> = [work].into_iter().chain(final_steps.to_vec()).collect();
    if agent_command[0] == "codex" {
        // Codex also requests a title for the thread, which must not consume a step.
        steps.iter_mut().for_each(|step| step["when"] = json!("goal_objective"));
    }
    let rig = Rig::new(&scratch, steps.into());
    // These settings skip the agents' first-run dialogs.
    let claude_state = json!({
        "hasCompletedOnboarding": true,
        "customApiKeyResponses": {"approved": ["dummy"]},
        "projects": {scratch.project.to_str().unwrap(): {"hasTrustDialogAccepted": true}},
    });
    scratch.write_file(scratch.home.join(".claude.json"), claude_state.to_string());
    let codex_config = scratch.home.join(".codex/config.toml");
    let trust = format!("[projects.{:?}]\ntrust_level = \"trusted\"\n", scratch.project);
    scratch.write_file(
        &codex_config,
        format!("check_for_update_on_startup = false\n{}{trust}", scratch.read_file(&codex_config)),
    );

    let text = scratch.run_longrun(&["goal-text", RUN, "--agent", agent_command[0]]).assert_exit_code(0).stdout;
    let terminal = Terminal { scratch: &scratch, rig: &rig };
    terminal.run_tmux(&[&["new-session", "-d", "-x", "120", "-y", "40"], agent_command].concat()).assert_exit_code(0);
    terminal.wait_for_text(ready_text);
    terminal.run_tmux(&["set-buffer", &text, ";", "paste-buffer", "-p"]).assert_exit_code(0);
    terminal.wait_for_text("canal.md");
    // Codex reads an Enter that closely follows a paste as part of it.
    wait_until(goal_text, || {
        terminal.run_tmux(&["send-keys", "Enter"]);
        terminal.run_tmux(&["capture-pane", "-p", "-S", "-"]).stdout.contains(goal_text).then_some(())
    });
    wait_until("the agent's edit", || scratch.read_file(format!("{RUN}/state.md")).contains("done").then_some(()));
    wait_until("the proof", || {
        // Codex offers the scripted model no tool that completes a goal, so the user interrupts it.
        if agent_command[0] == "codex" {
            terminal.run_tmux(&["send-keys", "Escape"]);
        }
        (scratch.run_longrun_json(&["status", RUN])["state"] == "done").then_some(())
    });
    let prompts = scratch.run_longrun_json(&["recall", "reach", "goal", "--role", "user"]);
    assert!(prompts[0]["snippet"].as_str().unwrap().starts_with("/goal Reach the goal"), "{prompts}");
}

#[test]
fn the_pasted_text_sets_a_goal_in_claude() {
    let verdict = json!({"say": r#"{"ok": true, "reason": "The check printed 42."}"#});
    let command = ["claude", "--permission-mode", "acceptEdits", "--allowedTools", "Bash"];
    paste_goal_and_prove(&command, "accept edits", "Goal set", &[json!({"say": "It passes."}), verdict]);
}

#[test]
fn the_pasted_text_sets_a_goal_in_codex() {
    let pending_response = json!({"say": "It passes.", "delay": 600});
    let command = ["codex", "--no-daemon", "--sandbox", "workspace-write"];
    paste_goal_and_prove(&command, "for shortcuts", "Goal active", &[pending_response]);
}
