//! A clone of a small project with a run that is a tracker's queue, as one machine has it.
#![allow(dead_code, reason = "each suite uses a part")]

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use longrun_testkit::{CommandOutput, Scratch, Value, wait_until};

const TEST_SOURCE: &str = "import unittest\nimport features\n\n\nclass FeatureTest(unittest.TestCase):\n";

pub struct QueueProject<'a> {
    pub scratch: &'a Scratch,
    pub run: String,
    token: String,
    /// Holds `starts`, in which each agent logs its issue and its home, and `continue`, for which it waits.
    pub signal_directory: PathBuf,
}

/// The process of `longrun run`. Dropping it stops the queue and the runs of its issues.
pub struct Coordinator<'a> {
    project: &'a QueueProject<'a>,
    process: Child,
}

/// Writes and commits a project whose `features.py` lists the issues that are resolved.
pub fn create_project(scratch: &Scratch) {
    scratch.write_file("features.py", "RESOLVED = [0]\n");
    scratch.write_file("tests/__init__.py", "");
    let test = format!("{TEST_SOURCE}    def test_0(self):\n        self.assertIn(0, features.RESOLVED)\n");
    scratch.write_file("tests/test_0.py", test);
    scratch.write_file("Makefile", "test:\n\tpython3 -m unittest\n");
    scratch.write_file(".gitignore", "__pycache__\n");
    scratch.commit_all();
}

impl<'a> QueueProject<'a> {
    /// Creates the queue's run, with nothing imported yet.
    pub fn new(scratch: &'a Scratch, token: &str, signal_directory: &Path) -> Self {
        let run = scratch.run_longrun(&["new", ".", "backlog", "--lang", "en"]).assert_exit_code(0).stdout;
        Self { scratch, run: run.trim().to_owned(), token: token.to_owned(), signal_directory: signal_directory.into() }
    }

    pub fn build_agent_script(&self) -> String {
        format!(
            r#"number=${{LONGRUN_RUN##*-issue-}}; number=${{number%%-*}}
            echo "$number $HOME" >>'{signals}/starts'
            until [ -e '{signals}/continue' ] || [ ! -d '{signals}' ]; do sleep 0.1; done
            echo "RESOLVED = [0, $number]" >features.py
            sed "s/0/$number/g" tests/test_0.py >tests/test_$number.py"#,
            signals = self.signal_directory.display()
        )
    }

    pub fn build_command(&self, arguments: &[&str]) -> Command {
        let mut command = self.scratch.build_longrun_command();
        command.env("LONGRUN_FORGE_TOKEN", &self.token).args(arguments);
        command
    }

    pub fn run_longrun(&self, arguments: &[&str]) -> CommandOutput {
        CommandOutput::capture(&mut self.build_command(arguments))
    }

    pub fn import_issues(&self, flags: &[&str]) -> CommandOutput {
        self.run_longrun(&[&["task", "import", &self.run, "--label", "agent", "--poll-interval", "1s"], flags].concat())
    }

    pub fn start_coordinator(&'a self, flags: &[&str]) -> Coordinator<'a> {
        let agent = self.build_agent_script();
        let arguments = [&["run", &self.run, "--agent-command", &agent, "--mutation-time", "off"], flags].concat();
        let log = std::fs::File::options().create(true).append(true).open(self.scratch.home.join("queue.log")).unwrap();
        let process = self.build_command(&arguments).stdout(Stdio::null()).stderr(log).spawn().unwrap();
        Coordinator { project: self, process }
    }

    pub fn release_agents(&self) {
        self.scratch.write_file(self.signal_directory.join("continue"), "");
    }

    /// Lists the issue number and the home directory of each start of an agent.
    pub fn list_agent_starts(&self) -> Vec<(u32, String)> {
        let text = std::fs::read_to_string(self.signal_directory.join("starts")).unwrap_or_default();
        let lines = text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n')?.split_once(' '));
        lines.map(|(number, home)| (number.parse().unwrap(), home.to_owned())).collect()
    }

    /// Waits until agents have started `count` times, and returns their issues' numbers.
    #[track_caller]
    pub fn wait_for_agent_starts(&self, count: usize) -> Vec<u32> {
        let starts =
            wait_until("agents to start", || Some(self.list_agent_starts()).filter(|starts| starts.len() >= count));
        starts.into_iter().map(|(number, _)| number).collect()
    }

    pub fn list_tasks(&self) -> Vec<Value> {
        serde_json::from_value(self.scratch.run_longrun_json(&["task", "list", &self.run])).unwrap()
    }

    /// Returns text such as `003 doing, 001 open`.
    pub fn summarize_tasks(&self) -> String {
        let summarize = |task: &Value| {
            format!("{} {}", task["id"].as_str().unwrap().trim_end_matches("-issue"), task["status"].as_str().unwrap())
        };
        self.list_tasks().iter().map(summarize).collect::<Vec<_>>().join(", ")
    }

    #[track_caller]
    pub fn wait_for_tasks(&self, expected: &str) {
        wait_until(expected, || (self.summarize_tasks() == expected).then_some(()));
    }

    /// Returns the status of the run of issue `number`.
    pub fn get_issue_status(&self, number: u32) -> Value {
        let statuses: Vec<Value> = serde_json::from_value(self.scratch.run_longrun_json(&["status"])).unwrap();
        let suffix = format!("-issue-{number}");
        statuses.into_iter().find(|status| status["run"].as_str().unwrap().ends_with(&suffix)).unwrap_or_default()
    }
}

impl Coordinator<'_> {
    #[track_caller]
    pub fn wait_for_exit_code(&mut self) -> Option<i32> {
        wait_until("the queue to end", || self.process.try_wait().unwrap()).code()
    }

    /// Sends SIGKILL to the coordinator alone. The runs of its issues continue.
    pub fn kill_process(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    /// Sends SIGKILL to the coordinator and to the runners that it has started, as a power failure would.
    pub fn kill_process_and_runners(&mut self) {
        let pid = self.process.id();
        self.project
            .scratch
            .run_bash(&format!("kill -STOP {pid}; kill -KILL $(cat /proc/{pid}/task/*/children) || true"));
        self.kill_process();
    }
}

impl Drop for Coordinator<'_> {
    fn drop(&mut self) {
        if self.process.try_wait().is_ok_and(|status| status.is_none()) {
            self.project.run_longrun(&["stop", &self.project.run]);
            self.kill_process();
        }
        if std::thread::panicking() {
            eprintln!("{}", std::fs::read_to_string(self.project.scratch.home.join("queue.log")).unwrap_or_default());
        }
    }
}
