//! The server: one task for each connection, which owns that player's session and its history.
//!
//! `connection` has the task's loop, and `playing` the path of a move. The tasks meet only in the
//! [`World`](crate::world::World) and the store, and none ever waits on another's socket.

mod cache;
pub mod certificate;
mod commands;
mod connection;
mod housekeeping;
pub mod listener;
pub mod marking;
mod player;
mod playing;
pub mod queries;
mod reader;
mod sessions;
mod shared_world;
mod telnet;
#[cfg(test)]
mod tests;

pub use connection::{Link, serve};
pub use shared_world::Clock;
pub use telnet::accept_players;

use std::sync::{Arc, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use tokio::sync::{Mutex, Semaphore};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::lab::report::ClassWork;
use crate::lab::{Facts, Lab, LabFiles};
use crate::model::{Identity, Now, Refusal, RefusalCode, SessionId};
use crate::protocol::Scope;
use crate::protocol::lab_records::Projection;
use crate::protocol::records::GoodbyeReason;
use crate::replay::rebuild;
use crate::session::Session;
use crate::store::{self, Db, Filter, Folder, SessionRow, Store, Unreadable};
use crate::world::{Classroom, Limits, World, arrivals, racing};
use cache::{Cache, ReplayCache};
use listener::Peer;
use marking::Marking;
use shared_world::SharedWorld;

/// Long enough for a last commit, a goodbye and the two seconds of a polite close.
const SHUTDOWN_WAIT: Duration = Duration::from_secs(4);
/// A hand that has been up for longer is left over from another day's lab.
const HANDS_KEPT: Duration = Duration::from_hours(6);
/// Anyone can ask for the projector's figures, so they are worked out at most this often.
const PROJECTOR_FRESHNESS: Duration = Duration::from_millis(500);
/// The report plays every first attempt again.
const REPORT_FRESHNESS: Duration = Duration::from_secs(3);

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
    /// The web page's address, once it is being served.
    pub page: OnceLock<String>,
    world: SharedWorld,
    marking: Marking,
    /// Every task that must finish before the store is closed.
    tasks: TaskTracker,
    /// Connections that are closing still hold a descriptor, so only this many may take their time.
    closers: Semaphore,
    /// Held from working out a change to the classroom until both the store and the world have it,
    /// so that of two changes the second builds on the first. It is tokio's mutex, since the holder
    /// awaits a commit.
    classroom_change: Mutex<()>,
    /// Players who are not on the class list take turns at slow reads, so that however many of them
    /// ask, a student waits for one at most.
    guests_turn: Mutex<()>,
    replays: Arc<ReplayCache>,
    projections: Cache<Scope, Result<Projection, Refusal>>,
    /// By what the lab's file says, so that an edit shows at once.
    class_work: Cache<Arc<Lab>, Result<Arc<ClassWork>, Refusal>>,
}

impl Server {
    /// Starts a server from what is stored. Nobody can connect until a listener is given to it.
    pub async fn start(
        folder: &Folder,
        labs: LabFiles,
        limits: Limits,
        clock: Clock,
    ) -> anyhow::Result<Arc<Self>> {
        let store = Store::open(folder)?;
        let now = clock.now();
        let files = labs.clone();
        let doubts = store.report(move |db| Ok((files.doubts(db, now.time)?, Facts::read(db)?)));
        let (doubts, facts) = doubts.await?;
        if let Some(doubts) = doubts {
            store.close().await?;
            anyhow::bail!(doubts);
        }
        let course = housekeeping::load_course(&store, labs.labs()).await?;
        let world = store.report(move |db| {
            let mut classroom = Classroom::default();
            classroom.hands = db.hands_raised_since(now.time - HANDS_KEPT)?;
            classroom.warnings = facts.warnings(&course, now.time);
            classroom.set_course(course, now.time);
            for (player, session, attempt) in db.unfinished_attempts()? {
                classroom.note_under_way(player, session, attempt);
            }
            let (last_guest, last_race) = db.highest_numbers()?;
            Ok(World::new(limits, classroom, last_guest, last_race, now))
        });
        let server = Arc::new(Self {
            limits,
            stopping: CancellationToken::new(),
            world: SharedWorld::new(world.await?, clock),
            store,
            page: OnceLock::new(),
            marking: Marking::new([&[folder.path().to_owned()], labs.paths()].concat()),
            tasks: TaskTracker::new(),
            closers: Semaphore::new(limits.spare_descriptors),
            classroom_change: Mutex::default(),
            guests_turn: Mutex::default(),
            replays: Arc::default(),
            projections: Cache::new(PROJECTOR_FRESHNESS),
            class_work: Cache::new(REPORT_FRESHNESS),
        });
        // Races live in memory, so those that a killed server left behind are over.
        let left = Filter { only_races: true, is_finished: Some(false), ..Filter::default() };
        let left = server.store.report(move |db| db.sessions(&left)).await?;
        housekeeping::stop_sessions(&server, left.iter().map(|row| row.id).collect()).await;
        server.tasks.spawn(housekeeping::keep_time(Arc::clone(&server)));
        server.tasks.spawn(housekeeping::tend_store(Arc::clone(&server)));
        if !labs.is_empty() {
            let course = server.world.with(|world, _| world.classroom.course().clone());
            marking::try_sandbox(&server, &course).await;
            marking::start_workers(&server).await;
            server.tasks.spawn(housekeeping::follow_lab_files(Arc::clone(&server), labs));
        }
        Ok(server)
    }

    /// Tells every player, waits for their tasks and closes the store.
    pub async fn stop(&self) -> store::Result<()> {
        self.stopping.cancel();
        self.marking.stop();
        self.world.with(|world, now| {
            racing::stop_all_races(world, now);
            arrivals::dismiss(world, |_| true, GoodbyeReason::Shutdown);
        });
        self.tasks.close();
        let finish = async {
            self.tasks.wait().await;
            housekeeping::stop_abandoned(self).await;
        };
        if tokio::time::timeout(SHUTDOWN_WAIT, finish).await.is_err() {
            tracing::warn!(connections = self.tasks.len(), "stopping without waiting longer");
        }
        self.store.close().await
    }

    pub fn now(&self) -> Now {
        self.world.now()
    }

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
    async fn rebuild(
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
    fn check_room_for_free_play(&self) -> Result<(), Refusal> {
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
        if matches!(error, store::Error::PlayerGone) {
            return RefusalCode::NotFound
                .because("That player has been removed from the class list.");
        }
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

/// Takes a blocking lock, even if a task has panicked while it held it. Refusing would turn one
/// player's fault into everybody's.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
