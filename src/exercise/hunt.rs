//! The graded Wumpus hunt: win a fair cave without a needless risk.

use super::kind::{KeyValues, Kind, LabKey};
use crate::game::concept::Concept;
use crate::game::options::{Caps, ExerciseParameters, Options};
use crate::game::rules::Tally;
use crate::game::{Outcome, wumpus};
use crate::text::counted;

/// No session has more lines than this, so a higher cap would mean nothing.
const HIGHEST_CAP: u32 = 100_000;

const MAX_TURNS: LabKey =
    LabKey { name: "max_turns", range: wumpus::LOWEST_TURN_CAP..=HIGHEST_CAP };
const MAX_UNDOS: LabKey = LabKey { name: "max_undos", range: 0..=HIGHEST_CAP };
const RISK_COST: LabKey = LabKey { name: "risk_cost_percent", range: 0..=100 };

pub const KIND: Kind =
    Kind { name: "hunt", keys: &[MAX_TURNS, MAX_UNDOS, RISK_COST], parameters, topic: None };

pub const CONCEPTS: &[Concept] = &wumpus::RISKS;

fn parameters(settings: &KeyValues) -> ExerciseParameters {
    ExerciseParameters::Hunt(Caps {
        max_turns: settings.get(MAX_TURNS.name).copied(),
        max_undos: settings.get(MAX_UNDOS.name).copied(),
        risk_cost_percent: settings.get(RISK_COST.name).map_or(25, |percent| *percent as u8),
    })
}

/// Only a cave that needs no guess is dealt.
pub fn options(options: Options) -> Options {
    Options { fair: true, ..options }
}

pub fn terms(caps: Caps) -> String {
    let mut text = format!(
        "Win without guessing: this cave can be solved from what you sense. A move\n\
         that is not provably safe, or a shot that could miss, is a needless risk.\n\
         Each costs {}% of the points, even if you undo it.\n",
        caps.risk_cost_percent
    );
    let turns = caps
        .max_turns
        .map(|cap| format!("You have {}, undone ones included.", counted(cap, "turn")));
    let undos = caps.max_undos.map(|cap| format!("You have {}.", counted(cap, "undo")));
    let limits: Vec<String> = turns.into_iter().chain(undos).collect();
    if !limits.is_empty() {
        text += &format!("{}\n", limits.join(" "));
    }
    text
}

/// A win earns all the points, less the cost of each needless risk. Nothing else earns any.
pub fn share(caps: Caps, outcome: Option<Outcome>, tally: &Tally) -> f64 {
    if outcome != Some(Outcome::Won) {
        return 0.0;
    }
    let cost = tally.needless_risks * u32::from(caps.risk_cost_percent);
    f64::from(100u32.saturating_sub(cost)) / 100.0
}
