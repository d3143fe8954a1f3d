//! A fixture project, and a shell script that acts as the agent.

use std::path::{Path, PathBuf};

use longrun_testkit::{CommandOutput, Value, wait_until};

use super::Desktop;

const TEST_SCRIPT: &str = r#"echo 1..3
n=0 failed=0
for part in one two three; do
  n=$((n + 1))
  if [ "$(cat "src/$part" 2>/dev/null)" = "ready" ]; then echo "ok $n - $part"; else echo "not ok $n - $part"; failed=1; fi
done
exit $failed
"#;

const GOAL_TEMPLATE: &str = "# Goal — TITLE

## Outcome

All three parts are ready.

## Done criteria

- [ ] Function: `sh tests/parts.sh` → 0 failed, ≥ 3 passed
- [ ] Regression: `sh -n tests/parts.sh` → exit 0
- [ ] Limit: `git diff --stat -- tests/` → empty
";

/// An agent command that creates the first missing part.
pub const NEXT_PART_AGENT: &str =
    r#"for part in one two three; do [ -e src/$part ] || { echo ready >src/$part; echo "Made $part."; break; }; done"#;

impl Desktop {
    /// Creates a run whose goal takes three cycles of [`NEXT_PART_AGENT`], and returns its directory.
    pub fn create_run(&self, title: &str) -> PathBuf {
        self.write_file("tests/parts.sh", TEST_SCRIPT);
        self.write_file("src/README", "Parts go here.\n");
        let output = self
            .run_longrun(&["new", ".", &title.to_lowercase().replace(' ', "-"), "--lang", "en"])
            .assert_exit_code(0);
        let run = self.project.join(output.stdout.trim());
        self.write_file(run.join("goal.md"), GOAL_TEMPLATE.replace("TITLE", title));
        self.commit_all();
        run
    }

    /// Runs `longrun run` in the foreground with the shell command `agent` as the agent.
    pub fn run_with_command_agent(&self, run: &Path, agent: &str, flags: &[&str]) -> CommandOutput {
        CommandOutput::capture(
            self.build_longrun_command().arg("run").arg(run).args(["--agent-command", agent]).args(flags),
        )
    }

    pub fn get_status(&self, run: &Path) -> Value {
        self.run_longrun_json(&["status", run.to_str().unwrap()])
    }

    #[track_caller]
    pub fn wait_for_state(&self, run: impl AsRef<Path>, expected: &str) {
        wait_until(expected, || (self.get_status(run.as_ref())["state"] == expected).then_some(()));
    }

    /// Returns the directory of the project's only run, once it exists.
    #[track_caller]
    pub fn wait_for_run_directory(&self) -> PathBuf {
        wait_until("the run directory", || self.project.join("longrun").read_dir().ok()?.next()?.ok()).path()
    }

    /// Adds an empty bare repository as the project's `origin`.
    pub fn add_remote(&self) {
        self.run_bash("git init -q --bare ../remote.git && git remote add origin ../remote.git");
    }

    /// Returns the branches of the repository that [`Self::add_remote`] created, one on each line.
    pub fn list_remote_branches(&self) -> String {
        self.run_git(&["-C", "../remote.git", "for-each-ref", "--format=%(refname:short)"])
    }
}
