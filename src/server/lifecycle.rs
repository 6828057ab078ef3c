//! Starting the server from what is stored, and stopping it without losing a line.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, Semaphore};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::cache::Cache;
use super::clock::Clock;
use super::shared::Server;
use super::shared_world::SharedWorld;
use super::{abandoned, housekeeping, lab_edits};
use crate::lab::{Facts, LabFiles};
use crate::protocol::records::GoodbyeReason;
use crate::store::{self, Filter, Folder, Store};
use crate::world::{Classroom, Limits, World};

/// Long enough for a last commit, a goodbye and the two seconds of a polite close.
const SHUTDOWN_WAIT: Duration = Duration::from_secs(4);
/// A hand that has been up for longer is left over from another day's lab.
const HANDS_KEPT: Duration = Duration::from_hours(6);
/// Anyone can ask for the projector's figures, so they are worked out at most this often.
const PROJECTOR_FRESHNESS: Duration = Duration::from_millis(500);
/// The report plays every first attempt again.
const REPORT_FRESHNESS: Duration = Duration::from_secs(3);

pub async fn start(
    folder: &Folder,
    labs: LabFiles,
    limits: Limits,
    clock: Clock,
) -> anyhow::Result<Arc<Server>> {
    let store = Store::open(folder)?;
    let now = clock.now();
    let files = labs.clone();
    let doubts = store.report(move |db| Ok((files.doubts(db, now.time)?, Facts::read(db)?)));
    let (doubts, facts) = doubts.await?;
    if let Some(doubts) = doubts {
        store.close().await?;
        anyhow::bail!(doubts);
    }
    let course = lab_edits::load(&store, labs.labs()).await?;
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
    let server = Arc::new(Server {
        limits,
        stopping: CancellationToken::new(),
        world: SharedWorld::new(world.await?, clock),
        store,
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
    abandoned::stop_sessions(&server, left.iter().map(|row| row.id).collect()).await;
    server.tasks.spawn(housekeeping::keep_time(Arc::clone(&server)));
    server.tasks.spawn(housekeeping::tend_store(Arc::clone(&server)));
    if !labs.is_empty() {
        server.tasks.spawn(lab_edits::follow(Arc::clone(&server), labs));
    }
    Ok(server)
}

/// Tells every player, waits for their tasks and closes the store.
pub async fn stop(server: &Server) -> store::Result<()> {
    server.stopping.cancel();
    server.world.with(|world, now| {
        world.stop_all_races(now);
        world.dismiss(|_| true, GoodbyeReason::Shutdown);
    });
    server.tasks.close();
    let finish = async {
        server.tasks.wait().await;
        abandoned::stop_all(server).await;
    };
    if tokio::time::timeout(SHUTDOWN_WAIT, finish).await.is_err() {
        tracing::warn!(connections = server.tasks.len(), "stopping without waiting longer");
    }
    server.store.close().await
}
