//! All that is kept of a session: enough to run it again and to check the result.

use jiff::Timestamp;

use crate::exercise;
use crate::game::Outcome;
use crate::game::digest::Digest;
use crate::game::setup::{RulesVersion, Setup};
use crate::model::SessionId;

#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    pub id: SessionId,
    pub player: String,
    pub setup: Setup,
    pub started: Timestamp,
    pub start_digest: Digest,
    pub entries: Vec<Entry>,
    /// The ending that was recorded, which a replay must reach too.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Since the session started.
    pub elapsed_ms: u64,
    pub action: Action,
    /// Of the state after the action.
    pub digest: Digest,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Line(String),
    /// An ending from outside, such as a race's time limit.
    Stop(Outcome),
}

impl Action {
    pub fn line(&self) -> Option<&str> {
        match self {
            Self::Line(line) => Some(line),
            Self::Stop(_) => None,
        }
    }
}

// This is not beside `Setup` itself, because games know nothing of the kinds of exercise.
impl Setup {
    /// Checks a setup that was read from a file or a database.
    pub fn check(&self) -> Result<(), String> {
        if RulesVersion::from_number(self.rules).is_none() {
            return Err(format!(
                "it was played under rules version {}, and this wumpd knows versions 1 to {}; use \
                 a newer wumpd",
                self.rules,
                RulesVersion::LATEST.number()
            ));
        }
        if self.seed > self.options.dice.largest_seed() {
            return Err(format!("its seed {} is too large for dice=c", self.seed));
        }
        if self.options.exercise.is_some_and(|parameters| !exercise::fits(self.game, parameters)) {
            return Err(format!("its options are not those of a {} exercise", self.game));
        }
        Ok(())
    }
}

/// The time from `started` to `now`, or 0 if a clock was set back in between.
pub fn elapsed_ms(started: Timestamp, now: Timestamp) -> u64 {
    u64::try_from(now.as_millisecond() - started.as_millisecond()).unwrap_or(0)
}
