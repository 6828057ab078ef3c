//! Keeps players, sessions and their lines in SQLite. All SQL lives in this module.
//!
//! A subcommand asks a [`Folder`] for a [`Db`], which is one blocking connection. A server cannot
//! block, so its tasks go through the [`Store`] in this file. A move takes three steps:
//!
//! 1. [`Store::append`] sends it down a channel, and the player's task awaits a [`Ticket`].
//! 2. The thread in `writer.rs` commits it, together with whatever else is in the channel.
//! 3. Within that commit, `journal.rs` turns it into bytes in a table.

mod copy;
mod db;
mod error;
mod folder;
mod journal;
mod labs;
mod migrations;
mod players;
mod removal;
mod sessions;
mod submissions;
#[cfg(test)]
mod tests;
mod watchdog;
mod writer;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::JoinHandle;

use jiff::Timestamp;
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;

pub use db::Db;
pub use error::{Error, Result, Unreadable};
pub use folder::{Folder, is_disk_low};
use journal::Run;
pub use labs::{AttemptCount, ServedAs};
pub use players::{Account, Leader, Person};
pub use sessions::{Filter, NewSession, SessionRow};
pub use submissions::{NewSubmission, SubmissionRow};
pub use writer::Trouble;
use writer::{Health, Job, Work, Writer};

use crate::model::SessionId;
use crate::session::{Entry, Standing};

/// A running server's hold on the data folder. Every player's task calls it.
///
/// SQLite's calls block, and a task that blocks stops all the others on its thread. So no method
/// here calls SQLite itself: each passes its work to another thread, and awaits the answer.
///
/// Writes are committed in the order of the calls. A read sees every write that has been answered.
pub struct Store {
    /// `None` once the store is closed. This is std's mutex, since nobody awaits while holding it.
    queue: Mutex<Option<Queue>>,
    health: Arc<Health>,
    /// Each kind of read has its own connection, so that a login never waits behind a report.
    lookups: ReadConnection,
    reports: ReadConnection,
    loads: ReadConnection,
}

/// The way to the writer's thread.
struct Queue {
    /// A channel without a limit usually invites a server to run out of memory. This one holds at
    /// most one job for each task, because a task awaits one write before it makes another.
    jobs: mpsc::Sender<Job>,
    writer: JoinHandle<Result<()>>,
}

/// The claim to the answer for a write that is queued. The write happens whether or not anyone waits.
pub struct Ticket(oneshot::Receiver<Result<()>>);

/// A connection that reads take turns on, or `None` once the store is closed. This is tokio's
/// mutex, so that a task which waits for its turn lets the others run.
struct ReadConnection(Arc<tokio::sync::Mutex<Option<Db>>>);

impl Store {
    /// Opens the folder for a server, making or upgrading its database if need be.
    pub fn open(folder: &Folder) -> Result<Self> {
        let health = Arc::new(Health::default());
        let writer = Writer::open(folder, Arc::clone(&health))?;
        let (lookups, reports, loads) = (
            ReadConnection::open(folder)?,
            ReadConnection::open(folder)?,
            ReadConnection::open(folder)?,
        );
        let (jobs, queued) = mpsc::channel();
        let queue = Mutex::new(Some(Queue { jobs, writer: writer.spawn(queued)? }));
        Ok(Self { queue, health, lookups, reports, loads })
    }

    /// Queues a session's entries, numbered from `first`, together with its result if that changed.
    ///
    /// This is not `async`, so a caller can check something and queue the lines under one lock, and
    /// then await the ticket after letting go. Until the ticket has its answer, nobody may be shown
    /// what the lines did.
    pub fn append<'a>(
        &self,
        session: SessionId,
        first: u32,
        entries: impl IntoIterator<Item = &'a Entry>,
        result: Option<(Standing, Timestamp)>,
    ) -> Result<Ticket> {
        self.send(Work::Lines { run: Run::encode(session, first, entries)?, result })
    }

    /// Runs `change` after every write queued before it, and returns once it is committed. If it
    /// fails, all that it did is undone, and the rest of the commit goes ahead.
    pub async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        // All jobs share one type, so a `T` of the caller's choosing needs a way back of its own.
        let (sender, value) = oneshot::channel();
        let ticket = self.send(Work::Change(Box::new(move |db| {
            // Sending fails only if the caller has stopped waiting.
            let _ = sender.send(change(db)?);
            Ok(())
        })))?;
        ticket.committed().await?;
        value.await.map_err(|_| Error::Closed)
    }

    fn send(&self, work: Work) -> Result<Ticket> {
        self.health.check()?;
        // A `oneshot` carries one value. The job takes one end along, and the ticket is the other.
        let (answer, ticket) = oneshot::channel();
        let queue = self.lock_queue();
        let jobs = &queue.as_ref().ok_or(Error::Closed)?.jobs;
        jobs.send(Job { work, answer }).map_err(|_| Error::Closed)?;
        Ok(Ticket(ticket))
    }

    fn lock_queue(&self) -> MutexGuard<'_, Option<Queue>> {
        // A panic "poisons" a mutex, in case it left the value half changed. This one cannot be.
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For a read that takes about the same time however much is stored, such as a login.
    pub async fn look_up<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.lookups.run(read).await
    }

    /// For a read that grows with the number of sessions or players.
    pub async fn report<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.reports.run(read).await
    }

    /// For a read that grows with the length of one session, such as rebuilding it.
    pub async fn load<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.loads.run(read).await
    }

    /// What is wrong just now, if anything. It never waits, so it can be asked as often as one likes.
    pub fn trouble(&self) -> Option<Trouble> {
        self.health.trouble()
    }

    /// Whether the room left on the disk should be kept for graded work.
    pub fn is_disk_low(&self) -> bool {
        self.health.is_disk_low()
    }

    /// Resolves, with the reason, once the store can never work again. Every write is refused from
    /// then on, and the server should stop. It is safe to cancel.
    pub async fn failed(&self) -> String {
        self.health.failed().await
    }

    /// Commits what is still queued, and closes the database. [`Error::Failed`] means that the
    /// store had failed. After any other error, every line that was answered is stored.
    pub async fn close(&self) -> Result<()> {
        for reader in [&self.lookups, &self.reports, &self.loads] {
            reader.0.lock().await.take();
        }
        let Queue { jobs, writer } = self.lock_queue().take().ok_or(Error::Closed)?;
        // When a channel has no sender left, its receiver learns that nothing more will come.
        drop(jobs);
        let joined = spawn_blocking(|| writer.join()).await;
        joined.ok().and_then(Result::ok).ok_or(Error::Closed)?
    }
}

impl Ticket {
    /// Waits until the write is on the disk. After an error, none of it is stored.
    pub async fn committed(self) -> Result<()> {
        // The other end is dropped without an answer only if the writer has panicked.
        self.0.await.unwrap_or(Err(Error::Closed))
    }
}

impl ReadConnection {
    fn open(folder: &Folder) -> Result<Self> {
        let db = Db::connect(folder.database())?;
        db.sqlite.pragma_update(None, "query_only", true)?;
        // The first read opens the write-ahead log, which should not wait until players have used up
        // the process's file descriptors.
        db.value::<u32>("PRAGMA user_version", [])?;
        Ok(Self(Arc::new(tokio::sync::Mutex::new(Some(db)))))
    }

    async fn run<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        // An owned guard can move to the thread, from tokio's pool, on which `spawn_blocking` reads.
        let db = Arc::clone(&self.0).lock_owned().await;
        spawn_blocking(move || read(db.as_ref().ok_or(Error::Closed)?))
            .await
            .map_err(|_| Error::ReadPanicked)?
    }
}
