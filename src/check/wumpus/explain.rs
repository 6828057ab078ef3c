//! Puts a fault into words and drawings.

use super::habits::{Habits, Instruction, Piece};
use super::judge::{Aspect, Comparison, Fault, cause_of, senses};
use super::model::{Effect, Possibility};
use super::screen::screens;
use crate::check::checklist::{Failure, Finding};
use crate::check::runner::Runner;
use crate::check::transcript::{Termination, Transcript, last_lines};
use crate::game::wumpus::board::Board;
use crate::game::wumpus::drawing::draw_board;
use crate::text::listed;

const SENSES: [&str; 3] =
    ["You smell a stench.", "You feel a draft.", "You hear rustling of bat wings."];

/// Whether a run of `x` alone begins as the handout's game does. `Err` if it begins no game at all.
pub fn opening(runner: &Runner, habits: &Habits, run: &Transcript) -> Result<Finding, Finding> {
    const EXPECTED: &str = "You are in room N.\n1. Enter your move";
    let fail = |problem| Finding::from(runner.failure(run, problem, EXPECTED));
    let opening =
        screens(&run.stdout, 0, &habits.wording).pop().filter(|screen| screen.is_prompted);
    let Some(opening) = opening else {
        let question = run.typing.unanswered.as_ref().or(run.typing.left_waiting_at.as_ref());
        return Err(match (question, run.termination) {
            (Some(question), _) if !question.is_empty() => Finding::unanswered(question),
            (_, Termination::Exited | Termination::RanOutOfInput)
                if !run.typing.lines.is_empty() && !run.stdout.trim().is_empty() =>
            {
                Finding::CouldNotCheck(
                    "the program reads input, but never asks `Enter your move`".into(),
                )
            }
            (_, Termination::Exited) => fail("The program ended without asking for a move.".into()),
            (_, other) => fail(other.describe()),
        });
    };
    let fail = |problem| {
        let failure = runner.failure(run, problem, EXPECTED);
        Finding::from(Failure { got: last_lines(&opening.text, 4), cause: None, ..failure })
    };
    let phrases = [
        (&habits.wording.room_line, "You are in room"),
        (&habits.wording.prompt, "Enter your move"),
    ];
    let slips = phrases
        .iter()
        .filter_map(|(own, due)| Some(format!("\"{}\" for \"{due}\"", own.as_ref()?.join(" "))));
    Ok(match listed(slips, "and") {
        slips if !slips.is_empty() => fail(format!("It says {slips}.")),
        _ if opening.room.is_none() => fail("No room is named before the prompt.".into()),
        _ => Finding::Passed,
    })
}

pub fn failure(
    runner: &Runner,
    habits: &Habits,
    script: &[Instruction],
    run: &Transcript,
    fault: &Fault,
) -> Failure {
    let screen = &fault.screen;
    let expected = "One answer and one prompt for each command. At x, the program ends.";
    let mut failure = runner.failure(run, run.termination.describe(), expected);
    failure.got =
        if screen.is_prompted { screen.text.clone() } else { run.last_words(&screen.text) };
    if fault.aspect != Aspect::Conduct {
        failure.cause = None;
    }
    if let (Some(instruction), Some(expected)) = (script.get(fault.at), fault.closest.first()) {
        let comparison = Comparison::new(screen, instruction, habits, &[], fault.first_room);
        let cause = cause_of(script, fault.at);
        let typed = habits.lines(&script[cause]).join(" ");
        failure.problem = format!("After `{typed}`, {}.", problem(&comparison, fault, expected));
        failure.expected = expected_screen(&comparison, fault, expected);
        failure.drawing = drawing(script, fault, cause, habits);
    } else if fault.aspect == Aspect::Prompts {
        failure.problem = "The program asked for a move once too often. Either x did not end it, \
                           or it took part of a line for another command."
            .into();
        if run.termination.is_breakdown() {
            failure.problem += &format!(" {}", run.termination.describe());
        }
    } else if run.termination == Termination::Exited {
        failure.problem = "The program ended before its first prompt.".into();
    }
    failure
}

fn problem(comparison: &Comparison, fault: &Fault, expected: &Possibility) -> String {
    let screen = comparison.screen;
    let number = |number: Option<i64>| number.map_or("none".into(), |it| it.to_string());
    let misplaced = |name: &str, pieces: &[Piece]| {
        let shown = listed(pieces.iter().filter_map(|piece| comparison.shown(*piece)), "and");
        match place(pieces, &fault.closest) {
            Some(place) => format!("{name} should be {place}, but c shows {shown}"),
            None => format!("c shows {name} in {shown}, which the rule does not allow"),
        }
    };
    match fault.aspect {
        Aspect::Ending if screen.is_prompted => match (comparison.instruction, expected.board()) {
            (Instruction::Move(room), Some(board)) if board.player != *room => format!(
                "the bats drop you in room {}, so the game should end, but it goes on",
                board.player
            ),
            _ => "the game should end, but it goes on".into(),
        },
        Aspect::Conduct | Aspect::Prompts | Aspect::Ending => {
            "the game should go on, but the program ends".into()
        }
        Aspect::Room if expected.effect == Effect::Flown => {
            format!("the bats should fly you away, but the room named is {}", number(screen.room))
        }
        Aspect::Room if comparison.shown(Piece::Player).is_some() => {
            misplaced("the player", &[Piece::Player])
        }
        Aspect::Room => format!(
            "you should be in room {}, but the program names {}",
            number(comparison.expected_room(expected)),
            screen.room.map_or("no room".into(), |room| format!("room {room}"))
        ),
        Aspect::Wumpus => misplaced("the Wumpus", &[Piece::Wumpus]),
        Aspect::Bats => misplaced("the bats", &[Piece::Bats1, Piece::Bats2]),
        Aspect::Pits => misplaced("the pits", &[Piece::Pit1, Piece::Pit2]),
        Aspect::Arrow => misplaced("the arrow", &[Piece::Arrow]),
        Aspect::Senses | Aspect::SensesAgain => {
            let told = comparison.told.first().copied();
            let due = expected.board().map(|board| senses(&board, comparison.habits));
            let pairs = told.into_iter().flatten().zip(due.into_iter().flatten());
            let names = pairs.zip(["the stench", "the draft", "the rustling"]);
            let faults = names.filter(|((told, due), _)| told != due).map(|((_, due), name)| {
                format!("{name} {}", if due { "is missing" } else { "should not be there" })
            });
            listed(faults, "and")
        }
        Aspect::MoveNumber => format!(
            "the move number should be {}, but it is {}",
            expected.move_number(),
            number(screen.move_number)
        ),
    }
}

/// `in 4 and 7` or `held`, if all the possibilities agree.
fn place(pieces: &[Piece], possibilities: &[Possibility]) -> Option<String> {
    let numbers = |possibility: &Possibility| -> Option<Vec<i64>> {
        let board = possibility.board()?;
        Some(pieces.iter().map(|piece| piece.number_on(&board)).collect())
    };
    let first = numbers(possibilities.first()?)?;
    if possibilities.iter().any(|other| numbers(other).as_ref() != Some(&first)) {
        return None;
    }
    Some(if first == [-1] { "held".into() } else { format!("in {}", listed(first, "and")) })
}

fn expected_screen(comparison: &Comparison, fault: &Fault, expected: &Possibility) -> String {
    let habits = comparison.habits;
    let mut lines = Vec::new();
    match &expected.effect {
        Effect::Ended(event) => return format!("{event}(The program ends.)"),
        Effect::NoArrow => return "(You have no arrow, so the game goes on.)".into(),
        Effect::Flown if fault.aspect <= Aspect::Room => {
            return "(Bats fly you to another room, and the game goes on.)".into();
        }
        Effect::Nothing | Effect::Arrived | Effect::Flown | Effect::Missed => {}
    }
    if *comparison.instruction == Instruction::Look {
        for (name, pieces) in KEY.iter().filter(|(_, pieces)| habits.has(pieces[0])) {
            let unsure = if *name == "Bats" { "in two rooms, one of them new" } else { "anywhere" };
            let place = place(pieces, &fault.closest).unwrap_or(unsure.into());
            lines.push(format!("{name:6} {place}"));
        }
        return lines.join("\n");
    }
    lines.extend(comparison.expected_room(expected).map(|room| format!("You are in room {room}.")));
    let due = expected.board().map(|board| senses(&board, habits)).unwrap_or_default();
    lines.extend(SENSES.iter().zip(due).filter(|(_, due)| *due).map(|(it, _)| (*it).to_owned()));
    lines.push(format!("{}. Enter your move", expected.move_number()));
    lines.join("\n")
}

const KEY: [(&str, &[Piece]); 5] = [
    ("Player", &[Piece::Player]),
    ("Wumpus", &[Piece::Wumpus]),
    ("Bats", &[Piece::Bats1, Piece::Bats2]),
    ("Pits", &[Piece::Pit1, Piece::Pit2]),
    ("Arrow", &[Piece::Arrow]),
];

/// The list around the last `u`, or else the cave as it was when the fault was caused.
fn drawing(script: &[Instruction], fault: &Fault, cause: usize, habits: &Habits) -> Option<String> {
    let after = |index: usize| fault.trail.get(index + 1).or(fault.closest.first());
    if let Some(undo) = script[..=fault.at].iter().rposition(|it| *it == Instruction::Undo) {
        let restored = after(undo)?;
        let pieces = KEY.iter().filter(|(name, pieces)| habits.has(pieces[0]) && *name != "Pits");
        let pieces: Vec<_> = pieces
            .filter_map(|(name, pieces)| {
                Some(format!("{name} {}", place(pieces, std::slice::from_ref(restored))?))
            })
            .collect();
        let mut text = format!("before u:  {}\n", list(fault.trail.get(undo)?));
        text += &format!("after u:   {}\n", list(restored));
        if !pieces.is_empty() {
            text += &format!("head has:  {}\n", pieces.join(", "));
        }
        return Some(text);
    }
    let (title, board) = match &script[cause] {
        _ if fault.aspect == Aspect::MoveNumber => return None,
        Instruction::Set(board) => ("The board that r sets:", *board),
        _ => ("The board before that command:", fault.trail.get(cause)?.board()?),
    };
    Some(format!("{title}\n{}", cave(&board, habits)))
}

/// `head -> [move 2: room 5] -> [move 1: room 1]`
fn list(possibility: &Possibility) -> String {
    const MOST_NODES: usize = 3;
    let numbers = (1..=possibility.move_number()).rev();
    let nodes = numbers.zip(possibility.history.iter()).take(MOST_NODES);
    let mut text = "head".to_owned();
    for (number, board) in nodes {
        let room = board.map(|board| format!(": room {}", board.player)).unwrap_or_default();
        text += &format!(" -> [move {number}{room}]");
    }
    if possibility.move_number() > MOST_NODES as i64 { text + " -> ..." } else { text }
}

/// The map, with a key to only those pieces that the program has.
fn cave(board: &Board, habits: &Habits) -> String {
    let drawing = draw_board(board);
    let absent: Vec<_> = KEY.iter().filter(|(_, pieces)| !habits.has(pieces[0])).collect();
    let rows = drawing.lines().map(|row| {
        let key = absent.iter().find_map(|(name, _)| row.find(name));
        format!("{}\n", &row[..key.unwrap_or(row.len())])
    });
    rows.collect()
}
