//! A multiplayer server for three first-year programming exercises: a grid navigation checker, a
//! random-walk robot, and Hunt the Wumpus with undo.
//!
//! Programs use wumpd through its protocol and its command line, so the library exports only the
//! entry point. `docs/architecture.md` is the map for readers.

mod check;
mod cli;
mod encoding;
mod exercise;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod game;
mod lab;
mod model;
mod private;
mod protocol;
mod replay;
mod server;
mod session;
mod store;
#[cfg(test)]
mod testing;
mod text;
mod web;
mod wire;
mod world;

pub use cli::run;
