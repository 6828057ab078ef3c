//! Removing what is no longer wanted, while a server may be running.
//!
//! A server's commits wait while we hold the write lock, and all that a transaction deletes passes
//! through the WAL. So the work goes in small steps, each of which gives its room back at once.

use std::thread::sleep;
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::params;

use super::db::Db;
use super::error::Result;
use super::journal::{JournalReader, compact_all};
use super::recordings::PAGE;
use crate::model::SessionId;

/// A step deletes this many bytes of lines, or else one run.
const STEP_BYTES: i64 = 1 << 20;
/// Rows and pages are small, and so many of them are about as much.
const STEP_ROWS: u32 = 1000;
/// Leaves the write lock free for long enough that a server's retries find it so.
const PAUSE: Duration = Duration::from_millis(25);

/// The sessions that nobody had played since `before` when they were found.
pub struct OldSessions {
    before: Timestamp,
    /// Each with its number of entries, which shows whether it has been played after all.
    removable: Vec<(SessionId, u32)>,
    /// Attempts at exercises that are as old, but belong to a lab that was not named.
    pub kept_attempts: usize,
}

impl OldSessions {
    pub fn count(&self) -> usize {
        self.removable.len()
    }
}

impl Db {
    /// Grows whenever a session is removed, so that a server notices.
    pub fn removals(&self) -> Result<i64> {
        self.value("SELECT count FROM removals", [])
    }

    /// Finds the sessions last started, resumed or played before a time. Attempts at an exercise
    /// are left out, unless they belong to `lab`.
    pub fn old_sessions(&self, before: Timestamp, lab: Option<&str>) -> Result<OldSessions> {
        let before_ms = before.as_millisecond();
        let sql = "SELECT id, CAST(started_ms AS INTEGER) AS started_ms,
                          lab IS NULL OR lab IS ?2 AS is_removable
                   FROM sessions WHERE touched_ms < ?1";
        let untouched: Vec<(SessionId, i64, bool)> =
            self.rows(sql, params![before_ms, lab], |row| {
                Ok((row.get("id")?, row.get("started_ms")?, row.get("is_removable")?))
            })?;
        let mut old = OldSessions { before, removable: Vec::new(), kept_attempts: 0 };
        let mut journal = JournalReader::default();
        for page in untouched.chunks(PAGE as usize) {
            self.snapshot(|| {
                journal.catch_up(self)?;
                for &(id, started_ms, is_removable) in page {
                    let played_ms = journal.last_entry(self, id)?.map_or(0, |it| it.elapsed_ms);
                    if started_ms.saturating_add_unsigned(played_ms) >= before_ms {
                        continue;
                    }
                    if is_removable {
                        old.removable.push((id, journal.length(self, id)?));
                    } else {
                        old.kept_attempts += 1;
                    }
                }
                Ok(())
            })?;
        }
        Ok(old)
    }

    /// Removes those that still have not been resumed or played. Returns how many that was.
    pub fn prune(&self, old: &OldSessions) -> Result<usize> {
        let sql = "DELETE FROM sessions WHERE id = ? AND touched_ms < ?";
        let mut removed = 0;
        for some in old.removable.chunks(STEP_ROWS as usize) {
            self.erase(|| {
                let journal = JournalReader::of_all(self)?;
                for &(id, length) in some {
                    if journal.length(self, id)? == length {
                        removed += self.execute(sql, params![id, old.before.as_millisecond()])?;
                    }
                }
                Ok(())
            })?;
            self.end_step()?;
        }
        self.remove_orphaned_lines()?;
        Ok(removed)
    }

    /// Removes sessions, even if they are being played.
    pub fn remove_sessions(&self, sessions: &[SessionId]) -> Result<()> {
        let sql = "DELETE FROM sessions WHERE id = ?";
        for some in sessions.chunks(STEP_ROWS as usize) {
            self.erase(|| some.iter().try_for_each(|id| self.execute(sql, [id]).map(drop)))?;
            self.end_step()?;
        }
        self.remove_orphaned_lines()
    }

    /// A transaction that overwrites what it deletes.
    fn erase<T>(&self, delete: impl FnOnce() -> Result<T>) -> Result<T> {
        self.sqlite.pragma_update(None, "secure_delete", true)?;
        self.transaction(delete)
    }

    /// Deletes the lines of every session that is gone, so it also finishes the work of a removal
    /// that was interrupted.
    fn remove_orphaned_lines(&self) -> Result<()> {
        let sql = "SELECT session, first, length(entries) AS bytes FROM runs
                   WHERE session >= ? AND session NOT IN (SELECT id FROM sessions)
                   ORDER BY session LIMIT ?";
        let mut from = SessionId(0);
        loop {
            let runs: Vec<(SessionId, i64, i64)> =
                self.rows(sql, params![from, STEP_ROWS], |row| {
                    Ok((row.get("session")?, row.get("first")?, row.get("bytes")?))
                })?;
            let Some(&(session, ..)) = runs.first() else { break };
            from = session;
            self.erase(|| self.delete_some_runs(&runs))?;
            self.release_free_pages()?;
        }
        // A row of the journal mixes many sessions' lines, and compaction drops the orphans.
        self.erase(|| compact_all(self))?;
        self.release_free_pages()
    }

    /// Takes each run's session, first line and size.
    fn delete_some_runs(&self, runs: &[(SessionId, i64, i64)]) -> Result<()> {
        let mut deleted_bytes = 0;
        for &(session, first, bytes) in runs {
            if deleted_bytes > 0 && deleted_bytes + bytes > STEP_BYTES {
                break;
            }
            let sql = "DELETE FROM runs WHERE session = ? AND first = ?";
            self.execute(sql, params![session, first])?;
            deleted_bytes += bytes;
        }
        Ok(())
    }

    /// Gives unused space back to the file system, and empties the WAL of deleted data.
    pub(super) fn release_free_pages(&self) -> Result<()> {
        let free_pages: u32 = self.value("PRAGMA freelist_count", [])?;
        self.end_step()?;
        for _ in 0..free_pages.div_ceil(STEP_ROWS) {
            // It frees a page for each row that is read.
            self.rows(&format!("PRAGMA incremental_vacuum({STEP_ROWS})"), [], |_| Ok(()))?;
            self.end_step()?;
        }
        Ok(())
    }

    /// Empties the WAL, unless a reader needs it, and lets a server have its turn.
    fn end_step(&self) -> Result<()> {
        self.empty_wal(PAUSE)?;
        sleep(PAUSE);
        Ok(())
    }
}
