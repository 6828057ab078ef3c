//! Reads a walk from what a program printed.

use crate::check::terms::{self, Term};
use crate::game::Outcome;
use crate::game::walk::robot::{Position, Step};

pub const STEPS: [Step; 4] = [Step::Down, Step::Right, Step::Up, Step::Left];
/// A walk this long comes less than once in 10^50. The rest of a flood need not be kept.
const MOST_STEPS: usize = 1500;

pub struct PrintedWalk {
    pub steps: Vec<PrintedStep>,
    /// What follows the last step.
    pub closing: String,
    /// The endings that the closing words tell of.
    pub said: Vec<Outcome>,
}

pub struct PrintedStep {
    pub direction: Step,
    pub position: Position,
    pub text: String,
}

impl PrintedWalk {
    pub fn read(output: &str) -> Self {
        let mut terms = terms::split(output);
        // As in "Moved down to x = 0, y = -1".
        terms.retain(|term| !term.is_any(&["to", "at", "now", "position", "x", "y"]));
        let mut steps = Vec::new();
        let mut end = 0;
        for (index, window) in terms.windows(3).enumerate() {
            let text = &output[window[0].start..window[2].end()];
            // A banner may say "left or right, from -5 to 5".
            let is_listed = index > 0
                && (terms[index - 1].is_any(&["or", "and"])
                    || direction(terms[index - 1]).is_some());
            if let (Some(direction), Some(x), Some(y)) =
                (direction(window[0]), coordinate(window[1]), coordinate(window[2]))
                && !(is_listed && steps.is_empty())
                && !text.contains('\n')
                && steps.len() < MOST_STEPS
            {
                let has_bracket = output[window[2].end()..].starts_with(')');
                end = window[2].end() + usize::from(has_bracket);
                let text = output[window[0].start..end].to_owned();
                steps.push(PrintedStep { direction, position: Position { x, y }, text });
            }
        }
        let closing = output[end..].trim().to_owned();
        let closing_terms = terms::split(&closing);
        let says = |words: &[&str]| closing_terms.iter().any(|term| term.is_any(words));
        let mut said = Vec::new();
        if says(&["origin"]) {
            said.push(Outcome::Origin);
        }
        if says(&["boundary", "wall", "edge", "border"]) {
            said.push(Outcome::Boundary);
        }
        Self { steps, closing, said }
    }

    pub fn directions(&self) -> Vec<Step> {
        self.steps.iter().map(|step| step.direction).collect()
    }

    /// How the walk should end, going by its last position.
    pub fn outcome(&self) -> Option<Outcome> {
        self.steps.last()?.position.ending()
    }
}

fn direction(term: Term) -> Option<Step> {
    STEPS.into_iter().find(|step| term.is(&step.to_string()))
}

/// A number too large for a `Position` is just as wrong at 100.
fn coordinate(term: Term) -> Option<i8> {
    Some(term.number()?.clamp(-100, 100) as i8)
}
