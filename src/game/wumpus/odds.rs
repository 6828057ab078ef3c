//! How likely each room is to hold each hazard, by counting the caves that fit what is known.

use super::cave::{ROOMS, Room, Rooms};
use super::knowledge::Knowledge;

/// Which hazards have left the rooms that they were dealt. Those that have not are in different
/// rooms from the pits and from each other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moved {
    pub wumpus: bool,
    pub bats: bool,
}

/// For each room, how many of the caves have something there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts([u32; ROOMS]);

/// A count of every way to place the hazards that fits. Each way counts the same.
#[derive(Debug, Default)]
pub struct Odds {
    pub caves: u32,
    pub wumpus: Counts,
    pub pits: Counts,
    pub bats: Counts,
    /// A pit, or the Wumpus in an even room.
    pub death: Counts,
    pub any_hazard: Counts,
}

impl Counts {
    pub fn of(&self, room: Room) -> u32 {
        self.0[room.index()]
    }

    /// The rooms whose count is above 0.
    pub fn rooms(&self) -> Rooms {
        Rooms::ALL.iter().filter(|room| self.of(*room) > 0).collect()
    }

    fn add(&mut self, rooms: Rooms, caves: u32) {
        for room in rooms.iter() {
            self.0[room.index()] += caves;
        }
    }
}

impl Odds {
    /// This visits up to a quarter of a million caves, so it is for replays, and not for play.
    pub fn count(knowledge: &Knowledge, moved: Moved) -> Self {
        let bat_pairs: Vec<[Room; 2]> = knowledge.bats.places.iter().collect();
        let mut odds = Self::default();
        for pits in knowledge.pits.places.iter().map(Rooms::from) {
            for wumpus in knowledge.wumpus.places.iter() {
                if !moved.wumpus && pits.contains(wumpus) {
                    continue;
                }
                let closed_to_bats = match moved {
                    Moved { bats: true, .. } => Rooms::NONE,
                    Moved { bats: false, wumpus: true } => pits,
                    Moved { bats: false, wumpus: false } => pits | wumpus.into(),
                };
                let is_open =
                    |pair: &&[Room; 2]| pair.iter().all(|room| !closed_to_bats.contains(*room));
                odds.add(pits, wumpus, bat_pairs.iter().filter(is_open));
            }
        }
        odds
    }

    /// Counts one cave for each pair of rooms that the bats could be in.
    fn add<'a>(
        &mut self,
        pits: Rooms,
        wumpus: Room,
        bat_pairs: impl Iterator<Item = &'a [Room; 2]>,
    ) {
        let others = pits | wumpus.into();
        let mut caves = 0;
        for &[first, second] in bat_pairs {
            caves += 1;
            let distinct: &[Room] = if first == second { &[first] } else { &[first, second] };
            for room in distinct {
                self.bats.0[room.index()] += 1;
                self.any_hazard.0[room.index()] += u32::from(!others.contains(*room));
            }
        }
        self.caves += caves;
        self.pits.add(pits, caves);
        self.wumpus.add(wumpus.into(), caves);
        self.death.add(if wumpus.is_even() { others } else { pits }, caves);
        self.any_hazard.add(others, caves);
    }
}
