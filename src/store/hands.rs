//! Raised hands, kept so that a restart does not lose the queue.

use std::collections::HashMap;

use jiff::Timestamp;
use rusqlite::params;

use super::db::{Db, time};
use super::error::Result;
use crate::model::{Hand, PlayerId};

impl Db {
    pub fn hands_raised_since(&self, earliest: Timestamp) -> Result<HashMap<PlayerId, Hand>> {
        let sql = "SELECT player, since_ms, question FROM hands WHERE since_ms >= ?";
        let rows = self.rows(sql, [earliest.as_millisecond()], |row| {
            let hand = Hand { since: time(row.get("since_ms")?)?, question: row.get("question")? };
            Ok((row.get("player")?, hand))
        });
        rows.map(HashMap::from_iter)
    }

    /// `None` lowers it.
    pub fn set_hand(&self, player: PlayerId, hand: Option<&Hand>) -> Result<()> {
        self.execute("DELETE FROM hands WHERE player = ?", [player])?;
        if let Some(Hand { since, question }) = hand {
            let sql = "INSERT INTO hands VALUES (?, ?, ?)";
            self.execute(sql, params![player, since.as_millisecond(), question])?;
        }
        Ok(())
    }
}
