//! The thread that the writer runs on. Tokio's pool would give each commit to another, colder one.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::task::spawn_blocking;

use super::commit::Commit;
use super::error::{Error, Result, file_error};
use super::folder::Folder;
use super::health::Health;
use super::writer::Writer;
use crate::model::SessionId;

/// After this long without a commit, the writer counts as idle.
const IDLE_AFTER: Duration = Duration::from_millis(50);

/// The async side of the [`Writer`]. If the thread panics, the store has failed.
pub struct WriterThread {
    jobs: SyncSender<Job>,
    thread: JoinHandle<Result<()>>,
    health: Arc<Health>,
}

struct Job {
    commit: Commit,
    done: oneshot::Sender<Result<Vec<SessionId>>>,
}

impl WriterThread {
    pub fn start(folder: &Folder, health: &Arc<Health>) -> Result<Self> {
        let writer = Writer::open(folder, health)?;
        let (jobs, queued) = mpsc::sync_channel(1);
        let shared_health = Arc::clone(health);
        let thread = thread::Builder::new()
            .name("store".into())
            .spawn(move || shared_health.fail_on_panic("writer", || work(writer, queued)))
            .map_err(file_error(folder.path()))?;
        Ok(Self { jobs, thread, health: Arc::clone(health) })
    }

    pub async fn commit(&mut self, commit: Commit) -> Result<Vec<SessionId>> {
        let (done, result) = oneshot::channel();
        // There is always room, since the last commit is over. Only a panic closes either channel.
        if self.jobs.try_send(Job { commit, done }).is_ok()
            && let Ok(result) = result.await
        {
            return result;
        }
        Err(Error::Failed(self.health.failed().await))
    }

    pub async fn close(self) -> Result<()> {
        drop(self.jobs);
        let joined = spawn_blocking(|| self.thread.join()).await;
        joined.ok().and_then(Result::ok).ok_or(Error::Closed)?
    }
}

fn work(mut writer: Writer, jobs: Receiver<Job>) -> Result<()> {
    loop {
        let timeout = if writer.has_idle_work() { IDLE_AFTER } else { Duration::MAX };
        let compacted = match jobs.recv_timeout(timeout) {
            Ok(Job { commit, done }) => {
                // Nobody listens if the server has stopped waiting.
                let _ = done.send(writer.commit(commit));
                writer.after_commit()
            }
            Err(RecvTimeoutError::Timeout) => writer.while_idle(),
            Err(RecvTimeoutError::Disconnected) => return writer.close(),
        };
        if let Err(error) = compacted {
            let error = error.to_string();
            tracing::warn!(error, "cannot compact the database; no move is lost");
        }
    }
}
