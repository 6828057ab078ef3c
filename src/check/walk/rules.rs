//! Finds the first rule that one walk breaks.

use super::checks::{BOUNDARY, ENDING, ORIGIN, PRINTS, STEPS};
use super::collect::Sample;
use crate::check::checklist::{Check, Failure};
use crate::check::program::{Program, Termination};
use crate::check::terms;
use crate::game::Outcome;
use crate::game::walk::robot::{Position, Trail};
use crate::game::walk::wording::draw;

pub struct Breach {
    pub check: &'static Check,
    /// How many steps were right before it.
    pub steps: usize,
    problem: String,
    expected: String,
}

pub fn breach(sample: &Sample) -> Option<Breach> {
    let walk = &sample.walk;
    let mut position = Position::ORIGIN;
    for (steps, step) in walk.steps.iter().enumerate() {
        if let Some(outcome) = position.ending()
            && steps > 0
        {
            let problem = format!("The robot reached {position} and walked on.");
            return Some(Breach { check: stop(outcome), steps, problem, expected: words(outcome) });
        }
        let direction = step.direction;
        let due = position.after(direction);
        if step.position != due {
            let problem = format!("{direction} from {position} is {due}, not {}.", step.position);
            let expected = format!("{direction} {due}");
            return Some(Breach { check: &STEPS, steps, problem, expected });
        }
        position = due;
    }

    let has_words = walk.closing.contains(char::is_alphabetic);
    let (check, problem, expected) = match (walk.outcome(), &walk.said[..]) {
        _ if !sample.has_ended_well() => {
            (&PRINTS, sample.run.termination.describe(), "(A walk, and the program ends.)".into())
        }
        _ if walk.steps.is_empty() => {
            let example = "Left (-1,0)\nRight (0,0)\nBack to the origin!";
            (&PRINTS, "No step was found in what the program printed.".into(), example.into())
        }
        (None, said) => {
            let check = said.first().map_or(&ENDING, |outcome| stop(*outcome));
            let problem = format!("The walk stopped at {position}, where it should go on.");
            (check, problem, "(Another step.)".into())
        }
        (Some(outcome), _) if announces_both_endings(&walk.closing) => {
            let problem = format!("The walk stopped at {position}, and both endings were printed.");
            (&ENDING, problem, words(outcome))
        }
        (Some(outcome), said) if said.contains(&outcome) => return None,
        // It has words of its own for this ending.
        (Some(_), []) if has_words => return None,
        (Some(outcome), _) => {
            let problem = format!("The walk stopped at {position} without the right message.");
            (&ENDING, problem, words(outcome))
        }
    };
    Some(Breach { check, steps: walk.steps.len(), problem, expected })
}

impl Breach {
    pub fn failure(&self, sample: &Sample, program: &Program) -> Failure {
        let (right, rest) = sample.walk.steps.split_at(self.steps);
        let recent = &right[right.len().saturating_sub(4)..];
        let mut expected: Vec<_> =
            recent.iter().map(|step| format!("{} {}", step.direction, step.position)).collect();
        expected.push(self.expected.clone());
        let mut got: Vec<_> = recent.iter().map(|step| step.text.clone()).collect();
        got.push(match rest.first() {
            Some(step) => step.text.clone(),
            None => sample.run.last_words(&sample.walk.closing),
        });
        let trail = right.iter().fold(Trail::default(), |trail, step| trail.with(step.position));
        let repeat = match &sample.clock {
            Some(time) => format!("faketime -f '{time}' {program}"),
            None => format!("{program}    # walks differ, so try it several times"),
        };
        let floods = sample.run.termination == Termination::NeverStopped;
        Failure {
            problem: self.problem.clone(),
            input: String::new(),
            expected: expected.join("\n"),
            got: got.join("\n"),
            drawing: right.last().map(|step| draw(step.position, trail)),
            repeat: if floods { format!("{program} | head -n 40") } else { repeat },
        }
    }
}

/// Only whole sentences count: a right program may add "It never got back to the origin."
fn announces_both_endings(closing: &str) -> bool {
    let plain = |text: &str| terms::words(&terms::split(text));
    [Outcome::Origin, Outcome::Boundary].into_iter().all(|outcome| {
        let mut sentences = closing.split(['.', '!', '\n']);
        sentences.any(|sentence| plain(sentence) == plain(&words(outcome)))
    })
}

fn stop(outcome: Outcome) -> &'static Check {
    if outcome == Outcome::Origin { &ORIGIN } else { &BOUNDARY }
}

fn words(outcome: Outcome) -> String {
    if outcome == Outcome::Origin { "Back to the origin!" } else { "Hit the boundary!" }.into()
}
