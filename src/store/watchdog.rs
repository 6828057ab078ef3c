//! Notices when the database is deleted, moved or overwritten.
//!
//! SQLite does not. It goes on writing to the files that it has open, though they have no name any
//! more, and it applies a write-ahead log (WAL) to whatever file has the database's name.
//!
//! A file that was deleted or moved has another identity, or none. One that was overwritten keeps
//! its identity, so every commit of a server stores a rising number. A checkpoint brings that number
//! to the file itself, where it must never go back.

use std::fs::{self, File, Metadata};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rusqlite::ErrorCode;

use super::db::Db;
use super::error::{Error, Result, file_error};
use super::folder::Folder;

/// A subcommand's checkpoint can make the file unreadable for an instant, and SQLite has no way to
/// wait for its end that does not write. So the server is stopped only if a second look agrees.
const SECOND_LOOK_AFTER: Duration = Duration::from_millis(50);

/// Knows which files the server opened. The writer asks it before every commit.
pub struct Watchdog {
    database: WatchedFile,
    wal: WatchedFile,
    /// The WAL's index and the server's lock. A process that finds either missing makes its own, and
    /// then it and this server write over each other.
    locks: [WatchedFile; 2],
    last_commit: i64,
    /// The number in the database file, which is read again only when its time or size has changed.
    commit_in_file: Option<i64>,
    time_and_size: Option<(SystemTime, u64)>,
}

struct WatchedFile {
    path: PathBuf,
    identity: (u64, u64),
}

impl Watchdog {
    pub fn start(folder: &Folder, db: &Db) -> Result<Self> {
        let stored: i64 = db.value("SELECT number FROM last_commit", [])?;
        let watch = |suffix| WatchedFile::new(folder.beside_database(suffix));
        let mut watchdog = Self {
            database: watch("")?,
            wal: watch("-wal")?,
            locks: [watch("-shm")?, watch(".lock")?],
            // Counting on from the clock sets this run's numbers apart from those of any copy.
            last_commit: stored.max(jiff::Timestamp::now().as_microsecond()),
            commit_in_file: commit_in_file(folder.database())?,
            time_and_size: None,
        };
        watchdog.number_commit(db)?;
        // If this fails, as on a full disk, the number reaches the file with a later checkpoint.
        let _ = watchdog.checkpoint(db);
        Ok(watchdog)
    }

    /// Call it inside each commit.
    pub fn number_commit(&mut self, db: &Db) -> Result<()> {
        self.last_commit += 1;
        let ahead = self.last_commit - self.commit_in_file.unwrap_or(0);
        let sql = "UPDATE last_commit SET number = ?, ahead = ?";
        db.execute(sql, [self.last_commit, ahead]).map(drop)
    }

    /// Brings the database file up to date. The WAL then starts over with a numbered commit, so that
    /// [`check_wal_fits`] has one to go by.
    pub fn checkpoint(&mut self, db: &Db) -> Result<()> {
        db.checkpoint()?;
        self.is_still_ours()?;
        self.number_commit(db)
    }

    /// An error means that nothing may be written, and [`Error::Failed`] that this is for good. The
    /// WAL always stays where it is, since it may be the only place that has the last lines.
    pub fn check(&mut self, db: &Db) -> Result<()> {
        const GONE: &str = "deleted, moved or replaced";
        const RESTART: &str = "Start it again";
        const PUT_BACK: &str = "Put it back, or put a backup in its place with `wumpd restore`";
        let Some(metadata) = self.database.metadata()? else {
            // The file is still open, and may live on under another name. This makes it whole.
            let _ = db.checkpoint_all();
            return Err(self.database.was(GONE, PUT_BACK));
        };
        let is_overwritten = self.is_overwritten(&metadata)?;
        if !is_overwritten && self.wal.metadata()?.is_none() {
            // This too is still open, so what it holds can be saved.
            let _ = db.checkpoint_all();
            return Err(self.wal.was(GONE, RESTART));
        }
        // These come first, since a second server that got past the lock also overwrites the file.
        for lock in &self.locks {
            if lock.metadata()?.is_none() {
                return Err(lock.was(GONE, RESTART));
            }
        }
        if is_overwritten { Err(self.database.was("overwritten", PUT_BACK)) } else { Ok(()) }
    }

    fn is_overwritten(&mut self, metadata: &Metadata) -> Result<bool> {
        let time_and_size = metadata.modified().ok().map(|time| (time, metadata.len()));
        let is_unchanged = time_and_size.is_some() && time_and_size == self.time_and_size;
        if !is_unchanged && !self.is_still_ours()? {
            std::thread::sleep(SECOND_LOOK_AFTER);
            if !self.is_still_ours()? {
                return Ok(true);
            }
        }
        self.time_and_size = time_and_size;
        Ok(false)
    }

    fn is_still_ours(&mut self) -> Result<bool> {
        let found = match commit_in_file(&self.database.path) {
            // Having no descriptor to spare says nothing about the file.
            Err(error) if error.has_code(ErrorCode::CannotOpen) => return Ok(true),
            found => found?,
        };
        let is_ours = (self.commit_in_file..=Some(self.last_commit)).contains(&found);
        if is_ours {
            self.commit_in_file = found;
        }
        Ok(is_ours)
    }
}

impl WatchedFile {
    fn new(path: PathBuf) -> Result<Self> {
        let identity = identity(&fs::metadata(&path).map_err(file_error(&path))?);
        Ok(Self { path, identity })
    }

    /// `None` if the path no longer leads to this file.
    fn metadata(&self) -> Result<Option<Metadata>> {
        match fs::metadata(&self.path) {
            Ok(metadata) => Ok((identity(&metadata) == self.identity).then_some(metadata)),
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(None),
                _ => Err(file_error(&self.path)(error)),
            },
        }
    }

    fn was(&self, how: &str, remedy: &str) -> Error {
        let path = self.path.display();
        Error::Failed(format!("{path} was {how} while the server was running. {remedy}"))
    }
}

/// The device and the inode.
#[cfg(unix)]
fn identity(metadata: &Metadata) -> (u64, u64) {
    use std::os::unix::fs::MetadataExt;
    (metadata.dev(), metadata.ino())
}

/// Windows does not let a file that SQLite has open be deleted or moved.
#[cfg(not(unix))]
fn identity(_: &Metadata) -> (u64, u64) {
    (0, 0)
}

/// The number of the last commit that a checkpoint has brought to the file, if it has one.
fn commit_in_file(file: &Path) -> Result<Option<i64>> {
    let db = Db::connect_to_file_alone(file)?;
    // This lets SQLite read a file that a checkpoint has yet to extend to the size in its header.
    db.sqlite.pragma_update(None, "writable_schema", true)?;
    Ok(db.value("SELECT number FROM last_commit", []).ok())
}

/// Refuses a database that was put beside the WAL of another, as by copying a backup into place
/// after a crash. SQLite would mix the two, and the first write would make that for good.
pub fn check_wal_fits(folder: &Folder, db: &Db) -> Result<()> {
    if folder.wal_bytes() == 0 {
        return Ok(());
    }
    let file = folder.database();
    // The WAL says which numbers its own file can have. One from before format 3 does not.
    let sql = "SELECT number - ahead, number FROM last_commit";
    let expected = db.query(sql, |it| it.query_row([], |row| Ok(row.get(0)?..=row.get(1)?))).ok();
    let is_another = expected.zip(commit_in_file(file)?).is_some_and(|(it, n)| !it.contains(&n));
    // A running server moves both numbers on as we read them, and does its own checking.
    if (is_another && !folder.is_served()) || is_without_wal(file).map_err(file_error(file))? {
        return Err(Error::StaleWal(file.display().to_string()));
    }
    Ok(())
}

/// Whether a database's header says that it has never had a WAL, as a fresh backup's does.
fn is_without_wal(file: &Path) -> std::io::Result<bool> {
    const WRITE_VERSION_OFFSET: usize = 18;
    let mut file = File::open(file)?;
    let mut header = Vec::new();
    let read = file.by_ref().take(20).read_to_end(&mut header);
    // On Unix, closing it would release the locks of this process's connections to the file.
    #[cfg(unix)]
    std::mem::forget(file);
    read.map(|_| header.get(WRITE_VERSION_OFFSET) == Some(&1))
}
