//! The thread that makes all of a server's writes.
//!
//! A commit is not over until the disk has it, which takes from a tenth of a millisecond to ten
//! milliseconds, however little was written. One commit for each move would leave 200 students
//! waiting in line. So the writer takes *all* the jobs that are queued, and commits them together.
//! While it waits for the disk, the next group gathers. This is called *group commit*: a lone player
//! waits for nobody, and the more players there are, the less each move costs.
//!
//! SQLite commits by adding pages to its write-ahead log (WAL), the file `wumpd.db-wal`. Now and
//! then a *checkpoint* copies them into `wumpd.db`, and the WAL starts over.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{iter, mem};

use jiff::Timestamp;
use tokio::sync::{SetOnce, oneshot};

use super::db::Db;
use super::error::{Error, Result, file_error};
use super::folder::{Folder, is_disk_low};
use super::journal::{JournalWriter, Run, compact_all};
use super::watchdog::Watchdog;
use crate::session::Standing;

/// After this long without a job, the writer looks at its files and tidies up.
const IDLE_AFTER: Duration = Duration::from_millis(500);
/// SQLite starts the WAL over at about 1 MB, but only at a moment when nobody is reading it. At this
/// length, the writer waits for such a moment.
pub const LONG_WAL_BYTES: u64 = 16 << 20;
/// Players wait as long, so a reader that needs more is left to finish.
const WAIT_FOR_READERS: Duration = Duration::from_millis(250);

/// One write, and the way back to the task that waits for it.
pub struct Job {
    pub work: Work,
    pub answer: oneshot::Sender<Result<()>>,
}

pub enum Work {
    /// What a player has typed, with the session's result if the lines changed it.
    Lines { run: Run, result: Option<(Standing, Timestamp)> },
    /// Any other write, such as a new session or a raised hand.
    Change(Change),
}

/// Every closure has a type of its own, so it takes a `Box` for one channel to carry them all.
type Change = Box<dyn FnOnce(&Db) -> Result<()> + Send>;

/// Owns the server's one writing connection. Nothing else can reach it, so it needs no mutex.
pub struct Writer {
    db: Db,
    folder: Folder,
    journal: JournalWriter,
    watchdog: Watchdog,
    health: Arc<Health>,
    /// Whether there has been a commit since the writer was last idle.
    has_committed: bool,
    /// The length at which the WAL is next emptied.
    wal_limit: u64,
    /// Keeps a second server out. Fields are dropped in order, so this goes after the connection.
    _lock: File,
}

impl Writer {
    pub fn open(folder: &Folder, health: Arc<Health>) -> Result<Self> {
        let db = folder.create()?;
        let lock = folder.lock()?;
        db.sqlite.pragma_update(None, "secure_delete", "FAST")?;
        // When the WAL starts over, its file is cut back to the usual length.
        db.sqlite.pragma_update(None, "journal_size_limit", 2 << 20)?;
        // By the time that it closes, somebody may have put another file in the database's place.
        db.set_checkpoint_on_close(false)?;
        let writer = Self {
            journal: JournalWriter::open(&db)?,
            watchdog: Watchdog::start(folder, &db)?,
            db,
            folder: folder.clone(),
            health,
            has_committed: false,
            wal_limit: LONG_WAL_BYTES,
            _lock: lock,
        };
        writer.look_at_disk();
        if !writer.health.is_disk_low() {
            folder.keep_reserve();
        }
        Ok(writer)
    }

    /// Moves the writer to a thread of its own, where it works until the channel is closed.
    pub fn spawn(self, jobs: Receiver<Job>) -> Result<JoinHandle<Result<()>>> {
        let (health, folder) = (Arc::clone(&self.health), self.folder.clone());
        let work = move || {
            // A panic would end only this thread, and leave a server that can store nothing.
            catch_unwind(AssertUnwindSafe(|| self.run(&jobs)))
                .unwrap_or_else(|_| Err(health.fail("the database's writer has panicked".into())))
        };
        thread::Builder::new().name("store".into()).spawn(work).map_err(file_error(folder.path()))
    }

    fn run(mut self, jobs: &Receiver<Job>) -> Result<()> {
        loop {
            let tidied = match jobs.recv_timeout(IDLE_AFTER) {
                Ok(first) => {
                    // This line is the group commit: `try_iter` takes whatever else is waiting.
                    self.commit(iter::once(first).chain(jobs.try_iter()));
                    self.tidy_after_commit()
                }
                Err(RecvTimeoutError::Timeout) => self.tidy_while_idle(),
                Err(RecvTimeoutError::Disconnected) => return self.close(),
            };
            if let Err(error) = tidied {
                let error = error.to_string();
                tracing::warn!(error, "cannot compact the database; no move is lost");
            }
            self.look_at_disk();
        }
    }

    /// Stores a group of jobs in one transaction, and only then answers them.
    fn commit(&mut self, jobs: impl Iterator<Item = Job>) {
        let (group, waiting): (Vec<_>, Vec<_>) = jobs.map(|job| (job.work, job.answer)).unzip();
        let stored = self.store(group);
        self.health.note_commit(stored.as_ref().err());
        let results = stored.unwrap_or_else(|error| {
            let refusal = |_| match &error {
                Error::Failed(reason) => Err(Error::Failed(reason.clone())),
                cause => Err(Error::Commit(cause.to_string())),
            };
            waiting.iter().map(refusal).collect()
        });
        for (answer, result) in waiting.into_iter().zip(results) {
            // This wakes the player's task. It fails only if the task has stopped waiting.
            let _ = answer.send(result);
        }
    }

    /// Returns a result for each job, since one may be refused while the others are stored. The outer
    /// error, such as a full disk, means that nothing was stored.
    fn store(&mut self, group: Vec<Work>) -> Result<Vec<Result<()>>> {
        self.check_files()?;
        self.has_committed = true;
        let Self { db, journal, watchdog, .. } = self;
        db.transaction(|| {
            watchdog.number_commit(db)?;
            let (mut runs, mut results) = (Vec::new(), Vec::new());
            for work in group {
                results.push(match work {
                    // `wumpd prune` can remove a session while somebody has it open.
                    Work::Lines { run, .. } if !db.has_session(run.session)? => {
                        Err(Error::SessionGone)
                    }
                    Work::Lines { run, result } => {
                        if let Some((standing, now)) = result {
                            db.set_standing(run.session, &standing, now)?;
                        }
                        runs.push(run);
                        Ok(())
                    }
                    Work::Change(change) => {
                        // It may read the lines that were queued before it.
                        journal.append(db, &mem::take(&mut runs))?;
                        db.savepoint(|| change(db))?
                    }
                });
            }
            journal.append(db, &runs)?;
            Ok(results)
        })
    }

    /// An error means that nothing may be written.
    fn check_files(&mut self) -> Result<()> {
        self.health.check()?;
        match self.watchdog.check(&self.db) {
            Err(Error::Failed(reason)) => {
                // If the whole folder has gone, a restart must not take it for a new one.
                if self.folder.path().parent().is_some_and(Path::exists) {
                    let _ = self.folder.mark_as_used();
                }
                Err(self.health.fail(reason))
            }
            checked => checked,
        }
    }

    /// The work that a commit leaves behind, which its players need not wait for.
    fn tidy_after_commit(&mut self) -> Result<()> {
        if self.health.check().is_err() {
            return Ok(());
        }
        let wal_bytes = self.folder.wal_bytes();
        if wal_bytes < LONG_WAL_BYTES {
            self.wal_limit = LONG_WAL_BYTES;
        } else if wal_bytes >= self.wal_limit {
            // If a backup is still reading, trying after every commit would slow down every move.
            self.wal_limit = wal_bytes + LONG_WAL_BYTES;
            self.db.empty_wal(WAIT_FOR_READERS)?;
        }
        self.journal.compact_a_little(&self.db)
    }

    fn tidy_while_idle(&mut self) -> Result<()> {
        // The check comes first, so that a lost database is noticed even if nobody plays.
        if self.check_files().is_err() || !mem::take(&mut self.has_committed) {
            return Ok(());
        }
        self.journal.compact_while_idle(&self.db)?;
        self.watchdog.checkpoint(&self.db)
    }

    fn look_at_disk(&self) {
        let is_low = is_disk_low(self.folder.path());
        if self.health.is_disk_low() && !is_low {
            // `prune` may have used it up, and will need it the next time too.
            self.folder.keep_reserve();
        }
        self.health.set_disk_low(is_low);
    }

    /// Leaves one compact file behind.
    fn close(mut self) -> Result<()> {
        self.health.check()?;
        self.watchdog.check(&self.db)?;
        self.db.set_checkpoint_on_close(true)?;
        self.db.transaction(|| compact_all(&self.db))?;
        self.db.release_free_pages()
    }
}

/// Something that is wrong with the store, and that staff should be told of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// Free play has stopped, so that the rest of the disk is kept for graded work.
    DiskLow,
    /// The last commit failed, as on a full disk, and its lines were refused.
    CommitsFailing,
}

/// What the writer has found out, for any task to read at any time without a lock.
#[derive(Default)]
pub struct Health {
    /// Why the store can never work again. It is set once, and can be awaited.
    failure: SetOnce<String>,
    is_disk_low: AtomicBool,
    are_commits_failing: AtomicBool,
}

impl Health {
    fn fail(&self, reason: String) -> Error {
        if self.failure.set(reason.clone()).is_ok() {
            tracing::error!(reason, "the store has failed");
        }
        Error::Failed(reason)
    }

    /// An error once the store has failed.
    pub fn check(&self) -> Result<()> {
        match self.failure.get() {
            Some(reason) => Err(Error::Failed(reason.clone())),
            None => Ok(()),
        }
    }

    pub async fn failed(&self) -> String {
        self.failure.wait().await.clone()
    }

    pub fn trouble(&self) -> Option<Trouble> {
        if self.are_commits_failing.load(Ordering::Relaxed) {
            Some(Trouble::CommitsFailing)
        } else {
            self.is_disk_low().then_some(Trouble::DiskLow)
        }
    }

    pub fn is_disk_low(&self) -> bool {
        self.is_disk_low.load(Ordering::Relaxed)
    }

    /// The log hears only of a change, or a full disk would fill it too.
    fn note_commit(&self, error: Option<&Error>) {
        match (self.are_commits_failing.swap(error.is_some(), Ordering::Relaxed), error) {
            (false, Some(error)) => {
                tracing::error!(error = error.to_string(), "cannot store: refusing every change");
            }
            (true, None) => tracing::warn!("storing works again"),
            (false, None) | (true, Some(_)) => {}
        }
    }

    fn set_disk_low(&self, is_low: bool) {
        match (self.is_disk_low.swap(is_low, Ordering::Relaxed), is_low) {
            (false, true) => tracing::warn!("the disk is low: keeping the rest for graded work"),
            (true, false) => tracing::warn!("the disk has room again"),
            (false, false) | (true, true) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::tests::scratch_folder;

    #[test]
    fn a_low_disk_is_trouble_until_it_has_room_and_the_reserve_is_taken_again() {
        let (_scratch, folder) = scratch_folder();
        let writer = Writer::open(&folder, Arc::default()).unwrap();
        let reserve = folder.beside_database(".reserve");
        std::fs::remove_file(&reserve).unwrap();
        writer.health.set_disk_low(true);
        assert_eq!(writer.health.trouble(), Some(Trouble::DiskLow));
        writer.look_at_disk();
        assert_eq!((writer.health.trouble(), reserve.exists()), (None, true));
    }

    #[test]
    fn a_wal_that_sqlite_finds_no_moment_to_start_over_is_emptied() {
        let (_scratch, folder) = scratch_folder();
        let mut writer = Writer::open(&folder, Arc::default()).unwrap();
        let fill = format!(
            "PRAGMA wal_autocheckpoint = 0; CREATE TABLE filler AS SELECT zeroblob({LONG_WAL_BYTES})"
        );
        writer.db.sqlite.execute_batch(&fill).unwrap();
        assert!(folder.wal_bytes() > LONG_WAL_BYTES);
        writer.tidy_after_commit().unwrap();
        assert_eq!(folder.wal_bytes(), 0);
    }
}
