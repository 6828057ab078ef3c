//! The answers to a quiz's questions.

use std::fmt;

use serde::Serialize;
use strum::Display;

use crate::game::navigate::grid::Square;
use crate::game::walk::robot::Position;
use crate::game::wumpus::cave::Room;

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
