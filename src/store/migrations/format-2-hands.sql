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
