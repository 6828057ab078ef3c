//! What `walk` tells its player. `Serialize` gives the JSON, and `Display` the words.

use std::fmt::{self, Display};

use serde::Serialize;

use super::robot::{BOUNDARY, Position, Step, Trail};

pub const HELP: &str = "\
A robot starts at (0,0). Its walk ends when it comes back there, or when x or y
reaches 5 or -5.
  Enter, or step          take a random step
  up, down, left, right   steer one step
  run                     finish the walk at random
  map                     draw the trail
  u                       undo a step
  x                       end the session
";

/// Something that happened in `walk`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "WalkEvent"))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// The robot stepped to this position.
    Stepped {
        direction: Step,
        #[serde(flatten)]
        position: Position,
    },
    BackAtOrigin,
    HitBoundary,
    /// The robot and its trail, as `map` draws them.
    Trail {
        #[serde(flatten)]
        position: Position,
        trail: Trail,
    },
    /// Where an undo left the robot.
    Restored {
        #[serde(flatten)]
        position: Position,
    },
}

/// The state of `walk`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "WalkView"))]
pub struct View {
    /// The number of the next step, from 1.
    #[serde(rename = "move")]
    pub move_number: u32,
    #[serde(flatten)]
    pub position: Position,
    pub trail: Trail,
}

/// One state in the undo history of `walk`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "WalkNode"))]
pub struct Node {
    /// The starting state is 1.
    #[serde(rename = "move")]
    pub move_number: u32,
    #[serde(flatten)]
    pub position: Position,
}

impl Display for View {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("walk> ")
    }
}

impl Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.move_number, self.position)
    }
}

impl Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Stepped { direction, position } => writeln!(f, "{direction} {position}"),
            Self::BackAtOrigin => writeln!(f, "Back to the origin!"),
            Self::HitBoundary => writeln!(f, "Hit the boundary!"),
            Self::Trail { position, trail } => f.write_str(&draw(*position, *trail)),
            Self::Restored { position } => writeln!(f, "Undone. The robot is at {position}."),
        }
    }
}

pub fn draw(robot: Position, trail: Trail) -> String {
    let mut map = String::new();
    for position in Position::all() {
        if position.x == -BOUNDARY {
            map += &format!("{:>3}", position.y);
        }
        map += match position {
            _ if position == robot => "  R",
            Position::ORIGIN => "  O",
            _ if trail.contains(position) => "  *",
            _ if position.is_on_boundary() => "  #",
            _ => "  .",
        };
        if position.x == BOUNDARY {
            map.push('\n');
        }
    }
    let x_axis: String = (-BOUNDARY..=BOUNDARY).map(|x| format!("{x:>3}")).collect();
    format!("{map}   {x_axis}\nR is the robot, at {robot}. O origin, * trail, # boundary.\n")
}
