//! What an edit of the lab files has done, for staff to be told.

use std::fmt;

use super::course::Course;
use super::timetable::Timetable;

/// Each string is a lab's id.
pub enum CourseEdit {
    Added(String),
    Edited(String),
    /// The file's times have taken the place of some that staff had set by command.
    TimesReplaced(String),
    Removed(String),
    MistakesMended,
}

impl CourseEdit {
    pub fn between(old: &Course, new: &Course) -> Vec<Self> {
        let mut edits = Vec::new();
        for after in &new.timetables {
            let id = &after.lab.id;
            let Some(before) = old.before_edit(&after.lab) else {
                edits.push(Self::Added(id.clone()));
                continue;
            };
            if before.lab != after.lab {
                edits.push(Self::Edited(id.clone()));
            }
            if replaces_set_times(before, after) {
                edits.push(Self::TimesReplaced(id.clone()));
            }
        }
        let gone = old.labs().filter(|lab| new.timetable(&lab.id).is_none());
        edits.extend(gone.map(|lab| Self::Removed(lab.id.clone())));
        edits
    }
}

fn replaces_set_times(before: &Timetable, after: &Timetable) -> bool {
    before.lab.exercises.iter().any(|exercise| {
        let Some(renamed) = after.lab.exercise(&exercise.name) else { return false };
        let mut decisions = before.schedule.decisions.get(&exercise.name).into_iter().flatten();
        decisions.any(|it| after.window(renamed, it.section.as_deref()) != it.window)
    })
}

impl fmt::Display for CourseEdit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Added(id) => write!(f, "The lab {id} is now served."),
            Self::Edited(id) => write!(f, "The edit of {id} is in force."),
            Self::TimesReplaced(id) => {
                write!(f, "Its times replace some that staff had set. See /timetable {id}")
            }
            Self::Removed(id) => write!(
                f,
                "The lab {id} is no longer served. If you only changed its id, add \
                 was = [\"{id}\"] below the new one, to keep its attempts and extensions."
            ),
            Self::MistakesMended => write!(f, "No lab file has a mistake now."),
        }
    }
}
