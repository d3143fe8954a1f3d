use std::path::Path;
use std::sync::Arc;

use longrun_model::{Permit, RunId, Settings, TaskEditor, TaskId, TaskUpdate, WatchSettings};
use longrun_store::{BacklogReplica, Ledger};

use crate::{DataDirectory, add_run};

fn add_tasks(ledger: &Ledger, run_id: RunId, ids: &[&str]) {
    for id in ids {
        let insert = ledger.update_backlog(run_id, |backlog| {
            backlog.insert_task(&TaskId::new(*id), "# Task\n", TaskEditor::User);
            Ok(())
        });
        insert.unwrap();
    }
}

fn list_task_ids(ledger: &Ledger, run_id: RunId) -> Vec<String> {
    ledger.find_backlog(run_id).unwrap().unwrap().tasks.iter().map(|task| task.id.to_string()).collect()
}

#[test]
fn updating_a_task_writes_only_its_row() {
    let directory = DataDirectory::new();
    let ledger = directory.open_ledger();
    let run_id = add_run(&ledger, "queue");
    add_tasks(&ledger, run_id, &["1-a", "2-b", "3-c"]);
    directory.connect().execute("UPDATE tasks SET source = 'agent' WHERE id = '2-b'", []).unwrap();

    // With no other writer, the revision grows by the number of changed rows.
    let revision = ledger.get_revision().unwrap();
    ledger.update_task(run_id, &TaskId::new("2-b"), &TaskUpdate::RecordFailedAttempt).unwrap();
    assert_eq!(ledger.get_revision().unwrap(), revision + 1);
    let update = ledger.update_backlog(run_id, |backlog| {
        backlog.tasks[1].apply_update(&TaskUpdate::RecordFailedAttempt);
        Ok(())
    });
    update.unwrap();
    assert_eq!(ledger.get_revision().unwrap(), revision + 2);

    assert_eq!(ledger.find_backlog(run_id).unwrap().unwrap().tasks[1].failed_attempt_count, 2);
    let sql = "SELECT source FROM tasks WHERE id = '2-b'";
    assert_eq!(directory.connect().query_one(sql, [], |row| row.get::<_, String>(0)).unwrap(), "agent");
}

#[test]
fn tasks_are_inserted_reordered_and_removed() {
    let directory = DataDirectory::new();
    let ledger = directory.open_ledger();
    let run_id = add_run(&ledger, "queue");
    assert_eq!(ledger.find_backlog(run_id).unwrap(), None);
    add_tasks(&ledger, run_id, &["3-c", "1-a", "2-b"]);
    assert_eq!(list_task_ids(&ledger, run_id), ["1-a", "2-b", "3-c"]);
    let update = ledger.update_backlog(run_id, |backlog| {
        backlog.tasks.remove(1);
        backlog.tasks.reverse();
        Ok(())
    });
    update.unwrap();
    assert_eq!(list_task_ids(&ledger, run_id), ["3-c", "1-a"]);
}

#[test]
fn a_replica_follows_every_kind_of_change() {
    let directory = DataDirectory::new();
    let ledger = directory.open_ledger();
    let run_id = add_run(&ledger, "queue");
    let mut replica = BacklogReplica::default();
    let mut check_replica = || {
        ledger.refresh_backlog(run_id, &mut replica).unwrap();
        assert_eq!(replica.backlog.as_deref(), ledger.find_backlog(run_id).unwrap().as_ref());
        replica.backlog.clone()
    };
    assert_eq!(check_replica(), None);
    add_tasks(&ledger, run_id, &["2-b", "4-d"]);
    assert!(Arc::ptr_eq(&check_replica().unwrap(), &check_replica().unwrap()));
    add_tasks(&ledger, run_id, &["1-a", "3-c", "5-e"]);
    check_replica();
    ledger.update_task(run_id, &TaskId::new("3-c"), &TaskUpdate::Start).unwrap();
    check_replica();
    let edits: [fn(&mut longrun_model::Backlog); 4] = [
        |backlog| backlog.tasks.swap(0, 3),
        |backlog| backlog.tasks.truncate(4),
        |backlog| backlog.agent_task_count = 2,
        |backlog| backlog.tasks.clear(),
    ];
    for edit in edits {
        let update = ledger.update_backlog(run_id, |backlog| {
            edit(backlog);
            Ok(())
        });
        update.unwrap();
        check_replica();
    }
}

#[test]
fn only_a_reusable_permit_survives_its_use() {
    let directory = DataDirectory::new();
    let ledger = directory.open_ledger();
    let run_id = add_run(&ledger, "run");
    for (command, is_reusable) in [("once", false), ("always", true)] {
        ledger.add_permit(run_id, &Permit { command: command.into(), directory: "/a".into(), is_reusable }).unwrap();
    }
    let consume = |run_id, command, directory| ledger.consume_permit(run_id, command, Path::new(directory)).unwrap();
    assert!(!consume(run_id, "once", "/b"));
    assert!(!consume(add_run(&ledger, "other"), "once", "/a"));
    assert_eq!([consume(run_id, "once", "/a"), consume(run_id, "once", "/a")], [true, false]);
    assert_eq!([consume(run_id, "always", "/a"), consume(run_id, "always", "/a/")], [true, true]);
}

#[test]
fn the_lineup_lists_each_existing_run_once() {
    let directory = DataDirectory::new();
    let ledger = directory.open_ledger();
    let [first, second, third] = ["a", "b", "c"].map(|name| add_run(&ledger, name));
    ledger.set_lineup(&[third, RunId(99), first, second]).unwrap();
    ledger.append_to_lineup(third).unwrap();
    ledger.remove_run(second).unwrap();
    assert_eq!(ledger.list_lineup().unwrap().iter().map(|run| run.id).collect::<Vec<_>>(), [first, third]);
}

#[test]
fn a_new_ledger_has_the_default_settings() {
    let directory = DataDirectory::new();
    let ledger = directory.open_ledger();
    assert_eq!(ledger.get_settings().unwrap(), Settings::default());
    assert_eq!(ledger.get_watch_settings().unwrap(), WatchSettings::default());
    assert_eq!(ledger.get_theme().unwrap(), None);
}
