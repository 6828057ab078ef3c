//! One race: who is in it, how far they are, and what they are told.

use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;

use super::mailbox::Channel;
use super::message::Message;
use super::seat::{Seat, broadcast};
use super::standings::{Place, Standings};
use crate::game::Outcome;
use crate::game::setup::Setup;
use crate::lab::schedule::minutes_after;
use crate::model::{Code, Refusal, SessionId};
use crate::session::{Standing, elapsed_ms};
use crate::text::counted;

/// Everyone is sent everyone's result, so a race's cost grows with the square of this.
const MAX_RACERS: usize = 1000;
/// A race that nobody starts is called off after this long.
const MINUTES_TO_START: u32 = 30;
/// After this many finishes, only every tenth is announced, so that the rest can still type.
const FINISHES_ANNOUNCED: usize = 50;

pub struct Race {
    pub id: crate::model::RaceId,
    /// For the whole class: staff start it, and guests cannot join.
    pub is_for_class: bool,
    pub minutes: u32,
    /// Secret until the race is over.
    setup: Setup,
    state: Mutex<State>,
}

struct State {
    started: Option<Timestamp>,
    deadline: Timestamp,
    /// Once the race is over: how the sessions that were still going end.
    ending: Option<Outcome>,
    /// The first is the host.
    racers: Vec<Racer>,
    /// Progress is announced when somebody first reaches this turn.
    milestone: u32,
}

struct Racer {
    /// `None` while they are away.
    seat: Option<Arc<Seat>>,
    session: Option<SessionId>,
    place: Place,
}

impl Racer {
    fn sits_at(&self, seat: &Seat) -> bool {
        self.seat.as_ref().is_some_and(|own| own.id == seat.id)
    }

    fn is_hunting(&self) -> bool {
        self.seat.is_some() && self.place.outcome.is_none()
    }
}

impl State {
    fn tell_racers(&self, channel: Channel, message: Message) {
        broadcast(self.racers.iter().filter_map(|racer| racer.seat.as_ref()), channel, message);
    }

    fn hunting(&self) -> usize {
        self.racers.iter().filter(|racer| racer.is_hunting()).count()
    }
}

impl Race {
    pub fn new(
        id: crate::model::RaceId,
        is_for_class: bool,
        minutes: u32,
        setup: Setup,
        now: Timestamp,
    ) -> Self {
        let deadline = minutes_after(now, MINUTES_TO_START);
        let state =
            State { started: None, deadline, ending: None, racers: Vec::new(), milestone: 1 };
        Self { id, is_for_class, minutes, setup, state: Mutex::new(state) }
    }

    fn message(&self, kind: &'static str, text: String) -> Message {
        Message::new(kind, format!("Race {}: {text}", self.id)).with("race", self.id)
    }

    pub fn is_open(&self) -> bool {
        let state = self.state.lock();
        state.started.is_none() && state.ending.is_none()
    }

    pub fn ending(&self) -> Option<Outcome> {
        self.state.lock().ending
    }

    pub fn host(&self) -> Option<Arc<Seat>> {
        self.state.lock().racers.first().filter(|_| !self.is_for_class)?.seat.clone()
    }

    /// Whether this connection waits for the start or is still hunting.
    pub fn involves(&self, seat: &Seat) -> bool {
        let state = self.state.lock();
        state.ending.is_none() && state.racers.iter().any(|it| it.sits_at(seat) && it.is_hunting())
    }

    /// Returns how many have joined.
    pub fn join(&self, seat: &Arc<Seat>) -> Result<usize, Refusal> {
        let (me, host) = (seat.identity(), self.host());
        let mut state = self.state.lock();
        if state.racers.iter().flat_map(|it| &it.seat).any(|it| it.identity().owner == me.owner) {
            return Err(
                Code::WrongState.because("You are in this race already, on another connection.")
            );
        }
        if state.racers.len() >= MAX_RACERS {
            return Err(
                Code::Closed.because(format!("This race is full, with {MAX_RACERS} racers."))
            );
        }
        state.racers.push(Racer {
            seat: Some(Arc::clone(seat)),
            session: None,
            place: Place::new(&me.handle),
        });
        let count = state.racers.len();
        let news =
            self.message("race_joined", format!("{} has joined, making {count}.", me.handle));
        broadcast(&host, Channel::Chatter, news.with("player", &me.handle));
        Ok(count)
    }

    /// Each racer's own task starts their session. Returns how many they are.
    pub fn start(&self, now: Timestamp) -> usize {
        let mut state = self.state.lock();
        if !state.racers.is_empty() {
            (state.started, state.deadline) = (Some(now), minutes_after(now, self.minutes));
        }
        state.racers.iter().flat_map(|racer| &racer.seat).for_each(|seat| seat.mailbox.ring());
        state.racers.len()
    }

    pub fn setup_if_due(&self, seat: &Seat) -> Option<Setup> {
        let state = self.state.lock();
        let is_on = state.started.is_some() && state.ending.is_none();
        let is_waiting = state.racers.iter().any(|it| it.sits_at(seat) && it.session.is_none());
        (is_on && is_waiting).then_some(self.setup)
    }

    pub fn starting_words(&self) -> String {
        format!(
            "Race {} is on, for {}. Everyone has the same cave, and it needs no guess.\n\
             Winners are ranked by fewest needless risks, then turns, then time.",
            self.id,
            counted(self.minutes, "minute")
        )
    }

    /// A racer has entered their session, for the first time or again.
    pub fn take_part(&self, seat: &Arc<Seat>, session: SessionId) {
        let mut state = self.state.lock();
        let is_them = |it: &&mut Racer| it.session.map_or(it.sits_at(seat), |own| own == session);
        if let Some(racer) = state.racers.iter_mut().find(is_them) {
            (racer.seat, racer.session) = (Some(Arc::clone(seat)), Some(session));
        }
    }

    pub fn note_progress(&self, session: SessionId, standing: Standing, now: Timestamp) {
        let mut state = self.state.lock();
        let (Some(started), None) = (state.started, state.ending) else { return };
        let Some(racer) = state.racers.iter_mut().find(|it| it.session == Some(session)) else {
            return;
        };
        racer.place.update(standing, elapsed_ms(started, now));
        if let Some(seat) = &racer.seat {
            racer.place.player.clone_from(&seat.identity().handle);
        }
        let place = racer.place.clone();
        let finished = state.racers.iter().filter(|it| it.place.outcome.is_some()).count();
        let (kind, news) = match standing.outcome {
            Some(_) if finished > FINISHES_ANNOUNCED && !finished.is_multiple_of(10) => return,
            Some(outcome) => (
                "race_finish",
                format!("has finished ({outcome}, {})", counted(place.turns, "turn")),
            ),
            None if place.turns >= state.milestone => {
                state.milestone = (2 * place.turns).max(5);
                ("race_progress", format!("is the first to take turn {}", place.turns))
            }
            None => return,
        };
        let text = format!("{} {news}. {} still hunting.", place.player, state.hunting());
        state.tell_racers(Channel::Chatter, self.message(kind, text).with_fields_of(place));
    }

    /// Someone has left. Before the start they are forgotten; after it, they may come back.
    pub fn note_absence(&self, seat: &Seat) {
        let mut state = self.state.lock();
        let index = state.racers.iter().position(|racer| racer.sits_at(seat));
        let Some(index) = index.filter(|_| state.ending.is_none()) else { return };
        if state.started.is_none() {
            state.racers.remove(index);
            if let Some(heir) = state.racers.first().filter(|_| index == 0 && !self.is_for_class) {
                let text = format!(
                    "the host has left. {} is the host now, and starts it with /go.",
                    heir.place.player
                );
                let news = self.message("race_host", text).with("player", &heir.place.player);
                state.tell_racers(Channel::Official, news);
            }
            return;
        }
        let racer = &mut state.racers[index];
        let (was_hunting, player) = (racer.is_hunting(), racer.place.player.clone());
        racer.seat = None;
        if was_hunting && !std::mem::replace(&mut racer.place.has_dropped_out, true) {
            let text = format!("{player} has dropped out. {} still hunting.", state.hunting());
            state.tell_racers(
                Channel::Chatter,
                self.message("race_dropout", text).with("player", player),
            );
        }
    }

    /// How the race ends now, if time is up or nobody is left in it.
    pub fn due_ending(&self, now: Timestamp) -> Option<Outcome> {
        let state = self.state.lock();
        let waits_for_class = self.is_for_class && state.started.is_none();
        let is_deserted = !waits_for_class && !state.racers.iter().any(Racer::is_hunting);
        if now >= state.deadline {
            Some(Outcome::Limit)
        } else {
            is_deserted.then_some(Outcome::Stopped)
        }
    }

    /// Ends the race, and returns the unfinished sessions of those who are away. The others' own
    /// tasks end theirs. Returns `None` if it had ended already.
    pub fn end(&self, ending: Outcome) -> Option<Vec<SessionId>> {
        let mut state = self.state.lock();
        if state.ending.is_some() {
            return None;
        }
        state.ending = Some(ending);
        let mut abandoned = Vec::new();
        for racer in state.racers.iter_mut().filter(|racer| racer.place.outcome.is_none()) {
            racer.place.outcome =
                Some(if racer.seat.is_some() { ending } else { Outcome::Stopped });
            abandoned.extend(racer.session.filter(|_| racer.seat.is_none()));
        }
        let message = match state.started {
            Some(_) => self.standings_of(&state).announcement(),
            None => self.message("race_cancelled", "it is called off.".to_owned()),
        };
        state.tell_racers(Channel::Official, message);
        Some(abandoned)
    }

    pub fn standings(&self) -> Standings {
        self.standings_of(&self.state.lock())
    }

    fn standings_of(&self, state: &State) -> Standings {
        let places = state.racers.iter().map(|racer| racer.place.clone()).collect();
        let seed = state.ending.map(|_| self.setup.seed);
        Standings::new(self.id, state.started.is_some(), seed, places)
    }
}
