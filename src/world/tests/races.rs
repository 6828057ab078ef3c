//! Races, with racers who come and go.

use std::time::Duration;

use super::test_world::{TestWorld, result};
use crate::game::{Outcome, race_setup};
use crate::model::*;
use crate::protocol::records::GoodbyeReason;
use crate::world::*;

#[test]
fn winners_rank_by_risks_then_turns_then_time_and_hunters_by_how_far_they_are() {
    let mut test = TestWorld::new(Limits::default());
    let racers: Vec<_> = (1..=7).map(|number| test.student(number)).collect();
    let sessions = test.run_race(&racers);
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
        test.pass_seconds(1);
        test.play(racers[index], &sessions[index], result(outcome, risks, turns));
    }
    let (standings, _) = racing::featured_race(&test.world, None, test.now).unwrap();
    let order: Vec<_> = standings.standings.iter().map(|placing| &placing.player).collect();
    assert_eq!(order, ["p6", "p7", "p5", "p4", "p3", "p2", "p1"]);
    assert_eq!(standings.seed, None);
}

#[test]
fn at_the_time_limit_holders_stop_their_sessions_and_the_server_the_rest() {
    let mut test = TestWorld::new(Limits::default());
    let [stays, leaves] = [test.student(1), test.student(2)];
    test.run_race(&[stays, leaves]);
    test.world.return_to_lobby(leaves, test.now);
    assert!(test.mail(stays).contains("p2 has dropped out. 1 still hunting."));

    test.pass_seconds(119);
    assert_eq!(test.world.take_notices(stays, test.now).interruption, None);
    // The line comes before any tick has noticed.
    test.now = test.now.after_seconds(1);
    let late = test.world.check_lease(stays, SessionId(1), crate::game::Game::Wumpus, test.now);
    assert_eq!(late, Err(Interruption::RaceOver(Outcome::Limit)));
    assert_eq!(test.world.take_abandoned(), [SessionId(2)]);
    test.lose(stays);
    assert_eq!(test.world.take_abandoned(), [SessionId(1)]);
}

#[test]
fn a_step_of_the_time_of_day_ends_no_race_and_no_connection() {
    let mut test = TestWorld::new(Limits { idle_seconds: Some(3600), ..Limits::default() });
    let racer = test.student(1);
    test.run_race(&[racer]);
    test.now.time += Duration::from_hours(2);
    test.pass_seconds(1);
    let notices = test.world.take_notices(racer, test.now);
    assert_eq!((notices.interruption, notices.dismissal), (None, None));
    test.pass_seconds(3600);
    assert_eq!(test.world.take_notices(racer, test.now).dismissal, Some(GoodbyeReason::Idle));
}

#[test]
fn a_waiting_host_keeps_their_place_for_a_minute_and_is_told_if_they_lose_it() {
    let mut test = TestWorld::new(Limits::default());
    let [host, heir] = [test.student(1), test.student(2)];
    test.open_race(&[host, heir]);
    test.lose(host);
    test.pass_seconds(59);
    let (host, told) = test.log_in(1, Role::Student);
    assert!(told.contains("still have your place in race 1"), "{told}");
    assert_eq!(test.mail(heir), "");

    test.lose(host);
    test.pass_seconds(60);
    assert!(test.mail(heir).contains("p2 is the host now"));
    assert!(test.log_in(1, Role::Student).1.contains("went on without you"));
}

#[test]
fn a_race_waits_for_its_last_hunter_and_its_result_for_whoever_was_away() {
    let mut test = TestWorld::new(Limits::default());
    let [quick, slow] = [test.student(1), test.student(2)];
    let sessions = test.run_race(&[quick, slow]);
    test.play(quick, &sessions[0], result(Some(Outcome::Won), 0, 3));
    test.lose(slow);
    test.pass_seconds(30);
    assert!(racing::is_race_on(&test.world, RaceId(1)));

    test.lose(quick);
    let slow = test.student(2);
    let resumed = test.enter(slow, 2, Some(RaceId(1)));
    test.play(slow, &resumed, result(Some(Outcome::Pit), 0, 1));
    let quick = test.student(1);
    assert!(test.mail(quick).contains("Race 1 is over"));
}

#[test]
fn a_race_that_starts_while_a_racer_is_away_starts_for_them_when_they_are_back() {
    let mut test = TestWorld::new(Limits::default());
    let [host, away] = [test.student(1), test.student(2)];
    test.open_race(&[host, away]);
    test.lose(away);
    racing::start_race(&mut test.world, host, None, test.now).unwrap();
    let back = test.student(2);
    assert!(test.world.take_notices(back, test.now).race_start.is_some());
}

#[test]
fn whoever_logs_in_late_is_invited_and_a_race_that_is_called_off_leaves_the_projector() {
    let mut test = TestWorld::new(Limits::default());
    let (staff, _) = test.log_in(9, Role::Staff);
    racing::open_class_race(&mut test.world, staff, None, 5, race_setup(1), test.now).unwrap();
    assert!(test.log_in(1, Role::Student).1.contains("open to the whole class"));
    assert_eq!(test.log_in(2, Role::Named).1, "");
    assert!(racing::featured_race(&test.world, None, test.now).is_some());
    racing::stop_class_race(&mut test.world, staff, None, test.now).unwrap();
    assert!(racing::featured_race(&test.world, None, test.now).is_none());
}

#[test]
fn a_guest_who_takes_a_name_keeps_their_line_in_a_race_that_they_had_set_aside() {
    let mut test = TestWorld::new(Limits::default());
    let [other, guest] = [test.student(1), test.guest()];
    test.run_race(&[other, guest]);
    test.world.return_to_lobby(guest, test.now);
    test.log_in_at(guest, 2, Role::Named);
    let resumed = test.enter(guest, 2, Some(RaceId(1)));
    test.play(guest, &resumed, result(Some(Outcome::Won), 0, 3));
    let (standings, _) = racing::featured_race(&test.world, None, test.now).unwrap();
    assert_eq!(standings.standings[0].player, "p2");
}

#[test]
fn whoever_races_as_a_guest_too_cannot_bring_that_session_to_their_account() {
    let mut test = TestWorld::new(Limits::default());
    let [student, guest] = [test.student(1), test.guest()];
    test.run_race(&[student, guest]);
    test.log_in_at(guest, 1, Role::Student);
    let stopped = Some(Interruption::RaceOver(Outcome::Stopped));
    assert_eq!(test.world.take_notices(guest, test.now).interruption, stopped);
    let stakes = Stakes { attempt: None, race: Some(RaceId(1)) };
    let refused = test.world.claim(student, SessionId(2), stakes, None, test.now);
    assert_eq!(refused.unwrap_err().code, RefusalCode::Closed);
}

#[test]
fn leaving_a_race_from_another_connection_stops_its_session() {
    let mut test = TestWorld::new(Limits::default());
    let [rival, hunting, other] = [test.student(1), test.student(2), test.student(2)];
    test.run_race(&[rival, hunting]);
    racing::quit_race(&mut test.world, other, test.now).unwrap();
    let stopped = Some(Interruption::RaceOver(Outcome::Stopped));
    assert_eq!(test.world.take_notices(hunting, test.now).interruption, stopped);
}

#[test]
fn a_place_in_a_race_moves_only_to_an_idle_connection_and_its_loss_is_told_at_once() {
    let mut test = TestWorld::new(Limits::default());
    let [host, waiting, busy] = [test.student(1), test.student(2), test.student(2)];
    test.enter(busy, 9, None);
    test.open_race(&[host, waiting]);
    test.lose(waiting);
    racing::start_race(&mut test.world, host, None, test.now).unwrap();
    assert!(test.world.take_notices(busy, test.now).race_start.is_none());
    test.pass_seconds(60);
    assert!(test.mail(busy).contains("went on without you"));
    assert_eq!(test.log_in(2, Role::Student).1, "");
}

#[test]
fn a_result_is_not_repeated_to_a_second_connection_and_a_finisher_loses_nothing() {
    let mut test = TestWorld::new(Limits::default());
    let [quick, slow] = [test.student(1), test.student(2)];
    let sessions = test.run_race(&[quick, slow]);
    test.play(quick, &sessions[0], result(Some(Outcome::Won), 0, 3));
    test.lose(quick);
    test.pass_seconds(60);
    assert_eq!(test.log_in(1, Role::Student).1, "");
    test.play(slow, &sessions[1], result(Some(Outcome::Pit), 0, 1));
    let second = test.student(2);
    assert_eq!(test.mail(second), "");
}

#[test]
fn past_fifty_dropouts_only_every_tenth_is_announced() {
    let mut test = TestWorld::new(Limits::default());
    let racers: Vec<_> = (1..=76).map(|number| test.student(number)).collect();
    test.run_race(&racers);
    let mut heard = String::new();
    for leaver in &racers[1..] {
        test.world.return_to_lobby(*leaver, test.now);
        heard += &test.mail(racers[0]);
    }
    assert_eq!(heard.matches("has dropped out").count(), 52);
}

#[test]
fn whoever_opened_a_class_race_is_sent_its_result_once_unless_they_are_in_another() {
    for (race_of_staff, results) in [(None, 1), (Some("1"), 1), (Some("2"), 0)] {
        let mut test = TestWorld::new(Limits::default());
        let (staff, _) = test.log_in(9, Role::Staff);
        let [racer, host] = [test.student(1), test.student(2)];
        racing::open_class_race(&mut test.world, staff, None, 5, race_setup(1), test.now).unwrap();
        test.open_race(&[host]);
        racing::join_race(&mut test.world, racer, "1", test.now).unwrap();
        if race_of_staff == Some("1") {
            racing::join_race(&mut test.world, staff, "1", test.now).unwrap();
        }
        racing::start_race(&mut test.world, staff, None, test.now).unwrap();
        if race_of_staff == Some("2") {
            racing::join_race(&mut test.world, staff, "2", test.now).unwrap();
        }
        racing::stop_class_race(&mut test.world, staff, None, test.now).unwrap();
        assert_eq!(test.mail(staff).matches("Race 1 is over").count(), results);
    }
}

#[test]
fn only_a_racer_who_leaves_others_hunting_is_told_to_resume() {
    let mut test = TestWorld::new(Limits::default());
    let [first, last] = [test.student(1), test.student(2)];
    test.run_race(&[first, last]);
    let mut leave = |racer| test.world.set_aside(racer, test.now).unwrap().to_string();
    assert!(leave(first).contains("type /resume 1"));
    assert!(leave(last).contains("Your session 2 ends with its race."));
}

#[test]
fn opening_the_next_class_race_drops_the_result_that_was_kept_for_a_reconnect() {
    for opens_another in [false, true] {
        let mut test = TestWorld::new(Limits::default());
        let (staff, _) = test.log_in(9, Role::Staff);
        let racer = test.student(1);
        racing::open_class_race(&mut test.world, staff, None, 5, race_setup(1), test.now).unwrap();
        racing::join_race(&mut test.world, racer, "", test.now).unwrap();
        racing::start_race(&mut test.world, staff, None, test.now).unwrap();
        racing::stop_class_race(&mut test.world, staff, None, test.now).unwrap();
        if opens_another {
            racing::open_class_race(&mut test.world, staff, None, 5, race_setup(2), test.now)
                .unwrap();
        }
        test.lose(staff);
        let (staff, _) = test.log_in(9, Role::Staff);
        assert_eq!(test.mail(staff).contains("Race 1 is over"), !opens_another);
    }
}
