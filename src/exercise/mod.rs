//! The kinds of graded exercise: for each, its keys in a lab file, its deal, its instructions and
//! its score. No socket, clock or disk.
//!
//! A hunt is Wumpus itself, played under limits. A quiz asks questions about a game.

pub mod quiz;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::Serialize;

use crate::game::dice::Dice;
use crate::game::options::{Caps, ExerciseParameters, Options};
use crate::game::rules::{Concept, Tally};
use crate::game::setup::{RulesVersion, Setup};
use crate::game::{Game, Outcome, wumpus};
use crate::text::counted;
use quiz::{Quiz, Topic};

/// The exercise that a session is an attempt at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    pub lab: String,
    pub exercise: String,
    /// An edit of the lab file may give the exercise another, and the attempt then counts no more.
    pub game: Game,
}

/// How far a program that was handed in has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::EnumString, strum::IntoStaticStr)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum SubmissionStatus {
    Waiting,
    Marked,
    /// A check could not finish, so it has no mark.
    NeedsAPerson,
    /// It earns 0, and spends no attempt.
    DidNotBuild,
    /// The server could not check it. It has no mark, and spends no attempt.
    OurFault,
}

/// One kind of exercise for one game.
pub struct Kind {
    /// What follows `kind =` in a lab file.
    pub name: &'static str,
    /// The keys that it adds to those of every exercise.
    pub keys: &'static [LabKey],
    pub parameters: fn(&KeyValues) -> ExerciseParameters,
    /// What its questions are about, if it is a quiz.
    pub topic: Option<Topic>,
}

/// An optional key of a lab file, whose value is a whole number.
pub struct LabKey {
    pub name: &'static str,
    pub range: RangeInclusive<u32>,
}

/// The values that a lab file gives to a kind's keys, by name. Each is within its key's range.
pub type KeyValues = BTreeMap<&'static str, u32>;

/// Every kind, beside its game. A game that has none is simply not here.
const CATALOG: &[(Game, &[Kind])] = &[
    (Game::Navigate, &[quiz_on(quiz::NAVIGATE)]),
    (Game::Walk, &[quiz_on(quiz::WALK)]),
    (Game::Wumpus, &[HUNT, UNDO_QUIZ]),
];

/// The kinds of exercise that a game has. A lab file that names no kind gets the first.
pub fn kinds(game: Game) -> &'static [Kind] {
    CATALOG.iter().find(|(its_game, _)| *its_game == game).map_or(&[], |(_, kinds)| kinds)
}

/// No session has more lines than this, so a higher cap would mean nothing.
const HIGHEST_CAP: u32 = 100_000;

const MAX_TURNS: LabKey =
    LabKey { name: "max_turns", range: wumpus::LOWEST_TURN_CAP..=HIGHEST_CAP };
const MAX_UNDOS: LabKey = LabKey { name: "max_undos", range: 0..=HIGHEST_CAP };
const RISK_COST: LabKey = LabKey { name: "risk_cost_percent", range: 0..=100 };

const HUNT: Kind = Kind {
    name: "hunt",
    keys: &[MAX_TURNS, MAX_UNDOS, RISK_COST],
    parameters: hunt_parameters,
    topic: None,
};

fn hunt_parameters(settings: &KeyValues) -> ExerciseParameters {
    ExerciseParameters::Hunt(Caps {
        max_turns: settings.get(MAX_TURNS.name).copied(),
        max_undos: settings.get(MAX_UNDOS.name).copied(),
        risk_cost_percent: settings.get(RISK_COST.name).map_or(25, |percent| *percent as u8),
    })
}

const QUESTIONS: LabKey = LabKey { name: "questions", range: quiz::QUESTION_COUNTS };

const fn quiz_on(topic: Topic) -> Kind {
    Kind {
        name: "quiz",
        keys: &[QUESTIONS],
        parameters: |settings| ExerciseParameters::Quiz { questions: questions(settings) },
        topic: Some(topic),
    }
}

const UNDO_QUIZ: Kind = Kind {
    name: "undo",
    parameters: |settings| ExerciseParameters::Undo { questions: questions(settings) },
    ..quiz_on(quiz::UNDO)
};

fn questions(settings: &KeyValues) -> u8 {
    settings.get(QUESTIONS.name).map_or(6, |count| *count as u8)
}

/// The kind that these parameters are for, if the game has it.
fn kind_of(game: Game, parameters: ExerciseParameters) -> Option<&'static Kind> {
    let variant = std::mem::discriminant(&parameters);
    let is_its_own =
        |kind: &&Kind| std::mem::discriminant(&(kind.parameters)(&KeyValues::new())) == variant;
    kinds(game).iter().find(is_its_own)
}

fn question_count(parameters: ExerciseParameters) -> Option<u8> {
    match parameters {
        ExerciseParameters::Hunt(_) => None,
        ExerciseParameters::Quiz { questions } | ExerciseParameters::Undo { questions } => {
            Some(questions)
        }
    }
}

/// Whether parameters that were read from a file or a database can be played with this game.
pub fn fits(game: Game, parameters: ExerciseParameters) -> bool {
    kind_of(game, parameters).is_some()
        && question_count(parameters).is_none_or(|count| QUESTIONS.range.contains(&count.into()))
}

/// A new attempt, with a secret seed cut from `random_bits`. A hunt's cave needs no guess.
pub fn deal(game: Game, parameters: ExerciseParameters, random_bits: u64) -> Setup {
    let fair = matches!(parameters, ExerciseParameters::Hunt(_));
    let options = Options { fair, exercise: Some(parameters), ..Options::default() };
    Setup::from_seed_on(game, options.dice.seed_from(random_bits), options)
}

/// What a student is told before an attempt, in whole lines. A quiz opens with its own help.
pub fn instructions(parameters: ExerciseParameters) -> String {
    let ExerciseParameters::Hunt(caps) = parameters else { return String::new() };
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

/// Deals the questions, if the setup is that of a quiz. Any other session plays the game itself.
pub fn quiz_for(setup: &Setup, version: RulesVersion, dice: &mut Dice) -> Option<Quiz> {
    let parameters = setup.options.exercise?;
    let topic = kind_of(setup.game, parameters)?.topic.as_ref()?;
    Some(Quiz::deal(topic, question_count(parameters)?, version, dice))
}

/// The share of the points that a hunt has earned. A win earns them all, less the cost of each
/// needless risk, and nothing else earns any. A quiz counts its own marks.
pub fn share_of_game(
    parameters: ExerciseParameters,
    outcome: Option<Outcome>,
    tally: &Tally,
) -> f64 {
    let (ExerciseParameters::Hunt(caps), Some(Outcome::Won)) = (parameters, outcome) else {
        return 0.0;
    };
    let cost = tally.needless_risks * u32::from(caps.risk_cost_percent);
    f64::from(100u32.saturating_sub(cost)) / 100.0
}

/// The concepts that any turn of an attempt tests. A quiz's depend on the questions answered.
pub fn always_tested(parameters: ExerciseParameters) -> &'static [Concept] {
    match parameters {
        ExerciseParameters::Hunt(_) => &wumpus::RISKS,
        ExerciseParameters::Quiz { .. } | ExerciseParameters::Undo { .. } => &[],
    }
}
