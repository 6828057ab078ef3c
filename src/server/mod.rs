//! The server: one task per player, which owns that player's session and its history.
//!
//! The tasks share one thread and meet only through the [`Server`], whose locks are never held
//! across an `await`. Nobody ever waits on another player's socket.

mod board;
mod classroom;
mod clock;
mod commands;
mod connection;
mod housekeeping;
mod hub;
mod limits;
mod link;
pub mod listener;
mod mailbox;
mod message;
mod player;
mod race;
mod races;
mod seat;
mod standings;
mod telnet;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::lab::Lab;
use crate::model::{Code, Refusal, SessionId};
use crate::replay::rebuild;
use crate::session::Session;
use crate::store::{self, Folder, SessionRow, Store};
use classroom::Classroom;
pub use clock::Clock;
pub use connection::serve;
use hub::Hub;
pub use limits::Limits;
pub use link::{Link, Outgoing, Output};
use mailbox::Dismissal;
use races::Races;
pub use telnet::accept_players;

/// Long enough for a last commit, a goodbye and the two seconds of a polite close.
const SHUTDOWN_WAIT: Duration = Duration::from_secs(4);

pub struct Server {
    pub limits: Limits,
    pub stopping: CancellationToken,
    clock: Clock,
    store: Store,
    hub: Hub,
    races: Races,
    classroom: Classroom,
    tasks: TaskTracker,
    /// Connections that are closing still hold a descriptor, so only this many may take their time.
    closers: Semaphore,
}

impl Server {
    pub async fn start(
        folder: &Folder,
        lab: Option<Lab>,
        limits: Limits,
        clock: Clock,
    ) -> store::Result<Arc<Self>> {
        let store = Store::open(folder)?;
        let (last_guest, last_race) = store.look_up(|db| db.highest_numbers()).await?;
        let server = Arc::new(Self {
            stopping: CancellationToken::new(),
            hub: Hub::new(last_guest, clock.now()),
            races: Races::new(last_race),
            classroom: Classroom::load(lab, &store).await?,
            tasks: TaskTracker::new(),
            closers: Semaphore::new(limits.spare_descriptors),
            limits,
            clock,
            store,
        });
        server.stop_races_of_last_run().await?;
        server.tasks.spawn(housekeeping::run(Arc::clone(&server)));
        Ok(server)
    }

    /// Rebuilds a stored session whose last owner can queue no more lines.
    async fn reload(&self, id: SessionId) -> store::Result<Option<(SessionRow, Session)>> {
        // This commits after any line that is still queued.
        let now = self.clock.now();
        self.store.write(move |db| db.touch(id, now)).await?;
        // A long session takes a while, so the reader's thread runs it.
        let rebuilt = self.store.look_up(move |db| {
            let Some((row, recording)) = db.recording(id)? else { return Ok(None) };
            let session =
                rebuild(&recording).map_err(|it| store::Error::Damaged(it.to_string()))?;
            Ok(Some((row, session)))
        });
        rebuilt.await
    }

    /// Tells every player, waits for their tasks and closes the store.
    pub async fn stop(self: &Arc<Self>) -> store::Result<()> {
        self.stopping.cancel();
        self.races.all().iter().for_each(|race| self.call_off(race));
        self.hub.seats().iter().for_each(|seat| seat.mailbox.dismiss(Dismissal::Shutdown));
        self.tasks.close();
        if tokio::time::timeout(SHUTDOWN_WAIT, self.tasks.wait()).await.is_err() {
            tracing::warn!(connections = self.tasks.len(), "stopping without waiting longer");
        }
        self.store.close().await
    }
}

impl From<store::Error> for Refusal {
    fn from(error: store::Error) -> Self {
        // The store logs a failed commit once, for everyone in it.
        if !matches!(error, store::Error::Commit(_)) {
            tracing::error!(%error, "cannot use the database");
        }
        Code::StoreFailed.because(
            "The server cannot save or load just now, so nothing was changed. Its disk may be \
             full. Try again in a moment, and tell whoever runs it.",
        )
    }
}
