-- The tables of format 2. A later format changes them in a migration of its own, and not in this file.
-- A column marked "JSON" holds the named Rust type. Times are Unix milliseconds.

-- Runs ----------------------------------------------------------------------------------------------------------

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    directory TEXT NOT NULL UNIQUE,
    key TEXT NOT NULL,
    project TEXT NOT NULL,
    workspace_project TEXT,
    title TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    state_record TEXT NOT NULL, -- JSON: StateRecord
    totals TEXT NOT NULL, -- JSON: RunTotals
    requested_state TEXT NOT NULL,
    -- The agent created `tasks/` in a run that is no queue, so its files are only notes.
    is_tasks_directory_ignored INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE runner_states (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    state TEXT NOT NULL, -- JSON: DurableState
    pending_effects TEXT NOT NULL DEFAULT '[]' -- JSON: Vec<FileEffect>
) STRICT;

CREATE TABLE turn_usages (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    usage TEXT NOT NULL -- JSON: TurnUsage
) STRICT;

CREATE TABLE run_sessions (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    session TEXT NOT NULL,
    PRIMARY KEY (run_id, session)
) STRICT, WITHOUT ROWID;

CREATE TABLE handovers (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    started_at INTEGER NOT NULL,
    tested_activity_at INTEGER,
    failures TEXT NOT NULL, -- JSON: Vec<Message>
    agent TEXT,
    session TEXT,
    is_session_confirmed INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE lineup (
    position INTEGER PRIMARY KEY,
    run_id INTEGER NOT NULL UNIQUE REFERENCES runs ON DELETE CASCADE
) STRICT;

-- Configuration of a run ----------------------------------------------------------------------------------------

CREATE TABLE run_options (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    options TEXT NOT NULL -- JSON: Options, as the user chose them
) STRICT;

CREATE TABLE goal_options (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    options TEXT NOT NULL -- JSON: Options, as the goal last set them
) STRICT;

CREATE TABLE effective_configs (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    config TEXT NOT NULL -- JSON: EffectiveConfig
) STRICT;

CREATE TABLE rehearsals (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    goal_digest TEXT NOT NULL,
    level INTEGER NOT NULL,
    network_need TEXT -- JSON: Message
) STRICT;

CREATE TABLE confirmed_permissions (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    permission TEXT NOT NULL,
    PRIMARY KEY (run_id, permission)
) STRICT, WITHOUT ROWID;

-- History -------------------------------------------------------------------------------------------------------

CREATE TABLE cycles (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    number INTEGER NOT NULL,
    cycle TEXT NOT NULL, -- JSON: Cycle
    PRIMARY KEY (run_id, number)
) STRICT;

-- Hashes of the project states and of the failures that a run has produced.
CREATE TABLE fingerprints (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (run_id, fingerprint)
) STRICT, WITHOUT ROWID;

CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    created_at INTEGER NOT NULL,
    cycle_number INTEGER NOT NULL,
    event TEXT NOT NULL -- JSON: Event
) STRICT;
CREATE INDEX events_by_run ON events (run_id);
CREATE INDEX events_by_cycle ON events (run_id, cycle_number);
CREATE INDEX alerting_events_by_time ON events (created_at)
    WHERE event ->> 'kind' IN ('reverted', 'reviewed', 'user_edits_overwritten');

-- The files after a rewind that the runner has not measured yet.
CREATE TABLE pending_rewinds (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    snapshot TEXT NOT NULL -- JSON: Snapshot
) STRICT;

CREATE TABLE rewinds (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    record TEXT NOT NULL, -- JSON: RewindRecord
    PRIMARY KEY (run_id, position)
) STRICT;

CREATE TABLE forks (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    parent_id INTEGER REFERENCES runs ON DELETE SET NULL,
    parent_title TEXT NOT NULL,
    cycle INTEGER NOT NULL,
    -- Follows the goal's title in `runs.title`.
    title_suffix TEXT NOT NULL
) STRICT;

CREATE TABLE run_issues (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    url TEXT NOT NULL,
    reference TEXT NOT NULL,
    title TEXT NOT NULL
) STRICT;

CREATE TABLE workspaces (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    root TEXT NOT NULL,
    branch TEXT NOT NULL,
    origin TEXT NOT NULL, -- JSON: Snapshot
    is_set_up INTEGER NOT NULL,
    leftover_branch TEXT,
    leftover_directory TEXT,
    base_branch TEXT,
    base_commit TEXT
) STRICT;

-- The hash of each file of the run directory when its copies in the project and the workspace were last equal.
CREATE TABLE synced_file_hashes (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    path TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (run_id, path)
) STRICT, WITHOUT ROWID;

CREATE TABLE run_deliveries (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    delivery TEXT NOT NULL -- JSON: Delivery
) STRICT;

CREATE TABLE run_publications (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    publication TEXT NOT NULL -- JSON: Publication
) STRICT;

-- Input from the user -------------------------------------------------------------------------------------------

CREATE TABLE gates (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    opened_at INTEGER NOT NULL,
    subject TEXT NOT NULL, -- JSON: GateSubject
    answer TEXT, -- JSON: Answer
    is_delivered INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX gates_by_run ON gates (run_id, is_delivered);
CREATE INDEX unanswered_gates ON gates (id) WHERE answer IS NULL;

CREATE TABLE permits (
    id INTEGER PRIMARY KEY,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    command TEXT NOT NULL,
    directory TEXT NOT NULL,
    is_reusable INTEGER NOT NULL
) STRICT;
CREATE INDEX permits_by_run ON permits (run_id);

-- Notes for the agent that the runner has not consumed yet.
CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    text TEXT NOT NULL
) STRICT;

-- Proof ---------------------------------------------------------------------------------------------------------

CREATE TABLE seals (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    seal_id TEXT NOT NULL,
    seal TEXT NOT NULL -- JSON: Seal
) STRICT;

CREATE TABLE released_paths (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    path TEXT NOT NULL,
    PRIMARY KEY (run_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE applied_protections (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    protection TEXT NOT NULL,
    was_applied INTEGER NOT NULL,
    PRIMARY KEY (run_id, protection, was_applied)
) STRICT, WITHOUT ROWID;

CREATE TABLE agent_limitations (
    id INTEGER PRIMARY KEY,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    message TEXT NOT NULL,
    UNIQUE (run_id, message)
) STRICT;

CREATE TABLE baseline_results (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    result TEXT NOT NULL, -- JSON: CheckResult
    PRIMARY KEY (run_id, position)
) STRICT;

CREATE TABLE reverted_edits (
    id INTEGER PRIMARY KEY,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    cycle_number INTEGER NOT NULL,
    backup_snapshot TEXT NOT NULL,
    path TEXT NOT NULL,
    violation TEXT NOT NULL, -- JSON: RevertedViolation
    is_restored INTEGER NOT NULL DEFAULT 0,
    UNIQUE (run_id, backup_snapshot, path)
) STRICT;

CREATE TABLE receipts (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    receipt TEXT NOT NULL -- JSON: Receipt
) STRICT;

-- Queues --------------------------------------------------------------------------------------------------------

-- A run is a queue if it has a row here, even with no task.
CREATE TABLE queues (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    agent_task_count INTEGER NOT NULL,
    -- How many tasks have been deleted, which no `tasks.revision` shows.
    removal_count INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE tasks (
    run_id INTEGER NOT NULL REFERENCES queues ON DELETE CASCADE,
    id TEXT NOT NULL,
    position INTEGER NOT NULL,
    -- Who added it: `user` or `agent`.
    source TEXT NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    status TEXT NOT NULL,
    evidence TEXT NOT NULL,
    depends_on TEXT NOT NULL, -- JSON: Vec<u32>
    failed_attempt_count INTEGER NOT NULL,
    is_awaiting_sign_off INTEGER NOT NULL,
    last_written_text TEXT NOT NULL,
    -- Each write sets it above that of the run's other tasks, so that a runner reads only the rows that changed.
    revision INTEGER NOT NULL,
    PRIMARY KEY (run_id, id)
) STRICT;
CREATE INDEX tasks_by_revision ON tasks (run_id, revision);

CREATE TABLE tracker_queues (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    settings TEXT NOT NULL, -- JSON: TrackerQueue
    failure TEXT NOT NULL -- JSON: Option<TrackerFailure>
) STRICT;

CREATE TABLE tracker_issues (
    run_id INTEGER NOT NULL REFERENCES tracker_queues ON DELETE CASCADE,
    number INTEGER NOT NULL,
    task_id TEXT NOT NULL,
    url TEXT NOT NULL,
    priority INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    -- The issue is open and has the queue's label.
    is_open INTEGER NOT NULL,
    issue_run_id INTEGER REFERENCES runs ON DELETE SET NULL,
    claim TEXT NOT NULL, -- JSON: Option<Claim>
    totals TEXT NOT NULL, -- JSON: RunTotals
    PRIMARY KEY (run_id, number)
) STRICT;

-- Reviews -------------------------------------------------------------------------------------------------------

CREATE TABLE reviews (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    number INTEGER NOT NULL,
    cycle_number INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    snapshot TEXT NOT NULL,
    answer TEXT NOT NULL, -- JSON: ReviewAnswer
    PRIMARY KEY (run_id, number)
) STRICT;

CREATE TABLE review_claims (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    id TEXT NOT NULL,
    position INTEGER NOT NULL,
    statement TEXT NOT NULL,
    status TEXT NOT NULL,
    evidence TEXT NOT NULL,
    history TEXT NOT NULL, -- JSON: Vec<ClaimChange>
    PRIMARY KEY (run_id, id)
) STRICT;

CREATE TABLE review_issues (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    id TEXT NOT NULL,
    position INTEGER NOT NULL,
    text TEXT NOT NULL,
    is_blocking INTEGER NOT NULL,
    is_open INTEGER NOT NULL,
    first_review_number INTEGER NOT NULL,
    is_closed_by_user INTEGER NOT NULL,
    PRIMARY KEY (run_id, id)
) STRICT;

-- Hosts ---------------------------------------------------------------------------------------------------------

CREATE TABLE hosts (
    name TEXT PRIMARY KEY,
    destination TEXT NOT NULL,
    seen_at INTEGER,
    error TEXT -- JSON: Message
) STRICT;

-- Where the line-up starts its runs, in order of preference. `local` is this machine.
CREATE TABLE lineup_hosts (
    position INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
) STRICT;

-- The runs whose state, gates and events are copies of a host's.
CREATE TABLE remote_runs (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    host TEXT NOT NULL REFERENCES hosts,
    is_sent INTEGER NOT NULL,
    cursor TEXT, -- JSON: MirrorCursor
    transfer TEXT, -- JSON: Transfer
    overview TEXT -- JSON: RunView, as the host reported it
) STRICT;

CREATE TABLE remote_gates (
    gate_id INTEGER PRIMARY KEY REFERENCES gates ON DELETE CASCADE,
    remote_id INTEGER NOT NULL
) STRICT;

-- On a host, the runs that other machines have sent.
CREATE TABLE received_runs (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    sender_key TEXT NOT NULL UNIQUE,
    host_name TEXT NOT NULL
) STRICT;

-- Alerts --------------------------------------------------------------------------------------------------------

CREATE TABLE alerts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL,
    condition TEXT NOT NULL, -- JSON: AlertCondition
    raised_at INTEGER NOT NULL,
    ended_at INTEGER,
    is_dismissed INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX alerts_by_condition_key ON alerts (key);
-- A condition has at most one open alert, whichever process detects it first.
CREATE UNIQUE INDEX open_alerts_by_key ON alerts (key) WHERE ended_at IS NULL;

-- Where an open alert has been sent. The row is deleted when the message is withdrawn.
CREATE TABLE alert_deliveries (
    destination TEXT NOT NULL,
    alert_id INTEGER NOT NULL REFERENCES alerts ON DELETE CASCADE,
    message_id TEXT NOT NULL,
    -- The process that handles the buttons of a desktop notification.
    owner_pid INTEGER,
    PRIMARY KEY (destination, alert_id)
) STRICT;

CREATE TABLE channels (
    kind TEXT PRIMARY KEY,
    channel TEXT NOT NULL, -- JSON: AlertChannel
    added_at INTEGER NOT NULL,
    is_in_keyring INTEGER NOT NULL,
    last_error TEXT -- JSON: Message
) STRICT;

CREATE TABLE forges (
    url TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    login TEXT,
    token_source TEXT NOT NULL -- JSON: TokenSource
) STRICT;

CREATE TABLE suspend_intervals (
    started_at INTEGER NOT NULL,
    ended_at INTEGER NOT NULL
) STRICT;

-- What a run that Longrun only watches has ever marked as finished.
CREATE TABLE external_runs (
    directory TEXT PRIMARY KEY,
    was_done INTEGER NOT NULL
) STRICT;

CREATE TABLE external_finished_items (
    directory TEXT NOT NULL REFERENCES external_runs ON DELETE CASCADE,
    item TEXT NOT NULL,
    PRIMARY KEY (directory, item)
) STRICT, WITHOUT ROWID;

-- Settings ------------------------------------------------------------------------------------------------------

-- One row. NULL selects the default.
CREATE TABLE settings (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    lang TEXT,
    theme TEXT,
    gate_hold_ms INTEGER,
    max_agent_task_count INTEGER,
    allows_unsandboxed_checks INTEGER,
    shows_desktop_notifications INTEGER
) STRICT;
INSERT INTO settings (id) VALUES (1);

-- The last report of each quota of each agent's subscription.
CREATE TABLE agent_quotas (
    agent TEXT NOT NULL,
    id TEXT NOT NULL,
    quota TEXT NOT NULL, -- JSON: Quota
    reported_at INTEGER NOT NULL,
    PRIMARY KEY (agent, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE watch_roots (
    directory TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;
