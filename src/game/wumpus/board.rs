//! Where everything is, and what the player senses of it.

use serde::Serialize;

use super::cave::{Room, Rooms};
use crate::game::dice::Dice;

pub const ARROW_RANGE: usize = 3;

/// Where everything in the cave is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "WumpusBoard"))]
pub struct Board {
    pub player: Room,
    pub wumpus: Room,
    pub bats: [Room; 2],
    pub pits: [Room; 2],
    /// Where the arrow lies. Null while the player holds it.
    pub arrow: Option<Room>,
}

/// What lies in an adjacent room: the Wumpus, a pit, bats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Senses {
    pub stench: bool,
    pub draft: bool,
    pub bats: bool,
}

impl Board {
    pub fn deal(dice: &mut Dice) -> Self {
        let mut dealt = Rooms::NONE;
        let [bats1, bats2, pit1, pit2, wumpus, player] = [(); 6].map(|()| {
            let room = Room::random(dice, dealt);
            dealt = dealt | room.into();
            room
        });
        Self { player, wumpus, bats: [bats1, bats2], pits: [pit1, pit2], arrow: None }
    }

    /// The seven numbers of `c` and `r`.
    pub fn numbers(&self) -> [i8; 7] {
        let Self { player, wumpus, bats: [bats1, bats2], pits: [pit1, pit2], arrow } = *self;
        [Some(player), Some(wumpus), Some(bats1), Some(bats2), Some(pit1), Some(pit2), arrow]
            .map(|room| room.map_or(-1, |room| room.number().cast_signed()))
    }

    pub fn senses(&self) -> Senses {
        let near = self.player.neighbours();
        Senses {
            stench: near.contains(self.wumpus),
            draft: near.meets(self.pits.into()),
            bats: near.meets(self.bats.into()),
        }
    }
}

/// The rooms that an arrow really flies through, if nothing stops it.
pub fn arrow_path(from: Room, aim: &[Room]) -> impl Iterator<Item = Room> {
    aim.iter().scan(from, |arrow, &target| {
        let is_adjacent = arrow.neighbours().contains(target);
        *arrow = if is_adjacent { target } else { arrow.lowest_neighbour() };
        Some(*arrow)
    })
}
