//! What a player keeps when a connection is lost or replaced.

use super::stage::Stage;
use crate::model::*;
use crate::protocol::records::GoodbyeReason;
use crate::session::Standing;
use crate::world::*;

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
fn a_guest_who_logs_in_leaves_no_other_connection_playing_their_sessions() {
    let mut stage = Stage::new(Limits::default());
    let [first, second] = [stage.guest(), stage.guest()];
    let guest = Identity::clone(&stage.world.identity(first));
    stage.world.log_in(second, guest, false, stage.now);
    let session = stage.enter(first, 1, None).session;
    stage.log_in_at(second, 1, Role::Student);
    assert_eq!(stage.world.holder_of(session), None);
    assert_eq!(stage.world.take_notices(first, stage.now).dismissal, Some(GoodbyeReason::Replaced));
}
