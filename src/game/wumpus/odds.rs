//! How likely each room is to hold each hazard, by counting the caves that fit what is known.

use super::board::Board;
use super::cave::{ROOMS, Room, Rooms};
use super::notebook::{Notebook, WumpusTrail};
use crate::game::Outcome;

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
    pub fn count(notebook: &Notebook) -> Self {
        let knowledge = notebook.knowledge();
        let bat_pairs: Vec<[Room; 2]> = knowledge.bats.places.iter().collect();
        let trails = notebook.wumpus_trails();
        let are_bats_as_dealt = notebook.are_bats_as_dealt();
        let mut odds = Self::default();
        for pits in knowledge.pits.places.iter().map(Rooms::from) {
            for &WumpusTrail { dealt, now } in &trails {
                // The deal gives each hazard a room of its own.
                if dealt.meets(pits) {
                    continue;
                }
                let closed_to_bats = if are_bats_as_dealt { pits | dealt } else { Rooms::NONE };
                let is_open = |pair: &&[Room; 2]| !closed_to_bats.meets(Rooms::from(**pair));
                odds.add(pits, now, bat_pairs.iter().filter(is_open));
            }
        }
        odds
    }

    /// A count as a whole percentage. Only a certainty is 100, and only an impossibility 0.
    pub fn percent(&self, count: u32) -> u32 {
        let rounded = (100.0 * f64::from(count) / f64::from(self.caves)).round() as u32;
        if 0 < count && count < self.caves { rounded.clamp(1, 99) } else { rounded }
    }

    /// In how many caves this shot by the player of `board` has this ending.
    pub fn shot_ends_as(&self, outcome: Outcome, board: &Board, aim: &[Room]) -> u32 {
        let ends_so = |&wumpus: &Room| {
            Board { wumpus, ..*board }.shoot(aim, &mut Vec::new()) == Some(outcome)
        };
        self.wumpus.rooms().iter().filter(ends_so).map(|room| self.wumpus.of(room)).sum()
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
