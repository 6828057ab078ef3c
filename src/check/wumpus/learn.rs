//! Finds out a program's habits by trying them. Nothing here is held against the program: where no
//! habit fits, the handout's is kept, and a named check then shows what goes wrong.

use std::time::Duration;

use super::difference::Aspect;
use super::habits::{Arming, HANDOUT_SENSES, Habits, LetterCase, LineBreaks};
use super::instruction::Instruction::{Look, Move, Set, Shoot};
use super::instruction::{Instruction, Script};
use super::judge::{Focus, Judgement, judge};
use super::piece::{HAZARDS, Piece, USUAL_ORDERS, order_named_in};
use super::screen::{Screen, screens};
use super::stage::{Stage, room};
use crate::check::program::{Runner, Stop, Termination, Transcript};
use crate::game::wumpus::board::Board;
use crate::game::wumpus::cave::Room;

/// A wrong guess may leave the program spinning, so a hang is given up on sooner than usual.
const PATIENCE: Duration = Duration::from_secs(2);

/// How to make the program start and stop, and what it does with `x` alone.
pub fn opening(runner: &mut Runner) -> Result<(Habits, Transcript), Stop> {
    let handout = Habits::default();
    let first = runner.run(&handout.feed(&[]))?;
    // A program that spins at the end of its input may have printed nothing yet.
    let may_be_waiting = first.stdout.is_empty() || first.stdout.to_lowercase().contains("enter");
    if may_be_waiting && !is_right(&[], &first, &handout, &[]) {
        let guesses = [
            Habits { case: LetterCase::Upper, ..handout.clone() },
            Habits { waits_for_enter: true, ..handout.clone() },
            Habits { waits_for_enter: true, case: LetterCase::Upper, ..handout.clone() },
        ];
        for guess in guesses {
            let run = runner.run_within(&guess.feed(&[]), PATIENCE / 2)?;
            if is_right(&[], &run, &guess, &[]) {
                return Ok((guess, run));
            }
        }
    }
    Ok((handout, first))
}

/// Learns the rest. Returns `false` if `r` does not work, since then nothing can be learnt.
pub fn habits(runner: &mut Runner, habits: &mut Habits) -> Result<bool, Stop> {
    let header = order_named_in(&last_screen(runner, habits, &[Look])?.text);
    if !learn_set(runner, habits, header.as_deref())? {
        return Ok(false);
    }
    habits.columns = columns(runner, habits, header.as_deref())?;
    habits.senses = sense_sentences(runner, habits)?;
    learn_moves(runner, habits)?;
    if habits.has(Piece::Arrow) {
        learn_shots(runner, habits)?;
    }
    Ok(true)
}

fn learn_set(
    runner: &mut Runner,
    habits: &mut Habits,
    header: Option<&[Piece]>,
) -> Result<bool, Stop> {
    let mut cases = vec![habits.case];
    if habits.case == LetterCase::Lower {
        cases.extend([LetterCase::UpperSet, LetterCase::Upper]);
    }
    for case in cases {
        let asked = Habits { case, ..habits.clone() };
        let run = runner.run_within(&asked.feed(&sensing(&asked)[..1]), PATIENCE)?;
        let prompt = screens(&run.stdout, 1).get(1).and_then(|it| order_named_in(&it.text));
        let mut named: Vec<_> = header.into_iter().chain(prompt.as_deref()).collect();
        named.dedup();
        // Too many numbers do less harm than too few.
        named.sort_by_key(|order| std::cmp::Reverse(order.len()));
        if let Some(order) = named.first() {
            habits.order = order.to_vec();
        }
        let orders = if named.is_empty() { &USUAL_ORDERS[..] } else { &named };
        for set_breaks in [LineBreaks::AfterLetter, LineBreaks::None, LineBreaks::Everywhere] {
            let guess =
                |order: &&[Piece]| Habits { order: order.to_vec(), set_breaks, ..asked.clone() };
            match best_order(runner, orders.iter().map(guess))? {
                Ok(found) => {
                    *habits = found;
                    return Ok(true);
                }
                Err(Termination::Hung) => return Ok(false),
                Err(_) => {}
            }
        }
    }
    Ok(false)
}

/// The senses tell the orders apart. If they are broken, the first order that is read will do.
/// If none is read, this gives the way in which the last run ended.
fn best_order(
    runner: &mut Runner,
    guesses: impl Iterator<Item = Habits>,
) -> Result<Result<Habits, Termination>, Stop> {
    let mut best = Err(Termination::Exited);
    for guess in guesses {
        let script = sensing(&guess);
        let run = runner.run_within(&guess.feed(&script), PATIENCE)?;
        if is_right(&script, &run, &guess, &[Aspect::Senses]) {
            return Ok(Ok(guess));
        }
        if best.is_err() {
            best =
                if is_right(&script, &run, &guess, &[]) { Ok(guess) } else { Err(run.termination) };
        }
        if run.termination == Termination::Hung {
            break;
        }
    }
    Ok(best)
}

/// A board with nothing next door, and then one for each hazard next door.
fn sensing(habits: &Habits) -> Script {
    let stage = Stage(habits);
    let hazards = HAZARDS.into_iter().filter(|piece| habits.has(*piece));
    let boards = hazards.map(|piece| stage.board(room(1), &[(piece, room(2))], &[]));
    std::iter::once(stage.board(room(1), &[], &[])).chain(boards).map(|it| stage.set(it)).collect()
}

/// Finds each piece among the numbers of `c`, by setting two boards and seeing what changes.
fn columns(
    runner: &mut Runner,
    habits: &Habits,
    header: Option<&[Piece]>,
) -> Result<Vec<(Piece, usize)>, Stop> {
    let boards = [[11, 3, 5, 7, 14, 16, 18], [9, 4, 12, 15, 17, 19, 6]].map(|numbers| {
        let [player, wumpus, bats1, bats2, pit1, pit2, arrow] = numbers.map(room);
        Board { player, wumpus, bats: [bats1, bats2], pits: [pit1, pit2], arrow: Some(arrow) }
    });
    let script = [Set(boards[0]), Look, Set(boards[1]), Look];
    let run = runner.run_within(&habits.feed(&script), PATIENCE)?;
    let [_, _, first, _, second] = &screens(&run.stdout, script.len())[..] else {
        return Ok(Vec::new());
    };
    let column = |piece: &Piece| {
        let wanted = (&piece.number_on(&boards[0]), &piece.number_on(&boards[1]));
        Some((*piece, first.numbers.iter().zip(&second.numbers).position(|it| it == wanted)?))
    };
    let found: Vec<_> = habits.order.iter().filter_map(column).collect();

    // A table is read by its header, so that a number in the wrong column shows.
    let start = found.iter().map(|(_, column)| *column).min().unwrap_or(0);
    if let Some(header) = header
        && header.len() == habits.order.len()
        && found.len() > header.len() / 2
        && found.iter().all(|(_, column)| *column < start + header.len())
    {
        return Ok(header.iter().copied().zip(start..).collect());
    }
    let is_found = |piece: &Piece| *piece == Piece::Arrow || column(piece).is_some();
    Ok(if habits.order.iter().all(is_found) { found } else { Vec::new() })
}

/// The handout's sentences, or else the words that a hazard next door adds to the screen.
fn sense_sentences(runner: &mut Runner, habits: &Habits) -> Result<[String; 3], Stop> {
    let stage = Stage(habits);
    let beside = |piece| stage.set(stage.board(room(1), &[(piece, room(2))], &[]));
    let [wumpus, pit, bats] = [Piece::Wumpus, Piece::Pit1, Piece::Bats1].map(beside);
    let script = [stage.set(stage.board(room(1), &[], &[])), wumpus, pit, bats];
    let run = runner.run_within(&habits.feed(&script), PATIENCE)?;
    let screens = screens(&run.stdout, script.len());
    let words = |index: usize| -> Vec<&str> {
        let words = screens.get(index).and_then(|screen| screen.sense_words.first());
        words.map(|words| words.split_whitespace().collect()).unwrap_or_default()
    };
    let quiet = words(1);
    Ok(std::array::from_fn(|sense| {
        let told = words(sense + 2);
        let is_handouts = HANDOUT_SENSES.iter().any(|it| told.join(" ").contains(it));
        let start = told.iter().zip(&quiet).take_while(|(a, b)| a == b).count();
        let pairs_from_end = told[start..].iter().rev().zip(quiet[start..].iter().rev());
        let added = &told[start..told.len() - pairs_from_end.take_while(|(a, b)| a == b).count()];
        if is_handouts || added.is_empty() { HANDOUT_SENSES[sense].into() } else { added.join(" ") }
    }))
}

fn learn_moves(runner: &mut Runner, habits: &mut Habits) -> Result<(), Stop> {
    let set = Stage(habits).set(Stage(habits).board(room(1), &[], &[]));
    let script = [set.clone(), Move(room(2)), set];
    let guesses = [LineBreaks::None, LineBreaks::AfterLetter]
        .map(|move_breaks| Habits { move_breaks, ..habits.clone() });
    adopt_first(runner, habits, guesses, |_| script[..2].to_vec())?;

    let run = runner.run_within(&habits.feed(&script), PATIENCE)?;
    let numbers: Vec<_> = screens(&run.stdout, 3).iter().map(|it| it.move_number).collect();
    habits.restarts = matches!(numbers[..], [_, _, Some(2..), Some(1)]);
    Ok(())
}

fn learn_shots(runner: &mut Runner, habits: &mut Habits) -> Result<(), Stop> {
    use LineBreaks::{AfterLetter, AfterLetterAndCount, Everywhere};
    let board = Stage(habits).board(room(1), &[(Piece::Wumpus, room(9))], &[]);
    let hit = Shoot(vec![room(8), room(9)]);
    let mut guesses = Vec::new();
    for arming in [Arming::MinusOne, Arming::OwnRoom, Arming::Walking] {
        for shot_breaks in [AfterLetter, LineBreaks::None, AfterLetterAndCount, Everywhere] {
            guesses.push(Habits { arming: Some(arming), shot_breaks, ..habits.clone() });
        }
    }
    let hitting = |guess: &Habits| Stage(guess).armed(board, std::slice::from_ref(&hit));
    if !adopt_first(runner, habits, guesses, hitting)? {
        return Ok(());
    }

    let stage = Stage(habits);
    let dropped = Board { arrow: Some(room(5)), ..board };
    let gives_back = [stage.armed(board, &[Shoot(vec![room(2)])]), hitting(habits)].concat();
    let takes_away = stage.armed(board, &[Set(dropped), hit.clone()]);
    let resets_arrow = agrees(runner, habits, &gives_back)? && agrees(runner, habits, &takes_away)?;
    habits.resets_arrow = resets_arrow;

    if let Some(column) = habits.column(Piece::Arrow) {
        let picked_up = vec![Set(dropped), Move(room(5)), Move(room(1)), Look];
        let given = Stage(habits).walked_in(board, &[Look]);
        let mut hides = true;
        for script in [picked_up, given] {
            let shown = last_screen(runner, habits, &script)?.numbers.get(column).copied();
            hides &= shown.and_then(Room::new).is_none_or(|shown| shown == board.player);
        }
        habits.hides_held_arrow = hides;
    }
    Ok(())
}

/// Takes on the first of `guesses` with which its script goes right. A second hang ends the search.
fn adopt_first(
    runner: &mut Runner,
    habits: &mut Habits,
    guesses: impl IntoIterator<Item = Habits>,
    script: impl Fn(&Habits) -> Script,
) -> Result<bool, Stop> {
    let mut hangs = 0;
    for guess in guesses {
        let script = script(&guess);
        let run = runner.run_within(&guess.feed(&script), PATIENCE)?;
        if is_right(&script, &run, &guess, &[]) {
            *habits = guess;
            return Ok(true);
        }
        hangs += usize::from(run.termination == Termination::Hung);
        if hangs == 2 {
            break;
        }
    }
    Ok(false)
}

fn agrees(runner: &mut Runner, habits: &Habits, script: &[Instruction]) -> Result<bool, Stop> {
    let run = runner.run_within(&habits.feed(script), PATIENCE)?;
    Ok(is_right(script, &run, habits, &[]))
}

fn is_right(script: &[Instruction], run: &Transcript, habits: &Habits, aspects: &[Aspect]) -> bool {
    matches!(judge(script, run, habits, &Focus::on(aspects)), Judgement::Right)
}

/// The answer to the last instruction, or as far as the program came.
fn last_screen(
    runner: &mut Runner,
    habits: &Habits,
    script: &[Instruction],
) -> Result<Screen, Stop> {
    let run = runner.run_within(&habits.feed(script), PATIENCE)?;
    Ok(screens(&run.stdout, script.len()).pop().unwrap_or_default())
}
