//! A seeded property test: the user works at random while the runner is killed at random.
//!
//! The user's commands also run in a twin of the project that no run touches. The two must stay identical.

use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use longrun_testkit::CommandOutput;

use crate::{CounterProject, INCREMENT};

/// `$N` is unique to each step. The agent changes `count`, and vandalises its own copy of everything else.
const USER_COMMANDS: [&str; 14] = [
    "echo edit $N >>notes.txt",
    "echo edit $N >>tests/sane.sh.md",
    "echo '# comment '$N >>tests/sane.sh",
    "echo draft $N >draft-$N.txt",
    "echo secret $N >>.env",
    "echo row $N >>data/rows",
    "chmod +x notes.txt",
    "git add notes.txt",
    "git commit -q -m $N -- notes.txt tests/sane.sh >/dev/null",
    "git switch -q -c topic-$N",
    "git switch -q side",
    "git switch -q main",
    "git stash -q",
    "git stash pop -q >/dev/null",
];

/// Prints every file, mode, ref, index entry, stash and setting of the user's.
const DESCRIBE_CHECKOUT: &str = "find . -path ./.git -prune -o -path ./longrun -prune -o -path ./count -prune -o -type f \
     -printf '%p %m ' -exec sha256sum {} ';' | sort; git ls-files --stage | grep -v -e longrun/ -e 'count$'; \
     git stash list --format='%H %s'; cat .git/config .git/HEAD";
const LIST_REFS: &str = "git for-each-ref | grep -v refs/heads/longrun/";

struct Twins {
    counter: CounterProject,
    step_count: u32,
}

impl Twins {
    fn new(is_run_directory_tracked: bool) -> Self {
        let counter = CounterProject::new();
        let scratch = &counter.scratch;
        scratch.run_bash("echo notes >notes.txt; printf '.env\\ndata/\\n' >.gitignore; git add notes.txt .gitignore");
        // The check must pass whatever the user appends, conflict markers included.
        scratch.run_bash("echo exit >>tests/sane.sh; git add tests");
        scratch.run_bash("git commit -qm Notes; git branch side; mkdir data; echo row >data/rows; echo key >.env");
        if is_run_directory_tracked {
            scratch.commit_all();
        }
        scratch.run_bash("cp -a . ../twin");
        Self { counter, step_count: 0 }
    }

    /// Runs `script` in the project and in its twin, and asserts that both give the same status and output.
    #[track_caller]
    fn run_in_both(&mut self, script: &str, seed: u64) {
        self.step_count += 1;
        let scratch = &self.counter.scratch;
        let [actual, expected] = ["project", "twin"].map(|name| {
            let mut command = scratch.build_command("bash");
            command.args(["-c", script]).current_dir(scratch.home.join(name)).env("N", self.step_count.to_string());
            command.envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2027-01-01T00:00:00Z")));
            CommandOutput::capture(&mut command)
        });
        let context = format!("seed {seed}, step {}: {script}\n{}", self.step_count, actual.stderr);
        assert_eq!((actual.exit_code, actual.stdout), (expected.exit_code, expected.stdout), "{context}");
    }

    fn spawn_runner(&self) -> Child {
        let vandalise = "git stash -uq -- notes.txt; git branch -qD side; git config user.name agent; rm -rf .env data";
        let agent = format!("({vandalise}) 2>/dev/null; if [ $(cat count) -lt 3 ]; then {INCREMENT}; fi");
        let mut command = self.counter.build_command(&agent, &["--on-done", "branch"]);
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }
}

fn check_seeds(seeds: std::ops::Range<u64>) {
    let start_time = Instant::now();
    let reference = Twins::new(false);
    assert!(reference.spawn_runner().wait().unwrap().success());
    let run_duration = start_time.elapsed();
    for seed in seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut twins = Twins::new(seed % 2 == 1);
        for _ in 0..4 {
            let mut runner = twins.spawn_runner();
            let kill_time = Instant::now() + run_duration.mul_f64(random.f64() * 0.5);
            while Instant::now() < kill_time {
                twins.run_in_both(USER_COMMANDS[random.usize(..USER_COMMANDS.len())], seed);
                std::thread::sleep(Duration::from_millis(random.u64(..20)));
            }
            runner.kill().unwrap();
            runner.wait().unwrap();
            twins.run_in_both(&format!("{DESCRIBE_CHECKOUT}; {LIST_REFS}; cat count"), seed);
        }
        twins.run_in_both("git reset -q; git stash -q; git switch -q main", seed);
        assert!(twins.spawn_runner().wait().unwrap().success(), "seed {seed}");
        twins.run_in_both(&format!("{DESCRIBE_CHECKOUT}; {LIST_REFS}; cat count; git fsck --no-dangling"), seed);
        assert_eq!(twins.counter.scratch.run_git(&["show", "longrun/count:count"]), "3", "seed {seed}");
    }
}

#[test]
fn the_users_bytes_survive_2_seeds() {
    check_seeds(0..2);
}

#[test]
#[ignore = "takes minutes"]
fn the_users_bytes_survive_60_seeds() {
    check_seeds(2..62);
}
