//! What the person who runs the check may choose.

use crate::game::Game;
use crate::game::dice::{Dice, DiceKind};

/// What a right program may lack, since not every course sets it.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Feature {
    Bats,
    Arrow,
    Seed,
}

impl Feature {
    pub fn game(self) -> Game {
        match self {
            Self::Bats | Self::Arrow => Game::Wumpus,
            Self::Seed => Game::Walk,
        }
    }

    /// Says that passing without this feature is no proof of it, and how to ask for it.
    pub(super) fn reminder(self) -> String {
        format!("If the exercise asks for the {self}, check again with --require {self}.")
    }
}

#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub seed: u64,
    /// How many games, grids or walks to generate. Each game has its own default.
    pub games: Option<u16>,
    pub skips_undo: bool,
    /// To lack one of these is a failure.
    pub required: &'a [Feature],
}

impl Settings<'_> {
    pub fn dice(self) -> Dice {
        Dice::new(DiceKind::Default, self.seed)
    }
}
