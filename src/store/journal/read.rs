//! Reads a session's lines, wherever compaction has got to.

use std::collections::BTreeMap;

use rusqlite::Row;

use super::encoding::{Run, StoredRun, each_run};
use crate::model::SessionId;
use crate::session::Entry;
use crate::store::db::Db;
use crate::store::error::Result;

/// Answers questions about sessions' lines.
///
/// The journal has no index, so this holds a copy of it, joined by session, and adds what is in
/// `runs` when asked. The two agree only within one snapshot or transaction: make the reader
/// inside it, or call [`Self::catch_up`] at the start of the next.
#[derive(Default)]
pub struct JournalReader {
    /// Nearly always one run for each session.
    pub(super) runs: BTreeMap<SessionId, Vec<Run>>,
    /// The id of the last row that was read.
    pub(super) last_row: i64,
    only: Option<SessionId>,
}

/// `None` if a column is damaged.
fn compacted_run(row: &Row) -> Option<Run> {
    Some(Run {
        first: row.get("first").ok()?,
        count: row.get("count").ok()?,
        entries: row.get("entries").ok()?,
    })
}

impl JournalReader {
    pub fn of_all(db: &Db) -> Result<Self> {
        let mut reader = Self::default();
        reader.read_on(db, usize::MAX)?;
        Ok(reader)
    }

    pub fn of_session(db: &Db, session: SessionId) -> Result<Self> {
        let mut reader = Self { only: Some(session), ..Self::default() };
        reader.read_on(db, usize::MAX)?;
        Ok(reader)
    }

    /// Adds the rows written since the last call, and forgets those that have been compacted.
    pub fn catch_up(&mut self, db: &Db) -> Result<()> {
        let is_still_there = "SELECT count(*) FROM journal WHERE id = ?";
        if !db.value::<bool>(is_still_there, [self.last_row])? {
            *self = Self { only: self.only, ..Self::default() };
        }
        self.read_on(db, usize::MAX).map(drop)
    }

    /// Reads about `most_bytes` more. Returns `true` if it reached the end.
    pub(super) fn read_on(&mut self, db: &Db, mut most_bytes: usize) -> Result<bool> {
        let sql = "SELECT id, CAST(runs AS BLOB) AS runs FROM journal WHERE id > ? ORDER BY id";
        let mut query = db.sqlite.prepare_cached(sql).map_err(|error| db.explain(error))?;
        let mut rows = query.query([self.last_row])?;
        while let Some(row) = rows.next().map_err(|error| db.explain(error))? {
            self.last_row = row.get("id")?;
            let bytes = row.get_ref("runs")?.as_blob().map_err(|cause| db.malformed(cause))?;
            let added = each_run(bytes, |run| {
                self.add(run);
                Ok(())
            });
            // Nobody can tell whose lines the row held, so no session can be trusted.
            added.map_err(|_| db.malformed("a row of its journal makes no sense"))?;
            most_bytes = most_bytes.saturating_sub(bytes.len());
            if most_bytes == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn add(&mut self, StoredRun { session, first, count, entries }: StoredRun) {
        if self.only.is_some_and(|only| only != session) {
            return;
        }
        let runs = self.runs.entry(session).or_default();
        match runs.last_mut() {
            Some(last) if last.first.checked_add(last.count) == Some(first) => {
                last.count = last.count.saturating_add(count);
                last.entries.extend_from_slice(entries);
            }
            Some(_) | None => runs.push(Run { first, count, entries: entries.to_vec() }),
        }
    }

    fn recent_runs(&self, session: SessionId) -> &[Run] {
        self.runs.get(&session).map_or(&[], Vec::as_slice)
    }

    /// All of a session's entries. The inner error says what is wrong with this session alone.
    pub fn entries(&self, db: &Db, session: SessionId) -> Result<Result<Vec<Entry>, String>> {
        let sql = "SELECT first, count, entries FROM runs WHERE session = ? ORDER BY first";
        let compacted = db.rows(sql, [session], |row| Ok(compacted_run(row)))?;
        Ok(match compacted.into_iter().collect::<Option<Vec<_>>>() {
            Some(compacted) => join(compacted.iter().chain(self.recent_runs(session))),
            None => Err("its lines are damaged".to_owned()),
        })
    }

    /// `None` if the session has no entry, or its last ones are damaged.
    pub fn last_entry(&self, db: &Db, session: SessionId) -> Result<Option<Entry>> {
        let last_of = |run: &Run| run.decode().ok()?.pop();
        if let Some(run) = self.recent_runs(session).last() {
            return Ok(last_of(run));
        }
        let sql = "SELECT first, count, entries FROM runs WHERE session = ?
                   ORDER BY first DESC LIMIT 1";
        let run = db.rows(sql, [session], |row| Ok(compacted_run(row)))?.pop().flatten();
        Ok(run.as_ref().and_then(last_of))
    }

    /// How many entries a session has.
    pub fn length(&self, db: &Db, session: SessionId) -> Result<u32> {
        if let Some(run) = self.recent_runs(session).last() {
            return Ok(run.last());
        }
        let sql = "SELECT CAST(ifnull(max(first + count - 1), 0) AS INTEGER)
                   FROM runs WHERE session = ?";
        Ok(u32::try_from(db.value::<i64>(sql, [session])?).unwrap_or(0))
    }
}

/// Takes each entry from the first run that has it.
fn join<'a>(runs: impl Iterator<Item = &'a Run>) -> Result<Vec<Entry>, String> {
    let mut entries = Vec::new();
    for run in runs {
        let next = entries.len() + 1;
        let Some(known) = next.checked_sub(run.first as usize) else {
            return Err(format!("its line {next} is missing"));
        };
        entries.extend(run.decode()?.into_iter().skip(known));
    }
    Ok(entries)
}
