//! Notices when the database is deleted, moved or overwritten under a running server.
//!
//! SQLite does not. It goes on writing to the files that it has open, though they have no name any
//! more, and it applies a write-ahead log (WAL) to whatever file has the database's name.

use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use rusqlite::ErrorCode;

use super::connect::{OpenMode, connect};
use super::db::Db;
use super::error::{Result, file_error};
use super::folder::Folder;
use super::health::Health;

/// A checkpoint that is under way can make the file unreadable for an instant.
const SECOND_LOOK_AFTER: Duration = Duration::from_millis(50);

/// Knows which files the server opened, and fails the store if they are no longer those.
///
/// The writer asks it before every commit, and the syncer before every checkpoint. A file that was
/// deleted or moved has another identity, or none. One that was overwritten keeps its identity, so
/// commits store a rising number: in the file itself, that must never go back.
pub struct Watchdog {
    folder: Folder,
    database: WatchedFile,
    wal: WatchedFile,
    wal_index: WatchedFile,
    lock: WatchedFile,
    last_commit: AtomicI64,
    seen: Mutex<LastLook>,
    health: Arc<Health>,
}

struct WatchedFile {
    path: PathBuf,
    identity: FileIdentity,
}

/// The database file as it last was. It is read again only when its `stamp` has changed.
struct LastLook {
    stamp: Option<(SystemTime, u64)>,
    commit: Option<i64>,
}

/// The device and the inode.
type FileIdentity = (u64, u64);

#[cfg(unix)]
fn identity(metadata: &Metadata) -> FileIdentity {
    use std::os::unix::fs::MetadataExt;
    (metadata.dev(), metadata.ino())
}

/// Windows does not let a file that SQLite has open be deleted or moved.
#[cfg(not(unix))]
fn identity(_: &Metadata) -> FileIdentity {
    (0, 0)
}

impl WatchedFile {
    fn new(path: PathBuf) -> Result<Self> {
        let identity = identity(&fs::metadata(&path).map_err(file_error(&path))?);
        Ok(Self { path, identity })
    }

    /// `None` if the path no longer leads to this file.
    fn metadata(&self) -> Result<Option<Metadata>> {
        match fs::metadata(&self.path) {
            Ok(metadata) if identity(&metadata) == self.identity => Ok(Some(metadata)),
            Ok(_) => Ok(None),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            Err(error) => Err(file_error(&self.path)(error)),
        }
    }
}

impl Watchdog {
    pub fn start(folder: &Folder, db: &Db, health: &Arc<Health>) -> Result<Self> {
        // Counting on from the clock sets this run's numbers apart from those of any copy.
        let sql = "UPDATE last_commit SET number = max(number + 1, ?) RETURNING number";
        let now = jiff::Timestamp::now().as_microsecond();
        let first = db.transaction(|| db.value(sql, [now]))?;
        // If this fails, as on a full disk, the number reaches the file with a later checkpoint.
        let _ = db.checkpoint();
        Ok(Self {
            folder: folder.clone(),
            database: WatchedFile::new(folder.database().to_owned())?,
            wal: WatchedFile::new(folder.beside_database("-wal"))?,
            wal_index: WatchedFile::new(folder.beside_database("-shm"))?,
            lock: WatchedFile::new(folder.beside_database(".lock"))?,
            last_commit: AtomicI64::new(first),
            seen: Mutex::new(LastLook { stamp: None, commit: commit_in_file(folder.database())? }),
            health: Arc::clone(health),
        })
    }

    /// Call it inside a commit.
    pub fn number_commit(&self, db: &Db) -> Result<()> {
        let number = self.last_commit.fetch_add(1, Ordering::SeqCst) + 1;
        db.execute("UPDATE last_commit SET number = ?", [number]).map(drop)
    }

    /// An error means that nothing may be written. It usually costs two `stat` calls.
    pub fn check(&self, db: &Db) -> Result<()> {
        let mut seen = self.seen.lock();
        self.health.check()?;
        let Some(metadata) = self.database.metadata()? else {
            // The file may live on under another name, and this makes it whole.
            let _ = db.checkpoint();
            return self.fail(&self.database.path, "deleted, moved or replaced");
        };
        let stamp = metadata.modified().ok().map(|time| (time, metadata.len()));
        if stamp.is_none() || stamp != seen.stamp {
            if !self.is_still_ours(&mut seen)? {
                std::thread::sleep(SECOND_LOOK_AFTER);
                if !self.is_still_ours(&mut seen)? {
                    // A second server that got past the lock would look the same.
                    self.check_locks()?;
                    return self.fail(&self.database.path, "overwritten");
                }
            }
            seen.stamp = stamp;
        }
        if self.wal.metadata()?.is_none() {
            // It is still open, so this saves what it holds.
            let _ = db.checkpoint();
            return self.fail(&self.wal.path, "deleted, moved or replaced");
        }
        Ok(())
    }

    /// Processes take turns at the WAL through its index, and the lock keeps other servers out. One
    /// that finds either missing makes its own, and then it and this server write over each other.
    /// Losing them loses no line, so commits need not ask.
    pub fn check_locks(&self) -> Result<()> {
        for file in [&self.wal_index, &self.lock] {
            if file.metadata()?.is_none() {
                // The WAL stays where it is: it belongs to this database, and the next start reads it.
                return Err(self.health.fail(format!(
                    "{} was deleted, moved or replaced while the server was running. Start it again",
                    file.path.display()
                )));
            }
        }
        Ok(())
    }

    fn is_still_ours(&self, seen: &mut LastLook) -> Result<bool> {
        let found = match commit_in_file(&self.database.path) {
            Ok(found) => found,
            // Having no descriptor to spare says nothing about the file.
            Err(error) if error.has_code(ErrorCode::CannotOpen) => return Ok(true),
            Err(error) => return Err(error),
        };
        let is_ours =
            (seen.commit..=Some(self.last_commit.load(Ordering::SeqCst))).contains(&found);
        if is_ours {
            seen.commit = found;
        }
        Ok(is_ours)
    }

    /// Also moves our WAL away, so that it cannot damage the file that takes the database's place.
    fn fail(&self, path: &Path, how: &str) -> Result<()> {
        let mut reason = format!("{} was {how} while the server was running", path.display());
        let aside = self.folder.unused_name("-wal.old");
        if matches!(self.wal.metadata(), Ok(Some(_))) && fs::rename(&self.wal.path, &aside).is_ok()
        {
            // It is only an index of the WAL.
            let _ = fs::remove_file(self.folder.beside_database("-shm"));
            reason += &format!(", and its write-ahead log is now {}", aside.display());
        }
        reason += if path == self.wal.path {
            ". Start it again"
        } else {
            ". To put a backup in place, stop the server and use `wumpd restore`"
        };
        Err(self.health.fail(reason))
    }
}

/// The number of the last commit that a checkpoint has brought to the file, if it has one.
fn commit_in_file(file: &Path) -> Result<Option<i64>> {
    let db = connect(file, OpenMode::FileOnly)?;
    // This lets SQLite read a file that a checkpoint has yet to extend to the size in its header.
    db.sqlite.pragma_update(None, "writable_schema", true)?;
    Ok(db.value("SELECT number FROM last_commit", []).ok())
}
