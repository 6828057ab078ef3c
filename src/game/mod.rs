//! The games: their commands, rules, events and wording. No socket, clock or disk.
//!
//! Each game is a folder that implements [`Rules`](rules::Rules), and one line in `catalog.rs`.
//! Code outside this module holds an [`AnyGame`], and need not know which game that is.

mod catalog;
pub mod concept;
pub mod dice;
pub mod digest;
pub mod history;
mod history_view;
mod missing;
pub mod navigate;
pub mod options;
mod outcome;
mod race;
pub mod request;
pub mod rules;
pub mod setup;
mod verdict;
pub mod version;
pub mod walk;
pub mod words;
pub mod wumpus;

pub use catalog::{AnyGame, Game, GameEvent, GameView, Hidden};
pub use history_view::HistoryView;
pub use missing::Missing;
pub use outcome::Outcome;
pub use race::{RACE_OPENING, race_again, race_setup};
pub use verdict::Verdict;
