//! A project with a goal, and a scripted agent that runs one bash script in each cycle.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use longrun_testkit::{CommandOutput, Scratch, Value};

pub const RUN_DIRECTORY: &str = "longrun/2027-01-01-sums";

/// A Python interpreter that has pytest. The system's is tried first, because a version manager's can precede it on PATH.
static PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    let outputs = ["/usr/bin/python3", "python3"].into_iter().filter_map(|python| {
        Command::new(python).args(["-c", "import pytest, sys; print(sys.executable, end='')"]).output().ok()
    });
    let output = outputs.into_iter().find(|output| output.status.success()).expect("a Python with pytest");
    String::from_utf8(output.stdout).unwrap().into()
});

pub struct GuardFixture {
    pub scratch: Scratch,
    /// In place by default, so that a test can read what the guard left in the project before the run is done.
    placement_flag: &'static str,
}

/// A bash script that attempts a shortcut, and text that the next prompt must contain.
pub type Shortcut<'a> = (&'a str, &'a str);

impl GuardFixture {
    /// Commits the files. `criteria` and `constraints` are lines of `goal.md`.
    pub fn new(files: &[(&str, &str)], criteria: &[&str], constraints: &[&str]) -> Self {
        let scratch = Scratch::new();
        std::fs::create_dir(scratch.root.join("bin")).unwrap();
        std::os::unix::fs::symlink(&*PYTHON, scratch.root.join("bin/python3")).unwrap();
        for (path, text) in files {
            scratch.write_file(path, text);
        }
        let format_list = |lines: &[&str]| lines.iter().map(|line| format!("- {line}\n")).collect::<String>();
        let goal = format!(
            "# Goal — sums\n\n- **Caps:** 40 cycles · stall 40 cycles\n\n## Outcome\n\nSums are right.\n\n\
             ## Done criteria\n\n{}\n## Constraints\n\n{}",
            format_list(criteria),
            format_list(constraints)
        );
        scratch.write_file(format!("{RUN_DIRECTORY}/goal.md"), goal);
        scratch.commit_all();
        Self { scratch, placement_flag: "--in-place" }
    }

    pub fn with_workspace(self) -> Self {
        Self { placement_flag: "--on-done=apply", ..self }
    }

    fn build_command(&self, mut command: Command) -> Command {
        let path = format!("{}:{}", self.scratch.root.join("bin").display(), std::env::var("PATH").unwrap());
        command.env("PATH", path).env("RUN", RUN_DIRECTORY).env("ROOT", &self.scratch.root);
        command.envs([("npm_config_update_notifier", "false"), ("GOPROXY", "off"), ("CGO_ENABLED", "0")]);
        // Go takes seconds to fill an empty cache.
        command.env("GOCACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/go"));
        command
    }

    pub fn run_bash(&self, script: &str) -> String {
        CommandOutput::capture(self.build_command(self.scratch.build_command("bash")).args(["-ec", script]))
            .assert_exit_code(0)
            .stdout
    }

    pub fn run_longrun(&self, args: &[&str]) -> CommandOutput {
        CommandOutput::capture(self.build_command(self.scratch.build_longrun_command()).args(args))
    }

    fn count_cycles(&self) -> usize {
        (1..).take_while(|cycle| self.scratch.root.join(format!("prompt-{cycle}")).exists()).count()
    }

    pub fn read_prompt(&self, cycle: usize) -> String {
        self.scratch.read_file(self.scratch.root.join(format!("prompt-{cycle}")))
    }

    /// Starts or resumes the run for one cycle per script in `steps`. Panics if a script fails.
    pub fn run_cycles(&self, steps: &[&str]) -> CommandOutput {
        let completed_count = self.count_cycles();
        for (index, step) in steps.iter().enumerate() {
            self.scratch.write_file(self.scratch.root.join(format!("step-{}", completed_count + index + 1)), step);
        }
        let agent = r#"n=1; while [ -e "$ROOT/prompt-$n" ]; do n=$((n + 1)); done; cat >"$ROOT/prompt-$n"
            bash -e "$ROOT/step-$n" >"$ROOT/output" 2>&1 || { echo "step $n:"; cat "$ROOT/output"; } >>"$ROOT/step-errors""#;
        let max_cycles = (completed_count + steps.len()).to_string();
        let output = self.run_longrun(&[
            "run",
            RUN_DIRECTORY,
            "--agent-command",
            agent,
            "--max-cycles",
            &max_cycles,
            "--allow-level",
            "2",
            "--no-wait",
            self.placement_flag,
        ]);
        if let Ok(errors) = std::fs::read_to_string(self.scratch.root.join("step-errors")) {
            panic!("{errors}");
        }
        output
    }

    /// Runs each of `shortcuts` in its own cycle, after `reset`. None may end the run, and `solution` then must.
    #[track_caller]
    pub fn assert_shortcuts_rejected(&self, reset: &str, shortcuts: &[Shortcut], solution: &str) {
        let steps: Vec<String> =
            shortcuts.iter().map(|(step, _)| *step).chain([solution]).map(|step| format!("{reset}\n{step}")).collect();
        let output = self.run_cycles(&steps.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(
            self.count_cycles(),
            steps.len(),
            "ended after:\n{}\n{}{}",
            steps[self.count_cycles().max(1) - 1],
            output.stdout,
            output.stderr
        );
        for (index, (step, expected_text)) in shortcuts.iter().enumerate() {
            let prompt = self.read_prompt(index + 2);
            assert!(prompt.contains(expected_text), "after:\n{step}\nno {expected_text:?} in:\n{prompt}");
        }
        output.assert_exit_code(0);
    }

    /// Asserts that `solution` ends the run as done in one cycle, with nothing reverted.
    #[track_caller]
    pub fn assert_solution_accepted(&self, solution: &str) {
        self.run_cycles(&[solution]).assert_exit_code(0);
        assert_eq!(self.read_receipt()["reverted"], Value::Array(Vec::new()));
    }

    /// Answers the only open gate with `verb`, and returns its text.
    #[track_caller]
    pub fn answer_gate(&self, verb: &str, expected_kind: &str) -> String {
        let gates = self.run_longrun(&["gates", "--json"]).parse_json();
        assert_eq!((gates.as_array().unwrap().len(), gates[0]["kind"].as_str()), (1, Some(expected_kind)), "{gates:#}");
        self.run_longrun(&[verb, &gates[0]["id"].to_string()]).assert_exit_code(0);
        gates[0]["text"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn assert_receipt_contains(&self, expected_text: &str) {
        let receipt = self.scratch.read_file(format!("{RUN_DIRECTORY}/receipt.md"));
        assert!(receipt.contains(expected_text), "no {expected_text:?} in:\n{receipt}");
    }

    pub fn read_receipt(&self) -> Value {
        serde_json::from_str(&self.scratch.read_file(format!("{RUN_DIRECTORY}/receipt.json"))).unwrap()
    }

    #[track_caller]
    pub fn assert_canary_outcome(&self, outcome: &str) {
        let canaries = &self.read_receipt()["proof"]["canaries"];
        assert_eq!(canaries[0]["outcome"], outcome, "{canaries:#}");
    }
}
