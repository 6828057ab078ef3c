//! One connection to the database, and the few helpers that every operation is written with.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::config::DbConfig;
use rusqlite::ffi::SQLITE_CONSTRAINT_FOREIGNKEY;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, Type, ValueRef};
use rusqlite::{Connection, ErrorCode, OpenFlags, Params, Row, Statement};
use rusqlite::{Transaction, TransactionBehavior};

use super::error::{Error, Result};
use crate::model::{GuestId, PlayerId, RaceId, SessionId};

/// Subcommands write in short transactions, so a longer wait means that something is stuck.
const LOCK_WAIT: Duration = Duration::from_secs(5);

/// One blocking connection to a database of the current format.
///
/// A `Folder` opens it. Subcommands call it directly, and a server's tasks get it inside the
/// closures that they hand to `Store`. The other files of this module each add the operations on
/// their own tables, so no SQL is seen outside. Other processes may have the database open too:
/// what must be read or written as a whole takes a transaction, and none is held for long.
pub struct Db {
    pub(super) sqlite: Connection,
    file: PathBuf,
}

impl Db {
    /// The usual way to connect, which takes turns with other processes.
    pub(super) fn connect(file: &Path) -> Result<Self> {
        let sqlite = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        // A service may have no temporary folder, which SQLite wants for a large statement.
        sqlite.pragma_update(None, "temp_store", "MEMORY")?;
        Self::new(sqlite, file)
    }

    /// Reads the database and its write-ahead log (WAL) where no file can be made, as on a full disk.
    /// It takes no locks, so it is sound only while nobody writes.
    pub(super) fn connect_unlocked(file: &Path) -> Result<Self> {
        let no_locks = if cfg!(windows) { "vfs=win32-none" } else { "vfs=unix-none" };
        let db = Self::connect_read_only(file, no_locks)?;
        // This keeps the WAL's index in memory, instead of in the file `-shm`.
        db.sqlite.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
        Ok(db)
    }

    /// The same, but ignores any WAL.
    pub(super) fn connect_to_file_alone(file: &Path) -> Result<Self> {
        Self::connect_read_only(file, "immutable=1")
    }

    fn connect_read_only(file: &Path, parameter: &str) -> Result<Self> {
        let bytes = file.as_os_str().as_encoded_bytes();
        let escaped: String = bytes.iter().map(|byte| format!("%{byte:02X}")).collect();
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        Self::new(Connection::open_with_flags(format!("file:{escaped}?{parameter}"), flags)?, file)
    }

    /// `file` is what errors name.
    pub(super) fn new(sqlite: Connection, file: &Path) -> Result<Self> {
        sqlite.busy_timeout(LOCK_WAIT)?;
        sqlite.pragma_update(None, "foreign_keys", true)?;
        let db = Self { sqlite, file: file.to_owned() };
        db.set_checkpoint_on_close(false)?;
        Ok(db)
    }

    pub(super) fn file(&self) -> &Path {
        &self.file
    }

    pub(super) fn malformed(&self, cause: impl ToString) -> Error {
        Error::Malformed { path: self.file().to_owned(), cause: cause.to_string() }
    }

    /// Lets an error about damage name the file and the remedy.
    pub(super) fn explain(&self, error: rusqlite::Error) -> Error {
        if error.sqlite_error_code() == Some(ErrorCode::DatabaseCorrupt) {
            self.malformed(error)
        } else if error.sqlite_extended_error_code() == Some(SQLITE_CONSTRAINT_FOREIGNKEY) {
            // Every foreign key leads to `players`.
            Error::PlayerGone
        } else {
            Error::Sqlite(error)
        }
    }

    /// Reads every page, and compares every index with its table. A damaged index gives no error
    /// otherwise: a query just misses rows.
    pub fn check_integrity(&self) -> Result<()> {
        let finding: String = self.value("PRAGMA integrity_check(1)", [])?;
        // A heading may precede the finding.
        let finding = finding.lines().last().unwrap_or_default();
        if finding == "ok" { Ok(()) } else { Err(self.malformed(finding)) }
    }

    /// Makes all the changes of `work`, or none.
    pub fn transaction<T, E: From<Error>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        if self.sqlite.is_autocommit() {
            self.within(TransactionBehavior::Immediate, work)
        } else {
            self.savepoint(work)?
        }
    }

    /// Lets `work` read one moment of the database, whatever is written meanwhile.
    pub(super) fn snapshot<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.sqlite.is_autocommit() {
            self.within(TransactionBehavior::Deferred, work)
        } else {
            work()
        }
    }

    fn within<T, E: From<Error>>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let transaction = Transaction::new_unchecked(&self.sqlite, behavior)
            .map_err(|error| self.explain(error))?;
        let value = work()?;
        transaction.commit().map_err(|error| self.explain(error))?;
        Ok(value)
    }

    /// Runs `work` inside a transaction, and undoes its changes alone if it fails. That is the
    /// inner error. The outer one means that the whole transaction is lost.
    pub(super) fn savepoint<T, E: From<Error>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<Result<T, E>, E> {
        self.execute("SAVEPOINT work", [])?;
        let result = work();
        if result.is_err() {
            // After some errors, such as a full disk, SQLite has rolled back everything.
            if self.sqlite.is_autocommit() {
                return result.map(Ok);
            }
            self.execute("ROLLBACK TO work", [])?;
        }
        self.execute("RELEASE work", [])?;
        Ok(result)
    }

    /// Returns the number of rows changed.
    pub(super) fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.query(sql, |query| query.execute(params))
    }

    pub(super) fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.query(sql, |query| query.query_map(params, read)?.collect())
    }

    /// For a query that always gives one value.
    pub(super) fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<T> {
        self.query(sql, |query| query.query_row(params, |row| row.get(0)))
    }

    /// Hands a prepared statement to `run`.
    pub(super) fn query<T>(
        &self,
        sql: &str,
        run: impl FnOnce(&mut Statement) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let result = self.sqlite.prepare_cached(sql).and_then(|mut statement| run(&mut statement));
        result.map_err(|error| self.explain(error))
    }

    /// Copies the WAL into the database file, as far as readers allow.
    pub(super) fn checkpoint(&self) -> Result<()> {
        self.value::<bool>("PRAGMA wal_checkpoint(PASSIVE)", []).map(drop)
    }

    /// The same, but waits for readers to get out of the way.
    pub(super) fn checkpoint_all(&self) -> Result<()> {
        self.value::<bool>("PRAGMA wal_checkpoint(FULL)", []).map(drop)
    }

    /// Copies all of the WAL and empties it. Returns `false` if a reader still needed it after `wait`,
    /// which should be short, since a server's commits are held up meanwhile.
    pub(super) fn empty_wal(&self, wait: Duration) -> Result<bool> {
        self.sqlite.busy_timeout(wait)?;
        let is_busy = self.value::<bool>("PRAGMA wal_checkpoint(TRUNCATE)", []);
        self.sqlite.busy_timeout(LOCK_WAIT)?;
        Ok(!is_busy?)
    }

    /// If this is on, and the connection is the last to close, it empties the WAL into the database
    /// and deletes it. It starts off, since the WAL may belong to another file.
    pub(super) fn set_checkpoint_on_close(&self, is_on: bool) -> Result<()> {
        self.sqlite.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !is_on)?;
        Ok(())
    }
}

/// The error for a column whose value makes no sense.
pub fn unreadable(cause: impl std::error::Error + Send + Sync + 'static) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(0, Type::Text, Box::new(FromSqlError::other(cause)))
}

pub fn parse<T: FromStr<Err = strum::ParseError>>(text: String) -> rusqlite::Result<T> {
    text.parse().map_err(unreadable)
}

pub fn time(milliseconds: i64) -> rusqlite::Result<Timestamp> {
    Timestamp::from_millisecond(milliseconds).map_err(unreadable)
}

/// Lets ids go into queries and come out of rows as the numbers that they are.
macro_rules! stored_as_number {
    ($($id:ty),*) => {$(
        impl ToSql for $id {
            fn to_sql(&self, target: Assign) -> rusqlite::Result<()> {
                self.0.to_sql(target)
            }
        }

        impl FromSql for $id {
            fn column_result(value: ValueRef) -> FromSqlResult<Self> {
                i64::column_result(value).map(Self)
            }
        }
    )*};
}

stored_as_number!(SessionId, PlayerId, GuestId, RaceId);
