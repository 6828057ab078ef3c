-- Each player's running totals, so that the leaderboard need not sum every session. They follow
-- from `sessions`, and a server adds them to a database that lacks them.

-- What each session adds to its player's totals.
CREATE VIEW merits AS
    SELECT id AS session, player, outcome = 'won' AND risks = 0 AS is_clean_win,
           outcome = 'won' AS is_win, iif(outcome = 'won', turns, 0) AS turns_to_win
    FROM sessions WHERE ranked AND player NOT NULL AND outcome NOT NULL;

CREATE TABLE totals (
    player        INTEGER PRIMARY KEY,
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
