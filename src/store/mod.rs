//! SQLite: players, sessions and their lines. All SQL lives here.
//!
//! [`Db`] is one blocking connection, which is all that a subcommand needs. A server goes through
//! [`Store`], which commits for many players at once.

mod folder;
mod ids;
mod journal;
mod labs;
mod migrations;
mod players;
mod queue;
mod results;
mod session_row;
mod sessions;
mod syncer;
#[cfg(test)]
mod tests;
mod upkeep;
mod writer;
mod writer_thread;

use std::path::PathBuf;
use std::str::FromStr;

use jiff::Timestamp;
use rusqlite::types::{FromSqlError, Type};
use rusqlite::{Connection, Params, Row, TransactionBehavior};

pub use folder::Folder;
pub use labs::Extension;
pub use players::{Account, Person};
pub use queue::{Store, Ticket};
pub use results::{Leader, Progress};
pub use session_row::{Attempt, NewSession, SessionRow};
pub use sessions::Filter;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "no data in {}: run this where the server runs, or name its folder with --data",
        .0.display()
    )]
    Missing(PathBuf),
    #[error(
        "{} is in use by another wumpd server: stop it, or choose another --data",
        .0.display()
    )]
    InUse(PathBuf),
    #[error(
        "{} has format {found}, and this wumpd knows format {}: use a newer wumpd",
        .path.display(), migrations::FORMAT
    )]
    Newer { path: PathBuf, found: i32 },
    #[error("{} is not a wumpd database", .0.display())]
    Foreign(PathBuf),
    #[error("{}: {cause}", .path.display())]
    File { path: PathBuf, cause: std::io::Error },
    #[error("the database is damaged: {0}")]
    Damaged(String),
    #[error("database: {0}")]
    Sqlite(rusqlite::Error),
    /// The cause, shared by everyone in the commit.
    #[error("{0}")]
    Commit(String),
    #[error("the database has been closed")]
    Closed,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

pub struct Db(Connection);

impl Db {
    /// Makes all the changes of `work`, or none.
    pub fn transaction<T, E: From<Error>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.within(TransactionBehavior::Immediate, work)
    }

    /// Lets `work` read one moment of the database, whatever is written meanwhile.
    fn snapshot<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.0.is_autocommit() {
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
        let transaction =
            rusqlite::Transaction::new_unchecked(&self.0, behavior).map_err(Error::from)?;
        let value = work()?;
        transaction.commit().map_err(Error::from)?;
        Ok(value)
    }

    /// Returns the number of rows changed.
    fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.0.prepare_cached(sql)?.execute(params)?)
    }

    fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.0.prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
    }

    /// For a query that always gives one value.
    fn value<T: rusqlite::types::FromSql>(&self, sql: &str, params: impl Params) -> Result<T> {
        Ok(self.0.prepare_cached(sql)?.query_row(params, |row| row.get(0))?)
    }
}

fn unreadable(cause: impl std::error::Error + Send + Sync + 'static) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(0, Type::Text, Box::new(FromSqlError::other(cause)))
}

fn parse<T: FromStr<Err = strum::ParseError>>(text: String) -> rusqlite::Result<T> {
    text.parse().map_err(unreadable)
}

fn time(milliseconds: i64) -> rusqlite::Result<Timestamp> {
    Timestamp::from_millisecond(milliseconds).map_err(unreadable)
}
