//! What every task has a handle on.

use std::sync::Arc;

use tokio::sync::{Mutex, Semaphore};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::cache::Cache;
use super::listener::Peer;
use super::replay_cache::ReplayCache;
use super::shared_world::SharedWorld;
use crate::lab::Lab;
use crate::lab::report::ClassWork;
use crate::model::{Identity, Refusal, RefusalCode, SessionId};
use crate::protocol::Scope;
use crate::protocol::lab_records::Projection;
use crate::replay::rebuild;
use crate::session::Session;
use crate::store::{self, Db, SessionRow, Store, Unreadable};
use crate::world::Limits;

/// The running server. Each task holds it in an `Arc`.
///
/// What must outlast the process is in the `store`, and what players share just now is in the
/// `world`. A task may take the locks of the other fields and then use these two, but never the
/// other way round: the world's lock is the innermost.
pub struct Server {
    pub limits: Limits,
    /// Cancelled when the server stops taking connections.
    pub stopping: CancellationToken,
    pub store: Store,
    pub(super) world: SharedWorld,
    /// Every task that must finish before the store is closed.
    pub(super) tasks: TaskTracker,
    /// Connections that are closing still hold a descriptor, so only this many may take their time.
    pub(super) closers: Semaphore,
    /// Held from working out a change to the classroom until both the store and the world have it,
    /// so that of two changes the second builds on the first. It is tokio's mutex, since the holder
    /// awaits a commit.
    pub(super) classroom_change: Mutex<()>,
    /// Players who are not on the class list take turns at slow reads, so that however many of them
    /// ask, a student waits for one at most.
    pub(super) guests_turn: Mutex<()>,
    pub(super) replays: Arc<ReplayCache>,
    pub(super) projections: Cache<Scope, Result<Projection, Refusal>>,
    /// By what the lab's file says, so that an edit shows at once.
    pub(super) class_work: Cache<Arc<Lab>, Result<Arc<ClassWork>, Refusal>>,
}

impl Server {
    /// Runs a read that may take a while, such as playing a long session again, for `who`.
    pub async fn load_for<T: Send + 'static>(
        &self,
        who: &Identity,
        read: impl FnOnce(&Db) -> store::Result<T> + Send + 'static,
    ) -> store::Result<T> {
        let _turn = if who.is_listed() { None } else { Some(self.guests_turn.lock().await) };
        self.store.load(read).await
    }

    /// Plays a stored session again, for a task that has just come to hold it.
    pub(super) async fn rebuild(
        &self,
        id: SessionId,
        asker: Option<&Identity>,
    ) -> store::Result<Option<(SessionRow, Session)>> {
        let now = self.world.now().time;
        // Commits keep their order, so after this one the last holder's lines are all there.
        self.store.write(move |db| db.touch(id, now)).await?;
        let read = move |db: &Db| {
            let Some((row, recording)) = db.recording(id)? else { return Ok(None) };
            let session = rebuild(&recording).map_err(|mismatch| {
                let cause = mismatch.to_string();
                store::Error::Unreadable(Unreadable { id, owner: Some(row.owner), cause })
            })?;
            Ok(Some((row, session)))
        };
        match asker {
            Some(who) => self.load_for(who, read).await,
            None => self.store.load(read).await,
        }
    }

    /// Whoever overhears a staff code is staff, so none is taken from where it can be overheard.
    pub fn takes_staff_codes_from(&self, peer: Peer) -> bool {
        peer.is_private || self.limits.plain_staff
    }

    /// What is left of the disk is kept for graded work.
    pub(super) fn check_room_for_free_play(&self) -> Result<(), Refusal> {
        if self.store.is_disk_low() {
            return Err(RefusalCode::StoreFailed.because(
                "The server's disk is nearly full, so only exercises can be played just now. Tell \
                 whoever runs it.",
            ));
        }
        Ok(())
    }
}

impl From<store::Error> for Refusal {
    fn from(error: store::Error) -> Self {
        // The store logs a failed commit once, for everyone in it.
        if !matches!(error, store::Error::Commit(_) | store::Error::Failed(_)) {
            tracing::error!(%error, "cannot use the database");
        }
        RefusalCode::StoreFailed.because(match error {
            store::Error::Unreadable(Unreadable { id, .. }) => {
                format!(
                    "Session {id} is damaged, and cannot be loaded. Tell whoever runs the server."
                )
            }
            store::Error::Failed(_) => {
                "The server has lost the use of its database, and is stopping. \
                 Nothing was changed. Tell whoever runs it."
                    .to_owned()
            }
            _ => {
                "The server cannot save or load just now, so nothing was changed. Its disk may be \
                  full. Try again in a moment, and tell whoever runs it."
                    .to_owned()
            }
        })
    }
}
