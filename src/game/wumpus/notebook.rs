//! Keeps the player's knowledge true while hazards move and undo moves them back.
//!
//! The notebook reads only the events and senses that the player is shown, never the board, so it
//! cannot know more than they could.

use serde::{Serialize, Serializer};

use super::board::{Board, Senses, new_roosts};
use super::cave::{ROOMS, Room, Rooms};
use super::knowledge::{Knowledge, Suspects};
use super::wording::Event;
use crate::game::history::History;

/// A weight that is above 0 stays so, however often a flight is made and undone.
const LEAST_WEIGHT: f64 = 1e-30;

#[derive(Clone)]
pub struct Notebook {
    pub page: Page,
    /// Those that led to the present board. An undo takes back the ones that it passes.
    upheavals: History<Upheaval>,
}

/// What is known of the hazards while they stay where they are.
#[derive(Clone, Copy)]
pub struct Page {
    pub knowledge: Knowledge,
    /// A pair of rooms for the bats is more or less likely by the product of their two weights.
    /// What was sensed after a flight that has been undone may fit one pair more often than another.
    bat_weights: [f64; ROOMS],
    pub visits: Visits,
}

/// A change to the hazards' places, with what was known just before it.
#[derive(Clone)]
pub struct Upheaval {
    /// The node of the game's history that it belongs to.
    depth: u32,
    pub cause: Cause,
    pub before: Page,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Deal,
    BoardSet,
    WumpusMoved,
    Flight { from: Room, to: Room },
}

impl Notebook {
    pub fn open(room: Room, senses: Senses) -> Self {
        let mut page = Page::new(Knowledge::dealt(room));
        page.stand_in(room, senses);
        let deal = Upheaval { depth: 0, cause: Cause::Deal, before: page };
        Self { page, upheavals: History::new(deal) }
    }

    /// Newest first.
    pub fn upheavals(&self) -> impl Iterator<Item = &Upheaval> {
        self.upheavals.iter()
    }

    /// Takes in a turn that left the player alive in `room`, at node `depth` of the history.
    pub fn note_turn(&mut self, depth: u32, events: &[Event], room: Room, senses: Senses) {
        let was_flown = events.iter().any(|event| matches!(event, Event::Flown { .. }));
        for (index, event) in events.iter().enumerate() {
            let knowledge = &mut self.page.knowledge;
            match *event {
                Event::Moved { room } if !was_flown => {
                    knowledge.bats.places.narrow(room.into(), false)
                }
                Event::ArrowFlew { room, .. } => knowledge.wumpus.places.set(room, false),
                Event::WumpusSlipped { from } => {
                    knowledge.wumpus.places = from.into();
                    self.note_upheaval(depth, Cause::WumpusMoved);
                    // Bats in his room would have flown the player on, even after a landing.
                    if !matches!(events.get(index + 1), Some(Event::Flown { .. })) {
                        self.page.bat_weights[from.index()] = 0.0;
                    }
                }
                Event::Missed => self.note_upheaval(depth, Cause::WumpusMoved),
                Event::Flown { from, to } => {
                    knowledge.survived(from);
                    self.note_upheaval(depth, Cause::Flight { from, to });
                }
                _ => {}
            }
        }
        self.page.stand_in(room, senses);
    }

    /// Takes in the turn that ended the game. All that matters then is which hazards have moved,
    /// so that its picture shows no old clue as current.
    pub fn note_last_turn(&mut self, depth: u32, events: &[Event]) {
        for event in events {
            match *event {
                Event::WumpusSlipped { .. } | Event::Missed => {
                    self.note_upheaval(depth, Cause::WumpusMoved);
                }
                Event::Flown { from, to } => self.note_upheaval(depth, Cause::Flight { from, to }),
                _ => {}
            }
        }
    }

    /// The player was shown the whole board.
    pub fn note_board_shown(&mut self, board: &Board) {
        self.page.knowledge = Knowledge::exact(board);
        self.page.stand_in(board.player, board.senses());
    }

    /// The player replaced node `depth`. The nodes before it keep the old board.
    pub fn note_board_set(&mut self, depth: u32, board: &Board) {
        let last = self.upheavals.current();
        if (last.depth, last.cause) != (depth, Cause::BoardSet) {
            self.note_upheaval(depth, Cause::BoardSet);
        }
        self.page = Page::new(Knowledge::exact(board));
        self.page.stand_in(board.player, board.senses());
    }

    /// Goes back to node `depth`, keeping whatever the undone turn revealed about that node.
    pub fn note_undo(&mut self, depth: u32, room: Room, senses: Senses) {
        while self.upheavals.current().depth > depth {
            self.page.take_back(self.upheavals.current());
            self.upheavals.pop();
        }
        self.page.stand_in(room, senses);
    }

    fn note_upheaval(&mut self, depth: u32, cause: Cause) {
        self.upheavals.push(Upheaval { depth, cause, before: self.page });
        let Page { knowledge, bat_weights, visits } = &mut self.page;
        match cause {
            Cause::Deal | Cause::BoardSet => {}
            Cause::WumpusMoved => {
                let places = knowledge.wumpus.places.iter().map(Room::lowest_neighbour);
                knowledge.wumpus = Suspects::new(places.collect());
                visits.stench.current = Rooms::NONE;
            }
            Cause::Flight { from, to } => {
                knowledge.bats = Suspects::new(knowledge.bats.places.after_flight(from, to));
                *bat_weights = [1.0; ROOMS];
                visits.bats.current = Rooms::NONE;
            }
        }
    }
}

impl Page {
    fn new(knowledge: Knowledge) -> Self {
        Self { knowledge, bat_weights: [1.0; ROOMS], visits: Visits::default() }
    }

    /// How well this page fits bats in these two rooms, beside other pairs. It is 0 if not at all.
    pub fn bat_weight(&self, [first, second]: [Room; 2]) -> f64 {
        if !self.knowledge.bats.places.partners(first).contains(second) {
            return 0.0;
        }
        self.bat_weights[first.index()] * self.bat_weights[second.index()]
    }

    fn stand_in(&mut self, room: Room, senses: Senses) {
        self.knowledge.survived(room);
        self.knowledge.sensed(room, senses);
        self.visits.note(room, senses);
    }

    /// Turns back to the page before an upheaval, and adds to it what has been learnt since.
    fn take_back(&mut self, Upheaval { cause, before, .. }: &Upheaval) {
        let after = *self;
        match *cause {
            Cause::Deal => {}
            Cause::BoardSet => *self = Self { visits: Visits::default(), ..*before },
            Cause::WumpusMoved => {
                let fits =
                    |room: &Room| after.knowledge.wumpus.places.contains(room.lowest_neighbour());
                let places = before.knowledge.wumpus.places.iter().filter(fits).collect();
                self.knowledge.wumpus = Suspects { places, ..before.knowledge.wumpus };
                self.visits.stench.take_back(before.visits.stench);
            }
            Cause::Flight { from, to } => {
                let bats = before.knowledge.bats;
                let places = bats.places.before_flight(from, &after.knowledge.bats.places);
                self.knowledge.bats = Suspects { places, ..bats };
                self.visits.bats.take_back(before.visits.bats);

                // One colony was in `from`. A room is as likely for the other as the share of the
                // flying colony's new rooms that, with it, fit what was sensed afterwards.
                let weigh = |other: Room| {
                    let roosts = new_roosts([from, other], to);
                    let fitting: f64 =
                        roosts.iter().map(|new| after.bat_weight([other, new])).sum();
                    before.bat_weight([from, other]) * fitting / roosts.count() as f64
                };
                let heaviest = Rooms::ALL.iter().map(weigh).fold(0.0, f64::max);
                self.bat_weights = [1.0; ROOMS];
                for other in places.partners(from).iter() {
                    let weight = weigh(other) / heaviest;
                    self.bat_weights[other.index()] =
                        if weight > 0.0 { weight.max(LEAST_WEIGHT) } else { 0.0 };
                }
            }
        }
    }
}

/// The rooms that the player has stood in. A hazard may have moved since it was sensed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(as = "Vec<Visit>"))]
pub struct Visits {
    rooms: Rooms,
    stench: Readings,
    draft: Readings,
    bats: Readings,
}

/// What the visited rooms last told of one hazard.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Readings {
    sensed: Rooms,
    /// The rooms whose reading is known to hold for the present board.
    current: Rooms,
}

/// A room, with what was last sensed in it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Visit {
    room: Room,
    #[serde(flatten)]
    senses: Senses,
    /// True for a hazard that has moved since, so that neither its sign nor the lack of it holds.
    outdated: Senses,
}

impl Visits {
    pub fn with_stench(&self) -> Rooms {
        self.stench.sensed
    }

    pub fn note(&mut self, room: Room, senses: Senses) {
        self.rooms.set(room, true);
        for (readings, is_sensed) in [
            (&mut self.stench, senses.stench),
            (&mut self.draft, senses.draft),
            (&mut self.bats, senses.bats),
        ] {
            readings.sensed.set(room, is_sensed);
            readings.current.set(room, true);
        }
    }
}

impl Readings {
    /// The hazard is back where it was, so its readings from then hold again, unless overwritten.
    fn take_back(&mut self, before: Self) {
        let is_kept = |room: &Room| before.sensed.contains(*room) == self.sensed.contains(*room);
        self.current = before.current.iter().filter(is_kept).collect();
    }
}

impl Serialize for Visits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let each = |read: &dyn Fn(Readings) -> bool| {
            let [stench, draft, bats] = [self.stench, self.draft, self.bats].map(read);
            Senses { stench, draft, bats }
        };
        serializer.collect_seq(self.rooms.iter().map(|room| Visit {
            room,
            senses: each(&|it| it.sensed.contains(room)),
            outdated: each(&|it| !it.current.contains(room)),
        }))
    }
}
