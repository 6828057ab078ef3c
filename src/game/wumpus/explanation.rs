//! Says why a move or a shot was not safe: the danger, its clue, its chance, and what was better.
//!
//! Guesses are compared by their rounded chances, so that each claim shows in the figures given.

use std::cmp::Reverse;

use super::Gamble;
use super::advice::{Outlook, flights, shot_command};
use super::board::{ARROW_RANGE, Board, arrow_path};
use super::cave::{Room, Rooms};
use super::notebook::Notebook;
use super::odds::{Caves, Odds};
use crate::game::{Outcome, Verdict};
use crate::text::listed;

/// Up to this many rooms are named one by one.
const MOST_ROOMS_NAMED: usize = 5;
/// Before version 3 of the rules, a turn was safe only if the simple deduction proved it.
const UNCREDITED: &str =
    "but only by a longer deduction than the rules gave credit for when this session was played.";

/// Explains what the player of `board` is about to do. Of the board, it reads only what the
/// player can see.
pub(super) fn explain(
    gamble: &Gamble,
    verdict: Verdict,
    board: &Board,
    notebook: &Notebook,
) -> String {
    let label = match verdict {
        Verdict::Safe => return "safe".to_owned(),
        Verdict::ForcedGuess => "forced guess",
        Verdict::NeedlessRisk => "needless risk",
    };
    let here = board.player;
    let outlook = Outlook { knowledge: &notebook.page.knowledge, room: here, arrow: board.arrow };
    let odds = Caves::fitting(notebook).odds();
    let danger = match gamble {
        Gamble::Move(to) => dangers_of_move(here, *to, &odds),
        Gamble::Shot(aim) => {
            format!("{} {}", wumpus_clue(notebook, here, &odds), dangers_of_shot(board, aim, &odds))
        }
    };
    let better = match (outlook.advise(), gamble) {
        (Some(advice), _) => {
            format!("Better: {}. {}", advice.command(), advice.reasons(&format!("room {here}")))
        }
        (None, Gamble::Move(to)) => compare_move(*to, outlook, &odds),
        (None, Gamble::Shot(aim)) => compare_shot(aim, board, &odds),
    };
    format!("{label}. {danger} {better}")
}

/// A hazard can be next door only if it is sensed, so each clue is in the player's own room.
fn dangers_of_move(here: Room, to: Room, odds: &Odds) -> String {
    let hazards = [
        ("draft", "a pit", odds.pits),
        ("stench", "the Wumpus", odds.wumpus),
        ("rustling", "bats", odds.bats),
    ];
    let mut sentences = Vec::new();
    for (clue, hazard, weights) in hazards.iter().filter(|(_, _, weights)| weights.of(to) > 0.0) {
        let rooms = listed((weights.rooms() & here.neighbours()).iter(), "or");
        let chance = odds.percent(weights.of(to));
        sentences.push(format!(
            "The {clue} in room {here} meant {hazard} in {rooms}: the chance for room {to} was \
             {chance}%."
        ));
    }
    if odds.percent(odds.death.of(to)) == 100 {
        sentences.push(format!("Entering room {to} was certain death."));
    } else if odds.bats.of(to) > 0.0 {
        sentences.push("Bats can drop you in a pit or on the Wumpus.".to_owned());
    }
    if sentences.is_empty() {
        return format!("Room {to} was in fact free, {UNCREDITED}");
    }
    sentences.join(" ")
}

fn wumpus_clue(notebook: &Notebook, here: Room, odds: &Odds) -> String {
    let places = odds.wumpus.rooms();
    // A stench from before he last moved is no clue, unless it still fits.
    let still_fits = |room: &Room| places.is_within(room.neighbours());
    let smelt_in = notebook.page.visits.with_stench();
    let witness = (smelt_in & here.into()).iter().chain(smelt_in.iter()).find(still_fits);
    let rooms = if places.count() <= MOST_ROOMS_NAMED {
        listed(places.iter(), "or")
    } else {
        format!("any of {} rooms", places.count())
    };
    match witness {
        Some(room) => format!("The stench in room {room} meant the Wumpus in {rooms}."),
        None => format!("There was no stench in room {here}, and the Wumpus could be in {rooms}."),
    }
}

fn dangers_of_shot(board: &Board, aim: &[Room], odds: &Odds) -> String {
    let here = board.player;
    let hits = odds.percent(odds.shot_ends_as(Outcome::Won, board, aim));
    let eaten = odds.percent(odds.shot_ends_as(Outcome::Eaten, board, aim));
    let path: Vec<Room> = arrow_path(here, aim).take_while(|room| *room != here).collect();
    let comes_back = path.len() < aim.len();
    let shot = format!("The chance of hitting him in {} was {hits}%.", listed(path, "or"));
    let miss = if hits == 100 {
        format!("It was in fact sure, {UNCREDITED}")
    } else if comes_back {
        let unless = if hits > 0 { " unless it hit him first" } else { "" };
        format!("The arrow's path led back to you in room {here}: certain death{unless}.")
    } else if eaten == 100 {
        format!("A miss would send him into room {here}: certain death.")
    } else if eaten > 0 {
        format!("The chance of missing and sending him into room {here}, to eat you, was {eaten}%.")
    } else {
        "A miss would move him and cost you the arrow.".to_owned()
    };
    format!("{shot} {miss}")
}

/// Names the least dangerous room to try, if it is better than the one `entered`.
fn compare_move(entered: Room, outlook: Outlook, odds: &Odds) -> String {
    let danger =
        |room: Room| (odds.percent(odds.death.of(room)), odds.percent(odds.any_hazard.of(room)));
    let better =
        unsafe_rooms_in_reach(outlook).iter().filter(|room| danger(*room) < danger(entered));
    let Some(best) = better.min_by_key(|room| danger(*room)) else {
        return "Nothing was left to deduce, and no other room was a safer guess.".to_owned();
    };
    let (deadly, any) = danger(best);
    let (deadly_entered, any_entered) = danger(entered);
    let chances = if deadly < deadly_entered {
        format!("a deadly hazard there was {deadly}%, against {deadly_entered}%")
    } else {
        format!("any hazard there was {any}%, against {any_entered}%")
    };
    format!(
        "{}, but room {best} was a better guess: the chance of {chances}.",
        what_was_left(any == 0)
    )
}

/// Names a shot from the same room that wins more often or kills less often, and is no worse.
fn compare_shot(aim: &[Room], board: &Board, odds: &Odds) -> String {
    // The lowest rank is the best.
    let rank = |aim: &[Room]| {
        let count = |outcome| odds.shot_ends_as(outcome, board, aim);
        let deaths = count(Outcome::Eaten) + count(Outcome::OwnArrow);
        (odds.percent(deaths), Reverse(odds.percent(count(Outcome::Won))))
    };
    let taken = rank(aim);
    let best = (1..=ARROW_RANGE)
        .flat_map(|length| flights(board.player).map(move |flight| flight[..length].to_vec()))
        .map(|aim| (rank(&aim), aim))
        .filter(|(other, _)| *other != taken && other.0 <= taken.0 && other.1 <= taken.1)
        .min_by_key(|(rank, _)| *rank);
    match best {
        Some(((deaths, Reverse(hits)), aim)) => format!(
            "{}, but '{}' was a better shot: its chance of hitting was {hits}%, and of killing \
             you {deaths}%.",
            what_was_left(hits == 100),
            shot_command(&aim)
        ),
        None => format!(
            "Nothing was left to deduce, and no shot from room {} was plainly better.",
            board.player
        ),
    }
}

/// A guess is forced once the simple deduction has run out. A longer one may still find a sure thing.
fn what_was_left(is_a_sure_thing: bool) -> &'static str {
    if is_a_sure_thing { "No simple deduction was left" } else { "Nothing was left to deduce" }
}

/// The rooms that are not safe, and that the player can get to through safe ones.
fn unsafe_rooms_in_reach(outlook: Outlook) -> Rooms {
    let safe = outlook.knowledge.safe_rooms();
    let mut reached = Rooms::from(outlook.room);
    loop {
        let next_door = reached.iter().fold(Rooms::NONE, |rooms, room| rooms | room.neighbours());
        if (next_door & safe).is_within(reached) {
            return next_door & !safe & !reached;
        }
        reached = reached | (next_door & safe);
    }
}
