//! What is sent to a host, and how the result comes back.

use longrun_testkit::json;

use crate::sshd::SshHost;
use crate::step_project::{ADD_STEP, RUN, StepProject};

fn sum_received_bytes(host: &SshHost) -> u64 {
    let entries = walkdir::WalkDir::new(host.home.join(".local/share/longrun/received")).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.metadata().unwrap().len()).sum()
}

#[test]
fn the_project_is_sent_as_it_is_and_the_result_is_applied_here() {
    let client = StepProject::new(1);
    client.write_file(".gitignore", ".env\nfixture.bin\nprepared\n");
    client.commit_all();
    client.run_bash(
        "echo uncommitted >> src/base; echo untracked > notes.txt; echo KEY=private > .env
         head -c 1500000 /dev/urandom > fixture.bin; mkdir ~/held; echo 'test -e src/step1' > ~/held/hidden.sh
         git remote add origin https://dev:hunter2@forge.invalid/app.git; git config credential.helper store",
    );
    let goal = client.read_run_file("goal.md").replacen("\n\n", "\n\n**Setup:** `touch prepared`\n\n", 1);
    client.write_file(format!("{RUN}/goal.md"), &goal);
    let held_out_directory = client.home.join("held");
    let check = "`sh hidden.sh` → exit 0";
    client
        .run_longrun(&["holdout", RUN, "--files", held_out_directory.to_str().unwrap(), "--check", check])
        .assert_exit_code(0);
    client.run_longrun(&["note", RUN, "Before the start"]).assert_exit_code(0);
    let host = SshHost::new();
    host.add_to(&client, "box");

    client.run_agent("true", &["--host", "box", "--in-place"]).assert_exit_code(64);
    let output = client.run_agent("true", &["--host", "box", "--on-done", "pr"]).assert_exit_code(64);
    output.assert_output_contains("cannot open a pull request");
    client
        .run_agent("true", &["--host", "box", "--send-ignored", "../x"])
        .assert_exit_code(64)
        .assert_output_contains("../x");
    // The host refuses, because it has no Codex. The run is then a local one again, and the next send omits `.env`.
    client
        .run_longrun(&["run", RUN, "--host", "box", "--agent", "codex", "--send-ignored", ".env"])
        .assert_exit_code(64);
    assert_eq!((client.get_status().get("host"), host.list_runs().len()), (None, 0));

    let agent = format!(
        "{{ ls -A; cat src/base .git/config; git status --short; }} > ~/seen; {ADD_STEP}; echo Next > {RUN}/plan.md"
    );
    let connection_count = host.count_accepted_connections();
    let output = client.run_agent(&agent, &["--host", "box", "--send-ignored", "fixture.bin"]).assert_exit_code(0);
    output.assert_output_contains("Cycle 1").assert_output_contains("Applied to main");
    assert_eq!(host.count_accepted_connections(), connection_count + 1);
    assert!(host.read_file("../prompt-1").contains("Before the start"));
    let agent_view = host.read_file("../seen");
    for expected in
        ["uncommitted", " M src/base", "?? notes.txt", "fixture.bin", "prepared", "https://forge.invalid/app.git"]
    {
        assert!(agent_view.contains(expected), "no {expected:?} in {agent_view}");
    }
    for secret in [".env", "hunter2", "helper", "hidden.sh"] {
        assert!(!agent_view.contains(secret), "{secret:?} in {agent_view}");
    }
    assert_eq!(client.run_git(&["show", "--format=%s", "--name-only", "HEAD~"]), "Climb\n\nsrc/step1");
    assert_eq!(client.run_git(&["status", "--short"]), " M src/base\n?? notes.txt");
    assert_eq!(client.read_run_file("plan.md"), "Next\n");
    let receipt = client.run_git(&["show", &format!("HEAD:{RUN}/receipt.md")]);
    assert!(
        receipt.contains("The proof ran on the host box")
            && receipt.contains("1 held-out check, which the agent never saw, passed"),
        "{receipt}"
    );
    assert_eq!(client.run_longrun_json(&["holdout", RUN])[0]["last"]["passed"], true);
    let status = client.get_status();
    assert_eq!((&status["state"], &status["host"], &status["cycles"]), (&json!("done"), &json!("box"), &json!(1)));
    client.run_longrun(&["run", RUN]).assert_exit_code(0);
    client.run_longrun(&["run", RUN, "--host", "local"]).assert_exit_code(64).assert_output_contains("started on box");

    let second_run = "longrun/2027-01-02-again";
    client.write_file(
        format!("{second_run}/goal.md"),
        goal.replace("**Function**\n", "**Function**\n- [ ] `test -e src/extra` → exit 0\n"),
    );
    let first_size = sum_received_bytes(&host);
    let flags =
        ["--host", "box", "--send-ignored", "fixture.bin", "--on-done", "branch", "--agent-command", "touch src/extra"];
    client.run_longrun(&[&["run", second_run], &flags[..]].concat()).assert_exit_code(0);
    let second_size = sum_received_bytes(&host) - first_size;
    assert!(first_size > 1_500_000 && second_size < 50_000, "sent {first_size} bytes, then {second_size}");
    assert_eq!(client.run_git(&["diff", "--name-only", "main", "longrun/2027-01-02-again", "--"]), "src/extra");
}

#[test]
fn a_reviewed_result_is_proved_again_on_the_host_when_the_branch_has_moved() {
    let client = StepProject::new(1);
    let host = SshHost::new();
    host.add_to(&client, "box");
    let agent = "echo \"version $LONGRUN_CYCLE\" > src/step1";
    client.run_agent(agent, &["--host", "box", "--on-done", "review"]).assert_exit_code(0);
    client.run_longrun(&["diff", RUN]).assert_output_contains("+version 1");
    assert_eq!(client.run_git(&["status", "--short", "--untracked-files=all"]), format!("?? {RUN}/goal.md"));
    let report = client.run_longrun_json(&["report", RUN]);
    assert!(report.to_string().contains("remote-proved-on") && report["charts"].get(0).is_some(), "{report}");
    client.run_longrun(&["apply", RUN]).assert_exit_code(0).assert_output_contains("Applied to main");

    client.run_longrun(&["comment", RUN, "src/step1:1", "Once more"]).assert_exit_code(0);
    client.run_longrun(&["run", RUN]).assert_exit_code(0);
    assert!(host.read_file("../prompt-2").contains("Once more"));
    client.run_bash("echo \"touch src/proved-again\" >> tests/extra.sh; git add tests; git commit -qm Moved");
    client.run_longrun(&["apply", RUN]).assert_exit_code(0).assert_output_contains("Proof: the final checks");
    assert_eq!(client.run_git(&["show", "--format=", "--name-only", "HEAD~"]), "src/step1");
    assert_eq!(client.run_git(&["log", "-1", "--format=%s", "HEAD~2"]), "Moved");
    assert_eq!(client.read_file("src/step1"), "version 2\n");
    client.assert_status("done", 2);

    host.set_reachable(false);
    client.run_longrun(&["diff", RUN]).assert_exit_code(0).assert_output_contains("+version 2");
    client.run_longrun(&["apply", RUN, "--undo"]).assert_exit_code(0);
    assert_eq!(client.read_file("src/step1"), "version 1\n");
    client.run_longrun(&["remove", RUN]).assert_exit_code(4);
    host.set_reachable(true);
    client.run_longrun(&["host", "remove", "box"]).assert_exit_code(64);
    client.run_longrun(&["remove", RUN]).assert_exit_code(0);
    assert_eq!(client.run_git(&["show", "longrun/2027-01-01-climb:src/step1"]), "version 2");
    assert_eq!((client.run_longrun_json(&["status"]), host.list_runs()), (json!([]), Vec::new()));
    assert_eq!(host.run_bash("ls ~/.local/share/longrun-projects"), "");
}
