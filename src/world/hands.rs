//! Who needs help: the students who say so, and those who seem stuck.

use std::collections::HashSet;

use super::mailbox::Channel;
use super::state::World;
use crate::lab::{Exercise, Lab, sections};
use crate::model::{ConnectionId, Hand, Identity, Now, Owner, PlayerId};
use crate::protocol::lab_records::StudentRow;
use crate::protocol::{Activity, ServerEvent};
use crate::session::elapsed_ms;
use crate::store::Attempt;

/// A student counts as stuck after this many refused lines in a row,
const STUCK_AFTER_REFUSALS: u32 = 5;
/// or this long without a line in an exercise.
const STUCK_AFTER_SECONDS: u64 = 180;

impl World {
    /// Asking again does not cost a place in the queue.
    pub fn raise_hand(
        &mut self,
        connection: ConnectionId,
        student: PlayerId,
        question: String,
        now: Now,
    ) {
        let me = self.identity(connection);
        let since = self.classroom.hands.get(&student).map_or(now.time, |hand| hand.since);
        let hand = Hand { since, question: question.clone() };
        self.classroom.hands.insert(student, hand);
        let news = ServerEvent::Hand {
            player: me.handle.clone(),
            name: me.name.clone(),
            message: question,
        };
        // If none of their own staff is here, any other is better than nobody.
        let is_theirs = |who: &Identity| {
            let is_shared = |name: &String| sections::is_in(&me.sections, Some(name));
            who.is_staff() && (who.sections.is_empty() || who.sections.iter().any(is_shared))
        };
        let has_own =
            self.presence.connections().any(|it| is_theirs(self.presence.identity_at(it.id)));
        let is_meant = |who: &Identity| if has_own { is_theirs(who) } else { who.is_staff() };
        self.presence.broadcast(connection, is_meant, Channel::Official, news);
    }

    pub fn lower_hand(&mut self, student: PlayerId, is_by_staff: bool) {
        if self.classroom.hands.remove(&student).is_some() && is_by_staff {
            self.inform(Owner::Player(student), ServerEvent::HandLowered);
        }
    }

    /// A student's row on the board, without their score. `None` if they are absent.
    pub fn student_row(&self, student: PlayerId, now: Now) -> Option<StudentRow> {
        let visitor = self.presence.visitor(Owner::Player(student))?;
        let connection = self.presence.main_connection(Owner::Player(student));
        let activity = connection.and_then(|connection| connection.activity.as_ref());
        let idle_seconds = now.seconds_since(visitor.last_effort);
        let is_in_exercise = activity.is_some_and(|activity| activity.exercise.is_some());
        let hand = self.classroom.hands.get(&student);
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
    pub fn students_at(&self, lab: &Lab, exercise: &Exercise, now: Now) -> HashSet<Owner> {
        let is_this = |attempt: &Attempt| lab.exercise_of(attempt) == Some(exercise);
        let at_work = self.presence.connections().filter(|connection| {
            self.attempt_at(connection.id).is_some_and(is_this)
                && !self.is_in_overtime(connection.id, now)
        });
        at_work.map(|connection| connection.owner).collect()
    }

    /// Connections of people who are not on the class list, or not logged in yet.
    pub fn guest_connections(&self) -> usize {
        self.presence
            .connections()
            .filter(|it| !self.presence.identity_at(it.id).is_listed())
            .count()
    }
}
