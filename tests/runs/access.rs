//! Authorisation of the commands that a child process of a run calls.

use std::collections::BTreeSet;

use longrun_testkit::{Scratch, get_binary_path};

use crate::step_project::{ADD_STEP, RUN, StepProject};

const CALLER_RUN: &str = "longrun/2027-01-01-caller";

/// `$RUN` is a capped run with gate 1 open.
const REFUSED_COMMANDS: &[&str] = &[
    "alerts dismiss 1",
    "alerts restore 1",
    "alerts resume 1",
    "alerts settings --desktop off",
    "answer 1 text",
    "approve 1",
    "apply $RUN",
    "comment $RUN src/base:1 text",
    "archive --apply",
    "archive --restore session",
    "ask $RUN question",
    "channel command true",
    "channel remove command",
    "channel test command",
    "demo --yes",
    "deny 1",
    "doctor --recover-ledger",
    "draft $RUN",
    "draft $RUN --accept",
    "follow $HANDED_OVER_RUN --now",
    "forge add http://127.0.0.1 --kind gitea",
    "forge remove http://127.0.0.1",
    "forge test http://127.0.0.1",
    "fork $RUN 1",
    "goal-text $RUN --agent codex",
    "holdout $RUN",
    "holdout $RUN --check '`true` → exit 0'",
    "holdout $RUN --remove H1",
    "host add box localhost",
    "host check box",
    "host install box",
    "host remove box",
    "index --rebuild",
    "key remove codex",
    "key set codex",
    "lineup add $RUN",
    "lineup hosts local",
    "lineup remove $RUN",
    "lineup run",
    "lineup run --detach",
    "new . fix --issue http://127.0.0.1/octo/shop/issues/1",
    "note $RUN text",
    "publish $RUN",
    "publish $RUN --unfollow",
    "remove $RUN",
    "restore $RUN",
    "resume $RUN",
    "review $RUN --close I1",
    "rewind $RUN 0",
    "rewind $RUN --undo",
    "run $RUN",
    "run $RUN --adopt session",
    "run $RUN --max-cycles 2",
    "run $RUN --max-cycles 2 --detach",
    "score $RUN --add-locks",
    "score $RUN --rehearse",
    "seal $RUN --freeze tests/",
    "seal $RUN --now",
    "seal $RUN --release tests/",
    "sessions exclude project",
    "sessions forget session",
    "sessions include project",
    "sessions remember session",
    "set $RUN --max-cycles 2",
    "settings --agent-tasks 99",
    "setup --agent codex --yes",
    "task add $RUN task",
    "task first $RUN 1",
    "task import $RUN --label agent",
    "task open $RUN 1",
];

const UNRESTRICTED_SUBCOMMANDS: &[&str] = &[
    "diff",
    "completions",
    "gates",
    "help",
    "history",
    "hook",
    "mcp",
    "measure",
    "new",
    "pause",
    "preview",
    "prices",
    "quota",
    "recall",
    "report",
    "snapshot",
    "status",
    "stop",
    "survey",
    "verify",
    "watch",
];

#[test]
fn every_subcommand_is_classified() {
    let help = Scratch::new().run_longrun(&["--help"]).assert_exit_code(0).stdout;
    let rows = help.lines().take_while(|line| *line != "Options:").filter(|line| line.starts_with("  "));
    let subcommands: BTreeSet<_> = rows.filter_map(|row| row.split_whitespace().next()).collect();
    let classified = REFUSED_COMMANDS.iter().chain(UNRESTRICTED_SUBCOMMANDS).filter_map(|line| line.split(' ').next());
    assert_eq!(subcommands, classified.collect());
}

#[test]
fn every_mutating_command_is_refused_to_a_child_process() {
    let fixture = StepProject::new(3);
    let handed_over_run = "longrun/2027-01-01-handed-over";
    for run in [CALLER_RUN, handed_over_run] {
        fixture.write_file(format!("{run}/goal.md"), fixture.read_run_file("goal.md"));
    }
    fixture.run_agent(ADD_STEP, &["--max-cycles", "1"]).assert_exit_code(1);
    fixture.run_longrun(&["goal-text", handed_over_run, "--agent", "codex"]).assert_exit_code(0);
    let original_status = fixture.get_status();

    let program = get_binary_path("longrun");
    let calls = REFUSED_COMMANDS.iter().enumerate().map(|(index, arguments)| {
        format!("'{}' {arguments} --json < /dev/null > ~/output-{index}; echo $? > ~/code-{index}\n", program.display())
    });
    let script = format!("cd ~/project\nRUN={RUN}\nHANDED_OVER_RUN={handed_over_run}\n{}", calls.collect::<String>());
    fixture.run_longrun(&["run", CALLER_RUN, "--max-cycles", "1", "--agent-command", &script]).assert_exit_code(1);

    for (index, arguments) in REFUSED_COMMANDS.iter().enumerate() {
        let output = fixture.read_file(fixture.home.join(format!("output-{index}")));
        assert!(output.contains("Only the user can do this"), "longrun {arguments}: {output}");
        assert_eq!(fixture.read_file(fixture.home.join(format!("code-{index}"))), "64\n", "longrun {arguments}");
    }
    assert_eq!(fixture.get_status(), original_status);
    fixture.run_longrun(&["run", RUN]).assert_exit_code(1);
    fixture.assert_status("capped", 1);
}
