//! Finds out a program's habits by trying them. Nothing here is held against the program: where no
//! habit fits, the handout's is kept, and a named check then shows what goes wrong.

use super::habits::Instruction::{Look, Move, Set, Shoot};
use super::habits::{
    Arming, HANDOUT_SENSES, HAZARDS, Habits, Instruction, LetterCase, LineBreaks, Piece, Script,
    USUAL_ORDERS, order_named_in,
};
use super::judge::{Aspect, Focus, Judgement, judge};
use super::screen::{Screen, Wording, screens};
use super::stage::{Stage, room, tunnels};
use super::trial::Trial;
use crate::check::runner::{Runner, Stop};
use crate::check::transcript::{Termination, Transcript};
use crate::check::typist::Feed;
use crate::game::wumpus::board::Board;
use crate::game::wumpus::cave::{Room, Rooms};
use crate::text::listed;

/// A map with more wrong tunnels than this is no slip: `m` itself is wrong.
const MOST_WRONG_TUNNELS: usize = 12;
/// For a program that holds its output back, so that its questions cannot be read in time.
const BLIND_OPENINGS: [&[&str]; 5] = [&[""], &["n"], &["1"], &["y"], &["Ada", "n"]];

/// How to make the program start and stop, and what it does with `x` alone.
pub fn opening(runner: &mut Runner) -> Result<(Habits, Transcript), Stop> {
    let mut habits = Habits::default();
    let first = runner.converse(&habits.feed(&[]))?;
    let has_begun = |run: &Transcript, habits: &Habits| {
        screens(&run.stdout, 0, &habits.wording)
            .pop()
            .is_some_and(|it| it.is_prompted && it.room.is_some())
    };
    if first.termination.was_stopped() && !has_begun(&first, &habits) {
        return Ok((habits, first));
    }
    if !has_begun(&first, &habits) {
        let run = runner.converse(&Feed { is_unfinished: true, ..Feed::default() })?;
        let waited_at =
            run.typing.left_waiting_at.as_deref().filter(|_| run.typing.unanswered.is_none());
        let opening: String = first.stdout.chars().take(20_000).collect();
        habits.wording = Wording::of(&opening, waited_at.unwrap_or_default());
    }
    if is_right(&[], &first, &habits, &[]) {
        habits.ignores_x = first.termination.was_stopped();
        return Ok((habits, first));
    }
    // A program that holds back its stdout shows a late prompt on stderr, but not its question.
    let is_blind = first.typing.answers == 0
        && (first.typing.left_waiting_at.as_deref().is_none_or(str::is_empty)
            || runner.reads_stderr());
    let openings = std::iter::once(&[][..]).chain(BLIND_OPENINGS.into_iter().filter(|_| is_blind));
    let guesses =
        openings.flat_map(|opening| [(opening, LetterCase::Lower), (opening, LetterCase::Upper)]);
    for (opening, case) in guesses.skip(1) {
        let guess = Habits { opening, case, ..habits.clone() };
        let run = runner.run(&guess.feed(&[]))?;
        if is_right(&[], &run, &guess, &[]) {
            return Ok((guess, run));
        } else if run.termination.was_stopped() {
            break;
        }
    }
    habits.ignores_x = true;
    Ok((habits, first))
}

/// Learns the rest. Returns `false` if `r` does not work, since then nothing can be learnt.
pub fn habits(runner: &mut Runner, habits: &mut Habits) -> Result<bool, Stop> {
    let header = answers(runner, habits, &[Look])?.get(1).and_then(|it| order_named_in(&it.text));
    if !learn_set(runner, habits, header.as_deref())? {
        return Ok(false);
    }
    learn_moves(runner, habits)?;
    habits.wrong_tunnels = wrong_tunnels(runner, habits)?;
    if !habits.wrong_tunnels.is_empty() {
        // The slip may have been in the very tunnel that these go by.
        learn_set(runner, habits, header.as_deref())?;
        learn_moves(runner, habits)?;
    }
    habits.senses = sense_sentences(runner, habits)?;
    learn_look(runner, habits, header.as_deref())?;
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
        let run = runner.run(&asked.feed(&sensing(&asked)[..1]))?;
        let prompt =
            screens(&run.stdout, 1, &habits.wording).get(1).and_then(|it| order_named_in(&it.text));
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
                Err(termination) if termination.was_stopped() => return Ok(false),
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
        let run = runner.run(&guess.feed(&script))?;
        if is_right(&script, &run, &guess, &[Aspect::Senses]) {
            return Ok(Ok(guess));
        }
        if best.is_err() {
            best =
                if is_right(&script, &run, &guess, &[]) { Ok(guess) } else { Err(run.termination) };
        }
        if run.termination.was_stopped() {
            break;
        }
    }
    Ok(best)
}

/// A tunnel from a room whose row is right, in a program whose map may have a slip.
fn sound_tunnel(habits: &Habits) -> (Room, Room) {
    let is_sound = |(from, to): &(Room, Room)| !habits.is_misdrawn(*from) && to.is_even();
    tunnels().find(is_sound).unwrap_or((room(1), room(2)))
}

/// Sets a board with `piece` next door, or with nothing.
fn beside(habits: &Habits, piece: Option<Piece>) -> Instruction {
    let (stage, (from, to)) = (Stage(habits), sound_tunnel(habits));
    stage.set(stage.board(from, piece.map(|piece| (piece, to)).as_slice(), &[]))
}

/// A board with nothing next door, and then one for each hazard next door.
fn sensing(habits: &Habits) -> Script {
    let hazards = HAZARDS.into_iter().filter(|piece| habits.has(*piece)).map(Some);
    std::iter::once(None).chain(hazards).map(|piece| beside(habits, piece)).collect()
}

/// Finds each piece among the numbers of `c`, by setting two boards and seeing what changes.
/// A `c` that is wrong is not used.
fn learn_look(
    runner: &mut Runner,
    habits: &mut Habits,
    header: Option<&[Piece]>,
) -> Result<(), Stop> {
    let boards = [[11, 3, 5, 7, 14, 16, 18], [9, 4, 12, 15, 17, 19, 6]].map(|numbers| {
        let [player, wumpus, bats1, bats2, pit1, pit2, arrow] = numbers.map(room);
        Board { player, wumpus, bats: [bats1, bats2], pits: [pit1, pit2], arrow: Some(arrow) }
    });
    let script = [Set(boards[0]), Look, Set(boards[1]), Look];
    let [_, _, first, _, second] = &answers(runner, habits, &script)?[..] else { return Ok(()) };
    let shown: Vec<_> = first.numbers.iter().copied().zip(second.numbers.iter().copied()).collect();
    let due = |piece: Piece| (piece.number_on(&boards[0]), piece.number_on(&boards[1]));
    let column = |piece: &Piece| Some((*piece, shown.iter().position(|it| *it == due(*piece))?));
    let mut columns: Vec<_> = habits.order.iter().filter_map(column).collect();
    if columns.len() <= habits.order.len() / 2 && header.is_none() {
        return Ok(());
    }

    // A table is read by its header, so that a number in the wrong column shows.
    let start = columns.iter().map(|(_, column)| *column).min().unwrap_or(0);
    if let Some(header) = header
        && header.len() == habits.order.len()
        && columns.iter().all(|(_, column)| *column < start + header.len())
    {
        columns = header.iter().copied().zip(start..).collect();
    }
    let is_shown = |piece: &Piece| {
        // The two of a pair may stand in either order.
        let mut places =
            columns.iter().filter(|(it, _)| it.first_of_pair() == piece.first_of_pair());
        places.any(|(_, column)| shown.get(*column) == Some(&due(*piece)))
    };
    let mut wrong = habits.order.clone();
    wrong.retain(|piece| !is_shown(piece));
    if wrong == [Piece::Arrow] {
        // It may show only whether the arrow is held.
        columns.retain(|(piece, _)| *piece != Piece::Arrow);
    } else if !wrong.is_empty() {
        let mut is_r_right = true;
        for piece in wrong.iter().filter(|piece| HAZARDS.contains(piece)) {
            is_r_right &= is_placed(runner, habits, *piece)?;
        }
        // If it is r that is wrong, c is what will show it.
        if is_r_right {
            let numbers = listed(wrong.iter().map(|piece| due(*piece).0), "and");
            let typed = habits.lines(&script[0]).join(" ");
            let pieces = listed(&wrong, "and");
            habits.look_fault =
                Some(format!("After `{typed}`, c does not show {pieces} in {numbers}."));
            return Ok(());
        }
    }
    habits.columns = columns;
    Ok(())
}

/// Whether `r` puts a hazard where it is told to, going by the senses or by walking into it.
fn is_placed(runner: &mut Runner, habits: &Habits, piece: Piece) -> Result<bool, Stop> {
    let script = [beside(habits, Some(piece)), Move(sound_tunnel(habits).1)];
    let run = runner.run(&habits.feed(&script))?;
    let screens = screens(&run.stdout, script.len(), &habits.wording);
    let is_entered = screens.last().is_some_and(|it| {
        it.is_prompted && it.room == Some(sound_tunnel(habits).1.number().into())
    });
    let sensing = runner.run(&habits.feed(&script[..1]))?;
    Ok(!is_entered || is_right(&script[..1], &sensing, habits, &[Aspect::Senses]))
}

/// The handout's sentences, or else the words that a hazard next door adds to the screen.
fn sense_sentences(runner: &mut Runner, habits: &Habits) -> Result<[String; 3], Stop> {
    let pieces = [None, Some(Piece::Wumpus), Some(Piece::Pit1), Some(Piece::Bats1)];
    let screens = answers(runner, habits, &pieces.map(|piece| beside(habits, piece)))?;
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
    let walk = |habits: &Habits, (from, to)| {
        let set = Stage(habits).set(Stage(habits).board(from, &[], &[]));
        vec![set.clone(), Move(to), set]
    };
    // The first may be the one tunnel that its map has wrong.
    for tunnel in [sound_tunnel(habits), (room(13), room(14))] {
        let guesses = [LineBreaks::None, LineBreaks::AfterLetter]
            .map(|move_breaks| Habits { move_breaks, ..habits.clone() });
        if adopt_first(runner, habits, guesses, |guess| walk(guess, tunnel))? {
            break;
        }
    }
    let script = walk(habits, sound_tunnel(habits));
    let run = Trial { runner, habits }.recall(&script)?;
    let screens = screens(&run.stdout, script.len(), &habits.wording);
    let numbers: Vec<_> = screens.iter().map(|it| it.move_number).collect();
    habits.restarts = matches!(numbers[..], [_, _, Some(2..), Some(1)]);
    habits.ends_badly = matches!(run.termination, Termination::Crashed(_) | Termination::Threw);
    Ok(())
}

/// The tunnels that its map lacks, and those that it has in their place.
fn wrong_tunnels(runner: &mut Runner, habits: &Habits) -> Result<Vec<(Room, Room)>, Stop> {
    let mut wrong = misjudged(runner, habits, tunnels().collect())?;
    let ends: Rooms = wrong.iter().flat_map(|&(from, to)| [from, to]).collect();
    let mut walls: Vec<_> = Rooms::ALL
        .iter()
        .flat_map(|from| (!from.neighbours()).iter().map(move |to| (from, to)))
        .collect();
    walls.retain(|&(from, to)| from != to && ends.meets([from, to].into()));
    wrong.extend(misjudged(runner, habits, walls)?);
    Ok(wrong)
}

/// Those of the moves that it wrongly makes or refuses, or none if there are too many.
fn misjudged(
    runner: &mut Runner,
    habits: &Habits,
    moves: Vec<(Room, Room)>,
) -> Result<Vec<(Room, Room)>, Stop> {
    let stage = Stage(habits);
    let mut wrong = Vec::new();
    let mut rest = &moves[..];
    while !rest.is_empty() {
        let scene =
            |&(from, to): &(Room, Room)| [stage.set(stage.board(from, &[], &[to])), Move(to)];
        let screens = answers(runner, habits, &rest.iter().flat_map(scene).collect::<Script>())?;
        let after_moves = screens.iter().skip(2).step_by(2).take_while(|it| it.is_prompted);
        let mut tried = 0;
        for (&(from, to), screen) in rest.iter().zip(after_moves) {
            if (screen.room.and_then(Room::new) == Some(to)) != from.neighbours().contains(to) {
                wrong.push((from, to));
            }
            tried += 1;
        }
        // A run that ends early goes on from there, unless its very first move is what ends it.
        if tried == 0 {
            wrong.push(rest[0]);
        }
        if wrong.len() > MOST_WRONG_TUNNELS {
            return Ok(Vec::new());
        }
        rest = &rest[tried.max(1)..];
    }
    Ok(wrong)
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
            let Some(script) = Stage(habits).detour(script) else { continue };
            let screens = answers(runner, habits, &script)?;
            let player = screens.iter().rev().find_map(|screen| screen.room);
            let shown = screens.last().and_then(|screen| screen.numbers.get(column).copied());
            hides &= shown.and_then(Room::new).is_none() || shown == player;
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
        let Some(script) = Stage(&guess).detour(script(&guess)) else { continue };
        let run = runner.run(&guess.feed(&script))?;
        if is_right(&script, &run, &guess, &[]) {
            *habits = guess;
            return Ok(true);
        }
        hangs += usize::from(run.termination.was_stopped());
        if hangs == 2 {
            break;
        }
    }
    Ok(false)
}

fn agrees(runner: &mut Runner, habits: &Habits, script: &[Instruction]) -> Result<bool, Stop> {
    let Some(script) = Stage(habits).detour(script.to_vec()) else { return Ok(true) };
    let run = runner.run(&habits.feed(&script))?;
    Ok(is_right(&script, &run, habits, &[]))
}

fn is_right(script: &[Instruction], run: &Transcript, habits: &Habits, aspects: &[Aspect]) -> bool {
    matches!(judge(script, run, habits, &Focus::on(aspects)), Judgement::Right)
}

fn answers(
    runner: &mut Runner,
    habits: &Habits,
    script: &[Instruction],
) -> Result<Vec<Screen>, Stop> {
    Trial { runner, habits }.screens(script)
}
