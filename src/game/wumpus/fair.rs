//! Fair caves: those in which safe rooms alone lead to a sure shot.

use super::advice::Outlook;
use super::board::Board;
use super::knowledge::Knowledge;
use crate::game::dice::{Dice, DiceKind};

/// The lowest cap on turns that an exercise may set. See `first_fair_seed` for what a cap means.
pub const LOWEST_TURN_CAP: u32 = 10;

/// How many turns a player who follows the hints takes to win, if the cave is fair.
pub fn careful_turns(mut board: Board) -> Option<u32> {
    let mut knowledge = Knowledge::dealt(board.player);
    let mut turns = 0;
    // Each step nears a room that rules something out, and there is only so much to rule out.
    loop {
        turns += 1;
        knowledge.sensed(board.player, board.senses());
        let advice = Outlook { knowledge: &knowledge, room: board.player, arrow: None }.advise()?;
        match advice.route.first() {
            Some(room) => board.player = *room,
            None => return Some(turns),
        }
    }
}

/// The first seed from `seed` on that deals a fair cave.
///
/// With a cap on turns, the hints must win in half of them. The other half is room for a careful
/// player who explores in another order.
pub fn first_fair_seed(dice: DiceKind, mut seed: u64, max_turns: Option<u32>) -> u64 {
    let most_turns = max_turns.map_or(u32::MAX, |cap| cap.max(LOWEST_TURN_CAP) / 2);
    // Even at the lowest cap, about one deal in twenty qualifies.
    loop {
        let board = Board::deal(&mut Dice::new(dice, seed));
        if careful_turns(board).is_some_and(|turns| turns <= most_turns) {
            return seed;
        }
        seed = if seed == dice.largest_seed() { 0 } else { seed + 1 };
    }
}
