//! A student's scores, the timetable and the staff's board.

use super::timetables::{span, warnings};
use crate::protocol::details::{LabWelcome, OpenTimes, TimesOf};
use crate::protocol::lab_records::{ClassBoard, LabOverview, LabScores};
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

pub fn timetable(statuses: &[OpenTimes], extended_by_minutes: Option<u32>) -> String {
    let news = extended_by_minutes
        .map(|minutes| format!("Staff have extended your time by {}.\n", span(minutes)));
    news.into_iter().chain(statuses.iter().map(|times| open_times(times) + "\n")).collect()
}

fn open_times(OpenTimes { of, status }: &OpenTimes) -> String {
    match of {
        TimesOf::Exercise(exercise) => format!("The exercise {exercise} is {status}."),
        TimesOf::ExerciseForSection { exercise, section } => {
            format!("For section {section}, the exercise {exercise} is {status}.")
        }
        TimesOf::Lab(lab) => format!("The lab {lab} is {status}."),
        TimesOf::LabForSection { lab, section } => {
            format!("For section {section}, all of {lab} is {status}.")
        }
    }
}

pub fn welcome(welcome: &LabWelcome) -> String {
    let (first, rest): (&str, Vec<_>) = match welcome {
        LabWelcome::Staff { problems } => (
            "Type /board to see the class, and /help for more.",
            problems.iter().map(|problem| format!("Warning: {problem}")).collect(),
        ),
        LabWelcome::Student { welcome, shut_out_of } => (
            if welcome.is_empty() { "Type /lab to see your exercises." } else { welcome },
            shut_out_of.iter().map(open_times).collect(),
        ),
    };
    [vec![first.to_owned()], rest].concat().join("\n")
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
        "{}{section}{} present, {absent} absent, {}.{lab}\n{}",
        table(&["Name", "Handle", "Doing", "Score", "Idle", "Needs"], rows),
        students.len(),
        counted(guests, "guest"),
        warnings(&board.warnings)
    )
}
