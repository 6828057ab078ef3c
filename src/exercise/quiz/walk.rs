//! "After these steps, where is the robot, and has its walk ended?"

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use serde::Serialize;

use super::question::{Answer, Credit, Ending, Markable, Reading};
use crate::game::dice::Dice;
use crate::game::rules::{Concept, ConceptResult, Secrets};
use crate::game::setup::RulesVersion;
use crate::game::walk::robot::{BOUNDARY, Position, Step, Trail};
use crate::game::walk::wording::draw;
use crate::game::words::{Words, number, wrong};
use crate::game::{GameEvent, Missing};
use crate::model::Refusal;

pub const HELP: &str = "\
A robot starts at (0,0). Right adds 1 to x, and Up adds 1 to y. Its walk ends
when it is back at (0,0), or when x or y reaches 5 or -5. Say where it is after
the steps shown, and whether the walk has ended. An answer is final.
  2 -1 walking    it is at (2,-1), and the walk goes on
  0 0 origin      it is back at the origin
  5 3 boundary    it has hit the boundary at (5,3)
  x               give up the remaining questions
";

/// Too many to guess, and few enough to follow on paper.
const STEP_COUNTS: RangeInclusive<u8> = 6..=12;

/// The origin is rare because its position can be guessed.
const MIX: [Ending; 6] = {
    use Ending::{Boundary, Origin, Walking};
    [Walking, Boundary, Walking, Origin, Boundary, Walking]
};

/// Where is the robot after these steps from the origin, and has its walk ended?
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WalkQuestion {
    steps: Vec<Step>,
}

pub fn questions(count: u8, dice: &mut Dice) -> Vec<WalkQuestion> {
    let endings = MIX.into_iter().cycle().take(count.into());
    endings.map(|ending| WalkQuestion { steps: walk_that_ends(ending, dice) }).collect()
}

fn walk_that_ends(ending: Ending, dice: &mut Dice) -> Vec<Step> {
    let (fewest, most) = STEP_COUNTS.into_inner();
    loop {
        let length = fewest + dice.draw(most - fewest + 1);
        let mut steps = vec![Step::random(dice)];
        while steps.len() < length.into() && ending_of(&steps) == Ending::Walking {
            steps.push(Step::random(dice));
        }
        if steps.len() >= fewest.into() && ending_of(&steps) == ending {
            return steps;
        }
    }
}

fn destination(steps: &[Step]) -> Position {
    steps.iter().fold(Position::ORIGIN, |position, step| position.after(*step))
}

fn ending_of(steps: &[Step]) -> Ending {
    match destination(steps) {
        Position::ORIGIN => Ending::Origin,
        position if position.is_on_boundary() => Ending::Boundary,
        _ => Ending::Walking,
    }
}

fn concept(ending: Ending) -> Concept {
    match ending {
        Ending::Walking => Concept { key: "walk_goes_on", title: "A walk that goes on" },
        Ending::Origin => Concept { key: "walk_origin", title: "A walk back to the origin" },
        Ending::Boundary => Concept { key: "walk_boundary", title: "A walk to the boundary" },
    }
}

impl WalkQuestion {
    /// Where the robot is after each step.
    fn route(&self) -> impl Iterator<Item = Position> {
        (1..=self.steps.len()).map(|taken| destination(&self.steps[..taken]))
    }
}

impl Display for WalkQuestion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let steps: Vec<String> = self.steps.iter().map(ToString::to_string).collect();
        writeln!(f, "The robot steps\n  {}", steps.join(" "))?;
        writeln!(f, "Give x, y and one of origin, boundary or walking.")
    }
}

impl Markable for WalkQuestion {
    /// The right position earns half the marks. The ending earns the rest, but nothing by itself,
    /// since one of three is easy to guess.
    fn mark(&self, words: Words, version: RulesVersion) -> Result<Reading, Refusal> {
        // Positions are printed in brackets, so students type them in brackets.
        let line = words.collect::<Vec<_>>().join(" ").replace(['(', ')'], " ");
        let line = match version {
            RulesVersion::V1 => line,
            RulesVersion::V2 | RulesVersion::V3 => without_handouts_words(&line),
        };
        let mut words = Words::new(&line);
        let x = coordinate(words.next().unwrap_or("()"))?;
        let Some(word) = words.next() else {
            return Ok(Reading::Incomplete(Missing::new(
                "coordinate",
                "Enter y, then origin, boundary or walking: ",
            )));
        };
        let position = Position { x, y: coordinate(word)? };
        let ending = match words.next() {
            None => {
                return Ok(Reading::Incomplete(Missing::new(
                    "ending",
                    "Enter origin, boundary or walking: ",
                )));
            }
            Some("walking" | "w" | "no" | "none") => Ending::Walking,
            Some("origin" | "o") => Ending::Origin,
            Some("boundary" | "b") => Ending::Boundary,
            Some(word) => return Err(wrong(word, "an ending: use origin, boundary or walking")),
        };
        words.finish("2 -1 walking")?;
        let right_ending = ending_of(&self.steps);
        let credit = match (position == destination(&self.steps), ending == right_ending) {
            (true, true) => Credit::Full,
            (true, false) => Credit::Half("the position, not the ending"),
            (false, _) => Credit::Nothing,
        };
        let finding = ConceptResult::new(concept(right_ending), credit != Credit::Full);
        Ok(Reading::Answered {
            given: Answer::Walk { position, ending },
            credit,
            findings: vec![finding],
        })
    }

    fn right_answer(&self) -> Answer {
        Answer::Walk { position: destination(&self.steps), ending: ending_of(&self.steps) }
    }

    fn solution(&self) -> String {
        let route: Vec<String> = self.route().map(|position| position.to_string()).collect();
        let ending = match ending_of(&self.steps) {
            Ending::Origin => "so it is back at the origin",
            Ending::Boundary => "so it has hit the boundary",
            Ending::Walking => "so it is still walking",
        };
        format!("The robot goes\n  {}\n{ending}.", route.join(" "))
    }

    fn map(&self) -> Option<GameEvent> {
        None
    }

    fn draw(&self, secrets: Secrets) -> String {
        match secrets {
            Secrets::Shown => {
                draw(destination(&self.steps), self.route().fold(Trail::default(), Trail::with))
            }
            Secrets::Withheld => draw(Position::ORIGIN, Trail::default()),
        }
    }
}

/// Shortens `back to the origin!` and `hit the boundary!` to their last words.
fn without_handouts_words(line: &str) -> String {
    let line = line.replace("back to the origin", "origin").replace("hit the boundary", "boundary");
    line.trim_end_matches(['!', '.', ' ']).to_owned()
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
        let question = WalkQuestion { steps: vec![Step::Right, Step::Right, Step::Down] };
        for (line, halves) in [("(2,-1) walking", 2), ("2 -1 origin", 1), ("2 1 walking", 0)] {
            let reading = question.mark(Words::new(line), RulesVersion::LATEST).unwrap();
            assert!(
                matches!(reading, Reading::Answered { credit, .. } if credit.halves() == halves),
                "{line}"
            );
        }
    }
}
