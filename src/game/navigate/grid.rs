//! The 10 by 10 grid and the rule for a legal move.

use std::fmt;

use serde::{Serialize, Serializer};
use strum::Display;

pub const SIDE: u8 = 10;
pub const SQUARES: u8 = SIDE * SIDE;

/// One of 1 to 100, numbered in rows from the north-west corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Square(u8);

/// A point of the compass. North is towards square 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Orientation {
    North,
    West,
    South,
    East,
}

/// A way to go, as seen by whoever faces some orientation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Direction {
    Straight,
    Left,
    Back,
    Right,
}

/// The blocked squares, lowest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(as = "Vec<Square>"))]
pub struct Grid(
    // Bit n stands for square n.
    u128,
);

/// A move to judge: from this square, facing this way, go in this direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Query {
    pub square: Square,
    pub orientation: Orientation,
    pub direction: Direction,
}

/// A query and its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MoveCheck {
    #[serde(flatten)]
    pub query: Query,
    /// The way that the move goes.
    pub heading: Orientation,
    /// Null if it is off the grid.
    pub destination: Option<Square>,
    pub legal: bool,
}

/// Where the last query ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Marker {
    pub square: Square,
    pub facing: Orientation,
}

impl Square {
    pub fn new(number: i64) -> Option<Self> {
        u8::try_from(number).ok().filter(|number| (1..=SQUARES).contains(number)).map(Self)
    }

    /// The square after `index` others, wrapping round past 100.
    pub fn nth(index: u8) -> Self {
        Self(index % SQUARES + 1)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (1..=SQUARES).map(Self)
    }

    pub fn number(self) -> u8 {
        self.0
    }

    fn neighbour(self, heading: Orientation) -> Option<Self> {
        let number = self.0;
        match heading {
            Orientation::North => (number > SIDE).then(|| number - SIDE),
            Orientation::South => (number <= SQUARES - SIDE).then(|| number + SIDE),
            Orientation::West => (number % SIDE != 1).then(|| number - 1),
            Orientation::East => (!number.is_multiple_of(SIDE)).then(|| number + 1),
        }
        .map(Self)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.number().fmt(f)
    }
}

impl Orientation {
    /// In the order of their numbers.
    pub const ALL: [Self; 4] = [Self::North, Self::West, Self::South, Self::East];

    pub fn turned(self, direction: Direction) -> Self {
        Self::ALL[(self as usize + direction as usize) % 4]
    }
}

impl Direction {
    /// In the order of their numbers.
    pub const ALL: [Self; 4] = [Self::Straight, Self::Left, Self::Back, Self::Right];
}

impl Grid {
    pub fn is_blocked(self, square: Square) -> bool {
        self.0 & 1 << square.0 != 0
    }

    pub fn set(&mut self, square: Square, blocked: bool) {
        self.0 = self.0 & !(1 << square.0) | u128::from(blocked) << square.0;
    }

    pub fn blocked(self) -> impl Iterator<Item = Square> {
        Square::all().filter(move |square| self.is_blocked(*square))
    }

    pub fn to_bytes(self) -> [u8; 16] {
        self.0.to_le_bytes()
    }

    pub fn judge(self, query: Query) -> MoveCheck {
        let heading = query.orientation.turned(query.direction);
        let destination = query.square.neighbour(heading);
        let legal = destination.is_some_and(|square| !self.is_blocked(square));
        MoveCheck { query, heading, destination, legal }
    }
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.blocked())
    }
}

impl MoveCheck {
    /// Where the move leads, if it is legal.
    pub fn arrival(self) -> Option<Square> {
        if self.legal { self.destination } else { None }
    }

    pub fn marker(self) -> Marker {
        match self.arrival() {
            Some(square) => Marker { square, facing: self.heading },
            None => Marker { square: self.query.square, facing: self.query.orientation },
        }
    }

    /// The square that adding or taking 1 would wrongly reach, on the next or previous row.
    pub fn wrapped_destination(self) -> Option<Square> {
        let number = i64::from(self.query.square.0);
        match (self.destination, self.heading) {
            (None, Orientation::West) => Square::new(number - 1),
            (None, Orientation::East) => Square::new(number + 1),
            _ => None,
        }
    }
}
