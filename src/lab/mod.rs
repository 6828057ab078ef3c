//! A course's labs: their files, their timetables, the class list, the grades and the report.
//!
//! This file has a [`Lab`] as its own file defines it.

pub mod class_list;
mod course;
mod doubts;
pub mod downloads;
pub mod gradebook;
pub mod grades;
pub mod handles;
mod keys;
mod lab_files;
pub mod marks;
pub mod matching;
mod names;
mod profile;
pub mod report;
pub mod roster;
pub mod sections;
mod sheet;
pub mod submissions;
mod syntax;
pub mod timetable;
mod vocabulary;
mod warnings;

pub use course::{Course, CourseEdit};
pub use doubts::{check as check_attempts, check_before_upload, note_served};
pub use lab_files::{LabFiles, labs_beside, read_lab};
pub use syntax::new_lab_file;
#[cfg(test)]
pub use syntax::test_lab_file;
pub use warnings::Facts;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::check::Settings;
use crate::exercise::Attempt;
use crate::game::Game;
use crate::game::options::ExerciseParameters;
use crate::model::Window;
use crate::store::{Filter, SessionRow};

/// What one lab file says, checked. An edit makes a new one: nothing changes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Lab {
    /// In lower case, like the names of exercises.
    pub id: String,
    /// Attempts keep the id that they were made under, and count through these.
    pub former_ids: Vec<String>,
    /// Exercises, or other labs' ids, whose attempts are known not to count here.
    pub removed: Vec<String>,
    /// The attempts up to the end of this day are known to be this lab's, however old they are.
    pub held: Option<Date>,
    /// The name of its file.
    pub file: String,
    pub title: String,
    pub welcome: String,
    pub allows_guests: bool,
    pub allows_chat: bool,
    pub allows_watching: bool,
    pub allows_renaming: bool,
    /// Of a game, while the student's attempt at it is under way and open.
    pub allows_free_play: bool,
    /// Whether a student's right to extra time applies.
    pub is_timed: bool,
    pub time_zone: TimeZone,
    /// If there are any, the lab is for their students alone.
    pub sections: Vec<Section>,
    pub exercises: Vec<Exercise>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub name: String,
    pub window: Window,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Exercise {
    pub name: String,
    /// Attempts keep the name that they were made under, and count through these.
    pub former_names: Vec<String>,
    pub game: Game,
    pub task: Task,
    pub points: f64,
    pub attempts: u32,
    pub window: Window,
}

/// What a student does for an exercise.
#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    /// A hunt or a quiz, which is played on the server.
    Played(ExerciseParameters),
    /// A program of their own, which they hand in. These choose its rubric.
    Program { skip: Vec<String>, require: Vec<String>, weights: Vec<(String, u32)> },
}

impl Lab {
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.id).chain(&self.former_ids)
    }

    /// Whether an attempt was made in this lab, at whatever exercise.
    pub fn has(&self, attempt: &Attempt) -> bool {
        self.ids().any(|id| *id == attempt.lab)
    }

    /// For finding every attempt that was made in this lab.
    pub fn filter(&self) -> Filter {
        Filter { labs: self.ids().cloned().collect(), ..Filter::default() }
    }

    /// By its name or a former one.
    pub fn exercise(&self, name: &str) -> Option<&Exercise> {
        self.exercises.iter().find(|exercise| exercise.is_called(name))
    }

    /// The exercise that an attempt counts for, if it is one of this lab's.
    pub fn exercise_of(&self, attempt: &Attempt) -> Option<&Exercise> {
        self.index_of(attempt).map(|index| &self.exercises[index])
    }

    pub fn index_of(&self, attempt: &Attempt) -> Option<usize> {
        self.exercises.iter().position(|exercise| self.has(attempt) && exercise.takes(attempt))
    }

    pub fn section_names(&self) -> impl Iterator<Item = &String> {
        self.sections.iter().map(|section| &section.name)
    }

    /// What an attempt at one of its exercises is stored as.
    pub fn attempt_at(&self, exercise: &Exercise) -> Attempt {
        Attempt { lab: self.id.clone(), exercise: exercise.name.clone(), game: exercise.game }
    }

    pub fn total_points(&self) -> f64 {
        round_points(self.exercises.iter().map(|exercise| exercise.points).sum())
    }

    pub fn day_of(&self, time: Timestamp) -> Date {
        self.time_zone.to_datetime(time).date()
    }

    /// A time as the class's own clocks show it.
    pub fn show_time(&self, time: Timestamp) -> String {
        time.to_zoned_datetime(self.time_zone.clone()).strftime("%Y-%m-%d %H:%M %Z").to_string()
    }
}

impl Exercise {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.former_names)
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.names().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// Whether a session of this exercise's lab is an attempt at it.
    pub fn counts(&self, row: &SessionRow) -> bool {
        row.attempt.as_ref().is_some_and(|attempt| self.takes(attempt))
    }

    fn takes(&self, attempt: &Attempt) -> bool {
        self.is_called(&attempt.exercise) && attempt.game == self.game
    }

    /// How a program is checked. `None` if the exercise is played.
    pub fn settings(&self) -> Option<Settings> {
        let Task::Program { skip, require, weights } = &self.task else { return None };
        // The lab's file was refused if these are wrong.
        Settings::new(self.game, skip, require, weights).ok()
    }

    pub fn is_program(&self) -> bool {
        matches!(self.task, Task::Program { .. })
    }

    /// The points for a share of this exercise.
    pub fn score(&self, share: f64) -> f64 {
        round_points(share * self.points)
    }
}

/// To two decimals, as gradebooks keep them.
pub fn round_points(points: f64) -> f64 {
    // Adding zero turns the -0 of an empty sum into 0.
    (points * 100.0).round() / 100.0 + 0.0
}
