//! The index tracks logs that are appended to, rewritten, moved or deleted, and survives corruption and kills.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use longrun_host::{Cancel, Dirs, Lock};
use longrun_sessions::{ProgressContext, Recall};
use longrun_testkit::{Scratch, wait_until};

use crate::logs::{AGENTS, LogBuilder};
use crate::{build_usage, get_index_path, measure_total, search_snippets};

#[test]
fn partial_line_is_indexed_once_complete() {
    for agent in AGENTS {
        let scratch = Scratch::new();
        let mut log = LogBuilder::new(&scratch, agent, "s");
        let text = log.add_user_message("heron one").add_user_message("heron two").to_json_lines();
        let (prefix, suffix) = text.split_at(text.len() - 20);
        scratch.write_file(&log.path, prefix);
        assert_eq!(search_snippets(&scratch, &["heron"]), ["heron one"]);
        log.append_bytes(suffix);
        assert_eq!(search_snippets(&scratch, &["heron", "--no-refresh"]), ["heron one"]);
        let report = scratch.run_longrun_json(&["index"]);
        assert_eq!([&report["messages_added"], &report["unreadable_lines"]], [1, 0]);
        assert_eq!(search_snippets(&scratch, &["heron"]), ["heron two", "heron one"]);
        assert_eq!(scratch.run_longrun_json(&["index"])["logs_read"], 0);
    }
}

#[test]
fn rewritten_log_replaces_its_old_text_at_any_size() {
    for agent in AGENTS {
        let scratch = Scratch::new();
        for (days, text) in [(4, "heron aaa"), (3, "heron bbb"), (2, "heron c"), (1, "heron, at much greater length")] {
            LogBuilder::new(&scratch, agent, "s")
                .add_user_message(text)
                .add_assistant_message("egret")
                .write_file()
                .set_age_days(days);
            assert_eq!(
                [search_snippets(&scratch, &["heron"]), search_snippets(&scratch, &["egret"])],
                [[text], ["egret"]]
            );
        }
    }
}

#[test]
fn moved_compressed_or_deleted_log_is_counted_once_and_stays_searchable() {
    let scratch = Scratch::new();
    let mut log = LogBuilder::new(&scratch, "codex", "s");
    log.add_user_message("heron").add_model_call([1, 2, 3, 4]).write_file();
    let assert_indexed_once = |expected_suffix: &str| {
        let hits = scratch.run_longrun_json(&["recall", "heron"]);
        assert!(
            std::path::Path::new(hits[0]["file"].as_str().unwrap()).ends_with(expected_suffix) && hits[1].is_null(),
            "{hits}"
        );
        assert_eq!(measure_total(&scratch), build_usage(1, [1, 2, 3, 4], 0));
    };
    let name = log.path.file_name().unwrap().to_str().unwrap();
    assert_indexed_once(log.get_path_text());
    scratch
        .run_bash(&format!("mkdir ~/.codex/archived_sessions; cp {} ~/.codex/archived_sessions", log.get_path_text()));
    assert_indexed_once(name);
    fs::remove_file(&log.path).unwrap();
    assert_indexed_once(&format!("archived_sessions/{name}"));

    // Longrun's archive produces the same file format as Codex's own compression.
    scratch.run_longrun(&["archive", "--days", "0", "--apply"]).assert_exit_code(0);
    let directory = log.path.parent().unwrap().display();
    scratch.run_bash(&format!("mv ~/.local/share/longrun/archive/codex/archived_sessions/*.zst {directory}"));
    assert_indexed_once(&format!("{}.zst", log.get_path_text()));

    fs::remove_dir_all(scratch.home.join(".codex")).unwrap();
    assert_eq!(search_snippets(&scratch, &["heron"]), ["heron"]);
    assert_eq!(scratch.run_longrun_json(&["sessions"])[0]["keeping"], "deleted");
    scratch.run_longrun(&["index", "--rebuild"]).assert_exit_code(0);
    assert_eq!(search_snippets(&scratch, &["heron"]), ["heron"]);
}

#[test]
fn corrupt_index_is_rebuilt_with_the_readable_text_of_deleted_logs() {
    type Corruption = fn(&PathBuf);
    let corruptions: [(Corruption, usize); 3] = [
        (|index| fs::write(index, [&[7; 100], &fs::read(index).unwrap()[100..]].concat()).unwrap(), 2),
        (|index| rusqlite::Connection::open(index).unwrap().execute_batch("DROP TABLE words").unwrap(), 2),
        (|index| fs::write(index, "no database").unwrap(), 1),
    ];
    for (corrupt, expected_count) in corruptions {
        let scratch = Scratch::new();
        LogBuilder::new(&scratch, "codex", "stays").add_user_message("heron stays").write_file();
        let deleted_log =
            LogBuilder::new(&scratch, "claude", "gone").add_user_message("heron gone").write_file().clone();
        scratch.run_longrun(&["index"]).assert_exit_code(0);
        fs::remove_file(deleted_log.path).unwrap();
        corrupt(&get_index_path(&scratch));
        assert_eq!(search_snippets(&scratch, &["heron", "--no-refresh"]).len(), expected_count);
        assert_eq!(scratch.run_longrun_json(&["index"])["messages"], expected_count);
    }
}

#[test]
fn search_succeeds_while_another_process_is_indexing() {
    let scratch = Scratch::new();
    LogBuilder::new(&scratch, "claude", "s").add_user_message("heron").write_file();
    scratch.run_longrun(&["index"]).assert_exit_code(0);
    let _index_lock = Lock::acquire(&get_index_path(&scratch).with_extension("lock")).unwrap();
    let writer = rusqlite::Connection::open(get_index_path(&scratch)).unwrap();
    writer.execute_batch("BEGIN IMMEDIATE; DELETE FROM messages").unwrap();
    scratch
        .run_longrun(&["recall", "heron"])
        .assert_exit_code(0)
        .assert_output_contains("still indexing")
        .assert_output_contains("s.jsonl:1");
}

#[test]
fn repeatedly_killed_indexing_stores_every_message_once() {
    let scratch = Scratch::new();
    for index in 0..20 {
        let mut log = LogBuilder::new(&scratch, AGENTS[index % 2], &format!("s{index}"));
        (0..50).fold(&mut log, |log, step| log.add_user_message(&format!("heron {index} {step}"))).write_file();
    }
    let mut kill_delay = std::time::Duration::from_millis(5);
    wait_until("an index update that completes before the kill", || {
        let mut indexer = scratch.build_longrun_command().arg("index").stdout(Stdio::null()).spawn().unwrap();
        kill_delay = kill_delay.mul_f32(1.4);
        std::thread::sleep(kill_delay);
        indexer.kill().unwrap();
        indexer.wait().unwrap().success().then_some(())
    });
    assert_eq!(search_snippets(&scratch, &["heron", "-n", "5000", "--no-refresh"]).len(), 1000);
}

#[test]
fn watcher_indexes_new_directories_logs_and_lines() {
    let scratch = Scratch::new();
    let cancel = Cancel::default();
    let recall = Recall::new(&Dirs::from_home(&scratch.home));
    let cancel_handle = cancel.clone();
    let watcher = std::thread::spawn(move || {
        recall.watch_logs(&ProgressContext { cancel: &cancel, on_progress: &|_| {} }, &|result| drop(result.unwrap()))
    });
    for (agent, id, text) in [("claude", "a", "one"), ("codex", "b", "two"), ("codex", "b", "a third")] {
        LogBuilder::new(&scratch, agent, id).add_user_message(text).write_file();
        wait_until(text, || search_snippets(&scratch, &[text, "--no-refresh"]).pop());
    }
    cancel_handle.cancel();
    watcher.join().unwrap().unwrap();
}
