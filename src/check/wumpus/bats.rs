//! Flights. The program draws where they end, so these checks fly often, and lay traps where they
//! have seen a flight end before.

use super::Exam;
use super::checks::{
    BATS_MOVE, EATEN, FLIGHT, FLIGHT_NUMBER, FLIGHT_SENSES, LANDING, MOVE_NUMBERS, PITS, SLIP,
    UNDO_BATS, UNDO_FLIGHT,
};
use super::habits::Instruction::{Move, Set};
use super::habits::{Instruction, Piece, Script};
use super::judge::{Aspect, Focus};
use super::model::Flights;
use super::screen::{Screen, screens};
use super::stage::{Stage, exit_besides, hazards, room, watched};
use super::trial::Trial;
use crate::check::checklist::Finding;
use crate::check::runner::Stop;
use crate::game::wumpus::cave::{ROOMS, Room, Rooms};

pub const COLONIES: [Piece; 2] = [Piece::Bats1, Piece::Bats2];
/// Fewer than one flight in three is untypical, so a right program has all of these so less than
/// once in a billion checks.
const CHANCES: usize = ROOMS;
/// A run ends at the first deadly landing, which is seldom as late as this.
const FLIGHTS_A_RUN: usize = 15;
/// About one run in four ends on the Wumpus, so this many nearly always include one.
const MOST_RUNS: usize = 30;
/// Colonies that may merge do so in one flight of 19, and about five flights of a run are judged.
const MERGING_RUNS: usize = 12;

/// Returns whether both colonies were seen to leave their rooms, as undoing that needs.
pub fn check_bats(exam: &mut Exam) -> Result<bool, Stop> {
    let stage = exam.stage();
    if !stage.0.has(Piece::Bats1) {
        exam.do_without("bats", &FLIGHT, &[&UNDO_FLIGHT, &UNDO_BATS])?;
        return Ok(false);
    }
    exam.list.run(&FLIGHT, &[], || typical_flights(&mut exam.trial, &[]))?;
    exam.list.attempt(&FLIGHT_NUMBER, &[&FLIGHT], &[&MOVE_NUMBERS], || {
        typical_flights(&mut exam.trial, &[Aspect::MoveNumber])
    })?;
    let repeats = exam.list.has_passed(&FLIGHT) && do_flights_repeat(&mut exam.trial)?;

    let mut do_move = false;
    exam.list.run(&BATS_MOVE, &[&FLIGHT], || {
        let moving = match stage.0.has_look() {
            true => typical_flights(&mut exam.trial, &[Aspect::Bats])?,
            false => return_after_flights(&mut exam.trial)?,
        };
        do_move = matches!(moving, Finding::Passed);
        if !do_move || !stage.0.has_look() {
            return Ok(moving);
        }
        // A trap misses if the seed has changed since it was laid, so numbers must be able to do
        // it.
        let traps = if repeats { merging_traps(&mut exam.trial)? } else { Vec::new() };
        let scripts = traps.into_iter().chain(many_flights(stage, MERGING_RUNS));
        let scripts = scripts.map(|script| watched(script, stage));
        exam.trial.games(scripts, &Focus::on(&[Aspect::Bats]), |_, _| true)
    })?;

    let aspects: &[_] = if exam.list.has_passed(&SLIP) { &[Aspect::Wumpus] } else { &[] };
    exam.list.run(&LANDING, &[&FLIGHT, &PITS, &EATEN], || {
        let focus = Focus::on(aspects).with(Flights::All);
        let traps = if repeats { landing_traps(&mut exam.trial)? } else { Vec::new() };
        fly_into_each_hazard(&mut exam.trial, traps, &focus)
    })?;

    // The rustling may have been worked out before the colony moved, which only `c` can show.
    let is_seen = stage.0.has_look() && exam.list.has_passed(&BATS_MOVE);
    let aspects: &[_] = if is_seen { &[Aspect::Senses, Aspect::Bats] } else { &[Aspect::Senses] };
    exam.check_flights(&FLIGHT_SENSES, &[&FLIGHT], aspects, many_flights(stage, MOST_RUNS), 6)?;
    Ok(do_move)
}

/// Walks in on `colony` in room `bats`.
fn flight(stage: Stage, colony: Piece, bats: Room, others: &[(Piece, Room)]) -> Script {
    let taken: Vec<_> =
        others.iter().map(|(_, room)| *room).chain(stage.0.doubted_from(bats).iter()).collect();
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
fn typical_flights(trial: &mut Trial, aspects: &[Aspect]) -> Result<Finding, Stop> {
    let stage = Stage(trial.habits);
    let looks = aspects.contains(&Aspect::Bats);
    let focus = Focus::on(aspects).with(Flights::Typical);
    for colony in COLONIES {
        let scripts = (1..=CHANCES).map(|bats| flight(stage, colony, room(bats), &[]));
        let scripts = scripts.filter(|script| stage.is_playable(script));
        let scripts = scripts.map(|script| if looks { watched(script, stage) } else { script });
        let finding = trial.any(scripts.collect(), &focus)?;
        if !matches!(finding, Finding::Passed) {
            return Ok(finding);
        }
    }
    Ok(Finding::Passed)
}

/// Without `c`: walks back after each flight, to see whether the bats are still there. A right
/// program leaves them less than one time in ten, so it all but never comes to `STAYS` first.
fn return_after_flights(trial: &mut Trial) -> Result<Finding, Stop> {
    const STAYS: usize = 12;
    const LEAVES: usize = 5;
    let stage = Stage(trial.habits);
    for colony in COLONIES {
        let (mut stays, mut leaves) = (Vec::new(), 0);
        for run in 0..MOST_RUNS {
            let rooms = (0..8).map(|index| room(run * 3 + index * 7));
            let scenes: Vec<_> =
                rooms.map(|bats| (bats, there_and_back(stage, colony, bats))).collect();
            let screens =
                trial.screens(&scenes.iter().flat_map(|it| it.1.clone()).collect::<Script>())?;
            let mut end = 0;
            for (bats, scene) in scenes {
                end += scene.len();
                let Some([before, after]) = screens.get(end - 1..=end) else { break };
                let place = |screen: &Screen| {
                    screen.room.and_then(Room::new).filter(|_| screen.is_prompted)
                };
                if place(before).is_some_and(|room| bats.neighbours().contains(room)) {
                    if place(after) == Some(bats) { leaves += 1 } else { stays.push(scene) }
                }
            }
            if leaves >= LEAVES || stays.len() >= STAYS {
                break;
            }
        }
        match stays.first() {
            Some(scene) if stays.len() >= STAYS && stays.len() > leaves * 2 => {
                let problem = format!(
                    "After {} of {} flights, walking back to the bats' room started another \
                     flight.",
                    stays.len(),
                    stays.len() + leaves
                );
                let run = trial.run(scene)?;
                return Ok(trial
                    .runner
                    .failure(&run, problem, "(The last move enters an empty room.)")
                    .into());
            }
            _ if leaves >= LEAVES => {}
            _ => {
                return Ok(Finding::CouldNotCheck(
                    "the way back to the bats' room was not found".into(),
                ));
            }
        }
    }
    Ok(Finding::Passed)
}

/// A flight, and then moves that lead back to `bats` from anywhere. They name the furthest rooms
/// first, and a move to a room that is not adjacent is merely refused.
fn there_and_back(stage: Stage, colony: Piece, bats: Room) -> Script {
    let mut script = flight(stage, colony, bats, &[]);
    let Some(Set(board)) = script.first() else { return script };
    let mut rooms = vec![bats];
    for index in 0..ROOMS {
        let Some(room) = rooms.get(index) else { break };
        let known = hazards(board) | rooms.iter().copied().collect::<Rooms>();
        rooms.extend((room.neighbours() & !known).iter());
    }
    script.extend(rooms.into_iter().rev().map(Move));
    script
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

/// Flies until each pit and the Wumpus have ended a game. The traps make that quick.
fn fly_into_each_hazard(
    trial: &mut Trial,
    traps: Vec<Script>,
    focus: &Focus,
) -> Result<Finding, Stop> {
    let stage = Stage(trial.habits);
    let mut traps_left = traps.len();
    let scripts =
        traps.into_iter().chain(many_flights(stage, MOST_RUNS)).map(|it| watched(it, stage));
    let mut unseen = vec![Piece::Pit1, Piece::Pit2, Piece::Wumpus];
    trial.every_until(scripts, focus, |script, run| {
        let killer = deadly_landing(script, screens(&run.stdout, script.len(), &stage.0.wording));
        traps_left = traps_left.saturating_sub(1);
        unseen.retain(|piece| Some(*piece) != killer);
        unseen.is_empty() && traps_left == 0
    })
}

/// The hazard on which the last flight ended the game, if the rules leave no doubt that it should.
fn deadly_landing(script: &[Instruction], mut screens: Vec<Screen>) -> Option<Piece> {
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

/// A program seeded by the time seems to repeat, within a second, and that is enough to lay traps.
fn do_flights_repeat(trial: &mut Trial) -> Result<bool, Stop> {
    let stage = Stage(trial.habits);
    let script = watched(many_flights(stage, 1).concat(), stage);
    Ok(trial.run(&script)?.stdout == trial.run(&script)?.stdout)
}

/// Sees where each colony goes after a flight, and puts the other colony there beforehand.
fn merging_traps(trial: &mut Trial) -> Result<Vec<Script>, Stop> {
    let stage = Stage(trial.habits);
    let mut traps = Vec::new();
    for (colony, other, bats) in [(Piece::Bats1, Piece::Bats2, 5), (Piece::Bats2, Piece::Bats1, 12)]
    {
        let script = watched(flight(stage, colony, room(bats), &[]), stage);
        let screens = trial.screens(&script)?;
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
        let screens = trial.screens(&script)?;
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
