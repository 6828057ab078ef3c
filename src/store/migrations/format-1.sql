-- Format 1, described in docs/formats.md. Times are milliseconds since 1970, UTC.

CREATE TABLE players (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    handle     TEXT NOT NULL UNIQUE COLLATE NOCASE,
    role       TEXT NOT NULL,              -- named, student or staff
    code_hash  BLOB NOT NULL UNIQUE,       -- SHA-256
    muted      INTEGER NOT NULL DEFAULT 0,
    -- The rest comes from the class list.
    name       TEXT NOT NULL DEFAULT '',
    student_id TEXT NOT NULL DEFAULT '',
    email      TEXT NOT NULL DEFAULT '',
    keys       TEXT NOT NULL DEFAULT '[]'  -- JSON: every id, login and e-mail seen
);

CREATE TABLE sessions (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    player     INTEGER,                    -- or else
    guest      INTEGER,                    -- the N of guest-N
    game       TEXT NOT NULL,
    seed       INTEGER NOT NULL,           -- 64 bits, read as signed
    options    TEXT NOT NULL,              -- JSON
    rules      INTEGER NOT NULL,
    digest     INTEGER NOT NULL,           -- of the starting state
    started_ms INTEGER NOT NULL,
    touched_ms INTEGER NOT NULL,           -- when it last started, resumed or ended
    lab        TEXT,
    exercise   TEXT,
    race       INTEGER,
    -- The result so far.
    outcome    TEXT,
    turns      INTEGER NOT NULL DEFAULT 0,
    risks      INTEGER NOT NULL DEFAULT 0,
    ranked     INTEGER NOT NULL DEFAULT 0,
    share      REAL
);
CREATE INDEX sessions_of_players ON sessions (player) WHERE player IS NOT NULL;
CREATE INDEX sessions_of_guests ON sessions (guest) WHERE guest IS NOT NULL;
CREATE INDEX attempts ON sessions (lab, player, exercise, share) WHERE lab IS NOT NULL;
CREATE INDEX races ON sessions (race) WHERE race IS NOT NULL;

-- New lines of all sessions, a row for each commit. It has no index to slow a commit down.
CREATE TABLE journal (
    id   INTEGER PRIMARY KEY,
    runs BLOB NOT NULL
);

-- The same lines once they have been sorted by session.
CREATE TABLE runs (
    session INTEGER NOT NULL,
    first   INTEGER NOT NULL,
    count   INTEGER NOT NULL,
    entries BLOB NOT NULL,
    UNIQUE (session, first)
);

-- Times set by staff, in place of the lab file's.
CREATE TABLE windows (
    lab       TEXT NOT NULL,
    exercise  TEXT NOT NULL,
    opens_ms  INTEGER,
    closes_ms INTEGER,
    PRIMARY KEY (lab, exercise)
);

CREATE TABLE extensions (
    lab      TEXT NOT NULL,
    exercise TEXT NOT NULL,
    player   INTEGER NOT NULL,
    minutes  INTEGER NOT NULL,
    until_ms INTEGER NOT NULL,
    PRIMARY KEY (lab, exercise, player)
);

-- Raised by whatever takes a code away, so that a running server notices.
CREATE TABLE revocations (count INTEGER NOT NULL);
INSERT INTO revocations VALUES (0);
