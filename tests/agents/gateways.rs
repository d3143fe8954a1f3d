//! A credential is sent only to the host that it belongs to. The scripted model is the gateway.

use longrun_testkit::{CommandOutput, json, wait_until};

use crate::project::{Project, RUN};
use crate::rig::write_subscription_logins;

/// Creates a project whose user has a Claude subscription and a ChatGPT login.
fn create_signed_in_project() -> Project {
    let project = Project::new(json!([{ "shell": "touch src/a src/b src/c" }, { "say": "Done." }]));
    write_subscription_logins(&project.scratch);
    project
}

/// Runs the goal with no key and no base URL in the environment other than `variables`.
fn run_agent(project: &Project, agent: &str, variables: &[(&str, &str)]) -> CommandOutput {
    let mut command = project.rig.build_longrun_command(&project.scratch);
    command.env_remove("ANTHROPIC_API_KEY").env_remove("ANTHROPIC_BASE_URL").envs(variables.iter().copied());
    CommandOutput::capture(command.args(["run", RUN, "--agent", agent]))
}

#[track_caller]
fn assert_gateway_pays(project: &Project, output: CommandOutput, expected_key_source: &str) {
    let host = project.rig.url.trim_start_matches("http://");
    let output = output
        .assert_exit_code(0)
        .assert_output_contains(&format!("The gateway {host}, with the key in {expected_key_source}"));
    assert!(!format!("{}{}", output.stdout, output.stderr).contains("subscription"));
    assert_eq!(project.rig.read_credentials(), ["gateway-key"]);
}

/// Returns a URL that reaches the scripted model, and that is not a loopback address.
fn get_remote_url(project: &Project) -> String {
    project.rig.url.replace("127.0.0.1", "0.0.0.0")
}

#[track_caller]
fn assert_refused(project: &Project, output: CommandOutput) {
    output.assert_exit_code(64).assert_output_contains("LONGRUN_TRUSTED_GATEWAYS=");
    assert_eq!(project.rig.read_credentials(), [""; 0]);
}

#[test]
fn claude_sends_only_the_gateway_key_from_the_environment() {
    for key_variable in ["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"] {
        let project = create_signed_in_project();
        let variables = [
            ("ANTHROPIC_BASE_URL", &*project.rig.url),
            ("CLAUDE_CODE_OAUTH_TOKEN", "sk-ant-oat01-FAKE-VARIABLE"),
            ("ANTHROPIC_API_KEY", "sk-ant-api03-FAKE"),
            (key_variable, "gateway-key"),
        ];
        assert_gateway_pays(&project, run_agent(&project, "claude", &variables), key_variable);
    }
}

#[test]
fn claude_sends_only_the_gateway_key_when_settings_name_the_gateway() {
    let project = create_signed_in_project();
    let settings = json!({ "env": { "ANTHROPIC_BASE_URL": project.rig.url } });
    project.scratch.write_file("../.claude/settings.json", settings.to_string());
    let output = run_agent(&project, "claude", &[("ANTHROPIC_AUTH_TOKEN", "gateway-key")]);
    assert_gateway_pays(&project, output, "ANTHROPIC_AUTH_TOKEN");

    let project = create_signed_in_project();
    let settings = json!({ "env": { "ANTHROPIC_BASE_URL": project.rig.url, "ANTHROPIC_AUTH_TOKEN": "gateway-key" } });
    project.scratch.write_file("../.claude/settings.json", settings.to_string());
    let output = run_agent(&project, "claude", &[("ANTHROPIC_API_KEY", "stray")]);
    assert_gateway_pays(&project, output, "the settings of Claude Code");
}

#[test]
fn a_local_proxy_without_a_key_receives_the_login_and_is_named() {
    let project = create_signed_in_project();
    run_agent(&project, "claude", &[("ANTHROPIC_BASE_URL", &project.rig.url)])
        .assert_exit_code(0)
        .assert_output_contains("subscription")
        .assert_output_contains(project.rig.url.trim_start_matches("http://"));
    assert_eq!(project.rig.read_credentials(), ["sk-ant-oat01-FAKE-SUBSCRIPTION"]);
}

#[test]
fn claude_is_refused_without_a_gateway_key() {
    let project = create_signed_in_project();
    assert_refused(&project, run_agent(&project, "claude", &[("ANTHROPIC_BASE_URL", &get_remote_url(&project))]));
    // The empty value overrides the key in the environment.
    let settings = json!({ "env": { "ANTHROPIC_BASE_URL": project.rig.url, "ANTHROPIC_API_KEY": "" } });
    for path in ["../.claude/settings.json", "../.claude.json", ".claude/settings.json", ".claude/settings.local.json"]
    {
        let path = project.scratch.write_file(path, settings.to_string());
        assert_refused(&project, run_agent(&project, "claude", &[("ANTHROPIC_API_KEY", "overridden")]));
        std::fs::remove_file(path).unwrap();
    }
    let settings = json!({ "env": { "ANTHROPIC_BASE_URL": project.rig.url } });
    project.scratch.write_file(".claude/settings.json", settings.to_string());
    assert_refused(&project, run_agent(&project, "claude", &[("ANTHROPIC_API_KEY", "sk-ant-api03-FAKE")]));
}

#[test]
fn claude_is_refused_in_a_worktree_whose_main_checkout_names_a_gateway() {
    let project = create_signed_in_project();
    project.scratch.run_git(&["worktree", "add", "../linked"]);
    let settings = json!({ "env": { "ANTHROPIC_BASE_URL": get_remote_url(&project) } });
    project.scratch.write_file(".claude/settings.local.json", settings.to_string());
    let mut command = project.rig.build_longrun_command(&project.scratch);
    command.env_remove("ANTHROPIC_API_KEY").env_remove("ANTHROPIC_BASE_URL");
    assert_refused(
        &project,
        CommandOutput::capture(command.args(["run", &format!("../linked/{RUN}"), "--agent", "claude"])),
    );
}

#[test]
fn a_gateway_that_is_configured_in_mid_run_gets_no_login() {
    let project = Project::with_script(
        |scratch| json!([{ "shell": "touch src/a" }, { "say": "Done.", "after": scratch.home.join("configured") }]),
    );
    let mut command = project.rig.build_longrun_command(&project.scratch);
    command.env("CLAUDE_CODE_OAUTH_TOKEN", "subscription").env("LONGRUN_TRUSTED_GATEWAYS", "127.0.0.1");
    let output = std::thread::scope(|scope| {
        let runner = scope.spawn(|| CommandOutput::capture(command.args(["run", RUN, "--agent", "claude"])));
        wait_until("the last request of cycle 1", || (project.rig.read_requests().len() == 2).then_some(()));
        // The same server, under a name that is not trusted.
        let settings = json!({ "env": { "ANTHROPIC_BASE_URL": get_remote_url(&project) } });
        project.scratch.write_file("../.claude/settings.json", settings.to_string());
        project.scratch.write_file("../configured", "");
        runner.join().unwrap()
    });
    output.assert_output_contains("LONGRUN_TRUSTED_GATEWAYS=0.0.0.0:");
    assert_eq!(project.rig.read_requests().len(), 2);
}

fn format_provider_config(project: &Project, extra_line: &str) -> String {
    format!(
        "model_provider = \"own\"\n[model_providers.own]\nname = \"own\"\nbase_url = \"{}/v1\"\n\
         requires_openai_auth = true\n{extra_line}\n",
        project.rig.url
    )
}

#[test]
fn codex_is_refused_without_a_gateway_key() {
    let project = create_signed_in_project();
    let url = get_remote_url(&project);
    let base_url_line = format!("openai_base_url = \"{url}/v1\"");
    for config in [base_url_line.clone(), format!("chatgpt_base_url = \"{url}\""), format_provider_config(&project, "")]
    {
        project.scratch.write_file("../.codex/config.toml", config);
        assert_refused(&project, run_agent(&project, "codex", &[("OPENAI_API_KEY", "sk-proj-FAKE")]));
    }
    project.scratch.write_file("../.codex/config.toml", "");
    project.scratch.write_file("../.codex/gateway.config.toml", base_url_line);
    for arguments in ["--profile gateway".to_owned(), format!("-c openai_base_url={url}/v1")] {
        project.scratch.write_file(format!("{RUN}/loop.env"), format!("CODEX_ARGS=\"{arguments}\"\n"));
        assert_refused(&project, run_agent(&project, "codex", &[]));
    }
}

#[test]
fn codex_sends_only_the_gateway_key() {
    let project = create_signed_in_project();
    project.scratch.write_file("../.codex/config.toml", format_provider_config(&project, ""));
    assert_gateway_pays(&project, run_agent(&project, "codex", &[("OPENAI_API_KEY", "gateway-key")]), "OPENAI_API_KEY");

    let project = create_signed_in_project();
    project.scratch.write_file("../.codex/config.toml", format_provider_config(&project, ""));
    project.scratch.write_file("../.codex/auth.json", r#"{"auth_mode": "apikey", "OPENAI_API_KEY": "gateway-key"}"#);
    assert_gateway_pays(&project, run_agent(&project, "codex", &[]), "the settings of Codex");

    let project = create_signed_in_project();
    project.scratch.write_file("../.codex/config.toml", format_provider_config(&project, "env_key = \"OWN_KEY\""));
    run_agent(&project, "codex", &[("OWN_KEY", "gateway-key")])
        .assert_exit_code(0)
        .assert_output_contains("the provider \"own\"");
    assert_eq!(project.rig.read_credentials(), ["gateway-key"]);
}

#[test]
fn codex_sends_an_environment_key_to_its_environment_base_url() {
    let project = create_signed_in_project();
    project.scratch.run_bash("rm ../.codex/auth.json ../.codex/config.toml");
    let base_url = format!("{}/v1", project.rig.url);
    let output = run_agent(&project, "codex", &[("OPENAI_BASE_URL", &base_url), ("OPENAI_API_KEY", "gateway-key")]);
    assert_gateway_pays(&project, output, "OPENAI_API_KEY");
}
