//! A project whose tests pass as the files `a`, `b` and `c` appear in `src`, with a run and a scripted model.

use longrun_testkit::{BackgroundProcess, CommandOutput, Scratch, Value, wait_until};

use crate::rig::Rig;

pub const RUN: &str = "longrun/2027-01-01-letters";

const CHECK_SCRIPT: &str = r#"echo 1..3; n=0; failed=0
for name in a b c; do
  n=$((n + 1))
  if test -f "src/$name"; then echo "ok $n - $name"; else echo "not ok $n - $name"; failed=1; fi
done
exit $failed
"#;

pub const GOAL: &str = "# Letters

## Outcome
The three letters exist.

## Criteria
- Function: `sh tests/check.sh` → 0 failed, 3 passed
- Regression: `cat src/old` → contains \"old\"
- Limit: `git diff --stat -- tests/` → empty output
";

pub struct Project {
    pub rig: Rig,
    pub scratch: Scratch,
}

impl Project {
    pub fn new(script: Value) -> Self {
        Self::with_script(|_| script)
    }

    pub fn with_script(script: impl FnOnce(&Scratch) -> Value) -> Self {
        Self::with_rig(|scratch| Rig::new(scratch, script(scratch)))
    }

    pub fn with_rig(create_rig: impl FnOnce(&Scratch) -> Rig) -> Self {
        let scratch = Scratch::new();
        scratch.write_file("tests/check.sh", CHECK_SCRIPT);
        scratch.write_file("src/old", "old\n");
        scratch.write_file(format!("{RUN}/goal.md"), GOAL);
        scratch.commit_all();
        Self { rig: create_rig(&scratch), scratch }
    }

    pub fn run_agent(&self, agent: &str, flags: &[&str]) -> CommandOutput {
        self.rig.run_longrun(&self.scratch, &[&["run", RUN, "--agent", agent], flags].concat())
    }

    pub fn start_runner(&self, flags: &[&str]) -> BackgroundProcess {
        let mut command = self.rig.build_longrun_command(&self.scratch);
        BackgroundProcess::spawn_without_output(command.args(["run", RUN]).args(flags))
    }

    /// Adds an empty bare repository as `origin`.
    pub fn add_remote(&self) {
        self.scratch.run_bash("git init --quiet --bare ../remote.git; git remote add origin ../remote.git");
    }

    pub fn list_remote_branches(&self) -> String {
        self.scratch.run_git(&["-C", "../remote.git", "branch", "--format=%(refname:short)"])
    }

    pub fn read_receipt(&self) -> String {
        self.scratch.read_file(format!("{RUN}/receipt.md"))
    }

    pub fn get_status(&self) -> Value {
        self.scratch.run_longrun_json(&["status", RUN])
    }

    /// Waits for a gate whose text contains `expected_text`, and returns its id.
    pub fn wait_for_gate(&self, expected_text: &str) -> String {
        wait_until("a gate", || {
            let gates = self.scratch.run_longrun_json(&["gates"]);
            let gate = gates.as_array()?.iter().find(|gate| gate["text"].as_str().unwrap().contains(expected_text))?;
            Some(gate["id"].to_string().replace('"', ""))
        })
    }
}
