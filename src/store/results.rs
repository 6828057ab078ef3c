//! Sums over many sessions: the leaderboard and a lab's progress.

use serde::Serialize;

use super::{Db, PlayerId, Result};

#[derive(Clone, Debug, PartialEq, Serialize)]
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
    pub attempts: u32,
    pub has_finished: bool,
    pub best_share: f64,
}

impl Db {
    /// Every named player with a ranked result, best first.
    pub fn leaders(&self) -> Result<Vec<Leader>> {
        let sql = "
            SELECT handle, clean_wins, wins, played, average_turns FROM (
                SELECT player, sum(outcome = 'won' AND risks = 0) AS clean_wins,
                       sum(outcome = 'won') AS wins, count(*) AS played,
                       avg(turns) FILTER (WHERE outcome = 'won') AS average_turns
                FROM sessions INDEXED BY results
                WHERE ranked AND player IS NOT NULL AND outcome IS NOT NULL GROUP BY player
            ) JOIN players ON players.id = player
            ORDER BY clean_wins DESC, wins DESC, average_turns, handle";
        self.rows(sql, [], |row| {
            let (player, clean_wins, wins, played, average_turns) = row.try_into()?;
            Ok(Leader { player, clean_wins, wins, played, average_turns })
        })
    }

    /// The students' progress in a lab. Staff who try an exercise are left out.
    pub fn progress(&self, lab: &str) -> Result<Vec<Progress>> {
        let sql = "
            SELECT player, exercise, count(*), count(outcome) > 0, ifnull(max(share), 0.0)
            FROM sessions JOIN players ON players.id = player
            WHERE lab = ? AND role = 'student' GROUP BY player, exercise";
        self.rows(sql, [lab], |row| {
            let (player, exercise, attempts, has_finished, best_share) = row.try_into()?;
            Ok(Progress { player, exercise, attempts, has_finished, best_share })
        })
    }

    /// Each lab's id, with its number of attempts.
    pub fn attempts_by_lab(&self) -> Result<Vec<(String, u32)>> {
        let sql = "SELECT lab, count(*) FROM sessions WHERE lab NOT NULL GROUP BY lab";
        self.rows(sql, [], |row| row.try_into())
    }
}
