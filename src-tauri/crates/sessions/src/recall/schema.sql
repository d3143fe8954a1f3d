-- Salvage copies page 1 between indexes, so every version must create these tables in this order.
--
-- One row per log. The row remains after the file is deleted.
CREATE TABLE logs (
    id INTEGER PRIMARY KEY,
    identity TEXT NOT NULL UNIQUE,
    path TEXT NOT NULL,
    -- The file's size and modification time when it was last read to its end.
    bytes INTEGER NOT NULL DEFAULT -1,
    modified INTEGER NOT NULL DEFAULT 0,
    archived INTEGER NOT NULL DEFAULT 0,
    agent TEXT NOT NULL,
    session TEXT NOT NULL DEFAULT '',
    parent TEXT,
    base TEXT,
    project TEXT NOT NULL DEFAULT '',
    title TEXT,
    started INTEGER,
    ended INTEGER,
    messages INTEGER NOT NULL DEFAULT 0
);

-- Each log's `LogCursor` as JSON. It is a separate table because it is large and every update scans `logs`.
CREATE TABLE cursors (log INTEGER PRIMARY KEY, cursor TEXT NOT NULL);

CREATE TABLE folders (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE);

-- An id is the timestamp followed by 16 bits of the key, so ids sort by time and a copy collides with its original.
-- A row with empty text is a tombstone: a message of a forgotten session, whose copies in forks are not stored.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    key INTEGER NOT NULL,
    log INTEGER NOT NULL,
    -- The generation of the log that last contained the message. A rewrite deletes rows of earlier generations.
    reading INTEGER NOT NULL,
    folder INTEGER NOT NULL,
    line INTEGER NOT NULL,
    time INTEGER NOT NULL,
    role TEXT NOT NULL,
    text TEXT NOT NULL
);

-- Text is folded before insertion, so the `ascii` tokenizer only has to split it at spaces.
CREATE VIRTUAL TABLE words USING fts5(tokens, content = '', columnsize = 0, tokenize = 'ascii');

-- The exclusions that have been applied to the rows above, as JSON.
CREATE TABLE applied (choices TEXT NOT NULL);
INSERT INTO applied VALUES ('{}');

PRAGMA user_version = 2;
