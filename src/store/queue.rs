//! The store as a server's tasks see it: nothing here blocks the runtime.

use std::sync::Arc;

use jiff::Timestamp;
use tokio::sync::{Mutex, Notify, oneshot};
use tokio::task::{JoinHandle, spawn_blocking};

use super::commit::{Commit, Receipt, Ticket};
use super::connect::{OpenMode, connect};
use super::db::Db;
use super::error::{Error, Result};
use super::folder::Folder;
use super::health::Health;
use super::writer_thread::WriterThread;
use crate::model::SessionId;
use crate::session::{Entry, Standing};

/// A running server's hold on the data folder.
///
/// It owns the folder's lock, the one writing connection, on a thread of its own, and three reading
/// ones. Every player's task calls it. Writes queue up while one commit is under way, and all go
/// into the next, so a commit costs each player less the more players there are. Queueing never
/// waits, so writes are committed in the order of the calls. A read sees every write whose commit
/// has been reported.
pub struct Store {
    queue: Arc<Queue>,
    committer: Mutex<Option<JoinHandle<Result<()>>>>,
    health: Arc<Health>,
    /// A reader for each kind of read, so that no pile of one kind delays another.
    lookups: ReadConnection,
    reports: ReadConnection,
    loads: ReadConnection,
}

struct Queue {
    /// `None` once the store is closed. Bounded by the connections, since each awaits one write
    /// before it makes another.
    next: parking_lot::Mutex<Option<(Commit, Receipt)>>,
    has_work: Notify,
}

/// A connection that reads take turns on. `None` once the store is closed.
struct ReadConnection(Arc<Mutex<Option<Db>>>);

impl Store {
    /// Opens the folder for a server, making or upgrading it if need be.
    pub fn open(folder: &Folder) -> Result<Self> {
        let health = Arc::new(Health::default());
        let writer = WriterThread::start(folder, &health)?;
        let lookups = ReadConnection::open(folder)?;
        let reports = ReadConnection::open(folder)?;
        let loads = ReadConnection::open(folder)?;
        let next = parking_lot::Mutex::new(Some(Default::default()));
        let queue = Arc::new(Queue { next, has_work: Notify::new() });
        let committer = Mutex::new(Some(tokio::spawn(commit_all(writer, Arc::clone(&queue)))));
        Ok(Self { queue, committer, health, lookups, reports, loads })
    }

    /// Queues a session's entries, numbered from `first`, together with its result if that changed.
    /// It never waits, so it can be called under a lock.
    pub fn append<'a>(
        &self,
        session: SessionId,
        first: u32,
        entries: impl IntoIterator<Item = &'a Entry>,
        result: Option<(Standing, Timestamp)>,
    ) -> Result<Ticket> {
        let receipt = self.join_next_commit(|commit| {
            commit.lines.add(session, first, entries)?;
            if let Some((standing, now)) = result {
                commit.changes.push(Box::new(move |db| db.set_standing(session, &standing, now)));
            }
            Ok(())
        })?;
        Ok(Ticket { session, receipt })
    }

    /// Runs `change` after every write queued before it, and returns once it is committed. If it
    /// fails, all that it did is undone, and the rest of the commit goes ahead.
    pub async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, result) = oneshot::channel();
        let receipt = self.join_next_commit(|commit| {
            commit.changes.push(Box::new(move |db| {
                // Nobody listens if the caller has stopped waiting.
                let _ = sender.send(db.savepoint(|| change(db))?);
                Ok(())
            }));
            Ok(())
        })?;
        receipt.wait().await?;
        result.await.map_err(|_| Error::Closed)?
    }

    fn join_next_commit(&self, add: impl FnOnce(&mut Commit) -> Result<()>) -> Result<Receipt> {
        let mut next = self.queue.next.lock();
        let (commit, receipt) = next.as_mut().ok_or(Error::Closed)?;
        if commit.is_empty() {
            self.queue.has_work.notify_one();
        }
        add(commit)?;
        Ok(receipt.clone())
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

    /// Resolves, with the reason, once the store can never work again. Every write is refused from
    /// then on, and the server should stop. It is safe to cancel.
    pub async fn failed(&self) -> String {
        self.health.failed().await
    }

    /// Whether the room left on the disk should be kept for graded work. It costs one atomic load.
    pub fn is_disk_low(&self) -> bool {
        self.health.is_disk_low()
    }

    /// Refuses what is still queued, and closes the database. [`Error::Failed`] means that the
    /// store had failed. After any other error, every line that was answered is stored.
    pub async fn close(&self) -> Result<()> {
        for reader in [&self.lookups, &self.reports, &self.loads] {
            reader.0.lock().await.take();
        }
        let committer = self.committer.lock().await.take().ok_or(Error::Closed)?;
        if let Some((_, receipt)) = self.queue.next.lock().take() {
            receipt.settle(Err(Error::Closed));
        }
        self.queue.has_work.notify_one();
        committer.await.map_err(|_| Error::Closed)?
    }
}

impl ReadConnection {
    fn open(folder: &Folder) -> Result<Self> {
        let db = connect(folder.database(), OpenMode::ReadOnly)?;
        // The first read opens the WAL, which should not wait until descriptors are scarce.
        db.value::<u32>("PRAGMA user_version", [])?;
        Ok(Self(Arc::new(Mutex::new(Some(db)))))
    }

    async fn run<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let db = Arc::clone(&self.0).lock_owned().await;
        spawn_blocking(move || read(db.as_ref().ok_or(Error::Closed)?))
            .await
            .map_err(|_| Error::ReadPanicked)?
    }
}

/// Hands the writer one commit at a time. This task runs after the players who are ready, so all
/// of them get into the commit, and waking them from here takes no system call.
async fn commit_all(mut writer: WriterThread, queue: Arc<Queue>) -> Result<()> {
    let mut was_working = true;
    loop {
        queue.has_work.notified().await;
        let Some((commit, receipt)) = queue.next.lock().as_mut().map(std::mem::take) else {
            return writer.close().await;
        };
        let result = writer.commit(commit).await;
        match (&result, was_working) {
            (Err(error), true) => {
                tracing::error!(error = error.to_string(), "cannot store: refusing every change");
            }
            (Ok(_), false) => tracing::warn!("storing works again"),
            (Ok(_), true) | (Err(_), false) => {}
        }
        was_working = result.is_ok();
        receipt.settle(result);
    }
}
