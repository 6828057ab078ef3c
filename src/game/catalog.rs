//! The list of games, and the enums that are made from it.
//!
//! The rest of wumpd holds an [`AnyGame`], and never asks which game that is. It is an enum with one
//! variant a game, and each of its methods is a `match` that passes the call on to that game's
//! [`Rules`]. A `Box<dyn Rules>` would not do, since each game has types of its own for its events
//! and its view. A macro writes the enums, so that a new game cannot be missing from any. The list
//! that it is given stands at the foot of this file.

use std::convert::Infallible;
use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use super::digest::Digester;
use super::options::Options;
use super::rules::{About, Flow, Ranking, Rules, Secrets, Tally, TurnContext};
use super::setup::RulesVersion;
use super::words::Words;
use crate::model::Refusal;
use crate::text::counted;

/// An enum that holds one of the games' types, and has the JSON and the words of what it holds.
macro_rules! one_of {
    ($(#[$attribute:meta])* $name:ident { $($variant:ident($inner:ty),)* }) => {
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        $(#[$attribute])*
        pub enum $name {
            $($variant($inner),)*
        }

        $(impl From<$inner> for $name {
            fn from(inner: $inner) -> Self {
                Self::$variant(inner)
            }
        })*

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                match self {
                    $(Self::$variant(inner) => inner.fmt(f),)*
                }
            }
        }
    };
}

/// In the body, `$( ... )*` repeats what it encloses once for each game of the list.
macro_rules! games {
    ($($folder:ident::$game:ident,)*) => {
        $(use super::$folder;)*

        /// A game, by the name that starts it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[derive(Display, EnumString, IntoStaticStr, VariantNames)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(rename_all = "lowercase")]
        #[strum(serialize_all = "lowercase", ascii_case_insensitive)]
        pub enum Game {
            $($game,)*
        }

        /// The state of one play of any game. See [`Rules`] for what its methods mean.
        #[derive(Clone)]
        #[expect(clippy::large_enum_variant, reason = "a session has only one")]
        pub enum AnyGame {
            $($game($folder::$game),)*
        }

        one_of! {
            /// Something that happened in one of the games.
            #[serde(untagged)]
            GameEvent { $($game($folder::Event),)* }
        }
        one_of! {
            /// What the player of a game may know of its state. `view` names the game.
            #[serde(tag = "view", rename_all = "lowercase")]
            GameView { $($game($folder::View),)* }
        }
        one_of! {
            /// One state in the undo history.
            #[serde(tag = "view", rename_all = "lowercase")]
            HistoryNode { $($game($folder::Node),)* }
        }

        impl Game {
            /// Every game, in the order of the greeting.
            pub fn all() -> impl Iterator<Item = Self> {
                [$(Self::$game),*].into_iter()
            }

            pub fn about(self) -> &'static About {
                match self { $(Self::$game => &$folder::$game::ABOUT,)* }
            }

            pub fn first_suitable_seed(self, options: &Options, seed: u64) -> u64 {
                match self { $(Self::$game => $folder::$game::first_suitable_seed(options, seed),)* }
            }

            pub fn start(
                self,
                options: &Options,
                version: RulesVersion,
                context: &mut TurnContext<GameEvent>,
            ) -> (AnyGame, Flow) {
                match self {
                    $(Self::$game => {
                        let (game, flow) =
                            context.lend(|context| $folder::$game::start(options, version, context));
                        (AnyGame::$game(game), flow)
                    })*
                }
            }
        }

        impl AnyGame {
            /// Hands a line to [`Rules::play`] of whichever game this is.
            pub fn dispatch(
                &mut self,
                words: Words,
                context: &mut TurnContext<GameEvent>,
            ) -> Result<Flow, Refusal> {
                match self { $(Self::$game(game) => context.lend(|it| game.play(words, it)),)* }
            }

            pub fn undo(&mut self, context: &mut TurnContext<GameEvent>) -> Result<(), Refusal> {
                match self { $(Self::$game(game) => context.lend(|it| game.undo(it)),)* }
            }

            pub fn view(&self) -> GameView {
                match self { $(Self::$game(game) => game.view().into(),)* }
            }

            /// The newest nodes, up to `most` of them.
            pub fn nodes(&self, secrets: Secrets, most: usize) -> Vec<HistoryNode> {
                match self {
                    $(Self::$game(game) => game.nodes(secrets).take(most).map(Into::into).collect(),)*
                }
            }

            pub fn draw(&self, secrets: Secrets) -> String {
                match self { $(Self::$game(game) => game.draw(secrets),)* }
            }

            pub fn digest(&self, digester: &mut Digester) {
                match self { $(Self::$game(game) => game.digest(digester),)* }
            }

            pub fn hidden(&self) -> Option<Hidden> {
                match self { $(Self::$game(game) => game.hidden().map(Hidden::from),)* }
            }

            pub fn explain(&self, words: Words) -> Option<String> {
                match self { $(Self::$game(game) => game.explain(words),)* }
            }

            pub fn ranking(&self) -> Ranking {
                match self { $(Self::$game(game) => game.ranking(),)* }
            }

            pub fn figures(&self, tally: &Tally) -> Vec<String> {
                match self { $(Self::$game(_) => $folder::$game::figures(tally),)* }
            }
        }

        impl GameView {
            /// The number of the move that comes next, counted from 1. It is also the number of
            /// nodes in the history.
            pub fn move_number(&self) -> u32 {
                match self { $(Self::$game(view) => view.move_number,)* }
            }

            pub fn map(&self) -> Option<GameEvent> {
                match self { $(Self::$game(view) => $folder::$game::map_of(view).map(Into::into),)* }
            }
        }
    };
}

impl Game {
    /// The game's line in the greeting, like `wumpus     Hunt the Wumpus, with undo`.
    pub fn summary(self) -> String {
        format!("{self:10} {}", self.about().summary)
    }

    /// The game's rules and commands, in whole lines.
    pub fn help(self) -> &'static str {
        self.about().help
    }
}

/// What a replay shows of a game that hides something.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "view", rename_all = "lowercase")]
pub enum Hidden {
    Wumpus(wumpus::Hidden),
}

impl From<wumpus::Hidden> for Hidden {
    fn from(hidden: wumpus::Hidden) -> Self {
        Self::Wumpus(hidden)
    }
}

/// For the games that hide nothing.
impl From<Infallible> for Hidden {
    fn from(nothing: Infallible) -> Self {
        match nothing {}
    }
}

/// How many nodes a player's list shows.
const MOST_NODES: usize = 12;
/// Whole nodes take a line each, and come with every frame of a replay.
const MOST_WHOLE_NODES: usize = 5;

/// The linked list behind undo. A turn pushes a node, and `u` pops one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HistoryView {
    /// Newest first. Of a long list, only the newest.
    pub nodes: Vec<HistoryNode>,
    /// How many nodes the list has, with any that `nodes` leaves out.
    pub length: u32,
}

impl HistoryView {
    pub fn of(game: &AnyGame, secrets: Secrets) -> Self {
        let most = match secrets {
            Secrets::Shown => MOST_WHOLE_NODES,
            Secrets::Withheld => MOST_NODES,
        };
        Self { nodes: game.nodes(secrets, most), length: game.view().move_number() }
    }

    /// The same list, showing at most this many nodes.
    pub fn shortened(mut self, most: usize) -> Self {
        self.nodes.truncate(most);
        self
    }

    /// The same drawing as `Display` gives, in whole lines. A list that is wider than `columns`
    /// has one node a line.
    pub fn fitted(&self, columns: usize) -> String {
        let line = self.to_string();
        if line.len() <= columns {
            return line + "\n";
        }
        format!("head -> {} -> null\n", self.boxes().join("\n     -> "))
    }

    fn boxes(&self) -> Vec<String> {
        let mut boxes: Vec<String> = self.nodes.iter().map(|node| format!("[{node}]")).collect();
        let left_out = (self.length as usize).saturating_sub(boxes.len());
        if left_out > 0 {
            boxes.push(format!("... {} ...", counted(left_out, "more node")));
        }
        boxes
    }
}

/// Like `head -> [2: room 8] -> [1: room 1] -> null`, with no line end.
impl fmt::Display for HistoryView {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "head -> {} -> null", self.boxes().join(" -> "))
    }
}

games! {
    navigate::Navigate,
    walk::Walk,
    wumpus::Wumpus,
}
