//! The twenty rooms and their tunnels.

use std::fmt;
use std::ops::{BitAnd, BitOr, Not};

use serde::{Serialize, Serializer};

use crate::game::dice::Dice;

pub const ROOMS: usize = 20;

/// Each room's neighbours, lowest first.
#[rustfmt::skip]
const TUNNELS: [[u8; 3]; ROOMS] = [
    [2, 5, 8],    [1, 3, 10],  [2, 4, 12],   [3, 5, 14],   [1, 4, 6],
    [5, 7, 15],   [6, 8, 17],  [1, 7, 9],    [8, 10, 18],  [2, 9, 11],
    [10, 12, 19], [3, 11, 13], [12, 14, 20], [4, 13, 15],  [6, 14, 16],
    [15, 17, 20], [7, 16, 18], [9, 17, 19],  [11, 18, 20], [13, 16, 19],
];

/// One of 1 to 20.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Room(u8);

/// A set of rooms, lowest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(test, derive(ts_rs::TS), ts(as = "Vec<Room>"))]
pub struct Rooms(
    // One bit a room.
    u32,
);

impl Room {
    pub fn new(number: i64) -> Option<Self> {
        (1..=ROOMS as i64).contains(&number).then_some(Self(number as u8))
    }

    /// Draws until a room comes up that is not among `rejected`.
    pub fn random(dice: &mut Dice, rejected: Rooms) -> Self {
        loop {
            let room = Self(dice.draw(ROOMS as u8) + 1);
            if !rejected.contains(room) {
                return room;
            }
        }
    }

    pub fn number(self) -> u8 {
        self.0
    }

    /// In an even room the Wumpus eats whoever walks in. In an odd one he slips away.
    pub fn is_even(self) -> bool {
        self.0.is_multiple_of(2)
    }

    pub fn index(self) -> usize {
        usize::from(self.0 - 1)
    }

    pub fn exits(self) -> [Self; 3] {
        TUNNELS[self.index()].map(Self)
    }

    pub fn neighbours(self) -> Rooms {
        self.exits().into()
    }

    /// Where a disturbed Wumpus or a ricocheting arrow goes.
    pub fn lowest_neighbour(self) -> Self {
        self.exits()[0]
    }
}

impl Rooms {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << ROOMS) - 1);

    pub fn contains(self, room: Room) -> bool {
        self.meets(room.into())
    }

    pub fn set(&mut self, room: Room, is_in: bool) {
        *self = if is_in { *self | room.into() } else { *self & !Self::from(room) };
    }

    pub fn meets(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    pub fn is_within(self, other: Self) -> bool {
        self & other == self
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Lowest first.
    pub fn iter(self) -> impl Iterator<Item = Room> {
        let mut rest = self;
        std::iter::from_fn(move || {
            let lowest = Room::new(i64::from(rest.0.trailing_zeros()) + 1)?;
            rest.set(lowest, false);
            Some(lowest)
        })
    }
}

impl From<Room> for Rooms {
    fn from(room: Room) -> Self {
        Self(1 << room.index())
    }
}

impl<const N: usize> From<[Room; N]> for Rooms {
    fn from(rooms: [Room; N]) -> Self {
        rooms.into_iter().collect()
    }
}

impl FromIterator<Room> for Rooms {
    fn from_iter<I: IntoIterator<Item = Room>>(rooms: I) -> Self {
        rooms.into_iter().fold(Self::NONE, |set, room| set | room.into())
    }
}

impl BitAnd for Rooms {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Rooms {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Rooms {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0) & Self::ALL
    }
}

impl Serialize for Rooms {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl fmt::Display for Room {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tunnel_runs_both_ways_and_exits_are_sorted() {
        for room in Rooms::ALL.iter() {
            assert!(room.exits().map(Room::number).is_sorted());
            assert!(room.exits().iter().all(|exit| exit.neighbours().contains(room)));
        }
    }
}
