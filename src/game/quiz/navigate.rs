//! "Where does this move lead, or is it illegal?"

use super::{Attempt, FULL_MARKS, Question};
use crate::game::dice::Dice;
use crate::game::navigate::grid::{
    Direction, Grid, MoveCheck, Orientation, Query, SQUARES, Square,
};
use crate::game::words::{Words, number, wrong};
use crate::model::Refusal;

const BLOCKED_SQUARES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Edge,
    WrapTrap,
    OutOfBlocked,
    IntoBlocked,
    Plain,
}

/// The three that every quiz has come first. Most of the rest are legal, so that answering
/// "illegal" throughout earns little.
const MIX: [Kind; 10] = {
    use Kind::*;
    [Edge, WrapTrap, OutOfBlocked, Plain, Plain, Plain, IntoBlocked, Plain, OutOfBlocked, Plain]
};

fn kind_of(query: Query, grid: Grid) -> Kind {
    let verdict = grid.judge(query);
    match (verdict.destination, verdict.wrapped_destination()) {
        // It is only a trap if the wrong arithmetic would call the move legal.
        (None, Some(wrapped)) if !grid.is_blocked(wrapped) => Kind::WrapTrap,
        (None, _) => Kind::Edge,
        _ if !verdict.legal => Kind::IntoBlocked,
        _ if grid.is_blocked(query.square) => Kind::OutOfBlocked,
        _ => Kind::Plain,
    }
}

/// Sixteen blocked squares can neither fill the 18 squares that a move can wrap to, nor leave no
/// blocked square beside a free one. So every kind has many queries, and each search ends.
pub fn questions(count: u8, dice: &mut Dice) -> Vec<Question> {
    let mut grid = Grid::default();
    while grid.blocked().count() < BLOCKED_SQUARES {
        grid.set(Square::nth(dice.draw(SQUARES)), true);
    }
    let mut questions = Vec::new();
    for kind in MIX.into_iter().cycle().take(count.into()) {
        let question = loop {
            let query = Query {
                square: Square::nth(dice.draw(SQUARES)),
                orientation: dice.pick(Orientation::ALL),
                direction: dice.pick(Direction::ALL),
            };
            let question = Question::Move { query, blocked: grid };
            if kind_of(query, grid) == kind && !questions.contains(&question) {
                break question;
            }
        };
        questions.push(question);
    }
    questions
}

pub fn mark(mut words: Words, verdict: MoveCheck) -> Result<Attempt, Refusal> {
    let word = words.next().unwrap_or_default();
    let answer = match word {
        "illegal" | "i" => None,
        "not" if words.next() == Some("legal") => None,
        _ => Some(number(word).and_then(Square::new).ok_or_else(|| {
            wrong(word, "an answer: type the square (1 to 100) where the move leads, or illegal")
        })?),
    };
    words.finish("56")?;
    let marks = if answer == verdict.arrival() { FULL_MARKS } else { 0 };
    Ok(Attempt::Marked { marks, answer: [answer.map_or(0, Square::number), 0, 0] })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::dice::DiceKind;

    #[test]
    fn every_quiz_has_an_edge_a_wrap_trap_and_a_move_out_of_a_blocked_square() {
        for (seed, count) in (0..300).zip([3, 10, 50].into_iter().cycle()) {
            let questions = questions(count, &mut Dice::new(DiceKind::Default, seed));
            assert_eq!(questions.len(), usize::from(count));
            for kind in [Kind::Edge, Kind::WrapTrap, Kind::OutOfBlocked] {
                assert!(questions.iter().any(|question| matches!(question,
                    Question::Move { query, blocked } if kind_of(*query, *blocked) == kind)));
            }
        }
    }
}
