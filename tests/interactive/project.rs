//! A project with one run, whose check passes once `answer.txt` contains 42.

use longrun_testkit::Scratch;

pub const RUN: &str = "longrun/2027-01-02-answer";
pub const CHECK_SCRIPT: &str = "grep -x 42 answer.txt\n";

const GOAL: &str = "# Goal — answer

## Outcome
The answer is right.

## Done criteria
**Function**
- [ ] `bash tests/check.sh` → exit 0

**Regression**
- [ ] `cat kept.txt` → contains `kept`

**Limit**
- [ ] `git diff --stat HEAD -- tests/` → empty
";

pub const LEVEL_2_GOAL: &str = "# Goal — answer\n\n## Done criteria\n- [ ] `bash tests/check.sh` → exit 0\n";

pub fn write_files(scratch: &Scratch) {
    scratch.write_file("answer.txt", "41\n");
    scratch.write_file("kept.txt", "kept\n");
    scratch.write_file("tests/check.sh", CHECK_SCRIPT);
    scratch.write_file(format!("{RUN}/goal.md"), GOAL);
    scratch.write_file(format!("{RUN}/state.md"), "# State\n");
    scratch.commit_all();
}

pub fn create_scratch() -> Scratch {
    let scratch = Scratch::new();
    write_files(&scratch);
    scratch
}
