//! Undo. Most scenes walk into their board before the turn that they undo, so that an `r` which is
//! not stored in its node fails only the check that is about that.

use super::bats::COLONIES;
use super::moves::{LONG_GAME_MOVES, long_game};
use super::shots::aim;

use crate::check::program::Stop;
use crate::check::wumpus::checks::{
    ARROW_FALLS, FLIGHT, FLIGHT_SENSES, LONG_GAME, MISS, NO_ARROW, PATH, PICK_UP, REFUSED, SLIP,
    TUNNELS, UNDO_ARROW, UNDO_AT_START, UNDO_BATS, UNDO_FLIGHT, UNDO_LONG_GAME, UNDO_MOVE,
    UNDO_NO_TURN, UNDO_SENSES, UNDO_SET, UNDO_SHOT, UNDO_WUMPUS, WUMPUS_MOVES, WUMPUS_SENSES,
};
use crate::check::wumpus::difference::Aspect::{self, MoveNumber};
use crate::check::wumpus::exam::Exam;
use crate::check::wumpus::instruction::Instruction::{Look, Map, Move, Undo};
use crate::check::wumpus::instruction::Script;
use crate::check::wumpus::piece::Piece;
use crate::check::wumpus::stage::{Stage, room};
use crate::game::wumpus::board::Board;

pub fn check_undo(exam: &mut Exam) -> Result<(), Stop> {
    check_list(exam)?;
    check_pieces(exam)?;
    check_set(exam)?;
    let there_and_back = [long_game(exam.stage()), vec![Undo; LONG_GAME_MOVES + 1]].concat();
    exam.check(&UNDO_LONG_GAME, &[&LONG_GAME, &UNDO_SET], &[MoveNumber], vec![there_and_back])
}

/// Each turn pushes one node, nothing else pushes any, and the first is never popped.
fn check_list(exam: &mut Exam) -> Result<(), Stop> {
    let stage = exam.stage();
    let board = stage.board(room(1), &[(Piece::Pit1, room(6))], &[room(9)]);
    let one = stage.walked_in(board, &[Move(room(5)), Undo]);
    let two = [Move(room(8)), Move(room(9)), Undo, Undo, Move(room(5)), Undo];
    let walks = stage.joined([one.clone(), stage.walked_in(board, &two)]);
    exam.check(&UNDO_MOVE, &[&TUNNELS], &[MoveNumber], walks)?;
    exam.check(&UNDO_SENSES, &[&UNDO_MOVE], &[Aspect::Senses], vec![one.clone()])?;
    let at_start = vec![[vec![Undo, Undo], one].concat()];
    exam.check(&UNDO_AT_START, &[&UNDO_MOVE], &[MoveNumber], at_start)?;

    let mut no_turns = vec![Move(room(20)), Map];
    if stage.0.has_look() {
        no_turns.push(Look);
    }
    let scripts = no_turns.into_iter().map(|it| stage.walked_in(board, &[Move(room(5)), it, Undo]));
    exam.check(&UNDO_NO_TURN, &[&UNDO_MOVE, &REFUSED], &[MoveNumber], stage.joined(scripts))?;

    if stage.0.has(Piece::Arrow) {
        let shot = stage.walked_in(far_from_wumpus(stage), &[aim(&[5]), Undo]);
        exam.check(&UNDO_SHOT, &[&UNDO_MOVE, &MISS], &[MoveNumber], vec![shot])?;
    }
    if stage.0.has(Piece::Bats1) {
        exam.check(&UNDO_FLIGHT, &[&UNDO_MOVE, &FLIGHT], &[MoveNumber], flights(stage, 3))?;
    }
    Ok(())
}

fn check_pieces(exam: &mut Exam) -> Result<(), Stop> {
    let stage = exam.stage();
    // Without `c`, the senses show what was restored.
    let blind = |senses| if stage.0.has_look() { Vec::new() } else { vec![&UNDO_SENSES, senses] };

    let odd_room = stage.board(room(8), &[(Piece::Wumpus, room(7))], &[]);
    let mut scripts = vec![stage.walked_in(odd_room, &[Move(room(7)), Undo])];
    if exam.list.has_passed(&UNDO_SHOT) && exam.list.has_passed(&WUMPUS_MOVES) {
        scripts.push(stage.walked_in(odd_room, &[aim(&[9]), Undo]));
    }
    let rests_on = [vec![&UNDO_MOVE, &SLIP], blind(&WUMPUS_SENSES)].concat();
    exam.check(&UNDO_WUMPUS, &rests_on, &[Aspect::Wumpus], stage.joined(scripts))?;

    if stage.0.has(Piece::Arrow) {
        let aspects: &[_] = if exam.list.has_passed(&ARROW_FALLS) { &[Aspect::Arrow] } else { &[] };
        exam.check(&UNDO_ARROW, &[&UNDO_SHOT], aspects, arrow_scripts(exam))?;
    }
    if stage.0.has(Piece::Bats1) {
        let rests_on = [vec![&UNDO_FLIGHT], blind(&FLIGHT_SENSES)].concat();
        exam.check(&UNDO_BATS, &rests_on, &[Aspect::Bats], flights(stage, 4))?;
    }
    Ok(())
}

/// A has-arrow flag shows in no `c`, so these end in a shot, which must or must not win.
fn arrow_scripts(exam: &Exam) -> Vec<Script> {
    let stage = exam.stage();
    let passed = |check| exam.list.has_passed(check);
    let board = far_from_wumpus(stage);
    let mut scripts = vec![stage.walked_in(board, &[aim(&[5]), Undo])];
    // The shot passes through room 10, so it can hit him even if he was not put back.
    if passed(&WUMPUS_MOVES) && (passed(&UNDO_WUMPUS) || passed(&PATH)) {
        scripts.push(stage.walked_in(board, &[aim(&[5]), Undo, aim(&[2, 10, 11])]));
    }
    if passed(&PICK_UP) && passed(&NO_ARROW) {
        let on_floor = Board { arrow: Some(room(5)), ..board };
        scripts.push(stage.walked_in(on_floor, &[Move(room(5)), Undo, aim(&[2, 10, 11])]));
        if passed(&WUMPUS_MOVES) && passed(&ARROW_FALLS) && !stage.0.resets_arrow {
            scripts.push(stage.walked_in(board, &[aim(&[5]), Move(room(5)), Undo, aim(&[2, 10])]));
        }
    }
    scripts
}

fn check_set(exam: &mut Exam) -> Result<(), Stop> {
    let stage = exam.stage();
    let mut aspects = vec![MoveNumber];
    let pieces =
        [(&UNDO_WUMPUS, Aspect::Wumpus), (&UNDO_BATS, Aspect::Bats), (&UNDO_ARROW, Aspect::Arrow)];
    for (check, aspect) in pieces {
        // A `c` between two `u`s must push no node.
        let is_sound = exam.list.has_passed(check) && exam.list.has_passed(&UNDO_NO_TURN);
        if is_sound && stage.0.has_look() {
            aspects.push(aspect);
        }
    }
    if exam.list.failure_under(&[&UNDO_SENSES, &UNDO_WUMPUS, &UNDO_BATS]).is_none() {
        aspects.push(Aspect::Senses);
    }
    let pits = [(Piece::Pit1, room(6)), (Piece::Pit2, room(10))];
    let board = |player, wumpus| {
        stage.set(stage.board(
            room(player),
            &[pits[0], pits[1], (Piece::Wumpus, room(wumpus))],
            &[],
        ))
    };
    let scripts = vec![
        vec![board(1, 2), Undo],
        vec![board(1, 2), Move(room(5)), Undo, Undo],
        vec![board(1, 2), Move(room(5)), board(13, 14), Move(room(12)), Undo],
        vec![board(1, 2), Move(room(5)), board(13, 14), Undo],
    ];
    exam.check(&UNDO_SET, &[&UNDO_AT_START], &aspects, scripts)
}

/// The player is in room 1. After a miss, the Wumpus goes from room 11 to room 10.
fn far_from_wumpus(stage: Stage) -> Board {
    stage.board(room(1), &[(Piece::Wumpus, room(11))], &[])
}

/// Several runs, since a deadly landing ends one early.
fn flights(stage: Stage, runs: usize) -> Vec<Script> {
    let one = |index: usize| {
        let player = room(index * 3 + 1);
        let bats = player.exits()[2];
        let board = stage.board(player, &[(COLONIES[(index + index / 4) % 2], bats)], &[]);
        stage.walked_in(board, &[Move(bats), Undo])
    };
    (0..runs).flat_map(|run| stage.joined((0..4).map(|index| one(run * 4 + index)))).collect()
}
