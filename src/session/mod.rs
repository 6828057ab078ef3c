//! One play of one game: a line in, events out.
//!
//! A session is a pure function of its `Setup` and the lines typed. Live play, local play,
//! resuming, replaying, verifying and grading all run this same code.

mod activity;
mod check;
mod event;
mod inspect;
mod prompt;
mod recording;
mod standing;
mod state;
#[cfg(test)]
pub mod tests;

pub use event::{Event, Response};
pub use prompt::Prompt;
pub use recording::{Action, Entry, Recording, elapsed_ms};
pub use standing::{Standing, first_line};
pub use state::Session;
