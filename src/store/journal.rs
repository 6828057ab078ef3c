//! How lines are kept: appended to a journal for speed, then sorted by session for look-up.
//!
//! The unit of both is a *run*: consecutive entries of one session, encoded end to end with
//! `postcard`. Sorting only joins runs. It may be cut short or done twice without harm, because a
//! reader takes each entry from the first run that has it.

use std::collections::BTreeMap;

use rusqlite::params;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Db, Error, Result};
use crate::game::digest::Digest;
use crate::model::SessionId;
use crate::session::{Action, Entry};

#[derive(Clone, Debug, Default)]
pub struct Run {
    /// The number of the first entry, counted from 1.
    first: u32,
    count: u32,
    entries: Vec<u8>,
}

/// A run as it stands in a row of the journal.
#[derive(Serialize, Deserialize)]
struct StoredRun<'a> {
    session: SessionId,
    first: u32,
    count: u32,
    entries: &'a [u8],
}

#[derive(Serialize, Deserialize)]
struct StoredEntry<'a> {
    elapsed_ms: u64,
    digest: [u8; 4],
    is_stop: bool,
    /// The line, or the outcome of a stop.
    text: &'a str,
}

/// The journal's runs, joined by session.
#[derive(Default)]
pub struct Journal {
    /// Nearly always one for each.
    pub runs: BTreeMap<SessionId, SmallVec<[Run; 1]>>,
    /// The last row that was read.
    pub last_row: i64,
}

fn damaged(cause: impl ToString) -> Error {
    Error::Damaged(cause.to_string())
}

fn append(value: &impl Serialize, bytes: &mut Vec<u8>) -> Result<()> {
    postcard::to_io(value, bytes).map(drop).map_err(damaged)
}

/// Builds a row of the journal.
#[derive(Default)]
pub struct Row {
    pub bytes: Vec<u8>,
    entries: Vec<u8>,
}

impl Row {
    /// Adds a run: a session's entries, numbered from `first`.
    pub fn add<'a>(
        &mut self,
        session: SessionId,
        first: u32,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) -> Result<()> {
        let mut count = 0;
        self.entries.clear();
        for Entry { elapsed_ms, action, digest } in entries {
            let (is_stop, text) = match action {
                Action::Line(line) => (false, line.as_str()),
                Action::Stop(outcome) => (true, outcome.into()),
            };
            let (elapsed_ms, digest) = (*elapsed_ms, digest.0.to_le_bytes());
            append(&StoredEntry { elapsed_ms, digest, is_stop, text }, &mut self.entries)?;
            count += 1;
        }
        append(&StoredRun { session, first, count, entries: &self.entries }, &mut self.bytes)
    }
}

impl Run {
    /// Adds the entries that `entries` does not have yet.
    fn extend(&self, session: SessionId, entries: &mut Vec<Entry>) -> Result<()> {
        let mut bytes = &self.entries[..];
        for number in (self.first as usize..).take(self.count as usize) {
            let stored: StoredEntry;
            (stored, bytes) = postcard::take_from_bytes(bytes).map_err(damaged)?;
            let expected = entries.len() + 1;
            if number > expected {
                return Err(damaged(format!("session {session} lacks line {expected}")));
            }
            if number == expected {
                let action = match stored.is_stop {
                    true => Action::Stop(stored.text.parse().map_err(damaged)?),
                    false => Action::Line(stored.text.to_owned()),
                };
                let digest = Digest(u32::from_le_bytes(stored.digest));
                entries.push(Entry { elapsed_ms: stored.elapsed_ms, action, digest });
            }
        }
        Ok(())
    }
}

impl Journal {
    fn add(&mut self, stored: StoredRun) {
        let StoredRun { session, first, count, entries } = stored;
        let runs = self.runs.entry(session).or_default();
        match runs.last_mut() {
            Some(last) if last.first.checked_add(last.count) == Some(first) => {
                last.count = last.count.saturating_add(count);
                last.entries.extend_from_slice(entries);
            }
            _ => runs.push(Run { first, count, entries: entries.to_vec() }),
        }
    }
}

impl Db {
    /// Reads the journal, for one session or for all.
    pub(super) fn journal(&self, only: Option<SessionId>) -> Result<Journal> {
        let mut journal = Journal::default();
        self.read_journal(&mut journal, only, usize::MAX)?;
        Ok(journal)
    }

    /// Adds the rows written since `journal` was read.
    pub(super) fn catch_up(&self, journal: &mut Journal) -> Result<()> {
        let is_still_there = "SELECT count(*) FROM journal WHERE id = ?";
        if !self.value::<bool>(is_still_there, [journal.last_row])? {
            *journal = Journal::default();
        }
        self.read_journal(journal, None, usize::MAX).map(drop)
    }

    /// Reads on for about `most_bytes`. Returns `true` if it reached the end.
    pub(super) fn read_journal(
        &self,
        journal: &mut Journal,
        only: Option<SessionId>,
        mut most_bytes: usize,
    ) -> Result<bool> {
        let mut query =
            self.0.prepare_cached("SELECT id, runs FROM journal WHERE id > ? ORDER BY id")?;
        let mut rows = query.query([journal.last_row])?;
        while let Some(row) = rows.next()? {
            journal.last_row = row.get(0)?;
            let mut bytes = row.get_ref(1)?.as_blob().map_err(damaged)?;
            most_bytes = most_bytes.saturating_sub(bytes.len());
            while !bytes.is_empty() {
                let run: StoredRun;
                (run, bytes) = postcard::take_from_bytes(bytes).map_err(damaged)?;
                if only.is_none_or(|session| session == run.session) {
                    journal.add(run);
                }
            }
            if most_bytes == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn entries(&self, session: SessionId, journal: &Journal) -> Result<Vec<Entry>> {
        let sql = "SELECT first, count, entries FROM runs WHERE session = ? ORDER BY first";
        let sorted = self.rows(sql, [session], |row| {
            Ok(Run { first: row.get(0)?, count: row.get(1)?, entries: row.get(2)? })
        })?;
        let mut entries = Vec::new();
        for run in sorted.iter().chain(journal.runs.get(&session).into_iter().flatten()) {
            run.extend(session, &mut entries)?;
        }
        Ok(entries)
    }

    /// How many entries each of these sessions has.
    pub fn lengths(&self, sessions: impl Iterator<Item = SessionId>) -> Result<Vec<u32>> {
        self.snapshot(|| {
            let journal = self.journal(None)?;
            let length = |session| match journal.runs.get(&session).and_then(|runs| runs.last()) {
                Some(run) => Ok(run.first.saturating_add(run.count).saturating_sub(1)),
                None => self.value(
                    "SELECT ifnull(max(first + count - 1), 0) FROM runs WHERE session = ?",
                    [session],
                ),
            };
            sessions.map(length).collect()
        })
    }

    /// Files up to `most` sessions' runs or, once all are filed, deletes some of the rows that they
    /// came from. Returns `true` when none of those is left.
    pub(super) fn sort_some(&self, journal: &mut Journal, most: usize) -> Result<bool> {
        // A subcommand may have removed the session, or filed a longer run, in the meantime.
        let sql = "INSERT INTO runs SELECT id, ?2, ?3, ?4 FROM sessions WHERE id = ?1
                   ON CONFLICT DO UPDATE SET count = ?3, entries = ?4 WHERE count < ?3";
        for (session, runs) in std::iter::from_fn(|| journal.runs.pop_first()).take(most) {
            for run in runs {
                self.execute(sql, params![session, run.first, run.count, run.entries])?;
            }
        }
        if !journal.runs.is_empty() {
            return Ok(false);
        }
        let sql = "DELETE FROM journal
                   WHERE id IN (SELECT id FROM journal WHERE id <= ? ORDER BY id LIMIT ?)";
        let most_rows = i64::try_from(most.saturating_mul(4)).unwrap_or(i64::MAX);
        Ok((self.execute(sql, [journal.last_row, most_rows])? as i64) < most_rows)
    }

    /// Empties the journal. Call it in a transaction.
    pub(super) fn sort_all(&self) -> Result<()> {
        self.sort_some(&mut self.journal(None)?, usize::MAX).map(drop)
    }
}
