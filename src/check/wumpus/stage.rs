//! Lays out boards and scripts: for one purpose, with every other piece out of the way, or at
//! random.

use std::sync::LazyLock;

use super::habits::{Arming, HAZARDS, Habits, Instruction, Piece, Script};
use super::judge::are_senses_in_doubt;
use super::model::{Effect, Possibility};
use crate::check::rubric::Settings;
use crate::game::dice::Dice;
use crate::game::wumpus::board::{ARROW_RANGE, Board};
use crate::game::wumpus::cave::{ROOMS, Room, Rooms};

/// The 120 ways to renumber the rooms that keep every tunnel. Each lists the new rooms in order.
static SYMMETRIES: LazyLock<Vec<Vec<Room>>> = LazyLock::new(|| {
    let mut found = vec![Vec::new()];
    for next in Rooms::ALL.iter() {
        let extend = |known: Vec<Room>| {
            let fits = |image: &Room| {
                let mut pairs = Rooms::ALL.iter().zip(&known);
                pairs.all(|(old, new)| {
                    new != image
                        && old.neighbours().contains(next) == new.neighbours().contains(*image)
                })
            };
            Rooms::ALL
                .iter()
                .filter(fits)
                .map(|image| [&known[..], &[image]].concat())
                .collect::<Vec<_>>()
        };
        found = found.into_iter().flat_map(extend).collect();
    }
    found
});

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
    /// neighbours and the room that the Wumpus would move to. The arrow is held, unless it is
    /// fixed.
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

    /// The script, or if it meets a slip in the program's map, the same scene elsewhere in the
    /// cave. `None` if there is no place where it can be judged.
    pub fn detour(self, script: Script) -> Option<Script> {
        if self.0.wrong_tunnels.is_empty() {
            return self.is_playable(&script).then_some(script);
        }
        let right_map = Habits { wrong_tunnels: Vec::new(), ..self.0.clone() };
        let scene = story(&script, &right_map, &|room| room)?;
        SYMMETRIES.iter().find_map(|symmetry| {
            let there = |room: Room| symmetry[room.index()];
            let back =
                |image: Room| room(symmetry.iter().position(|it| *it == image).unwrap_or(0) + 1);
            let moved: Script = script.iter().map(|it| it.renumbered(&there)).collect();
            // Odd and even, and the lowest neighbour, do not survive every renumbering.
            (story(&moved, self.0, &back)? == scene).then_some(moved)
        })
    }

    /// Puts scripts that the player survives into one run where it can, since starting is slow.
    pub fn joined(self, scripts: impl IntoIterator<Item = Script>) -> Vec<Script> {
        let scripts = scripts.into_iter().filter_map(|script| self.detour(script));
        let shoots = |script: &Script| script.iter().any(|it| matches!(it, Instruction::Shoot(_)));
        let (mut runs, together): (Vec<_>, Vec<_>) =
            scripts.partition(|script| shoots(script) && !self.0.resets_arrow);
        if !together.is_empty() {
            runs.insert(0, together.concat());
        }
        runs
    }
}

/// Where the player, the Wumpus and the arrow are.
type Places = [Option<Room>; 3];

/// What each instruction does, and where things then are.
fn story(
    script: &[Instruction],
    habits: &Habits,
    renumber: &dyn Fn(Room) -> Room,
) -> Option<Vec<(Effect, Option<Places>)>> {
    let mut state = Possibility::start();
    let step = |instruction| {
        state = state.rehearse(instruction, habits).filter(|_| !state.is_over())?;
        let board = state.board().filter(|_| state.effect != Effect::Flown && !state.is_over());
        let places =
            |it: Board| [Some(it.player), Some(it.wumpus), it.arrow].map(|it| it.map(renumber));
        let is_clear = board.is_none_or(|board| !are_senses_in_doubt(&board, habits));
        is_clear.then(|| (state.effect.clone(), board.map(places)))
    };
    script.iter().map(step).collect()
}

impl Instruction {
    fn renumbered(&self, there: &impl Fn(Room) -> Room) -> Self {
        match self {
            Self::Set(board) => Self::Set(Board {
                player: there(board.player),
                wumpus: there(board.wumpus),
                bats: board.bats.map(there),
                pits: board.pits.map(there),
                arrow: board.arrow.map(there),
            }),
            Self::Move(room) => Self::Move(there(*room)),
            Self::Shoot(aim) => Self::Shoot(aim.iter().copied().map(there).collect()),
            Self::Undo | Self::Look | Self::Map => self.clone(),
        }
    }
}

/// The script with a `c` after each instruction, or after each `u` if it is about undo.
pub fn watched(script: Script, stage: Stage) -> Script {
    let is_about_undo = script.contains(&Instruction::Undo);
    let mut watched = Vec::new();
    for instruction in script {
        let is_worth_a_look = !is_about_undo || instruction == Instruction::Undo;
        watched.push(instruction);
        if is_worth_a_look && stage.0.has_look() {
            watched.push(Instruction::Look);
        }
    }
    watched
}

pub fn hazards(board: &Board) -> Rooms {
    Rooms::from(board.bats) | board.pits.into() | board.wumpus.into()
}

/// How many instructions are thought of for a game. Those that do not suit are passed over.
const IDEAS: usize = 160;

/// Makes up a game that keeps off the open cases, and off the parts that are skipped.
pub fn game(habits: &Habits, settings: &Settings, dice: &mut Dice) -> Script {
    let mut script = Vec::new();
    let mut state = Possibility::start();
    for ideas_left in (0..IDEAS).rev() {
        let instruction = match state.board() {
            // Nobody knows where a flight ends, so it is undone or overwritten.
            Some(_) if state.effect == Effect::Flown && dice.draw(3) > 0 => Instruction::Undo,
            Some(board) if state.effect != Effect::Flown => idea(board, habits, dice),
            Some(_) | None => new_board(None, habits, dice),
        };
        let Some(next) = state.rehearse(&instruction, habits) else { continue };
        let is_too_early = next.is_over() && ideas_left > IDEAS / 4;
        let wumpus = |state: &Possibility| state.board().map(|board| board.wumpus);
        let is_turn = matches!(instruction, Instruction::Move(_) | Instruction::Shoot(_));
        let needs = [
            ("undo", instruction == Instruction::Undo),
            ("arrow", matches!(instruction, Instruction::Shoot(_))),
            ("bats", next.effect == Effect::Flown),
            ("slip", is_turn && wumpus(&next) != wumpus(&state)),
        ];
        if is_too_early
            || needs.iter().any(|(part, is_needed)| *is_needed && !settings.has_part(part))
        {
            continue;
        }
        script.push(instruction);
        state = next;
        if state.is_over() {
            break;
        }
        if habits.has_look() && dice.draw(3) > 0 {
            script.push(Instruction::Look);
        }
    }
    script
}

fn idea(board: Board, habits: &Habits, dice: &mut Dice) -> Instruction {
    let next_door = |room: Room, dice: &mut Dice| match dice.draw(6) {
        0 => Room::random(dice, Rooms::NONE),
        _ => dice.pick(room.exits()),
    };
    match (dice.draw(20), board.arrow) {
        (0, _) => Instruction::Map,
        (1, _) => new_board(Some(board.pits), habits, dice),
        (2..=6, _) => Instruction::Undo,
        (7..=10, Some(arrow)) if board.player.neighbours().contains(arrow) => {
            Instruction::Move(arrow)
        }
        (7..=10, _) if habits.has(Piece::Arrow) => {
            let mut aim = vec![next_door(board.player, dice)];
            for last in 0..usize::from(dice.draw(ARROW_RANGE as u8)) {
                aim.push(next_door(aim[last], dice));
            }
            Instruction::Shoot(aim)
        }
        _ => Instruction::Move(next_door(board.player, dice)),
    }
}

/// Keeping the pits lets a later `u` go back past this `r`.
fn new_board(pits: Option<[Room; 2]>, habits: &Habits, dice: &mut Dice) -> Instruction {
    let mut board = Board::deal(dice);
    board.pits = pits.unwrap_or(board.pits);
    if !habits.can_set_held_arrow() || dice.draw(4) == 0 {
        board.arrow = Some(dice.pick(board.player.exits()));
    }
    Instruction::Set(Stage(habits).fitted(board))
}
