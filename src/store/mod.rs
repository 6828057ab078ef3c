//! SQLite: players, sessions and their lines. All SQL lives here, behind named operations.
//!
//! A [`Folder`] opens a [`Db`], one blocking connection, which is all that a subcommand needs. A
//! server goes through [`Store`], which commits for many players at once.

mod backup;
mod commit;
mod connect;
mod db;
mod disk;
mod erase;
mod error;
mod folder;
mod hands;
mod health;
mod ids;
mod journal;
mod labs;
mod migrations;
mod players;
mod queue;
mod recordings;
mod removal;
mod results;
mod search;
mod session_row;
mod sessions;
mod syncer;
#[cfg(test)]
mod tests;
mod watchdog;
mod writer;
mod writer_thread;

pub use commit::Ticket;
pub use db::Db;
use db::{parse, unreadable};
pub use disk::is_disk_low;
pub use error::{Error, Result, Unreadable};
pub use folder::Folder;
pub use labs::{AttemptCount, ServedAs};
pub use players::{Account, Person};
pub use queue::Store;
pub use results::{Leader, Progress};
pub use search::Filter;
pub use session_row::{Attempt, NewSession, SessionRow};
