//! Sessions: adding them, finding them and reading them back whole.

use jiff::Timestamp;
use rusqlite::{ToSql, params, params_from_iter};

use super::journal::Journal;
use super::{Db, Error, NewSession, Result, SessionRow, unreadable};
use crate::game::setup::Setup;
use crate::game::{Game, Outcome};
use crate::model::{GuestId, Owner, PlayerId, RaceId, SessionId};
use crate::session::{Recording, Standing};

/// How many sessions a bulk read takes from one snapshot. A long one would make the WAL grow.
const PAGE: u32 = 256;

/// Which sessions to find. The default finds all, oldest first.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub id: Option<SessionId>,
    pub owner: Option<Owner>,
    pub game: Option<Game>,
    pub outcome: Option<Outcome>,
    pub is_finished: Option<bool>,
    pub since: Option<Timestamp>,
    pub lab: Option<String>,
    pub only_races: bool,
    pub after: Option<SessionId>,
    pub before: Option<SessionId>,
    pub newest_first: bool,
    pub limit: Option<u32>,
}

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
        let id = SessionId(self.0.last_insert_rowid());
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

    pub fn sessions(&self, filter: &Filter) -> Result<Vec<SessionRow>> {
        fn given<'a>(value: Option<impl ToSql + 'a>) -> Option<Box<dyn ToSql + 'a>> {
            value.map(|value| Box::new(value) as _)
        }
        // Only the conditions in use go into the query, so that SQLite can pick an index.
        let (conditions, values): (Vec<&str>, Vec<_>) = [
            ("s.id = ?", given(filter.id)),
            ("player = ?", given(filter.owner.and_then(Owner::player))),
            ("guest = ?", given(filter.owner.and_then(Owner::guest))),
            ("game = ?", given(filter.game.map(<&str>::from))),
            ("outcome = ?", given(filter.outcome.map(<&str>::from))),
            ("(outcome NOT NULL) = ?", given(filter.is_finished)),
            ("started_ms >= ?", given(filter.since.map(Timestamp::as_millisecond))),
            ("lab = ?", given(filter.lab.as_ref())),
            ("race > ?", given(filter.only_races.then_some(0))),
            ("s.id > ?", given(filter.after.or(Some(SessionId(0))))),
            ("s.id < ?", given(filter.before)),
        ]
        .into_iter()
        .filter_map(|(condition, value)| Some((condition, value?)))
        .unzip();
        let sql = format!(
            "{} WHERE {} ORDER BY s.id {} LIMIT {}",
            SessionRow::SELECT,
            conditions.join(" AND "),
            if filter.newest_first { "DESC" } else { "ASC" },
            filter.limit.map_or(-1, i64::from)
        );
        self.rows(&sql, params_from_iter(values), SessionRow::read)
    }

    pub fn session(&self, id: SessionId) -> Result<Option<SessionRow>> {
        Ok(self.sessions(&Filter { id: Some(id), ..Filter::default() })?.pop())
    }

    pub fn session_count(&self) -> Result<i64> {
        self.value("SELECT count(*) FROM sessions", [])
    }

    pub fn recording(&self, id: SessionId) -> Result<Option<(SessionRow, Recording)>> {
        self.snapshot(|| {
            let Some(row) = self.session(id)? else { return Ok(None) };
            let recording = self.record(&row, &self.journal(Some(id))?)?;
            Ok(Some((row, recording)))
        })
    }

    /// Visits the sessions found, oldest first. One that is damaged does not hide the others.
    pub fn each_recording(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(SessionRow, Result<Recording>),
    ) -> Result<()> {
        let mut page = Filter { limit: Some(PAGE), newest_first: false, ..filter.clone() };
        let mut journal = Journal::default();
        loop {
            page.after = self.snapshot(|| {
                self.catch_up(&mut journal)?;
                let rows = self.sessions(&page)?;
                let last = rows.last().map(|row| row.id);
                for row in rows {
                    let recording = self.record(&row, &journal);
                    visit(row, recording);
                }
                Ok(last)
            })?;
            if page.after.is_none() {
                return Ok(());
            }
        }
    }

    fn record(&self, row: &SessionRow, journal: &Journal) -> Result<Recording> {
        let unusable = |why| Error::Damaged(format!("session {} cannot be read: {why}", row.id));
        row.setup.check().map_err(unusable)?;
        Ok(Recording {
            id: row.id,
            player: row.player.clone(),
            setup: row.setup,
            started: row.started,
            start_digest: row.digest,
            entries: self.entries(row.id, journal)?,
            outcome: row.standing.outcome,
        })
    }
}
