//! Which attempts count, and what they earn. Every score that anyone is shown comes from here.

use std::collections::HashMap;

use super::timetable::Timetable;
use super::{Lab, round_points};
use crate::exercise::Attempt;
use crate::model::{Owner, SessionId};
use crate::store::SessionRow;

/// One attempt, as far as a mark goes.
#[derive(Clone, Debug)]
pub struct AttemptResult {
    pub session: SessionId,
    pub owner: Owner,
    pub attempt: Attempt,
    /// Of the exercise's points, from 0 to 1.
    pub share: Option<f64>,
    pub is_finished: bool,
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
            session: row.id,
            owner: row.owner,
            attempt: row.attempt.clone()?,
            share: row.standing.share,
            is_finished: row.standing.outcome.is_some(),
        })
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
            if theirs[index].len() < allowed as usize {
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
