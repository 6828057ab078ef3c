//! Stored sessions: adding them, finding them and reading them back.

use std::str::FromStr;

use jiff::Timestamp;
use rusqlite::types::FromSql;
use rusqlite::{Row, ToSql, params, params_from_iter};

use super::db::{Db, unreadable};
use super::error::{Error, Result, Unreadable};
use super::journal::JournalReader;
use crate::exercise::Attempt;
use crate::game::digest::Digest;
use crate::game::setup::Setup;
use crate::game::{Game, Outcome};
use crate::model::{GuestId, Owner, PlayerId, RaceId, SessionId};
use crate::session::{Recording, Standing};
use crate::text::{counted, quoted};

/// How many sessions a bulk read takes from one snapshot. A long one would make the WAL grow.
pub const PAGE: u32 = 256;

/// A session that is about to be stored.
#[derive(Clone)]
pub struct NewSession {
    pub owner: Owner,
    pub setup: Setup,
    pub digest: Digest,
    pub started: Timestamp,
    pub attempt: Option<Attempt>,
    pub race: Option<RaceId>,
    pub standing: Standing,
}

/// A stored session, without its lines.
#[derive(Clone, Debug)]
pub struct SessionRow {
    pub id: SessionId,
    pub owner: Owner,
    /// The owner's handle.
    pub player: String,
    /// The owner's real name, if they are on the class list.
    pub name: String,
    pub setup: Setup,
    pub digest: Digest,
    pub started: Timestamp,
    /// When it last started, resumed or changed its result.
    pub touched: Timestamp,
    pub attempt: Option<Attempt>,
    pub race: Option<RaceId>,
    pub standing: Standing,
}

impl SessionRow {
    const SELECT: &str = "
        SELECT s.id AS id, player, guest, handle, name, game, seed, options, rules, digest,
               started_ms, touched_ms, lab, exercise, race, outcome, turns, risks, ranked, share
        FROM sessions s LEFT JOIN players ON players.id = player";

    fn read(id: SessionId, row: &Row) -> Result<Self, Unreadable> {
        let owner = owner(row).map_err(|cause| Unreadable { id, owner: None, cause })?;
        Self::read_rest(id, owner, row).map_err(|cause| Unreadable {
            id,
            owner: Some(owner),
            cause,
        })
    }

    fn read_rest(id: SessionId, owner: Owner, row: &Row) -> Result<Self, String> {
        let text = |name| column::<Option<String>>(row, name);
        let attempt = text("lab")?.zip(text("exercise")?);
        let setup = setup(row)?;
        Ok(Self {
            id,
            owner,
            player: match owner {
                Owner::Guest(guest) => guest.handle(),
                Owner::Player(_) => text("handle")?.ok_or("its player is not stored")?,
            },
            name: text("name")?.unwrap_or_default(),
            setup,
            digest: Digest(column(row, "digest")?),
            started: time(row, "started_ms")?,
            touched: time(row, "touched_ms")?,
            attempt: attempt.map(|(lab, exercise)| Attempt { lab, exercise, game: setup.game }),
            race: column(row, "race")?,
            standing: Standing {
                outcome: text("outcome")?.map(|word| known("outcome", &word)).transpose()?,
                turns: column(row, "turns")?,
                needless_risks: column(row, "risks")?,
                ranked: column(row, "ranked")?,
                share: column(row, "share")?,
            },
        })
    }

    /// Compares the stored result with the one that running the session again has given.
    pub fn check_result(&self, replayed: &Standing) -> Result<(), String> {
        let describe = |standing: &Standing| {
            let mut parts = vec![match standing.share {
                Some(share) => format!("a score of {}%", share * 100.0),
                None => "no score".to_owned(),
            }];
            // The rest is stored only when the session ends.
            if self.standing.outcome.is_some() {
                parts.push(counted(standing.needless_risks, "needless risk"));
                parts.push(counted(standing.turns, "turn"));
                parts.push(if standing.ranked { "a rank" } else { "no rank" }.to_owned());
            }
            parts
        };
        let mut pairs = describe(&self.standing).into_iter().zip(describe(replayed));
        match pairs.find(|(stored, replayed)| stored != replayed) {
            Some((stored, replayed)) => Err(format!(
                "session {} differs in its result: it is stored with {stored}, and replays with \
                 {replayed}",
                self.id
            )),
            None => Ok(()),
        }
    }
}

fn column<T: FromSql>(row: &Row, name: &str) -> Result<T, String> {
    row.get(name).map_err(|_| format!("its column '{name}' is damaged"))
}

fn known<T: FromStr>(what: &str, word: &str) -> Result<T, String> {
    word.parse()
        .map_err(|_| format!("its {what} {} is not one that this wumpd knows", quoted(word)))
}

fn time(row: &Row, name: &str) -> Result<Timestamp, String> {
    Timestamp::from_millisecond(column(row, name)?)
        .map_err(|_| format!("its column '{name}' is not a time"))
}

fn owner(row: &Row) -> Result<Owner, String> {
    match column(row, "player")? {
        Some(player) => Ok(Owner::Player(player)),
        None => Ok(Owner::Guest(column::<GuestId>(row, "guest")?)),
    }
}

fn setup(row: &Row) -> Result<Setup, String> {
    let setup = Setup {
        game: known("game", &column::<String>(row, "game")?)?,
        seed: column::<i64>(row, "seed")?.cast_unsigned(),
        options: serde_json::from_str(&column::<String>(row, "options")?)
            .map_err(|cause| format!("its options make no sense ({cause})"))?,
        rules: column(row, "rules")?,
    };
    setup.check()?;
    Ok(setup)
}

/// Which sessions to find. The default finds all, oldest first.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub id: Option<SessionId>,
    pub owner: Option<Owner>,
    pub game: Option<Game>,
    pub outcome: Option<Outcome>,
    pub is_finished: Option<bool>,
    pub since: Option<Timestamp>,
    /// Attempts in a lab with one of these ids. An empty list rules nothing out.
    pub labs: Vec<String>,
    /// Attempts at the exercise of this name.
    pub exercise: Option<String>,
    pub only_races: bool,
    pub after: Option<SessionId>,
    pub before: Option<SessionId>,
    pub newest_first: bool,
    /// Unreadable sessions do not count towards it.
    pub limit: Option<u32>,
}

#[derive(Default)]
pub struct SearchResults {
    pub rows: Vec<SessionRow>,
    pub unreadable: Vec<Unreadable>,
}

impl Filter {
    /// Only the conditions in use go into the query, so that SQLite can pick an index.
    fn conditions(&self) -> (Vec<&str>, Vec<Box<dyn ToSql + '_>>) {
        fn given<'a>(value: Option<impl ToSql + 'a>) -> Option<Box<dyn ToSql + 'a>> {
            value.map(|value| Box::new(value) as _)
        }
        let (one_lab, several_labs) = match &self.labs[..] {
            [] => (None, None),
            [id] => (Some(id), None),
            ids => (None, Some(serde_json::json!(ids).to_string())),
        };
        [
            ("s.id = ?", given(self.id)),
            ("player = ?", given(self.owner.and_then(Owner::player))),
            ("guest = ?", given(self.owner.and_then(Owner::guest))),
            ("game = ?", given(self.game.map(<&str>::from))),
            ("outcome = ?", given(self.outcome.map(<&str>::from))),
            ("(outcome NOT NULL) = ?", given(self.is_finished)),
            ("started_ms >= ?", given(self.since.map(Timestamp::as_millisecond))),
            ("lab = ?", given(one_lab)),
            ("lab IN (SELECT value FROM json_each(?))", given(several_labs)),
            ("exercise = ?", given(self.exercise.as_ref())),
            ("race > ?", given(self.only_races.then_some(0))),
            ("s.id > ?", given(self.after.or(Some(SessionId(0))))),
            ("s.id < ?", given(self.before)),
        ]
        .into_iter()
        .filter_map(|(condition, value)| Some((condition, value?)))
        .unzip()
    }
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

    pub(super) fn has_session(&self, id: SessionId) -> Result<bool> {
        self.value("SELECT count(*) FROM sessions WHERE id = ?", [id])
    }

    /// The highest id that was ever given out, even if its session has been removed.
    pub(super) fn last_session_id(&self) -> Result<i64> {
        self.value("SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = 'sessions'", [])
    }

    pub(super) fn set_last_session_id(&self, id: i64) -> Result<()> {
        self.execute("DELETE FROM sqlite_sequence WHERE name = 'sessions'", [])?;
        self.execute("INSERT INTO sqlite_sequence VALUES ('sessions', ?)", [id]).map(drop)
    }

    pub fn search(&self, filter: &Filter) -> Result<SearchResults> {
        let (conditions, values) = filter.conditions();
        let sql = format!(
            "{} WHERE {} ORDER BY s.id {}",
            SessionRow::SELECT,
            conditions.join(" AND "),
            if filter.newest_first { "DESC" } else { "ASC" },
        );
        self.query(&sql, |query| {
            let mut rows = query.query(params_from_iter(values))?;
            let mut found = SearchResults::default();
            while filter.limit.is_none_or(|limit| found.rows.len() < limit as usize)
                && let Some(row) = rows.next()?
            {
                match SessionRow::read(row.get("id")?, row) {
                    Ok(session) => found.rows.push(session),
                    Err(unreadable) => found.unreadable.push(unreadable),
                }
            }
            Ok(found)
        })
    }

    /// Like [`Self::search`], for a server: an unreadable session is named in the log.
    pub fn sessions(&self, filter: &Filter) -> Result<Vec<SessionRow>> {
        let SearchResults { rows, unreadable } = self.search(filter)?;
        if let Some(Unreadable { id, cause, .. }) = unreadable.first() {
            let count = unreadable.len();
            tracing::warn!(session = id.0, cause, count, "left unreadable sessions out of a list");
        }
        Ok(rows)
    }

    pub fn session(&self, id: SessionId) -> Result<Option<SessionRow>> {
        let mut found = self.search(&Filter { id: Some(id), ..Filter::default() })?;
        match found.unreadable.pop() {
            Some(unreadable) => Err(Error::Unreadable(unreadable)),
            None => Ok(found.rows.pop()),
        }
    }

    pub fn recording(&self, id: SessionId) -> Result<Option<(SessionRow, Recording)>> {
        self.snapshot(|| {
            let Some(row) = self.session(id)? else { return Ok(None) };
            let recording = self.record(&row, &JournalReader::of_session(self, id)?)?;
            Ok(Some((row, recording)))
        })
    }

    /// Visits the sessions found, oldest first. One whose lines cannot be read is visited with the
    /// error. Those whose very row cannot be read are not visited, but returned.
    pub fn each_recording(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(SessionRow, Result<Recording>),
    ) -> Result<Vec<Unreadable>> {
        let mut page = Filter { limit: Some(PAGE), newest_first: false, ..filter.clone() };
        let mut journal = JournalReader::default();
        let mut unreadable = Vec::new();
        loop {
            let is_full = self.snapshot(|| {
                journal.catch_up(self)?;
                let found = self.search(&page)?;
                let is_full = found.rows.len() == PAGE as usize;
                unreadable.extend(found.unreadable);
                for row in found.rows {
                    page.after = Some(row.id);
                    let recording = self.record(&row, &journal);
                    visit(row, recording);
                }
                Ok(is_full)
            })?;
            if !is_full {
                return Ok(unreadable);
            }
        }
    }

    /// How many entries each of these sessions has.
    pub fn lengths(&self, sessions: impl Iterator<Item = SessionId>) -> Result<Vec<u32>> {
        self.snapshot(|| {
            let journal = JournalReader::of_all(self)?;
            sessions.map(|session| journal.length(self, session)).collect()
        })
    }

    fn record(&self, row: &SessionRow, journal: &JournalReader) -> Result<Recording> {
        let entries = journal.entries(self, row.id)?.map_err(|cause| {
            Error::Unreadable(Unreadable { id: row.id, owner: Some(row.owner), cause })
        })?;
        Ok(Recording {
            id: row.id,
            player: row.player.clone(),
            setup: row.setup,
            started: row.started,
            start_digest: row.digest,
            entries,
            outcome: row.standing.outcome,
        })
    }
}
