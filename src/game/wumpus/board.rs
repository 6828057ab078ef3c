//! Where everything is, what the player senses of it, and the rules for moving and shooting.

use serde::Serialize;

use super::cave::{Room, Rooms};
use super::wording::Event;
use crate::game::Outcome;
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

    /// Walks into `room`. Returns the ending, if the player does not survive.
    ///
    /// Nothing is printed here. Each thing that happens is pushed to `events` as a value, which is
    /// later put into words for a person or into JSON for a program.
    pub fn enter(
        &mut self,
        room: Room,
        dice: &mut Dice,
        events: &mut Vec<Event>,
    ) -> Option<Outcome> {
        self.player = room;
        events.push(Event::Moved { room });
        // A flight can drop the player on another hazard, and then the same rules apply there.
        loop {
            let room = self.player;
            if self.pits.contains(&room) {
                events.push(Event::Fell);
                return Some(Outcome::Pit);
            }
            if self.wumpus == room {
                if room.is_even() {
                    events.push(Event::Eaten);
                    return Some(Outcome::Eaten);
                }
                self.wumpus = room.lowest_neighbour();
                events.push(Event::WumpusSlipped { from: room });
            }
            let Some(colony) = self.bats.iter().position(|bats| *bats == room) else { break };
            self.fly(colony, dice);
            events.push(Event::Flown { from: room, to: self.player });
            // Landing among the other bats starts no second flight.
            if !self.pits.contains(&self.player) && self.wumpus != self.player {
                break;
            }
        }
        if self.arrow.take_if(|arrow| *arrow == self.player).is_some() {
            events.push(Event::ArrowFound);
        }
        None
    }

    fn fly(&mut self, colony: usize, dice: &mut Dice) {
        self.player = Room::random(dice, self.player.into());
        self.bats[colony] = Room::random(dice, !new_roosts(self.bats, self.player));
    }

    /// Shoots the arrow at `aim`, room by room. Returns the ending, if the shot brings one.
    pub fn shoot(&mut self, aim: &[Room], events: &mut Vec<Event>) -> Option<Outcome> {
        for (room, aimed_at) in arrow_path(self.player, aim).zip(aim) {
            self.arrow = Some(room);
            events.push(Event::ArrowFlew { room, ricochet: room != *aimed_at });
            if room == self.wumpus {
                events.push(Event::WumpusSlain);
                return Some(Outcome::Won);
            }
            if room == self.player {
                events.push(Event::ShotSelf);
                return Some(Outcome::OwnArrow);
            }
        }
        events.push(Event::Missed);
        self.wumpus = self.wumpus.lowest_neighbour();
        (self.wumpus == self.player).then(|| {
            events.push(Event::Eaten);
            Outcome::Eaten
        })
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

/// Whether a shot passes every room in `wumpus` before it can hit the player.
pub fn is_sure_shot(from: Room, aim: &[Room], wumpus: Rooms) -> bool {
    wumpus.is_within(arrow_path(from, aim).take_while(|room| *room != from).collect())
}

/// The rooms that a colony may settle in once it has dropped the player in `landing`.
pub fn new_roosts(bats: [Room; 2], landing: Room) -> Rooms {
    !(Rooms::from(bats) | landing.into())
}
