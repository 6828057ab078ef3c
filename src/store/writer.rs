//! The server's one writing connection, and the thread that gets its commits onto the disk.

use std::fs::{File, OpenOptions};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rusqlite::params;

use super::journal::Journal;
use super::{Db, Error, Folder, Result};

/// A look-up reads the whole journal, which at this size takes a few milliseconds.
const JOURNAL_BYTES: usize = 1 << 20;
/// What reading one more row costs, in the same terms.
const ROW_OVERHEAD_BYTES: usize = 32;
/// Sorting rides along with the players' commits, a little at a time so that none waits long.
const SESSIONS_SORTED_PER_COMMIT: usize = 32;
/// Bounds what a power cut can lose.
const SYNC_INTERVAL: Duration = Duration::from_millis(500);
/// About 16 MB.
const LONG_WAL_PAGES: i64 = 16_000;

pub type Task = Box<dyn FnOnce(&Db) -> Result<()> + Send>;

pub struct Writer {
    db: Db,
    /// Chosen here because SQLite would reuse a row's id once the journal is empty.
    next_row: i64,
    unsorted_bytes: usize,
    sorting: Option<Journal>,
    syncer: Syncer,
    _lock: File,
}

impl Writer {
    pub fn open(folder: &Folder) -> Result<Self> {
        let db = folder.create()?;
        let lock = folder.lock()?;
        // A commit reaches the operating system at once, and the disk with the next sync.
        db.0.execute_batch(
            "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0;
             PRAGMA journal_size_limit = 33554432; PRAGMA secure_delete = FAST",
        )?;
        let last_row: i64 = db.value("SELECT ifnull(max(id), 0) FROM journal", [])?;
        // Counting on from the clock keeps ids rising across restarts, which readers rely on.
        let next_row = (last_row + 1).max(jiff::Timestamp::now().as_microsecond());
        // If the last server was killed, the first commits sort what it left.
        let unsorted_bytes = if last_row > 0 { JOURNAL_BYTES } else { 0 };
        let syncer = Syncer::start(folder)?;
        Ok(Self { db, next_row, unsorted_bytes, sorting: None, syncer, _lock: lock })
    }

    /// Stores a row of the journal and runs the tasks: all of it, or nothing.
    pub fn commit(&mut self, row: &[u8], tasks: Vec<Task>) -> Result<()> {
        if self.syncer.wal_is_long.swap(false, Ordering::Relaxed) {
            // The WAL starts over only if nothing was added since the last checkpoint, which under
            // load only the writer can arrange. The syncer has left it very little to copy.
            let _ = checkpoint(&self.db);
        }
        if tasks.is_empty() && self.sorting.is_none() && self.unsorted_bytes < JOURNAL_BYTES {
            // Most commits are this one statement, which is a transaction by itself.
            self.insert(row)?;
        } else {
            self.commit_and_sort(row, tasks)?;
        }
        self.next_row += 1;
        self.unsorted_bytes += row.len() + ROW_OVERHEAD_BYTES;
        Ok(())
    }

    fn insert(&self, row: &[u8]) -> Result<()> {
        if !row.is_empty() {
            self.db.execute("INSERT INTO journal VALUES (?, ?)", params![self.next_row, row])?;
        }
        Ok(())
    }

    fn commit_and_sort(&mut self, row: &[u8], tasks: Vec<Task>) -> Result<()> {
        // Dropped if the commit fails, since the runs taken from it were then not filed.
        let mut sorting = self.sorting.take();
        let starts_sorting = sorting.is_none() && self.unsorted_bytes >= JOURNAL_BYTES;
        let is_sorted = self.db.transaction(|| {
            self.insert(row)?;
            tasks.into_iter().try_for_each(|task| task(&self.db))?;
            if starts_sorting {
                sorting = Some(self.db.journal(None)?);
            }
            let sort = |journal| self.db.sort_some(journal, SESSIONS_SORTED_PER_COMMIT);
            sorting.as_mut().map_or(Ok(true), sort)
        })?;
        self.sorting = sorting.filter(|_| !is_sorted);
        if starts_sorting {
            self.unsorted_bytes = 0;
        }
        Ok(())
    }

    /// Leaves one tidy file behind.
    pub fn close(self) -> Result<()> {
        self.syncer.stop();
        self.db.transaction(|| self.db.sort_all())?;
        self.db.release_free_pages()
    }
}

/// Copies the WAL into the database, as far as readers allow. Returns the WAL's length in pages.
fn checkpoint(db: &Db) -> Result<i64> {
    Ok(db.0.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |row| row.get(1))?)
}

/// Waits for the disk, so that the writer does not have to.
struct Syncer {
    keep_going: mpsc::SyncSender<()>,
    thread: JoinHandle<()>,
    wal_is_long: Arc<AtomicBool>,
}

impl Syncer {
    fn start(folder: &Folder) -> Result<Self> {
        let (db, wal) = (folder.open()?, folder.beside_database("-wal"));
        let (keep_going, stopped) = mpsc::sync_channel(0);
        let wal_is_long = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&wal_is_long);
        let sync = move || {
            // A checkpoint that a reader holds up does not sync, so the WAL gets its own.
            let synced = OpenOptions::new().write(true).open(&wal).and_then(|wal| wal.sync_data());
            synced.map_err(|cause| Error::File { path: wal.clone(), cause })?;
            if checkpoint(&db)? >= LONG_WAL_PAGES {
                checkpoint(&db)?;
                flag.store(true, Ordering::Relaxed);
            }
            Ok::<_, Error>(())
        };
        let run = move || {
            let mut was_working = true;
            while stopped.recv_timeout(SYNC_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let result = sync();
                if let (true, Err(error)) = (was_working, &result) {
                    tracing::error!(%error, "cannot sync the database to disk");
                }
                was_working = result.is_ok();
            }
        };
        let thread = thread::Builder::new().name("sync".into()).spawn(run);
        let thread = thread.map_err(|cause| Error::File { path: folder.path().into(), cause })?;
        Ok(Self { keep_going, thread, wal_is_long })
    }

    fn stop(self) {
        drop(self.keep_going);
        // Its panic, if any, has been reported already.
        let _ = self.thread.join();
    }
}
