//! What staff are shown of the timetable, by a server and by `wumpd lab check` alike. The doc
//! comments on the types are for whoever writes a client: the reference is generated from them.

use jiff::Timestamp;
use serde::Serialize;

use crate::lab::timetable::{Access, Audience, Timetable};
use crate::lab::{Course, Exercise};
use crate::model::{Extension, Identity};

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

impl FullTimetable {
    /// The times alone. It may be printed where a log keeps it.
    pub fn without_names(course: &Course, warnings: Vec<String>, now: Timestamp) -> Self {
        let labs = course.timetables.iter().map(|it| LabTimes::new(it, None, &[], now)).collect();
        Self { labs, extra_time: Vec::new(), section: None, sections: Vec::new(), warnings }
    }
}

impl LabTimes {
    /// It lists the extensions of these `students`.
    pub fn new(
        timetable: &Timetable,
        section: Option<&String>,
        students: &[Identity],
        now: Timestamp,
    ) -> Self {
        let lab = &timetable.lab;
        let mut windows = Vec::new();
        for exercise in &lab.exercises {
            for slot in timetable.slots_of(exercise, Audience::of_section(section)) {
                windows.push(window_row(timetable, exercise, slot, now));
            }
        }
        windows.sort_by_cached_key(|row| {
            let place = lab.section_names().position(|name| Some(name) == row.section.as_ref());
            (place, row.section.is_none(), row.section.clone())
        });
        let extensions = students.iter().flat_map(|student| {
            lab.exercises.iter().filter_map(move |it| extension_row(timetable, it, student, now))
        });
        Self {
            lab: lab.id.clone(),
            title: lab.title.clone(),
            zone: lab.time_zone.iana_name().unwrap_or("UTC").to_owned(),
            timed: lab.is_timed,
            windows,
            extensions: extensions.collect(),
        }
    }
}

fn window_row(
    timetable: &Timetable,
    exercise: &Exercise,
    slot: Option<&str>,
    now: Timestamp,
) -> WindowRow {
    let lab = &timetable.lab;
    let window = timetable.window(exercise, slot);
    let file = timetable.file_window(exercise, slot).unwrap_or(window);
    let decision = timetable.decision(exercise, slot);
    let source = |is_files: bool, command: Option<&String>| match command {
        Some(command) if !is_files => command.clone(),
        Some(_) | None => "file".to_owned(),
    };
    let offset =
        |time: Timestamp| time.to_zoned_datetime(lab.time_zone.clone()).strftime("%:z").to_string();
    let mut offsets: Vec<_> = window.opens.into_iter().chain(window.closes).map(offset).collect();
    offsets.dedup();
    WindowRow {
        exercise: exercise.name.clone(),
        section: slot.map(str::to_owned),
        opens: window.opens.map(|time| lab.show_time(time)),
        closes: window.closes.map(|time| lab.show_time(time)),
        offset: if offsets.is_empty() { offset(now) } else { offsets.join(", ") },
        opens_from: source(window.opens == file.opens, decision.map(|it| &it.opens_from)),
        closes_from: source(window.closes == file.closes, decision.map(|it| &it.closes_from)),
        open: Access::to(timetable.window_at(exercise, slot, now), now).is_open(),
    }
}

fn extension_row(
    timetable: &Timetable,
    exercise: &Exercise,
    student: &Identity,
    now: Timestamp,
) -> Option<ExtensionRow> {
    let extension = timetable.extension(exercise, student.owner);
    if extension == Extension::default() {
        return None;
    }
    let access = timetable.access(exercise, Audience::Student(student), now);
    Some(ExtensionRow {
        name: student.name.clone(),
        player: student.handle.clone(),
        exercise: exercise.name.clone(),
        minutes: extension.minutes,
        make_up: extension.until > Timestamp::UNIX_EPOCH,
        extra_attempts: extension.attempts,
        status: access.describe(&timetable.lab),
        open: access.is_open(),
    })
}
