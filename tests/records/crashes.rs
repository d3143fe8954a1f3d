//! A runner in place that is killed, or finds the disk full, ends as an undisturbed one does.

use std::process::Stdio;
use std::time::{Duration, Instant};

use longrun_testkit::{CommandOutput, get_binary_path};

use crate::{CounterProject, INCREMENT};

/// Logs each prompt's marker and where each cycle begins. It works only while the goal is unmet, as a real agent would.
fn build_logging_agent() -> String {
    let log = "grep -oE -m1 'longrun-[0-9a-f]{32}' >>~/prompts; echo $LONGRUN_CYCLE $(cat count) >>~/starts";
    format!("{log}; if [ $(cat count) -lt 3 ]; then {INCREMENT}; fi")
}

fn create_project_with_user_changes() -> CounterProject {
    let counter = CounterProject::new();
    counter.scratch.run_bash("echo staged >draft; git add draft; echo unstaged >draft");
    counter
}

#[track_caller]
fn assert_undisturbed(counter: &CounterProject, seed: u64) {
    let scratch = &counter.scratch;
    let status = counter.run_subcommand("status", &[]);
    let history = scratch.run_longrun(&["history", &counter.run]).stdout;
    let context = format!("seed {seed}\n{history}{}", scratch.run_git(&["log", "--stat"]));
    assert_eq!((&status["state"], counter.read_count()), (&"done".into(), "3".into()), "{context}");
    assert_eq!(counter.get_git_status(), "AM draft", "{context}");
    let repository_state =
        scratch.run_bash("git fsck --no-dangling 2>&1; find .git -name '*.lock'; git show HEAD:count :draft");
    assert_eq!(repository_state, "3\nstaged\n", "{context}");
    let duplicates = scratch.run_bash("sort ~/prompts | uniq -d; git log --format=%s | sort | uniq -d");
    assert_eq!(duplicates, "", "a prompt or a checkpoint is duplicated: {context}");
    // An attempt that changed nothing is no cycle, so its number is used again. One that did any work never is.
    assert_eq!(scratch.run_bash("sort -u ~/starts | cut -d' ' -f1 | uniq -d"), "", "{context}");

    // A kill may add a cycle with no progress, but each of the three steps is recorded exactly once.
    let cycles = counter.run_subcommand("history", &[]);
    let cycles = cycles.as_array().unwrap();
    assert!(cycles.iter().enumerate().all(|(index, cycle)| cycle["number"] == index), "{context}");
    assert_eq!(cycles.iter().filter(|cycle| cycle["progress"] == true).count(), 3, "{context}");
    assert_eq!(status["cycles"], cycles.len() - 1, "{context}");
    assert_eq!(scratch.run_git(&["rev-list", "--count", "HEAD", "--", "count"]), "4", "{context}");
    assert_eq!(
        scratch.read_file("longrun/count/progress.md").matches("· cycle ").count(),
        cycles.len() - 1,
        "{context}"
    );
}

/// Kills runners at `target_kill_count` random times, up to three times a run. Half of the kills include the runner's child processes.
fn kill_at_random(target_kill_count: u32) {
    let counter = create_project_with_user_changes();
    let started = Instant::now();
    counter.run_agent(&build_logging_agent(), &["--in-place"]).assert_exit_code(0);
    let run_duration = started.elapsed();
    assert_undisturbed(&counter, 0);
    assert_eq!(counter.scratch.read_file("../prompts").lines().count(), 3);

    let mut seed = 0;
    let mut kill_count = 0;
    while kill_count < target_kill_count {
        seed += 1;
        let counter = create_project_with_user_changes();
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..3 {
            let mut runner = counter
                .build_command(&build_logging_agent(), &["--in-place"])
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            let kill_time = Instant::now() + run_duration.mul_f64(random.f64() * 0.9);
            while Instant::now() < kill_time && runner.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_micros(500));
            }
            if runner.try_wait().unwrap().is_some() {
                break;
            }
            if random.bool() {
                let pid = runner.id();
                counter
                    .scratch
                    .run_bash(&format!("kill -STOP {pid}; kill -KILL $(cat /proc/{pid}/task/*/children) || true"));
            }
            runner.kill().unwrap();
            kill_count += u32::from(runner.wait().unwrap().code().is_none());
        }
        let final_output = counter.run_agent(&build_logging_agent(), &["--in-place"]);
        assert_eq!(final_output.exit_code, 0, "seed {seed}\n{}", final_output.stderr);
        assert_undisturbed(&counter, seed);
    }
}

#[test]
fn killed_at_10_random_moments() {
    kill_at_random(10);
}

#[test]
#[ignore = "takes minutes"]
fn killed_at_200_random_moments() {
    kill_at_random(200);
}

/// The whole home, with the project and the ledger, is on a small disk that the agent fills in its second cycle.
#[test]
fn a_full_disk_blocks_and_then_resumes() {
    let counter = create_project_with_user_changes();
    let script = r#"
        cp -a "$HOME" "$HOME.real"; mount -t tmpfs -o size=16m none "$HOME"; cp -a "$HOME.real/." "$HOME"; cd "$PWD"
        run() { "$0" run longrun/count --in-place --allow-level 2 --agent-command "$1" && echo "exit 0" || echo "exit $?"; }
        run "$1; if [ \$LONGRUN_CYCLE = 2 ]; then cat /dev/zero >~/filler || true; fi"
        rm ~/filler; run "$1"
        cp -a "$HOME" "$HOME.after""#;
    let mut command = counter.scratch.build_command("unshare");
    command
        .args(["--map-root-user", "--mount", "bash", "-ec", script])
        .arg(get_binary_path("longrun"))
        .arg(build_logging_agent());
    let output = CommandOutput::capture(&mut command).assert_exit_code(0).assert_output_contains("The disk is full");
    assert_eq!(
        output.stdout.lines().filter(|line| line.starts_with("exit ")).collect::<Vec<_>>(),
        ["exit 4", "exit 0"]
    );

    counter.scratch.run_bash(r#"cd /; rm -rf "$HOME"; mv "$HOME.after" "$HOME""#);
    assert_undisturbed(&counter, 0);
}
