//! What students and staff are shown of programs that were handed in, as data and in words. The doc
//! comments are for whoever writes a client: the reference is generated from them.

use std::fmt;

use jiff::Timestamp;
use serde::Serialize;

use crate::check::{Report, Rubric};
use crate::exercise::SubmissionStatus;
use crate::model::SubmissionId;
use crate::text::table;

/// An exercise for which a program is handed in, as one student stands with it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HandIn {
    pub lab: String,
    pub exercise: String,
    pub points: f64,
    /// Of the best submission.
    pub score: Option<f64>,
    pub attempts: u32,
    pub attempts_used: usize,
    /// Whether it is open for them, and the same in words.
    pub open: bool,
    pub status: String,
    pub rubric: Rubric,
    /// Newest first.
    pub submissions: Vec<SubmissionSummary>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SubmissionSummary {
    pub submission: SubmissionId,
    pub lab: String,
    pub exercise: String,
    pub player: String,
    pub name: String,
    #[cfg_attr(test, ts(type = "string"))]
    pub arrived: Timestamp,
    pub status: SubmissionStatus,
    /// Its place in the queue from 1, or 0 while it is being checked. Null if it is in none.
    pub place: Option<usize>,
    /// Null if it has no mark. Both are null if its lab is not being served.
    pub score: Option<f64>,
    pub points: Option<f64>,
    /// Whether it is the one that counts.
    pub is_best: bool,
    pub spends_attempt: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SubmissionDetail {
    pub summary: SubmissionSummary,
    /// Null until it has been checked.
    pub report: Option<Report>,
    pub files: Vec<SourceFile>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SourceFile {
    pub path: String,
    /// A long file is cut short.
    pub text: String,
}

/// What one student has handed in for one exercise, for the staff's board.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HandInRow {
    pub name: String,
    pub player: String,
    pub exercise: String,
    /// How many they have made.
    pub submissions: usize,
    pub score: Option<f64>,
    /// The one that needs a look, or else the best, or else the latest.
    pub submission: SubmissionId,
    pub waiting: bool,
    /// Why a person should read it.
    pub needs_look: Option<String>,
}

impl SubmissionSummary {
    /// Follows "Submission 7".
    fn result(&self) -> String {
        match (self.status, self.place, self.score.zip(self.points)) {
            (SubmissionStatus::Waiting, Some(0), _) => "is being checked".into(),
            (SubmissionStatus::Waiting, Some(place), _) => {
                format!("is number {place} in the queue")
            }
            (SubmissionStatus::Waiting, None, _) => "is waiting".into(),
            (SubmissionStatus::Marked, _, Some((score, points))) => {
                format!("earns {score} of {points} points")
            }
            (SubmissionStatus::Marked, _, None) => "is marked".into(),
            (SubmissionStatus::NeedsAPerson, ..) => "has no mark yet: staff must look at it".into(),
            (SubmissionStatus::DidNotBuild, ..) => {
                "does not compile: it earns 0, and spends no attempt".into()
            }
            (SubmissionStatus::OurFault, ..) => {
                "could not be checked, which is our fault and spends no attempt".into()
            }
        }
    }
}

impl fmt::Display for SubmissionSummary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Submission {} for {} {}.", self.submission, self.exercise, self.result())
    }
}

impl fmt::Display for SubmissionDetail {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let report = self.report.as_ref().map(Report::to_text).unwrap_or_default();
        writeln!(f, "{report}{}", self.summary)
    }
}

impl HandIn {
    /// For telnet, which cannot carry a file. `page` is the web page's address, if there is one.
    pub fn directions(&self, page: Option<&str>) -> String {
        let Self { lab, exercise, points, attempts, attempts_used, status, .. } = self;
        let mut text = format!(
            "For {exercise} you hand in a program of your own, for {points} points. It is {status}.\n\
             You have used {attempts_used} of {attempts} attempts, and the best one counts.\n"
        );
        text += &match page {
            Some(page) => format!(
                "Read how it is marked, and hand it in, at:\n  {page}handin/{lab}/{exercise}\n\
                 Or run this in another terminal, with your own code and files:\n  \
                 curl -H \"Authorization: Bearer YOUR-CODE\" -F file=@main.cpp {page}api/submissions/{lab}/{exercise}\n\
                 You will be told the result here.\n"
            ),
            None => "This server has no web page, so it cannot take files. Ask staff.\n".to_owned(),
        };
        if !self.submissions.is_empty() {
            let rows = self.submissions.iter().map(|it| {
                let best = if it.is_best { ", and is your best" } else { "" };
                vec![it.submission.to_string(), format!("It {}{best}.", it.result())]
            });
            text += &table(&["Submission", "Result"], rows);
            text += "To read a report, type /submission NUMBER\n";
        }
        text
    }
}

pub(super) fn board_table(rows: &[HandInRow]) -> String {
    let cells = rows.iter().map(|row| {
        let waiting = row.waiting.then(|| "waiting".to_owned());
        vec![
            row.name.clone(),
            row.exercise.clone(),
            row.score.map_or("-".to_owned(), |score| score.to_string()),
            row.submission.to_string(),
            row.needs_look
                .as_ref()
                .map(|why| format!("LOOK: {why}"))
                .or(waiting)
                .unwrap_or_default(),
        ]
    });
    if rows.is_empty() {
        return String::new();
    }
    table(&["Handed in", "Exercise", "Score", "Submission", "Needs"], cells) + "\n"
}
