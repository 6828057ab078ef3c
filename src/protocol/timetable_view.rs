//! Lays a timetable out as rows, for a server and for `wumpd lab check` alike.

use jiff::Timestamp;

use super::timetable_records::{ExtensionRow, FullTimetable, LabTimes, WindowRow};
use crate::lab::timetable::{Access, Audience, Timetable};
use crate::lab::{Course, Exercise};
use crate::model::{Extension, Identity};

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
