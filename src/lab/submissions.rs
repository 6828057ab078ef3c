//! Handing in a program: whether it is taken, and how it is checked. An upload and an import both
//! come through here.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;

use super::marks::{AttemptResult, Marks};
use super::timetable::Timetable;
use super::{Exercise, round_points};
use crate::check::{self, BadSubmission, Host, Report, Sandbox, Settings, Subject, Submission};
use crate::exercise::SubmissionStatus;
use crate::model::{Identity, Refusal, RefusalCode, SubmissionId};
use crate::store::{self, Db, NewSubmission, SubmissionRow};

// Code that does not compile spends no attempt, so these are what bound one student's share of the
// disk for one exercise.
const MOST_SUBMISSIONS: usize = 300;
const MOST_MEGABYTES: usize = 50;

/// A submission that is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Receipt {
    pub id: SubmissionId,
    /// Whether the same files were there already, so that nothing new was stored.
    pub is_repeat: bool,
}

/// Stores a submission and queues it, if `who` may make one more. The deadline is for the caller to
/// judge. Call it in a transaction, so that two at once cannot both take the last attempt.
pub fn hand_in(
    db: &Db,
    timetable: &Timetable,
    exercise: &Exercise,
    who: &Identity,
    new: &NewSubmission,
) -> store::Result<Result<Receipt, Refusal>> {
    let all = db.submissions_of(new.player)?;
    let lab = &timetable.lab;
    let here: Vec<_> =
        all.iter().filter(|it| lab.exercise_of(&it.attempt) == Some(exercise)).collect();
    if let Some(same) = here.iter().find(|it| new.has_same_files_as(it)) {
        db.queue_again(Some(same.id))?;
        return Ok(Ok(Receipt { id: same.id, is_repeat: true }));
    }
    let marks = Marks::new(timetable, here.iter().map(|row| AttemptResult::from(*row)));
    let used = lab.index_of(&new.attempt).map_or(0, |index| marks.attempts_used(who.owner, index));
    let allowed = timetable.attempts_allowed(exercise, who.owner);
    let bytes = new.bytes() + here.iter().map(|it| it.bytes as usize).sum::<usize>();
    // With one submission each in the queue, its order gives every student a turn.
    let waiting = all.iter().find(|it| it.status == SubmissionStatus::Waiting && !it.is_imported);

    Ok(if let Some(waiting) = waiting.filter(|_| !new.is_imported) {
        Err(RefusalCode::InUse.because(format!(
            "Your submission {} has not been checked yet, so this one was not taken. Hand it in \
             again when you have that result.",
            waiting.id
        )))
    } else if used >= allowed as usize && !who.is_staff() {
        Err(RefusalCode::NoAttemptsLeft.because(format!(
            "There are no attempts left at {}: it allows {allowed}.",
            exercise.name
        )))
    } else if here.len() >= MOST_SUBMISSIONS || bytes > MOST_MEGABYTES << 20 {
        Err(RefusalCode::RateLimited.because(format!(
            "One exercise can keep {MOST_SUBMISSIONS} submissions and {MOST_MEGABYTES} MB of source \
             for a student, and that is used up. Ask staff."
        )))
    } else {
        Ok(Receipt { id: db.add_submission(new)?, is_repeat: false })
    })
}

/// How the rubrics that some submissions were marked by stand to their exercise's own.
#[derive(PartialEq)]
pub enum MarkedBy {
    ThisRubric,
    /// All by one, which the lab file or a new release has changed since.
    AnEarlierRubric,
    /// So their marks cannot be compared.
    SeveralRubrics,
}

pub fn marked_by<'a>(
    db: &Db,
    exercise: &Exercise,
    rows: impl Iterator<Item = &'a SubmissionRow>,
) -> store::Result<MarkedBy> {
    let weight = |name: &str, out_of: f64| format!("{name} {}", round_points(out_of));
    let mut used = HashSet::<Vec<_>>::new();
    for row in rows.filter(|row| row.status == SubmissionStatus::Marked) {
        let parts = db.submission_report(row.id)?.map(|report| report.parts);
        used.extend(parts.map(|it| it.iter().map(|it| weight(&it.name, it.out_of)).collect()));
    }
    let parts = exercise.settings().map(|it| it.rubric().parts).unwrap_or_default();
    let own: Vec<_> = parts.iter().map(|it| weight(&it.name, it.out_of)).collect();
    Ok(match used.len() {
        2.. => MarkedBy::SeveralRubrics,
        1 if !used.contains(&own) => MarkedBy::AnEarlierRubric,
        _ => MarkedBy::ThisRubric,
    })
}

/// Builds and checks stored files, which takes some seconds. `sandbox` is an error if there is
/// none, and nothing is run then. Returns `None` if `interrupted` was set meanwhile.
pub fn check_files(
    files: Vec<(String, Vec<u8>)>,
    settings: &Settings,
    sandbox: Result<&dyn Sandbox, &str>,
    interrupted: &AtomicBool,
) -> Option<Report> {
    let not_checked = |problem| Some(check::refusal("the submission", &problem, settings));
    match (Submission::from_files(files), sandbox) {
        (Err(problem), _) => not_checked(problem),
        (Ok(_), Err(why)) => not_checked(BadSubmission::Unreadable(format!(
            "The server cannot check programs now. This is for its staff to mend: {why}"
        ))),
        (Ok(submission), Ok(sandbox)) => {
            let host = Host { sandbox, interrupted, on_progress: &|_| {} };
            check::run(Subject::Source(&submission), settings, host)
        }
    }
}
