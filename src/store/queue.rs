//! The store as a server's tasks see it: nothing here blocks the runtime.
//!
//! Writes queue up while one commit is under way, and all go into the next. So a commit costs each
//! player less the more players there are.

use std::sync::Arc;

use jiff::Timestamp;
use tokio::sync::{Mutex, Notify, SetOnce, oneshot};
use tokio::task::{JoinHandle, spawn_blocking};

use super::journal::Row;
use super::writer::Task;
use super::writer_thread::WriterThread;
use super::{Db, Error, Folder, Result};
use crate::model::SessionId;
use crate::session::{Entry, Standing};

pub struct Store {
    queue: Arc<Queue>,
    committer: Mutex<Option<JoinHandle<Result<()>>>>,
    /// Two readers, so that no pile of reports delays a login.
    lookups: Arc<Mutex<Option<Db>>>,
    reports: Arc<Mutex<Option<Db>>>,
}

struct Queue {
    /// `None` once the store is closed.
    next: parking_lot::Mutex<Option<Commit>>,
    has_work: Notify,
}

/// Bounded by the connections, since each awaits one write before it makes another. Joining never
/// waits, so writes are committed in the order of the calls.
#[derive(Default)]
struct Commit {
    row: Row,
    tasks: Vec<Task>,
    ticket: Ticket,
}

/// Where everyone in a commit learns how it went.
#[derive(Clone, Default)]
pub struct Ticket(Arc<SetOnce<Result<(), String>>>);

impl Ticket {
    pub async fn committed(&self) -> Result<()> {
        self.0.wait().await.clone().map_err(Error::Commit)
    }

    /// Whoever takes a commit from the queue does this, once.
    fn settle(self, result: Result<()>) {
        let _ = self.0.set(result.map_err(|error| error.to_string()));
    }
}

impl Commit {
    fn is_empty(&self) -> bool {
        self.row.bytes.is_empty() && self.tasks.is_empty()
    }
}

impl Store {
    /// Opens the folder for a server, making it if need be.
    pub fn open(folder: &Folder) -> Result<Self> {
        let writer = WriterThread::start(folder)?;
        let reader = || folder.open().map(|db| Arc::new(Mutex::new(Some(db))));
        let (lookups, reports) = (reader()?, reader()?);
        let queue =
            Arc::new(Queue { next: Some(Commit::default()).into(), has_work: Notify::new() });
        let committer = Mutex::new(Some(tokio::spawn(commit_all(writer, Arc::clone(&queue)))));
        Ok(Self { queue, committer, lookups, reports })
    }

    /// Queues a session's entries, numbered from `first`, together with its result if that changed.
    pub fn append<'a>(
        &self,
        session: SessionId,
        first: u32,
        entries: impl IntoIterator<Item = &'a Entry>,
        result: Option<(Standing, Timestamp)>,
    ) -> Result<Ticket> {
        self.join_next_commit(|commit| {
            commit.row.add(session, first, entries)?;
            if let Some((standing, now)) = result {
                commit.tasks.push(Box::new(move |db| db.set_standing(session, &standing, now)));
            }
            Ok(())
        })
    }

    /// Runs `change` after every write queued before it, and returns once it is committed.
    pub async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, value) = oneshot::channel();
        let ticket = self.join_next_commit(|commit| {
            commit.tasks.push(Box::new(move |db| change(db).map(|value| drop(sender.send(value)))));
            Ok(())
        })?;
        ticket.committed().await?;
        value.await.map_err(|_| Error::Closed)
    }

    fn join_next_commit(&self, add: impl FnOnce(&mut Commit) -> Result<()>) -> Result<Ticket> {
        let mut next = self.queue.next.lock();
        let commit = next.as_mut().ok_or(Error::Closed)?;
        if commit.is_empty() {
            self.queue.has_work.notify_one();
        }
        add(commit)?;
        Ok(commit.ticket.clone())
    }

    /// For a read that takes about the same time however much is stored.
    pub async fn look_up<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        read_with(&self.lookups, read).await
    }

    /// For a read that grows with the data.
    pub async fn report<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        read_with(&self.reports, read).await
    }

    /// Refuses what is still queued, and closes the database.
    pub async fn close(&self) -> Result<()> {
        self.lookups.lock().await.take();
        self.reports.lock().await.take();
        let committer = self.committer.lock().await.take().ok_or(Error::Closed)?;
        if let Some(unfinished) = self.queue.next.lock().take() {
            unfinished.ticket.settle(Err(Error::Closed));
        }
        self.queue.has_work.notify_one();
        committer.await.map_err(|_| Error::Closed)?
    }
}

async fn read_with<T: Send + 'static>(
    reader: &Arc<Mutex<Option<Db>>>,
    read: impl FnOnce(&Db) -> Result<T> + Send + 'static,
) -> Result<T> {
    let db = Arc::clone(reader).lock_owned().await;
    spawn_blocking(move || read(db.as_ref().ok_or(Error::Closed)?))
        .await
        .map_err(|_| Error::Closed)?
}

/// Hands the writer one commit at a time. This task runs after the players who are ready, so all
/// of them get into the commit, and waking them from here takes no system call.
async fn commit_all(mut writer: WriterThread, queue: Arc<Queue>) -> Result<()> {
    let mut was_working = true;
    loop {
        queue.has_work.notified().await;
        let Some(Commit { row, tasks, ticket }) = queue.next.lock().as_mut().map(std::mem::take)
        else {
            return writer.close().await;
        };
        let result = writer.commit(row.bytes, tasks).await;
        match (&result, was_working) {
            (Err(error), true) => tracing::error!(%error, "cannot store: refusing every change"),
            (Ok(()), false) => tracing::warn!("storing works again"),
            _ => {}
        }
        was_working = result.is_ok();
        ticket.settle(result);
    }
}
