//! How a game judges a turn.

use serde::Serialize;

/// What a move or a shot was worth, given what the player could know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Safe,
    /// It was not safe, and nothing safe was left to try.
    ForcedGuess,
    /// It was not safe, though something safe was left to try.
    NeedlessRisk,
}
