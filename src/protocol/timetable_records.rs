//! What staff are shown of the timetable. The doc comments are for whoever writes a client: the
//! reference is generated from them.

use serde::Serialize;

/// The times in force, and every exception to them.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FullTimetable {
    pub labs: Vec<LabTimes>,
    /// The students whose windows are stretched.
    pub extra_time: Vec<ExtraTimeRow>,
    /// The section that it is limited to, and all that there are.
    pub section: Option<String>,
    pub sections: Vec<String>,
    /// Mistakes in lab files, and whatever else needs a look.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LabTimes {
    pub lab: String,
    pub title: String,
    /// The zone of its times, like `America/Chicago`.
    pub zone: String,
    /// Whether extra time stretches its windows.
    pub timed: bool,
    pub windows: Vec<WindowRow>,
    pub extensions: Vec<ExtensionRow>,
}

/// When one exercise is open for one section.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WindowRow {
    pub exercise: String,
    /// Null for everyone whose section has no row.
    pub section: Option<String>,
    /// Like `2030-09-14 10:00 CDT`. Null is no limit.
    pub opens: Option<String>,
    pub closes: Option<String>,
    /// The offsets from UTC at those times, like `-05:00`.
    pub offset: String,
    /// Where each time comes from: `file`, or a command and when it was given.
    pub opens_from: String,
    pub closes_from: String,
    pub open: bool,
}

/// What one student has been given at one exercise.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExtensionRow {
    pub name: String,
    pub player: String,
    pub exercise: String,
    pub minutes: u32,
    /// Whether they were given time after their section's was up.
    pub make_up: bool,
    pub extra_attempts: u32,
    /// When it is open for them, in words.
    pub status: String,
    pub open: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExtraTimeRow {
    pub name: String,
    pub player: String,
    pub factor: f64,
}
