//! Limits on connections, lines, chat and memory.

use std::time::Duration;

use super::test_world::{TestWorld, result};
use crate::model::*;
use crate::protocol::table::RateLimit;
use crate::world::*;

#[test]
fn leaked_sockets_make_room_before_those_who_are_typing_their_code() {
    let mut test = TestWorld::new(Limits { per_address: Some(40), ..Limits::default() });
    (0..100).for_each(|_| drop(test.log_in(1, Role::Named)));
    assert_eq!(labs::guest_connections(&test.world), 16);
    (2..100).for_each(|number| drop(test.log_in(number, Role::Named)));
    test.pass_seconds(1);
    let class: Vec<_> = (0..30).map(|_| test.guest()).collect();
    assert!(class.iter().all(|id| test.world.take_notices(*id, test.now).dismissal.is_none()));
}

#[test]
fn a_flood_of_chat_is_dropped_and_an_announcement_still_gets_through() {
    let mut test = TestWorld::new(Limits::default());
    let [talker, reader] = [test.guest(), test.guest()];
    (0..2000).for_each(|_| chat::say(&mut test.world, talker, "spam").unwrap());
    chat::announce(&mut test.world, talker, "Five minutes".to_owned());
    let mail: String = (0..20).map(|_| test.mail(reader)).collect();
    assert!(mail.matches("spam").count() < 600 && mail.contains("missed") && mail.contains("Five"));
}

#[test]
fn a_burst_is_followed_by_the_steady_rate() {
    let (mut meter, start) = (TokenBucket::default(), Now::read().instant);
    let waits: Vec<_> =
        (0..2200).map(|_| meter.reserve(1, Rate::per_second(200, 2000), start)).collect();
    assert_eq!([waits[1999], waits[2000], waits[2199]].map(|wait| wait.as_millis()), [0, 5, 1000]);
}

#[test]
fn reconnecting_gains_a_script_nothing() {
    let mut test = TestWorld::with_rates();
    let mut bytes = 0_u64;
    for _ in 0..3600 {
        let script = test.guest();
        while test.world.charge_for_line(script, 20_000, test.now).is_zero() {
            bytes += 20_000;
        }
        test.lose(script);
        test.pass_seconds(1);
    }
    assert!((800_000_000..1_000_000_000).contains(&bytes), "{bytes}");
}

#[test]
fn a_script_slows_a_guest_at_its_address_a_little_and_a_student_not_at_all() {
    let mut test = TestWorld::with_rates();
    let script = test.guest();
    while test.world.charge_for_line(script, 20_000, test.now).is_zero() {}
    for _ in 0..10_000 {
        let impatient = test.guest();
        test.world.charge_for_line(impatient, 2000, test.now);
        test.lose(impatient);
    }
    let [guest, student] = [test.guest(), test.student(1)];
    let wait = test.world.charge_for_line(guest, 300, test.now);
    assert!(Duration::ZERO < wait && wait < Duration::from_millis(100), "{wait:?}");
    assert_eq!(test.world.charge_for_line(student, 300, test.now), Duration::ZERO);
}

#[test]
fn a_students_limits_follow_their_account_and_no_address_uses_them_up() {
    let mut test = TestWorld::with_rates();
    let mut uses = |connect: &dyn Fn(&mut TestWorld) -> ConnectionId| {
        let id = connect(&mut test);
        (0..).take_while(|_| test.world.check_rate(id, RateLimit::Chat, test.now).is_ok()).count()
    };
    assert_eq!((0..50).map(|_| uses(&TestWorld::guest)).sum::<usize>(), 400);
    assert_eq!([(); 2].map(|()| uses(&|test| test.student(1))), [10, 0]);
}

#[test]
fn long_sessions_wait_while_too_many_lines_are_in_hand() {
    let mut test = TestWorld::new(Limits::default());
    let players: Vec<_> = (0..16).map(|_| test.guest()).collect();
    for (id, session) in players.iter().zip(1..) {
        assert!(test.world.check_room_for(99_000).is_ok());
        let activity = test.enter(*id, session, None);
        test.play(*id, &activity, result(None, 0, 99_000));
    }
    assert!(test.world.check_room_for(99_000).is_err() && test.world.check_room_for(500).is_ok());
    test.lose(players[0]);
    assert!(test.world.check_room_for(99_000).is_ok());
}
