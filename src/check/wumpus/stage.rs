//! Lays out boards for one purpose, with every other piece out of the way.

use super::habits::{Arming, Habits};
use super::instruction::{Instruction, Script};
use super::model::Possibility;
use super::piece::{HAZARDS, Piece};
use crate::game::wumpus::board::Board;
use crate::game::wumpus::cave::{ROOMS, Room, Rooms};

/// The room with this number, counting on from 1 after 20.
pub fn room(number: usize) -> Room {
    let mut rooms = Rooms::ALL.iter().skip((number + ROOMS - 1) % ROOMS);
    rooms.next().expect("fewer rooms were skipped than there are")
}

/// Each tunnel, in each direction.
pub fn tunnels() -> impl Iterator<Item = (Room, Room)> {
    Rooms::ALL.iter().flat_map(|from| from.exits().map(|to| (from, to)))
}

/// The lowest neighbour of `room` that is not among `rejected`, or else the lowest.
pub fn exit_besides(room: Room, rejected: &[Room]) -> Room {
    room.exits().into_iter().find(|exit| !rejected.contains(exit)).unwrap_or(room.exits()[0])
}

/// Makes boards and openings that suit one program's habits.
#[derive(Clone, Copy)]
pub struct Stage<'a>(pub &'a Habits);

impl Stage<'_> {
    /// A board with the `fixed` pieces. Other hazards keep out of the `clear` rooms, the player's
    /// neighbours and the room that the Wumpus would move to. The arrow is held, unless it is fixed.
    pub fn board(self, player: Room, fixed: &[(Piece, Room)], clear: &[Room]) -> Board {
        let given = |piece| fixed.iter().find(|(it, _)| *it == piece).map(|(_, room)| *room);
        let mut taken = player.neighbours() | player.into();
        taken = taken | clear.iter().chain(fixed.iter().map(|(_, room)| room)).copied().collect();
        let [wumpus, bats1, bats2, pit1, pit2] = HAZARDS.map(|piece| {
            let needs = |room: Room| match piece {
                Piece::Wumpus => Rooms::from([room, room.lowest_neighbour()]),
                _ => room.into(),
            };
            // Starting from the player's room gives each board its own hazards.
            let mut rooms = (0..ROOMS).map(|step| room(player.index() * 3 + step * 7));
            let free = rooms.find(|room| !needs(*room).meets(taken));
            // A full cave gives a crowded board, which the model turns down.
            let chosen = given(piece).or(free).unwrap_or(player);
            taken = taken | needs(chosen);
            chosen
        });
        self.fitted(Board {
            player,
            wumpus,
            bats: [bats1, bats2],
            pits: [pit1, pit2],
            arrow: given(Piece::Arrow),
        })
    }

    /// The board without the pieces that the program lacks. Bats in a pit are never met.
    pub fn fitted(self, mut board: Board) -> Board {
        if !self.0.has(Piece::Bats1) {
            board.bats = board.pits;
        }
        if !self.0.has(Piece::Arrow) {
            board.arrow = None;
        }
        board
    }

    /// Sets a board on which the arrow does not matter.
    pub fn set(self, mut board: Board) -> Instruction {
        if board.arrow.is_none() && self.0.has(Piece::Arrow) && !self.0.can_set_held_arrow() {
            let near = board.player.neighbours() | board.player.into();
            board.arrow = (!(hazards(&board) | near)).iter().last();
        }
        Instruction::Set(board)
    }

    /// Leads to `board` with the arrow in hand, and then goes on with `rest`.
    pub fn armed(self, board: Board, rest: &[Instruction]) -> Script {
        if self.0.arming == Some(Arming::Walking) {
            return self.walked_in(board, rest);
        }
        [&[Instruction::Set(board)], rest].concat()
    }

    /// Leads to `board` by a move, so that its node is not the one that `r` wrote.
    pub fn walked_in(self, board: Board, rest: &[Instruction]) -> Script {
        let taken: Vec<_> = hazards(&board).iter().chain(board.arrow).collect();
        let mut start = Board { player: exit_besides(board.player, &taken), ..board };
        if self.0.has(Piece::Arrow) && !self.0.can_set_held_arrow() {
            start.arrow.get_or_insert(board.player);
        }
        [&[Instruction::Set(start), Instruction::Move(board.player)], rest].concat()
    }

    /// Whether the script keeps off the open cases, so that all of it can be judged.
    pub fn is_playable(self, script: &[Instruction]) -> bool {
        let mut steps = script.iter();
        let rehearse = |state: Possibility, next| match state.is_over() {
            true => None,
            false => state.rehearse(next, self.0),
        };
        steps.try_fold(Possibility::start(), rehearse).is_some()
    }

    /// Puts scripts that the player survives into one run where it can, since starting is slow.
    pub fn joined(self, scripts: impl IntoIterator<Item = Script>) -> Vec<Script> {
        let scripts = scripts.into_iter().filter(|script| self.is_playable(script));
        let shoots = |script: &Script| script.iter().any(|it| matches!(it, Instruction::Shoot(_)));
        let (mut runs, together): (Vec<_>, Vec<_>) =
            scripts.partition(|script| shoots(script) && !self.0.resets_arrow);
        if !together.is_empty() {
            runs.insert(0, together.concat());
        }
        runs
    }
}

fn hazards(board: &Board) -> Rooms {
    Rooms::from(board.bats) | board.pits.into() | board.wumpus.into()
}
