//! Keeps the player's knowledge true while hazards move and undo moves them back.
//!
//! The notebook reads only the events and senses that the player is shown, never the board, so it
//! cannot know more than they could.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::board::{Board, Senses};
use super::cave::{Room, Rooms};
use super::knowledge::{Knowledge, Pairs, Suspects};
use super::wording::Event;
use crate::game::history::History;

#[derive(Clone)]
pub struct Notebook {
    /// Shared with copies of the session until something is learnt.
    pages: Arc<Pages>,
    /// Rooms walked into since a hazard last moved. Going back to one is safe and teaches nothing,
    /// so it needs no deduction at all.
    familiar: Rooms,
    /// The node of the game's history in which a hazard last moved.
    settled_since: u32,
    pub visits: Visits,
}

#[derive(Clone)]
struct Pages {
    knowledge: Knowledge,
    upheavals: History<Upheaval>,
}

/// A change to the hazards' places, with what was known just before it.
#[derive(Clone)]
struct Upheaval {
    /// The node of the game's history that it belongs to.
    depth: u32,
    cause: Cause,
}

/// One way in which the Wumpus could have come to be in a room.
#[derive(Clone, Copy)]
pub struct WumpusTrail {
    /// The room that he was dealt, or none if the player has set the board.
    pub dealt: Rooms,
    pub now: Room,
}

#[derive(Clone)]
enum Cause {
    Deal,
    WumpusMoved(Suspects<Rooms>),
    BatsLeft(Room, Suspects<Pairs>),
    BoardSet(Box<Knowledge>),
}

impl Notebook {
    pub fn open(room: Room, senses: Senses) -> Self {
        let upheavals = History::new(Upheaval { depth: 0, cause: Cause::Deal });
        let pages = Arc::new(Pages { knowledge: Knowledge::dealt(room), upheavals });
        let mut notebook =
            Self { pages, familiar: room.into(), settled_since: 0, visits: Visits::default() };
        notebook.revise(room, senses, |_| {});
        notebook
    }

    pub fn knowledge(&self) -> &Knowledge {
        &self.pages.knowledge
    }

    pub fn are_bats_as_dealt(&self) -> bool {
        let moves_bats =
            |it: &Upheaval| matches!(it.cause, Cause::BatsLeft(..) | Cause::BoardSet(_));
        !self.pages.upheavals.iter().any(moves_bats)
    }

    /// Every trail that fits what is known. Several rooms can have the same lowest neighbour, so
    /// once he has moved, some of his places have more trails than others, and are more likely.
    pub fn wumpus_trails(&self) -> Vec<WumpusTrail> {
        let places = self.knowledge().wumpus.places;
        let mut places_before_moves = Vec::new();
        for upheaval in self.pages.upheavals.iter() {
            match upheaval.cause {
                Cause::WumpusMoved(before) => places_before_moves.push(before.places),
                Cause::BoardSet(_) => {
                    return places
                        .iter()
                        .map(|now| WumpusTrail { dealt: Rooms::NONE, now })
                        .collect();
                }
                Cause::Deal | Cause::BatsLeft(..) => {}
            }
        }
        let follow = |dealt: Room| {
            let now = places_before_moves.iter().rev().try_fold(dealt, |room, possible| {
                possible.contains(room).then(|| room.lowest_neighbour())
            })?;
            places.contains(now).then_some(WumpusTrail { dealt: dealt.into(), now })
        };
        Rooms::ALL.iter().filter_map(follow).collect()
    }

    pub fn is_familiar(&self, room: Room) -> bool {
        self.familiar.contains(room)
    }

    /// Makes a change after which the player stands in `room`.
    fn revise(&mut self, room: Room, senses: Senses, change: impl FnOnce(&mut Pages)) {
        let pages = Arc::make_mut(&mut self.pages);
        let upheavals_before = pages.upheavals.depth();
        change(pages);
        pages.knowledge.survived(room);
        pages.knowledge.sensed(room, senses);
        if pages.upheavals.depth() != upheavals_before {
            self.familiar = Rooms::NONE;
            self.settled_since = pages.upheavals.current().depth;
        }
        // A flight can end among the other bats.
        self.familiar.set(room, pages.knowledge.safe_rooms().contains(room));
        self.visits.note(room, senses);
    }

    /// Takes in a turn that left the player alive in `room`, at node `depth` of the history.
    pub fn note_turn(&mut self, depth: u32, events: &[Event], room: Room, senses: Senses) {
        if !(self.is_familiar(room) && matches!(events, [Event::Moved { .. }])) {
            self.revise(room, senses, |pages| pages.read_turn(depth, events));
        }
        self.visits.note(room, senses);
    }

    /// The player was shown the whole board.
    pub fn note_board_shown(&mut self, board: &Board) {
        self.revise(board.player, board.senses(), |pages| {
            pages.knowledge = Knowledge::exact(board)
        });
    }

    /// The player replaced node `depth`. The nodes before it keep the old board.
    pub fn note_board_set(&mut self, depth: u32, board: &Board) {
        self.familiar = Rooms::NONE;
        self.visits = Visits::default();
        self.revise(board.player, board.senses(), |pages| {
            let last = pages.upheavals.current();
            if !(last.depth == depth && matches!(last.cause, Cause::BoardSet(_))) {
                pages.note_upheaval(depth, Cause::BoardSet(Box::new(pages.knowledge)));
            }
            pages.knowledge = Knowledge::exact(board);
        });
    }

    /// Goes back to node `depth`, keeping whatever the undone turn revealed about that node.
    pub fn note_undo(&mut self, depth: u32, room: Room, senses: Senses) {
        if depth >= self.settled_since {
            // There is nothing to deduce, but the room may last have been sensed in a turn that
            // has been undone.
            self.visits.note(room, senses);
            return;
        }
        if self
            .pages
            .upheavals
            .iter()
            .take_while(|it| it.depth > depth)
            .any(|it| matches!(it.cause, Cause::BoardSet(_)))
        {
            self.visits = Visits::default();
        }
        self.revise(room, senses, |pages| {
            while pages.upheavals.current().depth > depth {
                pages.take_back_upheaval();
            }
        });
    }
}

impl Pages {
    fn note_upheaval(&mut self, depth: u32, cause: Cause) {
        self.upheavals.push(Upheaval { depth, cause });
    }

    fn read_turn(&mut self, depth: u32, events: &[Event]) {
        let was_flown = events.iter().any(|event| matches!(event, Event::Flown { .. }));
        for event in events {
            match *event {
                Event::Moved { room } if !was_flown => {
                    self.knowledge.bats.places.narrow(room.into(), false)
                }
                Event::ArrowFlew { room, .. } => self.knowledge.wumpus.places.set(room, false),
                Event::WumpusSlipped { from } => {
                    self.knowledge.wumpus.places = from.into();
                    self.wumpus_moved(depth);
                }
                Event::Missed => self.wumpus_moved(depth),
                Event::Flown { from, to } => {
                    self.knowledge.survived(from);
                    let before = self.knowledge.bats;
                    self.note_upheaval(depth, Cause::BatsLeft(from, before));
                    self.knowledge.bats = Suspects::new(before.places.after_flight(from, to));
                }
                _ => {}
            }
        }
    }

    fn wumpus_moved(&mut self, depth: u32) {
        let before = self.knowledge.wumpus;
        self.note_upheaval(depth, Cause::WumpusMoved(before));
        self.knowledge.wumpus =
            Suspects::new(before.places.iter().map(Room::lowest_neighbour).collect());
    }

    fn take_back_upheaval(&mut self) {
        let after = self.knowledge;
        match self.upheavals.current().cause {
            Cause::Deal => {}
            Cause::BoardSet(ref before) => self.knowledge = **before,
            Cause::WumpusMoved(before) => {
                let fits = |room: &Room| after.wumpus.places.contains(room.lowest_neighbour());
                let places = before.places.iter().filter(fits).collect();
                self.knowledge.wumpus = Suspects { places, ..before };
            }
            Cause::BatsLeft(from, before) => {
                let places = before.places.before_flight(from, &after.bats.places);
                self.knowledge.bats = Suspects { places, ..before };
            }
        }
        self.upheavals.pop();
    }
}

/// The rooms that the player has stood in. A hazard may have moved since it was sensed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(as = "Vec<Visit>"))]
pub struct Visits {
    rooms: Rooms,
    stench: Rooms,
    draft: Rooms,
    bats: Rooms,
}

/// A room, with what was last sensed in it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Visit {
    room: Room,
    #[serde(flatten)]
    senses: Senses,
}

impl Visits {
    pub fn with_stench(&self) -> Rooms {
        self.stench
    }

    pub fn note(&mut self, room: Room, senses: Senses) {
        self.rooms.set(room, true);
        self.stench.set(room, senses.stench);
        self.draft.set(room, senses.draft);
        self.bats.set(room, senses.bats);
    }
}

impl Serialize for Visits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rooms.iter().map(|room| {
            let [stench, draft, bats] =
                [self.stench, self.draft, self.bats].map(|it| it.contains(room));
            Visit { room, senses: Senses { stench, draft, bats } }
        }))
    }
}
