//! What can be asked without changing anything.
//!
//! A query needs no connection, only the `Identity` of whoever asks. So the commands and the
//! page's HTTP requests share them, and the page can read without a line passing near a game.

pub mod class;
pub mod lab;
pub mod people;
pub mod replays;
pub mod sessions;
pub mod students;
pub mod submissions;
