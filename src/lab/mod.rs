//! A course's labs: their files, their timetables, the class list, the grades and the report.

pub mod class_list;
mod course;
mod course_edits;
mod definition;
mod doubts;
mod file;
mod files;
pub mod gradebook;
pub mod grades;
pub mod handles;
pub mod marks;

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
pub use course_edits::CourseEdit;
pub use definition::{Exercise, Lab, round_points};
pub use doubts::{check as check_attempts, note_served};
pub use file::new_lab_file;
#[cfg(test)]
pub use file::test_lab_file;
pub use files::{LabFiles, labs_beside, read_lab};
pub use warnings::Facts;
