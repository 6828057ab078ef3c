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
