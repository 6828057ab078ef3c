//! The whole timetable, as staff see it.

use std::fmt;

use crate::protocol::timetable_records::{ExtensionRow, FullTimetable, LabTimes, WindowRow};
use crate::text::{counted, table};

impl fmt::Display for FullTimetable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.labs.iter().try_for_each(|lab| write!(f, "{lab}"))?;
        for row in &self.extra_time {
            writeln!(
                f,
                "Extra time: {} ({}) has {} times as long.",
                row.name, row.player, row.factor
            )?;
        }
        write!(f, "{}", warnings(&self.warnings))
    }
}

impl fmt::Display for LabTimes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let untimed = if self.timed { "" } else { " It is not timed." };
        writeln!(f, "Lab {}: {}\nIts zone is {}.{untimed}", self.lab, self.title, self.zone)?;
        let titles = ["Section", "Exercise", "Opens", "Closes", "UTC", "From"];
        let skipped = usize::from(self.windows.iter().all(|row| row.section.is_none()));
        let rows = self.windows.chunk_by(|a, b| a.section == b.section).flat_map(section_rows);
        write!(f, "{}", table(&titles[skipped..], rows.map(|cells| cells[skipped..].to_vec())))?;
        if !self.extensions.is_empty() {
            let rows = self.extensions.iter().map(extension_cells);
            write!(f, "{}", table(&["Student", "Exercise", "Given", "For them"], rows))?;
        }
        Ok(())
    }
}

/// One row serves for a section whose exercises all have the same times.
fn section_rows(windows: &[WindowRow]) -> Vec<Vec<String>> {
    let cells = |row: &WindowRow, exercise: &str| {
        let time = |time: &Option<String>| time.clone().unwrap_or_else(|| "-".to_owned());
        let from = match row.opens_from == row.closes_from {
            true => row.opens_from.clone(),
            false => format!("opens: {}; closes: {}", row.opens_from, row.closes_from),
        };
        let section = row.section.clone().unwrap_or_else(|| "(the rest)".to_owned());
        let exercise = exercise.to_owned();
        vec![section, exercise, time(&row.opens), time(&row.closes), row.offset.clone(), from]
    };
    match windows {
        [first, _, ..] if windows.iter().all(|row| cells(row, "") == cells(first, "")) => {
            vec![cells(first, "all")]
        }
        _ => windows.iter().map(|row| cells(row, &row.exercise)).collect(),
    }
}

fn extension_cells(row: &ExtensionRow) -> Vec<String> {
    let time = (row.minutes > 0).then(|| span(row.minutes));
    let attempts = (row.extra_attempts > 0).then(|| counted(row.extra_attempts, "attempt"));
    let make_up = row.make_up.then(|| "a make-up".to_owned());
    let given: Vec<_> = [time, make_up, attempts].into_iter().flatten().collect();
    let student = format!("{} ({})", row.name, row.player);
    vec![student, row.exercise.clone(), given.join(", "), row.status.clone()]
}

/// `10 minutes`, `3 hours` or `2 days`: the largest unit that is exact.
pub fn span(minutes: u32) -> String {
    const DAY: u32 = 24 * 60;
    if minutes.is_multiple_of(DAY) {
        counted(minutes / DAY, "day")
    } else if minutes.is_multiple_of(60) {
        counted(minutes / 60, "hour")
    } else {
        counted(minutes, "minute")
    }
}

pub fn warnings(warnings: &[String]) -> String {
    warnings.iter().map(|warning| format!("Warning: {warning}\n")).collect()
}
