//! The selection of the paying account, and the output of `longrun doctor`.

use longrun_testkit::{CommandOutput, Scratch, Value, json};

use crate::project::{Project, RUN};
use crate::rig::Rig;

fn create_project() -> Project {
    Project::new(
        json!([{ "shell": "echo \"key:$ANTHROPIC_API_KEY$OPENAI_API_KEY:\"; touch src/a src/b src/c" }, { "say": "Done." }]),
    )
}

/// Makes Codex send its OpenAI credential to the scripted model.
fn use_openai_provider(project: &Project) {
    let config = format!(
        "model_provider = \"own\"\n[model_providers.own]\nname = \"own\"\nbase_url = \"{}/v1\"\nrequires_openai_auth = true\n",
        project.rig.url
    );
    project.scratch.write_file("../.codex/config.toml", config);
}

#[test]
fn an_environment_key_does_not_replace_claudes_subscription() {
    let project = create_project();
    let mut command = project.rig.build_longrun_command(&project.scratch);
    command
        .args(["run", RUN, "--agent", "claude"])
        .env("LONGRUN_TRUSTED_GATEWAYS", "127.0.0.1")
        .env("CLAUDE_CODE_OAUTH_TOKEN", "subscription")
        .env("ANTHROPIC_API_KEY", "stray");
    CommandOutput::capture(&mut command)
        .assert_exit_code(0)
        .assert_output_contains("subscription")
        .assert_output_contains("through the gateway 127.0.0.1:");
    assert_eq!(project.rig.read_credentials(), ["subscription"]);
    assert!(project.rig.read_requests()[1].contains("key::"));
}

#[test]
fn codex_uses_a_key_in_the_environment_only_when_signed_out() {
    for (is_signed_in, expected_credential) in [(true, "own-login"), (false, "stray")] {
        let project = create_project();
        use_openai_provider(&project);
        let mut command = project.rig.build_longrun_command(&project.scratch);
        command.args(["run", RUN, "--agent", "codex"]).env("LONGRUN_TRUSTED_GATEWAYS", "127.0.0.1");
        if is_signed_in {
            project
                .scratch
                .write_file("../.codex/auth.json", r#"{"auth_mode": "apikey", "OPENAI_API_KEY": "own-login"}"#);
        } else {
            CommandOutput::capture(&mut command).assert_exit_code(64).assert_output_contains("codex login");
        }
        CommandOutput::capture(command.env("OPENAI_API_KEY", "stray")).assert_exit_code(0);
        assert_eq!(project.rig.read_credentials(), [expected_credential]);
        assert_eq!(project.scratch.home.join(".codex/auth.json").exists(), is_signed_in);
    }
}

#[test]
fn a_chosen_key_comes_from_the_keyring_and_reaches_no_file() {
    let bus_config = "<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context='default'>\
        <allow send_destination='*'/><allow receive_sender='*'/><allow own='*'/></policy></busconfig>";
    for agent in crate::rig::AGENT_IDS {
        let project = Project::new(json!([{ "shell": "env > seen; touch src/a src/b src/c" }, { "say": "Done." }]));
        use_openai_provider(&project);
        let script = format!(
            r#"printf password | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null 2>&1 &
            trap "kill $!" EXIT
            gdbus wait --session --timeout 60 org.freedesktop.secrets
            "$0" run {RUN} --agent {agent} --api-key || echo "without a key: $?"
            printf 'sk-chosen-%s\r\n' 4321 | "$0" key set {agent}
            "$0" run {RUN} --agent {agent} --api-key
            "$0" key remove {agent} && "$0" key --json"#
        );
        let mut session = project.rig.build_command(&project.scratch, "dbus-run-session");
        session.arg("--config-file").arg(project.scratch.write_file("../bus.conf", bus_config));
        session.args(["--", "bash", "-ec", &script]).arg(longrun_testkit::get_binary_path("longrun"));
        let output = CommandOutput::capture(&mut session)
            .assert_exit_code(0)
            .assert_output_contains("without a key: 64")
            .assert_output_contains("ending in 4321")
            .assert_output_contains("keyring");
        assert!(!output.stdout.contains(r#""ends_in":""#) && !output.stdout.contains("sk-chosen"));
        assert_eq!(project.rig.read_credentials(), ["sk-chosen-4321"]);
        assert_eq!(project.scratch.run_bash("grep -rl sk-chosen-4321 .. || true"), "");
    }
}

fn get_diagnosis<'a>(diagnoses: &'a Value, id: &str) -> &'a Value {
    diagnoses
        .as_array()
        .unwrap()
        .iter()
        .find(|diagnosis| diagnosis["id"] == id)
        .unwrap_or_else(|| panic!("no {id} in {diagnoses:#}"))
}

#[test]
fn doctor_probes_both_agents_without_a_model_call() {
    let scratch = Scratch::new();
    let rig = Rig::new(&scratch, json!([]));
    // Simulates a kernel that refuses namespaces to Claude Code's sandbox.
    scratch.run_bash(
        "mkdir ../bin; printf '#!/bin/sh\\necho no namespaces >&2; exit 1' > ../bin/bwrap; chmod +x ../bin/bwrap",
    );
    let run_doctor = |assignments: &str| {
        let mut command = rig.build_command(&scratch, "bash");
        command
            .args(["-c", &format!("{assignments} \"$0\" doctor --json")])
            .arg(longrun_testkit::get_binary_path("longrun"));
        CommandOutput::capture(&mut command).assert_exit_code(0).parse_json()
    };
    let diagnoses = run_doctor("");
    for id in [
        "git",
        "bash",
        "command",
        "data",
        "codex",
        "codex-login",
        "codex-sandbox",
        "codex-gates",
        "claude-login",
        "claude-sandbox",
        "claude-gates",
    ] {
        assert_eq!(get_diagnosis(&diagnoses, id)["health"], "good", "{diagnoses:#}");
    }
    let diagnoses = run_doctor("PATH=$HOME/bin:$PATH ANTHROPIC_BASE_URL= ANTHROPIC_API_KEY= SCRIPTED_KEY=");
    for (id, expected_text) in [
        ("codex-login", "SCRIPTED_KEY"),
        ("claude-login", "claude auth login"),
        ("claude-sandbox", "no namespaces"),
        ("claude-hooks", "longrun setup"),
    ] {
        assert!(get_diagnosis(&diagnoses, id).to_string().contains(expected_text), "{diagnoses:#}");
    }
    assert!(
        diagnoses
            .as_array()
            .unwrap()
            .iter()
            .all(|diagnosis| (diagnosis["health"] == "good") == diagnosis["remedy"].is_null()),
        "{diagnoses:#}"
    );
    assert!(rig.read_requests().is_empty());
}

#[test]
fn doctor_fails_without_any_program_on_path() {
    let scratch = Scratch::new();
    let output = CommandOutput::capture(scratch.build_longrun_command().arg("doctor").env("PATH", &scratch.home));
    output
        .assert_exit_code(1)
        .assert_output_contains("Install git.")
        .assert_output_contains("npm install -g @openai/codex");
}
