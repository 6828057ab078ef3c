//! What staff change about a lab while it runs.

use std::collections::HashMap;

use jiff::Timestamp;
use rusqlite::params;

use super::{Db, Result, time};
use crate::model::{PlayerId, Window};

/// One student's extra time: `minutes` past the closing time, and at least until `until`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extension {
    pub minutes: u32,
    pub until: Timestamp,
}

impl Db {
    /// By exercise.
    pub fn windows(&self, lab: &str) -> Result<HashMap<String, Window>> {
        let sql = "SELECT exercise, opens_ms, closes_ms FROM windows WHERE lab = ?";
        let rows = self.rows(sql, [lab], |row| {
            let side = |column| row.get::<_, Option<i64>>(column)?.map(time).transpose();
            Ok((row.get(0)?, Window { opens: side(1)?, closes: side(2)? }))
        });
        rows.map(HashMap::from_iter)
    }

    pub fn set_window(&self, lab: &str, exercise: &str, window: Window) -> Result<()> {
        let [opens, closes] =
            [window.opens, window.closes].map(|side| side.map(Timestamp::as_millisecond));
        let sql = "INSERT OR REPLACE INTO windows VALUES (?, ?, ?, ?)";
        self.execute(sql, params![lab, exercise, opens, closes]).map(drop)
    }

    /// By exercise and player.
    pub fn extensions(&self, lab: &str) -> Result<HashMap<(String, PlayerId), Extension>> {
        let sql = "SELECT exercise, player, minutes, until_ms FROM extensions WHERE lab = ?";
        let rows = self.rows(sql, [lab], |row| {
            let (exercise, player, minutes, until) = row.try_into()?;
            Ok(((exercise, player), Extension { minutes, until: time(until)? }))
        });
        rows.map(HashMap::from_iter)
    }

    pub fn set_extension(
        &self,
        lab: &str,
        exercise: &str,
        player: PlayerId,
        Extension { minutes, until }: Extension,
    ) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO extensions VALUES (?, ?, ?, ?, ?)";
        self.execute(sql, params![lab, exercise, player, minutes, until.as_millisecond()]).map(drop)
    }
}
