//! The protocol as types: what a client may ask, and all that the server can say.
//!
//! A line becomes a [`Command`] by way of the [`table`]. The answer is a [`Reply`] made of events,
//! which [`Output`] writes as words or as JSON. Nothing here acts or waits.

mod arguments;
mod command;
pub mod details;
mod event;
pub mod lab_records;
mod news;
mod output;
pub mod records;
#[cfg(test)]
mod reference;
mod remark;
mod reply;
mod scope;
mod state;
pub mod table;
pub mod timetable_records;
mod timetable_view;
mod wording;

pub use command::{Command, Extent, Scope, SectionChoice, SessionsOf, ViewerCommand};
pub use event::{Narration, ServerEvent};
pub use news::News;
pub use output::{Outgoing, Output};
pub use remark::{Help, LabNotice, Remark};
pub use reply::Reply;
pub use state::{Activity, BaseState, ModeName, Racing, Situation, State};
