-- Format 2: what the class list says of a player.

ALTER TABLE players ADD COLUMN login TEXT NOT NULL DEFAULT '';
-- A dropped student cannot log in and gets no grade, but keeps their sessions.
ALTER TABLE players ADD COLUMN dropped INTEGER NOT NULL DEFAULT 0;
-- JSON: the names of the sections that they are in.
ALTER TABLE players ADD COLUMN sections TEXT NOT NULL DEFAULT '[]';
-- JSON: the sections that the class list gave, if staff have moved them since.
ALTER TABLE players ADD COLUMN moved_from TEXT;
-- Stretches each window for a student with a right to extra time.
ALTER TABLE players ADD COLUMN time_factor REAL NOT NULL DEFAULT 1.0;

-- Format 2: what a running server must notice, and searching for attempts.

-- Raised whenever a session is removed, so that a running server notices.
CREATE TABLE removals (count INTEGER NOT NULL);
INSERT INTO removals VALUES (0);
CREATE TRIGGER count_removal AFTER DELETE ON sessions
BEGIN
    UPDATE removals SET count = count + 1;
END;

-- These give their sessions in the order of their ids, so that a page of them needs no sorting.
CREATE INDEX sessions_of_labs ON sessions (lab) WHERE lab IS NOT NULL;
CREATE INDEX sessions_of_exercises ON sessions (exercise) WHERE exercise IS NOT NULL;

-- Some databases of format 1 have this index, which no query uses.
DROP INDEX IF EXISTS results;

-- Raised by a server's commits, so that it notices if another copy is written over the file.
CREATE TABLE last_commit (number INTEGER NOT NULL);
INSERT INTO last_commit VALUES (0);

-- Format 2: raised hands.

CREATE TABLE hands (
    player   INTEGER PRIMARY KEY,
    since_ms INTEGER NOT NULL,
    question TEXT NOT NULL
);

CREATE TRIGGER lower_hand_of_removed_player AFTER DELETE ON players
BEGIN
    DELETE FROM hands WHERE player = old.id;
END;

-- Format 2: times for one section, the file's times that they replaced, and extra attempts.

ALTER TABLE windows RENAME TO format_1_windows;
CREATE TABLE windows (
    lab            TEXT NOT NULL,
    exercise       TEXT NOT NULL,
    section        TEXT,              -- null for everyone
    opens_ms       INTEGER,
    closes_ms      INTEGER,
    -- What the lab file said then, so that a later edit can be told from an earlier one. A row from
    -- format 1 lacks it until its lab is served.
    knows_file     INTEGER NOT NULL DEFAULT 0,
    file_opens_ms  INTEGER,
    file_closes_ms INTEGER,
    -- The command that last set each side, and when, in words.
    opens_from     TEXT NOT NULL DEFAULT 'staff',
    closes_from    TEXT NOT NULL DEFAULT 'staff',
    UNIQUE (lab, exercise, section)
);
INSERT INTO windows (lab, exercise, opens_ms, closes_ms) SELECT * FROM format_1_windows;
DROP TABLE format_1_windows;

ALTER TABLE extensions ADD COLUMN attempts INTEGER NOT NULL DEFAULT 0;
