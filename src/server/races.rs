//! The server's races, and how each comes to an end whatever its racers do.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;

use super::Server;
use super::race::Race;
use super::seat::Seat;
use crate::game::dice::DiceKind;
use crate::game::setup::{Options, Setup};
use crate::game::{Game, Outcome, wumpus};
use crate::model::SessionId;
use crate::replay::SessionLog;
use crate::session::{Action, Entry, Standing, elapsed_ms};
use crate::store::{self, Filter};

pub struct Races(Mutex<Tables>);

struct Tables {
    /// Each but the class's has a connection in it, which bounds them.
    unfinished: BTreeMap<crate::model::RaceId, Arc<Race>>,
    /// The one on the projector.
    featured: Option<Arc<Race>>,
    last_id: crate::model::RaceId,
}

impl Races {
    pub fn new(last_id: crate::model::RaceId) -> Self {
        Self(Mutex::new(Tables { unfinished: BTreeMap::new(), featured: None, last_id }))
    }

    pub fn open(&self, is_for_class: bool, minutes: u32, now: Timestamp) -> Arc<Race> {
        let dice = DiceKind::Default;
        let seed = wumpus::first_fair_seed(dice, dice.seed_from(rand::random()), None);
        let options = Options { fair: true, race: true, ..Options::default() };
        let mut tables = self.0.lock();
        tables.last_id.0 += 1;
        let setup = Setup::new(Game::Wumpus, seed, options);
        let race = Arc::new(Race::new(tables.last_id, is_for_class, minutes, setup, now));
        tables.unfinished.insert(race.id, Arc::clone(&race));
        race
    }

    /// Puts a race on the projector, unless that would push the class's own off it.
    pub fn feature(&self, race: &Arc<Race>) {
        let featured = &mut self.0.lock().featured;
        if race.is_for_class || !featured.as_ref().is_some_and(|it| it.is_for_class) {
            *featured = Some(Arc::clone(race));
        }
    }

    pub fn featured(&self) -> Option<Arc<Race>> {
        self.0.lock().featured.clone()
    }

    pub fn unfinished(&self, id: crate::model::RaceId) -> Option<Arc<Race>> {
        self.0.lock().unfinished.get(&id).cloned()
    }

    /// The unfinished ones, oldest first.
    pub fn all(&self) -> Vec<Arc<Race>> {
        self.0.lock().unfinished.values().cloned().collect()
    }

    pub fn of_class(&self) -> Option<Arc<Race>> {
        self.0.lock().unfinished.values().find(|race| race.is_for_class).cloned()
    }
}

impl Server {
    pub(super) fn note_progress(
        self: &Arc<Self>,
        race: &Race,
        session: SessionId,
        standing: Standing,
    ) {
        race.note_progress(session, standing, self.clock.now());
        self.end_if_due(race);
    }

    /// A racer has left, perhaps with an unfinished session in hand.
    pub(super) fn note_absence(
        self: &Arc<Self>,
        race: &Race,
        seat: &Seat,
        session: Option<SessionId>,
    ) {
        if race.ending().is_some() {
            // It ended while they were here, so it has left their session to them.
            return self.stop_later(session.into_iter().collect());
        }
        race.note_absence(seat);
        self.end_if_due(race);
    }

    pub(super) fn end_if_due(self: &Arc<Self>, race: &Race) {
        if let Some(ending) = race.due_ending(self.clock.now()) {
            self.end_race(race, ending);
        }
    }

    pub(super) fn call_off(self: &Arc<Self>, race: &Race) {
        self.end_race(race, Outcome::Stopped);
    }

    fn end_race(self: &Arc<Self>, race: &Race, ending: Outcome) {
        if let Some(abandoned) = race.end(ending) {
            tracing::info!(race = race.id.0, "race over");
            self.races.0.lock().unfinished.remove(&race.id);
            self.stop_later(abandoned);
        }
    }

    fn stop_later(self: &Arc<Self>, sessions: Vec<SessionId>) {
        if sessions.is_empty() {
            return;
        }
        let server = Arc::clone(self);
        self.tasks.spawn(async move { server.stop_stored(sessions).await });
    }

    /// Races live in memory, so those that a killed server left behind are over.
    pub(super) async fn stop_races_of_last_run(&self) -> store::Result<()> {
        let left = Filter { only_races: true, is_finished: Some(false), ..Filter::default() };
        let rows = self.store.report(move |db| db.sessions(&left)).await?;
        self.stop_stored(rows.iter().map(|row| row.id).collect()).await;
        Ok(())
    }

    /// Ends sessions that nobody has in hand. One that fails is tried again at the next start.
    async fn stop_stored(&self, sessions: Vec<SessionId>) {
        for session in sessions {
            if let Err(error) = self.stop_one(session).await {
                tracing::error!(%session, %error, "cannot end the session of a finished race");
            }
        }
    }

    async fn stop_one(&self, id: SessionId) -> store::Result<()> {
        let Some((row, mut session)) = self.reload(id).await? else { return Ok(()) };
        if session.outcome().is_some() {
            return Ok(());
        }
        let (action, now, seq) =
            (Action::Stop(Outcome::Stopped), self.clock.now(), session.lines() + 1);
        session.perform(&action);
        let entry =
            Entry { elapsed_ms: elapsed_ms(row.started, now), action, digest: session.digest() };
        self.store.append(id, seq, [&entry], Some((session.standing(), now)))?.committed().await?;
        let log = SessionLog { session: id, player: &row.player, game: row.setup.game };
        log.entry(seq, &entry, Outcome::Stopped.into());
        log.ended(seq, Outcome::Stopped);
        Ok(())
    }
}
