//! The data folder: opening its database, backing it up and restoring it.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use fs4::FileExt;
use rusqlite::ErrorCode;
use sha2::{Digest, Sha256};

use super::copy::{DatabaseCopy, PARTIAL};
use super::db::Db;
use super::error::{Error, Result, file_error};
use super::migrations::{self, FORMAT};
use super::watchdog::check_wal_fits;
use crate::private;

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"WUMP");
const DATABASE_NAME: &str = "wumpd.db";

// These follow the database's name in the names of the files beside it.
const LOCK: &str = ".lock";
const RESERVE: &str = ".reserve";
const UPGRADED: &str = ".format-";
const REPLACED: &str = ".replaced";
const RESULTS: &str = ".results";
/// The first release set a write-ahead log (WAL) aside under this name.
const OLD_WAL: &str = "-wal.old";
/// SQLite applies these to whatever file has the database's name.
const SQLITE_FILES: [&str; 3] = ["-wal", "-shm", "-journal"];

/// Holds the WAL at its longest, and far more graded work than a class does in a term.
const LOW_BYTES: u64 = 256 << 20;
/// Enough for one step of `prune`.
const RESERVE_BYTES: u64 = 4 << 20;
/// A larger database may take longer to write afresh than a server's commits can wait.
const MAX_BYTES_TO_WIPE_WHILE_SERVING: u64 = 100 << 20;
/// Far more files of grades than a term makes.
const RESULTS_KEPT: usize = 1000;
/// More sessions than a class starts between two backups.
const IDS_SKIPPED_AFTER_A_LOSS: i64 = 1_000_000;

fn result_line(kind: &str, bytes: &[u8]) -> String {
    let digest: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{kind} {digest}")
}

/// Where the database is, as `--data` names it.
///
/// It holds nothing open, and is a command's only way to a [`Db`]. One that only reads calls
/// [`Self::read`], and one that writes calls [`Self::open`] or [`Self::create`]. Each refuses a
/// file that is not ours, or has a newer format, before anything is written to it.
#[derive(Clone, Debug)]
pub struct Folder {
    database: PathBuf,
}

impl Folder {
    /// `path` is a folder, or else a database file such as a backup.
    pub fn at(path: &Path) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let was_file = path.extension().is_some() && path.with_added_extension("lock").exists();
        let is_file = path.is_file() || (was_file && !path.exists());
        let database = if is_file { path } else { path.join(DATABASE_NAME) };
        // SQLite keeps its other files beside the file that a link leads to, so ours go there too.
        if database.is_symlink()
            && let Ok(target) = database.canonicalize()
        {
            return Self { database: target };
        }
        Self { database }
    }

    pub fn path(&self) -> &Path {
        self.database.parent().unwrap_or(&self.database)
    }

    pub(super) fn database(&self) -> &Path {
        &self.database
    }

    pub(super) fn beside_database(&self, suffix: &str) -> PathBuf {
        let mut name = self.database.clone().into_os_string();
        name.push(suffix);
        name.into()
    }

    /// The database's name with `suffix`, and with a number too if that is taken.
    fn unused_name(&self, suffix: &str) -> PathBuf {
        let mut name = self.beside_database(suffix);
        let mut number = 1;
        while name.exists() {
            number += 1;
            name = self.beside_database(&format!("{suffix}.{number}"));
        }
        name
    }

    pub fn has_database(&self) -> bool {
        self.database.metadata().is_ok_and(|file| file.len() > 0)
    }

    /// Whether these are the very bytes of an earlier result of this kind. Nothing else can tell
    /// one from a sheet with marks that a person typed.
    pub fn has_result(&self, kind: &str, bytes: &[u8]) -> bool {
        let noted = fs::read_to_string(self.beside_database(RESULTS)).unwrap_or_default();
        let wanted = result_line(kind, bytes);
        noted.lines().any(|line| line == wanted)
    }

    /// If this fails, as in an archive that cannot be written, the result is only never replaced.
    pub fn note_result(&self, kind: &str, bytes: &[u8]) {
        let path = self.beside_database(RESULTS);
        let earlier = fs::read_to_string(&path).unwrap_or_default();
        let mut lines = vec![result_line(kind, bytes)];
        lines.extend(earlier.lines().take(RESULTS_KEPT).map(str::to_owned));
        let _ = self.make_file(&path).map(|()| fs::write(&path, lines.join("\n")));
    }

    pub(super) fn wal_bytes(&self) -> u64 {
        self.beside_database("-wal").metadata().map_or(0, |wal| wal.len())
    }

    /// Opens a database that exists, to read it. An old one is left as it is, and a temporary copy
    /// is upgraded in its place.
    pub fn read(&self) -> Result<Db> {
        let mut db = self.read_any_format()?;
        if self.format(&db)? < FORMAT {
            db = migrations::upgraded_copy(&db)?;
        }
        db.sqlite.pragma_update(None, "query_only", true)?;
        Ok(db)
    }

    /// Opens a database that exists, to change it. An old one is upgraded.
    pub fn open(&self) -> Result<Db> {
        let db = self.open_any_format()?;
        self.upgrade(&db)?;
        Ok(db)
    }

    /// Like [`Self::open`], but makes the database if the folder has never had one.
    pub fn create(&self) -> Result<Db> {
        let db = match self.open() {
            Err(Error::Missing(_)) => self.make_database().and_then(|()| self.open()),
            opened => opened,
        }?;
        db.sqlite.pragma_update(None, "journal_mode", "WAL").map_err(|error| db.explain(error))?;
        self.mark_as_used()?;
        Ok(db)
    }

    fn make_database(&self) -> Result<()> {
        private::create_folder(self.path()).map_err(file_error(self.path()))?;
        if !self.has_database() && self.wal_bytes() > 0 {
            // SQLite would delete it, and it may have the last lines of a database that was moved.
            self.set_files_aside()?;
        }
        // SQLite gives its other files the same owner and permissions.
        self.make_file(&self.database)?;
        let db = Db::connect(&self.database)?;
        // A commit writes whole pages, and most commits are small.
        db.sqlite.execute_batch("PRAGMA page_size = 1024; PRAGMA auto_vacuum = INCREMENTAL")?;
        db.sqlite.pragma_update(None, "application_id", APPLICATION_ID)?;
        migrations::upgrade(&db)
    }

    fn read_any_format(&self) -> Result<Db> {
        let has_wal = self.beside_database("-wal").exists();
        let without_locks = if has_wal { Db::connect_unlocked } else { Db::connect_to_file_alone };
        let is_protected = self.database.metadata().is_ok_and(|it| it.permissions().readonly());
        if is_protected && !has_wal {
            // SQLite would make a WAL, and be unable to remove it again.
            return self.connect(without_locks);
        }
        match self.connect(Db::connect) {
            // A running server would have made them, so there is none, and no need for locks.
            Err(error) if cannot_make_files(&error) => self.connect(without_locks),
            connected => connected,
        }
    }

    /// Every connection that writes comes from here.
    pub(super) fn open_any_format(&self) -> Result<Db> {
        let not_writable = |cause| Error::NotWritable { path: self.path().to_owned(), cause };
        let db = match self.connect(Db::connect) {
            Err(error) if cannot_make_files(&error) => return Err(not_writable(error.to_string())),
            connected => connected?,
        };
        // SQLite settles for reading a file that it cannot write.
        if db.sqlite.is_readonly(rusqlite::MAIN_DB)? {
            return Err(not_writable("the database is read-only".to_owned()));
        }
        if self.wal_bytes() > 0 && !self.is_served() {
            // There has been a crash. If the WAL and the file do not fit, a write would spoil both.
            db.check_integrity()?;
        }
        db.set_checkpoint_on_close(true)?;
        // A commit returns only once it is on the disk. On macOS that takes the second setting too.
        db.sqlite.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")?;
        Ok(db)
    }

    /// Connects, and refuses what is not a database that this wumpd can use.
    fn connect(&self, connect: fn(&Path) -> Result<Db>) -> Result<Db> {
        // Worked out first, since another command may be making the database just now.
        let missing = self.why_missing();
        self.database.try_exists().map_err(file_error(self.path()))?;
        if !self.has_database() {
            return Err(missing);
        }
        let had_wal = self.beside_database("-wal").exists();
        let db = connect(&self.database)?;
        // A WAL that this very connection brings about should go with it. Any other is left alone.
        db.set_checkpoint_on_close(!had_wal)?;
        check_wal_fits(self, &db)?;
        if self.format(&db)? == 0 { Err(missing) } else { Ok(db) }
    }

    /// A server on a new, empty database would look healthy, and know no student. So a folder that
    /// has had a database gets another only after someone has deleted the sign of the first.
    fn why_missing(&self) -> Error {
        let (path, lock) = (self.database.clone(), self.beside_database(LOCK));
        if path.is_symlink() {
            Error::Gone { sign: path.clone(), path }
        } else if lock.exists() {
            Error::Gone { path, sign: lock }
        } else {
            Error::Missing(self.path().to_owned())
        }
    }

    /// Makes the lock file, which stays, and so shows that the folder has had a database.
    pub(super) fn mark_as_used(&self) -> Result<()> {
        private::create_folder(self.path()).map_err(file_error(self.path()))?;
        self.make_file(&self.beside_database(LOCK))
    }

    /// 0 for a blank database. One that is not ours to use is an error.
    fn format(&self, db: &Db) -> Result<u32> {
        let path = self.database.clone();
        let sql = "SELECT application_id, user_version,
                          (SELECT count(*) FROM sqlite_schema) AS objects
                   FROM pragma_application_id, pragma_user_version";
        let header: rusqlite::Result<(i32, u32, i64)> = db.sqlite.query_row(sql, [], |row| {
            Ok((row.get("application_id")?, row.get("user_version")?, row.get("objects")?))
        });
        match header {
            Ok((0 | APPLICATION_ID, 0, 0)) => Ok(0),
            Ok((APPLICATION_ID, found @ 1..=FORMAT, _)) => Ok(found),
            Ok((APPLICATION_ID, found, _)) if found > FORMAT => {
                Err(Error::Newer { path, found, known: FORMAT })
            }
            Err(error) if error.sqlite_error_code() != Some(ErrorCode::NotADatabase) => {
                Err(db.explain(error))
            }
            Ok(_) | Err(_) => Err(Error::Foreign(path)),
        }
    }

    /// Upgrades a database of an old format, after making a copy of it as it was.
    fn upgrade(&self, db: &Db) -> Result<()> {
        let found = self.format(db)?;
        if found == FORMAT {
            return Ok(());
        }
        // A server of an earlier release would go on writing its own format, and spoil ours.
        let _lock = self.lock_or(Error::InUseByOlder)?;
        let path = self.unused_name(&format!("{UPGRADED}{found}"));
        let copy = DatabaseCopy::new(db, &path)?;
        self.give_to_owner(copy.file());
        copy.finish()?;
        if let Err(error) = migrations::upgrade(db) {
            // The database is as it was, and every new try would add another copy.
            let _ = fs::remove_file(&path);
            return Err(error);
        }
        tracing::warn!(copy = ?path, from = found, to = FORMAT, "upgraded the database");
        Ok(())
    }

    /// Keeps other servers out until the file is dropped or the process dies.
    pub(super) fn lock(&self) -> Result<File> {
        self.lock_or(Error::InUse)
    }

    fn lock_or(&self, in_use: fn(PathBuf) -> Error) -> Result<File> {
        self.mark_as_used()?;
        let path = self.beside_database(LOCK);
        let file = File::options().read(true).write(true).open(&path).map_err(file_error(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => Err(in_use(self.path().to_owned())),
            Err(TryLockError::Error(cause)) => Err(Error::File { path, cause }),
        }
    }

    /// Whether a server is running on this folder.
    pub(super) fn is_served(&self) -> bool {
        File::open(self.beside_database(LOCK))
            .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Makes an empty file, unless it exists.
    fn make_file(&self, path: &Path) -> Result<()> {
        match private::create_new(path) {
            Ok(file) => self.give_to_owner(&file),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(file_error(path)(error)),
        }
        Ok(())
    }

    /// A file that was made under `sudo` must belong to the service's user, or the server could not
    /// open it. Only root may give a file away, and nobody else needs to.
    #[cfg(unix)]
    fn give_to_owner(&self, file: &File) {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = self.path().metadata().and_then(|it| fchown(file, Some(it.uid()), Some(it.gid())));
    }

    #[cfg(not(unix))]
    fn give_to_owner(&self, _: &File) {}

    /// Copies the database, in the format that it has, to a new file or into a folder. Returns the
    /// file. A damaged database is refused, since its copy could not be restored.
    pub fn back_up(&self, path: &Path) -> Result<PathBuf> {
        let db = self.read_any_format()?;
        db.check_integrity()?;
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        if is_folder {
            private::create_folder(path).map_err(file_error(path))?;
        }
        let target = if is_folder { path.join(DATABASE_NAME) } else { path.to_owned() };
        let target = Self { database: std::path::absolute(&target).map_err(file_error(&target))? };
        if let Some(file) = target.database_files().into_iter().next() {
            return Err(Error::Exists(file));
        }
        let copy = DatabaseCopy::new(&db, &target.database)?;
        // Reset the copy's commit number, so that a running server notices if someone copies it over
        // the live database. Format 1 has no such number.
        if db.sqlite.table_exists(None, "last_commit")? {
            copy.connect()?.execute("UPDATE last_commit SET number = 0", [])?;
        }
        copy.finish()?;
        Ok(target.database)
    }

    /// Puts a copy of `backup` in the database's place. Nothing is changed unless the backup is
    /// sound and no server is running. Returns the folder that any old files went to.
    pub fn restore(&self, backup: &Self) -> Result<Option<PathBuf>> {
        let not_a_backup = |what| Error::NotABackup { path: backup.database.clone(), what };
        if same_file::is_same_file(&backup.database, &self.database).unwrap_or(false) {
            return Err(not_a_backup("the database itself"));
        }
        let source = match backup.read_any_format() {
            Err(Error::Missing(_) | Error::Gone { .. }) => Err(not_a_backup("missing or empty")),
            source => source,
        }?;
        source.check_integrity()?;
        // Logs and students' notes name sessions that the backup lacks, so their ids stay used.
        let in_backup = source.last_session_id()?;
        let last_id = match self.read_any_format().and_then(|db| db.last_session_id()) {
            Ok(id) => id.max(in_backup),
            Err(Error::Missing(_)) => in_backup,
            Err(_) => in_backup.saturating_add(IDS_SKIPPED_AFTER_A_LOSS),
        };
        let _lock = self.lock_or(Error::RestoreUnderServer)?;
        let copy = DatabaseCopy::new(&source, &self.database)?;
        copy.connect()?.set_last_session_id(last_id)?;
        self.give_to_owner(copy.file());
        let old_files = self.set_files_aside()?;
        copy.finish()?;
        Ok(old_files)
    }

    /// The database and SQLite's files beside it, as far as they exist.
    fn database_files(&self) -> Vec<PathBuf> {
        let files = [""].into_iter().chain(SQLITE_FILES).map(|it| self.beside_database(it));
        files.filter(|file| file.exists()).collect()
    }

    /// They keep their names and stay together, so that `--data` can still read them.
    fn set_files_aside(&self) -> Result<Option<PathBuf>> {
        let files = self.database_files();
        if files.is_empty() {
            return Ok(None);
        }
        let aside = self.unused_name(REPLACED);
        private::create_folder(&aside).map_err(file_error(&aside))?;
        for file in files {
            let moved = aside.join(file.file_name().unwrap_or_default());
            fs::rename(&file, moved).map_err(file_error(&file))?;
        }
        Ok(Some(aside))
    }

    /// What upgrades and restores have left beside the database, and where in each a database is.
    pub(super) fn all_copies(&self) -> Vec<(PathBuf, Self)> {
        let starts = [UPGRADED, REPLACED, PARTIAL, OLD_WAL].map(|it| self.beside_database(it));
        let is_copy = |path: &PathBuf| {
            let path = path.to_string_lossy();
            starts.iter().any(|start| path.starts_with(&*start.to_string_lossy()))
                && !SQLITE_FILES.iter().chain(&[LOCK, RESERVE]).any(|end| path.ends_with(end))
        };
        let with_database = |path: PathBuf| {
            let name = self.database.file_name().unwrap_or_default();
            let database = if path.is_dir() { path.join(name) } else { path.clone() };
            (path, Self { database })
        };
        let entries = fs::read_dir(self.path()).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(is_copy).map(with_database).collect()
    }

    /// The copies that may still hold someone who has been erased: those that cannot be read, and
    /// those with a person whom the database lacks.
    pub fn copies(&self) -> Vec<PathBuf> {
        let is_clean = |copy: &Self| self.read()?.has_everyone_in(&copy.read_any_format()?);
        let copies = self.all_copies().into_iter();
        copies.filter(|(_, copy)| !is_clean(copy).unwrap_or(false)).map(|(path, _)| path).collect()
    }

    /// Whether [`Db::wipe_unused_space`] could make a running server refuse its players' moves.
    pub fn would_wiping_stall_a_server(&self) -> Result<bool> {
        let size = self.database.metadata().map_err(file_error(&self.database))?.len();
        Ok(size > MAX_BYTES_TO_WIPE_WHILE_SERVING && self.is_served())
    }

    /// Keeps a little room in an empty file, since even deleting needs some. A server works as
    /// well without it, so an error is not reported.
    pub(super) fn keep_reserve(&self) {
        let path = self.beside_database(RESERVE);
        if private::create_new(&path).is_ok_and(|file| file.allocate(RESERVE_BYTES).is_err()) {
            // An empty one would keep the next try from making it.
            let _ = fs::remove_file(path);
        }
    }

    /// Frees that room if the disk is low. Call it before opening the database to remove sessions.
    pub fn use_reserve(&self) {
        if is_disk_low(self.path()) {
            let _ = fs::remove_file(self.beside_database(RESERVE));
        }
    }
}

/// In a read-only folder or on a full disk, SQLite cannot make the files that connections share.
fn cannot_make_files(error: &Error) -> bool {
    let codes = [ErrorCode::CannotOpen, ErrorCode::ReadOnly, ErrorCode::SystemIoFailure];
    codes.into_iter().any(|code| error.has_code(code))
}

/// Whether the disk that holds `path` has only the room left that is kept for graded work. One
/// that cannot say is taken to have room.
pub fn is_disk_low(path: &Path) -> bool {
    fs4::statvfs(path).is_ok_and(|disk| is_low(disk.available_space(), disk.total_space()))
}

/// A small disk keeps a tenth, or nobody could ever play on it.
fn is_low(available_bytes: u64, total_bytes: u64) -> bool {
    available_bytes < LOW_BYTES.min(total_bytes / 10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disk_is_low_under_256_mib_or_a_tenth_of_a_small_one() {
        for (available_mib, total_mib, expected) in
            [(255, 100_000, true), (256, 100_000, false), (9, 100, true), (11, 100, false)]
        {
            assert_eq!(is_low(available_mib << 20, total_mib << 20), expected);
        }
    }
}
