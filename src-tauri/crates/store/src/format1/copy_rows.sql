-- Copies the tables of format 1, which are renamed to `old_*`, into those of format 2, and drops them.

INSERT INTO runs
SELECT id, dir, key, project, worktree, title, created, updated, standing, tally,
    CASE wish ->> '$' WHEN 'go' THEN 'running' WHEN 'pause' THEN 'paused' ELSE 'stopped' END,
    EXISTS (SELECT 1 FROM records WHERE run = old_runs.id AND name = 'tasks-disowned' AND value = 'true')
FROM old_runs;
INSERT INTO cycles SELECT run, number, cycle FROM old_cycles;
INSERT INTO fingerprints SELECT run, fingerprint FROM seen;
INSERT INTO events SELECT id, run, time, cycle, event FROM old_events;
INSERT INTO gates SELECT id, run, opened, subject, answer, delivered FROM old_gates;
INSERT INTO notes SELECT id, run, request ->> 'text' FROM requests;
INSERT INTO alerts SELECT id, key, problem, raised, ended, dismissed FROM old_alerts;
INSERT INTO alert_deliveries SELECT outlet, alert, receipt, owner FROM deliveries;

-- The id of a deleted row must not be used again: a button of an old notification may still name it.
DELETE FROM sqlite_sequence WHERE name IN ('runs', 'events', 'gates', 'notes', 'alerts');
INSERT INTO sqlite_sequence
SELECT iif(name = 'requests', 'notes', substr(name, 5)), seq FROM sqlite_sequence
WHERE name IN ('old_runs', 'old_events', 'old_gates', 'requests', 'old_alerts');

-- `records` had no foreign key, so it can hold rows of a removed run. `null` stood for a missing value.
DELETE FROM records WHERE value = 'null' OR (run != 0 AND run NOT IN (SELECT id FROM runs));

INSERT INTO runner_states (run_id, state) SELECT run, value FROM records WHERE name = 'memory';
INSERT INTO turn_usages SELECT run, value FROM records WHERE name = 'turn';
INSERT INTO run_options SELECT run, value FROM records WHERE name = 'options';
INSERT INTO goal_options SELECT run, value FROM records WHERE name = 'goal-options';
INSERT INTO effective_configs SELECT run, value FROM records WHERE name = 'in-force';
INSERT INTO receipts SELECT run, value FROM records WHERE name = 'receipt';
INSERT INTO pending_rewinds SELECT run, value FROM records WHERE name = 'rewound';
-- The record `seal-id` was a copy of the seal's `id`.
INSERT INTO seals SELECT run, value ->> 'id', value FROM records WHERE name = 'seal';

INSERT INTO handovers (run_id, started_at, tested_activity_at, failures)
SELECT run, value ->> 'since', value ->> 'tried', value -> 'faults' FROM records WHERE name = 'handover';

INSERT INTO rehearsals
SELECT run, value ->> 'digest', value ->> 'level', value ->> 'network' FROM records WHERE name = 'rehearsed';

-- Format 1 recorded only the last rewind, and neither its time nor its target.
INSERT INTO rewinds
SELECT run, 0, json_object(
    'cycle_count', cycle_count,
    'target', json_object('cycle_count', cycle_count, 'rewind_count', 0),
    'before', value -> 'files',
    'head', value ->> 'head',
    'after', json((SELECT snapshot FROM pending_rewinds WHERE run_id = run))
)
FROM (
    SELECT run, value, (SELECT coalesce(max(number), 0) FROM cycles WHERE run_id = run) AS cycle_count
    FROM records WHERE name = 'before-rewind'
);

INSERT INTO workspaces
SELECT run, value ->> 'root', value ->> 'branch', value -> 'origin', value ->> 'set_up',
    value ->> 'leftover_branch', value ->> 'leftover_folder', NULL, NULL
FROM records WHERE name = 'worktree';

INSERT INTO reviews
SELECT run, value ->> 'number', value ->> 'round', value ->> 'time', value ->> 'snapshot', value -> 'answer'
FROM records WHERE name GLOB 'review-*';

INSERT INTO queues SELECT run, value ->> 'added_by_agent', 0 FROM records WHERE name = 'backlog';

INSERT INTO tasks
SELECT run, task.value ->> 'id', task.key, iif(task.value ->> 'by_agent', 'agent', 'user'),
    task.value ->> 'title', task.value ->> 'text', task.value ->> 'status', task.value ->> 'evidence',
    task.value -> 'depends_on', task.value ->> 'strikes', task.value ->> 'awaiting_sign_off', task.value ->> 'mirror',
    0
FROM records, json_each(records.value, '$.tasks') AS task WHERE name = 'backlog';

INSERT INTO review_claims
SELECT run, entry.value ->> '$.claim.id', entry.key, entry.value ->> '$.claim.statement',
    entry.value ->> '$.claim.status', entry.value ->> '$.claim.evidence', entry.value -> 'history'
FROM records, json_each(records.value, '$.claims') AS entry WHERE name = 'register';

INSERT INTO review_issues
SELECT run, entry.value ->> '$.issue.id', entry.key, entry.value ->> '$.issue.text', entry.value ->> '$.issue.blocking',
    entry.value ->> '$.issue.open', entry.value ->> 'raised_in', entry.value ->> 'closed_by_person'
FROM records, json_each(records.value, '$.issues') AS entry WHERE name = 'register';

INSERT INTO permits (run_id, command, directory, is_reusable)
SELECT run, permit.value ->> 'command', permit.value ->> 'folder', permit.value ->> 'lasting'
FROM records, json_each(records.value) AS permit WHERE name = 'permits' ORDER BY run, permit.key;

INSERT OR IGNORE INTO confirmed_permissions
SELECT run, item.value FROM records, json_each(records.value) AS item WHERE name = 'permissions-confirmed';

INSERT INTO released_paths
SELECT run, item.key, item.value FROM records, json_each(records.value) AS item WHERE name = 'released';

INSERT INTO baseline_results
SELECT run, item.key, item.value FROM records, json_each(records.value) AS item WHERE name = 'baseline';

INSERT INTO synced_file_hashes
SELECT run, item.key, item.value FROM records, json_each(records.value) AS item WHERE name = 'worktree-notes';

-- A revert was the record `reverted-SNAPSHOT`. Its cycle was in an event, which a crash could leave unwritten.
INSERT OR IGNORE INTO reverted_edits (run_id, cycle_number, backup_snapshot, path, violation)
SELECT records.run, coalesce(events.cycle_number, runs.totals ->> 'cycles'), substr(name, 10), edit.value ->> 'path',
    edit.value
FROM records
JOIN runs ON runs.id = records.run
JOIN json_each(records.value) AS edit
LEFT JOIN events ON events.run_id = records.run
    AND events.event ->> 'kind' IN ('reverted', 'reviewed') AND events.event ->> 'kept' = substr(name, 10)
WHERE name GLOB 'reverted-*'
ORDER BY events.id NULLS LAST, edit.key;

UPDATE reverted_edits SET is_restored = 1 WHERE (run_id, backup_snapshot, path) IN (
    SELECT run, pair.value ->> 0, pair.value ->> 1 FROM records, json_each(records.value) AS pair WHERE name = 'restored'
);

INSERT OR IGNORE INTO lineup
SELECT item.key, item.value FROM records, json_each(records.value) AS item
WHERE name = 'lineup' AND item.value IN (SELECT id FROM runs) ORDER BY item.key;

INSERT INTO channels
SELECT item.key, item.value -> 'channel', item.value ->> 'added', item.value ->> 'in_keyring', item.value ->> 'failure'
FROM records, json_each(records.value) AS item WHERE name = 'watch.channels';

INSERT INTO suspend_intervals
SELECT item.value ->> 0, item.value ->> 1 FROM records, json_each(records.value) AS item WHERE name = 'watch.naps';

INSERT INTO external_runs SELECT substr(name, 16), value ->> 'whole' FROM records WHERE name GLOB 'watch.finished *';

INSERT INTO external_finished_items
SELECT substr(name, 16), item.value FROM records, json_each(records.value, '$.items') AS item
WHERE name GLOB 'watch.finished *';

INSERT OR IGNORE INTO watch_roots
SELECT item.value FROM records, json_each(records.value, '$.roots') AS item WHERE name = 'watch.settings';

UPDATE settings SET
    (lang, gate_hold_ms, max_agent_task_count) = (
        SELECT value ->> 'lang', CAST(value ->> 'gate_hold_ms' AS INTEGER), value ->> 'agent_tasks'
        FROM records WHERE name = 'settings'
    ),
    theme = (SELECT value ->> '$' FROM records WHERE name = 'theme'),
    shows_desktop_notifications = (SELECT value ->> 'desktop' FROM records WHERE name = 'watch.settings');

-- Format 1 sandboxed no check, and recorded the agent's protections only for a run's last start.
INSERT OR IGNORE INTO applied_protections
SELECT run_id, protection.column1, coalesce(config ->> protection.column2, 0)
FROM effective_configs, (
    VALUES ('agent_sandbox', '$.readiness.sandbox'), ('gates', '$.readiness.gates_enforced'), ('check_sandbox', NULL)
) AS protection
WHERE json_valid(config) AND run_id IN (SELECT run_id FROM cycles WHERE number > 0);

DROP TABLE records;
DROP TABLE deliveries;
DROP TABLE old_alerts;
DROP TABLE requests;
DROP TABLE old_gates;
DROP TABLE old_events;
DROP TABLE seen;
DROP TABLE old_cycles;
DROP TABLE old_runs;
