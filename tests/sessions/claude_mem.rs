//! The clean-up of claude-mem in `longrun archive`.

use std::path::Path;
use std::time::{Duration, SystemTime};

use longrun_testkit::{CommandOutput, Scratch, Value, json};
use rusqlite::Connection;

/// Sessions 1 to 3 are 40 days old. Only session 1 is active with no recent pending message.
const DATABASE_SQL: &str = "PRAGMA journal_mode = WAL;
    CREATE TABLE sdk_sessions (id INTEGER PRIMARY KEY, status TEXT, started_at_epoch INTEGER, completed_at TEXT,
        completed_at_epoch INTEGER, newer_column TEXT);
    CREATE TABLE pending_messages (id INTEGER PRIMARY KEY, session_db_id INTEGER, created_at_epoch INTEGER);
    INSERT INTO sdk_sessions (status, started_at_epoch) SELECT column1, (unixepoch() - column2 * 86400) * 1000
        FROM (VALUES ('active', 40), ('active', 40), ('failed', 40), ('active', 29));
    INSERT INTO pending_messages (session_db_id, created_at_epoch) SELECT column1, (unixepoch() - column2 * 86400) * 1000
        FROM (VALUES (1, 31), (2, 31), (2, 29));";

/// The returned connection stands in for claude-mem's worker, and keeps the rows in the write-ahead log.
fn install_claude_mem(scratch: &Scratch, directory: &Path) -> Connection {
    for (name, age_days) in [("old.log", 15), ("recent.log", 13)] {
        let path = scratch.write_file(directory.join("logs").join(name), "a line\n");
        let modified = SystemTime::now() - Duration::from_hours(24 * age_days);
        std::fs::File::options().write(true).open(path).unwrap().set_modified(modified).unwrap();
    }
    let connection = Connection::open(directory.join("claude-mem.db")).unwrap();
    connection.execute_batch(DATABASE_SQL).unwrap();
    connection
}

fn read_rows(connection: &Connection) -> (String, String) {
    let sql = "SELECT (SELECT group_concat(id) FROM pending_messages), (SELECT group_concat(status) FROM sdk_sessions)";
    connection.query_row(sql, [], |row| row.try_into()).unwrap()
}

fn get_counts(report: &Value) -> Value {
    ["pending_message_count", "session_count", "log_count"].map(|name| report["claude_mem"][name].clone()).into()
}

#[test]
fn reports_by_default_and_cleans_up_after_a_backup() {
    let scratch = Scratch::new();
    assert!(!scratch.run_longrun(&["archive"]).assert_exit_code(0).stdout.contains("claude-mem"));
    let directory = scratch.home.join(".claude-mem");
    let connection = install_claude_mem(&scratch, &directory);
    let original_rows = read_rows(&connection);
    assert_eq!(get_counts(&scratch.run_longrun_json(&["archive"])), json!([2, 1, 1]));
    scratch.run_longrun(&["archive", "--apply", "--skip-claude-mem"]).assert_exit_code(0);
    assert!(read_rows(&connection) == original_rows && directory.join("logs/old.log").exists());

    let report = scratch.run_longrun_json(&["archive", "--apply"]);
    assert_eq!(get_counts(&report), json!([2, 1, 1]));
    assert_eq!(read_rows(&connection), ("3".to_owned(), "completed,active,failed,active".to_owned()));
    let completion_sql = "SELECT unixepoch(completed_at) = completed_at_epoch / 1000 FROM sdk_sessions WHERE id = 1";
    assert_eq!(connection.query_row(completion_sql, [], |row| row.get(0)), Ok(true));
    assert_eq!(read_rows(&Connection::open(report["claude_mem"]["backup"].as_str().unwrap()).unwrap()), original_rows);
    assert_eq!(scratch.run_bash("cd ~/.claude-mem/logs; ls; gzip -dc old.log.gz"), "old.log.gz\nrecent.log\na line\n");

    let repeated_report = scratch.run_longrun_json(&["archive", "--apply"]);
    assert_eq!(
        (get_counts(&repeated_report), &repeated_report["claude_mem"]["backup"]),
        (json!([0, 0, 0]), &Value::Null)
    );
}

#[test]
fn an_unknown_schema_or_a_failure_changes_nothing() {
    for (sql, expected_output) in [
        ("ALTER TABLE sdk_sessions RENAME started_at_epoch TO began", "sdk_sessions.started_at_epoch"),
        ("UPDATE pending_messages SET created_at_epoch = created_at_epoch / 1000", "pending_messages.created_at_epoch"),
        ("CREATE TABLE notes (message REFERENCES pending_messages ON DELETE CASCADE)", "REFERENCES pending_messages"),
        ("CREATE TRIGGER t BEFORE UPDATE ON sdk_sessions BEGIN SELECT raise(ABORT, 'refused'); END", "refused"),
    ] {
        let scratch = Scratch::new();
        let directory = scratch.root.join("elsewhere");
        let connection = install_claude_mem(&scratch, &directory);
        connection.execute_batch(sql).unwrap();
        let original_rows = read_rows(&connection);
        CommandOutput::capture(
            scratch.build_longrun_command().args(["archive", "--apply"]).env("CLAUDE_MEM_DIR", &directory),
        )
        .assert_exit_code(4)
        .assert_output_contains(expected_output);
        assert!(read_rows(&connection) == original_rows && directory.join("logs/old.log").exists(), "{sql}");
    }
}
