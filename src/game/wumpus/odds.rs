//! Every cave that fits what the player has seen, and how likely each is.
//!
//! A hazard is followed from the rooms that it was dealt to those that it is in now. The three
//! kinds move without regard to each other, so each has a list of its own. Only the deal ties them
//! together, by giving each hazard a room to itself.
//!
//! Stored verdicts depend on which caves fit, though not on how likely they are.

use std::collections::BTreeMap;

use super::board::{Board, new_roosts};
use super::cave::{ROOMS, Room, Rooms};
use super::knowledge::PossibleRooms;
use super::notebook::{Cause, Notebook, Upheaval};
use crate::game::Outcome;

/// More than the error of adding up fractions, and less than any chance that matters.
const ROUNDING_ERROR: f64 = 1e-10;

/// One way for one kind of hazard to have come to where it is.
#[derive(Clone, Copy)]
struct Trail {
    /// None, if the player has set the board since.
    dealt: Rooms,
    now: Rooms,
    /// How likely it is, beside the other trails of its kind.
    weight: f64,
}

/// A cave is one trail from each list, no two of which were dealt the same room.
pub struct Caves {
    pits: Vec<Trail>,
    wumpus: Vec<Trail>,
    bats: Vec<Trail>,
}

impl Caves {
    pub fn fitting(notebook: &Notebook) -> Self {
        let is_move = |it: &&Upheaval| !matches!(it.cause, Cause::Deal | Cause::BoardSet);
        let mut moves: Vec<&Upheaval> = notebook.upheavals().take_while(is_move).collect();
        moves.reverse();
        let pits = notebook.page.knowledge.pits.places.iter().map(Rooms::from);
        let mut caves = Self {
            pits: pits.map(|rooms| Trail { dealt: rooms, now: rooms, weight: 1.0 }).collect(),
            wumpus: wumpus_trails(notebook, &moves),
            bats: bat_trails(notebook, &moves),
        };
        // A board that the player has set may have hazards that share a room.
        if notebook.upheavals().nth(moves.len()).is_some_and(|it| it.cause == Cause::BoardSet) {
            let trails = [&mut caves.pits, &mut caves.wumpus, &mut caves.bats];
            trails.into_iter().flatten().for_each(|trail| trail.dealt = Rooms::NONE);
        }
        caves
    }

    /// The rooms that hold each hazard in some cave. One cave settles that, so play can afford it.
    pub fn possible(&self) -> PossibleRooms {
        let rooms = |trails: &[Trail], seconds: &[Trail], thirds: &[Trail]| {
            let is_in_a_cave = |first: &&Trail| {
                apart_from(first.dealt, seconds)
                    .any(|second| apart_from(first.dealt | second.dealt, thirds).next().is_some())
            };
            trails.iter().filter(is_in_a_cave).fold(Rooms::NONE, |rooms, trail| rooms | trail.now)
        };
        PossibleRooms {
            wumpus: rooms(&self.wumpus, &self.pits, &self.bats),
            pits: rooms(&self.pits, &self.wumpus, &self.bats),
            bats: rooms(&self.bats, &self.wumpus, &self.pits),
        }
    }

    /// This visits hundreds of thousands of caves, so it is for replays, and not for play.
    pub fn odds(&self) -> Odds {
        let mut odds = Odds::default();
        for pits in &self.pits {
            for wumpus in apart_from(pits.dealt, &self.wumpus) {
                let others = pits.now | wumpus.now;
                let mut weight = 0.0;
                for bats in apart_from(pits.dealt | wumpus.dealt, &self.bats) {
                    weight += bats.weight;
                    odds.bats.add(bats.now, bats.weight);
                    odds.any_hazard.add(bats.now & !others, bats.weight);
                }
                let is_deadly = wumpus.now.iter().all(Room::is_even);
                odds.total += weight;
                odds.pits.add(pits.now, weight);
                odds.wumpus.add(wumpus.now, weight);
                odds.death.add(if is_deadly { others } else { pits.now }, weight);
                odds.any_hazard.add(others, weight);
            }
        }
        odds
    }
}

fn apart_from(dealt: Rooms, trails: &[Trail]) -> impl Iterator<Item = &Trail> {
    trails.iter().filter(move |trail| !trail.dealt.meets(dealt))
}

/// His moves take no chance. But several rooms can have the same lowest neighbour, so once he has
/// moved, some of his places have more trails than others.
fn wumpus_trails(notebook: &Notebook, moves: &[&Upheaval]) -> Vec<Trail> {
    let follow = |dealt: Room| {
        let mut his_moves = moves.iter().filter(|it| it.cause == Cause::WumpusMoved);
        let now = his_moves.try_fold(dealt, |room, it| {
            it.before.knowledge.wumpus.places.contains(room).then(|| room.lowest_neighbour())
        })?;
        let fits = notebook.page.knowledge.wumpus.places.contains(now);
        fits.then_some(Trail { dealt: dealt.into(), now: now.into(), weight: 1.0 })
    };
    Rooms::ALL.iter().filter_map(follow).collect()
}

/// At each flight one colony stays, and the one that flew settles in any free room, each with the
/// same chance. Trails that were dealt the same rooms and meet again are added together.
fn bat_trails(notebook: &Notebook, moves: &[&Upheaval]) -> Vec<Trail> {
    let flights: Vec<_> = (moves.iter())
        .filter_map(|it| match it.cause {
            Cause::Flight { from, to } => Some((from, to, &it.before)),
            Cause::Deal | Cause::BoardSet | Cause::WumpusMoved => None,
        })
        .collect();
    // Each flight ends one page of the notebook, and starts the next.
    let page = |index: usize| flights.get(index).map_or(&notebook.page, |(.., before)| before);
    let dealt = |pair: [Room; 2]| {
        let weight = page(0).bat_weight(pair);
        (weight > 0.0).then(|| Trail { dealt: pair.into(), now: pair.into(), weight })
    };
    let mut trails: Vec<Trail> = page(0).knowledge.bats.places.iter().filter_map(dealt).collect();
    for (index, &(from, to, _)) in flights.iter().enumerate() {
        let mut next = BTreeMap::<(Rooms, Rooms), f64>::new();
        for trail in trails.iter().filter(|trail| trail.now.contains(from)) {
            let stayed = trail.now.iter().find(|room| *room != from).unwrap_or(from);
            let roosts = new_roosts([from, stayed], to);
            for pair in roosts.iter().map(|flew| [stayed, flew]) {
                let fit = page(index + 1).bat_weight(pair);
                if fit > 0.0 {
                    *next.entry((trail.dealt, pair.into())).or_default() +=
                        trail.weight * fit / roosts.count() as f64;
                }
            }
        }
        // Or many flights would leave weights too small for an `f64`.
        let total: f64 = next.values().sum();
        let trail = |((dealt, now), weight): (_, f64)| Trail { dealt, now, weight: weight / total };
        trails = next.into_iter().map(trail).collect();
    }
    trails
}

/// For each room, the weight of the caves that have something there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weights([f64; ROOMS]);

/// A weight's share of `total` is a chance.
#[derive(Debug, Default)]
pub struct Odds {
    pub total: f64,
    pub wumpus: Weights,
    pub pits: Weights,
    pub bats: Weights,
    /// A pit, or the Wumpus in an even room.
    pub death: Weights,
    pub any_hazard: Weights,
}

impl Weights {
    pub fn of(&self, room: Room) -> f64 {
        self.0[room.index()]
    }

    /// The rooms whose weight is above 0.
    pub fn rooms(&self) -> Rooms {
        Rooms::ALL.iter().filter(|room| self.of(*room) > 0.0).collect()
    }

    fn add(&mut self, rooms: Rooms, weight: f64) {
        rooms.iter().for_each(|room| self.0[room.index()] += weight);
    }
}

impl Odds {
    /// A weight as a whole percentage. Only a certainty is 100, and only an impossibility 0.
    pub fn percent(&self, weight: f64) -> u32 {
        match weight / self.total + ROUNDING_ERROR {
            _ if weight == 0.0 => 0,
            1.0.. => 100,
            chance => ((100.0 * chance).round() as u32).clamp(1, 99),
        }
    }

    /// The weight of the caves in which this shot by the player of `board` has this ending.
    pub fn shot_ends_as(&self, outcome: Outcome, board: &Board, aim: &[Room]) -> f64 {
        let ends_so = |&wumpus: &Room| {
            Board { wumpus, ..*board }.shoot(aim, &mut Vec::new()) == Some(outcome)
        };
        self.wumpus.rooms().iter().filter(ends_so).map(|room| self.wumpus.of(room)).sum()
    }
}
