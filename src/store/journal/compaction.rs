//! Moves lines from the journal to `runs`.

use rusqlite::params;

use super::read::JournalReader;
use crate::store::db::Db;
use crate::store::error::Result;

/// A compaction under way. It goes a step at a time, so that no commit waits long behind it.
pub enum Compaction {
    Reading(JournalReader),
    Writing(JournalReader),
}

impl Compaction {
    pub fn start() -> Self {
        Self::Reading(JournalReader::default())
    }

    /// Does more work than appending `pace_bytes` causes, so that the journal cannot outgrow it.
    /// Returns `None` when it is finished.
    pub fn step(self, db: &Db, pace_bytes: usize) -> Result<Option<Self>> {
        match self {
            Self::Reading(mut journal) => {
                let is_read = journal.read_on(db, 256 + 8 * pace_bytes)?;
                Ok(Some(if is_read { Self::Writing(journal) } else { Self::Reading(journal) }))
            }
            Self::Writing(mut journal) => {
                // A run takes at least eleven bytes of a row.
                let most_sessions = 4 + pace_bytes / 10;
                let is_finished = db.transaction(|| write_some(db, &mut journal, most_sessions))?;
                Ok(if is_finished { None } else { Some(Self::Writing(journal)) })
            }
        }
    }
}

/// Empties the journal at once. Call it in a transaction.
pub fn compact_all(db: &Db) -> Result<()> {
    write_some(db, &mut JournalReader::of_all(db)?, usize::MAX).map(drop)
}

/// Writes some sessions' runs and, once all are written, deletes some of the rows that they came
/// from. Returns `true` when none of those rows is left.
fn write_some(db: &Db, journal: &mut JournalReader, most_sessions: usize) -> Result<bool> {
    // A subcommand may have removed the session, or written a longer run, in the meantime.
    let sql = "INSERT INTO runs SELECT id, ?2, ?3, ?4 FROM sessions WHERE id = ?1
               ON CONFLICT DO UPDATE SET count = ?3, entries = ?4 WHERE count < ?3";
    for (session, runs) in std::iter::from_fn(|| journal.runs.pop_first()).take(most_sessions) {
        for run in runs {
            db.execute(sql, params![session, run.first, run.count, run.entries])?;
        }
    }
    if !journal.runs.is_empty() {
        return Ok(false);
    }
    let sql = "DELETE FROM journal
               WHERE id IN (SELECT id FROM journal WHERE id <= ? ORDER BY id LIMIT ?)";
    let most_rows = i64::try_from(most_sessions.saturating_mul(4)).unwrap_or(i64::MAX);
    Ok((db.execute(sql, [journal.last_row, most_rows])? as i64) < most_rows)
}
