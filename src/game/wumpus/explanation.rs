//! Says why a move or a shot was not safe: the danger, its clue, its chance, and what was better.

use super::advice::{Outlook, shot_command};
use super::board::{Board, arrow_path};
use super::cave::{Room, Rooms};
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
    let odds = Odds::count(notebook.knowledge(), notebook.moved());
    let danger = match gamble {
        Gamble::Move(to) => dangers_of_move(here, *to, &odds),
        Gamble::Shot(aim) => {
            format!("{} {}", wumpus_clue(notebook, here, &odds), dangers_of_shot(board, aim, &odds))
        }
    };
    let better = match outlook.advise() {
        Some(advice) => {
            format!("Better: {}. {}", advice.command(), advice.reasons(&format!("room {here}")))
        }
        None => better_guess(outlook, gamble, &odds),
    };
    format!("{label}. {danger} {better}")
}

/// `52%`. Only a certainty is called 100%, and only an impossibility 0%.
fn percent(count: u32, odds: &Odds) -> String {
    let rounded = (100.0 * f64::from(count) / f64::from(odds.caves)).round();
    let is_open = 0 < count && count < odds.caves;
    format!("{}%", if is_open { rounded.clamp(1.0, 99.0) } else { rounded })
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
        let chance = percent(counts.of(to), odds);
        sentences.push(format!("The {clue} in room {here} meant {hazard} in {rooms}: the chance for room {to} was {chance}."));
    }
    if odds.death.of(to) == odds.caves {
        sentences.push(format!("Entering room {to} was certain death."));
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
    let caves_ending_as = |outcome| -> u32 {
        let ends_so = |&wumpus: &Room| {
            Board { wumpus, ..*board }.shoot(aim, &mut Vec::new()) == Some(outcome)
        };
        odds.wumpus.rooms().iter().filter(ends_so).map(|room| odds.wumpus.of(room)).sum()
    };
    let hits = caves_ending_as(Outcome::Won);
    let eaten = caves_ending_as(Outcome::Eaten);
    let path = path_away_from(here, aim);
    let comes_back = path.len() < aim.len();
    let shot =
        format!("The chance of hitting him in {} was {}.", listed(path, "or"), percent(hits, odds));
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
            "The chance that a miss would send him into room {here}, to eat you, was {}.",
            percent(eaten, odds)
        )
    } else {
        "A miss would move him and cost you the arrow.".to_owned()
    };
    format!("{shot} {miss}")
}

/// With nothing safe left to do, one guess may still be better than another.
fn better_guess(outlook: Outlook, gamble: &Gamble, odds: &Odds) -> String {
    let better = match gamble {
        Gamble::Move(to) => less_dangerous_room(outlook, *to, odds),
        Gamble::Shot(aim) => {
            let path = path_away_from(outlook.room, aim);
            (path.len() < aim.len())
                .then(|| format!("the shot '{}' stops short of you", shot_command(&path)))
        }
    };
    match better {
        Some(better) => format!("Nothing was left to deduce, but {better}."),
        None => "Nothing was left to deduce.".to_owned(),
    }
}

fn less_dangerous_room(outlook: Outlook, than: Room, odds: &Odds) -> Option<String> {
    let danger = |room: &Room| (odds.death.of(*room), odds.any_hazard.of(*room));
    let best = unsafe_rooms_in_reach(outlook).iter().min_by_key(danger)?;
    let chance = percent(odds.death.of(best), odds);
    (danger(&best) < danger(&than)).then(|| {
        format!(
            "room {best} was a better guess: the chance of a deadly hazard there was \
 {chance}"
        )
    })
}

/// The rooms that an arrow flies through before it comes back to the player, if it does.
fn path_away_from(here: Room, aim: &[Room]) -> Vec<Room> {
    arrow_path(here, aim).take_while(|room| *room != here).collect()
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
