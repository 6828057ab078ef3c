//! A class lab: its file, its timetable, its class list and its grades.

pub mod class_list;
mod definition;
mod file;
pub mod gradebook;
pub mod grades;
mod keys;
pub mod matching;
mod names;
mod profile;
pub mod report;
pub mod roster;
pub mod schedule;
pub mod sections;
mod sheet;
mod vocabulary;

pub use definition::{Exercise, Lab, round_points};
pub use file::TEMPLATE;
