//! The data folder: making it, opening it, locking it and copying it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::migrations::{self, FORMAT};
use super::{Db, Error, Result};
use crate::private;

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"WUMP");
const DATABASE_NAME: &str = "wumpd.db";
/// Subcommands write in short transactions, so a longer wait means that something is stuck.
const LOCK_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone, Debug)]
pub struct Folder {
    database: PathBuf,
}

fn file_error(path: &Path) -> impl FnOnce(std::io::Error) -> Error {
    |cause| Error::File { path: path.to_owned(), cause }
}

impl Folder {
    /// `path` is a folder, or else a database file such as a backup.
    pub fn at(path: &Path) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        Self { database: if path.is_file() { path } else { path.join(DATABASE_NAME) } }
    }

    pub fn path(&self) -> &Path {
        self.database.parent().unwrap_or(&self.database)
    }

    pub(super) fn beside_database(&self, suffix: &str) -> PathBuf {
        let mut name = self.database.clone().into_os_string();
        name.push(suffix);
        name.into()
    }

    /// Opens a database that exists.
    pub fn open(&self) -> Result<Db> {
        if !self.database.try_exists().map_err(file_error(self.path()))? {
            return Err(Error::Missing(self.path().to_owned()));
        }
        let db = self.connect()?;
        if self.is_blank(&db)? {
            return Err(Error::Missing(self.path().to_owned()));
        }
        if db.value::<i32>("PRAGMA user_version", [])? < FORMAT {
            migrations::upgrade(&db)?;
        }
        Ok(db)
    }

    /// Opens the database, making it first if need be.
    pub fn create(&self) -> Result<Db> {
        private::create_folder(self.path()).map_err(file_error(self.path()))?;
        if !self.database.exists() {
            // SQLite gives its other files the same permissions.
            private::append_to(&self.database).map_err(file_error(&self.database))?;
        }
        let db = self.connect()?;
        if self.is_blank(&db)? {
            // A commit writes whole pages, and most commits are small.
            db.0.execute_batch("PRAGMA page_size = 1024; PRAGMA auto_vacuum = INCREMENTAL")?;
            db.0.pragma_update(None, "application_id", APPLICATION_ID)?;
        }
        migrations::upgrade(&db)?;
        db.0.pragma_update(None, "journal_mode", "WAL")?;
        Ok(db)
    }

    fn connect(&self) -> Result<Db> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&self.database, flags)?;
        connection.busy_timeout(LOCK_WAIT)?;
        connection.set_prepared_statement_cache_capacity(48);
        Ok(Db(connection))
    }

    /// Refuses a database that is not ours to use, before anything is written to it.
    fn is_blank(&self, db: &Db) -> Result<bool> {
        let path = self.database.clone();
        let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                   FROM pragma_application_id, pragma_user_version";
        match db.0.query_row(sql, [], |row| <(i32, i32, i64)>::try_from(row)) {
            Ok((0 | APPLICATION_ID, 0, 0)) => Ok(true),
            Ok((APPLICATION_ID, 1..=FORMAT, _)) => Ok(false),
            Ok((APPLICATION_ID, found, _)) if found > FORMAT => Err(Error::Newer { path, found }),
            Err(error) if error.sqlite_error_code() != Some(ErrorCode::NotADatabase) => {
                Err(error.into())
            }
            _ => Err(Error::Foreign(path)),
        }
    }

    /// Keeps other servers out until the file is dropped or the process dies.
    pub(super) fn lock(&self) -> Result<File> {
        let path = self.beside_database(".lock");
        let file = private::append_to(&path).map_err(file_error(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => Err(Error::InUse(self.path().to_owned())),
            Err(TryLockError::Error(cause)) => Err(Error::File { path, cause }),
        }
    }

    /// Copies the database to a new file, or into a folder. Returns the file.
    pub fn back_up(&self, path: &Path) -> Result<PathBuf> {
        let db = self.open()?;
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        if is_folder {
            private::create_folder(path).map_err(file_error(path))?;
        }
        let target = if is_folder { path.join(DATABASE_NAME) } else { path.to_owned() };
        // An absolute path cannot be taken for a `file:` URI.
        let target = std::path::absolute(&target).map_err(file_error(&target))?;
        let file = private::create_new(&target).map_err(file_error(&target))?;
        let copied = db
            .execute("VACUUM INTO CAST(? AS TEXT)", [target.as_os_str().as_encoded_bytes()])
            .and_then(|_| file.sync_all().map_err(file_error(&target)));
        if copied.is_err() {
            // Half a backup is worse than none, and the first error is the one to report.
            let _ = fs::remove_file(&target);
        }
        copied.map(|()| target)
    }
}
