//! A student's scores, the staff's board and the timetable, in words.

use std::fmt;

use crate::protocol::lab_records::{ClassBoard, LabOverview, LabScores};
use crate::protocol::submissions::board_table;
use crate::protocol::timetable_records::{ExtensionRow, FullTimetable, LabTimes, WindowRow};
use crate::text::{brief_duration, counted, shortened, table};

/// The first lab and those that are open are shown whole. The rest get a line each.
pub fn overview(LabOverview { current, labs }: &LabOverview) -> String {
    let (shown, others): (Vec<_>, Vec<_>) =
        labs.iter().partition(|it| it.open || it.lab == current.lab);
    let has_several = labs.len() > 1;
    let mut text: String = shown.iter().map(|lab| scores(lab, has_several)).collect();
    if !others.is_empty() {
        let rows = others.iter().map(|lab| {
            let has_started = lab.exercises.iter().any(|row| row.score.is_some());
            let total = if has_started { lab.total.to_string() } else { "-".to_owned() };
            vec![lab.lab.clone(), format!("{total}/{}", lab.points), lab.status.clone()]
        });
        text += &table(&["Other labs", "Score", "Status"], rows);
    }
    text + "Your best attempt counts. To begin or resume one, type /start NAME"
}

fn scores(
    LabScores { title, exercises, total, points, .. }: &LabScores,
    has_several: bool,
) -> String {
    let rows = exercises.iter().map(|row| {
        let score = row.score.map_or("-".to_owned(), |score| score.to_string());
        let under_way = if row.unfinished { ", under way" } else { "" };
        vec![
            if has_several { row.start.clone() } else { row.name.clone() },
            row.game.to_string(),
            format!("{score}/{}", row.points),
            format!("{} of {}{under_way}", row.attempts_used, row.attempts),
            row.status.clone(),
        ]
    });
    let table = table(&["Exercise", "Game", "Score", "Attempts", "Status"], rows);
    format!("{title}\n{table}Total: {total}/{points}.\n")
}

pub fn timetable(statuses: &[String], extended_by_minutes: Option<u32>) -> String {
    let news = extended_by_minutes
        .map(|minutes| format!("Staff have extended your time by {}.\n", span(minutes)));
    news.into_iter().chain(statuses.iter().map(|times| format!("{times}\n"))).collect()
}

pub fn board(board: &ClassBoard) -> String {
    let ClassBoard { students, absent, guests, points, choices, .. } = board;
    let rows = students.iter().map(|row| {
        let need = match row.hand.as_ref().zip(row.hand_seconds) {
            Some((question, seconds)) => format!("HAND {} {question}", brief_duration(seconds)),
            None if row.stuck => "stuck".to_owned(),
            None => String::new(),
        };
        vec![
            shortened(&row.name, 40),
            row.player.clone(),
            row.doing.clone(),
            row.score.map_or("-".to_owned(), |score| format!("{score}/{points}")),
            brief_duration(row.idle_seconds),
            need,
        ]
    });
    let lab = match &choices.lab {
        Some(id) if choices.labs.len() > 1 => format!(" Scores are for {id}."),
        Some(_) | None => String::new(),
    };
    let section = choices.section.as_ref().map(|it| format!("Section {it}: ")).unwrap_or_default();
    format!(
        "{}{}{section}{} present, {absent} absent, {}.{lab}\n{}",
        board_table(&board.programs),
        table(&["Name", "Handle", "Doing", "Score", "Idle", "Needs"], rows),
        students.len(),
        counted(guests, "guest"),
        warnings(&board.warnings)
    )
}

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
