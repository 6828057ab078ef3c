//! `r`, the map, the senses, and walking into things.

use crate::check::program::Stop;
use crate::check::wumpus::checks::{
    EATEN, LONG_GAME, MOVE_NUMBERS, PITS, REFUSED, SENSES, SET, SLIP, TUNNELS,
};
use crate::check::wumpus::difference::Aspect;
use crate::check::wumpus::exam::{Exam, watched};
use crate::check::wumpus::instruction::Instruction::{Map, Move};
use crate::check::wumpus::instruction::Script;
use crate::check::wumpus::judge::Focus;
use crate::check::wumpus::piece::{HAZARDS, Piece};
use crate::check::wumpus::stage::{Stage, room, tunnels};
use crate::game::wumpus::cave::{Room, Rooms};

pub const LONG_GAME_MOVES: usize = 250;

pub fn check_moves(exam: &mut Exam) -> Result<(), Stop> {
    let stage = exam.stage();
    let quiet = |player| stage.set(stage.board(player, &[], &[]));

    let arrow_away = |player: Room| {
        stage.set(stage.board(player, &[(Piece::Arrow, player.lowest_neighbour())], &[]))
    };
    let boards = watched(Rooms::ALL.iter().map(arrow_away).collect(), stage);
    let pieces = Focus::on(&[Aspect::Wumpus, Aspect::Bats, Aspect::Pits, Aspect::Arrow]);
    exam.list.run(&SET, &[], || exam.trial.every([boards], &pieces))?;

    // A typo in the map would show in the senses too, so the tunnels go first.
    let walks = tunnels().map(|(from, to)| vec![quiet(from), Move(to)]);
    exam.check(&TUNNELS, &[&SET], &[], stage.joined(walks))?;
    let senses = Focus::on(&[Aspect::Senses]);
    exam.list
        .run(&SENSES, &[&TUNNELS], || exam.trial.every(stage.joined(sensing(stage)), &senses))?;

    let counting = vec![quiet(room(1)), Move(room(2)), Map, Move(room(1)), quiet(room(7))];
    let counting = stage.joined([counting.clone(), watched(counting, stage)]);
    exam.check(&MOVE_NUMBERS, &[&TUNNELS], &[Aspect::MoveNumber], counting)?;

    let refusals = Rooms::ALL.iter().map(|from| {
        let elsewhere = (!(from.neighbours() | from.into())).iter().chain([from]);
        std::iter::once(quiet(from)).chain(elsewhere.map(Move)).collect()
    });
    exam.check(&REFUSED, &[&TUNNELS], &[Aspect::MoveNumber], stage.joined(refusals))?;

    let walk_into = |piece, from, to| {
        vec![stage.set(stage.board(room(from), &[(piece, room(to))], &[])), Move(room(to))]
    };
    let falls = vec![walk_into(Piece::Pit1, 1, 2), walk_into(Piece::Pit2, 14, 15)];
    exam.check(&PITS, &[&TUNNELS], &[], falls)?;
    let meals = vec![walk_into(Piece::Wumpus, 1, 2), walk_into(Piece::Wumpus, 16, 20)];
    exam.check(&EATEN, &[&TUNNELS], &[], meals)?;
    exam.check(&SLIP, &[&EATEN], &[Aspect::Wumpus], stage.joined(slips(stage)))?;

    exam.check(&LONG_GAME, &[&TUNNELS], &[Aspect::MoveNumber], vec![long_game(stage)])
}

/// Each hazard behind each tunnel, sensed after `r` and after `m`, and then several at once.
fn sensing(stage: Stage) -> Vec<Script> {
    let hazards: Vec<_> = HAZARDS.into_iter().filter(|piece| stage.0.has(*piece)).collect();
    let mut scripts = Vec::new();
    for (index, (from, to)) in tunnels().enumerate() {
        for piece in &hazards {
            scripts.push(vec![stage.set(stage.board(from, &[(*piece, to)], &[]))]);
        }
        let beyond = (to.neighbours() & !Rooms::from(from)).iter();
        let ahead: Vec<_> = hazards.iter().copied().cycle().skip(index).zip(beyond).collect();
        scripts.push(vec![stage.set(stage.board(from, &ahead, &[])), Move(to), Move(from)]);
    }
    let [left, middle, right] = room(1).exits();
    for first in &hazards {
        for second in hazards.iter().filter(|piece| *piece != first) {
            let pair = [(*first, left), (*second, middle)];
            scripts.push(vec![stage.set(stage.board(room(1), &pair, &[]))]);
            for third in hazards.iter().filter(|piece| ![first, second].contains(piece)) {
                let all = [pair[0], pair[1], (*third, right)];
                scripts.push(vec![stage.set(stage.board(room(1), &all, &[]))]);
            }
        }
    }
    scripts
}

/// Walks in on the Wumpus in each odd room and out again, where he must not be met or smelt.
pub fn slips(stage: Stage) -> impl Iterator<Item = Script> {
    let ways_in =
        tunnels().filter(|(from, to)| to.number() % 2 == 1 && *from != to.lowest_neighbour());
    ways_in.map(move |(from, to)| {
        vec![stage.set(stage.board(from, &[(Piece::Wumpus, to)], &[])), Move(to), Move(from)]
    })
}

/// Round and round rooms 1 to 5.
pub fn long_game(stage: Stage) -> Script {
    let ring = [2, 3, 4, 5, 1].map(room);
    let moves = ring.into_iter().cycle().take(LONG_GAME_MOVES).map(Move);
    std::iter::once(stage.set(stage.board(room(1), &[], &ring))).chain(moves).collect()
}
