//! `publish` and `--on-done pr`, against a real Gitea.

use longrun_testkit::{CommandOutput, Scratch, Value, json};

use crate::gitea::GiteaUser;
use crate::published_project::{AGENT, COUNT_GOAL, PublishedProject};

/// Kills the process whose id is in `~/pid`, as soon as its push has succeeded.
const KILLING_GIT: &str = r#"#!/bin/sh
PATH=${PATH#*:}
git "$@" || exit
case " $* " in *" push "*) kill -KILL "$(cat ~/pid)" ;; esac
"#;

#[test]
fn a_rejected_token_a_protected_branch_and_repeats_end_in_one_pull_request_of_only_the_code() {
    let scratch = Scratch::new();
    let project = PublishedProject::with_count_goal(&scratch);
    project.add_notification_channel();
    scratch.run_bash(
        "echo private >unpushed; git add unpushed; git commit -qm Private; echo private | tee -a list >notes",
    );
    project.run_subcommand("publish", &[]).assert_exit_code(64).assert_output_contains("not done");
    project.set_agent_script("echo 3 >count; sed -i s/^1/one/ list; echo KEY=value >.env");
    project.run_agent(&[]).assert_exit_code(0);
    assert!(project.list_pull_requests().is_empty());
    let checkout = scratch.run_bash("git for-each-ref refs/heads refs/tags; git status --porcelain; git diff");

    let mut command = scratch.build_longrun_command();
    command.args(["publish", &project.run]).env("LONGRUN_FORGE_TOKEN", "expired");
    CommandOutput::capture(&mut command).assert_exit_code(4).assert_output_contains("rejected the token");
    project.wait_for_notification("rejected the token");

    let protection = json!({ "rule_name": "longrun/*", "enable_push": false });
    project.repository.call_api("POST", "/branch_protections", protection);
    for _ in 0..2 {
        project.run_subcommand("publish", &[]).assert_exit_code(4).assert_output_contains("protected branch");
    }
    project.wait_for_notification("rejected the push");
    assert_eq!(scratch.run_longrun_json(&["watch", "--once"]).as_array().unwrap().len(), 1);

    // The follower publishes as soon as it can, here at the same time as two more requests.
    project.repository.call_api("DELETE", "/branch_protections/longrun%2F*", Value::Null);
    let commit = project.wait_for_new_commit("");
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                project.run_subcommand("publish", &[]).assert_exit_code(0).assert_output_contains("/pulls/1")
            });
        }
    });
    let pull_request = project.get_only_pull_request();
    assert_eq!(project.fetch_tip("longrun/count"), commit);
    assert_eq!(
        (project.list_changed_files(&commit).as_str(), project.count_proof_statuses(&commit)),
        ("count list", 1)
    );
    assert_eq!(scratch.run_git(&["rev-parse", &format!("{commit}^")]), project.fetch_tip("main"));
    assert_eq!(scratch.run_git(&["show", &format!("{commit}:list")]).replace('\n', " "), "one 2 3 4 5 6 7 8 9");
    assert_eq!(scratch.run_bash("git for-each-ref refs/heads refs/tags; git status --porcelain; git diff"), checkout);
    assert_eq!(scratch.run_longrun_json(&["watch", "--once"]), json!([]));
    assert_eq!(
        [project.count_notifications("rejected the token"), project.count_notifications("rejected the push")],
        [1, 1]
    );

    assert_eq!(pull_request["title"], "Count to three");
    let body = pull_request["body"].as_str().unwrap();
    assert!(body.contains("✓ C1: Function: `cat count` → ≥ 3 (passed)") && body.contains(&commit[..12]), "{body}");
    let html = project.repository.server.render_markdown(body, &project.repository.url);
    assert!(html.contains("outsider") && !html.contains("/outsider") && !html.contains("<img"), "{html}");
    let message = scratch.run_git(&["log", "-1", "--format=%B", &commit]);
    assert!(!message.contains("@outsider") && !message.contains("#9"), "{message}");

    project.repository.call_api("PATCH", "/pulls/1", json!({ "state": "closed" }));
    project.run_subcommand("publish", &[]).assert_exit_code(64).assert_output_contains("never opens a second one");
    assert_eq!((project.list_pull_requests().len(), &project.get_publication()["followed"]), (1, &json!(false)));
}

#[test]
fn a_kill_after_the_push_loses_nothing_and_unpushed_inputs_need_an_approval() {
    let scratch = Scratch::new();
    let project = PublishedProject::with_count_goal(&scratch);
    let foreign_commit = project
        .push_foreign_commit("main", "git checkout -qb longrun/count; git config push.default current; echo 1 >other");
    scratch.run_bash("echo 'test -f count' >check.sh; echo 'sh check.sh' >tests/sane.sh; echo private >notes");
    scratch.run_bash("git commit -qm Check tests; git push -q");

    project.run_agent(&["--on-done", "pr"]).assert_exit_code(4).assert_output_contains("check.sh");
    let gates = scratch.run_longrun_json(&["gates"]);
    assert_eq!((gates.as_array().unwrap().len(), &gates[0]["kind"]), (1, &json!("publish")));
    assert!(gates[0]["text"].as_str().unwrap().ends_with(":\ncheck.sh"), "{gates}");
    assert!(project.list_pull_requests().is_empty());

    scratch.write_file(scratch.home.join("bin/git"), KILLING_GIT);
    let script = format!(
        "chmod +x ~/bin/git; echo $$ >~/pid; PATH=~/bin:$PATH exec '{}' approve {}",
        longrun_testkit::get_binary_path("longrun").display(),
        gates[0]["id"]
    );
    let mut command = scratch.build_command("bash");
    command.args(["-c", &script]).env("LONGRUN_FORGE_TOKEN", &project.repository.server.token);
    CommandOutput::capture(&mut command).assert_exit_code(-1);
    let commit = project.fetch_tip("longrun/count-2");
    // This is the state after a kill between the forge's answer and its record.
    let fields = json!({ "head": "longrun/count-2", "base": "main", "title": "Count to three" });
    project.repository.call_api("POST", "/pulls", fields);

    project.run_subcommand("run", &[]).assert_exit_code(0).assert_output_contains("/pulls/1");
    assert_eq!(project.get_only_pull_request()["head"]["sha"], commit);
    assert_eq!(
        (project.list_changed_files(&commit).as_str(), project.count_proof_statuses(&commit)),
        ("check.sh count", 1)
    );
    assert_eq!(project.fetch_tip("longrun/count"), foreign_commit);
    assert_eq!((&project.get_run_status()["cycles"], scratch.read_file("count").as_str()), (&json!(1), "0\n"));
}

#[test]
fn a_run_in_place_is_published_on_request_and_never_restarted() {
    let scratch = Scratch::new();
    let project = PublishedProject::with_count_goal(&scratch);
    project.add_notification_channel();
    scratch.run_git(&["remote", "rename", "origin", "forge"]);
    scratch.run_git(&["remote", "set-url", "forge", "/elsewhere.git"]);
    project
        .run_subcommand("run", &["--agent-command", AGENT, "--on-done", "pr"])
        .assert_exit_code(64)
        .assert_output_contains("forge add");
    scratch.run_git(&["remote", "set-url", "forge", &project.repository.url]);
    scratch.run_git(&["remote", "rename", "forge", "origin"]);

    project.run_agent(&["--in-place"]).assert_exit_code(0);
    project.run_subcommand("publish", &[]).assert_exit_code(0);
    assert_eq!(project.list_changed_files(&project.fetch_tip("longrun/count")), "count");
    project.add_comment(GiteaUser::Maintainer, 1, "Count to four.");
    project.wait_for_notification("does not restart this run");
    assert_eq!(project.get_run_status()["state"], "done");
    project.run_subcommand("publish", &["--unfollow"]).assert_exit_code(0).assert_output_contains("no longer followed");
    assert_eq!(scratch.run_longrun_json(&["watch", "--once"]), json!([]));
}

#[test]
fn the_runs_of_one_issue_ask_at_a_gate_and_share_one_pull_request() {
    let scratch = Scratch::new();
    let mut project = PublishedProject::with_count_goal(&scratch);
    project.repository.create_issue("Count", "", &[]);
    // Another machine was killed between its push and its pull request.
    let abandoned_commit = scratch.run_bash(
        "git checkout -qb abandoned; echo 9 >count; echo 1 >draft; git add count draft
         git commit -qm Count -m 'Longrun-Run: other'; git push -q origin HEAD:refs/heads/longrun/issue-1
         git rev-parse HEAD; git checkout -q main",
    );
    let create_run = |project: &mut PublishedProject, slug: &str| {
        project.create_issue_run(slug);
        scratch.write_file(format!("{}/goal.md", project.run), COUNT_GOAL);
    };

    create_run(&mut project, "first");
    project.run_agent(&["--on-done", "review"]).assert_exit_code(0).assert_output_contains("Approve to push");
    assert!(project.list_pull_requests().is_empty());
    let gate = scratch.run_longrun_json(&["gates"])[0]["id"].to_string();
    project
        .repository
        .run_longrun(&scratch, &["approve", &gate])
        .assert_exit_code(0)
        .assert_output_contains("/pulls/2");
    let commit = project.fetch_tip("longrun/issue-1");
    assert_eq!(scratch.run_git(&["rev-parse", &format!("{commit}^2")]), abandoned_commit.trim());
    assert_eq!(project.list_changed_files(&commit), "count");

    create_run(&mut project, "second");
    project
        .run_agent(&["--on-done", "pr"])
        .assert_exit_code(0)
        .assert_output_contains("already has an open pull request");
    assert_eq!((project.list_pull_requests().len(), project.fetch_tip("longrun/issue-1")), (1, commit));
}
