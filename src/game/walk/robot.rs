//! The robot, its steps and the two ways in which a walk ends.

use serde::{Serialize, Serializer};
use strum::Display;

use crate::game::Outcome;
use crate::game::dice::Dice;

/// The walk ends where x or y is this far from 0.
pub const BOUNDARY: i8 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "lowercase")]
pub enum Step {
    Down,
    Right,
    Up,
    Left,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Position {
    pub x: i8,
    pub y: i8,
}

/// The positions that the robot has stood on, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Trail(u128);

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
