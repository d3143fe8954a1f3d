//! A project whose goal needs a number of steps. Each step is a file in `src/`, checked by one TAP test.

use std::ops::Deref;

use longrun_testkit::{BackgroundProcess, CommandOutput, Scratch, Value, wait_until};

pub const RUN: &str = "longrun/2027-01-01-climb";
/// An agent script that adds one step in each cycle.
pub const ADD_STEP: &str = "touch src/step$(($(ls src | grep -c step) + 1))";

/// Builds an agent script that asks `question` in cycle 1, and adds a step in each later cycle.
pub fn build_asking_agent(question: &str) -> String {
    let ask_command = format!("printf %s {} > $LONGRUN_RUN/ask.md", shlex::try_quote(question).unwrap());
    format!("if [ $LONGRUN_CYCLE = 1 ]; then {ask_command}; else {ADD_STEP}; fi")
}

pub struct StepProject(Scratch);

impl Deref for StepProject {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl StepProject {
    pub fn new(step_count: u32) -> Self {
        Self::with_criteria(step_count, "")
    }

    /// `extra_criteria` is added to the goal's function criteria.
    pub fn with_criteria(step_count: u32, extra_criteria: &str) -> Self {
        let scratch = Scratch::new();
        let script = format!(
            "echo 1..{step_count}; status=0\nfor n in $(seq {step_count}); do\n  \
             if [ -e src/step$n ]; then echo \"ok $n - step $n\"; else echo \"not ok $n - step $n\"; status=1; fi\n\
             done\nexit $status\n"
        );
        scratch.write_file("tests/climb.sh", script);
        scratch.write_file("src/base", "base\n");
        scratch.commit_all();
        let goal = format!(
            "# Climb\n\n## Done when\n\n**Function**\n- [ ] `bash tests/climb.sh` → 0 failed, ≥ {step_count} passed\n{extra_criteria}\n\n\
             **Regression**\n- [ ] `grep -q base src/base` → exit 0\n\n\
             **Limit**\n- [ ] `git diff --stat main -- tests/` → empty\n"
        );
        scratch.write_file(format!("{RUN}/goal.md"), goal);
        Self(scratch)
    }

    /// The arguments of a run whose agent is `script`. Each cycle's prompt is saved as `~/prompt-N`.
    fn build_run_args(script: &str, flags: &[&str]) -> Vec<String> {
        let agent = format!("cat > \"$HOME/prompt-$LONGRUN_CYCLE\"; {script}");
        ["run", RUN, "--agent-command", &agent].iter().chain(flags).map(|arg| (*arg).to_owned()).collect()
    }

    pub fn run_agent(&self, script: &str, flags: &[&str]) -> CommandOutput {
        CommandOutput::capture(self.build_longrun_command().args(Self::build_run_args(script, flags)))
    }

    pub fn spawn_runner(&self, script: &str, flags: &[&str]) -> BackgroundProcess {
        BackgroundProcess::spawn_without_output(self.build_longrun_command().args(Self::build_run_args(script, flags)))
    }

    pub fn get_status(&self) -> Value {
        self.run_longrun_json(&["status", RUN])
    }

    #[track_caller]
    pub fn assert_status(&self, state: &str, cycle_count: u32) {
        let status = self.get_status();
        assert_eq!(
            (status["state"].as_str(), status["cycles"].as_u64()),
            (Some(state), Some(cycle_count.into())),
            "{status}"
        );
    }

    pub fn wait_for_state(&self, state: &str) {
        wait_until(state, || (self.get_status()["state"] == state).then_some(()));
    }

    pub fn wait_for_file(&self, file_name: &str) {
        wait_until(file_name, || self.home.join(file_name).exists().then_some(()));
    }

    pub fn read_prompt(&self, cycle: u32) -> String {
        self.read_file(self.home.join(format!("prompt-{cycle}")))
    }

    pub fn read_run_file(&self, name: &str) -> String {
        self.read_file(format!("{RUN}/{name}"))
    }

    /// Returns the id and the value of the only open gate, which must be of `kind`.
    #[track_caller]
    pub fn get_only_gate(&self, kind: &str) -> (String, Value) {
        let gates = self.run_longrun_json(&["gates"]);
        let [gate] = gates.as_array().unwrap().as_slice() else { panic!("expected one open gate, got: {gates}") };
        assert_eq!(gate["kind"], kind);
        (gate["id"].to_string(), gate.clone())
    }
}
