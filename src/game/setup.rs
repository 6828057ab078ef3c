//! Everything that a session depends on, apart from the lines typed.

use super::catalog::Game;
pub use super::options::Options;
use super::version::RulesVersion;

/// What is stored of a session's start. One that was read from a file or a database must pass
/// `Setup::check`, in `session/`, before it is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    pub game: Game,
    pub seed: u64,
    pub options: Options,
    /// The number of a [`RulesVersion`]. A file may hold one that this wumpd does not know.
    pub rules: u32,
}

impl Setup {
    /// The setup of a new session, which plays by the latest rules.
    pub fn new(game: Game, seed: u64, options: Options) -> Self {
        Self { game, seed, options, rules: RulesVersion::LATEST.number() }
    }

    /// A new session's setup whose seed is the first, from `seed` on, that suits the options.
    pub fn from_seed_on(game: Game, seed: u64, options: Options) -> Self {
        Self::new(game, game.first_suitable_seed(&options, seed), options)
    }
}
