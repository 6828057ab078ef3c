//! The scripts of each named check, and what it rests on. Each exercises one rule, and looks only
//! at the facts that the rule decides, so that a bug is found under its own name.

mod bats;
mod moves;
mod shots;
mod undo;

pub use bats::check_bats;
pub use moves::check_moves;
pub use shots::check_shots;
pub use undo::check_undo;
