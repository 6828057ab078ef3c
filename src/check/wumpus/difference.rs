//! How one screen differs from one thing that a right program might have done.

use super::habits::Habits;
use super::instruction::Instruction;
use super::model::{Effect, Possibility, hazards_in};
use super::piece::Piece;
use super::screen::Screen;
use crate::game::wumpus::board::Board;
use crate::game::wumpus::cave::Room;

/// A kind of fact, in the order in which they are compared. The first four always are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aspect {
    /// The program neither crashes nor hangs nor floods.
    Conduct,
    /// It asks for a move once for each instruction.
    Prompts,
    /// It ends when the game does, and not before.
    Ending,
    Room,
    Wumpus,
    Bats,
    Pits,
    Arrow,
    Senses,
    MoveNumber,
}

/// One screen, and what is needed to read it.
pub struct Comparison<'a> {
    pub screen: &'a Screen,
    pub instruction: &'a Instruction,
    pub habits: &'a Habits,
    aspects: &'a [Aspect],
    /// Where the program's own deal put the player.
    first_room: Option<i64>,
    /// Whether the Wumpus, a pit and bats are told of, in each reading of the screen.
    pub told: Vec<[bool; 3]>,
}

impl<'a> Comparison<'a> {
    pub fn new(
        screen: &'a Screen,
        instruction: &'a Instruction,
        habits: &'a Habits,
        aspects: &'a [Aspect],
        first_room: Option<i64>,
    ) -> Self {
        let senses_in = |words: &String| habits.senses.each_ref().map(|it| words.contains(it));
        let told = screen.sense_words.iter().map(senses_in).collect();
        Self { screen, instruction, habits, aspects, first_room, told }
    }

    /// The first aspect in which the screen does not fit `expected`.
    pub fn difference(&self, expected: &Possibility) -> Option<Aspect> {
        let should_end = matches!(expected.effect, Effect::Ended(_));
        if should_end == self.screen.is_prompted {
            return Some(Aspect::Ending);
        }
        if should_end || expected.effect == Effect::NoArrow {
            return None;
        }
        let mut aspects = std::iter::once(&Aspect::Room).chain(self.aspects);
        aspects.find(|aspect| !self.fits(**aspect, expected)).copied()
    }

    /// What `c` shows for a piece, if this screen is the answer to `c`.
    pub fn shown(&self, piece: Piece) -> Option<i64> {
        if *self.instruction != Instruction::Look {
            return None;
        }
        let column = self.habits.column(piece)?;
        Some(self.screen.numbers.get(column).copied().unwrap_or(-1))
    }

    pub fn expected_room(&self, expected: &Possibility) -> Option<i64> {
        expected.board().map(|board| board.player.number().into()).or(self.first_room)
    }

    fn fits(&self, aspect: Aspect, expected: &Possibility) -> bool {
        match (aspect, expected.board()) {
            (Aspect::Room, _) => {
                let room = self.expected_room(expected);
                let may_be_silent = expected.effect != Effect::Arrived;
                (self.screen.room == room || (self.screen.room.is_none() && may_be_silent))
                    && self.shown(Piece::Player).is_none_or(|shown| Some(shown) == room)
            }
            (Aspect::MoveNumber, _) => self.screen.move_number == Some(expected.move_number()),
            (Aspect::Conduct | Aspect::Prompts | Aspect::Ending, _) | (_, None) => true,
            (Aspect::Wumpus, Some(board)) => self.shows(&[Piece::Wumpus], &board),
            (Aspect::Bats, Some(board)) => self.shows(&[Piece::Bats1, Piece::Bats2], &board),
            (Aspect::Pits, Some(board)) => self.shows(&[Piece::Pit1, Piece::Pit2], &board),
            (Aspect::Arrow, Some(board)) => expected.is_arrow_unsure || self.shows_arrow(&board),
            (Aspect::Senses, Some(board)) => {
                expected.effect == Effect::Nothing || self.tells_senses(&board)
            }
        }
    }

    /// The two of a pair may stand in either order.
    fn shows(&self, pieces: &[Piece], board: &Board) -> bool {
        let shown: Vec<_> = pieces.iter().filter_map(|piece| self.shown(*piece)).collect();
        shown.is_empty() || pieces.iter().all(|piece| shown.contains(&piece.number_on(board)))
    }

    fn shows_arrow(&self, board: &Board) -> bool {
        let Some(shown) = self.shown(Piece::Arrow).map(Room::new) else { return true };
        match board.arrow {
            Some(_) => shown == board.arrow,
            None => !self.habits.hides_held_arrow || shown.is_none_or(|it| it == board.player),
        }
    }

    fn tells_senses(&self, board: &Board) -> bool {
        let due = senses(board, self.habits);
        let next_door = board.player.exits().map(|room| hazards_in(board, room, self.habits));
        let is_right = |told: [bool; 3]| {
            // Of hazards that share a room, a program may tell of only one.
            let is_masked = |sense: usize| {
                let is_told_of = |room: &[bool; 3]| (0..3).any(|other| room[other] && told[other]);
                next_door.iter().filter(|room| room[sense]).all(is_told_of)
            };
            (0..3).all(|sense| told[sense] == due[sense] || (due[sense] && is_masked(sense)))
        };
        self.told.is_empty() || self.told.iter().copied().any(is_right)
    }
}

/// Whether the Wumpus, a pit and bats are adjacent.
pub fn senses(board: &Board, habits: &Habits) -> [bool; 3] {
    let senses = board.senses();
    [senses.stench, senses.draft, senses.bats && habits.has(Piece::Bats1)]
}
