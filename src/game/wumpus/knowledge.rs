//! Where the hazards could be, given what the player has sensed.
//!
//! There are two pits and two colonies of bats, so one draft can be explained by one pit while the
//! other is anywhere. Listing the possible *pairs* captures that: once two drafts far apart account
//! for both pits, every room away from them is provably free.
//!
//! This is the *simple deduction*, which takes each kind of hazard by itself. Stored verdicts
//! depend on exactly how much it proves, so to prove more takes a new version of the rules.

use serde::Serialize;

use super::board::{Board, Senses, new_roosts};
use super::cave::{ROOMS, Room, Rooms};

/// A set of unordered pairs of rooms: for each room, the rooms that may be its partner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairs([Rooms; ROOMS]);

/// The places that a hazard could be in, and the evidence that a hint can cite.
#[derive(Clone, Copy, Debug)]
pub struct Suspects<Places> {
    pub places: Places,
    /// Rooms in which the player sensed nothing of this hazard since it last moved.
    pub calm: Rooms,
}

#[derive(Clone, Copy, Debug)]
pub struct Knowledge {
    pub pits: Suspects<Pairs>,
    pub bats: Suspects<Pairs>,
    pub wumpus: Suspects<Rooms>,
}

/// The rooms that could hold each hazard, going by all that the player has lived to see.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PossibleRooms {
    pub wumpus: Rooms,
    pub pits: Rooms,
    pub bats: Rooms,
}

impl Pairs {
    const NONE: Self = Self([Rooms::NONE; ROOMS]);

    fn any_two_rooms() -> Self {
        let mut pairs = Self::NONE;
        Rooms::ALL.iter().for_each(|room| pairs.0[room.index()] = !Rooms::from(room));
        pairs
    }

    fn only([first, second]: [Room; 2]) -> Self {
        let mut pairs = Self::NONE;
        pairs.add(first, second.into());
        pairs
    }

    /// Pairs `room` with each of `partners`.
    fn add(&mut self, room: Room, partners: Rooms) {
        self.0[room.index()] = self.partners(room) | partners;
        for partner in partners.iter() {
            self.0[partner.index()] = self.partners(partner) | room.into();
        }
    }

    pub fn partners(&self, room: Room) -> Rooms {
        self.0[room.index()]
    }

    /// Each pair, once.
    pub fn iter(&self) -> impl Iterator<Item = [Room; 2]> {
        Rooms::ALL.iter().flat_map(|first| {
            let later = self.partners(first).iter().filter(move |it| it.number() >= first.number());
            later.map(move |second| [first, second])
        })
    }

    /// The rooms that are part of some pair.
    pub fn rooms(&self) -> Rooms {
        self.0.iter().fold(Rooms::NONE, |rooms, partners| rooms | *partners)
    }

    /// Keeps the pairs that have a room in `area` if `present`, and the others if not.
    pub fn narrow(&mut self, area: Rooms, present: bool) {
        for (room, partners) in Rooms::ALL.iter().zip(&mut self.0) {
            *partners = match (area.contains(room), present) {
                (true, true) => *partners,
                (true, false) => Rooms::NONE,
                (false, true) => *partners & area,
                (false, false) => *partners & !area,
            };
        }
    }

    /// Whether some pairs have a room in `area` and some do not.
    fn is_undecided_about(&self, area: Rooms) -> bool {
        self.rooms().meets(area) && (!area).iter().any(|room| self.partners(room).meets(!area))
    }

    /// Where the bats could be once those in `from` have dropped the player in `to`.
    pub fn after_flight(&self, from: Room, to: Room) -> Self {
        let mut after = Self::NONE;
        for other_colony in self.partners(from).iter() {
            after.add(other_colony, new_roosts([from, other_colony], to));
        }
        after
    }

    /// These pairs from before a flight, without those that `after` has since ruled out.
    pub fn before_flight(&self, from: Room, after: &Self) -> Self {
        let mut before = Self::NONE;
        before.add(from, self.partners(from) & after.rooms());
        before
    }
}

impl<Places> Suspects<Places> {
    pub fn new(places: Places) -> Self {
        Self { places, calm: Rooms::NONE }
    }

    fn note_calm(&mut self, room: Room, sensed: bool) {
        if !sensed {
            self.calm = self.calm | room.into();
        }
    }
}

impl Knowledge {
    /// What a player knows who was dealt `room` and has sensed nothing yet.
    pub fn dealt(room: Room) -> Self {
        let mut pairs = Pairs::any_two_rooms();
        pairs.narrow(room.into(), false);
        let wumpus = Suspects::new(!Rooms::from(room));
        Self { pits: Suspects::new(pairs), bats: Suspects::new(pairs), wumpus }
    }

    pub fn exact(board: &Board) -> Self {
        Self {
            pits: Suspects::new(Pairs::only(board.pits)),
            bats: Suspects::new(Pairs::only(board.bats)),
            wumpus: Suspects::new(board.wumpus.into()),
        }
    }

    /// The player was in `room` and lived, so neither a pit nor the Wumpus is there now.
    pub fn survived(&mut self, room: Room) {
        self.pits.places.narrow(room.into(), false);
        self.wumpus.places.set(room, false);
    }

    pub fn sensed(&mut self, room: Room, senses: Senses) {
        let near = room.neighbours();
        self.pits.places.narrow(near, senses.draft);
        self.bats.places.narrow(near, senses.bats);
        self.wumpus.places = self.wumpus.places & if senses.stench { near } else { !near };
        self.pits.note_calm(room, senses.draft);
        self.bats.note_calm(room, senses.bats);
        self.wumpus.note_calm(room, senses.stench);
    }

    pub fn possible(&self) -> PossibleRooms {
        let Self { pits, bats, wumpus } = self;
        PossibleRooms {
            wumpus: wumpus.places,
            pits: pits.places.rooms(),
            bats: bats.places.rooms(),
        }
    }

    /// The rooms that are provably free of pit, bats and Wumpus.
    pub fn safe_rooms(&self) -> Rooms {
        !(self.pits.places.rooms() | self.bats.places.rooms() | self.wumpus.places)
    }

    /// Whether standing in `room` would tell the player anything new.
    pub fn would_learn_in(&self, room: Room) -> bool {
        let near = room.neighbours();
        let wumpus = self.wumpus.places;
        (wumpus.meets(near) && wumpus.meets(!near))
            || self.pits.places.is_undecided_about(near)
            || self.bats.places.is_undecided_about(near)
    }
}
