//! What staff change about a lab while it runs.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::ids::PlayerId;
use super::window::Window;

/// All that staff have changed about one lab. The rest of its timetable is in its file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schedule {
    /// By exercise. Each has at most one for a section.
    pub decisions: BTreeMap<String, Vec<Decision>>,
    /// By exercise and student.
    pub extensions: BTreeMap<(String, PlayerId), Extension>,
}

/// Times that staff have set in place of the file's.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// `None` is everyone.
    pub section: Option<String>,
    pub window: Window,
    /// What the file said then. Format 1 did not keep it.
    pub file: Option<Window>,
    /// The command that last set each side, and when, in words.
    pub opens_from: String,
    pub closes_from: String,
}

/// What one student has been given: `minutes` past their closing time, all the time up to `until`,
/// and more `attempts`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extension {
    pub minutes: u32,
    pub until: Timestamp,
    pub attempts: u32,
}
