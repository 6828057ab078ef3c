//! Undo, and the memory behind it. Most scenes walk into their board before the turn that they
//! undo, so that an `r` which is not stored in its node fails only the check that is about that.

use super::Exam;
use super::bats::COLONIES;
use super::checks::{
    ARROW_FALLS, BATS_MOVE, EXIT, FLIGHT, FREES, HIT, LONG_GAME, MEMORY, MESSAGE, MISS,
    MOVE_NUMBERS, NO_ARROW, NODES, OWN_ARROW, PICK_UP, REFUSED, SENSES, SLIP, UNDO_ARROW,
    UNDO_AT_START, UNDO_BATS, UNDO_FLIGHT, UNDO_LONG_GAME, UNDO_MOVE, UNDO_NO_TURN, UNDO_NUMBER,
    UNDO_SENSES, UNDO_SET, UNDO_SEVERAL, UNDO_SHOT, UNDO_WUMPUS,
};
use super::habits::Instruction::{Look, Map, Move, Undo};
use super::habits::{Instruction, Piece, Script};
use super::judge::{Aspect, Focus};
use super::scenes::{LONG_GAME_MOVES, aim, long_game};
use super::screen::screens;
use super::stage::{Stage, room, watched};
use super::trial::Trial;
use crate::check::build::Build;
use crate::check::checklist::{Failure, Finding};
use crate::check::report::ListEvidence;
use crate::check::runner::Stop;
use crate::check::shrink::Shrinker;
use crate::check::transcript::Transcript;
use crate::game::wumpus::board::Board;
use crate::game::wumpus::cave::ROOMS;

const SORRY: &str = "Sorry, you can't undo past the beginning of the game.  Please retry.";
/// How many turns the heap is counted over.
const HEAP_TURNS: usize = 30;
/// Of flights. All of these end on their first landing in about one check of a hundred.
const USUAL_RUNS: usize = 3;

pub fn check_undo(exam: &mut Exam, do_bats_move: bool, build: Option<&Build>) -> Result<(), Stop> {
    check_list(exam)?;
    check_pieces(exam, do_bats_move)?;
    check_set(exam)?;
    // It stops short of the node that `r` wrote.
    let there_and_back =
        [long_game(exam.stage(), LONG_GAME_MOVES), vec![Undo; LONG_GAME_MOVES - 1]];
    exam.attempt(
        &UNDO_LONG_GAME,
        &[&UNDO_SEVERAL],
        &[&LONG_GAME],
        &[],
        vec![there_and_back.concat()],
    )?;
    check_memory(exam, build.filter(|build| build.is_c()))
}

/// Each turn pushes one node, nothing else pushes any, and the first is never popped.
fn check_list(exam: &mut Exam) -> Result<(), Stop> {
    let stage = exam.stage();
    let board = stage.board(room(1), &[(Piece::Pit1, room(6))], &[room(9)]);
    let one = stage.walked_in(board, &[Move(room(5)), Undo]);
    let two = [Move(room(8)), Move(room(9)), Undo, Undo, Move(room(5)), Undo];
    let mut walks = vec![one.clone(), stage.walked_in(board, &two)];
    exam.check(&UNDO_MOVE, &[], &[], walks[..1].to_vec())?;
    exam.check(&UNDO_SEVERAL, &[&UNDO_MOVE], &[], walks[1..].to_vec())?;
    if !exam.list.has_passed(&UNDO_SEVERAL) {
        walks.pop();
    }
    exam.check(&UNDO_NUMBER, &[&UNDO_MOVE], &[Aspect::MoveNumber], walks)?;
    exam.check(&UNDO_SENSES, &[&UNDO_MOVE], &[Aspect::Senses], vec![one.clone()])?;
    let number: &[_] = if exam.list.has_passed(&UNDO_NUMBER) { &[Aspect::MoveNumber] } else { &[] };
    let mut at_start = vec![[vec![Undo, Undo], one].concat()];
    if exam.list.has_passed(&UNDO_MOVE) {
        at_start.extend(first_turn_that_stays(exam, board)?);
    }
    exam.check(&UNDO_AT_START, &[&UNDO_MOVE], number, at_start)?;
    exam.list.attempt(&MESSAGE, &[&UNDO_MOVE], &[&UNDO_AT_START], || message(&mut exam.trial))?;

    // From here on the number would show another check's bug, such as a shot that is not counted.
    let mut no_turns = vec![Move(room(20)), Map];
    no_turns.extend(stage.0.has_look().then_some(Look));
    let scripts = no_turns.into_iter().map(|it| stage.walked_in(board, &[Move(room(5)), it, Undo]));
    exam.attempt(
        &UNDO_NO_TURN,
        &[&UNDO_MOVE],
        &[&REFUSED, &MOVE_NUMBERS],
        &[],
        stage.joined(scripts),
    )?;
    if stage.0.has(Piece::Arrow) {
        let shot = stage.walked_in(far_from_wumpus(stage), &[aim(&[5]), Undo]);
        exam.check(&UNDO_SHOT, &[&UNDO_MOVE, &MISS], &[], vec![shot])?;
    }
    if stage.0.has(Piece::Bats1) {
        // With `c` these are the scripts of the check of the bats, so the same runs serve both.
        let scripts = flights(stage).into_iter().map(|script| watched(script, stage));
        exam.check_flights(
            &UNDO_FLIGHT,
            &[&UNDO_MOVE, &FLIGHT],
            &[],
            scripts.collect(),
            USUAL_RUNS,
        )?;
    }
    Ok(())
}

/// A script whose first turn the program will not undo, if there is one. It is not enough that the
/// script goes wrong: an `r` that is not stored also does that, by going back to the dealt room.
fn first_turn_that_stays(exam: &mut Exam, board: Board) -> Result<Option<Script>, Stop> {
    let stage = exam.stage();
    let scripts = [5, 8].map(|to| stage.detour(vec![stage.set(board), Move(room(to)), Undo]));
    for script in scripts.into_iter().flatten() {
        if let [dealt, _, moved, undone] = &exam.trial.screens(&script)?[..]
            && dealt.room != moved.room
        {
            return Ok((undone.room == moved.room).then_some(script));
        }
    }
    Ok(None)
}

fn message(trial: &mut Trial) -> Result<Finding, Stop> {
    let letters = |text: &str| -> String {
        text.to_lowercase().replace("cannot", "can't").matches(char::is_alphabetic).collect()
    };
    let run = trial.run(&[Undo])?;
    let said = screens(&run.stdout, 1, &trial.habits.wording).pop().unwrap_or_default().text;
    let due = letters(SORRY.split('.').next().unwrap_or(SORRY));
    // A program may keep its complaints for stderr, whatever they say.
    if letters(&said).contains(&due) || letters(&run.stderr).contains(&due) {
        return Ok(Finding::Passed);
    }
    let problem = "After `u` at the start, that message is not printed.".into();
    Ok(Failure { got: said + &run.stderr, ..trial.runner.failure(&run, problem, SORRY) }.into())
}

/// Undo can be seen to restore only what the turn before it has changed.
fn check_pieces(exam: &mut Exam, do_bats_move: bool) -> Result<(), Stop> {
    let stage = exam.stage();
    let board = stage.board(room(8), &[(Piece::Wumpus, room(7))], &[]);
    let mut turns = vec![Move(room(7))];
    turns.extend(exam.list.has_passed(&UNDO_SHOT).then(|| aim(&[9])));
    let mut scripts = Vec::new();
    for turn in turns {
        if let Some(script) = stage.detour(stage.walked_in(board, &[turn]))
            && moves_the_wumpus(&mut exam.trial, &script)?
        {
            scripts.push([script, vec![Undo]].concat());
        }
    }
    let rests_on: &[_] = if scripts.is_empty() { &[&UNDO_MOVE, &SLIP] } else { &[&UNDO_MOVE] };
    exam.check(&UNDO_WUMPUS, rests_on, &[Aspect::Wumpus], stage.joined(scripts))?;

    if stage.0.has(Piece::Arrow) {
        let aspects: &[_] = if exam.list.has_passed(&ARROW_FALLS) { &[Aspect::Arrow] } else { &[] };
        let mut rests_on = vec![&UNDO_SHOT, &HIT, &NO_ARROW];
        // A has-arrow flag shows in no `c`, so these end in a shot that must or must not end the
        // game.
        let telling_shot = if exam.list.has_passed(&OWN_ARROW) {
            aim(&[2, 1])
        } else {
            rests_on.push(&UNDO_WUMPUS);
            aim(&[2, 10, 11])
        };
        exam.check(&UNDO_ARROW, &rests_on, aspects, arrow_scripts(exam, telling_shot))?;
    }
    if stage.0.has(Piece::Bats1) {
        let rests_on: &[_] =
            if do_bats_move { &[&UNDO_FLIGHT] } else { &[&UNDO_FLIGHT, &BATS_MOVE] };
        exam.check_flights(&UNDO_BATS, rests_on, &[Aspect::Bats], flights(stage), USUAL_RUNS)?;
    }
    Ok(())
}

/// Whether he leaves his room, rightly or not, in a script that ends by disturbing him from next
/// door.
fn moves_the_wumpus(trial: &mut Trial, script: &[Instruction]) -> Result<bool, Stop> {
    let habits = trial.habits;
    let script = [script, if habits.has_look() { &[Look] } else { &[] }].concat();
    let screens = trial.screens(&script)?;
    let Some(last) = screens.get(script.len()).filter(|it| it.is_prompted) else {
        return Ok(false);
    };
    Ok(match (habits.column(Piece::Wumpus), script.first(), script.last()) {
        (Some(column), Some(Instruction::Set(board)), _) => {
            last.numbers.get(column) != Some(&Piece::Wumpus.number_on(board))
        }
        // From his room he can go only next door, and from next door only further off.
        (_, _, turn) => {
            last.sense_words.concat().contains(&habits.senses[0]) == matches!(turn, Some(Move(_)))
        }
    })
}

fn arrow_scripts(exam: &Exam, tell: Instruction) -> Vec<Script> {
    let stage = exam.stage();
    let board = far_from_wumpus(stage);
    let mut scripts = vec![stage.walked_in(board, &[aim(&[5]), Undo, tell.clone()])];
    if exam.list.has_passed(&PICK_UP) {
        let on_floor = Board { arrow: Some(room(5)), ..board };
        scripts.push(stage.walked_in(on_floor, &[Move(room(5)), Undo, tell.clone()]));
        if exam.list.has_passed(&ARROW_FALLS) && exam.list.has_passed(&OWN_ARROW) {
            scripts.push(stage.walked_in(board, &[aim(&[5]), Move(room(5)), Undo, tell]));
        }
    }
    scripts
}

fn check_set(exam: &mut Exam) -> Result<(), Stop> {
    let stage = exam.stage();
    let mut aspects = Vec::new();
    let pieces =
        [(&UNDO_WUMPUS, Aspect::Wumpus), (&UNDO_BATS, Aspect::Bats), (&UNDO_ARROW, Aspect::Arrow)];
    for (check, aspect) in pieces {
        // A `c` between two `u`s must push no node.
        let is_sound = exam.list.has_passed(check) && exam.list.has_passed(&UNDO_NO_TURN);
        if is_sound && stage.0.has_look() {
            aspects.push(aspect);
        }
    }
    if exam.list.failure_under(&[&SENSES, &UNDO_SENSES, &UNDO_WUMPUS, &UNDO_BATS]).is_none() {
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
    exam.attempt(&UNDO_SET, &[&UNDO_MOVE], &[&UNDO_AT_START, &UNDO_SEVERAL], &aspects, scripts)
}

/// The player is in room 1. After a miss, the Wumpus goes from room 11 to room 10.
fn far_from_wumpus(stage: Stage) -> Board {
    stage.board(room(1), &[(Piece::Wumpus, room(11))], &[])
}

/// Many runs, since a deadly landing ends one early. They start on every board in turn, because a
/// program with a fixed seed always lands in the same room first.
fn flights(stage: Stage) -> Vec<Script> {
    let one = |index: usize| {
        let player = room(index * 3 + 1);
        let bats = player.exits()[2];
        let board = stage.board(player, &[(COLONIES[(index + index / 4) % 2], bats)], &[]);
        stage.walked_in(board, &[Move(bats), Undo])
    };
    let starts = (0..USUAL_RUNS).map(|run| run * 4).chain(0..ROOMS);
    starts.flat_map(|start| stage.joined((start..start + 4).map(one))).collect()
}

/// Runs the scripts of undo again, under AddressSanitizer if the program was built from C or C++.
fn check_memory(exam: &mut Exam, build: Option<&Build>) -> Result<(), Stop> {
    let mut scripts = std::mem::take(&mut exam.undo_scripts);
    scripts.sort_by_key(Vec::len);
    scripts.dedup();
    let mut why_no_heap =
        "the list can be seen only in a program built from C or C++ source".to_owned();
    if let Some(build) = build {
        exam.list.show_progress(MEMORY.name);
        match build.sanitized() {
            Ok(sanitized) => {
                let plain = exam.trial.runner.switch_to(sanitized);
                let result = look_inside(exam, &scripts, &build.paths);
                exam.trial.runner.switch_to(plain);
                result?;
                why_no_heap = "the program does not run under AddressSanitizer".into();
            }
            Err(error) => {
                let error = crate::check::transcript::last_lines(&error, 2).replace('\n', " ");
                why_no_heap =
                    format!("the program could not be built with AddressSanitizer: {error}");
                // On Windows g++ has none, and a student there should still get a mark.
                match cfg!(target_os = "linux") {
                    true => exam.list.run(&MEMORY, &[&UNDO_MOVE], || {
                        Ok(Finding::CouldNotCheck(why_no_heap.clone()))
                    })?,
                    false => {
                        exam.list.notes.push(format!("Memory was not checked, since {why_no_heap}"))
                    }
                }
            }
        }
    }
    // Freeing a node twice often shows as a crash at `x`, when the rest of the list is freed.
    let focus = Focus { includes_exit: true, ..Focus::on(&[]) };
    exam.list.attempt(&MEMORY, &[&UNDO_MOVE], &[&EXIT], || {
        // Starting is slow in some languages, so a few of all lengths must do.
        let scripts = scripts.into_iter().rev().step_by(6);
        exam.trial.games(scripts, &focus, |script, fault| {
            fault.at == script.len() && fault.aspect == Aspect::Conduct
        })
    })?;
    for check in [&NODES, &FREES] {
        exam.list.run(check, &[&UNDO_MOVE], || Ok(Finding::CouldNotCheck(why_no_heap.clone())))?;
    }
    Ok(())
}

fn look_inside(exam: &mut Exam, scripts: &[Script], paths: &[String]) -> Result<(), Stop> {
    let habits = exam.trial.habits;
    let mut has_run = false;
    let mut other_error = None;
    for script in scripts {
        let run = exam.trial.run(script)?;
        has_run |= screens(&run.stdout, 0, &habits.wording).iter().any(|it| it.is_prompted);
        let (misuses, others): (Vec<_>, Vec<_>) =
            MemoryError::all_in(&run, paths).into_iter().partition(|it| it.is_about_freeing);
        other_error = other_error.or(others.into_iter().next());
        if let Some(misuse) = misuses.into_iter().next() {
            let sentence = misuse.sentence.clone();
            let mut shrinker = Shrinker::new(script.clone(), (run, misuse));
            shrinker.leave_out_parts(&mut |script| {
                let run = exam.trial.runner.run_in_haste(&habits.feed(script))?;
                let same = MemoryError::all_in(&run, paths)
                    .into_iter()
                    .find(|it| it.sentence == sentence)?;
                Some((run, same))
            });
            let (run, misuse) = shrinker.proof;
            let mut failure =
                exam.trial.runner.failure(&run, sentence, "(No error from AddressSanitizer.)");
            (failure.got, failure.cause) = (misuse.trace, None);
            failure.repeat.insert_str(0, "# Compile with -g -fsanitize=address, and then:\n");
            exam.list.record(&MEMORY, failure.into());
            break;
        }
    }
    exam.list.notes.extend(other_error.map(|error| error.sentence));
    if !has_run {
        let reason = "the program does not run under AddressSanitizer";
        return exam.list.run(&MEMORY, &[&UNDO_MOVE], || Ok(Finding::CouldNotCheck(reason.into())));
    }
    if exam.list.has_passed(&UNDO_MOVE) { count_heap(exam) } else { Ok(()) }
}

/// One report of AddressSanitizer's.
struct MemoryError {
    is_about_freeing: bool,
    /// What happened, and at which of the student's lines.
    sentence: String,
    trace: String,
}

impl MemoryError {
    fn all_in(run: &Transcript, paths: &[String]) -> Vec<Self> {
        let streams = [&run.stderr, &run.stdout].into_iter();
        let reports = streams.flat_map(|text| text.split("ERROR: AddressSanitizer: ").skip(1));
        reports.take(20).map(|report| Self::read(report, paths)).collect()
    }

    fn read(report: &str, paths: &[String]) -> Self {
        // The first frame in one of the student's files, as `main.cpp:12`.
        let own_line = |stack: &str| {
            stack.lines().filter(|line| line.trim_start().starts_with('#')).find_map(|frame| {
                paths.iter().find_map(|path| {
                    let (before, after) = frame.rsplit_once(&format!("{path}:"))?;
                    let line = after.split(|it: char| !it.is_ascii_digit()).next()?;
                    (before.ends_with(['/', ' '])
                        && !before.contains(" ../")
                        && !before.contains("/usr/"))
                    .then(|| format!("{path}:{line}"))
                })
            })
        };
        let report = report.split("SUMMARY:").next().unwrap_or(report);
        let kind =
            report.trim_start_matches("attempting ").split_whitespace().next().unwrap_or_default();
        let at = own_line(report).map(|line| format!(" at {line}")).unwrap_or_default();
        let freed = report.split_once("freed by thread").and_then(|(_, stack)| own_line(stack));
        let freed = freed.map(|line| format!(" It was freed at {line}.")).unwrap_or_default();
        let (is_about_freeing, sentence) = match kind {
            "heap-use-after-free" => {
                (true, format!("Memory is used after it is freed{at}.{freed}"))
            }
            "double-free" => (true, format!("Memory is freed a second time{at}.{freed}")),
            _ => (
                false,
                format!("AddressSanitizer reports {kind}{at}, which may be behind a failed check."),
            ),
        };
        Self { is_about_freeing, sentence, trace: format!("AddressSanitizer: {kind}{at}") }
    }
}

/// Compares the most blocks that are ever live in three games. A list may take its nodes from a
/// pool, and an array may hold pointers, so this is evidence and not proof.
fn count_heap(exam: &mut Exam) -> Result<(), Stop> {
    let stage = exam.stage();
    let Some(long) = stage.detour(long_game(stage, HEAP_TURNS * 2)) else { return Ok(()) };
    let (short, second_half) = long.split_at(HEAP_TURNS + 1);
    let redone = [&long[..], &vec![Undo; HEAP_TURNS], second_half].concat();
    let mut peaks = Vec::new();
    for script in [short, &long, &redone] {
        let mut feed = stage.0.feed(script);
        feed.environment.push(("WUMPD_HEAP".into(), "1".into()));
        let run = exam.trial.runner.run(&feed)?;
        let count =
            [&run.stderr, &run.stdout].into_iter().find_map(|text| text.rsplit_once("wumpd heap "));
        let peak =
            count.and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<usize>().ok());
        peaks.push((peak.unwrap_or(0), run));
    }
    let growth = |game: usize| peaks[game].0.saturating_sub(peaks[game - 1].0);
    // Output and input may take a block or two of their own.
    let (evidence, note, failed) = match [1, 2].map(|game| growth(game) >= HEAP_TURNS - 5) {
        [false, _] => (
            ListEvidence::NotSeen,
            "no node is allocated for a turn: is this an array?",
            Some((&NODES, 1)),
        ),
        [true, true] => (ListEvidence::NeverFreed, "undo never frees its node.", Some((&FREES, 2))),
        [true, false] => {
            (ListEvidence::Seen, "each turn allocates a node, and undo frees it.", None)
        }
    };
    exam.list.list_evidence = Some(evidence);
    exam.list.notes.push(format!("On the heap, {note}"));
    if let Some((check, game)) = failed {
        let blocks = |count: usize| {
            format!("({count} more blocks on the heap after the last {HEAP_TURNS} turns.)")
        };
        let due = if game == 1 { HEAP_TURNS } else { 0 };
        let failure =
            exam.trial.runner.failure(&peaks[game].1, format!("On the heap, {note}"), &blocks(due));
        exam.list.record(check, Failure { got: blocks(growth(game)), ..failure }.into());
    }
    exam.list.record(&NODES, Finding::Passed);
    exam.list.run(&FREES, &[&NODES], || Ok(Finding::Passed))
}
