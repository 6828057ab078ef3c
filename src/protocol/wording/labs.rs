//! A student's scores, the timetable and the staff's board.

use crate::protocol::lab_records::{ClassBoard, LabOverview};
use crate::text::{brief_duration, counted, shortened, table};

pub fn overview(LabOverview { title, exercises, total, points }: &LabOverview) -> String {
    let rows = exercises.iter().map(|row| {
        let score = row.score.map_or("-".to_owned(), |score| score.to_string());
        let under_way = if row.unfinished { ", under way" } else { "" };
        vec![
            row.name.clone(),
            row.game.to_string(),
            format!("{score}/{}", row.points),
            format!("{} of {}{under_way}", row.attempts_used, row.attempts),
            row.status.clone(),
        ]
    });
    format!(
        "{title}\n{}Total: {total}/{points}. Your best attempt counts. To begin or resume one, \
         type /start NAME",
        table(&["Exercise", "Game", "Score", "Attempts", "Status"], rows),
    )
}

pub fn timetable(statuses: &[(String, String)], extended_by_minutes: Option<u32>) -> String {
    let news = extended_by_minutes.map(|minutes| {
        format!("Staff have extended your time by {}.\n", counted(minutes, "minute"))
    });
    let lines = statuses.iter().map(|(name, status)| format!("The exercise {name} is {status}.\n"));
    news.into_iter().chain(lines).collect()
}

pub fn board(ClassBoard { students, absent, guests, points }: &ClassBoard) -> String {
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
    format!(
        "{}{} present, {absent} absent, {}.",
        table(&["Name", "Handle", "Doing", "Score", "Idle", "Needs"], rows),
        students.len(),
        counted(guests, "guest")
    )
}
