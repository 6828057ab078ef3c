//! What can go wrong with stored data, in words that say what to do about it.

use std::io;
use std::path::{Path, PathBuf};

use crate::model::{Owner, SessionId};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "no data in {}: run this where the server runs, or name its folder with --data",
        .0.display()
    )]
    Missing(PathBuf),
    #[error(
        "the database {} was here, and is now missing or empty. Put it back, or name its new place \
         with --data, or run `wumpd restore BACKUP`. To begin afresh, with no students and no \
         sessions, delete {}",
        .path.display(), .sign.display()
    )]
    Gone { path: PathBuf, sign: PathBuf },
    #[error(
        "{} is in use by another wumpd server: stop it, or choose another --data",
        .0.display()
    )]
    InUse(PathBuf),
    #[error(
        "{} is in use by another wumpd, of an older release: stop that server, so that the \
         database can be upgraded",
        .0.display()
    )]
    InUseByOlder(PathBuf),
    #[error(
        "{} has format {found}, and this wumpd knows format {known}: use a newer wumpd",
        .path.display()
    )]
    Newer { path: PathBuf, found: u32, known: u32 },
    #[error("{} is not a wumpd database", .0.display())]
    Foreign(PathBuf),
    #[error(
        "cannot write in {}: check its permissions and the room on its disk ({cause})",
        .path.display()
    )]
    NotWritable { path: PathBuf, cause: String },
    #[error("{}: {cause}", .path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error(
        "{} is damaged ({cause}). To put a sound backup in its place, stop the server and run \
         `wumpd restore BACKUP`",
        .path.display()
    )]
    Malformed { path: PathBuf, cause: String },
    #[error(
        "{0} has been put beside {0}-wal, which belongs to the database before it and would \
         damage it. Put that database back, or move the new one out of the folder and give it to \
         `wumpd restore`"
    )]
    StaleWal(String),
    #[error(
        "cannot restore from {}: it is {what}; give a copy made by `wumpd backup`",
        .path.display()
    )]
    NotABackup { path: PathBuf, what: &'static str },
    #[error("{} is in use by a wumpd server: stop it, and then restore", .0.display())]
    RestoreUnderServer(PathBuf),
    #[error("{} exists already, and a copy replaces no file: choose another name", .0.display())]
    Exists(PathBuf),
    #[error("cannot encode a line: {0}")]
    Encoding(#[from] postcard::Error),
    #[error(transparent)]
    Unreadable(Unreadable),
    /// A subcommand removed the session while it was being played.
    #[error("the session has been removed")]
    SessionGone,
    /// `wumpd roster remove` erased the player while they were connected.
    #[error("the player has been removed")]
    PlayerGone,
    #[error("database: {0}")]
    Sqlite(rusqlite::Error),
    /// The cause, shared by everyone in the commit. The store has logged it.
    #[error("{0}")]
    Commit(String),
    /// The store can never work again: its writer has panicked, or the database is gone.
    #[error("{0}")]
    Failed(String),
    #[error("a read of the database has panicked")]
    ReadPanicked,
    #[error("the database has been closed")]
    Closed,
}

/// A stored session that makes no sense to this wumpd. The others are not affected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("session {id} cannot be read: {cause}")]
pub struct Unreadable {
    pub id: SessionId,
    /// `None` if that is unreadable too.
    pub owner: Option<Owner>,
    pub cause: String,
}

impl Error {
    pub(super) fn has_code(&self, code: rusqlite::ErrorCode) -> bool {
        matches!(self, Self::Sqlite(error) if error.sqlite_error_code() == Some(code))
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

/// For `map_err`: names the file that an I/O error is about.
pub fn file_error(path: &Path) -> impl FnOnce(io::Error) -> Error {
    |cause| Error::File { path: path.to_owned(), cause }
}
