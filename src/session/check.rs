//! Whether a stored setup can be played.

use crate::exercise;
use crate::game::setup::Setup;
use crate::game::version::RulesVersion;

impl Setup {
    /// Checks a setup that was read from a file or a database.
    pub fn check(&self) -> Result<(), String> {
        if RulesVersion::from_number(self.rules).is_none() {
            return Err(format!(
                "it was played under rules version {}, and this wumpd knows versions 1 to {}; use \
                 a newer wumpd",
                self.rules,
                RulesVersion::LATEST.number()
            ));
        }
        if self.seed > self.options.dice.largest_seed() {
            return Err(format!("its seed {} is too large for dice=c", self.seed));
        }
        if self.options.exercise.is_some_and(|parameters| !exercise::fits(self.game, parameters)) {
            return Err(format!("its options are not those of a {} exercise", self.game));
        }
        Ok(())
    }
}
