//! Shots, and what becomes of the arrow and the Wumpus.

use super::moves::slips;
use crate::check::program::Stop;
use crate::check::settings::Feature;
use crate::check::wumpus::checks::{
    ARROW_FALLS, HIT, MISS, NO_ARROW, OWN_ARROW, PATH, PICK_UP, RICOCHET, SLIP, TUNNELS,
    UNDO_ARROW, UNDO_SHOT, WUMPUS_MOVES, WUMPUS_SENSES,
};
use crate::check::wumpus::difference::Aspect;
use crate::check::wumpus::exam::Exam;
use crate::check::wumpus::instruction::Instruction::{Move, Set, Shoot};
use crate::check::wumpus::instruction::{Instruction, Script};
use crate::check::wumpus::piece::Piece;
use crate::check::wumpus::stage::{Stage, exit_besides, room, tunnels};
use crate::game::wumpus::board::arrow_path;
use crate::game::wumpus::cave::{Room, Rooms};

pub fn check_shots(exam: &mut Exam) -> Result<(), Stop> {
    let stage = exam.stage();
    let mut wumpus_moving: Vec<_> = slips(stage).collect();
    if stage.0.has(Piece::Arrow) {
        check_hits_and_misses(exam)?;
        check_arrow(exam)?;
        if exam.list.has_passed(&WUMPUS_MOVES) {
            wumpus_moving.extend(misses(stage));
        }
    } else {
        let needing_it = [
            &PATH,
            &OWN_ARROW,
            &MISS,
            &WUMPUS_MOVES,
            &NO_ARROW,
            &PICK_UP,
            &ARROW_FALLS,
            &RICOCHET,
            &UNDO_SHOT,
            &UNDO_ARROW,
        ];
        exam.do_without(Feature::Arrow, &HIT, &needing_it)?;
    }
    exam.check(&WUMPUS_SENSES, &[&SLIP], &[Aspect::Senses], stage.joined(wumpus_moving))
}

fn check_hits_and_misses(exam: &mut Exam) -> Result<(), Stop> {
    let stage = exam.stage();
    let at = |wumpus, aim: &[usize]| shot(stage, room(1), Some(room(wumpus)), &rooms(aim));
    let hits = vec![at(5, &[5]), at(9, &[8, 9]), at(11, &[2, 10, 11])];
    exam.check(&HIT, &[&TUNNELS], &[], hits)?;
    exam.check(&PATH, &[&HIT], &[], vec![at(8, &[8, 9]), at(10, &[2, 10, 11])])?;

    // Room 1 is the lowest neighbour of these rooms, so aiming at it and ricocheting are the same.
    let mut returns = vec![at(20, &[2, 1])];
    if exam.list.has_passed(&PATH) {
        returns.push(at(20, &[5, 1, 8]));
    }
    exam.check(&OWN_ARROW, &[&HIT], &[], returns)?;

    let wide = [at(20, &[5]), at(20, &[8, 9]), at(20, &[2, 10, 11])];
    exam.check(&MISS, &[&HIT], &[Aspect::MoveNumber], stage.joined(wide.clone()))?;
    // Most programs move him with one function, after a miss and when he slips away.
    let moving = stage.joined(misses(stage).into_iter().chain(wide));
    exam.check(&WUMPUS_MOVES, &[&MISS, &SLIP], &[Aspect::Wumpus], moving)
}

fn check_arrow(exam: &mut Exam) -> Result<(), Stop> {
    let stage = exam.stage();
    // After a miss he goes from room 11 to room 10.
    let board = stage.board(room(1), &[(Piece::Wumpus, room(11))], &rooms(&[6, 7]));
    let knows_his_way = exam.list.has_passed(&WUMPUS_MOVES);
    let miss_then = |rest: &[Instruction]| stage.armed(board, &[&[aim(&[5])], rest].concat());
    let on_floor =
        Set(stage.board(room(1), &[(Piece::Wumpus, room(10)), (Piece::Arrow, room(5))], &[]));

    let second_shot = if knows_his_way { aim(&[2, 10]) } else { aim(&[2, 10, 11]) };
    let empty_handed = vec![vec![on_floor.clone(), aim(&[2, 10])], miss_then(&[second_shot])];
    exam.check(&NO_ARROW, &[&MISS], &[], empty_handed)?;

    let fetch = [Move(room(5)), Move(room(1)), aim(&[2, 10])];
    let mut fetches = vec![[&[on_floor], &fetch[..]].concat()];
    if knows_his_way && !stage.0.resets_arrow {
        fetches.push(miss_then(&fetch));
    }
    exam.check(&PICK_UP, &[&HIT], &[], fetches)?;

    let mut falls = Vec::new();
    if stage.0.column(Piece::Arrow).is_some() {
        let paths = [&[5][..], &[8, 9], &[2, 10, 11]];
        falls = stage.joined(paths.map(|path| shot(stage, room(1), None, &rooms(path))));
    }
    if knows_his_way && exam.list.has_passed(&PICK_UP) {
        falls.push(miss_then(&fetch));
        // It goes round by 8 and 7, so as not to find an arrow that fell short.
        let round = [8, 7, 6, 7, 8].map(|number| Move(room(number)));
        let far = [&[aim(&[5, 6])], &round[..], &[aim(&[9, 10])]].concat();
        falls.push(stage.armed(board, &far));
    }
    // Without `c`, only fetching the arrow shows where it fell.
    let needs: &[_] = if falls.is_empty() { &[&MISS, &WUMPUS_MOVES, &PICK_UP] } else { &[&MISS] };
    exam.check(&ARROW_FALLS, needs, &[Aspect::Arrow], falls)?;

    // From room 13 the arrow ricochets into 12, and from there into 3.
    let at = |wumpus, aim: &[usize]| shot(stage, room(13), Some(room(wumpus)), &rooms(aim));
    let mut ricochets = vec![at(12, &[7]), at(4, &[14, 7]), at(3, &[7, 3])];
    let mut aspects = Vec::new();
    if exam.list.has_passed(&ARROW_FALLS) && stage.0.column(Piece::Arrow).is_some() {
        aspects.push(Aspect::Arrow);
        let astray = |from: Room| shot(stage, from, None, &[room(from.index() + 11)]);
        let onward = [&[7, 11][..], &[7, 11, 10], &[14, 7, 5]];
        let onward = onward.map(|aim| shot(stage, room(13), None, &rooms(aim)));
        ricochets.extend(stage.joined(Rooms::ALL.iter().map(astray).chain(onward)));
    }
    exam.check(&RICOCHET, &[&MISS], &aspects, ricochets)
}

/// With the Wumpus in each room, a miss from beside him and one from beside where he goes, so that
/// the stench alone shows him go and come.
fn misses(stage: Stage) -> Vec<Script> {
    let mut scripts = Vec::new();
    for (wumpus, next) in tunnels().filter(|(from, to)| *to == from.lowest_neighbour()) {
        for player in [exit_besides(wumpus, &[next]), exit_besides(next, &[wumpus])] {
            scripts.push(shot(
                stage,
                player,
                Some(wumpus),
                &[exit_besides(player, &[wumpus, next])],
            ));
        }
    }
    scripts
}

/// One shot, with nothing in its way but perhaps the Wumpus.
fn shot(stage: Stage, player: Room, wumpus: Option<Room>, aim: &[Room]) -> Script {
    let mut clear: Vec<_> = arrow_path(player, aim).collect();
    clear.extend(clear.clone().iter().map(|room| room.lowest_neighbour()));
    let fixed = wumpus.map(|room| (Piece::Wumpus, room));
    stage.armed(stage.board(player, fixed.as_slice(), &clear), &[Shoot(aim.to_vec())])
}

pub fn aim(numbers: &[usize]) -> Instruction {
    Shoot(rooms(numbers))
}

fn rooms(numbers: &[usize]) -> Vec<Room> {
    numbers.iter().copied().map(room).collect()
}
