//! An index written by version 0.1.0 is migrated atomically, and retains the text of deleted logs.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use longrun_testkit::{Scratch, Value, get_repository_root};
use rusqlite::Connection;

use crate::logs::LogBuilder;
use crate::{get_index_path, search_snippets};

/// The searches whose results must not change. They cover words, prefixes, phrases and each kind of tag.
const QUERIES: [&[&str]; 5] = [
    &["heron"],
    &["understood", "--role", "assistant"],
    &["the", "--agent", "codex"],
    &["surv*", "--project", "shop"],
    &["is in the archive"],
];

/// Installs the version 1 index, without any of the logs that it was built from.
fn install_version_1_index() -> Scratch {
    let scratch = Scratch::new();
    let index = fs::read(get_repository_root().join("tests/runs/stored-1/recall-index.db")).unwrap();
    let index_path = scratch.write_file(get_index_path(&scratch), index);
    scratch.write_file(
        index_path.with_file_name("choices.json"),
        r#"{"excluded_projects": [], "forgotten_sessions": ["forgotten"]}"#,
    );
    assert_eq!(read_version(&scratch), 1);
    scratch
}

fn open_index(scratch: &Scratch) -> Connection {
    Connection::open(get_index_path(scratch)).unwrap()
}

fn read_version(scratch: &Scratch) -> i64 {
    open_index(scratch).pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
}

fn run_queries(scratch: &Scratch) -> [Value; 5] {
    let results = QUERIES.map(|query| scratch.run_longrun_json(&[&["recall", "--no-refresh"], query].concat()));
    assert!(results.iter().all(|hits| hits[0].is_object()), "{results:?}");
    results
}

/// `integrity-check` does not verify the totals of a contentless table, but `bm25` fails if they are missing.
#[track_caller]
fn assert_fts_table_is_valid(scratch: &Scratch) {
    let index = open_index(scratch);
    index.execute_batch("INSERT INTO words (words) VALUES ('integrity-check')").unwrap();
    assert_eq!(index.pragma_query_value(None, "integrity_check", |row| row.get(0)), Ok("ok".to_owned()));
    let score: f64 = index.query_row("SELECT bm25(words) FROM words('ibis')", [], |row| row.get(0)).unwrap();
    assert!(score < 0.0, "{score}");
}

#[test]
fn migration_preserves_search_results_and_supports_deletion() {
    let scratch = install_version_1_index();
    let expected_results = run_queries(&scratch);

    let report = scratch.run_longrun_json(&["index"]);
    assert_eq!(report["rebuilt"], false);
    assert_eq!(report["messages"], 5);
    assert_eq!(read_version(&scratch), 2);
    assert_eq!(run_queries(&scratch), expected_results);
    assert_fts_table_is_valid(&scratch);

    LogBuilder::in_project(&scratch, "claude", "new", &scratch.project, "2026-03-02")
        .add_user_message("heron again")
        .write_file();
    assert_eq!(search_snippets(&scratch, &["heron"]), ["heron again", "The heron survives its log"]);
    scratch.run_longrun(&["sessions", "forget", "deleted", "--yes"]).assert_exit_code(0);
    assert_eq!(search_snippets(&scratch, &["heron"]), ["heron again"]);
    assert!(!String::from_utf8_lossy(&fs::read(get_index_path(&scratch)).unwrap()).contains("surviv"));
    assert_fts_table_is_valid(&scratch);
}

#[test]
fn killed_migration_leaves_a_searchable_version_1_index() {
    const ADDED_MESSAGE_COUNT: usize = 1000;
    let scratch = install_version_1_index();
    // The tokens of these rows exceed the page cache, so the migration writes to the WAL long before it commits.
    open_index(&scratch)
        .execute(
            "WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < ?)
             INSERT INTO messages SELECT id, id, 2, 0, 1, id, 0, 'tool', 'filler ' || hex(randomblob(6000)) FROM ids",
            [ADDED_MESSAGE_COUNT],
        )
        .unwrap();
    let expected_results = run_queries(&scratch);

    let wal_path = get_index_path(&scratch).with_extension("db-wal");
    let mut indexer = scratch.build_longrun_command().arg("index").stdout(Stdio::null()).spawn().unwrap();
    while !wal_path.metadata().is_ok_and(|metadata| metadata.len() > 0) && indexer.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_micros(200));
    }
    indexer.kill().unwrap();
    indexer.wait().unwrap();
    assert_eq!(read_version(&scratch), 1);
    assert_eq!(run_queries(&scratch), expected_results);

    assert_eq!(scratch.run_longrun_json(&["index"])["rebuilt"], false);
    assert_eq!(run_queries(&scratch), expected_results);
    let match_count = open_index(&scratch).query_row("SELECT count(*) FROM words('filler')", [], |row| row.get(0));
    assert_eq!(match_count, Ok(ADDED_MESSAGE_COUNT));
    assert_fts_table_is_valid(&scratch);
}

#[test]
fn version_1_index_with_a_corrupt_header_retains_deleted_logs() {
    let scratch = install_version_1_index();
    let mut bytes = fs::read(get_index_path(&scratch)).unwrap();
    bytes[..100].fill(7);
    fs::write(get_index_path(&scratch), bytes).unwrap();
    assert_eq!(search_snippets(&scratch, &["heron"]), ["The heron survives its log"]);
    assert_fts_table_is_valid(&scratch);
}
