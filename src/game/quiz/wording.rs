//! The words of the questions and their solutions.

use std::fmt::{self, Display};

use super::walk::destination;
use super::{Event, Question, View};
use crate::game::Outcome;
use crate::game::navigate::wording::explain;

pub const NAVIGATE_HELP: &str = "\
Say where each move on your grid leads. A move is illegal if it leaves the grid
or lands on a blocked square. Left, right and back are seen by whoever faces
the given way. An answer is final.
  56        the move leads to square 56
  illegal   the move is not legal
  map       draw your grid again
  x         give up the remaining questions
";

pub const WALK_HELP: &str = "\
A robot starts at (0,0). Right adds 1 to x, and Up adds 1 to y. Its walk ends
when it is back at (0,0), or when x or y reaches 5 or -5. Say where it is after
the steps shown, and whether the walk has ended. An answer is final.
  2 -1 walking    it is at (2,-1), and the walk goes on
  0 0 origin      it is back at the origin
  5 3 boundary    it has hit the boundary at (5,3)
  x               give up the remaining questions
";

impl Display for View {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(question) = &self.question else { return Ok(()) };
        write!(f, "\nQuestion {} of {}: ", self.move_number, self.questions)?;
        match question {
            Question::Move { query, .. } => writeln!(
                f,
                "You are on square {}, facing {}, and go {}.\n\
                 Where does this move lead, or is it illegal?",
                query.square, query.orientation, query.direction
            )?,
            Question::Walk { steps } => {
                let steps: Vec<String> = steps.iter().map(ToString::to_string).collect();
                writeln!(f, "The robot steps\n  {}", steps.join(" "))?;
                writeln!(f, "Give x, y and one of origin, boundary or walking.")?;
            }
        }
        f.write_str("answer> ")
    }
}

impl Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self::Marked { credit, question } = self;
        match credit {
            1.0 => writeln!(f, "Right."),
            0.0 => writeln!(f, "Wrong. {}", solution(question)),
            _ => writeln!(f, "Half right: the position, not the ending. {}", solution(question)),
        }
    }
}

pub fn solution(question: &Question) -> String {
    match question {
        Question::Move { query, blocked } => {
            let verdict = blocked.judge(*query);
            let left_a_block = verdict.legal && blocked.is_blocked(query.square);
            let remark = if left_a_block { " Leaving a blocked square is allowed." } else { "" };
            explain(verdict) + remark
        }
        Question::Walk { steps } => {
            let route = (1..=steps.len()).map(|taken| destination(&steps[..taken]).to_string());
            let ending = match destination(steps).ending() {
                Some(Outcome::Origin) => "so it is back at the origin",
                Some(_) => "so it has hit the boundary",
                None => "so it is still walking",
            };
            format!("The robot goes\n  {}\n{ending}.", route.collect::<Vec<_>>().join(" "))
        }
    }
}
