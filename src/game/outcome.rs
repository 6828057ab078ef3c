//! The ways in which a session can end.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

/// How a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Outcome {
    Won,
    Pit,
    Eaten,
    OwnArrow,
    Origin,
    Boundary,
    Quit,
    /// Every question of a quiz was answered.
    Done,
    /// The turns, the time or the lines ran out.
    Limit,
    /// A race was left or called off.
    Stopped,
}
