//! A project on a real Gitea, with a run that is to become a pull request.
#![allow(dead_code, reason = "each suite uses a part")]

use longrun_testkit::{CommandOutput, Scratch, Value, json, wait_until};

use crate::gitea::{GiteaRepository, GiteaUser};

/// Saves its prompt, and then runs the script that the test has last written.
pub const AGENT: &str = "cat >~/prompt; sh ~/agent.sh";

pub const COUNT_PROJECT_SCRIPT: &str = "echo 0 >count; seq 9 >list; mkdir tests; echo 'test -f count' >tests/sane.sh";
pub const COUNT_GOAL: &str = "# Goal — Count to three

## Outcome

The count is 3. Thanks, @outsider: this fixes #9 <img src=x>

## Done criteria

- [ ] Function: `cat count` → ≥ 3
- [ ] Regression: `sh tests/sane.sh` → exit 0
- [ ] Limit: `git diff --stat -- tests/` → empty
";

/// Like `wait_until`, but calls `poll` an eighth as often, to leave CPU time to the runner.
#[track_caller]
pub fn wait_until_throttled<T>(description: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let mut call_count = 0;
    wait_until(description, || {
        call_count += 1;
        if call_count % 8 == 1 { poll() } else { None }
    })
}

/// Writes a Python project whose `add` subtracts, and whose only test passes all the same.
pub fn write_calculator_project(scratch: &Scratch) {
    scratch.write_file("calc.py", "def add(a, b):\n    return a - b\n");
    scratch.write_file("tests/test_zero.py", "import calc\ndef test_zero():\n    assert calc.add(1, 0) == 1\n");
    scratch.write_file("pytest.ini", "[pytest]\npythonpath = .\n");
    scratch.write_file(".gitignore", "__pycache__\n");
}

pub struct PublishedProject<'a> {
    pub scratch: &'a Scratch,
    pub repository: GiteaRepository,
    pub run: String,
}

impl<'a> PublishedProject<'a> {
    /// The goal is to raise the number in the file `count`, and the agent does so.
    pub fn with_count_goal(scratch: &'a Scratch) -> Self {
        scratch.run_bash(COUNT_PROJECT_SCRIPT);
        let project = Self::push_project(scratch, "longrun/count");
        scratch.write_file("longrun/count/goal.md", COUNT_GOAL);
        project.set_agent_script("echo 3 >count");
        project
    }

    /// Issue 1 reports a bug, and the agent fixes it with a test. There is no run yet.
    pub fn with_issue(scratch: &'a Scratch) -> Self {
        write_calculator_project(scratch);
        scratch.write_file(".gitea/pull_request_template.md", "## Summary\n\nFixes #\n\n## Testing\n\n- [ ] Docs\n");
        let project = Self::push_project(scratch, "");
        project.repository.create_issue("Addition is wrong", "`add(2, 2)` returns 0.", &[]);
        project.set_agent_script(
            r"sed -i 's/a - b/a + b/' calc.py
              printf 'import calc\ndef test_add():\n    assert calc.add(2, 2) == 4\n' >tests/test_add.py",
        );
        project
    }

    fn push_project(scratch: &'a Scratch, run: &str) -> Self {
        scratch.commit_all();
        let repository = GiteaRepository::create(scratch);
        repository.push_main(scratch);
        repository.add_forge(scratch);
        Self { scratch, repository, run: run.to_owned() }
    }

    pub fn create_issue_run(&mut self, slug: &str) {
        let url = format!("{}/issues/1", self.repository.url);
        let output = self.repository.run_longrun(self.scratch, &["new", ".", slug, "--issue", &url, "--lang", "en"]);
        self.run = output.assert_exit_code(0).stdout.trim().to_owned();
    }

    pub fn set_agent_script(&self, script: &str) {
        self.scratch.write_file(self.scratch.home.join("agent.sh"), script);
    }

    pub fn read_prompt(&self) -> String {
        self.scratch.read_file(self.scratch.home.join("prompt"))
    }

    /// Runs `longrun SUBCOMMAND RUN ARGUMENTS…`, with the token.
    pub fn run_subcommand(&self, subcommand: &str, arguments: &[&str]) -> CommandOutput {
        self.repository.run_longrun(self.scratch, &[&[subcommand, &self.run], arguments].concat())
    }

    pub fn run_agent(&self, flags: &[&str]) -> CommandOutput {
        self.run_subcommand(
            "run",
            &[&["--agent-command", AGENT, "--allow-level", "2", "--mutation-time", "off"], flags].concat(),
        )
    }

    pub fn get_publication(&self) -> Value {
        self.run_subcommand("publish", &["--status", "--json"]).assert_exit_code(0).parse_json()
    }

    pub fn get_run_status(&self) -> Value {
        self.scratch.run_longrun_json(&["status", &self.run])
    }

    /// Waits until the run is done with a published commit other than `old_commit`, and returns that commit.
    #[track_caller]
    pub fn wait_for_new_commit(&self, old_commit: &str) -> String {
        let find_commit =
            || self.get_publication()["commit"].as_str().filter(|commit| *commit != old_commit).map(Into::into);
        let commit = wait_until_throttled("a new commit", find_commit);
        self.wait_for_run_state("done");
        commit
    }

    #[track_caller]
    pub fn wait_for_run_state(&self, state: &str) {
        wait_until_throttled(state, || (self.get_run_status()["state"] == state).then_some(()));
    }

    /// Waits until the command channel has received an alert whose title has `text`. The test starts no watcher.
    #[track_caller]
    pub fn wait_for_notification(&self, text: &str) {
        wait_until_throttled(text, || (self.count_notifications(text) > 0).then_some(()));
    }

    pub fn add_notification_channel(&self) {
        self.scratch
            .run_longrun(&["channel", "command", "cat >>~/notifications; echo >>~/notifications"])
            .assert_exit_code(0);
    }

    pub fn count_notifications(&self, text: &str) -> usize {
        std::fs::read_to_string(self.scratch.home.join("notifications")).unwrap_or_default().matches(text).count()
    }

    pub fn list_pull_requests(&self) -> Vec<Value> {
        serde_json::from_value(self.repository.call_api("GET", "/pulls?state=all", Value::Null)).unwrap()
    }

    #[track_caller]
    pub fn get_only_pull_request(&self) -> Value {
        let [pull_request] = self.list_pull_requests().try_into().expect("exactly one pull request");
        pull_request
    }

    /// Returns the tip of `branch` on the server, and fetches it.
    pub fn fetch_tip(&self, branch: &str) -> String {
        self.scratch.run_git(&["fetch", "--quiet", "origin", branch]);
        self.scratch.run_git(&["rev-parse", "FETCH_HEAD"])
    }

    /// Lists the files that `commit` changes against the server's `main`, joined by spaces.
    pub fn list_changed_files(&self, commit: &str) -> String {
        let range = format!("{}...{commit}", self.fetch_tip("main"));
        self.scratch.run_git(&["diff", "--name-only", &range]).replace('\n', " ")
    }

    pub fn count_proof_statuses(&self, commit: &str) -> usize {
        let statuses = self.repository.call_api("GET", &format!("/statuses/{commit}"), Value::Null);
        let is_proof = |status: &&Value| status["context"] == "longrun/proof" && status["status"] == "success";
        statuses.as_array().into_iter().flatten().filter(is_proof).count()
    }

    pub fn report_ci_result(&self, commit: &str, state: &str, description: &str) {
        let status = json!({ "context": "ci/lint", "state": state, "description": description });
        self.repository.call_api("POST", &format!("/statuses/{commit}"), status);
    }

    pub fn add_comment(&self, user: GiteaUser, number: u32, text: &str) {
        self.repository.call_api_as(user, "POST", &format!("/issues/{number}/comments"), json!({ "body": text }));
    }

    /// Pushes a commit of what `script` changes to `branch`, from another clone, and returns it.
    pub fn push_foreign_commit(&self, branch: &str, script: &str) -> String {
        let output = self.scratch.run_bash(&format!(
            "rm -rf ~/clone; git clone --quiet --branch {branch} {}.git ~/clone; cd ~/clone; {script}
             git add --all; git commit --quiet --message Foreign; git push --quiet; git rev-parse HEAD",
            self.repository.url
        ));
        output.trim().to_owned()
    }
}
