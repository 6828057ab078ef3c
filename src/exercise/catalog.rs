//! Which exercises each game has, and the way from stored parameters to the code of their kind.

use super::hunt;
use super::kind::{KeyValues, Kind, LabKey};
use super::quiz::{self, Quiz, Topic};
use crate::game::concept::Concept;
use crate::game::dice::Dice;
use crate::game::options::{ExerciseParameters, Options};
use crate::game::rules::Tally;
use crate::game::setup::Setup;
use crate::game::version::RulesVersion;
use crate::game::{Game, Outcome};

/// The kinds of exercise that a game has. A lab file that names no kind gets the first.
pub fn kinds(game: Game) -> &'static [Kind] {
    match game {
        Game::Navigate => const { &[quiz_on(quiz::NAVIGATE)] },
        Game::Walk => const { &[quiz_on(quiz::WALK)] },
        Game::Wumpus => &[hunt::KIND, UNDO_QUIZ],
    }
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

/// A new attempt, with a secret seed cut from `random_bits`.
pub fn deal(game: Game, parameters: ExerciseParameters, random_bits: u64) -> Setup {
    let options = Options { exercise: Some(parameters), ..Options::default() };
    let options = match parameters {
        ExerciseParameters::Hunt(_) => hunt::options(options),
        ExerciseParameters::Quiz { .. } | ExerciseParameters::Undo { .. } => options,
    };
    Setup::from_seed_on(game, options.dice.seed_from(random_bits), options)
}

/// What a student is told before an attempt, in whole lines. A quiz opens with its own help.
pub fn terms(parameters: ExerciseParameters) -> String {
    match parameters {
        ExerciseParameters::Hunt(caps) => hunt::terms(caps),
        ExerciseParameters::Quiz { .. } | ExerciseParameters::Undo { .. } => String::new(),
    }
}

/// Deals the questions, if the setup is that of a quiz. Any other session plays the game itself.
pub fn quiz_for(setup: &Setup, version: RulesVersion, dice: &mut Dice) -> Option<Quiz> {
    let parameters = setup.options.exercise?;
    let topic = kind_of(setup.game, parameters)?.topic.as_ref()?;
    Some(Quiz::deal(topic, question_count(parameters)?, version, dice))
}

/// The share of the points earned by playing the game itself. A quiz counts its own marks.
pub fn share_of_game(
    parameters: ExerciseParameters,
    outcome: Option<Outcome>,
    tally: &Tally,
) -> f64 {
    match parameters {
        ExerciseParameters::Hunt(caps) => hunt::share(caps, outcome, tally),
        ExerciseParameters::Quiz { .. } | ExerciseParameters::Undo { .. } => 0.0,
    }
}

/// The concepts that any turn of an attempt tests. A quiz's depend on the questions answered.
pub fn always_tested(parameters: ExerciseParameters) -> &'static [Concept] {
    match parameters {
        ExerciseParameters::Hunt(_) => hunt::CONCEPTS,
        ExerciseParameters::Quiz { .. } | ExerciseParameters::Undo { .. } => &[],
    }
}
