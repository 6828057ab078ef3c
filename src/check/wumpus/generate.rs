//! Makes up games that keep off the open cases.

use super::habits::Habits;
use super::instruction::{Instruction, Script};
use super::model::{Effect, Possibility};
use super::piece::Piece;
use super::stage::Stage;
use crate::game::dice::Dice;
use crate::game::wumpus::board::{ARROW_RANGE, Board};
use crate::game::wumpus::cave::{Room, Rooms};

/// How many instructions are thought of for a game. Those that do not suit are passed over.
const IDEAS: usize = 110;

pub fn game(habits: &Habits, skips_undo: bool, dice: &mut Dice) -> Script {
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
        let is_unwanted = instruction == Instruction::Undo && skips_undo;
        if is_too_early || is_unwanted {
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
