//! "Where does this move lead, or is it illegal?"

use std::fmt::{self, Display};

use serde::Serialize;

use super::question::{Answer, Credit, Markable, Reading};
use crate::game::dice::Dice;
use crate::game::navigate::grid::{Direction, Grid, Marker, Orientation, Query, SQUARES, Square};
use crate::game::navigate::wording::{draw, explain};
use crate::game::rules::{Concept, ConceptResult, Secrets};
use crate::game::setup::RulesVersion;
use crate::game::words::{Words, number, wrong};
use crate::game::{GameEvent, navigate};
use crate::model::Refusal;

pub const HELP: &str = "\
Say where each move on your grid leads. A move is illegal if it leaves the grid
or lands on a blocked square. Left, right and back are seen by whoever faces
the given way. An answer is final.
  56        the move leads to square 56
  illegal   the move is not legal
  map       draw your grid again
  x         give up the remaining questions
";

const BLOCKED_SQUARES: usize = 16;

const MIRRORED: Concept = Concept { key: "mirrored", title: "Left and right mirrored" };

/// Where does this move lead, or is it illegal?
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MoveQuestion {
    #[serde(flatten)]
    query: Query,
    blocked: Grid,
}

/// What a move runs into.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Case {
    Edge,
    WrapTrap,
    OutOfBlocked,
    IntoBlocked,
    Plain,
}

/// The three that every quiz has come first. Most of the rest are legal, so that answering
/// "illegal" throughout earns little.
const MIX: [Case; 10] = {
    use Case::*;
    [Edge, WrapTrap, OutOfBlocked, Plain, Plain, Plain, IntoBlocked, Plain, OutOfBlocked, Plain]
};

fn case_of(query: Query, grid: Grid) -> Case {
    let verdict = grid.judge(query);
    match (verdict.destination, verdict.wrapped_destination()) {
        // It is only a trap if the wrong arithmetic would call the move legal.
        (None, Some(wrapped)) if !grid.is_blocked(wrapped) => Case::WrapTrap,
        (None, _) => Case::Edge,
        _ if !verdict.legal => Case::IntoBlocked,
        _ if grid.is_blocked(query.square) => Case::OutOfBlocked,
        _ => Case::Plain,
    }
}

/// Sixteen blocked squares can neither fill the 18 squares that a move can wrap to, nor leave no
/// blocked square beside a free one. So every case has many queries, and each search ends.
pub fn questions(count: u8, dice: &mut Dice) -> Vec<MoveQuestion> {
    let mut grid = Grid::default();
    while grid.blocked().count() < BLOCKED_SQUARES {
        grid.set(Square::nth(dice.draw(SQUARES)), true);
    }
    let mut questions = Vec::new();
    for case in MIX.into_iter().cycle().take(count.into()) {
        let question = loop {
            let query = Query {
                square: Square::nth(dice.draw(SQUARES)),
                orientation: dice.pick(Orientation::ALL),
                direction: dice.pick(Direction::ALL),
            };
            let question = MoveQuestion { query, blocked: grid };
            if case_of(query, grid) == case && !questions.contains(&question) {
                break question;
            }
        };
        questions.push(question);
    }
    questions
}

impl Case {
    fn concept(self) -> Option<Concept> {
        let (key, title) = match self {
            Self::Edge => ("edge", "The edge of the grid"),
            Self::WrapTrap => ("wrap_around", "Rows do not wrap around"),
            Self::OutOfBlocked => ("leaving_blocked", "Leaving a blocked square"),
            Self::IntoBlocked => ("entering_blocked", "Entering a blocked square"),
            Self::Plain => return None,
        };
        Some(Concept { key, title })
    }
}

impl MoveQuestion {
    fn answer_going(&self, direction: Direction) -> Answer {
        let destination = self.blocked.judge(Query { direction, ..self.query }).arrival();
        Answer::Move { destination }
    }

    /// The answer of someone who takes left for right, if it is a wrong one.
    fn mirrored_answer(&self) -> Option<Answer> {
        let mirrored = match self.query.direction {
            Direction::Left => self.answer_going(Direction::Right),
            Direction::Right => self.answer_going(Direction::Left),
            Direction::Straight | Direction::Back => return None,
        };
        (mirrored != self.right_answer()).then_some(mirrored)
    }
}

impl Display for MoveQuestion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Query { square, orientation, direction } = self.query;
        writeln!(f, "You are on square {square}, facing {orientation}, and go {direction}.")?;
        writeln!(f, "Where does this move lead, or is it illegal?")
    }
}

impl Markable for MoveQuestion {
    fn mark(&self, mut words: Words, _: RulesVersion) -> Result<Reading, Refusal> {
        let word = words.next().unwrap_or_default();
        let destination = match word {
            "illegal" | "i" => None,
            "not" if words.next() == Some("legal") => None,
            _ => Some(number(word).and_then(Square::new).ok_or_else(|| {
                wrong(
                    word,
                    "an answer: type the square (1 to 100) where the move leads, or illegal",
                )
            })?),
        };
        words.finish("56")?;
        let given = Answer::Move { destination };
        let missed = given != self.right_answer();
        let planted = case_of(self.query, self.blocked)
            .concept()
            .map(|concept| ConceptResult::new(concept, missed));
        let mirrored =
            self.mirrored_answer().map(|mirrored| ConceptResult::new(MIRRORED, given == mirrored));
        let credit = if missed { Credit::Nothing } else { Credit::Full };
        Ok(Reading::Answered {
            given,
            credit,
            findings: planted.into_iter().chain(mirrored).collect(),
        })
    }

    fn right_answer(&self) -> Answer {
        self.answer_going(self.query.direction)
    }

    fn solution(&self) -> String {
        let left_a_block = case_of(self.query, self.blocked) == Case::OutOfBlocked;
        let remark = if left_a_block { " Leaving a blocked square is allowed." } else { "" };
        explain(self.blocked.judge(self.query)) + remark
    }

    fn map(&self) -> Option<GameEvent> {
        Some(navigate::Event::Grid { blocked: self.blocked, marker: None }.into())
    }

    /// The marker stands where the question starts, which gives nothing away.
    fn draw(&self, _: Secrets) -> String {
        draw(
            self.blocked,
            Some(Marker { square: self.query.square, facing: self.query.orientation }),
        )
    }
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
            for case in [Case::Edge, Case::WrapTrap, Case::OutOfBlocked] {
                assert!(questions.iter().any(|it| case_of(it.query, it.blocked) == case));
            }
        }
    }
}
