//! The world's rules, with no runtime, socket or store.

use std::net::IpAddr;
use std::time::Duration;

use super::*;
use crate::game::{Outcome, race_setup};
use crate::model::*;
use crate::protocol::records::GoodbyeReason;
use crate::protocol::table::RateLimit;
use crate::protocol::{Activity, Reply};
use crate::session::{Session, Standing};

const HERE: IpAddr = IpAddr::V4(std::net::Ipv4Addr::LOCALHOST);

struct Stage {
    world: World,
    now: Now,
}

impl Stage {
    fn new(limits: Limits) -> Self {
        let now = Now::read();
        Self { world: World::new(limits, Classroom::default(), GuestId(0), RaceId(0), now), now }
    }

    fn with_rates() -> Self {
        Self::new(Limits { lines_per_second: Some(200), ..Limits::default() })
    }

    fn pass_seconds(&mut self, seconds: u64) {
        self.now = self.now.after_seconds(seconds);
        self.world.tick(self.now);
    }

    fn guest(&mut self) -> ConnectionId {
        self.world.admit(HERE, self.now).unwrap()
    }

    /// A new connection of player `number`, and what it is told at once.
    fn log_in(&mut self, number: u8, role: Role) -> (ConnectionId, String) {
        let connection = self.guest();
        let who = Identity {
            owner: Owner::Player(PlayerId(number.into())),
            handle: format!("p{number}"),
            role,
            code_hash: Some([number; 32]),
            ..Identity::guest(GuestId(0))
        };
        self.world.log_in(connection, who, false, self.now);
        let events = self.world.welcome_back(connection, None, self.now);
        (connection, Reply::from(events).narration.text)
    }

    fn student(&mut self, number: u8) -> ConnectionId {
        self.log_in(number, Role::Student).0
    }

    fn lose(&mut self, connection: ConnectionId) {
        self.world.depart(connection, Leaving::ByAccident, self.now);
    }

    fn mail(&mut self, connection: ConnectionId) -> String {
        self.world.take_notices(connection, self.now).mail.iter().map(ToString::to_string).collect()
    }

    fn enter(&mut self, connection: ConnectionId, session: i64, race: Option<RaceId>) -> Activity {
        let setup = race_setup(1);
        let prompt = Session::start(setup).0.prompt();
        let session = SessionId(session);
        let activity = Activity {
            session,
            game: setup.game,
            lab: None,
            exercise: None,
            race,
            history: None,
            prompt,
        };
        self.world
            .claim(connection, session, Terms { attempt: None, race }, None, self.now)
            .unwrap();
        self.world.enter(connection, &activity, 0, self.now).unwrap();
        activity
    }

    fn play(&mut self, connection: ConnectionId, activity: &Activity, standing: Standing) {
        let line = PlayedLine {
            input: Some("m 1".to_owned()),
            reply: Reply::default(),
            activity: activity.clone(),
            is_ending: standing.outcome.is_some(),
        };
        self.world.publish(connection, &[line], standing, standing.turns, self.now);
    }

    /// Opens a race of two minutes, with the first as its host.
    fn open_race(&mut self, racers: &[ConnectionId]) -> RaceId {
        let race = self.world.open_race(racers[0], 2, race_setup(1), self.now).unwrap();
        racers[1..].iter().for_each(|id| drop(self.world.join_race(*id, "", self.now).unwrap()));
        race
    }

    /// The racers' sessions are numbered from 1.
    fn run_race(&mut self, racers: &[ConnectionId]) -> Vec<Activity> {
        let race = self.open_race(racers);
        self.world.start_race(racers[0], self.now).unwrap();
        racers.iter().zip(1..).map(|(id, session)| self.enter(*id, session, Some(race))).collect()
    }
}

fn result(outcome: Option<Outcome>, needless_risks: u32, turns: u32) -> Standing {
    Standing { outcome, turns, needless_risks, ..Standing::default() }
}

#[test]
fn only_the_holder_of_a_lease_can_queue_a_line() {
    let mut stage = Stage::new(Limits::default());
    let [old, new] = [stage.student(1), stage.student(1)];
    let session = stage.enter(old, 1, None).session;
    let queue =
        |stage: &mut Stage, id| stage.world.queue_if_leased(id, session, false, stage.now, || id);
    assert_eq!(queue(&mut stage, old), Ok(old));

    let from_a_stranger = Some(ConnectionId(5));
    let refused = stage.world.claim(new, session, Terms::default(), from_a_stranger, stage.now);
    assert_eq!(refused.unwrap_err().code, Code::InUse);
    stage.world.take_signals();
    stage.world.claim(new, session, Terms::default(), Some(old), stage.now).unwrap();
    assert_eq!(stage.world.take_signals(), [(old, Signal::Wake)]);
    assert_eq!(queue(&mut stage, old), Err(Interruption::Taken));

    // The loser lets go of its copy, which must not free the winner's lease.
    stage.world.set_aside(old, stage.now);
    assert_eq!(queue(&mut stage, new), Ok(new));
}

#[test]
fn winners_rank_by_risks_then_turns_then_time_and_hunters_by_how_far_they_are() {
    let mut stage = Stage::new(Limits::default());
    let racers: Vec<_> = (1..=7).map(|number| stage.student(number)).collect();
    let sessions = stage.run_race(&racers);
    let won = Some(Outcome::Won);
    let results = [
        (Some(Outcome::Pit), 0, 1),
        (None, 0, 2),
        (None, 0, 6),
        (won, 1, 2),
        (won, 0, 9),
        (won, 0, 8),
        (won, 0, 8),
    ];
    for (index, (outcome, risks, turns)) in results.into_iter().enumerate() {
        stage.pass_seconds(1);
        stage.play(racers[index], &sessions[index], result(outcome, risks, turns));
    }
    let (standings, _) = stage.world.featured_race(None, stage.now).unwrap();
    let order: Vec<_> = standings.standings.iter().map(|placing| &placing.player).collect();
    assert_eq!(order, ["p6", "p7", "p5", "p4", "p3", "p2", "p1"]);
    assert_eq!(standings.seed, None);
}

#[test]
fn at_the_time_limit_holders_stop_their_sessions_and_the_server_the_rest() {
    let mut stage = Stage::new(Limits::default());
    let [stays, leaves] = [stage.student(1), stage.student(2)];
    stage.run_race(&[stays, leaves]);
    stage.world.return_to_lobby(leaves, stage.now);
    assert!(stage.mail(stays).contains("p2 has dropped out. 1 still hunting."));

    stage.pass_seconds(119);
    assert_eq!(stage.world.take_notices(stays, stage.now).interruption, None);
    // The line comes before any tick has noticed.
    stage.now = stage.now.after_seconds(1);
    let late = stage.world.queue_if_leased(stays, SessionId(1), false, stage.now, || ());
    assert_eq!(late, Err(Interruption::RaceOver(Outcome::Limit)));
    assert_eq!(stage.world.take_abandoned(), [SessionId(2)]);
    stage.lose(stays);
    assert_eq!(stage.world.take_abandoned(), [SessionId(1)]);
}

#[test]
fn a_step_of_the_time_of_day_ends_no_race_and_no_connection() {
    let mut stage = Stage::new(Limits { idle_seconds: Some(3600), ..Limits::default() });
    let racer = stage.student(1);
    stage.run_race(&[racer]);
    stage.now.time += Duration::from_hours(2);
    stage.pass_seconds(1);
    let notices = stage.world.take_notices(racer, stage.now);
    assert_eq!((notices.interruption, notices.dismissal), (None, None));
    stage.pass_seconds(3600);
    assert_eq!(stage.world.take_notices(racer, stage.now).dismissal, Some(GoodbyeReason::Idle));
}

#[test]
fn a_waiting_host_keeps_their_place_for_a_minute_and_is_told_if_they_lose_it() {
    let mut stage = Stage::new(Limits::default());
    let [host, heir] = [stage.student(1), stage.student(2)];
    stage.open_race(&[host, heir]);
    stage.lose(host);
    stage.pass_seconds(59);
    let (host, told) = stage.log_in(1, Role::Student);
    assert!(told.contains("still have your place in race 1"), "{told}");
    assert_eq!(stage.mail(heir), "");

    stage.lose(host);
    stage.pass_seconds(60);
    assert!(stage.mail(heir).contains("p2 is the host now"));
    assert!(stage.log_in(1, Role::Student).1.contains("went on without you"));
}

#[test]
fn a_race_waits_for_its_last_hunter_and_its_result_for_whoever_was_away() {
    let mut stage = Stage::new(Limits::default());
    let [quick, slow] = [stage.student(1), stage.student(2)];
    let sessions = stage.run_race(&[quick, slow]);
    stage.play(quick, &sessions[0], result(Some(Outcome::Won), 0, 3));
    stage.lose(slow);
    stage.pass_seconds(30);
    assert!(stage.world.is_race_on(RaceId(1)));

    stage.lose(quick);
    let slow = stage.student(2);
    let resumed = stage.enter(slow, 2, Some(RaceId(1)));
    stage.play(slow, &resumed, result(Some(Outcome::Pit), 0, 1));
    let quick = stage.student(1);
    assert!(stage.mail(quick).contains("Race 1 is over"));
}

#[test]
fn a_race_that_starts_while_a_racer_is_away_starts_for_them_when_they_are_back() {
    let mut stage = Stage::new(Limits::default());
    let [host, away] = [stage.student(1), stage.student(2)];
    stage.open_race(&[host, away]);
    stage.lose(away);
    stage.world.start_race(host, stage.now).unwrap();
    let back = stage.student(2);
    assert!(stage.world.take_notices(back, stage.now).race_start.is_some());
}

#[test]
fn whoever_logs_in_late_is_invited_and_a_race_that_is_called_off_leaves_the_projector() {
    let mut stage = Stage::new(Limits::default());
    let (staff, _) = stage.log_in(9, Role::Staff);
    stage.world.open_class_race(staff, None, 5, race_setup(1), stage.now).unwrap();
    assert!(stage.log_in(1, Role::Student).1.contains("open to the whole class"));
    assert_eq!(stage.log_in(2, Role::Named).1, "");
    assert!(stage.world.featured_race(None, stage.now).is_some());
    stage.world.stop_class_race(staff, None, stage.now).unwrap();
    assert!(stage.world.featured_race(None, stage.now).is_none());
}

#[test]
fn privacy_being_stuck_and_a_watch_outlast_a_reload_on_either_side() {
    let mut stage = Stage::new(Limits::default());
    let student = stage.student(1);
    let (staff, _) = stage.log_in(9, Role::Staff);
    stage.world.set_private(student, Some(true));
    (0..5).for_each(|_| stage.world.note_effort(student, true, stage.now));
    stage.world.watch(staff, Owner::Player(PlayerId(1)), stage.now).unwrap();

    stage.lose(student);
    stage.lose(staff);
    stage.pass_seconds(30);
    let (staff, told) = stage.log_in(9, Role::Staff);
    assert!(told.contains("You are watching p1"), "{told}");
    let student = stage.student(1);
    assert!(stage.world.situation(student, stage.now).private);
    assert!(stage.world.student_row(PlayerId(1), stage.now).unwrap().stuck);
    let activity = stage.enter(student, 1, None);
    stage.play(student, &activity, Standing::default());
    assert!(stage.mail(staff).contains("p1 types: m 1"));

    stage.lose(student);
    stage.pass_seconds(60);
    assert!(stage.mail(staff).contains("no longer watching p1"));
    assert!(stage.log_in(1, Role::Student).1.contains("no longer /private"));
}

#[test]
fn a_guest_with_a_key_is_kept_for_a_minute() {
    let mut stage = Stage::new(Limits::default());
    let [with_key, without] = [stage.guest(), stage.guest()];
    stage.world.give_guest_key(with_key, [7; 32]);
    stage.lose(with_key);
    stage.lose(without);
    stage.pass_seconds(59);
    assert_eq!(stage.world.guest_with_key(&[7; 32]).unwrap().handle, "guest-1");
    assert_eq!(stage.world.identities().count(), 1);
    stage.pass_seconds(1);
    assert_eq!(stage.world.identities().count(), 0);
}

#[test]
fn leaked_sockets_make_room_before_those_who_are_typing_their_code() {
    let mut stage = Stage::new(Limits { per_address: Some(40), ..Limits::default() });
    (0..100).for_each(|_| drop(stage.log_in(1, Role::Named)));
    assert_eq!(stage.world.guest_connections(), 16);
    (2..100).for_each(|number| drop(stage.log_in(number, Role::Named)));
    stage.pass_seconds(1);
    let class: Vec<_> = (0..30).map(|_| stage.guest()).collect();
    assert!(class.iter().all(|id| stage.world.take_notices(*id, stage.now).dismissal.is_none()));
}

#[test]
fn a_flood_of_chat_is_dropped_and_an_announcement_still_gets_through() {
    let mut stage = Stage::new(Limits::default());
    let [talker, reader] = [stage.guest(), stage.guest()];
    (0..2000).for_each(|_| stage.world.say(talker, "spam").unwrap());
    stage.world.announce(talker, "Five minutes".to_owned());
    let mail: String = (0..20).map(|_| stage.mail(reader)).collect();
    assert!(mail.matches("spam").count() < 600 && mail.contains("missed") && mail.contains("Five"));
}

#[test]
fn a_burst_is_followed_by_the_steady_rate() {
    let (mut meter, start) = (Meter::default(), Now::read().instant);
    let waits: Vec<_> =
        (0..2200).map(|_| meter.reserve(1, Rate::per_second(200, 2000), start)).collect();
    assert_eq!([waits[1999], waits[2000], waits[2199]].map(|wait| wait.as_millis()), [0, 5, 1000]);
}

#[test]
fn reconnecting_gains_a_script_nothing_and_slows_no_person() {
    const LINE_BYTES: u32 = 2000;
    const AT_ONCE: Clearance = Clearance::After(Duration::ZERO);
    let mut stage = Stage::with_rates();
    let mut bytes = 0;
    for _ in 0..3600 {
        let script = stage.guest();
        for is_typed in [false, true] {
            while stage.world.clear_line(script, LINE_BYTES, is_typed, stage.now) == AT_ONCE {
                bytes += u64::from(LINE_BYTES);
            }
        }
        stage.lose(script);
        stage.pass_seconds(1);
    }
    assert!((800_000_000..1_000_000_000).contains(&bytes), "{bytes}");

    let [script, person, student] = [stage.guest(), stage.guest(), stage.student(1)];
    while matches!(
        stage.world.clear_line(script, LINE_BYTES, false, stage.now),
        Clearance::After(_)
    ) {}
    assert_eq!(stage.world.clear_line(person, 300, true, stage.now), AT_ONCE);
    assert_eq!(stage.world.clear_line(student, 300, false, stage.now), AT_ONCE);
}

#[test]
fn a_students_limits_follow_their_account_and_no_address_uses_them_up() {
    let mut stage = Stage::with_rates();
    let mut uses = |connect: &dyn Fn(&mut Stage) -> ConnectionId| {
        let id = connect(&mut stage);
        (0..).take_while(|_| stage.world.check_rate(id, RateLimit::Chat, stage.now).is_ok()).count()
    };
    assert_eq!((0..50).map(|_| uses(&Stage::guest)).sum::<usize>(), 400);
    assert_eq!([(); 2].map(|()| uses(&|stage| stage.student(1))), [10, 0]);
}

#[test]
fn long_sessions_wait_while_too_many_lines_are_in_hand() {
    let mut stage = Stage::new(Limits::default());
    let players: Vec<_> = (0..16).map(|_| stage.guest()).collect();
    for (id, session) in players.iter().zip(1..) {
        assert!(stage.world.check_room_for(99_000).is_ok());
        let activity = stage.enter(*id, session, None);
        stage.play(*id, &activity, result(None, 0, 99_000));
    }
    assert!(stage.world.check_room_for(99_000).is_err() && stage.world.check_room_for(500).is_ok());
    stage.lose(players[0]);
    assert!(stage.world.check_room_for(99_000).is_ok());
}
