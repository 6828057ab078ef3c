//! What a lab file needs to know of a kind of exercise.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::quiz::Topic;
use crate::game::options::ExerciseParameters;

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
