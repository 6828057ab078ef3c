//! Puts a changed course in force, and tells those whom it concerns.

use super::mailbox::{Channel, Letter};
use super::state::World;
use crate::lab::Course;
use crate::lab::timetable::{Audience, Timetable};
use crate::model::{Identity, Now, Owner, Role};
use crate::protocol::ServerEvent;
use crate::protocol::details::{OpenTimes, TimesOf};

/// A student who is given more time, and how many minutes.
pub type Gift = (Owner, u32);

impl World {
    /// Each student who is here learns of the times that have changed for them, and of no others.
    /// Returns the course that was in force.
    pub fn change_course(&mut self, course: Course, gift: Option<Gift>, now: Now) -> Course {
        let old = self.classroom.set_course(course, now.time);
        let mut changed = self.classroom.course().timetables.clone();
        changed.retain(|timetable| old.before_edit(&timetable.lab) != Some(timetable));
        let students = self.identities().filter(|who| who.role == Role::Student);
        for student in students.cloned().collect::<Vec<_>>() {
            let statuses = self.changed_statuses(&changed, (&old, &student), &student, now);
            let extended_by_minutes = match gift {
                Some((owner, minutes)) if owner == student.owner => Some(minutes),
                Some(_) | None => None,
            };
            if !statuses.is_empty() || extended_by_minutes.is_some() {
                self.inform(
                    student.owner,
                    ServerEvent::Timetable { statuses, extended_by_minutes },
                );
            }
        }
        old
    }

    /// Takes in what the class list now says of someone, and tells them if that moves their times.
    pub fn follow_class_list(&mut self, who: Identity, now: Now) {
        let Some(before) = self.presence.visitor(who.owner).map(|it| &it.identity) else { return };
        if **before == who {
            return;
        }
        let course = self.classroom.course();
        let statuses = self.changed_statuses(&course.timetables, (course, before), &who, now);
        if !statuses.is_empty() {
            self.inform(who.owner, ServerEvent::Timetable { statuses, extended_by_minutes: None });
        }
        self.update_identity(who);
    }

    /// What is over, and was before, is no news.
    fn changed_statuses(
        &self,
        timetables: &[Timetable],
        (old_course, old_self): (&Course, &Identity),
        who: &Identity,
        now: Now,
    ) -> Vec<OpenTimes> {
        let course = self.classroom.course();
        let mut statuses = Vec::new();
        for (timetable, exercise) in timetables.iter().flat_map(Timetable::exercises) {
            let access = timetable.access(exercise, Audience::of(who), now.time);
            let before = old_course.before_edit(&timetable.lab).and_then(|old| {
                let exercise = old.lab.exercise(&exercise.name)?;
                Some(old.access(exercise, Audience::of(old_self), now.time))
            });
            let stays_over = access.is_over() && before.is_none_or(|before| before.is_over());
            if before != Some(access) && !stays_over {
                let of = TimesOf::Exercise(course.label(&timetable.lab, exercise));
                statuses.push(OpenTimes { of, status: access.describe(&timetable.lab) });
            }
        }
        statuses
    }

    pub fn inform_staff(&mut self, event: ServerEvent) {
        let staff = self.identities().filter(|who| who.is_staff()).map(|who| who.owner);
        let letter = Letter::new(Channel::Official, event);
        for owner in staff.collect::<Vec<_>>() {
            self.presence.send_to(owner, &letter);
        }
    }
}
