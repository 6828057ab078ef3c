//! What happens to students during a lab: changed times, deadlines and raised hands.

use std::collections::HashSet;

use super::mailbox::Channel;
use super::{World, arrivals};
use crate::exercise::Attempt;
use crate::lab::timetable::{Audience, Timetable};
use crate::lab::{Course, Exercise, Lab, sections};
use crate::model::{ConnectionId, Hand, Identity, Now, Owner, PlayerId, Role};
use crate::protocol::lab_records::StudentRow;
use crate::protocol::{Activity, ServerEvent, exercise_is};
use crate::session::elapsed_ms;

/// A student who is given more time, and how many minutes.
pub type Gift = (Owner, u32);

/// Each student who is here learns of the times that have changed for them, and of no others.
/// Returns the course that was in force.
pub fn change_course(world: &mut World, course: Course, gift: Option<Gift>, now: Now) -> Course {
    let old = world.classroom.set_course(course, now.time);
    let mut changed = world.classroom.course().timetables.clone();
    changed.retain(|timetable| old.before_edit(&timetable.lab) != Some(timetable));
    let students = world.identities().filter(|who| who.role == Role::Student);
    for student in students.cloned().collect::<Vec<_>>() {
        let statuses = changed_statuses(world, &changed, (&old, &student), &student, now);
        let extended_by_minutes = match gift {
            Some((owner, minutes)) if owner == student.owner => Some(minutes),
            Some(_) | None => None,
        };
        if !statuses.is_empty() || extended_by_minutes.is_some() {
            world.inform(student.owner, ServerEvent::Timetable { statuses, extended_by_minutes });
        }
    }
    old
}

/// Takes in what the class list now says of someone, and tells them if that moves their times.
pub fn follow_class_list(world: &mut World, who: Identity, now: Now) {
    let Some(before) = world.presence.visitor(who.owner).map(|it| &it.identity) else { return };
    if **before == who {
        return;
    }
    let course = world.classroom.course();
    let statuses = changed_statuses(world, &course.timetables, (course, before), &who, now);
    if !statuses.is_empty() {
        world.inform(who.owner, ServerEvent::Timetable { statuses, extended_by_minutes: None });
    }
    arrivals::update_identity(world, who);
}

/// What is over, and was before, is no news.
fn changed_statuses(
    world: &World,
    timetables: &[Timetable],
    (old_course, old_self): (&Course, &Identity),
    who: &Identity,
    now: Now,
) -> Vec<String> {
    let course = world.classroom.course();
    let mut statuses = Vec::new();
    for (timetable, exercise) in timetables.iter().flat_map(Timetable::exercises) {
        let access = timetable.access(exercise, Audience::of(who), now.time);
        let before = old_course.before_edit(&timetable.lab).and_then(|old| {
            let exercise = old.lab.exercise(&exercise.name)?;
            Some(old.access(exercise, Audience::of(old_self), now.time))
        });
        let stays_over = access.is_over() && before.is_none_or(|before| before.is_over());
        if before != Some(access) && !stays_over {
            let label = course.label(&timetable.lab, exercise);
            statuses.push(exercise_is(&label, &access.describe(&timetable.lab)));
        }
    }
    statuses
}

/// A student in an exercise is told when this many minutes are left.
const WARNING_MINUTES: [u64; 2] = [1, 5];

/// The attempt that a connection is in.
pub(super) fn attempt_at(world: &World, connection: ConnectionId) -> Option<&Attempt> {
    let session = world.presence.connection(connection).activity.as_ref()?.session;
    world.leases.held_by(session, connection)?.stakes.attempt.as_ref()
}

/// Whether what a connection is doing would show that its student has been given more time.
pub(super) fn is_in_overtime(world: &World, connection: ConnectionId, now: Now) -> bool {
    let who = world.presence.identity_at(connection);
    attempt_at(world, connection).is_some_and(|it| world.classroom.is_overtime(it, who, now.time))
}

/// Until the exercise that a connection is in closes for it.
pub(super) fn seconds_left(world: &World, connection: ConnectionId, now: Now) -> Option<u64> {
    let attempt = attempt_at(world, connection)?;
    let who = world.presence.identity_at(connection);
    let closes = world.classroom.check_open(attempt, who, now.time).ok()??;
    Some(now.seconds_until(closes))
}

/// Warns those whose exercise is about to close, and wakes those whose exercise has.
pub(super) fn tick_deadlines(world: &mut World, now: Now) {
    for lease in world.leases.iter_mut() {
        let Some(attempt) = &lease.stakes.attempt else { continue };
        let who = world.presence.identity_at(lease.holder);
        let Ok(closes) = world.classroom.check_open(attempt, who, now.time) else {
            world.presence.wake(lease.holder);
            continue;
        };
        let before = lease.seconds_left.unwrap_or(u64::MAX);
        lease.seconds_left = closes.map(|closes| now.seconds_until(closes));
        let Some(seconds) = lease.seconds_left else { continue };
        if WARNING_MINUTES.iter().any(|minutes| (seconds..before).contains(&(minutes * 60))) {
            let present = world.classroom.exercise_of(attempt).map(|it| &it.name);
            let exercise = present.unwrap_or(&attempt.exercise).clone();
            let warning = ServerEvent::TimeLeft { exercise, seconds };
            world.presence.send([lease.holder], Channel::Official, warning);
        }
    }
}

/// A student counts as stuck after this many refused lines in a row,
const STUCK_AFTER_REFUSALS: u32 = 5;
/// or this long without a line in an exercise.
const STUCK_AFTER_SECONDS: u64 = 180;

/// Asking again does not cost a place in the queue.
pub fn raise_hand(
    world: &mut World,
    connection: ConnectionId,
    student: PlayerId,
    question: String,
    now: Now,
) {
    let me = world.identity(connection);
    let since = world.classroom.hands.get(&student).map_or(now.time, |hand| hand.since);
    let hand = Hand { since, question: question.clone() };
    world.classroom.hands.insert(student, hand);
    let news =
        ServerEvent::Hand { player: me.handle.clone(), name: me.name.clone(), message: question };
    // If none of their own staff is here, any other is better than nobody.
    let is_theirs = |who: &Identity| {
        let is_shared = |name: &String| sections::is_in(&me.sections, Some(name));
        who.is_staff() && (who.sections.is_empty() || who.sections.iter().any(is_shared))
    };
    let has_own =
        world.presence.connections().any(|it| is_theirs(world.presence.identity_at(it.id)));
    let is_meant = |who: &Identity| if has_own { is_theirs(who) } else { who.is_staff() };
    world.presence.broadcast(connection, is_meant, Channel::Official, news);
}

pub fn lower_hand(world: &mut World, student: PlayerId, is_by_staff: bool) {
    if world.classroom.hands.remove(&student).is_some() && is_by_staff {
        world.inform(Owner::Player(student), ServerEvent::HandLowered);
    }
}

/// A student's row on the board, without their score. `None` if they are absent.
pub fn student_row(world: &World, student: PlayerId, now: Now) -> Option<StudentRow> {
    let visitor = world.presence.visitor(Owner::Player(student))?;
    let connection = world.presence.main_connection(Owner::Player(student));
    let activity = connection.and_then(|connection| connection.activity.as_ref());
    let idle_seconds = now.seconds_since(visitor.last_effort);
    let is_in_exercise = activity.is_some_and(|activity| activity.exercise.is_some());
    let hand = world.classroom.hands.get(&student);
    Some(StudentRow {
        name: visitor.identity.name.clone(),
        player: visitor.identity.handle.clone(),
        sections: visitor.identity.sections.clone(),
        doing: match connection {
            Some(_) => activity.map_or("lobby".to_owned(), Activity::describe),
            None => "reconnecting".to_owned(),
        },
        score: None,
        idle_seconds,
        hand: hand.map(|hand| hand.question.clone()),
        hand_seconds: hand.map(|hand| elapsed_ms(hand.since, now.time) / 1000),
        stuck: visitor.refusals_in_a_row >= STUCK_AFTER_REFUSALS
            || (is_in_exercise && idle_seconds >= STUCK_AFTER_SECONDS),
    })
}

/// Who is in an exercise just now, and within their section's time.
pub fn students_at(world: &World, lab: &Lab, exercise: &Exercise, now: Now) -> HashSet<Owner> {
    let is_this = |attempt: &Attempt| lab.exercise_of(attempt) == Some(exercise);
    let at_work = world.presence.connections().filter(|connection| {
        attempt_at(world, connection.id).is_some_and(is_this)
            && !is_in_overtime(world, connection.id, now)
    });
    at_work.map(|connection| connection.owner).collect()
}

/// Connections of people who are not on the class list, or not logged in yet.
pub fn guest_connections(world: &World) -> usize {
    world.presence.connections().filter(|it| !world.presence.identity_at(it.id).is_listed()).count()
}
