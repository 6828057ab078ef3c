//! Races, with racers who come and go.

use std::time::Duration;

use super::stage::{Stage, result};
use crate::game::{Outcome, race_setup};
use crate::model::*;
use crate::protocol::records::GoodbyeReason;
use crate::world::*;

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
fn a_guest_who_takes_a_name_keeps_their_line_in_a_race_that_they_had_set_aside() {
    let mut stage = Stage::new(Limits::default());
    let [other, guest] = [stage.student(1), stage.guest()];
    stage.run_race(&[other, guest]);
    stage.world.return_to_lobby(guest, stage.now);
    stage.log_in_at(guest, 2, Role::Named);
    let resumed = stage.enter(guest, 2, Some(RaceId(1)));
    stage.play(guest, &resumed, result(Some(Outcome::Won), 0, 3));
    let (standings, _) = stage.world.featured_race(None, stage.now).unwrap();
    assert_eq!(standings.standings[0].player, "p2");
}

#[test]
fn whoever_races_as_a_guest_too_cannot_bring_that_session_to_their_account() {
    let mut stage = Stage::new(Limits::default());
    let [student, guest] = [stage.student(1), stage.guest()];
    stage.run_race(&[student, guest]);
    stage.log_in_at(guest, 1, Role::Student);
    let stopped = Some(Interruption::RaceOver(Outcome::Stopped));
    assert_eq!(stage.world.take_notices(guest, stage.now).interruption, stopped);
    let terms = Terms { attempt: None, race: Some(RaceId(1)) };
    let refused = stage.world.claim(student, SessionId(2), terms, None, stage.now);
    assert_eq!(refused.unwrap_err().code, Code::Closed);
}

#[test]
fn leaving_a_race_from_another_connection_stops_its_session() {
    let mut stage = Stage::new(Limits::default());
    let [rival, hunting, other] = [stage.student(1), stage.student(2), stage.student(2)];
    stage.run_race(&[rival, hunting]);
    stage.world.quit_race(other, stage.now).unwrap();
    let stopped = Some(Interruption::RaceOver(Outcome::Stopped));
    assert_eq!(stage.world.take_notices(hunting, stage.now).interruption, stopped);
}

#[test]
fn a_place_in_a_race_moves_only_to_an_idle_connection_and_its_loss_is_told_at_once() {
    let mut stage = Stage::new(Limits::default());
    let [host, waiting, busy] = [stage.student(1), stage.student(2), stage.student(2)];
    stage.enter(busy, 9, None);
    stage.open_race(&[host, waiting]);
    stage.lose(waiting);
    stage.world.start_race(host, stage.now).unwrap();
    assert!(stage.world.take_notices(busy, stage.now).race_start.is_none());
    stage.pass_seconds(60);
    assert!(stage.mail(busy).contains("went on without you"));
    assert_eq!(stage.log_in(2, Role::Student).1, "");
}

#[test]
fn a_result_is_not_repeated_to_a_second_connection_and_a_finisher_loses_nothing() {
    let mut stage = Stage::new(Limits::default());
    let [quick, slow] = [stage.student(1), stage.student(2)];
    let sessions = stage.run_race(&[quick, slow]);
    stage.play(quick, &sessions[0], result(Some(Outcome::Won), 0, 3));
    stage.lose(quick);
    stage.pass_seconds(60);
    assert_eq!(stage.log_in(1, Role::Student).1, "");
    stage.play(slow, &sessions[1], result(Some(Outcome::Pit), 0, 1));
    let second = stage.student(2);
    assert_eq!(stage.mail(second), "");
}
