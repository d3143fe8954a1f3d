//! The migration of the ledger in `tests/runs/stored-1`.

use std::collections::BTreeSet;
use std::path::Path;

use longrun_host::Lock;
use longrun_model::{AlertId, GateId, RunId};
use longrun_store::{AlertDelivery, Ledger, StoreError};
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::{DataDirectory, add_run, read_fixture};

/// The enum values that format 2 spells differently.
const RENAMED_VALUES: [(&str, &str); 11] = [
    ("cadence", "scheduled"),
    ("trouble", "error"),
    ("go", "running"),
    ("pause", "paused"),
    ("stop", "stopped"),
    ("said", "agent_message"),
    ("ran", "command_started"),
    ("plain", "info"),
    ("good", "success"),
    ("folder", "run_directory"),
    ("person", "user"),
];

fn create_format1_ledger() -> DataDirectory {
    let directory = DataDirectory::new();
    directory.connect().execute_batch(&read_fixture("ledger.sql")).unwrap();
    directory.connect().execute_batch(include_str!("rare_values.sql")).unwrap();
    directory
}

fn query_rows<T: for<'a> TryFrom<&'a rusqlite::Row<'a>, Error = rusqlite::Error>>(
    connection: &Connection,
    sql: &str,
) -> Vec<T> {
    connection.prepare(sql).unwrap().query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
}

fn get_format(connection: &Connection) -> u32 {
    connection.pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
}

/// Lists the scalars in `value`, except `null`.
fn list_scalars(value: &Value) -> Vec<&Value> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(elements) => elements.iter().flat_map(list_scalars).collect(),
        Value::Object(fields) => fields.values().flat_map(list_scalars).collect(),
        scalar => vec![scalar],
    }
}

/// Asserts that `actual` has each scalar of the JSON text `stored`, at least as many times.
#[track_caller]
fn assert_nothing_lost(name: &str, stored: &str, actual: &Value) {
    let stored: Value = serde_json::from_str(stored).unwrap();
    let mut remaining = list_scalars(actual);
    for scalar in list_scalars(&stored) {
        let renamed = RENAMED_VALUES.iter().find(|(old, _)| scalar == old).map(|(_, new)| json!(new));
        let index = remaining.iter().position(|candidate| *candidate == scalar || Some(*candidate) == renamed.as_ref());
        remaining
            .swap_remove(index.unwrap_or_else(|| panic!("{name} lost {scalar}\nstored: {stored}\nread: {actual}")));
    }
}

/// Removes the parts of the record `memory` whose type changed, which have a test of their own.
fn remove_converted_fields(memory: &str) -> String {
    let mut memory: Value = serde_json::from_str(memory).unwrap();
    for pointer in ["/exposed", "/open/reverted"] {
        memory.pointer_mut(pointer).map(Value::take);
    }
    memory.to_string()
}

/// Reads what the format 1 record `kind` became, through the typed methods. `argument` is the rest of its name.
fn read_migrated_record(ledger: &Ledger, run_id: RunId, kind: &str, argument: &str) -> longrun_text::Result<Value> {
    Ok(match kind {
        "backlog" => json!(ledger.find_backlog(run_id)?),
        "baseline" => json!(ledger.get_baseline(run_id)?),
        "before-rewind" => json!(ledger.list_rewinds(run_id)?.pop().map(|rewind| (rewind.before, rewind.head))),
        "goal-options" => json!(ledger.find_goal_options(run_id)?),
        "handover" => json!(ledger.find_handover(run_id)?),
        "in-force" => json!(ledger.find_effective_config(run_id)?),
        "lineup" => ledger.list_lineup()?.iter().map(|run| json!(run.id)).collect(),
        "memory" => json!(ledger.find_runner_state(run_id)?),
        "options" => json!(ledger.get_options(run_id)?),
        "permissions-confirmed" => json!(ledger.list_confirmed_permissions(run_id)?),
        "permits" => json!(ledger.list_permits(run_id)?),
        "receipt" => json!(ledger.find_receipt(run_id)?),
        "register" => json!(ledger.get_review_register(run_id)?),
        "rehearsed" => json!(ledger.find_rehearsal_record(run_id)?),
        "released" => json!(ledger.list_released_paths(run_id)?),
        "restored" => {
            let restored = ledger.list_reverted_edits(run_id)?.into_iter().filter(|edit| edit.is_restored);
            restored.map(|edit| json!([edit.backup_snapshot, edit.violation.path])).collect()
        }
        "reverted-" => {
            let edits = ledger.list_reverted_edits(run_id)?.into_iter();
            edits.filter(|edit| edit.backup_snapshot.as_str() == argument).map(|edit| json!(edit.violation)).collect()
        }
        "review-" => json!(ledger.list_reviews(run_id)?[argument.parse::<usize>().unwrap() - 1]),
        "rewound" => json!(ledger.find_pending_rewind(run_id)?),
        "seal" => json!(ledger.find_seal(run_id)?),
        "seal-id" => json!(ledger.find_seal_id(run_id)?),
        "settings" => json!(ledger.get_settings()?),
        "tasks-disowned" => json!(ledger.is_tasks_directory_ignored(run_id)?),
        "theme" => json!(ledger.get_theme()?),
        "turn" => json!(ledger.get_turn_usage(run_id)?),
        "watch.channels" => json!(ledger.list_channels()?),
        "watch.finished " => {
            let work = ledger.get_finished_work(Path::new(argument))?;
            json!([work.was_run_done, work.items])
        }
        "watch.naps" => json!(ledger.list_suspend_intervals()?),
        "watch.settings" => json!(ledger.get_watch_settings()?),
        "worktree" => json!(ledger.find_workspace(run_id)?),
        "worktree-notes" => json!(ledger.get_synced_file_hashes(run_id)?),
        _ => panic!("unknown record kind {kind}"),
    })
}

#[test]
fn every_record_is_read_with_all_of_its_values() {
    let directory = create_format1_ledger();
    let records: Vec<(i64, String, String)> = query_rows(&directory.connect(), "SELECT * FROM records");
    let ledger = directory.open_ledger();
    let mut kinds = BTreeSet::new();
    for (run_id, name, stored) in &records {
        let prefix = ["reverted-", "review-", "watch.finished "].into_iter().find(|prefix| name.starts_with(prefix));
        let (kind, argument) = name.split_at(prefix.map_or(name.len(), str::len));
        let stored = &match kind {
            "memory" => remove_converted_fields(stored),
            "options" => stored.replace(r#""worktree":true"#, r#""on_done":"branch""#),
            _ => stored.clone(),
        };
        assert_nothing_lost(name, stored, &read_migrated_record(&ledger, RunId(*run_id), kind, argument).unwrap());
        kinds.insert(kind);
    }
    assert_eq!(kinds.len(), 31);
}

#[test]
fn every_other_row_is_read_with_all_of_its_values() {
    let directory = create_format1_ledger();
    let list_rows = |sql| query_rows::<(i64, i64, String)>(&directory.connect(), sql);
    let runs = list_rows(
        "SELECT id, 0, json_array(dir, key, project, worktree, title, created, updated, json(standing), json(tally),
         json(wish)) FROM runs",
    );
    let cycles = list_rows("SELECT run, number, cycle FROM cycles");
    let events = list_rows("SELECT run, id, json_array(time, cycle, json(event)) FROM events");
    let gates = list_rows("SELECT run, id, json_array(run, opened, json(subject), json(answer)) FROM gates");
    let alerts = list_rows("SELECT 0, id, json_array(json(problem), raised, ended) FROM alerts");
    let notes = list_rows("SELECT run, id, request -> 'text' FROM requests");
    let fingerprints = list_rows("SELECT run, 0, fingerprint FROM seen");
    let pending_gates = list_rows("SELECT run, id, '' FROM gates WHERE NOT delivered");

    let ledger = directory.open_ledger();
    let check_rows = |name, rows: &[(i64, i64, String)], read: &dyn Fn(RunId, i64) -> Value| {
        assert!(!rows.is_empty(), "{name}");
        rows.iter().for_each(|(run_id, id, stored)| assert_nothing_lost(name, stored, &read(RunId(*run_id), *id)));
    };
    check_rows("runs", &runs, &|run_id, _| json!(ledger.get_run(run_id).unwrap()));
    check_rows("cycles", &cycles, &|run_id, number| json!(ledger.find_cycle(run_id, number as u32).unwrap()));
    check_rows("events", &events, &|run_id, id| json!(ledger.list_events(run_id, id - 1, u32::MAX).unwrap()[0]));
    check_rows("gates", &gates, &|_, id| json!(ledger.find_gate(GateId(id)).unwrap()));
    check_rows("alerts", &alerts, &|_, id| json!(ledger.find_alert(AlertId(id)).unwrap()));
    check_rows("notes", &notes, &|run_id, _| json!(ledger.list_notes(run_id).unwrap()[0].text));
    for (run_id, _, fingerprint) in fingerprints {
        assert!(ledger.list_fingerprints(RunId(run_id)).unwrap().contains(&fingerprint));
    }
    let delivery = AlertDelivery { alert_id: AlertId(3), message_id: "message-7".into(), owner_pid: Some(4242) };
    assert_eq!(ledger.list_deliveries("desktop").unwrap(), [delivery]);
    let pending_count: usize = runs.iter().map(|run| ledger.list_pending_gates(RunId(run.0)).unwrap().len()).sum();
    assert_eq!(pending_count, pending_gates.len());
}

#[test]
fn the_state_of_a_killed_runner_is_converted() {
    let directory = create_format1_ledger();
    let ledger = directory.open_ledger();
    let read_state = |run_id| json!(ledger.find_runner_state(RunId(run_id)).unwrap());
    assert_eq!(read_state(2)["edit_owner"], "user");
    let state = read_state(7);
    assert_eq!(state["edit_owner"], "agent");
    let expected_cycle = json!({
        "started_at": 1_799_365_326_053_i64,
        "marker": "longrun-38559aa042924a0196258a838a8c9f3e",
        "sent_message_count": 2,
        "ending": "out_of_time",
        "final_message": "Nearly there",
        "reverted_paths": ["tests/climb.sh"],
        "has_question": false,
        "is_delivery_warning_shown": true,
    });
    assert_eq!(state["open_cycle"], expected_cycle);
    assert_eq!(
        state["pending_checkpoint"],
        json!({ "cycle": 1, "paths": ["src/step1"], "subject": "cycle 1", "body": "" })
    );
    assert_eq!(state["conversation"]["session"], "session-1");
}

#[test]
fn a_migrated_ledger_has_the_schema_of_a_new_one() {
    let list_schema = |directory: DataDirectory| {
        directory.open_ledger();
        query_rows::<(String, Option<String>)>(
            &directory.connect(),
            "SELECT name, sql FROM sqlite_schema ORDER BY name",
        )
    };
    assert_eq!(list_schema(create_format1_ledger()), list_schema(DataDirectory::new()));
}

#[test]
fn a_removed_run_leaves_no_row_and_its_id_is_not_reused() {
    let directory = create_format1_ledger();
    // Format 1 could hold records of a run that no longer exists.
    let removal = "PRAGMA foreign_keys = ON; DELETE FROM runs WHERE id IN (4, 7)";
    directory.connect().execute_batch(removal).unwrap();
    let ledger = directory.open_ledger();
    assert_eq!(add_run(&ledger, "new"), RunId(8));

    ledger.list_runs().unwrap().iter().for_each(|run| ledger.remove_run(run.id).unwrap());
    let connection = directory.connect();
    let sql = "SELECT tables.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
               WHERE columns.name = 'run_id'";
    for (table,) in query_rows::<(String,)>(&connection, sql) {
        assert_eq!(query_rows::<(u32,)>(&connection, &format!("SELECT count(*) FROM {table}")), [(0,)], "{table}");
    }
}

#[test]
fn the_ledger_is_backed_up_before_it_is_migrated() {
    let directory = create_format1_ledger();
    let list_records = |connection| query_rows::<(i64, String, String)>(&connection, "SELECT * FROM records");
    let records = list_records(directory.connect());
    directory.open_ledger();
    let backup_path = directory.0.path().join("ledger.format-1.sqlite");
    assert_eq!(get_format(&Connection::open(&backup_path).unwrap()), 1);
    assert_eq!(list_records(Connection::open(&backup_path).unwrap()), records);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&backup_path.metadata().unwrap()) & 0o077, 0);
}

#[test]
fn a_failed_migration_changes_nothing() {
    let directory = create_format1_ledger();
    directory.connect().execute("UPDATE records SET value = '{' WHERE name = 'watch.settings'", []).unwrap();
    assert!(Ledger::open(&directory.get_ledger_path()).is_err());
    assert_eq!(get_format(&directory.connect()), 1);
    assert_eq!(query_rows::<(String,)>(&directory.connect(), "SELECT dir FROM runs").len(), 7);
}

#[test]
fn a_live_runner_of_format_1_blocks_the_migration() {
    let directory = create_format1_ledger();
    let run_data_directory = directory.0.path().join("runs/74db7ef61f4c4312");
    std::fs::create_dir_all(&run_data_directory).unwrap();
    let lock = Lock::acquire(&run_data_directory.join("lock")).unwrap();
    let error = Ledger::open(&directory.get_ledger_path()).err().unwrap();
    assert!(matches!(error.downcast_ref(), Some(StoreError::MigrationBlocked { .. })));
    assert!(error.to_string().contains("still running @HOME@/project/longrun/2027-01-01-climb"), "{error}");
    assert_eq!(get_format(&directory.connect()), 1);

    drop(lock);
    directory.open_ledger();
    assert_eq!(get_format(&directory.connect()), 2);
}
