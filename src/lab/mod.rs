//! A course's labs: their files, their timetables, the class list, the grades and the report.

pub mod class_list;
mod course;
mod definition;
mod doubts;
pub mod gradebook;
pub mod grades;
pub mod handles;
mod lab_files;
pub mod marks;
mod syntax;

mod keys;
pub mod matching;
mod names;
mod profile;
pub mod report;
pub mod roster;
pub mod sections;
mod sheet;
pub mod timetable;
mod vocabulary;
mod warnings;

pub use course::Course;
pub use course::CourseEdit;
pub use definition::{Exercise, Lab, round_points};
pub use doubts::{check as check_attempts, note_served};
pub use lab_files::{LabFiles, labs_beside, read_lab};
pub use syntax::new_lab_file;
#[cfg(test)]
pub use syntax::test_lab_file;
pub use warnings::Facts;
