//! Which attempts count, and what they earn. Every score that anyone is shown comes from here.

use std::collections::HashMap;
use std::fmt;

use super::timetable::Timetable;
use super::{Lab, round_points};
use crate::exercise::{Attempt, SubmissionStatus};
use crate::model::{Owner, SessionId, SubmissionId};
use crate::store::{SessionRow, SubmissionRow};

/// One attempt, as far as a mark goes.
#[derive(Clone, Debug)]
pub struct AttemptResult {
    pub id: AttemptId,
    pub owner: Owner,
    pub attempt: Attempt,
    /// Of the exercise's points, from 0 to 1.
    pub share: Option<f64>,
    pub is_finished: bool,
    /// Whether it is not held against the exercise's cap.
    pub is_free: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AttemptId {
    Session(SessionId),
    Submission(SubmissionId),
}

impl fmt::Display for AttemptId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Session(id) => write!(f, "session {id}"),
            Self::Submission(id) => write!(f, "submission {id}"),
        }
    }
}

impl From<&SubmissionRow> for AttemptResult {
    fn from(row: &SubmissionRow) -> Self {
        Self {
            id: AttemptId::Submission(row.id),
            owner: Owner::Player(row.player),
            attempt: row.attempt.clone(),
            share: row.share,
            is_finished: row.status != SubmissionStatus::Waiting,
            is_free: row.is_free,
        }
    }
}

/// A lab's attempts, sorted by student and exercise.
pub struct Marks {
    lab: Lab,
    /// Each student's attempts that count, oldest first, for each exercise in the lab's order.
    counted: HashMap<Owner, Vec<Vec<AttemptResult>>>,
    /// Those made when the student had none left, as after the cap was lowered.
    pub past_cap: Vec<AttemptResult>,
}

impl AttemptResult {
    /// `None` if the session is no attempt.
    pub fn of(row: &SessionRow) -> Option<Self> {
        Some(Self {
            id: AttemptId::Session(row.id),
            owner: row.owner,
            attempt: row.attempt.clone()?,
            share: row.standing.share,
            is_finished: row.standing.outcome.is_some(),
            is_free: false,
        })
    }

    pub fn session(&self) -> Option<SessionId> {
        match self.id {
            AttemptId::Session(id) => Some(id),
            AttemptId::Submission(_) => None,
        }
    }
}

impl Marks {
    /// `results` come oldest first. Those of other labs, or at no exercise, are left out.
    pub fn new(timetable: &Timetable, results: impl IntoIterator<Item = AttemptResult>) -> Self {
        let lab = Lab::clone(&timetable.lab);
        let mut counted = HashMap::new();
        let mut past_cap = Vec::new();
        for result in results {
            let Some(index) = lab.index_of(&result.attempt) else { continue };
            let theirs: &mut Vec<Vec<_>> = counted
                .entry(result.owner)
                .or_insert_with(|| vec![Vec::new(); lab.exercises.len()]);
            let allowed = timetable.attempts_allowed(&lab.exercises[index], result.owner);
            if result.is_free || spent(&theirs[index]) < allowed as usize {
                theirs[index].push(result);
            } else {
                past_cap.push(result);
            }
        }
        Self { lab, counted, past_cap }
    }

    /// A student's attempts that count at the exercise with this index, oldest first.
    pub fn attempts(&self, student: Owner, exercise: usize) -> &[AttemptResult] {
        self.counted.get(&student).and_then(|all| all.get(exercise)).map_or(&[], Vec::as_slice)
    }

    pub fn attempts_used(&self, student: Owner, exercise: usize) -> usize {
        spent(self.attempts(student, exercise))
    }

    /// The earliest of those with the highest share.
    pub fn best(&self, student: Owner, exercise: usize) -> Option<&AttemptResult> {
        let share = self.share(student, exercise)?;
        self.attempts(student, exercise).iter().find(|it| it.share == Some(share))
    }

    /// The submissions that are waiting, and those without a mark that could yet raise the score.
    pub fn unmarked(
        &self,
        student: Owner,
        exercise: usize,
    ) -> impl Iterator<Item = &AttemptResult> {
        let could_rise = self.share(student, exercise) < Some(1.0);
        let attempts = self.attempts(student, exercise).iter();
        attempts.filter(move |it| {
            it.session().is_none() && it.share.is_none() && (could_rise || !it.is_finished)
        })
    }

    /// The best attempt's share. `None` before the first.
    pub fn share(&self, student: Owner, exercise: usize) -> Option<f64> {
        self.attempts(student, exercise).iter().filter_map(|it| it.share).reduce(f64::max)
    }

    pub fn score(&self, student: Owner, exercise: usize) -> Option<f64> {
        Some(self.lab.exercises.get(exercise)?.score(self.share(student, exercise)?))
    }

    /// For each exercise, in the lab's order.
    pub fn scores(&self, student: Owner) -> impl Iterator<Item = Option<f64>> {
        (0..self.lab.exercises.len()).map(move |exercise| self.score(student, exercise))
    }

    /// `None` for a student who has attempted nothing.
    pub fn total(&self, student: Owner) -> Option<f64> {
        self.scores(student).flatten().reduce(|a, b| a + b).map(round_points)
    }
}

fn spent(attempts: &[AttemptResult]) -> usize {
    attempts.iter().filter(|it| !it.is_free).count()
}
