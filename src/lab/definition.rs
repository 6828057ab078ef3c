//! A lab as its file defines it.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::exercise;
use crate::game::Game;
use crate::game::options::ExerciseParameters;
use crate::game::setup::Setup;
use crate::model::Window;
use crate::store::SessionRow;

/// What one lab file says, checked. An edit makes a new one: nothing changes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Lab {
    /// In lower case, like the names of exercises.
    pub id: String,
    pub title: String,
    pub welcome: String,
    pub allows_guests: bool,
    pub allows_chat: bool,
    pub allows_watching: bool,
    pub time_zone: TimeZone,
    pub exercises: Vec<Exercise>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Exercise {
    pub name: String,
    pub game: Game,
    pub parameters: ExerciseParameters,
    pub points: f64,
    pub attempts: u32,
    pub window: Window,
}

impl Lab {
    pub fn exercise(&self, name: &str) -> Option<&Exercise> {
        self.exercises.iter().find(|exercise| exercise.name.eq_ignore_ascii_case(name))
    }

    pub fn section_names(&self) -> impl Iterator<Item = &String> {
        std::iter::empty()
    }

    pub fn total_points(&self) -> f64 {
        round_points(self.exercises.iter().map(|exercise| exercise.points).sum())
    }

    /// A time as the class's own clocks show it.
    pub fn show_time(&self, time: Timestamp) -> String {
        time.to_zoned_datetime(self.time_zone.clone()).strftime("%Y-%m-%d %H:%M %Z").to_string()
    }
}

impl Exercise {
    /// Whether a session of this exercise's lab is an attempt at it.
    pub fn counts(&self, row: &SessionRow) -> bool {
        row.attempt.as_ref().is_some_and(|it| it.exercise == self.name)
            && row.setup.game == self.game
    }

    /// A new attempt, with a secret seed cut from `random_bits`.
    pub fn deal(&self, random_bits: u64) -> Setup {
        exercise::deal(self.game, self.parameters, random_bits)
    }

    /// The rules of scoring that a student is told before an attempt: whole lines, or nothing.
    pub fn terms(&self) -> String {
        exercise::terms(self.parameters)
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
