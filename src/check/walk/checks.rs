//! The checks of `walk` as the report words them, and the rules that one walk can break.

use super::sample::Sample;
use crate::check::checklist::Failure;
use crate::check::rubric::{Check, Item, Part};
use crate::check::runner::Runner;
use crate::check::tokens;
use crate::check::transcript::Termination;
use crate::game::Outcome;
use crate::game::walk::robot::{Position, Trail};
use crate::game::walk::wording::draw;

pub const PARTS: &[Part] = &[
    Part {
        name: "steps",
        weight: 30,
        is_optional: false,
        items: &[Item(&PRINTS, 1, &[]), Item(&STEPS, 2, &[])],
    },
    Part {
        name: "stops",
        weight: 40,
        is_optional: false,
        items: &[Item(&ORIGIN, 3, &[]), Item(&BOUNDARY, 3, &[]), Item(&ENDING, 2, &[])],
    },
    Part { name: "seed", weight: 10, is_optional: false, items: &[Item(&VARIES, 1, &[])] },
    Part {
        name: "dice",
        weight: 20,
        is_optional: false,
        items: &[Item(&DIRECTIONS, 1, &["seed"]), Item(&INDEPENDENT, 1, &["seed"])],
    },
];

pub const NEVER_CHECKED: &[&str] = &[
    "Which random number stands for which direction.",
    "Spacing, letter case and banners.",
    "The style of the code, its comments and who wrote it.",
];

pub const PRINTS: Check = Check {
    name: "prints a walk",
    rule: "The program prints each step as a direction and a position, like `Down (0,-1)`, and \
           then ends.",
    cause: "The steps are printed in another form, the program waits for input, its loop never \
            ends, or it plays another game than the one named.",
};
pub const STEPS: Check = Check {
    name: "each step follows from the last",
    rule: "From (0,0), Down takes 1 from y, Right adds 1 to x, Up adds 1 to y, and Left takes 1 \
           from x.",
    cause: "One case changes the wrong variable or lacks a break, or the position is printed \
            before it is changed.",
};
pub const ORIGIN: Check = Check {
    name: "stops at the origin",
    rule: "The walk stops when the robot is back at (0,0).",
    cause: "The test is missing, uses || where it needs &&, or does not end the loop.",
};
pub const BOUNDARY: Check = Check {
    name: "stops at the boundary",
    rule: "The walk stops when x or y reaches 5 or -5, and not before.",
    cause: "One of the four walls is not tested, or a > stands where >= should.",
};
pub const ENDING: Check = Check {
    name: "the right ending",
    rule: "The walk ends with `Back to the origin!` or `Hit the boundary!`, whichever is so.",
    cause: "The messages are swapped or one is missing, or the loop has a limit of its own.",
};
pub const VARIES: Check = Check {
    name: "another walk in each run",
    rule: "The walk is random, so it differs from run to run.",
    cause: "The random numbers are not seeded, or are seeded with a fixed number. Seed them once, \
            with the time.",
};
pub const DIRECTIONS: Check = Check {
    name: "all four directions, equally often",
    rule: "Each direction comes one time in four.",
    cause: "The random number is not taken mod 4, or the cases do not cover 0 to 3 once each.",
};
pub const INDEPENDENT: Check = Check {
    name: "each step is a new random draw",
    rule: "A step does not depend on the step before it.",
    cause: "srand is called inside the loop, so every draw in the same second is the same. Call it \
            once, at the start.",
};

pub struct Breach {
    pub check: &'static Check,
    /// How many steps came before it.
    pub steps: usize,
    problem: String,
    expected: String,
}

/// The rules that a walk breaks. Where it stops is judged by the positions that it prints, so a
/// wrong step does not hide a wrong stop.
pub fn breaches(sample: &Sample) -> Vec<Breach> {
    let mut position = Position::ORIGIN;
    let mut wrong_step = None;
    let mut wrong_stop = None;
    for (steps, step) in sample.walk.steps.iter().enumerate() {
        if let Some(outcome) = position.ending().filter(|_| steps > 0) {
            let problem = format!("The robot reached {position} and walked on.");
            wrong_stop =
                Some(Breach { check: stop(outcome), steps, problem, expected: words(outcome) });
            break;
        }
        let direction = step.direction;
        let due = position.after(direction);
        if step.position != due && wrong_step.is_none() {
            let problem = format!("{direction} from {position} is {due}, not {}.", step.position);
            let expected = format!("{direction} {due}");
            wrong_step = Some(Breach { check: &STEPS, steps, problem, expected });
        }
        position = step.position;
    }
    wrong_step.into_iter().chain(wrong_stop.or_else(|| wrong_end(sample, position))).collect()
}

fn wrong_end(sample: &Sample, position: Position) -> Option<Breach> {
    let walk = &sample.walk;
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
    pub fn failure(&self, sample: &Sample, runner: &Runner) -> Failure {
        let program = runner.program();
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
            got: got.join("\n"),
            drawing: right.last().map(|step| draw(step.position, trail)),
            repeat: if floods { format!("{program} | head -n 40") } else { repeat },
            cause: (self.check == &PRINTS && sample.run.termination.was_stopped())
                .then(String::new),
            ..runner.failure(&sample.run, self.problem.clone(), &expected.join("\n"))
        }
    }
}

/// Only whole sentences count: a right program may add "It never got back to the origin."
fn announces_both_endings(closing: &str) -> bool {
    let plain = |text: &str| tokens::words(&tokens::split(text));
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
