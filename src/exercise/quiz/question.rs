//! The topics that a quiz can be on, a question on any of them, and its answers.

use std::fmt;

use serde::Serialize;
use strum::Display;

use super::navigate::{self, MoveQuestion};
use super::undo::{self, UndoQuestion};
use super::walk::{self, WalkQuestion};
use crate::game::dice::Dice;
use crate::game::navigate::grid::Square;
use crate::game::rules::{ConceptResult, Secrets};
use crate::game::setup::RulesVersion;
use crate::game::walk::robot::Position;
use crate::game::words::Words;
use crate::game::wumpus::cave::Room;
use crate::game::{GameEvent, Missing};
use crate::model::Refusal;

/// What the questions of one quiz are about.
pub struct Topic {
    /// How to answer. The quiz opens with it.
    pub help: &'static str,
    /// Makes this many questions. Stored attempts depend on exactly how it uses the dice.
    pub deal: fn(u8, &mut Dice) -> Vec<Question>,
}

pub const NAVIGATE: Topic = Topic {
    help: navigate::HELP,
    deal: |count, dice| navigate::questions(count, dice).into_iter().map(Question::Move).collect(),
};

pub const WALK: Topic = Topic {
    help: walk::HELP,
    deal: |count, dice| walk::questions(count, dice).into_iter().map(Question::Walk).collect(),
};

pub const UNDO: Topic = Topic {
    help: undo::HELP,
    deal: |count, dice| undo::questions(count, dice).into_iter().map(Question::Undo).collect(),
};

/// A question of a quiz.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "topic", rename_all = "lowercase")]
pub enum Question {
    #[serde(rename = "navigate")]
    Move(MoveQuestion),
    Walk(WalkQuestion),
    Undo(UndoQuestion),
}

impl Question {
    pub(super) fn inner(&self) -> &dyn Markable {
        match self {
            Self::Move(question) => question,
            Self::Walk(question) => question,
            Self::Undo(question) => question,
        }
    }
}

/// One question of a quiz. Its `Display` asks it, in whole lines.
pub trait Markable: fmt::Display {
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

/// An answer to a question, right or wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "QuizAnswer"))]
#[serde(tag = "topic", rename_all = "lowercase")]
pub enum Answer {
    /// Where a move leads. Null says that it is illegal.
    #[serde(rename = "navigate")]
    Move { destination: Option<Square> },
    /// Where the robot is, and whether its walk has ended.
    Walk {
        #[serde(flatten)]
        position: Position,
        ending: Ending,
    },
    /// The player's room, the move number, and how many nodes the list has.
    Undo {
        room: Room,
        #[serde(rename = "move")]
        move_number: u8,
        length: u8,
    },
}

/// How a walk stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "WalkEnding"))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Ending {
    Walking = 0,
    Origin = 1,
    Boundary = 2,
}

impl Answer {
    /// What the digest is fed, so that it tells one wrong answer from another.
    pub fn to_bytes(self) -> [u8; 3] {
        match self {
            Self::Move { destination } => [destination.map_or(0, Square::number), 0, 0],
            Self::Walk { position: Position { x, y }, ending } => {
                [x.cast_unsigned(), y.cast_unsigned(), ending as u8]
            }
            Self::Undo { room, move_number, length } => [room.number(), move_number, length],
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Move { destination: Some(square) } => write!(f, "{square}"),
            Self::Move { destination: None } => f.write_str("illegal"),
            Self::Walk { position, ending } => write!(f, "{position} {ending}"),
            Self::Undo { room, move_number, length } => {
                write!(f, "room {room}, move {move_number}, length {length}")
            }
        }
    }
}
