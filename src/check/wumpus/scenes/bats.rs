//! Flights. The program draws where they end, so these checks fly often, and lay traps where they
//! have seen a flight end before.

use std::time::Duration;

use crate::check::checklist::Finding;
use crate::check::program::{Stop, Transcript};
use crate::check::settings::Feature;
use crate::check::wumpus::checks::{
    BATS_MOVE, EATEN, FLIGHT, FLIGHT_SENSES, LANDING, PITS, SENSES, SLIP, TUNNELS, UNDO_BATS,
    UNDO_FLIGHT,
};
use crate::check::wumpus::difference::Aspect;
use crate::check::wumpus::exam::{Exam, watched};
use crate::check::wumpus::instruction::Instruction::{Move, Set};
use crate::check::wumpus::instruction::{Instruction, Script};
use crate::check::wumpus::judge::Focus;
use crate::check::wumpus::model::Flights;
use crate::check::wumpus::piece::Piece;
use crate::check::wumpus::screen::screens;
use crate::check::wumpus::stage::{Stage, exit_besides, room};
use crate::check::wumpus::trial::Trial;
use crate::game::wumpus::cave::{ROOMS, Room};

pub const COLONIES: [Piece; 2] = [Piece::Bats1, Piece::Bats2];
/// Fewer than one flight in three is untypical, so a right program has all of these so less than
/// once in a billion checks.
const CHANCES: usize = ROOMS;
/// A run ends at the first deadly landing, which is seldom as late as this.
const FLIGHTS_A_RUN: usize = 15;
/// About one run in four ends on the Wumpus, so this many nearly always include one.
const MOST_RUNS: usize = 30;

/// A program that starts this quickly can be run more often.
const QUICK_START: Duration = Duration::from_millis(80);

pub fn check_bats(exam: &mut Exam) -> Result<(), Stop> {
    let stage = exam.stage();
    if !stage.0.has(Piece::Bats1) {
        let needing_them = [&BATS_MOVE, &LANDING, &FLIGHT_SENSES, &UNDO_FLIGHT, &UNDO_BATS];
        return exam.do_without(Feature::Bats, &FLIGHT, &needing_them);
    }
    let counting = exam.focus(&[Aspect::MoveNumber]);
    exam.list.run(&FLIGHT, &[&TUNNELS], || typical_flights(&mut exam.trial, counting))?;
    let repeats = exam.list.has_passed(&FLIGHT) && do_flights_repeat(&mut exam.trial)?;
    // Traps do the work if flights repeat. If not, only numbers can.
    let runs = match repeats {
        true => 3,
        false if exam.trial.runner.startup() < QUICK_START => MOST_RUNS,
        false => 10,
    };

    exam.list.run(&BATS_MOVE, &[&FLIGHT], || {
        if !stage.0.has_look() {
            return Ok(Finding::CouldNotCheck("only c shows where they go".into()));
        }
        let focus = Focus::on(&[Aspect::Bats]);
        let typical = typical_flights(&mut exam.trial, focus.clone())?;
        if !matches!(typical, Finding::Passed) {
            return Ok(typical);
        }
        let traps = if repeats { merging_traps(&mut exam.trial)? } else { Vec::new() };
        let scripts = traps.into_iter().chain(many_flights(stage, runs / 2));
        let merging = exam.trial.every(scripts.map(|script| watched(script, stage)), &focus)?;
        Ok(if matches!(merging, Finding::Failed(_)) { merging } else { typical })
    })?;

    let aspects: &[_] = if exam.list.has_passed(&SLIP) { &[Aspect::Wumpus] } else { &[] };
    exam.list.run(&LANDING, &[&FLIGHT, &PITS, &EATEN], || {
        let focus = Focus::on(aspects).with(Flights::All);
        if !repeats {
            return fly_into_each_hazard(&mut exam.trial, &focus);
        }
        let scripts = landing_traps(&mut exam.trial)?.into_iter().chain(many_flights(stage, runs));
        exam.trial.every(scripts.map(|script| watched(script, stage)), &focus)
    })?;

    exam.check(&FLIGHT_SENSES, &[&FLIGHT, &SENSES], &[Aspect::Senses], many_flights(stage, 3))
}

/// Walks in on `colony` in room `bats`.
fn flight(stage: Stage, colony: Piece, bats: Room, others: &[(Piece, Room)]) -> Script {
    let taken: Vec<_> = others.iter().map(|(_, room)| *room).collect();
    // Taking turns among the ways in varies the rest of the board.
    let way_in = bats.exits()[bats.index() % 3];
    let from = if taken.contains(&way_in) { exit_besides(bats, &taken) } else { way_in };
    let mut fixed = [&[(colony, bats)], others].concat();
    // A draft at the start shows if the senses are not worked out again after the flight.
    let beside = exit_besides(from, &[&[bats], &taken[..]].concat());
    if others.iter().all(|(piece, _)| *piece != Piece::Pit1) {
        fixed.push((Piece::Pit1, beside));
    }
    vec![stage.set(stage.board(from, &fixed, &[])), Move(bats)]
}

/// Passes if each colony flies in the usual way at least once.
fn typical_flights(trial: &mut Trial, focus: Focus) -> Result<Finding, Stop> {
    let stage = Stage(trial.habits);
    let looks = focus.aspects.contains(&Aspect::Bats);
    let focus = focus.with(Flights::Typical);
    for colony in COLONIES {
        let scripts = (1..=CHANCES).map(|bats| flight(stage, colony, room(bats), &[]));
        let scripts = scripts.map(|script| if looks { watched(script, stage) } else { script });
        let finding = trial.any(scripts.collect(), &focus)?;
        if !matches!(finding, Finding::Passed) {
            return Ok(finding);
        }
    }
    Ok(Finding::Passed)
}

/// Each flight has its own board, on which the Wumpus is beside the bats, and so mostly not beside
/// the landing. He is in an even room more often than not.
fn many_flights(stage: Stage, runs: usize) -> Vec<Script> {
    let one = |index: usize| {
        let bats = room(index * 7 + index / ROOMS);
        let even = bats.exits().into_iter().find(|exit| exit.number().is_multiple_of(2));
        let wumpus = even.unwrap_or(bats.exits()[2]);
        flight(stage, COLONIES[index % 2], bats, &[(Piece::Wumpus, wumpus)])
    };
    let run = |run| stage.joined((0..FLIGHTS_A_RUN).map(|index| one(run * FLIGHTS_A_RUN + index)));
    (0..runs).flat_map(run).collect()
}

/// Flies until each pit and the Wumpus have ended a game, however slow the program is to start.
fn fly_into_each_hazard(trial: &mut Trial, focus: &Focus) -> Result<Finding, Stop> {
    let stage = Stage(trial.habits);
    let scripts = many_flights(stage, MOST_RUNS).into_iter().map(|it| watched(it, stage));
    let mut unseen = vec![Piece::Pit1, Piece::Pit2, Piece::Wumpus];
    trial.every_until(scripts, focus, |script, run| {
        let killer = deadly_landing(script, run);
        unseen.retain(|piece| Some(*piece) != killer);
        unseen.is_empty()
    })
}

/// The hazard on which the last flight ended the game, if the rules leave no doubt that it should.
fn deadly_landing(script: &[Instruction], run: &Transcript) -> Option<Piece> {
    let mut screens = screens(&run.stdout, script.len());
    let last = screens.pop().filter(|screen| !screen.is_prompted)?;
    let played = script.get(..screens.len())?;
    let Some(Move(bats)) = played.last() else { return None };
    let Some(Set(board)) = played.iter().rfind(|it| matches!(it, Set(_))) else { return None };
    let mut hazards = vec![(Piece::Pit1, board.pits[0]), (Piece::Pit2, board.pits[1])];
    if board.wumpus.is_even() {
        hazards.push((Piece::Wumpus, board.wumpus));
    }
    let landings = last.landings(*bats);
    hazards.into_iter().find(|(_, room)| landings == (*room).into()).map(|(piece, _)| piece)
}

/// A program seeded by the time seems to repeat, within a second, and that is enough.
fn do_flights_repeat(trial: &mut Trial) -> Result<bool, Stop> {
    let script = many_flights(Stage(trial.habits), 1).concat();
    let first = trial.run(&script)?.stdout;
    let second = trial.run(&script)?.stdout;
    // The second may have ticked between the two.
    Ok(first == second || second == trial.run(&script)?.stdout)
}

/// Sees where each colony goes after a flight, and puts the other colony there beforehand.
fn merging_traps(trial: &mut Trial) -> Result<Vec<Script>, Stop> {
    let stage = Stage(trial.habits);
    let mut traps = Vec::new();
    for (colony, other, bats) in [(Piece::Bats1, Piece::Bats2, 5), (Piece::Bats2, Piece::Bats1, 12)]
    {
        let script = watched(flight(stage, colony, room(bats), &[]), stage);
        let screens = screens(&trial.run(&script)?.stdout, script.len());
        let shown = screens.get(script.len()).zip(stage.0.column(colony));
        let went_to = shown.and_then(|(screen, column)| Room::new(*screen.numbers.get(column)?));
        traps.extend(went_to.map(|went_to| flight(stage, colony, room(bats), &[(other, went_to)])));
    }
    traps.retain(|trap| stage.is_playable(trap));
    Ok(traps)
}

/// Sees where a few flights end, and puts each hazard under the first that suits it.
fn landing_traps(trial: &mut Trial) -> Result<Vec<Script>, Stop> {
    let stage = Stage(trial.habits);
    let mut wanted = vec![
        (Piece::Pit1, None),
        (Piece::Pit2, None),
        (Piece::Wumpus, Some(0)),
        (Piece::Wumpus, Some(1)),
    ];
    let mut traps = Vec::new();
    // Another board gives another chance, if an early flight on this one is deadly.
    for (colony, bats) in COLONIES.into_iter().cycle().zip([5, 12, 18, 8].map(room)) {
        let plain = flight(stage, colony, bats, &[]);
        let script = vec![plain.clone(); FLIGHTS_A_RUN].concat();
        let screens = screens(&trial.run(&script)?.stdout, script.len());
        let flown = screens.iter().skip(plain.len()).step_by(plain.len());
        let landings = flown.map(|screen| screen.landings(bats).iter().next());
        for (earlier, landing) in landings.enumerate() {
            let Some(landing) = landing else { break };
            wanted.retain(|&(piece, parity)| {
                let trap = flight(stage, colony, bats, &[(piece, landing)]);
                let suits =
                    parity.is_none_or(|it| landing.number() % 2 == it) && stage.is_playable(&trap);
                if suits {
                    traps.push([&script[..earlier * plain.len()], &trap].concat());
                }
                !suits
            });
        }
        if wanted.is_empty() {
            break;
        }
    }
    traps.sort_by_key(Vec::len);
    Ok(traps)
}
