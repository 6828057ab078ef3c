//! Sums over many sessions: the leaderboard and a lab's progress.

use super::{Db, Result};
use crate::model::PlayerId;

#[derive(Clone, Debug, PartialEq)]
pub struct Leader {
    pub player: String,
    /// Wins without a needless risk.
    pub clean_wins: u32,
    pub wins: u32,
    pub played: u32,
    /// Over the wins.
    pub average_turns: Option<f64>,
}

/// How far one player has come with one exercise.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub player: PlayerId,
    pub exercise: String,
    pub game: String,
    pub has_finished: bool,
    pub best_share: f64,
}

impl Db {
    /// Every named player with a ranked result, best first. Dropped students are left out.
    pub fn leaders(&self) -> Result<Vec<Leader>> {
        let sql = "
            SELECT handle, clean_wins, wins, played,
                   1.0 * winning_turns / nullif(wins, 0) AS average_turns
            FROM totals JOIN players ON players.id = player WHERE NOT dropped
            ORDER BY clean_wins DESC, wins DESC, average_turns, handle";
        self.rows(sql, [], |row| {
            Ok(Leader {
                player: row.get("handle")?,
                clean_wins: row.get("clean_wins")?,
                wins: row.get("wins")?,
                played: row.get("played")?,
                average_turns: row.get("average_turns")?,
            })
        })
    }

    /// The students' progress in the lab with these ids. Staff and dropped students are left out.
    pub fn progress(&self, ids: &[String]) -> Result<Vec<Progress>> {
        let sql = "
            SELECT player, exercise, game, count(outcome) > 0 AS has_finished,
                   ifnull(max(share), 0.0) AS best_share
            FROM sessions JOIN players ON players.id = player
            WHERE lab IN (SELECT value FROM json_each(?)) AND role = 'student' AND NOT dropped
            GROUP BY player, exercise, game";
        self.rows(sql, [serde_json::json!(ids).to_string()], |row| {
            Ok(Progress {
                player: row.get("player")?,
                exercise: row.get("exercise")?,
                game: row.get("game")?,
                has_finished: row.get("has_finished")?,
                best_share: row.get("best_share")?,
            })
        })
    }

    /// Each lab's id, with its number of attempts.
    pub fn attempts_by_lab(&self) -> Result<Vec<(String, u32)>> {
        let sql = "SELECT lab, count(*) AS attempts FROM sessions WHERE lab NOT NULL GROUP BY lab";
        self.rows(sql, [], |row| Ok((row.get("lab")?, row.get("attempts")?)))
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::game::Outcome;
    use crate::model::{LoginCode, Owner, Role, SessionId};
    use crate::session::Standing;
    use crate::store::tests::new_session;
    use crate::store::{Folder, NewSession};

    fn finish(db: &Db, owner: Owner, outcome: Outcome, turns: u32, risks: u32) -> SessionId {
        let id = db.add_session(&NewSession { owner, ..new_session() }).unwrap();
        let (outcome, ranked) = (Some(outcome), turns > 0);
        let standing = Standing { outcome, turns, needless_risks: risks, ranked, share: None };
        db.set_standing(id, &standing, Timestamp::UNIX_EPOCH).unwrap();
        id
    }

    fn board(db: &Db) -> Vec<String> {
        let row = |Leader { player, clean_wins, wins, played, average_turns }| {
            format!("{player} {clean_wins}/{wins}/{played} {average_turns:?}")
        };
        db.leaders().unwrap().into_iter().map(row).collect()
    }

    #[test]
    fn totals_follow_endings_new_names_and_removals() {
        let scratch = tempfile::tempdir().unwrap();
        let db = Folder::at(scratch.path()).create().unwrap();
        let [ada, bob] = ["ada", "bob"].map(|name| {
            db.add_account(name, Role::Named, &LoginCode::random()).unwrap().unwrap().id
        });
        let from_before = finish(&db, Owner::Player(ada), Outcome::Won, 4, 0);
        assert_eq!(board(&db), ["ada 1/1/1 Some(4.0)"]);

        finish(&db, Owner::Player(ada), Outcome::Won, 7, 2);
        let loss = finish(&db, Owner::Player(bob), Outcome::Pit, 3, 0);
        let unranked = finish(&db, Owner::Player(bob), Outcome::Won, 0, 0);
        finish(&db, Owner::Guest(crate::model::GuestId(5)), Outcome::Won, 9, 0);
        let unfinished = db.add_session(&NewSession {
            owner: Owner::Guest(crate::model::GuestId(5)),
            ..new_session()
        });
        assert_eq!(board(&db), ["ada 1/2/2 Some(5.5)", "bob 0/0/1 None"]);

        db.adopt(crate::model::GuestId(5), bob).unwrap();
        assert_eq!(board(&db), ["ada 1/2/2 Some(5.5)", "bob 1/1/2 Some(9.0)"]);

        db.remove_sessions(&[from_before, loss, unranked, unfinished.unwrap()]).unwrap();
        assert_eq!(board(&db), ["bob 1/1/1 Some(9.0)", "ada 0/1/1 Some(7.0)"]);

        db.set_dropped(bob, true).unwrap();
        assert_eq!(board(&db), ["ada 0/1/1 Some(7.0)"]);

        db.erase_accounts(&[bob]).unwrap();
        assert_eq!(db.value::<String>("SELECT group_concat(player) FROM totals", []).unwrap(), "1");
    }
}
