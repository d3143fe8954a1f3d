//! Process trees against real processes.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use longrun_host::{Cancel, CommandSpec, Executor, ProcessOutput, SandboxPolicy, Termination, process};

/// Starts three `sleep` processes: a plain one, one in its own session, and one that is also orphaned, has an empty
/// environment and ignores `SIGINT` and `SIGTERM`. Each appends its process id to `ids`.
const SPAWN_ORPHANS: &str = r#"
    sleeper='echo $$ >> ids; exec sleep 600'
    sh -c "$sleeper" &
    perl -MPOSIX -e 'setsid; exec @ARGV' sh -c "$sleeper" &
    [ "$(uname)" = Linux ] && bare="env -i"
    ($bare perl -MPOSIX -e 'setsid; exec @ARGV' sh -c "trap '' INT TERM; $sleeper" >/dev/null 2>&1 &)
    until [ "$(cat ids | wc -l)" -eq 3 ]; do sleep 0.02; done 2>/dev/null
"#;

fn create_executor() -> Executor {
    Executor::new(SandboxPolicy::unrestricted())
}

fn run_script(spec: CommandSpec) -> ProcessOutput {
    create_executor().run(&spec, &Cancel::default()).unwrap()
}

fn read_process_state(id: &str) -> String {
    String::from_utf8(Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout).unwrap()
}

fn count_survivors(directory: &Path) -> usize {
    let ids = std::fs::read_to_string(directory.join("ids")).unwrap();
    ids.lines()
        .map(read_process_state)
        .filter(|read_process_state| !read_process_state.is_empty() && !read_process_state.starts_with('Z'))
        .count()
}

fn wait_until(condition: impl Fn() -> bool) {
    let start_time = std::time::Instant::now();
    while !condition() {
        assert!(start_time.elapsed() < Duration::from_secs(120), "the condition was false for 120 s");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn returns_the_streams_and_the_exit_code() {
    let directory = tempfile::tempdir().unwrap();
    let log = directory.path().join("logs/job.log");
    let output = run_script(CommandSpec {
        stdin: Some("olá".into()),
        env: vec![("WHO".into(), "me".into())],
        log_path: Some(log.clone()),
        ..CommandSpec::new("cat; echo $WHO >&2; exit 3", directory.path())
    });
    assert_eq!((output.termination, &*output.stdout, &*output.stderr), (Termination::Exited(3), "olá", "me\n"));
    assert_eq!(std::fs::read(log).unwrap().len(), 7);
    assert_eq!(run_script(CommandSpec::new("kill -9 $$", directory.path())).termination, Termination::Exited(137));
}

#[test]
fn the_error_names_a_missing_working_directory() {
    let error = create_executor().run(&CommandSpec::new("true", "/no/such/directory"), &Cancel::default()).unwrap_err();
    assert!(error.to_string().contains("/no/such/directory"), "{error}");
}

#[test]
fn terminates_every_descendant_and_no_other_tree() {
    let directory = tempfile::tempdir().unwrap();
    let unrelated_tree = create_executor().spawn(&CommandSpec::new("sleep 600", ".")).unwrap().tree;
    assert_eq!(run_script(CommandSpec::new(SPAWN_ORPHANS, directory.path())).termination, Termination::Exited(0));
    assert_eq!(count_survivors(directory.path()), 0);
    assert_eq!(unrelated_tree.wait(Duration::ZERO), None);
}

#[test]
#[cfg(target_os = "linux")]
fn terminates_a_tree_that_killed_its_subreaper() {
    let directory = tempfile::tempdir().unwrap();
    let script = format!("{}; kill -9 $PPID; sleep 600", SPAWN_ORPHANS.replace("env -i", "env").trim_end());
    assert_eq!(run_script(CommandSpec::new(script, directory.path())).termination, Termination::Exited(137));
    assert_eq!(count_survivors(directory.path()), 0);
}

#[test]
fn interrupts_before_it_kills() {
    let directory = tempfile::tempdir().unwrap();
    let cancel = Cancel::default();
    let spec =
        CommandSpec::new("trap 'echo tidied; exit' INT; touch ready; while :; do sleep 1; done", directory.path());
    let output = std::thread::scope(|scope| {
        let running = scope.spawn(|| create_executor().run(&spec, &cancel).unwrap());
        wait_until(|| directory.path().join("ready").exists());
        cancel.cancel();
        running.join().unwrap()
    });
    assert_eq!((output.termination, &*output.stdout), (Termination::Cancelled, "tidied\n"));
}

#[test]
fn enforces_the_timeout() {
    let spec = CommandSpec {
        timeout: Some(Duration::from_millis(200)),
        ..CommandSpec::new("trap '' INT TERM; sleep 600", ".")
    };
    assert_eq!(run_script(spec).termination, Termination::TimedOut);
}

#[test]
fn the_memory_cap_is_for_the_whole_tree() {
    let allocator = r#"perl -MPOSIX -e 'setsid; $x = "x"; $x x= 30e6; sleep 600'"#;
    let spec = CommandSpec {
        max_memory_bytes: Some(80 << 20),
        ..CommandSpec::new(format!("for i in 1 2 3 4; do ({allocator} &); done; sleep 600"), ".")
    };
    assert_eq!(run_script(spec).termination, Termination::OutOfMemory);
}

#[test]
#[cfg(target_os = "linux")]
fn shared_memory_counts_once() {
    let forks = r#"perl -e '$x = "x"; $x x= 30e6; fork; fork; fork; sleep 1'"#;
    assert_eq!(
        run_script(CommandSpec { max_memory_bytes: Some(120 << 20), ..CommandSpec::new(forks, ".") }).termination,
        Termination::Exited(0)
    );
}

#[test]
fn truncates_large_output() {
    let directory = tempfile::tempdir().unwrap();
    let log = directory.path().join("log");
    let output = run_script(CommandSpec {
        log_path: Some(log.clone()),
        ..CommandSpec::new("echo first; yes | head -c 50000000; echo last", ".")
    });
    assert!(output.is_truncated && output.stdout.len() < 5 << 20);
    let log_text = std::fs::read_to_string(log).unwrap();
    assert!(log_text.len() < 10 << 20);
    assert!([output.stdout, log_text].iter().all(|text| text.starts_with("first\n") && text.ends_with("last\n")));
}

#[test]
fn suspends_and_resumes_the_whole_tree() {
    let directory = tempfile::tempdir().unwrap();
    let spec = CommandSpec::new(format!("{SPAWN_ORPHANS} touch ready; wait"), directory.path());
    let mut tree = create_executor().spawn(&spec).unwrap().tree;
    wait_until(|| directory.path().join("ready").exists());
    let ids = std::fs::read_to_string(directory.path().join("ids")).unwrap();
    let count_stopped = || ids.lines().filter(|id| read_process_state(id).starts_with('T')).count();
    tree.suspend();
    wait_until(|| count_stopped() == 3);
    tree.resume();
    wait_until(|| count_stopped() == 0);
    tree.suspend();
    drop(tree);
    assert_eq!(count_survivors(directory.path()), 0);
}

/// Runs this test program again in `directory`, with only `act_as_runner` selected.
fn create_runner_command(directory: &Path, script: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--ignored", "--exact", "act_as_runner"]).current_dir(directory).env("RUNNER_SCRIPT", script);
    command.env("HOME", directory).env_remove("SHELL").stdout(std::process::Stdio::null());
    command
}

#[test]
#[ignore = "started as a child process by other tests"]
fn act_as_runner() {
    let Ok(script) = std::env::var("RUNNER_SCRIPT") else { return };
    if script == "report is_started_by_run" {
        return std::fs::write("started", process::is_started_by_run().to_string()).unwrap();
    }
    // SAFETY: this process runs one test, and its main thread only waits for it.
    unsafe { longrun_host::import_login_environment() };
    process::register_runner(Path::new("record")).unwrap();
    assert_eq!(run_script(CommandSpec::new(script, ".")).termination, Termination::Exited(0));
}

#[test]
fn the_next_runner_terminates_the_orphans_of_a_killed_one() {
    let directories = [tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap()];
    for directory in &directories {
        let mut runner =
            create_runner_command(directory.path(), &format!("{SPAWN_ORPHANS} touch ready; wait")).spawn().unwrap();
        wait_until(|| directory.path().join("ready").exists());
        runner.kill().and_then(|()| runner.wait()).unwrap();
    }
    for directory in &directories {
        assert!(count_survivors(directory.path()) >= 2);
        assert!(create_runner_command(directory.path(), "true").status().unwrap().success());
        assert_eq!(count_survivors(directory.path()), 0);
    }
}

#[test]
fn children_get_the_login_shells_environment() {
    let directory = tempfile::tempdir().unwrap();
    let profile = "echo Welcome; export PATH=/from/profile:$PATH MULTILINE='a\nb' INHERITED=profile";
    std::fs::write(directory.path().join(".profile"), profile).unwrap();
    let script = r#"[[ $PATH = /from/profile:* && $MULTILINE = $'a\nb' && $INHERITED = caller ]]"#;
    let mut command = create_runner_command(directory.path(), script);
    assert!(command.env("SHELL", "/bin/sh").env("INHERITED", "caller").status().unwrap().success());
}

#[test]
fn channel_tokens_do_not_reach_children() {
    let directory = tempfile::tempdir().unwrap();
    let script = r#"test -z "$LONGRUN_TELEGRAM_TOKEN" && test "$OTHER_TOKEN" = inherited"#;
    let mut command = create_runner_command(directory.path(), script);
    assert!(
        command.env("LONGRUN_TELEGRAM_TOKEN", "secret").env("OTHER_TOKEN", "inherited").status().unwrap().success()
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_cleared_environment_does_not_hide_the_run() {
    let directory = tempfile::tempdir().unwrap();
    let test_program = std::env::current_exe().unwrap();
    let script =
        format!("env -i RUNNER_SCRIPT='report is_started_by_run' {test_program:?} --ignored --exact act_as_runner");
    assert!(create_runner_command(directory.path(), &script).status().unwrap().success());
    assert_eq!(std::fs::read_to_string(directory.path().join("started")).unwrap(), "true");
}
