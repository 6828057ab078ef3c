//! The scripts that check `r`, the cave and the arrow, and what each rests on. Each exercises one
//! rule, and looks only at the facts that the rule decides, so that a bug is found under its own
//! name.

use super::Exam;
use super::checks::{
    ARROW_FALLS, DEAL, EATEN, HIT, LONG_GAME, MISS, MOVE_NUMBERS, NO_ARROW, OWN_ARROW, PATH,
    PICK_UP, PITS, REFUSED, RICOCHET, SENSES, SENSES_AGAIN, SET_ARROW, SHOT_NUMBER, SLIP,
    UNDO_ARROW, UNDO_SHOT, WUMPUS_MOVES, WUMPUS_SENSES,
};
use super::habits::Instruction::{Look, Map, Move, Set, Shoot};
use super::habits::{HAZARDS, Habits, Instruction, Piece, Script};
use super::judge::{Aspect, Focus};
use super::screen::screens;
use super::stage::{Stage, exit_besides, room, tunnels, watched};
use super::trial::Trial;
use crate::check::checklist::Finding;
use crate::check::runner::Stop;
use crate::game::wumpus::board::{Board, arrow_path};
use crate::game::wumpus::cave::{Room, Rooms};

pub const LONG_GAME_MOVES: usize = 250;

pub fn check_moves(exam: &mut Exam) -> Result<(), Stop> {
    let stage = exam.stage();
    let quiet = |player| stage.set(stage.board(player, &[], &[]));

    exam.list.run(&DEAL, &[], || deal(&mut exam.trial))?;
    let senses = Focus::on(&[Aspect::Senses]);
    exam.list.run(&SENSES, &[], || exam.trial.every(stage.joined(sensing(stage)), &senses))?;

    let counting = vec![quiet(room(1)), Move(room(2)), Map, Move(room(1)), quiet(room(7))];
    let counting = stage.joined([counting.clone(), watched(counting, stage)]);
    exam.check(&MOVE_NUMBERS, &[], &[Aspect::MoveNumber], counting)?;

    let refusals = Rooms::ALL.iter().map(|from| {
        let open = from.neighbours() | stage.0.doubted_from(from);
        let elsewhere = (!(open | from.into())).iter().chain([from]);
        std::iter::once(quiet(from)).chain(elsewhere.map(Move)).collect()
    });
    exam.check(&REFUSED, &[], &[Aspect::MoveNumber], stage.joined(refusals))?;

    let aspects = [Aspect::Senses, Aspect::SensesAgain];
    exam.attempt(&SENSES_AGAIN, &[], &[&REFUSED], &aspects, stage.joined(pauses(stage)))?;

    let walk_into = |piece, from, to| {
        vec![stage.set(stage.board(room(from), &[(piece, room(to))], &[])), Move(room(to))]
    };
    let falls = vec![walk_into(Piece::Pit1, 1, 2), walk_into(Piece::Pit2, 14, 15)];
    exam.check(&PITS, &[], &[], falls)?;
    let meals = vec![walk_into(Piece::Wumpus, 1, 2), walk_into(Piece::Wumpus, 16, 20)];
    exam.check(&EATEN, &[], &[], meals)?;
    exam.attempt(&SLIP, &[], &[&EATEN], &[Aspect::Wumpus], stage.joined(slips(stage)))?;

    exam.check(&LONG_GAME, &[], &[], vec![long_game(stage, LONG_GAME_MOVES)])
}

/// A right program may deal two pieces into one room by chance, so only a deal that is plainly
/// wrong fails.
fn deal(trial: &mut Trial) -> Result<Finding, Stop> {
    let habits = trial.habits;
    let fail = |trial: &Trial, run, problem: &str| {
        Ok(trial.runner.failure(&run, problem.into(), "(Each piece in a room of its own.)").into())
    };
    let script: &[_] = if habits.has_look() { &[Look] } else { &[] };
    let run = trial.recall(script)?;
    let shown = screens(&run.stdout, script.len(), &habits.wording);
    let Some(number) = shown.first().and_then(|opening| opening.room) else {
        return Ok(Finding::Passed);
    };
    let Some(start) = Room::new(number) else {
        return fail(
            trial,
            run,
            &format!("The game begins in room {number}, which is not in the cave."),
        );
    };
    if let Some(look) = shown.get(1) {
        let columns = habits.columns.iter().filter(|(piece, _)| *piece != Piece::Arrow);
        let rooms: Rooms =
            columns.filter_map(|(_, it)| Room::new(*look.numbers.get(*it)?)).collect();
        return match rooms.count() {
            3.. => Ok(Finding::Passed),
            _ => fail(trial, run, "c shows the pieces in only one or two rooms."),
        };
    }
    // Without `c`, hazards in the first room show to whoever steps out of it and back.
    let run = trial.run(&[Move(start.lowest_neighbour()), Move(start)])?;
    match &screens(&run.stdout, 2, &habits.wording)[..] {
        [opening, outside, back]
            if opening.room == Some(number)
                && !back.is_prompted
                && habits.senses[..2]
                    .iter()
                    .all(|sense| outside.sense_words.concat().contains(sense)) =>
        {
            fail(trial, run, "The room that you begin in holds a pit and the Wumpus too.")
        }
        _ => Ok(Finding::Passed),
    }
}

/// Commands that leave a hazard next door.
fn pauses(stage: Stage) -> Vec<Script> {
    let board = stage.board(room(1), &[(Piece::Pit1, room(2))], &[]);
    let mut scripts = vec![vec![stage.set(board), Move(room(20))]];
    if stage.0.has_look() {
        scripts.push(vec![stage.set(board), Look]);
    }
    if stage.0.has(Piece::Arrow) {
        let board = stage.board(room(1), &[(Piece::Arrow, room(5)), (Piece::Pit1, room(6))], &[]);
        scripts.push(vec![Set(board), Move(room(5))]);
    }
    scripts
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
pub fn long_game(stage: Stage, moves: usize) -> Script {
    let ring = [2, 3, 4, 5, 1].map(room);
    let moves = ring.into_iter().cycle().take(moves).map(Move);
    std::iter::once(stage.set(stage.board(room(1), &[], &ring))).chain(moves).collect()
}

pub fn check_shots(exam: &mut Exam) -> Result<(), Stop> {
    let stage = exam.stage();
    if stage.0.has(Piece::Arrow) {
        check_hits_and_misses(exam)?;
        check_arrow(exam)?;
    } else {
        exam.do_without("arrow", &HIT, &[&WUMPUS_MOVES, &UNDO_SHOT, &UNDO_ARROW])?;
    }
    let mut wumpus_moving: Vec<_> = slips(stage).collect();
    if exam.list.has_passed(&WUMPUS_MOVES) {
        wumpus_moving.extend(misses(stage));
    }
    // Senses that go stale after a miss cannot show unless he moves then.
    exam.check(
        &WUMPUS_SENSES,
        &[&SLIP, &WUMPUS_MOVES],
        &[Aspect::Senses],
        stage.joined(wumpus_moving),
    )
}

fn check_hits_and_misses(exam: &mut Exam) -> Result<(), Stop> {
    let stage = exam.stage();
    let at = |wumpus, aim: &[usize]| shot(stage, room(1), Some(room(wumpus)), &rooms(aim));
    let hits = vec![at(5, &[5]), at(9, &[8, 9]), at(11, &[2, 10, 11])];
    exam.check(&HIT, &[], &[], hits)?;
    exam.check(&PATH, &[&HIT], &[], vec![at(8, &[8, 9]), at(10, &[2, 10, 11])])?;

    // Room 1 is the lowest neighbour of these rooms, so aiming at it and ricocheting are the same.
    let mut returns = vec![at(20, &[2, 1])];
    if exam.list.has_passed(&PATH) {
        returns.push(at(20, &[5, 1, 8]));
    }
    exam.attempt(&OWN_ARROW, &[], &[&HIT], &[], returns)?;

    let wide = [at(20, &[5]), at(20, &[8, 9]), at(20, &[2, 10, 11])];
    exam.attempt(&MISS, &[], &[&HIT], &[], stage.joined(wide.clone()))?;
    exam.check(&SHOT_NUMBER, &[&MISS], &[Aspect::MoveNumber], stage.joined(wide.clone()))?;
    // Most programs move him with one function, after a miss and when he slips away.
    let moving = stage.joined(misses(stage).into_iter().chain(wide));
    exam.attempt(&WUMPUS_MOVES, &[&MISS], &[&SLIP], &[Aspect::Wumpus], moving)
}

fn check_arrow(exam: &mut Exam) -> Result<(), Stop> {
    let stage = exam.stage();
    let board = stage.board(room(1), &[(Piece::Wumpus, room(11))], &rooms(&[6, 7]));
    let miss_then = |rest: &[Instruction]| stage.armed(board, &[&[aim(&[5])], rest].concat());
    let on_floor = Set(Board { arrow: Some(room(5)), ..board });
    let hit = aim(&[2, 10, 11]);
    // Whether the arrow is held shows only in a shot that would end the game. After a miss that is
    // a shot at yourself if it can be, since the Wumpus may have gone the wrong way.
    let telling_shot = match () {
        () if exam.list.has_passed(&OWN_ARROW) => Some(aim(&[2, 1])),
        () => exam.list.has_passed(&WUMPUS_MOVES).then(|| aim(&[2, 10])),
    };
    let then_tell =
        |rest: &[Instruction]| Some(miss_then(&[rest, &[telling_shot.clone()?]].concat()));
    let tellers = [&OWN_ARROW, &WUMPUS_MOVES];

    let mut empty_handed = vec![vec![on_floor.clone(), hit.clone()]];
    empty_handed.extend(then_tell(&[]));
    let rests_on: &[_] =
        if telling_shot.is_some() { &[&HIT, &MISS] } else { &[&HIT, &MISS, &OWN_ARROW] };
    exam.check(&NO_ARROW, rests_on, &[], empty_handed)?;

    let fetch = [Move(room(5)), Move(room(1))];
    let mut fetches =
        vec![[std::slice::from_ref(&on_floor), &fetch[..], std::slice::from_ref(&hit)].concat()];
    fetches.extend(then_tell(&fetch).filter(|_| !stage.0.resets_arrow));
    // An arrow that never runs out would seem to have been picked up.
    exam.check(&PICK_UP, &[&HIT, &NO_ARROW], &[], fetches)?;

    let mut falls = Vec::new();
    if stage.0.column(Piece::Arrow).is_some() {
        let paths = [&[5][..], &[8, 9], &[2, 10, 11]];
        falls = stage.joined(paths.map(|path| shot(stage, room(1), None, &rooms(path))));
    }
    if let Some(tell) = telling_shot.clone().filter(|_| exam.list.has_passed(&PICK_UP)) {
        falls.extend(then_tell(&fetch));
        // It goes round by 8 and 7, so as not to find an arrow that fell short.
        let round = [8, 7, 6, 7, 8, 1].map(|number| Move(room(number)));
        falls.push(stage.armed(board, &[&[aim(&[5, 6])], &round[..], &[tell]].concat()));
    }
    // Without `c`, only fetching the arrow shows where it fell.
    let needs =
        if falls.is_empty() { [&[&MISS, &PICK_UP], &tellers[..]].concat() } else { vec![&MISS] };
    exam.check(&ARROW_FALLS, &needs, &[Aspect::Arrow], falls)?;

    // These are judged as if the flag did follow `r`, which elsewhere is not taken for granted.
    let strict = Habits { resets_arrow: true, ..stage.0.clone() };
    let gives_back = [miss_then(&[]), stage.armed(board, std::slice::from_ref(&hit))].concat();
    let scripts = [gives_back, stage.armed(board, &[on_floor, hit])];
    let scripts = scripts.into_iter().filter_map(|script| Stage(&strict).detour(script));
    exam.list.attempt(&SET_ARROW, &[&NO_ARROW], &[&PICK_UP], || {
        Trial { runner: exam.trial.runner, habits: &strict }.every(scripts, &Focus::on(&[]))
    })?;

    // From room 13 the arrow ricochets into 12, and from there into 3.
    let at = |wumpus, aim: &[usize]| shot(stage, room(13), Some(room(wumpus)), &rooms(aim));
    let mut ricochets = vec![at(12, &[7]), at(4, &[14, 7]), at(3, &[7, 3])];
    // No hazard but the Wumpus stops it or turns it aside.
    for hazard in [Piece::Pit1, Piece::Bats1].into_iter().filter(|it| stage.0.has(*it)) {
        let board = stage.board(room(13), &[(Piece::Wumpus, room(3)), (hazard, room(12))], &[]);
        ricochets.push(stage.armed(board, &[aim(&[7, 3])]));
    }
    let mut aspects = Vec::new();
    if exam.list.has_passed(&ARROW_FALLS) && stage.0.column(Piece::Arrow).is_some() {
        aspects.push(Aspect::Arrow);
        let astray = |from: Room| shot(stage, from, None, &[room(from.index() + 11)]);
        let onward = [&[7, 11][..], &[7, 11, 10], &[14, 7, 5]];
        let onward = onward.map(|aim| shot(stage, room(13), None, &rooms(aim)));
        ricochets.extend(stage.joined(Rooms::ALL.iter().map(astray).chain(onward)));
    }
    exam.check(&RICOCHET, &[&HIT, &MISS], &aspects, ricochets)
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
