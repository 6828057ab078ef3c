//! The thread that the writer runs on. Tokio's pool would give each commit to another, colder one.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::task::spawn_blocking;

use super::writer::{Task, Writer};
use super::{Error, Folder, Result};

/// After this long without a commit, there is time to tidy.
const QUIET_MOMENT: Duration = Duration::from_millis(50);

pub struct WriterThread {
    jobs: SyncSender<Job>,
    thread: JoinHandle<Result<()>>,
}

struct Job {
    row: Vec<u8>,
    tasks: Vec<Task>,
    done: oneshot::Sender<Result<()>>,
}

impl WriterThread {
    pub fn start(folder: &Folder) -> Result<Self> {
        let (writer, (jobs, queued)) = (Writer::open(folder)?, mpsc::sync_channel(1));
        let thread = thread::Builder::new().name("store".into()).spawn(|| work(writer, queued));
        let thread = thread.map_err(|cause| Error::File { path: folder.path().into(), cause })?;
        Ok(Self { jobs, thread })
    }

    pub async fn commit(&mut self, row: Vec<u8>, tasks: Vec<Task>) -> Result<()> {
        let (done, result) = oneshot::channel();
        // There is always room, since the last commit is over.
        self.jobs.try_send(Job { row, tasks, done }).map_err(|_| Error::Closed)?;
        result.await.map_err(|_| Error::Closed)?
    }

    pub async fn close(self) -> Result<()> {
        drop(self.jobs);
        let joined = spawn_blocking(|| self.thread.join()).await;
        joined.ok().and_then(Result::ok).ok_or(Error::Closed)?
    }
}

fn work(mut writer: Writer, jobs: Receiver<Job>) -> Result<()> {
    loop {
        let patience = if writer.is_untidy() { QUIET_MOMENT } else { Duration::MAX };
        let upkeep = match jobs.recv_timeout(patience) {
            Ok(Job { row, tasks, done }) => {
                // Nobody listens if the server has stopped waiting.
                let _ = done.send(writer.commit(&row, tasks));
                writer.keep_up(row.len())
            }
            Err(RecvTimeoutError::Timeout) => writer.tidy(),
            Err(RecvTimeoutError::Disconnected) => return writer.close(),
        };
        if let Err(error) = upkeep {
            tracing::warn!(%error, "cannot tidy the database; no move is lost");
        }
    }
}
