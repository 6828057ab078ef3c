//! The questions that follow a command which lacks numbers.

use std::fmt;

use serde::Serialize;

use crate::text::counted;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum Missing {
    Room,
    ShotLength,
    ShotRooms { count: usize },
    Board { count: usize },
    Orientation,
    Direction,
    Squares,
    Coordinate,
    Ending,
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Room => f.write_str("Enter the room to move to: "),
            Self::ShotLength => f.write_str(
                "Enter the number of rooms (1..3) to shoot through, followed by the rooms: ",
            ),
            Self::ShotRooms { count } => {
                write!(f, "Enter {} for the arrow: ", counted(count, "more room"))
            }
            Self::Board { count: 7 } => f.write_str(
                "(Remember arrow value of -1 means it is with the person.)\n\
                 Enter the 7 room locations (1..20) for player, wumpus, bats1, bats2, pit1, pit2, \
                 and arrow: ",
            ),
            Self::Board { count } => write!(f, "Enter {}: ", counted(count, "more room location")),
            Self::Orientation => f.write_str(
                "Enter the orientation (N=0,W=1,S=2,E=3) and the direction \
                 (Straight=0,Left=1,Back=2,Right=3): ",
            ),
            Self::Direction => {
                f.write_str("Enter the direction (Straight=0,Left=1,Back=2,Right=3): ")
            }
            Self::Squares => f.write_str("Enter one or more squares (1-100): "),
            Self::Coordinate => f.write_str("Enter y, then origin, boundary or walking: "),
            Self::Ending => f.write_str("Enter origin, boundary or walking: "),
        }
    }
}
