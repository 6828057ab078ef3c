//! Everything that a session depends on, apart from the lines typed.

use super::catalog::Game;
use super::dice::DiceKind;
use super::options::Options;
use super::words::is_separator;
use crate::model::{Refusal, RefusalCode};
use crate::text::{listed, quoted, suggestion};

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

    /// Reads the options that follow a game's name, such as `seed=1 dice=c`. Without `seed=`, the
    /// seed is cut from `random_bits`.
    pub fn parse(game: Game, options_text: &str, random_bits: u64) -> Result<Self, Refusal> {
        let mut options = Options::default();
        let mut seed_text = None;
        let text = close_up_equals_signs(&options_text.to_lowercase());
        let mut keys_seen = Vec::new();
        for word in text.split(is_separator).filter(|word| !word.is_empty()) {
            let (key, value) = word.split_once('=').map_or((word, None), |(k, v)| (k, Some(v)));
            if keys_seen.contains(&key) {
                return Err(refuse(game, format!("{} is given twice.", quoted(key))));
            }
            keys_seen.push(key);
            let switch = game.about().switches.iter().find(|switch| switch.key() == key);
            match (key, value, switch) {
                ("seed", Some(value), _) => seed_text = Some(value),
                ("dice", Some("c"), _) => options.dice = DiceKind::C,
                ("dice", Some("default"), _) => options.dice = DiceKind::Default,
                (_, _, Some(switch)) => (switch.set)(&mut options, yes_or_no(game, word, value)?),
                (_, _, None) => return Err(unknown_option(game, word, key)),
            }
        }
        options.chosen_seed = seed_text.is_some();
        let seed = match seed_text {
            Some(text) => parse_seed(text, options.dice)?,
            None => options.dice.seed_from(random_bits),
        };
        Ok(Self::from_seed_on(game, seed, options))
    }
}

/// Which rules a session is played and graded by. It keeps the version that it started with.
///
/// Any change that would make a stored session play or score differently needs a new version, and
/// the old behaviour stays under the old one. Code that differs between versions matches on this
/// enum with no catch-all arm, so the compiler lists every such place when a version is added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RulesVersion {
    V1 = 1,
    /// The walk quiz takes the handout's sentences as endings, and there is an undo quiz.
    V2 = 2,
    /// A Wumpus turn is safe if it is so in every cave that fits, however long the proof.
    V3 = 3,
}

impl RulesVersion {
    /// The version of every new session.
    pub const LATEST: Self = Self::V3;

    pub fn from_number(number: u32) -> Option<Self> {
        [Self::V1, Self::V2, Self::V3].into_iter().find(|version| version.number() == number)
    }

    pub fn number(self) -> u32 {
        self as u32
    }
}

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

/// `seed = 1` means `seed=1`.
fn close_up_equals_signs(text: &str) -> String {
    text.split('=').map(str::trim).collect::<Vec<_>>().join("=")
}

fn parse_seed(text: &str, dice: DiceKind) -> Result<u64, Refusal> {
    let largest = dice.largest_seed();
    text.parse().ok().filter(|seed| *seed <= largest).ok_or_else(|| {
        RefusalCode::BadArgument.because(format!(
            "{} is not a seed. With these dice, a seed is a whole number from 0 to {largest}.",
            quoted(text)
        ))
    })
}

fn yes_or_no(game: Game, word: &str, value: Option<&str>) -> Result<bool, Refusal> {
    match value {
        None | Some("yes" | "true" | "on") => Ok(true),
        Some("no" | "false" | "off") => Ok(false),
        Some(_) => Err(refuse(game, format!("{} needs yes or no.", quoted(word)))),
    }
}

/// How each of the game's options is typed.
fn usage(game: Game) -> impl Iterator<Item = &'static str> {
    game.about().switches.iter().map(|switch| switch.usage).chain(["seed=NUMBER", "dice=c"])
}

fn unknown_option(game: Game, word: &str, key: &str) -> Refusal {
    let keys = usage(game).filter_map(|option| option.split('=').next());
    let guess = suggestion(key, keys.filter(|known| *known != key));
    refuse(game, format!("{} is not an option of {game}.{guess}", quoted(word)))
}

fn refuse(game: Game, problem: String) -> Refusal {
    let options = listed(usage(game), "and");
    RefusalCode::BadArgument
        .because(format!("{problem}\nType {game} alone, or add any of {options}."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spacing_case_and_order_are_free() {
        let plain = Setup::parse(Game::Wumpus, "seed=1 dice=c", 0).unwrap();
        assert_eq!(Setup::parse(Game::Wumpus, " DICE = C, Seed =1", 9), Ok(plain));
    }

    #[test]
    fn mistakes_are_named() {
        for (options, expected) in [
            ("sead=1", "Did you mean 'seed'?"),
            ("seed=-1", "'-1' is not a seed"),
            ("seed=2147483648 dice=c", "from 0 to 2147483647"),
            ("seed=1 seed=2", "'seed' is given twice"),
            ("step", "'step' is not an option of wumpus"),
            ("fair=maybe", "needs yes or no"),
            ("dice=d20", "dice=c"),
        ] {
            let refusal = Setup::parse(Game::Wumpus, options, 0).unwrap_err();
            assert!(refusal.message.contains(expected), "{options}: {refusal}");
        }
    }
}
