//! Adding sessions, and changing their rows.

use jiff::Timestamp;
use rusqlite::params;

use super::db::{Db, unreadable};
use super::error::Result;
use super::session_row::NewSession;
use crate::game::setup::Setup;
use crate::model::{GuestId, PlayerId, RaceId, SessionId};
use crate::session::Standing;

impl Db {
    pub fn add_session(&self, new: &NewSession) -> Result<SessionId> {
        let Setup { game, seed, options, rules } = new.setup;
        self.execute(
            "INSERT INTO sessions (player, guest, game, seed, options, rules, digest, started_ms,
                                   touched_ms, lab, exercise, race)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8, ?9, ?10, ?11)",
            params![
                new.owner.player(),
                new.owner.guest(),
                <&str>::from(game),
                seed.cast_signed(),
                serde_json::to_string(&options).map_err(unreadable)?,
                rules,
                new.digest.0,
                new.started.as_millisecond(),
                new.attempt.as_ref().map(|attempt| &attempt.lab),
                new.attempt.as_ref().map(|attempt| &attempt.exercise),
                new.race,
            ],
        )?;
        let id = SessionId(self.sqlite.last_insert_rowid());
        self.set_standing(id, &new.standing, new.started)?;
        Ok(id)
    }

    pub(super) fn set_standing(
        &self,
        id: SessionId,
        standing: &Standing,
        now: Timestamp,
    ) -> Result<()> {
        let Standing { outcome, turns, needless_risks, ranked, share } = *standing;
        let outcome = outcome.map(<&str>::from);
        self.execute(
            "UPDATE sessions SET outcome = ?, turns = ?, risks = ?, ranked = ?, share = ?,
                                 touched_ms = ? WHERE id = ?",
            params![outcome, turns, needless_risks, ranked, share, now.as_millisecond(), id],
        )
        .map(drop)
    }

    pub fn touch(&self, id: SessionId, now: Timestamp) -> Result<()> {
        let sql = "UPDATE sessions SET touched_ms = ? WHERE id = ?";
        self.execute(sql, params![now.as_millisecond(), id]).map(drop)
    }

    /// Hands a guest's sessions to the player that they have become.
    pub fn adopt(&self, guest: GuestId, player: PlayerId) -> Result<()> {
        let sql = "UPDATE sessions SET player = ?, guest = NULL WHERE guest = ?";
        self.execute(sql, params![player, guest]).map(drop)
    }

    /// The highest guest number and race number in use, so that a server can count on from them.
    pub fn highest_numbers(&self) -> Result<(GuestId, RaceId)> {
        let highest = |column| {
            let sql =
                format!("SELECT ifnull(max({column}), 0) FROM sessions WHERE {column} NOT NULL");
            self.value(&sql, [])
        };
        Ok((GuestId(highest("guest")?), RaceId(highest("race")?)))
    }

    pub fn session_count(&self) -> Result<i64> {
        self.value("SELECT count(*) FROM sessions", [])
    }
}
