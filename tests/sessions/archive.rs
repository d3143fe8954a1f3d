//! The archive loses no data with open sessions, conflicting files, corrupt archives or kills.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use longrun_host::{Dirs, Lock};
use longrun_testkit::{Scratch, json};

use crate::logs::{AGENTS, LogBuilder};
use crate::{build_usage, measure_total, search_snippets};

fn write_old_log(scratch: &Scratch, agent: &'static str, id: &str) -> LogBuilder {
    LogBuilder::new(scratch, agent, id)
        .add_user_message(&format!("heron {id}"))
        .add_model_call([1, 2, 3, 4])
        .write_file()
        .set_age_days(100)
        .clone()
}

fn read_bytes_and_mtime(path: &Path) -> (Vec<u8>, SystemTime) {
    (fs::read(path).unwrap(), path.metadata().unwrap().modified().unwrap())
}

fn get_archive_path(scratch: &Scratch, log: &LogBuilder) -> PathBuf {
    let relative_path = log.path.strip_prefix(scratch.home.join(format!(".{}", log.agent))).unwrap();
    Dirs::from_home(&scratch.home).data.join("archive").join(log.agent).join(relative_path).with_added_extension("zst")
}

#[test]
fn old_sessions_are_reported_archived_searchable_and_restored_unchanged() {
    for agent in AGENTS {
        let scratch = Scratch::new();
        let log = write_old_log(&scratch, agent, "old");
        let subagent = log
            .create_subagent_log(&scratch, "helper")
            .add_model_call([1, 2, 3, 4])
            .write_file()
            .set_age_days(100)
            .clone();
        let recent = write_old_log(&scratch, agent, "recent").set_age_days(10).clone();
        let before = [&log, &subagent, &recent].map(|log| read_bytes_and_mtime(&log.path));

        let report = scratch.run_longrun_json(&["archive"]);
        let space = report["space"].as_array().unwrap().iter().find(|space| space["agent"] == agent).unwrap();
        let sizes: Vec<_> = space["ages"].as_array().unwrap().iter().map(|bucket| &bucket["bytes"]).collect();
        assert_eq!(sizes, [0, before[2].0.len(), 0, before[0].0.len() + before[1].0.len(), 0]);
        assert!(log.path.exists() && report["due"][0]["id"] == "old" && report["due"][1].is_null());

        assert_eq!(scratch.run_longrun_json(&["archive", "--dias", "101", "--aplicar"])["newly_archived"], 0);
        scratch.run_longrun(&["archive", "--apply"]).assert_exit_code(0).assert_output_contains("Sessions archived: 1");
        assert_eq!([&log, &subagent, &recent].map(|log| log.path.exists()), [false, false, true]);
        assert_eq!(measure_total(&scratch), build_usage(3, [3, 6, 9, 12], 0));
        let file = get_archive_path(&scratch, &log);
        assert_eq!(Path::new(scratch.run_longrun_json(&["recall", "heron", "old"])[0]["file"].as_str().unwrap()), file);

        scratch
            .run_longrun(&["archive", "--restaurar", file.to_str().unwrap()])
            .assert_exit_code(0)
            .assert_output_contains(log.get_path_text());
        assert_eq!([&log, &subagent, &recent].map(|log| read_bytes_and_mtime(&log.path)), before);
        assert_eq!(scratch.run_longrun_json(&["archive"])["archived"], json!([]));
        assert_eq!(search_snippets(&scratch, &["heron"]).len(), 2);
    }
}

#[test]
fn kit_archive_is_measured_searched_and_restored() {
    let scratch = Scratch::new();
    let log = write_old_log(&scratch, "claude", "kit");
    let directory = scratch.home.join(".local/share/execucao-longa/arquivo/claude/-project");
    scratch.run_bash(&format!("gzip {0}; mkdir -p {1}; mv {0}.gz {1}", log.get_path_text(), directory.display()));
    assert_eq!(
        (measure_total(&scratch), search_snippets(&scratch, &["heron"]).len()),
        (build_usage(1, [1, 2, 3, 4], 0), 1)
    );
    scratch
        .run_longrun(&["archive", "--restore", directory.join("kit.jsonl.gz").to_str().unwrap()])
        .assert_exit_code(0);
    assert_eq!(scratch.read_file(&log.path), log.to_json_lines());
}

#[test]
fn codex_log_is_archived_only_together_with_its_forks() {
    let scratch = Scratch::new();
    let base = write_old_log(&scratch, "codex", "base");
    let mut fork = LogBuilder::new(&scratch, "codex", "fork");
    fork.records[0]["payload"]["history_base"] = json!({"thread_id": "base"});
    fork.write_file();
    assert_eq!(scratch.run_longrun_json(&["archive", "--apply"])["newly_archived"], 0);
    fork.set_age_days(95);
    scratch.run_longrun(&["archive", "--apply"]).assert_exit_code(0);
    assert!(!base.path.exists() && !fork.path.exists());
    scratch.run_longrun(&["archive", "--restore", "fork"]).assert_exit_code(0);
    assert!(base.path.exists() && fork.path.exists());
}

#[test]
fn sessions_in_use_or_in_an_open_run_are_skipped() {
    let scratch = Scratch::new();
    let write_log_outside_project = |agent, id| {
        LogBuilder::in_project(&scratch, agent, id, &scratch.root, "2026-03-01")
            .add_user_message("Go")
            .write_file()
            .set_age_days(100)
            .clone()
    };
    let logs = [
        write_log_outside_project("codex", "locked"),
        write_log_outside_project("claude", "live"),
        write_log_outside_project("claude", "open"),
    ];
    let lock = Lock::acquire(&scratch.write_file(scratch.home.join(".codex/thread-writer-locks/locked.lock"), ""));
    let live = json!({"pid": std::process::id(), "sessionId": "live"}).to_string();
    let live = scratch.write_file(scratch.home.join(".claude/sessions/1.json"), live);
    let open_file = fs::File::open(&logs[2].path);
    write_old_log(&scratch, "claude", "of-a-run");
    let run = scratch.run_longrun(&["new", ".", "work"]).assert_exit_code(0).stdout;

    let report = scratch
        .run_longrun(&["archive", "--apply"])
        .assert_exit_code(0)
        .assert_output_contains("an unfinished run")
        .assert_output_contains("archived: 0");
    assert_eq!(report.stdout.matches("It is in use").count(), 3);

    drop((lock, open_file, fs::remove_file(live), fs::remove_dir_all(scratch.project.join(run.trim()))));
    // A child process that another test is spawning can inherit the lock and the file until it calls exec.
    longrun_testkit::wait_until("all four to be archived", || {
        scratch.run_longrun_json(&["archive", "--apply"])["archived"].get(3).map(drop)
    });
}

#[test]
fn nothing_is_overwritten_by_a_restore_or_by_a_second_archive() {
    let scratch = Scratch::new();
    let log = write_old_log(&scratch, "claude", "s");
    scratch.run_longrun(&["archive", "--apply"]).assert_exit_code(0);
    let other = LogBuilder::new(&scratch, "claude", "s")
        .add_user_message("Something else")
        .write_file()
        .set_age_days(100)
        .clone();
    scratch.run_longrun(&["archive", "--restore", "s"]).assert_exit_code(64).assert_output_contains("A different file");
    scratch.run_longrun(&["archive", "--apply"]).assert_exit_code(4).assert_output_contains("both are kept");
    assert_eq!(scratch.read_file(&log.path), other.to_json_lines());

    fs::remove_file(&log.path).unwrap();
    scratch.run_longrun(&["archive", "--restore", log.get_path_text()]).assert_exit_code(0);
    assert_eq!(scratch.read_file(&log.path), log.to_json_lines());
    scratch
        .run_longrun(&["archive", "--restore", "other"])
        .assert_exit_code(64)
        .assert_output_contains("not in the archive");
}

#[test]
fn a_restored_log_that_its_agent_deletes_is_still_in_the_archive() {
    let scratch = Scratch::new();
    let mut log = write_old_log(&scratch, "claude", "s");
    let archived_lines = log.to_json_lines();
    assert_eq!(scratch.run_longrun_json(&["archive", "--apply"])["archived"][0]["title"], "heron s");
    scratch.run_longrun(&["archive", "--restore", "s"]).assert_exit_code(0);
    assert_eq!(measure_total(&scratch), build_usage(1, [1, 2, 3, 4], 0));

    log.add_user_message("heron resumed").add_model_call([1, 2, 3, 4]).write_file();
    scratch.run_longrun(&["archive", "--restore", "s"]).assert_exit_code(0);
    assert_eq!(scratch.read_file(&log.path), log.to_json_lines());
    assert_eq!(measure_total(&scratch), build_usage(2, [2, 4, 6, 8], 0));
    assert_eq!(search_snippets(&scratch, &["heron"]).len(), 2);

    fs::remove_file(&log.path).unwrap();
    assert_eq!(search_snippets(&scratch, &["heron"]).len(), 2);
    assert_eq!(scratch.run_longrun_json(&["archive"])["archived"][0]["id"], "s");
    scratch.run_longrun(&["archive", "--restore", "s"]).assert_exit_code(0);
    assert_eq!(scratch.read_file(&log.path), archived_lines);
}

#[test]
fn corrupt_archive_is_reported_and_not_partially_restored() {
    let scratch = Scratch::new();
    let log = write_old_log(&scratch, "claude", "s");
    scratch.run_longrun(&["archive", "--apply"]).assert_exit_code(0);
    let file = get_archive_path(&scratch, &log);
    let bytes = fs::read(&file).unwrap();
    fs::write(&file, &bytes[..bytes.len() - 10]).unwrap();
    scratch.run_longrun(&["archive", "--restore", "s"]).assert_exit_code(64).assert_output_contains("is damaged");
    assert!(file.exists() && fs::read_dir(log.path.parent().unwrap()).unwrap().next().is_none());
    scratch.run_longrun(&["measure"]).assert_exit_code(0).assert_output_contains("could not be read to its end");
}

/// Reruns the command, killing it shortly after each file change, until it completes. Returns the number of kills.
fn kill_until_done(scratch: &Scratch, arguments: &[&str], logs: &[LogBuilder]) -> usize {
    let files: Vec<_> = logs.iter().flat_map(|log| [log.path.clone(), get_archive_path(scratch, log)]).collect();
    let list_existence = || files.iter().map(|file| file.exists()).collect::<Vec<_>>();
    let mut random = fastrand::Rng::with_seed(7);
    let run_and_kill = |_: &usize| {
        let before = list_existence();
        let mut command = scratch.build_longrun_command().args(arguments).stdout(Stdio::null()).spawn().unwrap();
        while list_existence() == before && command.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(200));
        }
        std::thread::sleep(Duration::from_micros(random.u64(..3000)));
        let was_killed = command.try_wait().unwrap().is_none();
        command.kill().unwrap();
        command.wait().unwrap();
        let measured = longrun_sessions::measure_all(
            &Dirs::from_home(&scratch.home),
            &Default::default(),
            longrun_sessions::Detail::Totals,
        );
        assert_eq!(
            measured.map(|measurement| (measurement.total.model_calls, measurement.problems)).unwrap(),
            (logs.len() as u64, vec![])
        );
        was_killed
    };
    (0..).take_while(run_and_kill).count()
}

#[test]
fn killing_an_archive_or_a_restore_at_any_moment_loses_nothing() {
    let scratch = Scratch::new();
    let mut logs = vec![write_old_log(&scratch, "claude", "s")];
    for index in 0..15 {
        let mut subagent = logs[0].create_subagent_log(&scratch, &index.to_string());
        logs.push(
            subagent
                .add_command("ls", &"file ".repeat(4000))
                .add_model_call([1, 2, 3, 4])
                .write_file()
                .set_age_days(100)
                .clone(),
        );
    }
    let read_all_logs = || logs.iter().map(|log| read_bytes_and_mtime(&log.path)).collect::<Vec<_>>();
    let before = read_all_logs();
    let mut kill_count = kill_until_done(&scratch, &["archive", "--apply"], &logs);
    assert!(logs.iter().all(|log| !log.path.exists()));
    kill_count += kill_until_done(&scratch, &["archive", "--restore", "s"], &logs);
    assert!(read_all_logs() == before && kill_count > 0);
}
