//! The options of a session, in the form in which they are stored.

use serde::{Deserialize, Serialize};

use super::dice::DiceKind;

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
    pub exercise: Option<ExerciseParameters>,
}

/// The kind of a graded exercise, with the numbers that its lab file sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum ExerciseParameters {
    /// Win a fair cave.
    Hunt(Caps),
    /// Answer questions on the game's moves.
    Quiz { questions: u8 },
    /// Answer questions on the undo list.
    Undo { questions: u8 },
}

/// The terms of a graded Wumpus hunt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Caps {
    /// Undone turns count. Null for no limit.
    pub max_turns: Option<u32>,
    /// Null for no limit.
    pub max_undos: Option<u32>,
    /// The percentage of the points that each needless risk costs.
    pub risk_cost_percent: u8,
}

/// A yes-or-no option that belongs to one game, such as `step`.
pub struct Switch {
    /// How a player types it: its key, perhaps followed by `=yes`.
    pub usage: &'static str,
    pub set: fn(&mut Options, bool),
    /// Whether a session's first line names it.
    pub is_shown: fn(&Options) -> bool,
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

impl Switch {
    pub fn key(&self) -> &'static str {
        self.usage.trim_end_matches("=yes")
    }
}
