//! One connection to the database, and the few helpers that every operation is written with.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::config::DbConfig;
use rusqlite::ffi::SQLITE_CONSTRAINT_FOREIGNKEY;
use rusqlite::types::{FromSql, FromSqlError, Type};
use rusqlite::{Connection, ErrorCode, Params, Row, Statement, Transaction, TransactionBehavior};

use super::error::{Error, Result, file_error};
use crate::private;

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
    /// `file` is what errors name.
    pub(super) fn new(connection: Connection, file: &Path) -> Self {
        Self { sqlite: connection, file: file.to_owned() }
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

    /// Copies the write-ahead log (WAL) into the database, as far as readers allow. Returns the
    /// log's length in pages.
    pub(super) fn checkpoint(&self) -> Result<i64> {
        self.query("PRAGMA wal_checkpoint(PASSIVE)", |query| {
            query.query_row([], |row| row.get("log"))
        })
    }

    /// Copies all of the WAL and empties it. Returns `false` if a reader still needed it after `wait`,
    /// which should be short, since a server's commits are held up meanwhile.
    pub(super) fn empty_wal(&self, wait: Duration) -> Result<bool> {
        let usual_wait_ms: u32 = self.value("PRAGMA busy_timeout", [])?;
        self.sqlite.busy_timeout(wait)?;
        let is_busy = self.value::<bool>("PRAGMA wal_checkpoint(TRUNCATE)", []);
        self.sqlite.busy_timeout(Duration::from_millis(usual_wait_ms.into()))?;
        Ok(!is_busy?)
    }

    /// The last connection to close empties the WAL into the database, unless this is turned off.
    pub(super) fn set_checkpoint_on_close(&self, is_on: bool) -> Result<()> {
        self.sqlite.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !is_on)?;
        Ok(())
    }

    /// Writes one moment of the database to a new file, which only its owner can read.
    pub(super) fn copy_to(&self, target: &Path) -> Result<()> {
        let file = private::create_new(target).map_err(file_error(target))?;
        let copied = self
            .execute("VACUUM INTO CAST(? AS TEXT)", [target.as_os_str().as_encoded_bytes()])
            .map_err(|error| {
                if error.has_code(ErrorCode::DiskFull) {
                    Error::NotWritable { path: target.to_owned(), cause: error.to_string() }
                } else {
                    error
                }
            })
            .and_then(|_| file.sync_all().map_err(file_error(target)));
        if copied.is_err() {
            // Half a copy is worse than none, and the first error is the one to report.
            let _ = std::fs::remove_file(target);
        }
        copied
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
