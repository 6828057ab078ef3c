//! Removing what is no longer wanted, while a server may be running.

use std::thread::sleep;
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::params;

use super::{Db, Result};
use crate::model::{PlayerId, SessionId};

/// A server's commits wait while we hold the write lock, so we hold it briefly and then leave it
/// free for long enough that SQLite's retries find it so.
const SESSIONS_PER_TRANSACTION: usize = 500;
const PAGES_PER_TRANSACTION: u32 = 2000;
const PAUSE: Duration = Duration::from_millis(25);

impl Db {
    /// The sessions last started, resumed or ended before a time. Attempts at an exercise are
    /// left out, unless they belong to `lab`. Also returns how many were left out.
    pub fn old_sessions(
        &self,
        before: Timestamp,
        lab: Option<&str>,
    ) -> Result<(Vec<SessionId>, usize)> {
        let sql = "SELECT id, lab IS NULL OR lab IS ?2 FROM sessions WHERE touched_ms < ?1";
        let old: Vec<(SessionId, bool)> =
            self.rows(sql, params![before.as_millisecond(), lab], |row| row.try_into())?;
        let (removable, kept): (Vec<_>, _) = old.into_iter().partition(|it| it.1);
        Ok((removable.into_iter().map(|(id, _)| id).collect(), kept.len()))
    }

    pub fn remove_sessions(&self, sessions: &[SessionId]) -> Result<()> {
        for some in sessions.chunks(SESSIONS_PER_TRANSACTION) {
            self.erase(|| self.delete_sessions(some))?;
            sleep(PAUSE);
        }
        self.release_free_pages()
    }

    /// Removes a player and all their data. Returns how many sessions they had.
    pub fn remove_account(&self, player: PlayerId) -> Result<usize> {
        let count = self.erase(|| {
            let sql = "SELECT id FROM sessions WHERE player = ?";
            let sessions = self.rows(sql, [player], |row| row.get(0))?;
            self.delete_sessions(&sessions)?;
            self.execute("DELETE FROM extensions WHERE player = ?", [player])?;
            self.execute("DELETE FROM players WHERE id = ?", [player])?;
            self.note_revocation()?;
            Ok(sessions.len())
        })?;
        self.release_free_pages()?;
        Ok(count)
    }

    /// A transaction that overwrites what it deletes.
    fn erase<T>(&self, delete: impl FnOnce() -> Result<T>) -> Result<T> {
        self.0.pragma_update(None, "secure_delete", true)?;
        self.transaction(delete)
    }

    fn delete_sessions(&self, sessions: &[SessionId]) -> Result<()> {
        // A row of the journal mixes many sessions' lines.
        self.sort_all()?;
        for session in sessions {
            self.execute("DELETE FROM runs WHERE session = ?", [session])?;
            self.execute("DELETE FROM sessions WHERE id = ?", [session])?;
        }
        Ok(())
    }

    /// Gives unused space back to the file system, and empties the WAL of deleted data.
    pub(super) fn release_free_pages(&self) -> Result<()> {
        let free_pages: u32 = self.value("PRAGMA freelist_count", [])?;
        for round in 0..free_pages.div_ceil(PAGES_PER_TRANSACTION) {
            if round > 0 {
                sleep(PAUSE);
            }
            // It frees a page for each row that is read.
            self.rows(&format!("PRAGMA incremental_vacuum({PAGES_PER_TRANSACTION})"), [], |_| {
                Ok(())
            })?;
        }
        // This checkpoint holds up writers while it waits for readers, so it must not wait long.
        let usual_wait_ms: u32 = self.value("PRAGMA busy_timeout", [])?;
        self.0.busy_timeout(PAUSE)?;
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?;
        Ok(self.0.busy_timeout(Duration::from_millis(usual_wait_ms.into()))?)
    }
}
