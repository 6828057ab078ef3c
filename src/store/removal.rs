//! Removing what is no longer wanted, while a server may be running.
//!
//! A server's commits wait while we hold the write lock, and all that a transaction deletes passes
//! through the WAL. So the work goes in small steps, each of which gives its room back at once.

use std::thread::sleep;
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::params;

use super::db::Db;
use super::error::{Error, Result};
use super::folder::Folder;
use super::journal::{JournalReader, compact_all};
use super::sessions::PAGE;
use crate::model::{CodeHash, PlayerId, SessionId, SubmissionId};

/// A step deletes this many bytes of lines, or else one run.
const STEP_BYTES: i64 = 1 << 20;
/// Rows and pages are small, and so many of them are about as much.
const STEP_ROWS: u32 = 1000;
/// The same for submissions, whose files and report usually take some tens of kilobytes.
const STEP_SUBMISSIONS: usize = 20;
/// Leaves the write lock free for long enough that a server's retries find it so.
const PAUSE: Duration = Duration::from_millis(25);
/// How often to wait for readers, so that the WAL can be emptied of what was erased.
const WIPE_TRIES: u32 = 200;

/// The sessions that nobody had played since `before` when they were found.
pub struct OldSessions {
    before: Timestamp,
    /// Each with its number of entries, which shows whether it has been played after all.
    removable: Vec<(SessionId, u32)>,
    /// The programs that were handed in before then, in the lab that was named.
    pub submissions: Vec<SubmissionId>,
    /// Attempts at exercises that are as old, but belong to a lab that was not named.
    pub kept_attempts: usize,
}

impl OldSessions {
    pub fn count(&self) -> usize {
        self.removable.len()
    }
}

/// What tells a player from the others, even in a copy of the database from another time.
struct Traits {
    id: PlayerId,
    handle: String,
    name: String,
    code_hash: CodeHash,
}

impl Traits {
    /// Codes, handles and names all change, and after a restore an id may have gone to someone else.
    fn is_same_person(&self, other: &Self) -> bool {
        let is_same_name = self.name == other.name && !self.name.is_empty();
        let same = [self.id == other.id, self.handle == other.handle, is_same_name];
        self.code_hash == other.code_hash || same.into_iter().filter(|it| *it).count() >= 2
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
        let sql = "SELECT id, lab IS ?2 AS is_removable FROM submissions WHERE arrived_ms < ?1";
        let handed_in = self.rows(sql, params![before_ms, lab], |row| {
            Ok(row.get::<_, bool>("is_removable")?.then_some(SubmissionId(row.get("id")?)))
        })?;
        let submissions: Vec<_> = handed_in.iter().flatten().copied().collect();
        let kept_attempts = handed_in.len() - submissions.len();
        let mut old = OldSessions { before, removable: Vec::new(), submissions, kept_attempts };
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

    /// Removes those that still have not been resumed or played, and returns how many that was.
    /// It removes the submissions too.
    pub fn prune(&self, old: &OldSessions) -> Result<usize> {
        let sql = "DELETE FROM submissions WHERE id = ?";
        for some in old.submissions.chunks(STEP_SUBMISSIONS) {
            self.erase(|| some.iter().try_for_each(|id| self.execute(sql, [id.0]).map(drop)))?;
            self.end_step()?;
        }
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

    /// Deletes players with all their data, here and in the copies beside the database. Returns how
    /// many sessions they had. Traces stay in this file's unused space until
    /// [`Self::wipe_unused_space`].
    pub fn erase_accounts(&self, players: &[PlayerId]) -> Result<usize> {
        // Access ends first and the account goes last, so a run that is cut short can be repeated.
        let sessions = self.transaction(|| -> Result<Vec<SessionId>> {
            let mut sessions = Vec::new();
            for &player in players {
                self.set_dropped(player, true)?;
                let sql = "SELECT id FROM sessions WHERE player = ?";
                sessions.extend(self.rows(sql, [player], |row| row.get::<_, SessionId>(0))?);
            }
            Ok(sessions)
        })?;
        self.erase_from_copies(players)?;
        self.remove_sessions(&sessions)?;
        self.delete_rows_of(players)?;
        Ok(sessions.len())
    }

    /// A copy that is damaged or cannot be opened is left as it is, for [`Folder::copies`] to name.
    fn erase_from_copies(&self, players: &[PlayerId]) -> Result<()> {
        let mut people = self.traits()?;
        people.retain(|person| players.contains(&person.id));
        for (_, copy) in Folder::at(self.file()).all_copies() {
            let Ok(copy) = copy.open_any_format() else { continue };
            match copy.erase_people(&people) {
                Ok(()) | Err(Error::Malformed { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// For a copy, which may have any format.
    fn erase_people(&self, people: &[Traits]) -> Result<()> {
        self.check_integrity()?;
        let mut found = self.traits()?;
        found.retain(|it| people.iter().any(|person| person.is_same_person(it)));
        self.delete_rows_of(&Vec::from_iter(found.iter().map(|it| it.id)))?;
        self.wipe_unused_space().map(drop)
    }

    pub(super) fn has_everyone_in(&self, copy: &Self) -> Result<bool> {
        let here = self.traits()?;
        Ok(copy.traits()?.iter().all(|person| here.iter().any(|it| it.is_same_person(person))))
    }

    fn traits(&self) -> Result<Vec<Traits>> {
        self.rows("SELECT id, handle, name, code_hash FROM players", [], |row| {
            Ok(Traits {
                id: row.get("id")?,
                handle: row.get("handle")?,
                name: row.get("name")?,
                code_hash: row.get("code_hash")?,
            })
        })
    }

    fn delete_rows_of(&self, players: &[PlayerId]) -> Result<()> {
        // The schema is asked, so that this works on every format, and no table can be forgotten.
        let sql = "SELECT t.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
                   WHERE t.type = 'table' AND c.name = 'player'";
        let tables: Vec<String> = self.rows(sql, [], |row| row.get(0))?;
        self.erase(|| {
            // They may have played on until the server noticed that their code was gone.
            compact_all(self)?;
            let sql =
                "DELETE FROM runs WHERE session IN (SELECT id FROM sessions WHERE player = ?)";
            for player in players {
                self.execute(sql, [player])?;
                for table in &tables {
                    self.execute(&format!("DELETE FROM \"{table}\" WHERE player = ?"), [player])?;
                }
                self.execute("DELETE FROM players WHERE id = ?", [player])?;
            }
            self.note_roster_change()
        })
    }

    /// Writes the database afresh and empties the WAL. Returns `false` if a reader kept the old
    /// pages in use, in which case they go when the last connection closes.
    ///
    /// `secure_delete` is not enough: rows that were changed or moved earlier have left copies in
    /// pages that a deletion never touches.
    pub fn wipe_unused_space(&self) -> Result<bool> {
        self.execute("VACUUM", [])?;
        for _ in 0..WIPE_TRIES {
            if self.empty_wal(PAUSE)? {
                return Ok(true);
            }
            sleep(PAUSE);
        }
        Ok(false)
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
