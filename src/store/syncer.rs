//! The thread that waits for the disk, so that the writer does not have to.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::db::Db;
use super::error::{Result, file_error};
use super::folder::Folder;
use super::health::Health;

/// Bounds what a power cut can lose.
const SYNC_INTERVAL: Duration = Duration::from_millis(500);
/// About 32 MB. Starting the WAL over costs the writer a few milliseconds.
const LONG_WAL_PAGES: i64 = 32_000;

/// Syncs the write-ahead log (WAL) and copies it into the database, twice a second, on a
/// connection of its own. The writer owns it, and it ends when it is stopped or dropped.
pub struct Syncer {
    keep_going: mpsc::SyncSender<()>,
    thread: JoinHandle<Result<()>>,
    is_wal_long: Arc<AtomicBool>,
}

impl Syncer {
    pub fn start(folder: &Folder, health: &Arc<Health>) -> Result<Self> {
        let db = folder.open()?;
        let wal = folder.beside_database("-wal");
        let (keep_going, stopped) = mpsc::sync_channel(0);
        let is_wal_long = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&is_wal_long);
        let run = move || {
            let mut was_working = true;
            while stopped.recv_timeout(SYNC_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let result = sync(&db, &wal, &flag);
                if was_working && let Err(error) = &result {
                    tracing::error!(error = error.to_string(), "cannot sync the database to disk");
                }
                was_working = result.is_ok();
            }
            Ok(())
        };
        let health = Arc::clone(health);
        let thread = thread::Builder::new()
            .name("sync".into())
            .spawn(move || health.fail_on_panic("syncer", run))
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

fn sync(db: &Db, wal: &Path, is_wal_long: &AtomicBool) -> Result<()> {
    // A checkpoint that a reader holds up does not sync, so the WAL gets a sync of its own.
    let synced = File::options().write(true).open(wal).and_then(|wal| wal.sync_data());
    synced.map_err(file_error(wal))?;
    if db.checkpoint()? >= LONG_WAL_PAGES {
        // A second one leaves the writer very little to copy.
        db.checkpoint()?;
        is_wal_long.store(true, Ordering::Relaxed);
    }
    Ok(())
}
