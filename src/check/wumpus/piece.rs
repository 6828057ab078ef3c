//! The seven pieces, and the order in which a program names them.

use crate::check::terms::{self, Term};
use crate::game::wumpus::board::Board;

/// In the order of `Board::numbers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Piece {
    Player,
    Wumpus,
    Bats1,
    Bats2,
    Pit1,
    Pit2,
    Arrow,
}

use Piece::{Arrow, Bats1, Bats2, Pit1, Pit2, Player, Wumpus};

pub const HAZARDS: [Piece; 5] = [Wumpus, Bats1, Bats2, Pit1, Pit2];

/// The orders to try with a program that names none. The handout's comes first.
pub const USUAL_ORDERS: [&[Piece]; 5] = [
    &[Player, Wumpus, Bats1, Bats2, Pit1, Pit2, Arrow],
    &[Player, Wumpus, Pit1, Pit2, Bats1, Bats2, Arrow],
    &[Player, Wumpus, Bats1, Bats2, Pit1, Pit2],
    &[Player, Wumpus, Pit1, Pit2, Bats1, Bats2],
    &[Player, Wumpus, Pit1, Pit2],
];

impl Piece {
    /// Its room, or -1 for an arrow that is held.
    pub fn number_on(self, board: &Board) -> i64 {
        board.numbers()[self as usize].into()
    }

    /// The piece that a word names. Of a pair, it is the first.
    fn named(term: Term) -> Option<Self> {
        match term.text.to_ascii_lowercase().as_str() {
            "player" | "person" | "hunter" => Some(Player),
            "wumpus" => Some(Wumpus),
            "bat" | "bats" => Some(Bats1),
            "pit" | "pits" => Some(Pit1),
            "arrow" => Some(Arrow),
            _ => None,
        }
    }
}

/// The order in the header of `c` or the prompt of `r`: a list of the pieces with little between.
pub fn order_named_in(text: &str) -> Option<Vec<Piece>> {
    const MOST_WORDS_BETWEEN: usize = 2;
    let mut lists: Vec<Vec<Piece>> = Vec::new();
    let mut words_between = 0;
    for term in terms::split(text).into_iter().filter(|term| term.number().is_none()) {
        let Some(piece) = Piece::named(term) else {
            words_between += 1;
            continue;
        };
        match lists.last_mut() {
            Some(list) if words_between <= MOST_WORDS_BETWEEN && piece != Player => {
                list.push(piece);
            }
            Some(_) | None => lists.push(vec![piece]),
        }
        words_between = 0;
    }
    lists.into_iter().find_map(whole_order)
}

/// `pits` and `pit1 pit2` both stand for the two pits, and so it is with bats.
fn whole_order(mut named: Vec<Piece>) -> Option<Vec<Piece>> {
    for (first, second) in [(Bats1, Bats2), (Pit1, Pit2)] {
        let places: Vec<_> = (0..named.len()).filter(|index| named[*index] == first).collect();
        match places[..] {
            [] => {}
            [only] => named.insert(only + 1, second),
            [_, later] => named[later] = second,
            _ => return None,
        }
    }
    let count = |piece| named.iter().filter(|it| **it == piece).count();
    let is_whole = [Player, Wumpus, Pit1].map(count) == [1, 1, 1] && count(Arrow) <= 1;
    is_whole.then_some(named)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_read_from_a_prompt_or_a_header() {
        let handout = "(Remember arrow value of -1 means it is with the person.)\nEnter the 7 \
            room locations (1..20) for player, wumpus, bats1, bats2, pit1, pit2, and arrow:";
        assert_eq!(order_named_in(handout).unwrap(), USUAL_ORDERS[0]);
        let labels = "Player: 3, Wumpus: 4, Pits: 1 and 2, Bats: 5 and 6, Arrow: held";
        assert_eq!(order_named_in(labels).unwrap(), USUAL_ORDERS[1]);
        assert_eq!(order_named_in("Player Wumpus Pit1 Pit2").unwrap(), USUAL_ORDERS[4]);
        assert_eq!(order_named_in("The player must shoot the Wumpus with an arrow."), None);
    }
}
