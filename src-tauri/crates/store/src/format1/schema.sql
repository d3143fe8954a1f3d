-- Columns hold JSON unless their type or name says otherwise. Times are Unix milliseconds.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dir TEXT NOT NULL UNIQUE,
    key TEXT NOT NULL,
    project TEXT NOT NULL,
    worktree TEXT,
    title TEXT NOT NULL,
    created INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    standing TEXT NOT NULL,
    tally TEXT NOT NULL,
    wish TEXT NOT NULL
);

CREATE TABLE cycles (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    number INTEGER NOT NULL,
    cycle TEXT NOT NULL,
    PRIMARY KEY (run, number)
);

-- Fingerprints of the project states and the failures that a run has met.
CREATE TABLE seen (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (run, fingerprint)
) WITHOUT ROWID;

CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    time INTEGER NOT NULL,
    cycle INTEGER NOT NULL,
    event TEXT NOT NULL
);
CREATE INDEX events_of_run ON events (run);
CREATE INDEX events_of_cycle ON events (run, cycle);

CREATE TABLE gates (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    opened INTEGER NOT NULL,
    subject TEXT NOT NULL,
    answer TEXT,
    delivered INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX gates_of_run ON gates (run, delivered);
CREATE INDEX open_gates ON gates (id) WHERE answer IS NULL;

CREATE TABLE requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    request TEXT NOT NULL
);

-- Named values of one run, or of the installation where run is 0.
CREATE TABLE records (
    run INTEGER NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (run, name)
);
-- The alert log. A problem has at most one open alert, whichever process saw it first.

CREATE TABLE alerts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL,
    problem TEXT NOT NULL,
    raised INTEGER NOT NULL,
    ended INTEGER,
    dismissed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX alerts_by_key ON alerts (key);
CREATE UNIQUE INDEX open_alerts ON alerts (key) WHERE ended IS NULL;

-- Where an open alert has been sent. A row goes once the alert is withdrawn there.
CREATE TABLE deliveries (
    alert INTEGER NOT NULL REFERENCES alerts ON DELETE CASCADE,
    outlet TEXT NOT NULL,
    receipt TEXT NOT NULL,
    -- The process that serves the buttons of a desktop notification.
    owner INTEGER,
    PRIMARY KEY (outlet, alert)
);

CREATE INDEX alerting_events ON events (time) WHERE event ->> 'kind' IN ('reverted', 'reviewed');
