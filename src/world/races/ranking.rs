//! Who beats whom in a race.

use std::cmp::Reverse;

use crate::game::Outcome;
use crate::protocol::records::Placing;

/// The variants are in order of merit.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Risks come before turns, because shooting blind and undoing wins most caves in four shots.
    Won {
        risks: u32,
        turns: u32,
        ms: Option<u64>,
    },
    Hunting {
        turns: Reverse<u32>,
    },
    Lost {
        turns: Reverse<u32>,
    },
}

pub fn rank(placing: &Placing) -> Rank {
    let Placing { turns, ms, .. } = *placing;
    let risks = placing.needless_risks.unwrap_or(u32::MAX);
    match placing.outcome {
        Some(Outcome::Won) => Rank::Won { risks, turns, ms },
        Some(_) => Rank::Lost { turns: Reverse(turns) },
        None => Rank::Hunting { turns: Reverse(turns) },
    }
}
