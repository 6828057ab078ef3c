//! Who may work on which exercise when. The time is an argument, never read from a clock.

mod access;
mod changes;
mod edits;
#[cfg(test)]
mod tests;
mod windows;

pub use access::{Access, Audience};
pub use changes::Change;

pub use windows::{Timetable, stored_schedule};
