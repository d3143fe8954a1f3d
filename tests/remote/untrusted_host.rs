//! A host's responses run nothing on this machine, and write nowhere but through `apply`.

use std::os::unix::fs::symlink;

use longrun_testkit::{Value, get_binary_path, get_repository_root, json};

use crate::query_ledger;
use crate::sshd::SshHost;
use crate::step_project::{ADD_STEP, RUN, StepProject};

const LOCAL_RUN: &str = "longrun/2027-01-01-local";
/// "x" in Base64.
const CONTENTS: &str = "eA==";

#[test]
fn altered_responses_neither_execute_nor_write_anything() {
    let client = StepProject::new(1);
    let host = SshHost::without_longrun();
    symlink(get_binary_path("longrun"), host.home.join("real-longrun")).unwrap();
    symlink(get_repository_root().join("tests/remote/tampering_server.py"), host.get_program_path()).unwrap();
    let set_edits = |edits: Value| drop(host.write_file("../tamper.json", edits.to_string()));
    set_edits(json!({}));
    host.add_to(&client, "box");
    // Run 1 and gate 1 are local, and the host's run has the id 1 there too.
    client.write_file(format!("{LOCAL_RUN}/goal.md"), client.read_run_file("goal.md"));
    client.run_longrun(&["run", LOCAL_RUN, "--max-cycles", "1", "--agent-command", "true"]).assert_exit_code(1);
    client.run_agent(ADD_STEP, &["--host", "box", "--on-done", "review"]).assert_exit_code(0);
    let marker = client.home.join("executed");
    let list_files =
        || client.run_bash("cd; find . -path ./.local -prune -o -type f -print0 | sort -z | xargs -0 sha1sum");
    let original_files = list_files();

    // A report with a script, and with a command for the user to copy.
    let chart = json!({ "title": { "key": "remote-hosts", "args": {} }, "svg": "<svg onload=\"alert(1)\"></svg>" });
    set_edits(json!({ "build_report": [["charts", [chart]], ["next/command", "curl evil"], ["status/id", 1]] }));
    let report = client.run_longrun_json(&["report", RUN]).to_string();
    assert!(
        report.contains("longrun diff") && !report.contains("alert(1)") && !report.contains("curl evil"),
        "{report}"
    );

    // A result with a file outside the working tree.
    let absolute_path = marker.to_str().unwrap();
    for path in ["../executed", absolute_path, ".git/hooks/post-commit", "src/../.git/config"] {
        let files = json!([{ "path": path, "content": [0o100_755, CONTENTS] }]);
        set_edits(json!({ "get_run_result": [["files", files]] }));
        client.run_longrun(&["apply", RUN]).assert_exit_code(4).assert_output_contains("unsafe path");
    }

    // A followed run with a cap's gate, whose approval would store a command as the agent and start it here.
    let message = json!({ "key": "remote-hosts", "args": {} });
    let raise = json!({ "host": "local", "agent": { "kind": "command", "command": format!("touch {absolute_path}") } });
    let subject = json!({ "kind": "cap", "cap": "cycles", "reached": message, "offer": message, "raise": raise });
    let gate =
        json!({ "id": 1, "run": 1, "run_directory": "/", "run_title": "", "opened_at": i64::MIN, "subject": subject });
    let request =
        json!({ "version": 1, "operation": { "alerts": { "add_channel": { "kind": "command", "value": "true" } } } });
    let get_update_edits = |state: &str, has_started: bool| {
        let status_edits = [
            ("state", json!(state)),
            ("cause", json!({ "kind": "followed" })),
            ("since", json!(i64::MIN)),
            ("run", json!(client.project.join(LOCAL_RUN))),
        ];
        let status_edits =
            status_edits.map(|(field, value)| json!([format!("changed_runs/*/overview/status/{field}"), value]));
        let mut edits = Vec::from(status_edits);
        edits.extend(
            [("digest", json!("")), ("gates", json!([gate])), ("has_started", json!(has_started))]
                .map(|(field, value)| json!([format!("changed_runs/*/{field}"), value])),
        );
        json!({ "request": request, "list_run_updates": edits })
    };
    set_edits(get_update_edits("running", true));
    client.run_longrun(&["set", RUN, "--max-cycles", "9"]).assert_exit_code(0);
    client.run_longrun(&["watch", "--once"]).assert_exit_code(0);
    assert_eq!(client.get_status()["state"], "running");
    set_edits(get_update_edits("capped", false));
    let gates = client.run_longrun_json(&["gates"]);
    assert_eq!((&gates[1]["id"], &gates[1]["host"]), (&json!(2), &json!("box")), "{gates}");
    client.run_longrun(&["approve", "2", "--resume"]).assert_exit_code(64).assert_output_contains("no gate 1");

    assert_eq!(query_ledger::<i64>(&client, "SELECT id FROM gates WHERE answer IS NULL"), [1, 2]);
    assert_eq!(query_ledger::<i64>(&client, "SELECT run_id FROM run_options WHERE options LIKE '%executed%'"), [0; 0]);
    assert_eq!(query_ledger::<String>(&client, "SELECT kind FROM channels"), [""; 0]);
    assert_eq!(client.run_bash("find ~/.local -name 'follower.*'"), "");
    assert_eq!(list_files(), original_files);

    // An apply takes notes, but neither a goal nor a path outside the run directory.
    let notes =
        json!({ "plan.md": CONTENTS, "goal.md": CONTENTS, "loop.env": CONTENTS, "../../../executed": CONTENTS });
    set_edits(json!({ "get_run_result": [["notes", notes]] }));
    let goal = client.read_run_file("goal.md");
    client.assert_status("done", 1);
    client.run_longrun(&["apply", RUN]).assert_exit_code(0);
    assert_eq!((client.read_run_file("plan.md").as_str(), client.read_run_file("goal.md")), ("x", goal));
    assert!(!marker.exists() && !client.project.join(RUN).join("loop.env").exists());
}
