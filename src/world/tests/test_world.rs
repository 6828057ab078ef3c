//! A world and a clock for a test to drive.

use std::net::IpAddr;

use crate::game::digest::Digest;
use crate::game::{Outcome, race_setup};
use crate::model::*;
use crate::protocol::{Activity, Reply};
use crate::session::{Action, Entry, Session, Standing};
use crate::world::*;

const HERE: IpAddr = IpAddr::V4(std::net::Ipv4Addr::LOCALHOST);

pub struct TestWorld {
    pub world: World,
    pub now: Now,
}

impl TestWorld {
    pub fn new(limits: Limits) -> Self {
        let now = Now::read();
        Self { world: World::new(limits, Classroom::default(), GuestId(0), RaceId(0), now), now }
    }

    pub fn with_rates() -> Self {
        Self::new(Limits { lines_per_second: Some(200), ..Limits::default() })
    }

    pub fn pass_seconds(&mut self, seconds: u64) {
        self.now = self.now.after_seconds(seconds);
        self.world.tick(self.now);
    }

    pub fn guest(&mut self) -> ConnectionId {
        arrivals::admit(&mut self.world, HERE, self.now).unwrap()
    }

    /// A new connection of player `number`, and what it is told at once.
    pub fn log_in(&mut self, number: u8, role: Role) -> (ConnectionId, String) {
        let connection = self.guest();
        (connection, self.log_in_at(connection, number, role))
    }

    pub fn log_in_at(&mut self, connection: ConnectionId, number: u8, role: Role) -> String {
        let who = Identity {
            owner: Owner::Player(PlayerId(number.into())),
            handle: format!("p{number}"),
            role,
            code_hash: Some([number; 32]),
            ..Identity::guest(GuestId(0))
        };
        arrivals::log_in(&mut self.world, connection, who, false, self.now);
        let events = arrivals::welcome_back(&mut self.world, connection, None, self.now);
        Reply::from(events).text
    }

    pub fn student(&mut self, number: u8) -> ConnectionId {
        self.log_in(number, Role::Student).0
    }

    pub fn lose(&mut self, connection: ConnectionId) {
        arrivals::depart(&mut self.world, connection, Leaving::ByAccident, self.now);
    }

    pub fn mail(&mut self, connection: ConnectionId) -> String {
        self.world.take_notices(connection, self.now).mail.iter().map(|it| it.to_string()).collect()
    }

    pub fn enter(
        &mut self,
        connection: ConnectionId,
        session: i64,
        race: Option<RaceId>,
    ) -> Activity {
        let setup = race_setup(1);
        let prompt = Session::start(setup).0.prompt();
        let session = SessionId(session);
        let activity = Activity {
            terms_left: None,
            session,
            game: setup.game,
            lab: None,
            exercise: None,
            race,
            history: None,
            prompt,
        };
        self.world
            .claim(connection, session, Stakes { attempt: None, race }, None, self.now)
            .unwrap();
        self.world.enter(connection, &activity, 0, self.now).unwrap();
        activity
    }

    pub fn play(&mut self, connection: ConnectionId, activity: &Activity, standing: Standing) {
        let line = PlayedLine {
            entry: Entry {
                elapsed_ms: 0,
                action: Action::Line("m 1".to_owned()),
                digest: Digest(0),
            },
            reply: Reply::default(),
            activity: activity.clone(),
            is_ending: standing.outcome.is_some(),
        };
        self.world.publish(connection, &[line], standing, standing.turns, self.now);
    }

    /// Opens a race of two minutes, with the first as its host.
    pub fn open_race(&mut self, racers: &[ConnectionId]) -> RaceId {
        let race =
            racing::open_race(&mut self.world, racers[0], 2, race_setup(1), self.now).unwrap();
        racers[1..]
            .iter()
            .for_each(|id| drop(racing::join_race(&mut self.world, *id, "", self.now).unwrap()));
        race
    }

    /// The racers' sessions are numbered from 1.
    pub fn run_race(&mut self, racers: &[ConnectionId]) -> Vec<Activity> {
        let race = self.open_race(racers);
        racing::start_race(&mut self.world, racers[0], None, self.now).unwrap();
        racers.iter().zip(1..).map(|(id, session)| self.enter(*id, session, Some(race))).collect()
    }
}

pub fn result(outcome: Option<Outcome>, needless_risks: u32, turns: u32) -> Standing {
    Standing { outcome, turns, needless_risks, ..Standing::default() }
}
