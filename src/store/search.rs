//! Finding sessions.

use jiff::Timestamp;
use rusqlite::{ToSql, params_from_iter};

use super::db::Db;
use super::error::{Error, Result, Unreadable};
use super::session_row::SessionRow;
use crate::game::{Game, Outcome};
use crate::model::{Owner, SessionId};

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
}
