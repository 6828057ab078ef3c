//! The robot, its steps and the two ways in which a walk ends.

use std::fmt;

use serde::{Serialize, Serializer};
use strum::Display;

use crate::game::Outcome;
use crate::game::dice::Dice;

/// The walk ends where x or y is this far from 0.
pub const BOUNDARY: i8 = 5;

/// One step. Right adds 1 to x, and Up adds 1 to y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Step {
    Down,
    Right,
    Up,
    Left,
}

/// A point, with x and y from -5 to 5.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Position {
    pub x: i8,
    pub y: i8,
}

/// The positions that the robot has left, as pairs of x and y, in no order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "Array<[number, number]>"))]
pub struct Trail(
    // One bit a position.
    u128,
);

impl Step {
    pub fn random(dice: &mut Dice) -> Self {
        dice.pick([Self::Down, Self::Right, Self::Up, Self::Left])
    }
}

impl Position {
    pub const ORIGIN: Self = Self { x: 0, y: 0 };

    pub fn after(self, step: Step) -> Self {
        let Self { x, y } = self;
        match step {
            Step::Down => Self { x, y: y - 1 },
            Step::Right => Self { x: x + 1, y },
            Step::Up => Self { x, y: y + 1 },
            Step::Left => Self { x: x - 1, y },
        }
    }

    pub fn is_on_boundary(self) -> bool {
        self.x.abs() == BOUNDARY || self.y.abs() == BOUNDARY
    }

    /// How a walk ends by stepping here, if it does.
    pub fn ending(self) -> Option<Outcome> {
        if self == Self::ORIGIN {
            Some(Outcome::Origin)
        } else {
            self.is_on_boundary().then_some(Outcome::Boundary)
        }
    }

    /// Every position, in rows from the top left.
    pub fn all() -> impl Iterator<Item = Self> {
        let range = -BOUNDARY..=BOUNDARY;
        range.clone().rev().flat_map(move |y| range.clone().map(move |x| Self { x, y }))
    }

    fn bit(self) -> u128 {
        1 << ((self.y + BOUNDARY) * (2 * BOUNDARY + 1) + (self.x + BOUNDARY))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({},{})", self.x, self.y)
    }
}

impl Trail {
    pub fn with(self, position: Position) -> Self {
        Self(self.0 | position.bit())
    }

    pub fn contains(self, position: Position) -> bool {
        self.0 & position.bit() != 0
    }

    pub fn to_bytes(self) -> [u8; 16] {
        self.0.to_le_bytes()
    }
}

impl Serialize for Trail {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let visited = Position::all().filter(|position| self.contains(*position));
        serializer.collect_seq(visited.map(|Position { x, y }| [x, y]))
    }
}
