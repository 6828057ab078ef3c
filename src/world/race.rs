//! One race, as a state machine: open, then running, then over.
//!
//! It sends nothing. A method that makes news returns it.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use crate::game::setup::Setup;
use crate::game::{Game, Outcome};
use crate::lab::roster::is_given_handle;
use crate::lab::sections;
use crate::model::{ConnectionId, Identity, Owner, RaceId, SessionId, whole_seconds};
use crate::protocol::ServerEvent;
use crate::protocol::records::{Placing, RacePhase, RaceTable};
use crate::session::Standing;

/// Everyone is sent everyone's result, so a race's cost grows with the square of this.
pub const MAX_RACERS: usize = 1000;
/// A race that nobody starts is called off after this long.
const TIME_TO_START: Duration = Duration::from_mins(30);
const FIRST_ANNOUNCED: usize = 50;

pub struct Race {
    pub id: RaceId,
    /// Set if it is the class's: staff start it, and guests cannot join.
    pub class: Option<ClassRace>,
    pub minutes: u32,
    /// Secret until the race is over.
    setup: Setup,
    phase: Phase,
    /// The first is the host.
    racers: Vec<Racer>,
    /// Progress is announced when somebody first reaches this turn.
    milestone: u32,
}

pub struct ClassRace {
    /// `None` invites every section.
    pub section: Option<String>,
    pub opened_by: Owner,
}

#[derive(Clone, Copy)]
enum Phase {
    Open { since: Instant },
    Running { since: Instant },
    Over,
}

pub struct Racer {
    pub owner: Owner,
    pub attendance: Attendance,
    /// `None` until they have entered the cave.
    pub session: Option<SessionId>,
    pub placing: Placing,
    has_dropped_out: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attendance {
    At(ConnectionId),
    /// Their connection is lost. The race counts on them for a little longer.
    Away {
        until: Instant,
    },
    /// They have left. Their session can still be resumed while the race lasts.
    Gone,
}

impl Racer {
    /// Whether they wait for the start, or have yet to finish.
    pub fn is_hunting(&self) -> bool {
        self.attendance != Attendance::Gone && self.placing.outcome.is_none()
    }

    /// Whether they have been away for longer than the race waits.
    pub fn is_overdue(&self, now: Instant) -> bool {
        matches!(self.attendance, Attendance::Away { until } if until <= now)
    }
}

impl Race {
    pub fn new(
        id: RaceId,
        class: Option<ClassRace>,
        minutes: u32,
        setup: Setup,
        now: Instant,
    ) -> Self {
        let phase = Phase::Open { since: now };
        Self { id, class, minutes, setup, phase, racers: Vec::new(), milestone: 1 }
    }

    pub fn phase(&self) -> RacePhase {
        match self.phase {
            Phase::Open { .. } => RacePhase::Open,
            Phase::Running { .. } => RacePhase::Running,
            Phase::Over => RacePhase::Over,
        }
    }

    pub fn game(&self) -> Game {
        self.setup.game
    }

    pub fn section(&self) -> Option<&str> {
        self.class.as_ref()?.section.as_deref()
    }

    /// Whether it is a class's race that this section shares in. `None` stands for any section.
    pub fn concerns(&self, section: Option<&str>) -> bool {
        self.class.as_ref().is_some_and(|class| match &class.section {
            Some(own) => sections::is_in(std::slice::from_ref(own), section),
            None => true,
        })
    }

    pub fn admits(&self, who: &Identity) -> bool {
        let is_invited = who.is_listed() && sections::is_in(&who.sections, self.section());
        self.class.is_none() || who.is_staff() || is_invited
    }

    pub fn opened(&self, yours: bool) -> ServerEvent {
        ServerEvent::RaceOpened {
            race: self.id,
            minutes: self.minutes,
            for_class: self.class.is_some(),
            section: self.section().map(str::to_owned),
            yours,
        }
    }

    pub fn racers(&self) -> &[Racer] {
        &self.racers
    }

    pub fn racer(&self, owner: Owner) -> Option<&Racer> {
        self.racers.iter().find(|racer| racer.owner == owner)
    }

    pub fn racer_mut(&mut self, owner: Owner) -> Option<&mut Racer> {
        self.racers.iter_mut().find(|racer| racer.owner == owner)
    }

    /// The class's race has none.
    pub fn host(&self) -> Option<&Racer> {
        if self.class.is_some() { None } else { self.racers.first() }
    }

    fn hunting(&self) -> usize {
        self.racers.iter().filter(|racer| racer.is_hunting()).count()
    }

    pub fn join(&mut self, who: &Identity, connection: ConnectionId) {
        self.racers.push(Racer {
            owner: who.owner,
            attendance: Attendance::At(connection),
            session: None,
            placing: Placing {
                player: who.handle.clone(),
                staff: who.staff_name(),
                ..Placing::default()
            },
            has_dropped_out: false,
        });
    }

    pub fn start(&mut self, now: Instant) {
        self.phase = Phase::Running { since: now };
    }

    /// The cave, if the race is on and this racer has yet to enter it on this connection.
    pub fn setup_for(&self, owner: Owner, connection: ConnectionId) -> Option<Setup> {
        let racer = self.racer(owner)?;
        let is_waiting = racer.attendance == Attendance::At(connection) && racer.session.is_none();
        (self.phase() == RacePhase::Running && is_waiting).then_some(self.setup)
    }

    /// A racer has entered their session, for the first time or again.
    pub fn enter(&mut self, owner: Owner, connection: ConnectionId, session: SessionId) {
        let is_them = |racer: &&mut Racer| match racer.session {
            Some(own) => own == session,
            None => racer.owner == owner,
        };
        if let Some(racer) = self.racers.iter_mut().find(is_them) {
            racer.attendance = Attendance::At(connection);
            racer.session = Some(session);
            racer.placing.left = false;
        }
    }

    pub fn note_progress(
        &mut self,
        session: SessionId,
        standing: Standing,
        now: Instant,
    ) -> Option<ServerEvent> {
        let Phase::Running { since } = self.phase else { return None };
        let racer = self.racers.iter_mut().find(|racer| racer.session == Some(session))?;
        racer.placing.turns = standing.turns;
        if standing.outcome.is_some() {
            racer.placing.outcome = standing.outcome;
            racer.placing.left = standing.outcome == Some(Outcome::Stopped);
            racer.placing.needless_risks = Some(standing.needless_risks);
            racer.placing.ms = now.saturating_duration_since(since).as_millis().try_into().ok();
        }
        let placing = racer.placing.clone();
        let race = self.id;
        if standing.outcome.is_some() {
            let finished = self.racers.iter().filter(|it| it.placing.outcome.is_some()).count();
            is_announced(finished).then(|| ServerEvent::RaceFinish {
                race,
                placing,
                hunting: self.hunting(),
            })
        } else if standing.turns >= self.milestone {
            self.milestone = (2 * standing.turns).max(5);
            Some(ServerEvent::RaceProgress { race, placing, hunting: self.hunting() })
        } else {
            None
        }
    }

    /// Before the start they are forgotten. After it they keep their line in the standings.
    pub fn leave(&mut self, owner: Owner) -> Option<ServerEvent> {
        let index = self.racers.iter().position(|racer| racer.owner == owner)?;
        let race = self.id;
        if self.phase() == RacePhase::Open {
            self.racers.remove(index);
            let Placing { player, staff, .. } = self.host()?.placing.clone();
            return (index == 0).then_some(ServerEvent::RaceHost { race, player, staff });
        }
        let racer = &mut self.racers[index];
        let is_news = racer.is_hunting() && !racer.has_dropped_out;
        racer.placing.left |= racer.placing.outcome.is_none();
        racer.attendance = Attendance::Gone;
        racer.has_dropped_out |= is_news;
        let Placing { player, staff, .. } = racer.placing.clone();
        let dropouts = self.racers.iter().filter(|racer| racer.has_dropped_out).count();
        (is_news && is_announced(dropouts)).then(|| ServerEvent::RaceDropout {
            race,
            player,
            staff,
            hunting: self.hunting(),
        })
    }

    pub fn seconds_left(&self, now: Instant) -> u64 {
        let deadline = match self.phase {
            Phase::Open { since } => since + TIME_TO_START,
            Phase::Running { since } => since + Duration::from_mins(self.minutes.into()),
            Phase::Over => now,
        };
        whole_seconds(deadline.saturating_duration_since(now))
    }

    /// How the race ends now, if its time is up or nobody is left in it.
    pub fn due_ending(&self, now: Instant) -> Option<Outcome> {
        let waits_for_class = self.class.is_some() && self.phase() == RacePhase::Open;
        if self.seconds_left(now) == 0 {
            Some(Outcome::Limit)
        } else if waits_for_class || self.racers.iter().any(Racer::is_hunting) {
            None
        } else {
            Some(Outcome::Stopped)
        }
    }

    /// Returns the news, and the sessions that were still unfinished.
    pub fn end(&mut self, ending: Outcome) -> (ServerEvent, Vec<SessionId>) {
        let had_started = self.phase() == RacePhase::Running;
        self.phase = Phase::Over;
        let mut unfinished = Vec::new();
        for racer in self.racers.iter_mut().filter(|racer| racer.placing.outcome.is_none()) {
            racer.placing.outcome = Some(match racer.attendance {
                Attendance::At(_) => ending,
                Attendance::Away { .. } | Attendance::Gone => Outcome::Stopped,
            });
            unfinished.extend(racer.session);
        }
        let news = if had_started {
            ServerEvent::RaceOver { standings: self.standings(), setup: self.setup }
        } else {
            ServerEvent::RaceCancelled { race: self.id }
        };
        (news, unfinished)
    }

    pub fn standings(&self) -> RaceTable {
        self.ranked(self.racers.iter().map(|racer| racer.placing.clone()).collect())
    }

    /// For a lab's projector: a name that a player chose gives way to their place in the line-up.
    pub fn standings_without_chosen_names(&self) -> RaceTable {
        let placings = self.racers.iter().zip(1..).map(|(racer, number)| {
            let mut placing = racer.placing.clone();
            if !is_given_handle(&placing.player) {
                placing.player = format!("racer {number}");
            }
            placing
        });
        self.ranked(placings.collect())
    }

    fn ranked(&self, mut standings: Vec<Placing>) -> RaceTable {
        standings.sort_by_key(rank);
        let seed = (self.phase() == RacePhase::Over).then_some(self.setup.seed);
        RaceTable { race: self.id, phase: self.phase(), seed, standings }
    }
}

/// Whether the racers hear of the `count`th to finish, or to drop out. Telling a thousand of each of
/// a thousand would hold up the server, and scroll their games away.
fn is_announced(count: usize) -> bool {
    count <= FIRST_ANNOUNCED || count.is_multiple_of(10)
}

/// The variants are in order of merit.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Risks come before turns, because shooting blind and undoing wins most caves in four shots.
    Won {
        risks: u32,
        turns: u32,
        ms: Option<u64>,
    },
    Hunting {
        turns: Reverse<u32>,
    },
    Lost {
        turns: Reverse<u32>,
    },
}

pub fn rank(placing: &Placing) -> Rank {
    let Placing { turns, ms, .. } = *placing;
    let risks = placing.needless_risks.unwrap_or(u32::MAX);
    match placing.outcome {
        Some(Outcome::Won) => Rank::Won { risks, turns, ms },
        Some(_) => Rank::Lost { turns: Reverse(turns) },
        None => Rank::Hunting { turns: Reverse(turns) },
    }
}
