//! The server: one task for each connection, which owns that player's session and its history.
//!
//! `connection` has the task's loop, and `playing` the path of a move. The tasks meet only in the
//! [`World`](crate::world::World) and the store, and none ever waits on another's socket.

mod abandoned;
mod cache;
pub mod certificate;
mod clock;
mod commands;
mod connection;
mod housekeeping;
mod lab_edits;
mod lifecycle;
mod lines;
mod link;
pub mod listener;
mod notices;
mod pacing;
mod player;
mod playing;
pub mod queries;
mod reader;
mod replay_cache;
mod sessions;
mod shared;
mod shared_world;
mod telnet;
#[cfg(test)]
mod tests;
mod tuning;

pub use clock::Clock;
pub use connection::serve;
pub use lifecycle::{start, stop};
pub use link::Link;
pub use shared::Server;
pub use telnet::accept_players;
pub use tuning::runtime;
