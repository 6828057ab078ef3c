//! What every kind of question must be able to do.

use std::fmt::Display;

use super::answer::Answer;
use crate::game::concept::ConceptResult;
use crate::game::rules::Secrets;
use crate::game::version::RulesVersion;
use crate::game::words::Words;
use crate::game::{GameEvent, Missing};
use crate::model::Refusal;

/// One question of a quiz. Its `Display` asks it, in whole lines.
pub trait Markable: Display {
    /// Reads a line as an answer. A line that is none is refused, and costs nothing.
    fn mark(&self, words: Words, version: RulesVersion) -> Result<Reading, Refusal>;

    fn right_answer(&self) -> Answer;

    /// How to reach the right answer, with no line end.
    fn solution(&self) -> String;

    /// The map that the student needs, if any. It is the same for every question of a quiz.
    fn map(&self) -> Option<GameEvent>;

    /// A drawing of the question for a replay, with or without its solution.
    fn draw(&self, secrets: Secrets) -> String;
}

/// What a line turned out to be.
pub enum Reading {
    Incomplete(Missing),
    Answered { given: Answer, credit: Credit, findings: Vec<ConceptResult> },
}

/// What an answer earns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Credit {
    Nothing,
    /// With words that say which half was right.
    Half(&'static str),
    Full,
}

impl Credit {
    pub fn halves(self) -> u8 {
        match self {
            Self::Nothing => 0,
            Self::Half(_) => 1,
            Self::Full => 2,
        }
    }
}
