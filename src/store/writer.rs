//! The server's one writing connection.

use std::fs::File;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::commit::Commit;
use super::db::Db;
use super::error::Result;
use super::folder::Folder;
use super::health::Health;
use super::journal::{JournalWriter, compact_all};
use super::syncer::Syncer;
use super::watchdog::Watchdog;
use crate::model::SessionId;

/// The watchdog's number doubles what a commit of lines alone writes. This is often enough, since
/// the file that it tells from a copy changes only with each checkpoint.
const NUMBERING_INTERVAL: Duration = Duration::from_millis(20);

/// Carries out commits.
///
/// It owns the writing connection, the folder's lock and the syncer. It blocks, so only
/// `WriterThread` calls it. A commit that it reports has reached the operating system, and
/// survives the death of the process. It reaches the disk with the next sync.
pub struct Writer {
    db: Db,
    journal: JournalWriter,
    syncer: Syncer,
    watchdog: Arc<Watchdog>,
    last_numbered: Instant,
    health: Arc<Health>,
    _lock: File,
}

impl Writer {
    pub fn open(folder: &Folder, health: &Arc<Health>) -> Result<Self> {
        let db = folder.create()?;
        let lock = folder.lock()?;
        // Waiting for the disk, and checkpoints, are left to the syncer.
        db.sqlite.execute_batch(
            "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0;
             PRAGMA journal_size_limit = 67108864; PRAGMA secure_delete = FAST",
        )?;
        // By the time that it closes, the file may be another.
        db.set_checkpoint_on_close(false)?;
        let journal = JournalWriter::open(&db)?;
        let watchdog = Arc::new(Watchdog::start(folder, &db, health)?);
        let syncer = Syncer::start(folder, &watchdog, health)?;
        let health = Arc::clone(health);
        Ok(Self {
            db,
            journal,
            syncer,
            watchdog,
            last_numbered: Instant::now(),
            health,
            _lock: lock,
        })
    }

    /// Stores all of a commit, or nothing. The exception is the lines of sessions that have been
    /// removed, whose ids it returns.
    pub fn commit(&mut self, Commit { lines, changes }: Commit) -> Result<Vec<SessionId>> {
        let is_numbered = !changes.is_empty() || self.last_numbered.elapsed() >= NUMBERING_INTERVAL;
        if is_numbered {
            self.last_numbered = Instant::now();
        }
        self.watchdog.check(&self.db)?;
        self.db.transaction(|| {
            if is_numbered {
                self.watchdog.number_commit(&self.db)?;
            }
            let gone = self.journal.append(&self.db, &lines)?;
            for change in changes {
                change(&self.db)?;
            }
            Ok(gone)
        })
    }

    /// The work that a commit leaves behind, which its players need not wait for.
    pub fn after_commit(&mut self) -> Result<()> {
        if self.health.check().is_err() {
            return Ok(());
        }
        if self.syncer.take_checkpoint_request() {
            self.watchdog.check(&self.db)?;
            self.db.checkpoint()?;
        }
        self.journal.after_commit(&self.db)
    }

    pub fn has_idle_work(&self) -> bool {
        self.journal.has_idle_work() && self.health.check().is_ok()
    }

    pub fn while_idle(&mut self) -> Result<()> {
        self.journal.while_idle(&self.db)
    }

    /// Leaves one compact file behind.
    pub fn close(self) -> Result<()> {
        self.syncer.stop();
        self.watchdog.check(&self.db)?;
        self.db.set_checkpoint_on_close(true)?;
        self.db.transaction(|| compact_all(&self.db))?;
        self.db.release_free_pages()
    }
}
