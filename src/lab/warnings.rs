//! What is allowed in a lab file, and most likely not meant.
//!
//! A warning may reach a log, so it names students by handle alone.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::Timestamp;

use super::course::Course;
use super::doubts::{changed_id, idle_and_unknown};
use super::roster::describe_sections;
use super::timetable::{Access, Audience, Timetable};
use super::{Lab, sections};
use crate::model::{Role, Window};
use crate::store::{self, Account, AttemptCount, Db};
use crate::text::{counted, listed};

const EXAMPLES_SHOWN: usize = 5;

/// What the database knows that bears on the lab files. The default is for one that does not exist.
#[derive(Default)]
pub struct Facts {
    students: Vec<Account>,
    attempts: Vec<AttemptCount>,
    /// The ids whose files a server has noted.
    served_ids: BTreeSet<String>,
    /// Labs that exist, though they are not among those being checked.
    neighbours: Vec<Arc<Lab>>,
}

impl Facts {
    pub fn read(db: &Db) -> store::Result<Self> {
        let mut students = db.roster()?;
        students.retain(|account| account.role == Role::Student);
        let attempts = db.attempt_counts()?;
        let mut served_ids = BTreeSet::new();
        for id in attempts.iter().map(|count| &count.attempt.lab) {
            served_ids.extend(db.served_as(id)?.map(|_| id.clone()));
        }
        Ok(Self { students, attempts, served_ids, neighbours: Vec::new() })
    }

    pub fn with_neighbours(self, neighbours: Vec<Arc<Lab>>) -> Self {
        Self { neighbours, ..self }
    }

    pub fn warnings(&self, course: &Course, now: Timestamp) -> Vec<String> {
        let mut all = Vec::new();
        for timetable in &course.timetables {
            let lab = &timetable.lab;
            let attempts = self.attempts_in(lab);
            let mut found = self.doubts_about_id(course, timetable, now);
            // Beside others, a lab that has been held is there for its scores.
            if attempts.is_empty() || course.timetables.len() == 1 {
                found.extend(wholly_past(timetable, now));
            }
            found.extend(zone_without_summer_time(lab));
            found.extend(never_open(timetable));
            if !timetable.lab_access(Audience::Everyone, now).is_over() {
                found.extend(self.students_left_out(lab));
                found.extend(self.empty_sections(lab));
                found.extend(self.nothing_to_stretch(timetable));
            }
            all.extend(found.into_iter().map(|warning| format!("{}: {warning}", lab.id)));
        }
        all
    }

    /// Signs that a lab's grades come from an older lab's attempts, or lack some of its own.
    pub fn doubts_about_id(
        &self,
        course: &Course,
        timetable: &Timetable,
        now: Timestamp,
    ) -> Vec<String> {
        let own = self.attempts_in(&timetable.lab);
        let mut unserved: BTreeMap<&str, Vec<&AttemptCount>> = BTreeMap::new();
        for count in &self.attempts {
            if !course.labs().chain(&self.neighbours).any(|lab| lab.has(&count.attempt)) {
                unserved.entry(&count.attempt.lab).or_default().push(count);
            }
        }
        let changed = unserved.values().filter_map(|other| changed_id(timetable, &own, other, now));
        let is_known = self.served_ids.contains(&timetable.lab.id);
        idle_and_unknown(timetable, &own, now)
            .filter(|_| !is_known)
            .into_iter()
            .chain(changed)
            .collect()
    }

    fn attempts_in(&self, lab: &Lab) -> Vec<&AttemptCount> {
        self.attempts.iter().filter(|count| lab.has(&count.attempt)).collect()
    }

    fn students_left_out(&self, lab: &Lab) -> Option<String> {
        let is_listed = |student: &Account| {
            lab.section_names().any(|name| sections::is_in(&student.person.sections, Some(name)))
        };
        let left_out: Vec<_> = self.students.iter().filter(|it| !is_listed(it)).collect();
        if lab.sections.is_empty() || left_out.is_empty() {
            return None;
        }
        let examples = left_out.iter().take(EXAMPLES_SHOWN).map(|student| {
            format!("@{} (in {})", student.handle, describe_sections(&student.person.sections))
        });
        Some(format!(
            "it lists no section of {}, who cannot start it, such as {}. Add the section, or run \
             `wumpd roster set WHO --section NAME`.",
            counted(left_out.len(), "student"),
            listed(examples, "and")
        ))
    }

    fn empty_sections(&self, lab: &Lab) -> Option<String> {
        let is_empty = |name: &&String| {
            !self.students.iter().any(|it| sections::is_in(&it.person.sections, Some(name)))
        };
        let empty: Vec<_> = lab.section_names().filter(is_empty).cloned().collect();
        (!empty.is_empty() && !self.students.is_empty())
            .then(|| format!("nobody on the class list is in {}.", describe_sections(&empty)))
    }

    fn nothing_to_stretch(&self, timetable: &Timetable) -> Option<String> {
        let has_extra_time = self.students.iter().any(|student| student.time_factor > 1.0);
        let lacks_opening = timetable.windows().any(|it| it.opens.is_none() && it.closes.is_some());
        (timetable.lab.is_timed && has_extra_time && lacks_opening).then(|| {
            "extra time cannot stretch a window that has no opening time. Give it `opens`, or say \
             timed = false."
                .to_owned()
        })
    }
}

fn wholly_past(timetable: &Timetable, now: Timestamp) -> Option<String> {
    let Access::Closed { since } = timetable.lab_access(Audience::Everyone, now) else {
        return None;
    };
    if timetable.is_in_session(now) {
        return None;
    }
    Some(format!("it is wholly in the past: it closed at {}.", timetable.lab.show_time(since)))
}

/// Whoever writes `EST` means New York's clocks, which are an hour off it for most of the year.
fn zone_without_summer_time(lab: &Lab) -> Option<String> {
    let name = lab.time_zone.iana_name()?;
    let is_no_place =
        ["EST", "MST"].contains(&name) || name.trim_start_matches("Etc/").starts_with("GMT");
    is_no_place.then(|| {
        format!(
            "the zone {name} has no summer time. If your clocks change, name a city, like \
             \"America/New_York\"."
        )
    })
}

fn never_open(timetable: &Timetable) -> Vec<String> {
    let mut warnings = Vec::new();
    for exercise in &timetable.lab.exercises {
        let is_shut = |name: &&String| {
            let length = timetable.file_window(exercise, Some(name)).and_then(Window::length);
            length.is_some_and(|length| length.is_zero())
        };
        let shut: Vec<_> = timetable.lab.section_names().filter(is_shut).cloned().collect();
        if !shut.is_empty() {
            warnings.push(format!(
                "{} is never open for {}, because its own times lie outside the section's.",
                exercise.name,
                describe_sections(&shut)
            ));
        }
    }
    warnings
}
