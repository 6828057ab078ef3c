-- Format 3: every row that names a player needs that player, and the leaderboard is always there.

-- Servers used to add these on their own, so a database of an earlier format may have them.
DROP TRIGGER IF EXISTS count_session;
DROP TRIGGER IF EXISTS discount_session;
DROP TABLE IF EXISTS totals;
DROP VIEW IF EXISTS merits;

-- A student who was erased while connected could still start a session. It goes the same way now.
DELETE FROM sessions WHERE player NOT NULL AND player NOT IN (SELECT id FROM players);
DELETE FROM runs WHERE session NOT IN (SELECT id FROM sessions);

-- SQLite cannot add a foreign key to a column, so a new column takes the old one's place.
DROP INDEX sessions_of_players;
DROP INDEX attempts;
ALTER TABLE sessions RENAME COLUMN player TO format_2_player;
ALTER TABLE sessions ADD COLUMN player INTEGER REFERENCES players;
UPDATE sessions SET player = format_2_player;
ALTER TABLE sessions DROP COLUMN format_2_player;
CREATE INDEX sessions_of_players ON sessions (player) WHERE player IS NOT NULL;
CREATE INDEX attempts ON sessions (lab, player, exercise, share) WHERE lab IS NOT NULL;

DROP TRIGGER lower_hand_of_removed_player;
ALTER TABLE hands RENAME TO format_2_hands;
CREATE TABLE hands (
    player   INTEGER PRIMARY KEY REFERENCES players,
    since_ms INTEGER NOT NULL,
    question TEXT NOT NULL
);
INSERT INTO hands SELECT * FROM format_2_hands WHERE player IN (SELECT id FROM players);
DROP TABLE format_2_hands;

ALTER TABLE extensions RENAME TO format_2_extensions;
CREATE TABLE extensions (
    lab      TEXT NOT NULL,
    exercise TEXT NOT NULL,
    player   INTEGER NOT NULL REFERENCES players,
    minutes  INTEGER NOT NULL,
    until_ms INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (lab, exercise, player)
);
INSERT INTO extensions SELECT * FROM format_2_extensions WHERE player IN (SELECT id FROM players);
DROP TABLE format_2_extensions;

-- The file name and title under which each lab id was last served, so that a copy of a lab file
-- that kept the id is noticed.
CREATE TABLE served_labs (id TEXT PRIMARY KEY, file TEXT NOT NULL, title TEXT NOT NULL);

-- By how much `number` was ahead of the one in the database file. After a crash, this tells whether
-- the write-ahead log belongs to the file beside it.
ALTER TABLE last_commit ADD COLUMN ahead INTEGER NOT NULL DEFAULT 0;
UPDATE last_commit SET ahead = number;

-- What each session adds to its player's totals.
CREATE VIEW merits AS
    SELECT id AS session, player, outcome = 'won' AND risks = 0 AS is_clean_win,
           outcome = 'won' AS is_win, iif(outcome = 'won', turns, 0) AS turns_to_win
    FROM sessions WHERE ranked AND player NOT NULL AND outcome NOT NULL;

-- Each player's running totals, so that the leaderboard need not sum every session.
CREATE TABLE totals (
    player        INTEGER PRIMARY KEY REFERENCES players,
    played        INTEGER NOT NULL,
    clean_wins    INTEGER NOT NULL,
    wins          INTEGER NOT NULL,
    winning_turns INTEGER NOT NULL
);
INSERT INTO totals
    SELECT player, count(*), sum(is_clean_win), sum(is_win), sum(turns_to_win)
    FROM merits GROUP BY player;

-- A session starts to count when it ends, or when the guest who played it takes a name. After
-- that, its result stays as it is.
CREATE TRIGGER count_session AFTER UPDATE OF outcome, player ON sessions
    WHEN old.outcome IS NULL OR old.player IS NULL
BEGIN
    INSERT INTO totals
        SELECT player, 1, is_clean_win, is_win, turns_to_win FROM merits WHERE session = new.id
        ON CONFLICT DO UPDATE SET played = played + 1,
                                  clean_wins = clean_wins + excluded.clean_wins,
                                  wins = wins + excluded.wins,
                                  winning_turns = winning_turns + excluded.winning_turns;
END;

CREATE TRIGGER discount_session BEFORE DELETE ON sessions
BEGIN
    UPDATE totals SET played = played - 1,
                      clean_wins = clean_wins - is_clean_win,
                      wins = wins - is_win,
                      winning_turns = winning_turns - turns_to_win
        FROM merits WHERE session = old.id AND totals.player = merits.player;
    DELETE FROM totals WHERE player = old.player AND played = 0;
END;

-- Programs that were handed in. Those that are waiting are the queue.
CREATE TABLE submissions (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    player     INTEGER NOT NULL REFERENCES players,
    lab        TEXT NOT NULL,
    exercise   TEXT NOT NULL,
    game       TEXT NOT NULL,
    arrived_ms INTEGER NOT NULL,
    imported   INTEGER NOT NULL,
    digest     BLOB NOT NULL,                    -- SHA-256 of `files`
    status     TEXT NOT NULL DEFAULT 'waiting',
    share      REAL,
    free       INTEGER NOT NULL DEFAULT 0,       -- it spends no attempt
    lacks_list INTEGER NOT NULL DEFAULT 0,
    failed     TEXT NOT NULL DEFAULT '[]',       -- JSON: the names of the checks that failed
    prefix     TEXT,                             -- how its files' names began in a platform's download
    -- These two come last, so that reading the others does not have to pass them.
    report     TEXT,                             -- JSON
    files      BLOB NOT NULL                     -- postcard: a list of paths and contents
);
CREATE INDEX submissions_of_players ON submissions (player);
CREATE INDEX submissions_of_labs ON submissions (lab);
CREATE INDEX queue ON submissions (id) WHERE status = 'waiting';

-- Whatever is done for points, be it played or handed in.
CREATE VIEW all_attempts AS
    SELECT player, lab, exercise, game, started_ms FROM sessions WHERE lab NOT NULL AND exercise NOT NULL
    UNION ALL
    SELECT player, lab, exercise, game, arrived_ms FROM submissions;
