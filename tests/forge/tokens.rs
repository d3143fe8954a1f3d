//! Where a token comes from, and where it goes.

use std::collections::BTreeSet;

use longrun_host::Dirs;
use longrun_runner::PolicyBuilder;
use longrun_store::{LEDGER_FILE_NAME, Ledger};
use longrun_testkit::{CommandOutput, Scratch, json};

use crate::mock_github::{GITHUB_TOKEN, Github, MockGithub};
use crate::mock_linear::{LINEAR_TOKEN, Linear, MockLinear};

const SHARED_VARIABLE: &str = "LONGRUN_FORGE_TOKEN";

fn run_longrun(scratch: &Scratch, variables: &[(&str, &str)], arguments: &str) -> CommandOutput {
    CommandOutput::capture(scratch.build_longrun_command().envs(variables.iter().copied()).args(arguments.split(' ')))
}

#[test]
fn a_variables_token_goes_only_to_its_own_host() {
    let scratch = Scratch::new();
    let (github, linear) = (MockGithub::start(Github::default()), MockLinear::start(Linear::default()));
    let github_issue = format!("new . --issue {}", github.add_issue("From GitHub", &[]));
    let linear_issue =
        format!("new . --issue {}", linear.add_issue("From Linear", &[], 0).replace("127.0.0.1", "localhost"));
    let add_github = format!("forge add {} --kind github", github.url);
    let add_linear = format!("forge add {} --kind linear", linear.url.replace("127.0.0.1", "localhost"));
    let with_github_token = |arguments: &str| run_longrun(&scratch, &[(SHARED_VARIABLE, GITHUB_TOKEN)], arguments);
    let with_linear_token = |arguments: &str| run_longrun(&scratch, &[(SHARED_VARIABLE, LINEAR_TOKEN)], arguments);

    with_github_token(&github_issue).assert_exit_code(64).assert_output_contains("has not been added as a tracker");
    run_longrun(&scratch, &[], &add_github.replace("127.0.0.1", "0.0.0.0"))
        .assert_exit_code(64)
        .assert_output_contains("unencrypted");
    run_longrun(&scratch, &[], &add_linear).assert_exit_code(64).assert_output_contains(SHARED_VARIABLE);
    assert!(github.take_statuses().is_empty() && linear.take_statuses().is_empty());
    run_longrun(&scratch, &[(SHARED_VARIABLE, "expired")], &add_github)
        .assert_exit_code(64)
        .assert_output_contains("rejected the token");
    assert_eq!(scratch.run_longrun_json(&["forge", "list"]), json!([]));
    with_github_token(&add_github).assert_exit_code(0).assert_output_contains("as bot");
    // While one forge uses the variable, a new value is its renewed token.
    run_longrun(&scratch, &[(SHARED_VARIABLE, "expired")], &github_issue)
        .assert_exit_code(64)
        .assert_output_contains("rejected the token");

    let linear_variable = format!("LONGRUN_FORGE_LOCALHOST_{}_TOKEN", linear.url.rsplit(':').next().unwrap());
    with_github_token(&add_linear).assert_exit_code(64).assert_output_contains(&linear_variable);
    with_linear_token(&add_linear).assert_exit_code(0);
    with_github_token(&linear_issue).assert_exit_code(64).assert_output_contains(&linear_variable);
    with_linear_token(&github_issue).assert_exit_code(64).assert_output_contains("No access token");
    let with_both_tokens = |arguments: &str| {
        run_longrun(&scratch, &[(SHARED_VARIABLE, GITHUB_TOKEN), (&linear_variable, LINEAR_TOKEN)], arguments)
    };
    with_both_tokens(&github_issue).assert_exit_code(0).assert_output_contains("fix-issue-1-from-github");
    with_both_tokens(&linear_issue).assert_exit_code(0).assert_output_contains("fix-issue-1-from-linear");
    with_both_tokens(&linear_issue.replace("/acme/", "/other/"))
        .assert_exit_code(64)
        .assert_output_contains("other/ENG-1");

    let list_tokens = |log: &[(crate::mock_http::MockRequest, u16)]| -> BTreeSet<String> {
        log.iter().map(|(request, _)| request.headers["authorization"].replace("Bearer ", "")).collect()
    };
    assert_eq!(list_tokens(&github.lock_state().log), [GITHUB_TOKEN, "expired"].map(str::to_owned).into());
    assert_eq!(list_tokens(&linear.lock_state().log), [LINEAR_TOKEN.to_owned()].into());
}

#[test]
fn gh_supplies_the_token_of_its_login_and_not_that_of_a_variable() {
    let scratch = Scratch::new();
    let github = MockGithub::start(Github::default());

    let variables = [("GH_TOKEN", "other"), ("GH_ENTERPRISE_TOKEN", "other")];
    let add_github = format!("forge add {} --kind github", github.url);
    run_longrun(&scratch, &variables, &add_github).assert_exit_code(64).assert_output_contains("No access token");
    assert!(github.take_statuses().is_empty());

    let host = github.url.trim_start_matches("http://");
    scratch.write_file(scratch.home.join(".config/gh/config.yml"), "version: \"1\"\n");
    scratch.write_file(
        scratch.home.join(".config/gh/hosts.yml"),
        format!("\"{host}\":\n  user: bot\n  oauth_token: {GITHUB_TOKEN}\n"),
    );
    run_longrun(&scratch, &variables, &add_github).assert_exit_code(0).assert_output_contains("Token from gh");
    run_longrun(&scratch, &variables, &format!("forge test {}", github.url)).assert_exit_code(0);

    let dirs = Dirs::from_home(&scratch.home);
    let ledger = Ledger::open(&dirs.data.join(LEDGER_FILE_NAME)).unwrap();
    let (goal, options) = (&Default::default(), &Default::default());
    let builder = PolicyBuilder {
        dirs: &dirs,
        ledger: &ledger,
        program: "longrun".into(),
        project: &scratch.project,
        goal,
        options,
    };
    let is_hidden_from_agent =
        || builder.build_agent_policy(Default::default()).hidden_paths.iter().any(|path| path.ends_with("gh"));
    assert!(is_hidden_from_agent());
    run_longrun(&scratch, &[], &format!("forge remove {}", github.url)).assert_exit_code(0);
    assert!(!is_hidden_from_agent());
}
