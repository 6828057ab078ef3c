//! The data folder: making it, opening it and locking it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

use super::connect::{OpenMode, connect, is_without_wal};
use super::db::Db;
use super::error::{Error, Result, file_error};
use super::migrations::{self, FORMAT};
use crate::private;

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"WUMP");
pub const DATABASE_NAME: &str = "wumpd.db";
/// What follows the database's name in a copy made before an upgrade, and before a restore.
const UPGRADED: &str = ".format-";
pub(super) const REPLACED: &str = ".replaced";

/// Where the database is, as `--data` names it.
///
/// It holds nothing open, and is the only way to a [`Db`]. A command that only reads calls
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
        let database = if path.is_file() { path } else { path.join(DATABASE_NAME) };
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

    /// The copies that upgrades and restores have left beside the database.
    pub fn copies(&self) -> Vec<PathBuf> {
        let starts = [UPGRADED, REPLACED].map(|it| self.beside_database(it).display().to_string());
        let entries = fs::read_dir(self.path()).into_iter().flatten().flatten();
        let is_copy =
            |path: &PathBuf| starts.iter().any(|start| path.to_string_lossy().starts_with(start));
        entries.map(|entry| entry.path()).filter(is_copy).collect()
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

    pub(super) fn read_any_format(&self) -> Result<Db> {
        let is_protected = self.database.metadata().is_ok_and(|it| it.permissions().readonly());
        // The last writable connection to close empties the WAL into the database, and removes
        // it. That is wanted only if this very connection is what brings a WAL about.
        let (usual, fallback) = if self.beside_database("-wal").exists() {
            (OpenMode::ReadOnly, OpenMode::Unlocked)
        } else if is_protected {
            (OpenMode::FileOnly, OpenMode::FileOnly)
        } else {
            (OpenMode::ReadWrite, OpenMode::FileOnly)
        };
        match self.connect_to_existing(usual) {
            // A running server would have made them, so there is none, and no need for locks.
            Err(error) if cannot_make_files(&error) => self.connect_to_existing(fallback),
            connected => connected,
        }
    }

    /// Opens a database that exists, to change it. An old one is upgraded.
    pub fn open(&self) -> Result<Db> {
        self.check_after_crash()?;
        let not_writable = |cause| Error::NotWritable { path: self.path().to_owned(), cause };
        let db = match self.connect_to_existing(OpenMode::ReadWrite) {
            Err(error) if cannot_make_files(&error) => return Err(not_writable(error.to_string())),
            connected => connected?,
        };
        // SQLite settles for reading a file that it cannot write.
        if db.sqlite.is_readonly(rusqlite::MAIN_DB)? {
            return Err(not_writable("the database is read-only".to_owned()));
        }
        self.upgrade(&db)?;
        Ok(db)
    }

    /// Like [`Self::open`], but makes the database if there is none.
    pub fn create(&self) -> Result<Db> {
        private::create_folder(self.path()).map_err(file_error(self.path()))?;
        if !self.database.exists() {
            // SQLite gives its other files the same permissions.
            private::append_to(&self.database).map_err(file_error(&self.database))?;
        }
        self.check_after_crash()?;
        let db = self.connect(OpenMode::ReadWrite)?;
        if self.format(&db)? == 0 {
            // A commit writes whole pages, and most commits are small.
            db.sqlite.execute_batch("PRAGMA page_size = 1024; PRAGMA auto_vacuum = INCREMENTAL")?;
            db.sqlite.pragma_update(None, "application_id", APPLICATION_ID)?;
            migrations::upgrade(&db)?;
        }
        self.upgrade(&db)?;
        db.sqlite.pragma_update(None, "journal_mode", "WAL").map_err(|error| db.explain(error))?;
        Ok(db)
    }

    /// A WAL with no server is left from a crash, after which another file may have been copied into
    /// place. The two would not fit, and the first write would make that for good.
    fn check_after_crash(&self) -> Result<()> {
        if !self.has_wal() || self.lock().is_err() {
            return Ok(());
        }
        match self.connect(OpenMode::ReadOnly).and_then(|db| db.check_integrity()) {
            Err(damage @ Error::Malformed { .. }) => Err(damage),
            // The caller is about to meet any other fault, and knows better what to say of it.
            Ok(()) | Err(_) => Ok(()),
        }
    }

    fn has_wal(&self) -> bool {
        self.beside_database("-wal").metadata().is_ok_and(|wal| wal.len() > 0)
    }

    /// Upgrades a database of an old format, after making a copy that the old release can use.
    fn upgrade(&self, db: &Db) -> Result<()> {
        let found = self.format(db)?;
        if found == FORMAT {
            return Ok(());
        }
        // A server of the old release would go on writing the old format.
        let _lock = match self.lock() {
            Err(Error::InUse(path)) => return Err(Error::InUseByOlder(path)),
            locked => locked?,
        };
        let copy = self.unused_name(&format!("{UPGRADED}{found}"));
        db.copy_to(&copy)?;
        if let Err(error) = migrations::upgrade(db) {
            // The database is as it was, and every new try would add another copy.
            let _ = fs::remove_file(&copy);
            return Err(error);
        }
        tracing::warn!(?copy, from = found, to = FORMAT, "upgraded the database");
        Ok(())
    }

    /// The database's name with `suffix`, and with a number too if that is taken.
    pub(super) fn unused_name(&self, suffix: &str) -> PathBuf {
        let mut name = self.beside_database(suffix);
        let mut number = 1;
        while name.exists() {
            number += 1;
            name = self.beside_database(&format!("{suffix}.{number}"));
        }
        name
    }

    fn connect_to_existing(&self, access: OpenMode) -> Result<Db> {
        if self.database.try_exists().map_err(file_error(self.path()))? {
            let db = self.connect(access)?;
            if self.format(&db)? > 0 {
                return Ok(db);
            }
        }
        Err(Error::Missing(self.path().to_owned()))
    }

    fn connect(&self, access: OpenMode) -> Result<Db> {
        if self.has_wal() && is_without_wal(&self.database).map_err(file_error(&self.database))? {
            return Err(Error::StaleWal(self.database.display().to_string()));
        }
        connect(&self.database, access)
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

    /// Keeps other servers out until the file is dropped or the process dies.
    pub(super) fn lock(&self) -> Result<File> {
        let path = self.beside_database(".lock");
        private::append_to(&path).map_err(file_error(&path))?;
        // Windows cannot lock a file that is open only for appending.
        let file = File::options().read(true).write(true).open(&path).map_err(file_error(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => Err(Error::InUse(self.path().to_owned())),
            Err(TryLockError::Error(cause)) => Err(Error::File { path, cause }),
        }
    }
}

/// In a read-only folder or on a full disk, SQLite cannot make the files that connections share.
fn cannot_make_files(error: &Error) -> bool {
    let codes = [ErrorCode::CannotOpen, ErrorCode::ReadOnly, ErrorCode::SystemIoFailure];
    codes.into_iter().any(|code| error.has_code(code))
}
