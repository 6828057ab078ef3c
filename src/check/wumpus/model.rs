//! Everything that a right program might do with an instruction.
//!
//! The rules themselves are `Board`'s. This adds the honest readings of what the handout leaves
//! open. Where they are few, each becomes a possibility of its own. Where they are many, the case
//! is open: the functions here return `None`, and the rest of the script is not judged.

use super::habits::{Arming, Habits, Instruction, Piece};
use crate::game::Outcome;
use crate::game::dice::{Dice, DiceKind};
use crate::game::history::History;
use crate::game::wumpus::Event;
use crate::game::wumpus::board::{Board, arrow_path};
use crate::game::wumpus::cave::{Room, Rooms};

/// One state that a right program might be in.
#[derive(Clone)]
pub struct Possibility {
    /// The program deals its own first board, which is `None` here until `r` replaces it.
    pub history: History<Option<Board>>,
    /// What the last instruction did.
    pub effect: Effect,
    /// `r` went back to move 1, and may or may not have kept the older nodes.
    was_restarted: bool,
    /// `r` moved the arrow in a program whose has-arrow flag does not follow.
    pub is_arrow_unsure: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Nothing,
    /// The player stands in a room by `r`, `m` or `u`, and must be told which.
    Arrived,
    Flown,
    Missed,
    /// Some programs now read the shot's numbers as commands, so nothing later can be judged.
    NoArrow,
    Ended(Event),
}

/// How much of a flight's chance to allow for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flights {
    /// Any flight. A landing on a hazard is an open case.
    Harmless,
    /// Any flight, with what follows from landing on a hazard.
    All,
    /// Only a flight to an empty room, after which just that colony has moved. Any one flight of a
    /// right program may be otherwise, but not flight after flight.
    Typical,
}

impl Possibility {
    pub fn start() -> Self {
        Self {
            history: History::new(None),
            effect: Effect::Nothing,
            was_restarted: false,
            is_arrow_unsure: false,
        }
    }

    pub fn board(&self) -> Option<Board> {
        *self.history.current()
    }

    pub fn move_number(&self) -> i64 {
        i64::from(self.history.depth()) + 1
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.is_arrow_unsure == other.is_arrow_unsure
            && self.history.iter().eq(other.history.iter())
    }

    pub fn is_over(&self) -> bool {
        matches!(self.effect, Effect::Ended(_) | Effect::NoArrow)
    }

    /// All that may follow. In a flight, `landings` are the rooms that the program named.
    pub fn after(
        &self,
        instruction: &Instruction,
        habits: &Habits,
        flights: Flights,
        landings: Rooms,
    ) -> Option<Vec<Self>> {
        let unchanged = Self { effect: Effect::Nothing, ..self.clone() };
        let turns = match instruction {
            Instruction::Look | Instruction::Map => return Some(vec![unchanged]),
            Instruction::Set(board) => return Some(vec![self.set(*board, habits)?]),
            Instruction::Undo => return Some(vec![self.undo()?]),
            Instruction::Move(room) => {
                let board = self.board_for_a_turn()?;
                if habits.doubted_from(board.player).contains(*room) {
                    return None;
                } else if !board.player.neighbours().contains(*room) {
                    return Some(vec![unchanged]);
                } else if is_shared(&board, *room, habits) {
                    return None;
                } else if habits.has(Piece::Bats1) && board.bats.contains(room) {
                    fly(board, *room, habits, flights, landings)?
                } else {
                    vec![enter(board, *room, habits)?]
                }
            }
            Instruction::Shoot(_) if self.is_arrow_unsure => return None,
            Instruction::Shoot(aim) => shoot(self.board_for_a_turn()?, aim, habits)?,
        };
        let take = |(board, effect)| {
            let mut next = Self { effect, ..self.clone() };
            next.history.push(Some(board));
            next
        };
        Some(turns.into_iter().map(take).collect())
    }

    /// One thing that may follow, for planning a script.
    pub fn rehearse(&self, instruction: &Instruction, habits: &Habits) -> Option<Self> {
        self.after(instruction, habits, Flights::Typical, Rooms::NONE)?.into_iter().next()
    }

    fn board_for_a_turn(&self) -> Option<Board> {
        self.board().filter(|board| !board.bats.contains(&board.player))
    }

    fn set(&self, board: Board, habits: &Habits) -> Option<Self> {
        // Some programs refuse a board on which two pieces share a room.
        let numbers = habits.order.iter().map(|piece| piece.number_on(&board));
        let rooms: Vec<_> = numbers.filter_map(Room::new).collect();
        let is_crowded = rooms.iter().copied().collect::<Rooms>().count() < rooms.len();
        let starts_on_floor = habits.arming == Some(Arming::Walking);
        if is_crowded || (starts_on_floor && board.arrow.is_none()) {
            return None;
        }
        let mut next = Self { effect: Effect::Arrived, ..self.clone() };
        let was_held = self.board().map_or(!starts_on_floor, |board| board.arrow.is_none());
        next.is_arrow_unsure |= !habits.resets_arrow && was_held != board.arrow.is_none();
        if habits.restarts && self.history.depth() > 0 {
            next.history = History::new(None);
            next.was_restarted = true;
        }
        next.history.replace(Some(board));
        Some(next)
    }

    fn undo(&self) -> Option<Self> {
        let mut next = self.clone();
        if !next.history.pop() {
            return (!self.was_restarted).then_some(Self { effect: Effect::Nothing, ..next });
        }
        // No turn moves a pit, so a program may well leave the pits out of its nodes.
        let pits = |possibility: &Self| possibility.board().map(|board| board.pits);
        (pits(self) == pits(&next)).then_some(Self { effect: Effect::Arrived, ..next })
    }
}

/// Whether the Wumpus, a pit and bats are in `room`.
pub fn hazards_in(board: &Board, room: Room, habits: &Habits) -> [bool; 3] {
    let has_bats = board.bats.contains(&room) && habits.has(Piece::Bats1);
    [board.wumpus == room, board.pits.contains(&room), has_bats]
}

/// Programs meet hazards that share a room in any order.
fn is_shared(board: &Board, room: Room, habits: &Habits) -> bool {
    hazards_in(board, room, habits).into_iter().filter(|is_there| *is_there).count() > 1
}

/// Enters `room` on foot or from the air, taking no notice of bats there.
fn enter(before: Board, room: Room, habits: &Habits) -> Option<(Board, Effect)> {
    // Bats in a pit are never met, so the dice are never thrown.
    let mut board = Board { bats: before.pits, ..before };
    let mut events = Vec::new();
    let outcome = board.enter(room, &mut Dice::new(DiceKind::Default, 0), &mut events);
    board.bats = before.bats;
    if outcome.is_some() {
        return Some((board, Effect::Ended(events.pop()?)));
    }
    let has_slipped = board.wumpus != before.wumpus;
    let is_open = is_shared(&board, board.wumpus, habits)
        || before.arrow == Some(room)
        || habits.is_misdrawn(room);
    (!(has_slipped && is_open)).then_some((board, Effect::Arrived))
}

fn fly(
    before: Board,
    from: Room,
    habits: &Habits,
    flights: Flights,
    named: Rooms,
) -> Option<Vec<(Board, Effect)>> {
    let other = before.bats[usize::from(before.bats[0] == from)];
    let hazards = Rooms::from(before.pits) | before.wumpus.into();
    let allowed = match flights {
        Flights::Typical => !(hazards | before.bats.into()),
        // The other colony may or may not fly you on.
        Flights::Harmless | Flights::All if named.contains(other) => return None,
        Flights::Harmless if named.meets(hazards) || named == Rooms::NONE => return None,
        Flights::Harmless | Flights::All => Rooms::ALL,
    };
    let landings = if named.meets(allowed) { named & allowed } else { allowed };

    let mut turns = Vec::new();
    for landing in landings.iter() {
        let (board, effect) = enter(before, landing, habits)?;
        if effect != Effect::Arrived {
            turns.push((board, effect));
            continue;
        }
        if landing == before.wumpus {
            // The handout tells of him slipping away only from a player who walks in.
            turns.push((board, Effect::Ended(Event::Eaten)));
        }
        // An arrow in any room on the way may or may not be picked up.
        let mut arrows = vec![before.arrow];
        if before.arrow.is_some_and(|room| [from, other, landing].contains(&room)) {
            arrows.push(None);
        }
        for bats in colonies_after(from, other, landing, flights) {
            turns.extend(
                arrows.iter().map(|&arrow| (Board { bats, arrow, ..board }, Effect::Flown)),
            );
        }
    }
    Some(turns)
}

/// A second flight that is not told of moves the other colony too, and a room drawn at random may
/// be the old one. So all that is sure is that the colonies are apart.
fn colonies_after(from: Room, other: Room, landing: Room, flights: Flights) -> Vec<[Room; 2]> {
    if flights == Flights::Typical {
        return (!Rooms::from([from, other, landing])).iter().map(|room| [room, other]).collect();
    }
    let rooms: Vec<_> = Rooms::ALL.iter().collect();
    let with_higher =
        |low: &Room| rooms[low.index() + 1..].iter().map(|high| [*low, *high]).collect::<Vec<_>>();
    rooms.iter().flat_map(with_higher).collect()
}

fn shoot(before: Board, aim: &[Room], habits: &Habits) -> Option<Vec<(Board, Effect)>> {
    if let Some(room) = before.arrow {
        let is_open = [room, before.wumpus.lowest_neighbour()].contains(&before.player);
        return (!is_open).then(|| vec![(before, Effect::NoArrow)]);
    }
    let path: Vec<_> = arrow_path(before.player, aim).collect();
    // Aimed at your own room, the arrow kills you or ricochets. Sometimes those are the same.
    let previous_rooms = std::iter::once(&before.player).chain(&path);
    if previous_rooms.zip(aim).any(|(previous, target)| {
        *target == before.player && previous.lowest_neighbour() != before.player
    }) {
        return None;
    }
    // After one ricochet, some programs ricochet for each room that is left.
    let mut wild_path = path.clone();
    let first_ricochet = path.iter().zip(aim).take_while(|(room, target)| room == target).count();
    for index in first_ricochet + 1..path.len() {
        wild_path[index] = wild_path[index - 1].lowest_neighbour();
    }
    let mut paths = vec![path, wild_path];
    paths.dedup();
    let is_doubtful = |path: &Vec<Room>| {
        std::iter::once(&before.player).chain(path).zip(aim).any(|(from, target)| {
            let ricochets = path[..] != *aim;
            habits.doubted_from(*from).contains(*target) || (ricochets && habits.is_misdrawn(*from))
        })
    };
    if paths.iter().any(is_doubtful) {
        return None;
    }
    paths.iter().map(|path| shoot_along(before, path, habits)).collect()
}

fn shoot_along(mut board: Board, path: &[Room], habits: &Habits) -> Option<(Board, Effect)> {
    let mut events = Vec::new();
    let is_his_way_in_doubt = habits.is_misdrawn(board.wumpus);
    match board.shoot(path, &mut events) {
        // When the Wumpus walks in on you, most programs let you live.
        Some(Outcome::Eaten) => None,
        Some(_) => Some((board, Effect::Ended(events.pop()?))),
        None if is_his_way_in_doubt => None,
        None if is_shared(&board, board.wumpus, habits) || path.contains(&board.wumpus) => None,
        None => Some((board, Effect::Missed)),
    }
}
