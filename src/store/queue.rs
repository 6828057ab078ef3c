//! The store as a server's tasks see it: nothing here blocks the runtime.
//!
//! Writes queue up while one commit is under way, and all go into the next. So a commit costs each
//! player less the more players there are.

use std::sync::Arc;

use jiff::Timestamp;
use tokio::sync::{Mutex, mpsc, oneshot};
use tokio::task::{JoinHandle, spawn_blocking};

use super::journal::Run;
use super::writer::{Task, Writer};
use super::{Db, Error, Folder, Result};
use crate::session::{Entry, SessionId, Standing};

/// More wait for the next.
const WRITES_PER_COMMIT: usize = 2048;

pub struct Store {
    /// Bounded by the connections, since each awaits one write before it makes another. Sending
    /// never waits, so writes are committed in the order of the calls.
    writes: mpsc::UnboundedSender<Write>,
    committer: Mutex<Option<JoinHandle<Result<()>>>>,
    /// Two readers, so that no pile of reports delays a login.
    lookups: Arc<Mutex<Option<Db>>>,
    reports: Arc<Mutex<Option<Db>>>,
}

enum Write {
    Change { run: Option<(SessionId, Run)>, task: Option<Task>, done: oneshot::Sender<Result<()>> },
    Close,
}

impl Store {
    /// Opens the folder for a server, making it if need be.
    pub fn open(folder: &Folder) -> Result<Self> {
        let writer = Writer::open(folder)?;
        let reader = || folder.open().map(|db| Arc::new(Mutex::new(Some(db))));
        let (lookups, reports) = (reader()?, reader()?);
        let (writes, queue) = mpsc::unbounded_channel();
        let committer = Mutex::new(Some(tokio::spawn(commit_all(writer, queue))));
        Ok(Self { writes, committer, lookups, reports })
    }

    /// Adds a session's entries, numbered from `first`, together with its result if that changed.
    pub async fn append(
        &self,
        session: SessionId,
        first: u32,
        entries: impl IntoIterator<Item = &Entry>,
        result: Option<(Standing, Timestamp)>,
    ) -> Result<()> {
        let task = result.map(|(standing, now)| -> Task {
            Box::new(move |db| db.set_standing(session, &standing, now))
        });
        self.submit(Some((session, Run::new(first, entries)?)), task).await
    }

    /// Runs `change` after every write queued before it, and returns once it is committed.
    pub async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, value) = oneshot::channel();
        let task = move |db: &Db| change(db).map(|value| drop(sender.send(value)));
        self.submit(None, Some(Box::new(task))).await?;
        value.await.map_err(|_| Error::Closed)
    }

    async fn submit(&self, run: Option<(SessionId, Run)>, task: Option<Task>) -> Result<()> {
        let (done, committed) = oneshot::channel();
        self.writes.send(Write::Change { run, task, done }).map_err(|_| Error::Closed)?;
        committed.await.map_err(|_| Error::Closed)?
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

    /// Commits what is queued and closes the database.
    pub async fn close(&self) -> Result<()> {
        self.lookups.lock().await.take();
        self.reports.lock().await.take();
        let committer = self.committer.lock().await.take().ok_or(Error::Closed)?;
        self.writes.send(Write::Close).map_err(|_| Error::Closed)?;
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

async fn commit_all(mut writer: Writer, mut queue: mpsc::UnboundedReceiver<Write>) -> Result<()> {
    let mut writes = Vec::new();
    let mut was_working = true;
    while queue.recv_many(&mut writes, WRITES_PER_COMMIT).await > 0 {
        let (mut row, mut tasks, mut waiting) = (Vec::new(), Vec::new(), Vec::new());
        for write in writes.drain(..) {
            let Write::Change { run, task, done } = write else {
                queue.close();
                continue;
            };
            if let Some((session, run)) = run {
                run.append_to_row(session, &mut row)?;
            }
            tasks.extend(task);
            waiting.push(done);
        }
        let commit = move || (writer.commit(&row, tasks), writer);
        let result;
        (result, writer) = spawn_blocking(commit).await.map_err(|_| Error::Closed)?;
        match (&result, was_working) {
            (Err(error), true) => tracing::error!(%error, "cannot store: refusing every change"),
            (Ok(()), false) => tracing::warn!("storing works again"),
            _ => {}
        }
        was_working = result.is_ok();
        let result = result.map_err(|error| error.to_string());
        for done in waiting {
            // A player who has gone needs no answer.
            let _ = done.send(result.clone().map_err(Error::Commit));
        }
    }
    spawn_blocking(|| writer.close()).await.map_err(|_| Error::Closed)?
}
