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
