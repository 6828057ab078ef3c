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
