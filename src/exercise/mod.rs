//! The kinds of graded exercise: for each, its keys in a lab file, its deal, its terms and its
//! score. No socket, clock or disk.
//!
//! A hunt is the game itself, played under limits. A quiz asks questions about a game.

mod catalog;
mod hunt;
mod kind;
pub mod quiz;

pub use catalog::{always_tested, deal, fits, kinds, quiz_for, share_of_game, terms};
pub use kind::{KeyValues, Kind};
