//! What a player keeps when a connection is lost or replaced.

use super::test_world::TestWorld;
use crate::model::*;
use crate::protocol::records::GoodbyeReason;
use crate::session::Standing;
use crate::world::*;

#[test]
fn only_the_holder_of_a_lease_can_queue_a_line() {
    let mut test = TestWorld::new(Limits::default());
    let [old, new] = [test.student(1), test.student(1)];
    let session = test.enter(old, 1, None).session;
    let queue = |test: &mut TestWorld, id| {
        test.world.check_lease(id, session, crate::game::Game::Wumpus, test.now).map(|()| id)
    };
    assert_eq!(queue(&mut test, old), Ok(old));

    let from_a_stranger = Some(ConnectionId(5));
    let refused = test.world.claim(new, session, Stakes::default(), from_a_stranger, test.now);
    assert_eq!(refused.unwrap_err().code, RefusalCode::InUse);
    test.world.take_signals();
    test.world.claim(new, session, Stakes::default(), Some(old), test.now).unwrap();
    assert_eq!(test.world.take_signals(), [(old, Signal::Wake)]);
    assert_eq!(queue(&mut test, old), Err(Interruption::Taken));

    // The loser lets go of its copy, which must not free the winner's lease.
    test.world.set_aside(old, test.now);
    assert_eq!(queue(&mut test, new), Ok(new));
}

#[test]
fn privacy_being_stuck_and_a_watch_outlast_a_reload_on_either_side() {
    let mut test = TestWorld::new(Limits::default());
    let student = test.student(1);
    let (staff, _) = test.log_in(9, Role::Staff);
    watching::set_private(&mut test.world, student, Some(true));
    (0..5).for_each(|_| test.world.note_effort(student, true, test.now));
    watching::watch(&mut test.world, staff, Owner::Player(PlayerId(1)), test.now).unwrap();

    test.lose(student);
    test.lose(staff);
    test.pass_seconds(30);
    let (staff, told) = test.log_in(9, Role::Staff);
    assert!(told.contains("You are watching p1"), "{told}");
    let student = test.student(1);
    assert!(test.world.situation(student, test.now).private);
    assert!(labs::student_row(&test.world, PlayerId(1), test.now).unwrap().stuck);
    let activity = test.enter(student, 1, None);
    test.play(student, &activity, Standing::default());
    assert!(test.mail(staff).contains("p1 types: m 1"));

    test.lose(student);
    test.pass_seconds(60);
    assert!(test.mail(staff).contains("no longer watching p1"));
    assert!(test.log_in(1, Role::Student).1.contains("no longer /private"));
}

#[test]
fn a_guest_with_a_key_is_kept_for_a_minute() {
    let mut test = TestWorld::new(Limits::default());
    let [with_key, without] = [test.guest(), test.guest()];
    arrivals::give_guest_key(&mut test.world, with_key, [7; 32]);
    test.lose(with_key);
    test.lose(without);
    test.pass_seconds(59);
    assert_eq!(arrivals::guest_with_key(&test.world, &[7; 32]).unwrap().handle, "guest-1");
    assert_eq!(test.world.identities().count(), 1);
    test.pass_seconds(1);
    assert_eq!(test.world.identities().count(), 0);
}

#[test]
fn a_guest_who_logs_in_leaves_no_other_connection_playing_their_sessions() {
    let mut test = TestWorld::new(Limits::default());
    let [first, second] = [test.guest(), test.guest()];
    let guest = Identity::clone(&test.world.identity(first));
    arrivals::log_in(&mut test.world, second, guest, false, test.now);
    let session = test.enter(first, 1, None).session;
    test.log_in_at(second, 1, Role::Student);
    assert_eq!(test.world.holder_of(session), None);
    assert_eq!(test.world.take_notices(first, test.now).dismissal, Some(GoodbyeReason::Replaced));
}

#[test]
fn a_kick_reaches_a_player_who_is_away() {
    let mut test = TestWorld::new(Limits::default());
    let guest = test.guest();
    let owner = test.world.identity(guest).owner;
    arrivals::give_guest_key(&mut test.world, guest, [7; 32]);
    test.lose(guest);
    assert!(arrivals::kick(&mut test.world, owner, test.now));
    assert!(arrivals::guest_with_key(&test.world, &[7; 32]).is_none());
    assert!(!arrivals::kick(&mut test.world, owner, test.now));
}
