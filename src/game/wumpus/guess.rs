//! With nothing safe left to do, one guess may still be better than another.
//!
//! Guesses are compared by their rounded chances, so that each claim shows in the figures given.

use std::cmp::Reverse;

use super::advice::{Outlook, flights, shot_command};
use super::board::{ARROW_RANGE, Board};
use super::cave::{Room, Rooms};
use super::odds::Odds;
use crate::game::outcome::Outcome;

/// Names the least dangerous room to try, if it is better than the one `entered`.
pub fn compare_move(entered: Room, outlook: Outlook, odds: &Odds) -> String {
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
        "Nothing was left to deduce, but room {best} was a better guess: the chance of {chances}."
    )
}

/// Names a shot from the same room that wins more often or kills less often, and is no worse.
pub fn compare_shot(aim: &[Room], board: &Board, odds: &Odds) -> String {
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
            "Nothing was left to deduce, but '{}' was a better shot: its chance of hitting was \
             {hits}%, and of killing you {deaths}%.",
            shot_command(&aim)
        ),
        None => format!(
            "Nothing was left to deduce, and no shot from room {} was plainly better.",
            board.player
        ),
    }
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
