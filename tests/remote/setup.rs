//! `host add`, and the runs that a host has of its own.

use longrun_testkit::{Scratch, json, wait_until};

use crate::sshd::SshHost;
use crate::step_project::{RUN, StepProject};

#[test]
fn a_host_is_verified_diagnosed_and_installed() {
    let client = Scratch::new();
    let host = SshHost::without_longrun();
    let destination = host.get_destination();
    let add_host = |flags: &[&str]| client.run_longrun(&[&["host", "add", "box", &destination], flags].concat());
    client.run_longrun(&["host", "add", "local", &destination]).assert_exit_code(64).assert_output_contains("reserved");

    let known_hosts = host.root.join("known_hosts");
    let trusted_key = host.read_file(&known_hosts);
    host.write_file(&known_hosts, "");
    add_host(&["--install"]).assert_exit_code(64).assert_output_contains("verify the key");
    assert_eq!(host.read_file(&known_hosts), "");
    assert_eq!(client.run_longrun_json(&["host", "list"]), json!([]));
    host.write_file(&known_hosts, trusted_key);

    host.write_file("../.bashrc", "echo 'Welcome to the box'; PATH=$HOME/stubs:$PATH\n");
    host.run_bash("mkdir ~/stubs; printf '#!/bin/sh\\necho Plan9 mips\\n' > ~/stubs/uname; chmod +x ~/stubs/uname");
    add_host(&["--install"])
        .assert_exit_code(1)
        .assert_output_contains("Plan9 mips")
        .assert_output_contains("cargo build");
    assert!(!host.get_program_path().exists());
    host.run_bash("rm ~/stubs/uname");
    add_host(&[])
        .assert_exit_code(1)
        .assert_output_contains("Longrun is not installed")
        .assert_output_contains("host install box");

    host.write_file(host.get_program_path(), "#!/bin/sh\necho 'longrun-server:0.0.1 (protocol 0)'; cat\n");
    host.run_bash("chmod +x ~/.local/bin/longrun");
    client.run_longrun(&["host", "check", "box"]).assert_exit_code(1).assert_output_contains("has Longrun 0.0.1");
    let report = add_host(&["--install", "--json"]).parse_json();
    let find_health = |id: &str| {
        report["checks"].as_array().unwrap().iter().find(|check| check["id"] == id).unwrap()["health"].clone()
    };
    assert_eq!([find_health("longrun"), find_health("git")], ["good", "good"], "{report}");
    assert_ne!(find_health("codex"), "good");
    assert_eq!(client.run_longrun_json(&["host", "list"])[0]["reachable"], true);
    client
        .run_longrun(&["run", ".", "--host", "other"])
        .assert_exit_code(64)
        .assert_output_contains("no host named other");
}

#[test]
fn a_run_of_the_host_is_controlled_from_here_and_keeps_its_state_while_unreachable() {
    let client = StepProject::new(1);
    let host = SshHost::new();
    host.run_bash(&format!("cp -a '{}/.' .", client.project.display()));
    let agent = format!(
        "if [ $LONGRUN_CYCLE = 1 ]; then echo 'Which colour?' > {RUN}/ask.md; else cat > ~/prompt; touch src/step1; fi"
    );
    host.run_longrun(&["run", RUN, "--detach", "--agent-command", &agent]).assert_exit_code(0);
    host.add_to(&client, "box");
    let gate = wait_until("the gate", || client.run_longrun_json(&["gates"]).get(0).cloned());
    let run = format!("ssh://box{}/{RUN}", host.project.display());
    assert_eq!((&gate["host"], &gate["run"]), (&json!("box"), &json!(run)));
    let get_status = || client.run_longrun_json(&["status", &run]);
    wait_until("the wait", || (get_status()["state"] == "waiting").then_some(()));
    assert_eq!(client.get_status()["state"], "ready", "the local run of the same name is another run");

    host.set_reachable(false);
    let status = get_status();
    assert_eq!((&status["state"], &status["reachable"]), (&json!("waiting"), &json!(false)));
    assert!(status["last_seen"].is_i64());
    client.run_longrun(&["status"]).assert_output_contains("@box (unreachable; last known state, as of 20");
    let alerts = client.run_longrun_json(&["watch", "--once"]);
    assert_eq!(alerts.as_array().unwrap().iter().map(|alert| &alert["kind"]).collect::<Vec<_>>(), ["gate"]);
    let gate_id = gate["id"].to_string();
    client.run_longrun(&["answer", &gate_id, "Red"]).assert_exit_code(4).assert_output_contains("not delivered to box");

    host.set_reachable(true);
    assert_eq!(client.run_longrun_json(&["pause", &run])["state"], "paused");
    assert_eq!(client.run_longrun_json(&["set", &run, "--max-cycles", "7"])["cycles"], 7);
    client.run_longrun(&["note", &run, "Mind the step"]).assert_exit_code(0);
    client.run_longrun(&["answer", &gate_id, "Blue"]).assert_exit_code(0);
    client.run_longrun(&["deny", &gate_id]).assert_output_contains("was already answered");
    client.run_longrun(&["resume", &run]).assert_exit_code(0);
    wait_until("the end", || (get_status()["state"] == "done").then_some(()));
    let prompt = host.read_file("../prompt");
    assert!(prompt.contains("Blue") && prompt.contains("Mind the step") && !prompt.contains("Red"), "{prompt}");
    client.run_longrun(&["diff", &run, "--stat"]).assert_output_contains("src/step1");
    client.run_longrun(&["diff", "climb@box", "--stat"]).assert_output_contains("src/step1");
    client.run_longrun(&["fork", &run, "1"]).assert_exit_code(64).assert_output_contains("not available");
    assert!(host.project.join("src/step1").exists() && !client.project.join("src/step1").exists());

    client.run_longrun(&["host", "remove", "box"]).assert_exit_code(0);
    assert!(!client.run_longrun(&["status"]).stdout.contains("ssh://"));
}
