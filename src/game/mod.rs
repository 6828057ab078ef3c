//! The games: their commands, rules, events and wording. No socket, clock or disk.
//!
//! Each game is a module that implements [`Rules`](rules::Rules), and one line in `catalog.rs`.
//! Code outside this module holds an [`AnyGame`], and need not know which game that is.

mod catalog;
pub mod dice;
pub mod digest;
pub mod history;
pub mod navigate;
pub mod options;
pub mod rules;
pub mod setup;
pub mod walk;
pub mod words;
pub mod wumpus;

pub use catalog::{AnyGame, Game, GameEvent, GameView, Hidden, HistoryView};
pub use rules::{Missing, Outcome, Verdict};
pub use setup::{RACE_OPENING, race_again, race_setup};
