//! Says why a move or a shot was not safe: the danger, its clue, its chance, and what was better.

use super::advice::Outlook;
use super::board::{Board, arrow_path};
use super::cave::Room;
use super::guess;
use super::notebook::Notebook;
use super::odds::Odds;
use super::risk::Gamble;
use crate::game::outcome::Outcome;
use crate::game::verdict::Verdict;
use crate::text::listed;

/// Up to this many rooms are named one by one.
const MOST_ROOMS_NAMED: usize = 5;

/// Explains what the player of `board` is about to do. Of the board, it reads only what the
/// player can see.
pub fn explain(gamble: &Gamble, verdict: Verdict, board: &Board, notebook: &Notebook) -> String {
    let label = match verdict {
        Verdict::Safe => return "safe".to_owned(),
        Verdict::ForcedGuess => "forced guess",
        Verdict::NeedlessRisk => "needless risk",
    };
    let here = board.player;
    let outlook = Outlook { knowledge: notebook.knowledge(), room: here, arrow: board.arrow };
    let odds = Odds::count(notebook);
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
        (None, Gamble::Move(to)) => guess::compare_move(*to, outlook, &odds),
        (None, Gamble::Shot(aim)) => guess::compare_shot(aim, board, &odds),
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
    for (clue, hazard, counts) in hazards.iter().filter(|(_, _, counts)| counts.of(to) > 0) {
        let rooms = listed((counts.rooms() & here.neighbours()).iter(), "or");
        let chance = odds.percent(counts.of(to));
        sentences.push(format!(
            "The {clue} in room {here} meant {hazard} in {rooms}: the chance for room {to} was \
             {chance}%."
        ));
    }
    if odds.death.of(to) == odds.caves {
        sentences.push(format!("Entering room {to} was certain death."));
    } else if odds.bats.of(to) > 0 {
        sentences.push("Bats can drop you in a pit or on the Wumpus.".to_owned());
    }
    if sentences.is_empty() {
        return format!(
            "Room {to} was in fact free, but only because the hazards start in different rooms. \
             Verdicts take each kind of hazard by itself."
        );
    }
    sentences.join(" ")
}

fn wumpus_clue(notebook: &Notebook, here: Room, odds: &Odds) -> String {
    let places = odds.wumpus.rooms();
    // A stench from before he last moved is no clue, unless it still fits.
    let still_fits = |room: &Room| places.is_within(room.neighbours());
    let smelt_in = notebook.visits.with_stench();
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
    let hits = odds.shot_ends_as(Outcome::Won, board, aim);
    let eaten = odds.shot_ends_as(Outcome::Eaten, board, aim);
    let path: Vec<Room> = arrow_path(here, aim).take_while(|room| *room != here).collect();
    let comes_back = path.len() < aim.len();
    let shot =
        format!("The chance of hitting him in {} was {}%.", listed(path, "or"), odds.percent(hits));
    let miss = if hits == odds.caves {
        "It was sure only because the hazards start in different rooms. Verdicts take each kind \
         of hazard by itself."
            .to_owned()
    } else if comes_back {
        let unless = if hits > 0 { " unless it hit him first" } else { "" };
        format!("The arrow's path led back to you in room {here}: certain death{unless}.")
    } else if eaten == odds.caves {
        format!("A miss would send him into room {here}: certain death.")
    } else if eaten > 0 {
        format!(
            "The chance of missing and sending him into room {here}, to eat you, was {}%.",
            odds.percent(eaten)
        )
    } else {
        "A miss would move him and cost you the arrow.".to_owned()
    };
    format!("{shot} {miss}")
}
