-- Format 2: what the class list says of a player.

ALTER TABLE players ADD COLUMN login TEXT NOT NULL DEFAULT '';
-- A dropped student cannot log in and gets no grade, but keeps their sessions.
ALTER TABLE players ADD COLUMN dropped INTEGER NOT NULL DEFAULT 0;
