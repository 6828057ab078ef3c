//! Appends to the journal, and keeps it short.

use rusqlite::params;
use rustc_hash::FxHashSet;

use super::compaction::Compaction;
use super::encoding::{JournalRow, each_run};
use crate::model::SessionId;
use crate::store::db::Db;
use crate::store::error::Result;

/// The journal is compacted at this size. A look-up reads all of it, in a few milliseconds. Doing
/// it sooner would, with 10,000 players, give nearly every line a row of its own in `runs`.
const COMPACT_AT_BYTES: usize = 1 << 20;
/// When nobody is playing, it is compacted at this size already.
const IDLE_COMPACT_AT_BYTES: usize = 32 * 1024;
/// What reading one more row costs, in the same terms.
const ROW_OVERHEAD_BYTES: usize = 32;
/// More than are played at once.
const MAX_KNOWN_SESSIONS: usize = 50_000;

/// The one appender of a database's journal.
///
/// The server's writer owns it, and calls [`Self::append`] inside each commit and
/// [`Self::after_commit`] once the players have their answer. No line is appended for a session
/// that is no longer stored, since nobody could read it back.
pub struct JournalWriter {
    /// Chosen here because SQLite would reuse a row's id once the journal is empty.
    next_row: i64,
    /// Appended since the last compaction started.
    new_bytes: usize,
    last_row_bytes: usize,
    compaction: Option<Compaction>,
    /// Sessions that were found to exist. Looking one up for every move would cost more than
    /// storing the move.
    known_sessions: FxHashSet<SessionId>,
    /// How many sessions had ever been removed when those were found.
    removals: i64,
}

impl JournalWriter {
    pub fn open(db: &Db) -> Result<Self> {
        let last_row: i64 = db.value("SELECT ifnull(max(id), 0) FROM journal", [])?;
        Ok(Self {
            // Counting on from the clock keeps ids rising across restarts, which readers rely on.
            next_row: last_row.saturating_add(1).max(jiff::Timestamp::now().as_microsecond()),
            // If the last server was killed, the first commits compact what it left.
            new_bytes: if last_row > 0 { COMPACT_AT_BYTES } else { 0 },
            last_row_bytes: 0,
            compaction: None,
            known_sessions: FxHashSet::default(),
            removals: 0,
        })
    }

    /// Call it in a transaction. Returns the sessions that were left out because they are gone.
    pub fn append(&mut self, db: &Db, row: &JournalRow) -> Result<Vec<SessionId>> {
        let gone = self.removed_sessions(db, row)?;
        let row = if gone.is_empty() { row } else { &row.without(&gone)? };
        if !row.is_empty() {
            db.execute("INSERT INTO journal VALUES (?, ?)", params![self.next_row, row.bytes()])?;
            self.next_row += 1;
            self.last_row_bytes = row.bytes().len();
            self.new_bytes += self.last_row_bytes + ROW_OVERHEAD_BYTES;
        }
        Ok(gone)
    }

    fn removed_sessions(&mut self, db: &Db, row: &JournalRow) -> Result<Vec<SessionId>> {
        let removals = db.removals()?;
        if removals != self.removals || self.known_sessions.len() > MAX_KNOWN_SESSIONS {
            self.known_sessions.clear();
            self.removals = removals;
        }
        let mut gone = Vec::new();
        each_run(row.bytes(), |run| {
            if !self.known_sessions.contains(&run.session) {
                if db.value("SELECT count(*) FROM sessions WHERE id = ?", [run.session])? {
                    self.known_sessions.insert(run.session);
                } else {
                    gone.push(run.session);
                }
            }
            Ok(())
        })?;
        Ok(gone)
    }

    /// Does the share of compaction that the last commit calls for.
    pub fn after_commit(&mut self, db: &Db) -> Result<()> {
        let pace_bytes = std::mem::take(&mut self.last_row_bytes);
        self.compact(db, COMPACT_AT_BYTES, pace_bytes)
    }

    pub fn has_idle_work(&self) -> bool {
        self.compaction.is_some() || self.new_bytes >= IDLE_COMPACT_AT_BYTES
    }

    /// Does a larger step of compaction, for when nobody is playing.
    pub fn while_idle(&mut self, db: &Db) -> Result<()> {
        self.compact(db, IDLE_COMPACT_AT_BYTES, IDLE_COMPACT_AT_BYTES)
    }

    /// Takes a step, if a compaction is under way or `due_at_bytes` are new.
    fn compact(&mut self, db: &Db, due_at_bytes: usize, pace_bytes: usize) -> Result<()> {
        if self.compaction.is_none() && self.new_bytes >= due_at_bytes {
            self.compaction = Some(Compaction::start());
            self.new_bytes = 0;
        }
        // If a step fails, the compaction is dropped. The journal still has every line.
        if let Some(compaction) = self.compaction.take() {
            self.compaction = compaction.step(db, pace_bytes)?;
        }
        Ok(())
    }
}
