//! The protocol as types: what a client may ask, and all that the server can say.
//!
//! A line becomes a [`Command`] by way of the [`table`]. What the server says has two shapes. A
//! [`Reply`] answers a line, and is made of events. A [`ServerEvent`] alone is news that nobody
//! asked for. Either can be sent as words or as JSON. Nothing here acts or waits.

mod arguments;
mod command;
mod event;
pub mod lab_records;
pub mod records;
#[cfg(test)]
mod reference;
mod reply;
mod scope;
mod state;
pub mod submissions;
pub mod table;
pub mod timetable_records;
mod wording;

pub use command::{Command, SessionsOf, ViewerCommand};
pub use event::ServerEvent;
pub use reply::{Reply, news_to_json};
pub use scope::{Extent, Scope, SectionChoice};
pub use state::{Activity, BaseState, ModeName, Racing, Situation, State};
pub use wording::{VIEWER_HELP, exercise_is, span};
