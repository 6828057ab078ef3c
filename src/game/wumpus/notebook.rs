//! Keeps the player's knowledge true while hazards move and undo moves them back.
//!
//! The notebook reads only the events and senses that the player is shown, never the board, so it
//! cannot know more than they could.

use super::Event;
use super::board::{Board, Senses};
use super::cave::{Room, Rooms};
use super::knowledge::{Knowledge, Pairs, Suspects};
use crate::game::history::History;

#[derive(Clone)]
pub struct Notebook {
    knowledge: Knowledge,
    upheavals: History<Upheaval>,
}

/// A change to the hazards' places, with what was known just before it.
#[derive(Clone, Copy)]
struct Upheaval {
    /// The node of the game's history that it belongs to.
    depth: u32,
    change: Change,
}

#[derive(Clone, Copy)]
enum Change {
    Deal,
    WumpusMoved(Suspects<Rooms>),
    BatsLeft(Room, Suspects<Pairs>),
    BoardSet(Knowledge),
}

impl Notebook {
    pub fn open(room: Room, senses: Senses) -> Self {
        let mut knowledge = Knowledge::dealt(room);
        knowledge.sensed(room, senses);
        Self { knowledge, upheavals: History::new(Upheaval { depth: 0, change: Change::Deal }) }
    }

    pub fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    /// Takes in a turn that left the player alive in `room`, at node `depth` of the history.
    pub fn note_turn(&mut self, depth: u32, events: &[Event], room: Room, senses: Senses) {
        let was_flown = events.iter().any(|event| matches!(event, Event::Flown { .. }));
        for event in events {
            let wumpus = &mut self.knowledge.wumpus.places;
            match *event {
                Event::Moved { room } if !was_flown => {
                    self.knowledge.bats.places.narrow(room.into(), false);
                }
                Event::ArrowFlew { room, .. } => *wumpus = *wumpus & !Rooms::from(room),
                Event::WumpusSlipped { from } => {
                    *wumpus = from.into();
                    self.wumpus_moved(depth);
                }
                Event::Missed => self.wumpus_moved(depth),
                Event::Flown { from, to } => {
                    self.knowledge.survived(from);
                    let before = self.knowledge.bats;
                    self.upheavals.push(Upheaval { depth, change: Change::BatsLeft(from, before) });
                    self.knowledge.bats = Suspects::new(before.places.after_flight(from, to));
                }
                _ => {}
            }
        }
        self.knowledge.survived(room);
        self.knowledge.sensed(room, senses);
    }

    fn wumpus_moved(&mut self, depth: u32) {
        let before = self.knowledge.wumpus;
        self.upheavals.push(Upheaval { depth, change: Change::WumpusMoved(before) });
        let places = before.places.iter().map(Room::lowest_neighbour).collect();
        self.knowledge.wumpus = Suspects::new(places);
    }

    /// The player was shown the whole board.
    pub fn note_board_shown(&mut self, board: &Board) {
        self.knowledge = Knowledge { visits: self.knowledge.visits, ..Knowledge::exact(board) };
    }

    /// The player replaced node `depth`. The nodes before it keep the old board.
    pub fn note_board_set(&mut self, depth: u32, board: &Board) {
        let last = self.upheavals.current();
        if !(last.depth == depth && matches!(last.change, Change::BoardSet(_))) {
            self.upheavals.push(Upheaval { depth, change: Change::BoardSet(self.knowledge) });
        }
        self.knowledge = Knowledge::exact(board);
        self.knowledge.sensed(board.player, board.senses());
    }

    /// Goes back to node `depth`, keeping whatever the undone turn revealed about that node.
    pub fn note_undo(&mut self, depth: u32, room: Room, senses: Senses) {
        while self.upheavals.current().depth > depth {
            let after = self.knowledge;
            match self.upheavals.current().change {
                Change::Deal => {}
                Change::BoardSet(before) => self.knowledge = before,
                Change::WumpusMoved(before) => {
                    let fits = |room: &Room| after.wumpus.places.contains(room.lowest_neighbour());
                    let places = before.places.iter().filter(fits).collect();
                    self.knowledge.wumpus = Suspects { places, ..before };
                }
                Change::BatsLeft(from, before) => {
                    let places = before.places.before_flight(from, &after.bats.places);
                    self.knowledge.bats = Suspects { places, ..before };
                }
            }
            self.upheavals.pop();
        }
        self.knowledge.sensed(room, senses);
    }
}
