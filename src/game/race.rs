//! What a race is played in.

use super::catalog::Game;
use super::options::Options;
use super::setup::Setup;

/// Follows the news that a race is on.
pub const RACE_OPENING: &str = "\
Everyone has the same cave, and it needs no guess.
Winners are ranked by fewest needless risks, then turns, then time.";

/// The setup that every racer gets: a fair cave, with a secret seed cut from `random_bits`.
pub fn race_setup(random_bits: u64) -> Setup {
    let options = Options { fair: true, race: true, ..Options::default() };
    Setup::from_seed_on(Game::Wumpus, options.dice.seed_from(random_bits), options)
}

/// Gives the seed away, so it is for a race that is over.
pub fn race_again(setup: &Setup) -> String {
    format!("To play this cave again: {} seed={}", setup.game, setup.seed)
}
