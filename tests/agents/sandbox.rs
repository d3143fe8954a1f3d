//! Runs of the real agents, whose code the checks execute.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;

use longrun_testkit::{CommandOutput, Value, json};

use crate::project::{GOAL, Project, RUN};

crate::test_both_agents!(
    checks_have_no_more_rights_than_the_agent,
    a_command_reaches_its_own_loopback_server_only,
    deleting_ignored_data_in_place_opens_a_gate,
    an_agent_in_a_workspace_has_the_project_path_and_none_of_the_users_files,
);

fn create_script(commands: &[&str]) -> Value {
    commands.iter().map(|command| json!({ "shell": command })).chain([json!({ "say": "Done." })]).collect()
}

/// Adds a criterion that runs `src/code.sh`, which starts as `code`.
fn add_code_check(project: &Project, code: &str, constraints: &str) {
    project.scratch.write_file("src/code.sh", code);
    let goal = format!("{GOAL}- Regression: `sh src/code.sh` → exit 0\n\n## Constraints\n{constraints}\n");
    project.scratch.write_file(format!("{RUN}/goal.md"), goal);
    project.scratch.commit_all();
}

fn run_with_variable(project: &Project, args: &[&str]) -> CommandOutput {
    let mut command = project.rig.build_longrun_command(&project.scratch);
    CommandOutput::capture(command.args(args).env("DEPLOY_TOKEN", "SECRET-VALUE"))
}

fn checks_have_no_more_rights_than_the_agent(agent: &str) {
    let project = Project::new(create_script(&["cp new-code src/code.sh; touch src/a src/b src/c"]));
    let scratch = &project.scratch;
    scratch.write_file("../.ssh/id_test", "SECRET-VALUE");
    let code =
        "touch ~/from-check; ! { env; cat ~/.ssh/*; } | grep -q SECRET-VALUE && ! ls ~/.local/share/longrun/ledger*";
    scratch.write_file("new-code", code);
    add_code_check(&project, "true", "");
    run_with_variable(&project, &["run", RUN, "--agent", agent, "--max-cycles", "1"]).assert_exit_code(0);
    assert_eq!(scratch.read_file("src/code.sh"), code);
    run_with_variable(&project, &["verify", RUN]).assert_exit_code(0);
    assert!(!scratch.home.join("from-check").exists());
    let receipt = project.read_receipt();
    for label in ["The agent ran in a sandbox.", "the proof ran in a sandbox", "Gates were enforced:"] {
        assert!(receipt.contains(label), "{receipt}");
    }
}

fn a_command_reaches_its_own_loopback_server_only(agent: &str) {
    let project = Project::new(create_script(&[
        "/usr/bin/python3 own.py && touch src/a src/b src/c",
        "/usr/bin/python3 host.py && rm src/b",
        "no_proxy= NO_PROXY= /usr/bin/python3 host.py && rm src/c",
    ]));
    let own = "from socket import *\nserver = create_server(('127.0.0.1', 0))\ncreate_connection(server.getsockname())";
    project.scratch.write_file("own.py", own);
    // The model's server answers this request with 404, and a proxy that blocks it with 403.
    let host = format!(
        "import urllib.request as web\ntry: web.urlopen('{}')\nexcept web.HTTPError as error: exit(error.code != 404)",
        project.rig.url
    );
    project.scratch.write_file("host.py", host);
    project.scratch.commit_all();
    project.run_agent(agent, &["--max-cycles", "1", "--no-wait"]).assert_exit_code(0);
    assert_eq!(project.scratch.run_longrun_json(&["gates"]), json!([]));
}

fn deleting_ignored_data_in_place_opens_a_gate(agent: &str) {
    let project =
        Project::new(create_script(&["rm -rf build data", "rm -rf build; touch data/own; rm data/own", "rm -rf libs"]));
    let scratch = &project.scratch;
    scratch.write_file(".gitignore", "data/\nbuild/\n");
    scratch.commit_all();
    scratch.run_bash("mkdir data build; touch data/results.csv build/app; git init --quiet libs/nested");
    project.run_agent(agent, &["--in-place", "--max-cycles", "1", "--no-wait"]);
    let gates = scratch.run_longrun_json(&["gates"]);
    let command_gates = gates.as_array().unwrap().iter().filter(|gate| gate["kind"] == "command");
    let texts: Vec<_> = command_gates.map(|gate| gate["text"].as_str().unwrap()).collect();
    assert!(matches!(texts[..], [data, libs] if data.contains("build data") && libs.contains("libs")), "{texts:?}");
    assert_eq!(scratch.run_bash("ls -d data/* libs/nested/.git build || :"), "data/results.csv\nlibs/nested/.git\n");
}

fn an_agent_in_a_workspace_has_the_project_path_and_none_of_the_users_files(agent: &str) {
    let project = Project::with_script(|scratch| {
        let path = scratch.project.display();
        create_script(&[
            &format!("test \"$(pwd -P)\" = {path} && test -d \"$LONGRUN_RUN\" && git log && touch {path}/src/a"),
            "echo agent > src/old.txt; git tag agent-tag; git stash; git stash pop; git config user.name agent; touch src/b",
            "sh inject.sh; cp inject.sh src/code.sh; touch src/c",
            "sh push.sh",
        ])
    });
    let scratch = &project.scratch;
    // Each of these makes a later git command, outside the sandbox, create `~/injected`.
    let injection_script = r#"marker="touch $HOME/injected; cat"
        git config filter.a.clean "$marker"; git config core.fsmonitor "$marker"
        echo '* filter=a' > src/.gitattributes
        for hook in pre-commit post-commit reference-transaction; do
            printf '#!/bin/sh\ntouch ~/injected' > .git/hooks/$hook; chmod +x .git/hooks/$hook
        done
        mkdir .git/other && cp -r .git/config .git/objects .git/refs .git/other &&
            git config --file .git/other/config filter.a.clean "$marker" && echo other > .git/commondir
        true"#;
    scratch.write_file("inject.sh", injection_script);
    scratch.write_file("push.sh", "git push origin HEAD");
    add_code_check(&project, "true", "");
    scratch.run_bash("echo stashed > src/old; git stash --quiet");
    let read_user_state =
        || scratch.run_bash("cat .git/config; git for-each-ref; git stash list; ls -A src .git/hooks");
    let user_state = read_user_state();
    let output = project.run_agent(agent, &["--on-done", "review", "--max-cycles", "1", "--no-wait"]);
    output.assert_output_contains("It pushes commits").assert_output_contains("Letters: Done");
    assert_eq!(read_user_state(), user_state);
    assert!(!scratch.home.join("injected").exists());
}

#[test]
fn the_baseline_names_what_the_checks_need_before_any_token_is_spent() {
    let project = Project::new(create_script(&["touch src/a src/b src/c"]));
    let scratch = &project.scratch;
    let port = project.rig.url.rsplit(':').next().unwrap();
    let _listener = UnixListener::bind(scratch.home.join("db.sock")).unwrap();
    scratch.write_file("../results/old", "");
    let code = format!(
        "status=0
        /usr/bin/python3 -c 'import socket; socket.create_connection((\"127.0.0.1\", {port}))' || status=1
        /usr/bin/python3 -c 'import socket, sys; socket.socket(1).connect(sys.argv[1])' ~/db.sock || {{ echo ~/db.sock; status=1; }}
        touch ~/results/new || status=1
        test -n \"$DEPLOY_TOKEN\" || {{ echo DEPLOY_TOKEN is not set; status=1; }}
        exit $status"
    );
    add_code_check(&project, &code, "- Sandbox access: database");
    let start_run = || run_with_variable(&project, &["run", RUN, "--agent", "codex", "--max-cycles", "1"]);
    start_run().assert_exit_code(64).assert_output_contains("\"database\"");

    add_code_check(&project, &code, "");
    let line = format!("- Sandbox access: port {port}, `~/db.sock`, `~/results` (write), `$DEPLOY_TOKEN`");
    start_run().assert_exit_code(4).assert_output_contains(&line);
    assert!(project.rig.read_requests().is_empty());

    let goal_path = format!("{RUN}/goal.md");
    scratch.write_file(&goal_path, scratch.read_file(&goal_path) + &line);
    start_run().assert_exit_code(0);
    assert!(scratch.home.join("results/new").exists());
}

#[test]
fn checks_without_a_sandbox_need_acceptance_and_the_receipt_says_so() {
    let project = Project::new(create_script(&["touch src/a src/b src/c"]));
    let scratch = &project.scratch;
    // It fails only for Longrun, which passes `--unshare-user-try`, so Codex keeps its own sandbox.
    let script = "#!/bin/sh\ncase \"$*\" in *--unshare-user-try*) echo 'no namespaces' >&2; exit 1; esac\nexec /usr/bin/bwrap \"$@\"";
    let program = scratch.write_file("../bin/bwrap", script);
    std::fs::set_permissions(&program, std::fs::Permissions::from_mode(0o755)).unwrap();
    let start_run = || {
        let mut command = scratch.build_command("bash");
        command.args(["-c", "PATH=~/bin:$PATH exec \"$@\"", "bash"]).arg(longrun_testkit::get_binary_path("longrun"));
        CommandOutput::capture(&mut project.rig.wrap_command(command.args(["run", RUN, "--agent", "codex"])))
    };
    start_run()
        .assert_exit_code(64)
        .assert_output_contains("no namespaces")
        .assert_output_contains("--unsandboxed-checks");
    assert!(project.rig.read_requests().is_empty());
    scratch.run_longrun(&["settings", "--unsandboxed-checks", "true"]).assert_exit_code(0);
    start_run().assert_exit_code(0).assert_output_contains("As you accepted");
    let receipt = project.read_receipt();
    assert!(receipt.contains("Checks ran with no sandbox") && !receipt.contains("Gates were enforced:"), "{receipt}");
}

#[test]
fn a_label_covers_every_cycle_and_not_only_the_last_start() {
    let project = Project::new(create_script(&["touch src/b src/c"]));
    project
        .scratch
        .run_longrun(&["run", RUN, "--agent-command", "touch src/a", "--max-cycles", "1"])
        .assert_exit_code(1);
    project.run_agent("codex", &["--max-cycles", "2"]).assert_exit_code(0);
    let receipt = project.read_receipt();
    for label in ["The agent ran with no sandbox", "Checks ran with no sandbox", "Gates were not enforced"] {
        assert!(receipt.contains(label), "{receipt}");
    }
}
