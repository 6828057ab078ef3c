//! The thread that waits for the disk, so that the writer does not have to.

use std::fs::OpenOptions;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::{Db, Error, Folder, Result};

/// Bounds what a power cut can lose.
const SYNC_INTERVAL: Duration = Duration::from_millis(500);
/// About 32 MB. Starting the WAL over costs the writer a few milliseconds.
const LONG_WAL_PAGES: i64 = 32_000;

/// Copies the WAL into the database, as far as readers allow. Returns the WAL's length in pages.
pub fn checkpoint(db: &Db) -> Result<i64> {
    Ok(db.0.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |row| row.get(1))?)
}

pub struct Syncer {
    keep_going: mpsc::SyncSender<()>,
    thread: JoinHandle<()>,
    wal_is_long: Arc<AtomicBool>,
}

impl Syncer {
    pub fn start(folder: &Folder) -> Result<Self> {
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

    /// Whether it has, since this was last asked.
    pub fn has_found_wal_long(&self) -> bool {
        self.wal_is_long.swap(false, Ordering::Relaxed)
    }

    pub fn stop(self) {
        drop(self.keep_going);
        // Its panic, if any, has been reported already.
        let _ = self.thread.join();
    }
}
