//! Everything that a session depends on, apart from the lines typed.

use serde::{Deserialize, Serialize};

use super::dice::DiceKind;
use super::{Game, quiz};

/// Raised by any change that would make a stored session play or score differently. The old
/// rules must then stay, chosen by the version in a session's `Setup`.
pub const RULES_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    pub game: Game,
    pub seed: u64,
    pub options: Options,
    pub rules: u32,
}

/// Stored as JSON, without the fields that have their default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    #[serde(skip_serializing_if = "is_default")]
    pub dice: DiceKind,
    /// The walk goes a turn at a time.
    #[serde(skip_serializing_if = "is_default")]
    pub step: bool,
    /// The seed was found by the search for a fair cave. Only a label: the deal ignores it.
    #[serde(skip_serializing_if = "is_default")]
    pub fair: bool,
    /// The player gave the seed.
    #[serde(skip_serializing_if = "is_default")]
    pub chosen_seed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub race: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub exercise: Option<Task>,
}

/// The parameters of a graded exercise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Task {
    Hunt(Caps),
    Quiz { questions: u8 },
}

/// The terms of a graded Wumpus hunt. Undone turns count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Caps {
    pub max_turns: Option<u32>,
    pub max_undos: Option<u32>,
    pub risk_cost_percent: u8,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Options {
    /// Whether commands that give the answer away are off.
    pub fn is_contest(&self) -> bool {
        self.race || self.exercise.is_some()
    }
}

impl Setup {
    pub fn new(game: Game, seed: u64, options: Options) -> Self {
        Self { game, seed, options, rules: RULES_VERSION }
    }

    /// Checks a setup that was read from a file or a database.
    pub fn check(&self) -> Result<(), String> {
        if self.rules != RULES_VERSION {
            return Err(format!(
                "it was played under rules version {}, and this wumpd knows version \
                 {RULES_VERSION}; use a newer wumpd",
                self.rules
            ));
        }
        if self.seed > self.options.dice.largest_seed() {
            return Err(format!("its seed {} is too large for dice=c", self.seed));
        }
        match (self.game, self.options.exercise) {
            (_, None) | (Game::Wumpus, Some(Task::Hunt(_))) => Ok(()),
            (Game::Navigate | Game::Walk, Some(Task::Quiz { questions }))
                if quiz::QUESTION_COUNTS.contains(&questions) =>
            {
                Ok(())
            }
            (game, Some(_)) => Err(format!("its options are not those of a {game} exercise")),
        }
    }
}
