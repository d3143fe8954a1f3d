//! Git, history, reports, the demo and crashes, through the real binary.

mod checkpoints;
#[cfg(target_os = "linux")]
mod concurrent_user;
#[cfg(target_os = "linux")]
mod crashes;
mod delivery;
mod demo;
mod history;
#[cfg(target_os = "linux")]
mod ledger;
mod relocation;
mod removal;
mod report;
mod restoring;
mod rewinding;
mod workspace;
mod worktrees;

use std::path::PathBuf;
use std::process::Command;

use longrun_testkit::{CommandOutput, Scratch, Value};

/// Adds one to `count`. The goal is met at 3, so an undisturbed run takes three cycles.
const INCREMENT: &str = "echo $(($(cat count) + 1)) >../next.$$ && mv ../next.$$ count";

const GOAL: &str = "# Goal — count

## Done criteria

**Function**
- [ ] `cat count` → ≥ 3

**Regression**
- [ ] `sh tests/sane.sh` → exit 0

**Limit**
- [ ] `git diff --stat -- tests/` → empty
";

/// A project whose goal is to raise the number in the file `count`.
struct CounterProject {
    scratch: Scratch,
    project: PathBuf,
    run: String,
}

impl CounterProject {
    fn new_uncommitted(subdirectory: &str) -> Self {
        let scratch = Scratch::new();
        let project: PathBuf = scratch.project.join(subdirectory).components().collect();
        scratch.write_file(project.join("count"), "0\n");
        scratch.write_file(project.join("tests/sane.sh"), "test -f count\n");
        Self { run: project.join("longrun/count").display().to_string(), project, scratch }
    }

    /// The project is committed, and the run directory is not.
    fn new() -> Self {
        let counter = Self::new_uncommitted("");
        counter.scratch.commit_all();
        counter.with_goal(GOAL)
    }

    fn with_goal(self, goal: &str) -> Self {
        self.scratch.write_file(format!("{}/goal.md", self.run), goal);
        self
    }

    fn build_command(&self, agent: &str, flags: &[&str]) -> Command {
        let mut command = self.scratch.build_longrun_command();
        command.args(["run", &self.run, "--allow-level", "2", "--agent-command", agent]).args(flags);
        command
    }

    fn run_agent(&self, agent: &str, flags: &[&str]) -> CommandOutput {
        CommandOutput::capture(&mut self.build_command(agent, flags))
    }

    /// Runs `longrun SUBCOMMAND RUN ARGS… --json`.
    fn run_subcommand(&self, subcommand: &str, args: &[&str]) -> Value {
        self.scratch.run_longrun_json(&[&[subcommand, &self.run], args].concat())
    }

    fn read_count(&self) -> String {
        self.scratch.read_file(self.project.join("count")).trim().to_owned()
    }

    fn get_git_status(&self) -> String {
        self.scratch.run_git(&["-c", "core.quotePath=false", "status", "--porcelain"])
    }
}
