//! "After these steps, where is the robot, and has its walk ended?"

use std::ops::RangeInclusive;

use super::{Attempt, FULL_MARKS, Question};
use crate::game::dice::Dice;
use crate::game::walk::robot::{BOUNDARY, Position, Step};
use crate::game::words::{Words, number, wrong};
use crate::game::{Missing, Outcome};
use crate::model::Refusal;

/// Too many to guess, and few enough to follow on paper.
const STEP_COUNTS: RangeInclusive<u8> = 6..=12;

/// The origin is rare because its position can be guessed.
const MIX: [Option<Outcome>; 6] =
    [None, Some(Outcome::Boundary), None, Some(Outcome::Origin), Some(Outcome::Boundary), None];

pub fn questions(count: u8, dice: &mut Dice) -> Vec<Question> {
    let endings = MIX.into_iter().cycle().take(count.into());
    endings.map(|ending| Question::Walk { steps: walk_that_ends(ending, dice) }).collect()
}

fn walk_that_ends(ending: Option<Outcome>, dice: &mut Dice) -> Vec<Step> {
    let (fewest, most) = STEP_COUNTS.into_inner();
    loop {
        let length = fewest + dice.draw(most - fewest + 1);
        let mut steps = vec![Step::random(dice)];
        while steps.len() < length.into() && destination(&steps).ending().is_none() {
            steps.push(Step::random(dice));
        }
        if steps.len() >= fewest.into() && destination(&steps).ending() == ending {
            return steps;
        }
    }
}

pub fn destination(steps: &[Step]) -> Position {
    steps.iter().fold(Position::ORIGIN, |position, step| position.after(*step))
}

/// The right position earns half the marks. The ending earns the rest, but nothing by itself,
/// since one of three is easy to guess.
pub fn mark(words: Words, steps: &[Step]) -> Result<Attempt, Refusal> {
    // Positions are printed in brackets, so students type them in brackets.
    let line = words.collect::<Vec<_>>().join(" ").replace(['(', ')'], " ");
    let mut words = Words::new(&line);
    let x = coordinate(words.next().unwrap_or("()"))?;
    let Some(word) = words.next() else { return Ok(Attempt::Incomplete(Missing::Coordinate)) };
    let y = coordinate(word)?;
    let (ending, ending_number) = match words.next() {
        None => return Ok(Attempt::Incomplete(Missing::Ending)),
        Some("walking" | "w" | "no" | "none") => (None, 0),
        Some("origin" | "o") => (Some(Outcome::Origin), 1),
        Some("boundary" | "b") => (Some(Outcome::Boundary), 2),
        Some(word) => return Err(wrong(word, "an ending: use origin, boundary or walking")),
    };
    words.finish("2 -1 walking")?;
    let position = destination(steps);
    let marks = match (position == Position { x, y }, position.ending() == ending) {
        (true, true) => FULL_MARKS,
        (true, false) => FULL_MARKS / 2,
        (false, _) => 0,
    };
    Ok(Attempt::Marked { marks, answer: [x.cast_unsigned(), y.cast_unsigned(), ending_number] })
}

fn coordinate(word: &str) -> Result<i8, Refusal> {
    let value = number(word).and_then(|value| i8::try_from(value).ok());
    value.filter(|value| (-BOUNDARY..=BOUNDARY).contains(value)).ok_or_else(|| {
        wrong(word, "a number from -5 to 5. Answer with x, y and the ending, like: 2 -1 walking")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_position_earns_half_and_a_guessed_ending_nothing() {
        let steps = [Step::Right, Step::Right, Step::Down];
        for (line, expected) in [("(2,-1) walking", 2), ("2 -1 origin", 1), ("2 1 walking", 0)] {
            let attempt = mark(Words::new(line), &steps).unwrap();
            assert!(
                matches!(attempt, Attempt::Marked { marks, .. } if marks == expected),
                "{line}"
            );
        }
    }
}
