//! How the lines that players type are kept.
//!
//! The obvious way is a table with a row for each line, and an index by session. But then a commit
//! for 200 players would change 200 places in the index, and write a page of the file for each. So a
//! commit appends just one row to the table `journal`, with everybody's new lines and no index.
//!
//! That is quick to write and slow to search, so the journal is kept short. *Compaction* moves its
//! lines to the table `runs`, which is indexed by session, while no player is waiting for them. It
//! may be cut short or done twice without harm, because a reader takes each line from the first
//! place that has it.

use std::collections::BTreeMap;
use std::mem;

use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use super::db::Db;
use super::error::Result;
use crate::game::digest::Digest;
use crate::model::SessionId;
use crate::session::{Action, Entry};

/// The journal is compacted at this size. A look-up reads all of it, in a few milliseconds. Doing
/// it sooner would, with 10,000 players, give nearly every line a row of its own in `runs`.
const COMPACT_AT_BYTES: usize = 1 << 20;
/// When nobody is playing, it is compacted at this size already.
const IDLE_COMPACT_AT_BYTES: usize = 32 * 1024;
/// What reading one more row costs, in the same terms.
const ROW_OVERHEAD_BYTES: usize = 32;
/// The next commit waits for a step of compaction, so a step takes about this many sessions.
const SESSIONS_A_STEP: usize = 64;

/// Consecutive entries of one session. A row of `journal` holds many runs, and one of `runs` holds one.
///
/// Runs and entries are stored in `postcard`'s encoding, which puts the fields end to end without
/// their names. So these two structs *are* the stored format, and their fields must never change.
#[derive(Serialize, Deserialize)]
pub struct Run {
    pub session: SessionId,
    /// The number of the first entry, counted from 1.
    first: u32,
    count: u32,
    /// Each a [`StoredEntry`]. Two runs are joined just by putting their bytes together.
    entries: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct StoredEntry<'a> {
    elapsed_ms: u64,
    digest: [u8; 4],
    is_stop: bool,
    /// The line, or the outcome of a stop.
    text: &'a str,
}

impl Run {
    pub fn encode<'a>(
        session: SessionId,
        first: u32,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) -> Result<Self> {
        let mut run = Self { session, first, count: 0, entries: Vec::new() };
        for entry in entries {
            let (is_stop, text) = match &entry.action {
                Action::Line(line) => (false, line.as_str()),
                Action::Stop(outcome) => (true, outcome.into()),
            };
            let digest = entry.digest.0.to_le_bytes();
            let stored = StoredEntry { elapsed_ms: entry.elapsed_ms, digest, is_stop, text };
            postcard::to_io(&stored, &mut run.entries)?;
            run.count += 1;
        }
        Ok(run)
    }

    /// From a row of `runs`. `None` if a column is damaged.
    fn read(row: &Row) -> Option<Self> {
        Some(Self {
            session: row.get("session").ok()?,
            first: row.get("first").ok()?,
            count: row.get("count").ok()?,
            entries: row.get("entries").ok()?,
        })
    }

    /// The number of the last entry.
    fn last(&self) -> u32 {
        self.first.saturating_add(self.count).saturating_sub(1)
    }

    /// An error says which line makes no sense.
    fn decode(&self) -> Result<Vec<Entry>, String> {
        let mut entries = Vec::new();
        let mut bytes = &self.entries[..];
        for number in self.first..=self.last() {
            let damaged = || format!("its line {number} is damaged");
            let (stored, rest): (StoredEntry, _) =
                postcard::take_from_bytes(bytes).map_err(|_| damaged())?;
            let action = if stored.is_stop {
                Action::Stop(stored.text.parse().map_err(|_| damaged())?)
            } else {
                Action::Line(stored.text.to_owned())
            };
            let digest = Digest(u32::from_le_bytes(stored.digest));
            entries.push(Entry { elapsed_ms: stored.elapsed_ms, action, digest });
            bytes = rest;
        }
        if bytes.is_empty() {
            Ok(entries)
        } else {
            Err(format!("what follows its line {} is damaged", self.last()))
        }
    }
}

/// Appends to the journal, and keeps it short. The server's writer owns the only one.
pub struct JournalWriter {
    /// Chosen here because SQLite would reuse a row's id once the journal is empty.
    next_row: i64,
    /// Appended since the last compaction started.
    new_bytes: usize,
    /// Appended since its last step.
    new_runs: usize,
    /// What a compaction that is under way has yet to write.
    compaction: Option<JournalReader>,
}

impl JournalWriter {
    pub fn open(db: &Db) -> Result<Self> {
        let last_row: i64 = db.value("SELECT ifnull(max(id), 0) FROM journal", [])?;
        Ok(Self {
            // Counting on from the clock keeps ids rising across restarts, which readers rely on.
            next_row: last_row.saturating_add(1).max(jiff::Timestamp::now().as_microsecond()),
            // If the last server was killed, the first commits compact what it left.
            new_bytes: if last_row > 0 { COMPACT_AT_BYTES } else { 0 },
            new_runs: 0,
            compaction: None,
        })
    }

    /// Stores the runs as one row. This is where a move reaches SQLite.
    pub fn append(&mut self, db: &Db, runs: &[Run]) -> Result<()> {
        if runs.is_empty() {
            return Ok(());
        }
        let mut bytes = Vec::new();
        for run in runs {
            postcard::to_io(run, &mut bytes)?;
        }
        db.execute("INSERT INTO journal VALUES (?, ?)", params![self.next_row, bytes])?;
        self.next_row += 1;
        self.new_bytes += bytes.len() + ROW_OVERHEAD_BYTES;
        self.new_runs += runs.len();
        Ok(())
    }

    /// Takes one step of compaction, if it is due. Call it after each commit.
    pub fn compact_a_little(&mut self, db: &Db) -> Result<()> {
        // A step takes more than the commit added, so that the journal cannot outgrow it.
        let most_sessions = SESSIONS_A_STEP + mem::take(&mut self.new_runs);
        if self.compaction.is_none() && self.new_bytes >= COMPACT_AT_BYTES {
            self.new_bytes = 0;
            self.compaction = Some(JournalReader::of_all(db)?);
        }
        // If a step fails, the compaction is dropped. The journal still has every line.
        if let Some(mut rest) = self.compaction.take()
            && !db.transaction(|| rest.compact(db, most_sessions))?
        {
            self.compaction = Some(rest);
        }
        Ok(())
    }

    /// Does a whole compaction at once, for when nobody is playing.
    pub fn compact_while_idle(&mut self, db: &Db) -> Result<()> {
        if self.compaction.take().is_none() && self.new_bytes < IDLE_COMPACT_AT_BYTES {
            return Ok(());
        }
        self.new_bytes = 0;
        db.transaction(|| compact_all(db))
    }
}

/// Empties the journal. Call it in a transaction.
pub fn compact_all(db: &Db) -> Result<()> {
    JournalReader::of_all(db)?.compact(db, usize::MAX).map(drop)
}

/// Answers questions about sessions' lines.
///
/// The journal has no index, so this holds a copy of it, joined by session, and adds what is in
/// `runs` when asked. The two agree only within one snapshot or transaction: make the reader
/// inside it, or call [`Self::catch_up`] at the start of the next.
#[derive(Default)]
pub struct JournalReader {
    /// Nearly always one run for each session.
    runs: BTreeMap<SessionId, Vec<Run>>,
    /// The id of the last row that was read.
    last_row: i64,
    only: Option<SessionId>,
}

impl JournalReader {
    pub fn of_all(db: &Db) -> Result<Self> {
        let mut reader = Self::default();
        reader.read_on(db)?;
        Ok(reader)
    }

    pub fn of_session(db: &Db, session: SessionId) -> Result<Self> {
        let mut reader = Self { only: Some(session), ..Self::default() };
        reader.read_on(db)?;
        Ok(reader)
    }

    /// Adds the rows written since the last call, and forgets those that have been compacted.
    pub fn catch_up(&mut self, db: &Db) -> Result<()> {
        let is_still_there = "SELECT count(*) FROM journal WHERE id = ?";
        if !db.value::<bool>(is_still_there, [self.last_row])? {
            *self = Self { only: self.only, ..Self::default() };
        }
        self.read_on(db)
    }

    fn read_on(&mut self, db: &Db) -> Result<()> {
        let sql = "SELECT id, CAST(runs AS BLOB) AS runs FROM journal WHERE id > ? ORDER BY id";
        let rows: Vec<(i64, Vec<u8>)> =
            db.rows(sql, [self.last_row], |row| Ok((row.get("id")?, row.get("runs")?)))?;
        for (id, bytes) in rows {
            self.last_row = id;
            let mut rest = &bytes[..];
            while !rest.is_empty() {
                // Nobody can tell whose lines a damaged row held, so no session can be trusted.
                let (run, after) = postcard::take_from_bytes(rest)
                    .map_err(|_| db.malformed("a row of its journal makes no sense"))?;
                self.add(run);
                rest = after;
            }
        }
        Ok(())
    }

    fn add(&mut self, run: Run) {
        if self.only.is_some_and(|only| only != run.session) {
            return;
        }
        let runs = self.runs.entry(run.session).or_default();
        match runs.last_mut() {
            Some(last) if last.first.checked_add(last.count) == Some(run.first) => {
                last.count = last.count.saturating_add(run.count);
                last.entries.extend(run.entries);
            }
            Some(_) | None => runs.push(run),
        }
    }

    /// Writes some sessions' runs to `runs`. Once all are written, it deletes the rows that they
    /// came from, and returns `true`. Call it in a transaction.
    fn compact(&mut self, db: &Db, most_sessions: usize) -> Result<bool> {
        // A subcommand may have removed the session, or written a longer run, in the meantime.
        let sql = "INSERT INTO runs SELECT id, ?2, ?3, ?4 FROM sessions WHERE id = ?1
                   ON CONFLICT DO UPDATE SET count = ?3, entries = ?4 WHERE count < ?3";
        for (session, runs) in std::iter::from_fn(|| self.runs.pop_first()).take(most_sessions) {
            for run in runs {
                db.execute(sql, params![session, run.first, run.count, run.entries])?;
            }
        }
        if self.runs.is_empty() {
            db.execute("DELETE FROM journal WHERE id <= ?", [self.last_row])?;
        }
        Ok(self.runs.is_empty())
    }

    fn recent_runs(&self, session: SessionId) -> &[Run] {
        self.runs.get(&session).map_or(&[], Vec::as_slice)
    }

    /// All of a session's entries. The inner error says what is wrong with this session alone.
    pub fn entries(&self, db: &Db, session: SessionId) -> Result<Result<Vec<Entry>, String>> {
        let sql = "SELECT * FROM runs WHERE session = ? ORDER BY first";
        let compacted = db.rows(sql, [session], |row| Ok(Run::read(row)))?;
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
        let sql = "SELECT * FROM runs WHERE session = ?
                   ORDER BY first DESC LIMIT 1";
        let run = db.rows(sql, [session], |row| Ok(Run::read(row)))?.pop().flatten();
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
