//! The thread that waits for the disk, so that the writer does not have to.

use std::fs::File;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::connect::{OpenMode, connect};
use super::db::Db;
use super::disk::is_disk_low;
use super::error::{Result, file_error};
use super::folder::Folder;
use super::health::Health;
use super::watchdog::Watchdog;

/// Bounds what a power cut can lose.
const SYNC_INTERVAL: Duration = Duration::from_millis(500);
/// About 32 MB. Starting the WAL over costs the writer a few milliseconds.
const LONG_WAL_PAGES: i64 = 32_000;

/// Syncs the write-ahead log (WAL) and copies it into the database, twice a second, on a
/// connection of its own. It looks at the room on the disk as often. The writer owns it, and it
/// ends when it is stopped or dropped.
pub struct Syncer {
    keep_going: mpsc::SyncSender<()>,
    thread: JoinHandle<Result<()>>,
    is_wal_long: Arc<AtomicBool>,
}

/// What the thread owns.
struct SyncWork {
    db: Db,
    folder: Folder,
    watchdog: Arc<Watchdog>,
    health: Arc<Health>,
    is_wal_long: Arc<AtomicBool>,
}

impl Syncer {
    pub fn start(folder: &Folder, watchdog: &Arc<Watchdog>, health: &Arc<Health>) -> Result<Self> {
        let db = connect(folder.database(), OpenMode::ReadWrite)?;
        db.set_checkpoint_on_close(false)?;
        // This opens the WAL, while it surely is the writer's.
        db.value::<u32>("PRAGMA user_version", [])?;
        let is_wal_long = Arc::new(AtomicBool::new(false));
        let work = SyncWork {
            db,
            folder: folder.clone(),
            watchdog: Arc::clone(watchdog),
            health: Arc::clone(health),
            is_wal_long: Arc::clone(&is_wal_long),
        };
        work.look_at_disk();
        if !health.is_disk_low() {
            folder.keep_reserve();
        }
        let (keep_going, stopped) = mpsc::sync_channel(0);
        let thread = thread::Builder::new()
            .name("sync".into())
            .spawn(move || work.health.fail_on_panic("syncer", || work.run(&stopped)))
            .map_err(file_error(folder.path()))?;
        Ok(Self { keep_going, thread, is_wal_long })
    }

    /// Whether the writer should make a checkpoint now. A long WAL starts over only if nothing was
    /// added since the last checkpoint, which under load only the writer can arrange.
    pub fn take_checkpoint_request(&self) -> bool {
        self.is_wal_long.swap(false, Ordering::Relaxed)
    }

    pub fn stop(self) {
        drop(self.keep_going);
        // `Health` knows of its failure, if any.
        let _ = self.thread.join();
    }
}

impl SyncWork {
    fn run(&self, stopped: &mpsc::Receiver<()>) -> Result<()> {
        let mut was_working = true;
        while stopped.recv_timeout(SYNC_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            let result = self.sync();
            self.health.check()?;
            if was_working && let Err(error) = &result {
                tracing::error!(error = error.to_string(), "cannot sync the database to disk");
            }
            was_working = result.is_ok();
            self.look_at_disk();
        }
        Ok(())
    }

    fn sync(&self) -> Result<()> {
        // A checkpoint that a reader holds up does not sync, so the WAL gets a sync of its own.
        let wal = self.folder.beside_database("-wal");
        let synced = File::options().write(true).open(&wal).and_then(|wal| wal.sync_data());
        self.watchdog.check(&self.db)?;
        self.watchdog.check_locks()?;
        synced.map_err(file_error(&wal))?;
        if self.db.checkpoint()? >= LONG_WAL_PAGES {
            // A second one leaves the writer very little to copy.
            self.db.checkpoint()?;
            self.is_wal_long.store(true, Ordering::Relaxed);
        }
        Ok(())
    }

    fn look_at_disk(&self) {
        let is_low = is_disk_low(self.folder.path());
        if self.health.is_disk_low() && !is_low {
            // `prune` may have used it up, and will need it the next time too.
            self.folder.keep_reserve();
        }
        self.health.set_disk_low(is_low);
    }
}
