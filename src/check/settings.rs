//! What the person who runs the check may choose.

use crate::game::dice::{Dice, DiceKind};

#[derive(Clone, Copy)]
pub struct Settings {
    pub seed: u64,
    /// How many games, grids or walks to generate. Each game has its own default.
    pub games: Option<u16>,
    pub skips_undo: bool,
}

impl Settings {
    pub fn dice(self) -> Dice {
        Dice::new(DiceKind::Default, self.seed)
    }
}
