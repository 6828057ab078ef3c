//! The server's one writing connection.

use std::fs::File;

use rusqlite::params;

use super::journal::Journal;
use super::syncer::{Syncer, checkpoint};
use super::{Db, Folder, Result};

/// The journal is sorted at this size. A look-up reads all of it, in a few milliseconds. Sorting
/// sooner would, with 10,000 players, give nearly every line a row of its own.
const JOURNAL_BYTES: usize = 1 << 20;
/// It is also sorted at this size if the server has a quiet moment.
const UNTIDY_BYTES: usize = 32 * 1024;
/// What reading one more row costs, in the same terms.
const ROW_OVERHEAD_BYTES: usize = 32;

pub type Task = Box<dyn FnOnce(&Db) -> Result<()> + Send>;

pub struct Writer {
    db: Db,
    /// Chosen here because SQLite would reuse a row's id once the journal is empty.
    next_row: i64,
    unsorted_bytes: usize,
    sorting: Option<Sorting>,
    syncer: Syncer,
    _lock: File,
}

/// Sorting goes on between the players' commits, a little at a time so that none waits long.
enum Sorting {
    Reading(Journal),
    Filing(Journal),
}

impl Sorting {
    /// Does more than a new row of this size makes to do, so that the journal cannot outgrow it.
    fn advance(self, db: &Db, row_bytes: usize) -> Result<Option<Self>> {
        Ok(match self {
            Self::Reading(mut journal) => {
                let is_read = db.read_journal(&mut journal, None, 256 + 8 * row_bytes)?;
                Some(if is_read { Self::Filing(journal) } else { Self::Reading(journal) })
            }
            // A run takes at least eleven bytes of a row.
            Self::Filing(mut journal) => {
                let is_filed = db.transaction(|| db.sort_some(&mut journal, 4 + row_bytes / 10))?;
                (!is_filed).then_some(Self::Filing(journal))
            }
        })
    }
}

impl Writer {
    pub fn open(folder: &Folder) -> Result<Self> {
        let db = folder.create()?;
        let lock = folder.lock()?;
        // A commit reaches the operating system at once, and the disk with the next sync.
        db.0.execute_batch(
            "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0;
             PRAGMA journal_size_limit = 67108864; PRAGMA secure_delete = FAST",
        )?;
        db.keep_totals()?;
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
        if tasks.is_empty() {
            // Most commits are this one statement, which is a transaction by itself.
            self.insert(row)?;
        } else {
            self.db.transaction(|| {
                self.insert(row)?;
                tasks.into_iter().try_for_each(|task| task(&self.db))
            })?;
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

    /// The upkeep that a commit of this size calls for. Its players need not wait for it.
    pub fn keep_up(&mut self, row_bytes: usize) -> Result<()> {
        if self.syncer.has_found_wal_long() {
            // The WAL starts over only if nothing was added since the last checkpoint, which under
            // load only the writer can arrange. The syncer has left it very little to copy.
            checkpoint(&self.db)?;
        }
        self.sort(JOURNAL_BYTES, row_bytes)
    }

    pub fn is_untidy(&self) -> bool {
        self.sorting.is_some() || self.unsorted_bytes >= UNTIDY_BYTES
    }

    /// A larger step of sorting, for when nobody is playing.
    pub fn tidy(&mut self) -> Result<()> {
        self.sort(UNTIDY_BYTES, UNTIDY_BYTES)
    }

    /// Takes a step, if sorting is under way or `due_at_bytes` are unsorted.
    fn sort(&mut self, due_at_bytes: usize, pace_bytes: usize) -> Result<()> {
        if self.sorting.is_none() && self.unsorted_bytes >= due_at_bytes {
            (self.sorting, self.unsorted_bytes) = (Some(Sorting::Reading(Journal::default())), 0);
        }
        // Dropped if the step fails, since the runs taken from it were then not filed.
        if let Some(sorting) = self.sorting.take() {
            self.sorting = sorting.advance(&self.db, pace_bytes)?;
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
