//! Works out grades by running every stored attempt again.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Lab;
use super::marks::{AttemptId, AttemptResult, Marks};
use super::roster::Details;
use super::sheet::to_csv;
use super::timetable::Timetable;
use crate::model::{Owner, PlayerId, Role, SessionId};
use crate::replay::rebuild;
use crate::store::{self, Account, Db, Unreadable};
use crate::text::{counted, listed};

const ATTEMPTS_NAMED: usize = 5;

pub struct Grades {
    pub students: Vec<Account>,
    marks: Marks,
    /// The attempts that count for nothing, summed up in a line for each exercise and reason.
    pub not_counted: Vec<String>,
    /// Those of them that cannot be read, or do not replay as they were recorded.
    pub faults: Vec<SessionId>,
    /// The submissions that are waiting or could not be marked, with their students' names.
    pub unmarked: Vec<(AttemptResult, String)>,
    /// The students with either kind. Their totals could be too low, so they get none.
    in_doubt: HashSet<Owner>,
}

/// Like `2 attempts (session 4 and session 9)`.
fn describe(attempts: &[AttemptId]) -> String {
    let named = attempts.iter().take(ATTEMPTS_NAMED).map(AttemptId::to_string);
    let others = (attempts.len() > ATTEMPTS_NAMED).then(|| "others".to_owned());
    format!("{} ({})", counted(attempts.len(), "attempt"), listed(named.chain(others), "and"))
}

impl Grades {
    pub fn work_out(db: &Db, lab: &Lab) -> store::Result<Self> {
        let mut students = db.roster()?;
        students.retain(|account| account.role == Role::Student);
        let names: HashMap<_, _> =
            students.iter().map(|it| (Owner::Player(it.id), it.person.name.as_str())).collect();
        let mut results = Vec::new();
        let mut in_doubt = HashSet::new();
        // By exercise: the attempts that do not replay, and the fault of the first.
        let mut broken: BTreeMap<String, (Vec<SessionId>, String)> = BTreeMap::new();
        let unreadable = db.each_recording(&lab.filter(), |row, recording| {
            let Some(mut result) = AttemptResult::of(&row) else { return };
            if !names.contains_key(&row.owner) || lab.exercise_of(&result.attempt).is_none() {
                return;
            }
            let replayed = recording
                .map_err(|error| error.to_string())
                .and_then(|recording| rebuild(&recording).map_err(|mismatch| mismatch.to_string()));
            result.share = replayed.as_ref().ok().map(|it| it.standing().share.unwrap_or(0.0));
            if let Err(fault) = replayed {
                in_doubt.insert(row.owner);
                let first = || (Vec::new(), format!("{fault} ({})", row.name));
                broken.entry(result.attempt.exercise.clone()).or_insert_with(first).0.push(row.id);
            }
            results.push(result);
        })?;
        // A program keeps the mark that it was given. Only `submissions recheck` gives it another.
        let submissions = db.submissions_in(&lab.filter().labs)?;
        let handed_in = submissions.iter().map(AttemptResult::from);
        results.extend(handed_in.filter(|it| names.contains_key(&it.owner)));
        let is_untouched = results.is_empty();
        let marks = Marks::new(&Timetable::load(db, lab)?, results);

        let mut unmarked = Vec::new();
        for student in &students {
            let owner = Owner::Player(student.id);
            for attempt in (0..lab.exercises.len()).flat_map(|index| marks.unmarked(owner, index)) {
                in_doubt.insert(owner);
                unmarked.push((attempt.clone(), student.person.name.clone()));
            }
        }
        let mut not_counted = Vec::new();
        let mut faults = Vec::new();
        for (exercise, (sessions, first)) in broken {
            let attempts =
                describe(&Vec::from_iter(sessions.iter().copied().map(AttemptId::Session)));
            not_counted.push(format!(
                "{attempts} at '{exercise}', that did not replay as recorded. The first: {first}"
            ));
            faults.extend(sessions);
        }
        if !marks.past_cap.is_empty() {
            let attempts: Vec<_> = marks.past_cap.iter().map(|it| it.id).collect();
            not_counted.push(format!(
                "{} beyond the number that the exercise allows. /retry lets one more count",
                describe(&attempts)
            ));
        }
        for Unreadable { id, owner, cause } in unreadable {
            let Some(whose) = owner.map_or(Some(&"an unknown player"), |it| names.get(&it)) else {
                continue;
            };
            faults.push(id);
            in_doubt.extend(owner);
            not_counted.push(format!("session {id} of {whose}, which cannot be read: {cause}"));
        }
        if is_untouched {
            let mut others = db.attempts_by_lab()?;
            others.retain(|(id, _)| lab.ids().all(|own| own != id));
            not_counted.extend(others.into_iter().map(|(other, count)| {
                let attempts = counted(count, "attempt");
                format!("lab '{}' has no scores, but lab '{other}' has {attempts}", lab.id)
            }));
        }
        Ok(Self { students, marks, not_counted, faults, unmarked, in_doubt })
    }

    /// `None` for a student who attempted nothing, or who has an attempt that is faulty or unmarked.
    pub fn total(&self, student: PlayerId) -> Option<f64> {
        let student = Owner::Player(student);
        self.marks.total(student).filter(|_| !self.in_doubt.contains(&student))
    }

    pub fn to_csv(&self, lab: &Lab, details: Details) -> String {
        let exercises = lab.exercises.iter().map(|exercise| exercise.name.as_str());
        let header = ["id", "name"]
            .into_iter()
            .chain(exercises)
            .chain(["total"])
            .chain(details.titles().iter().copied());
        let rows = self.students.iter().map(|student| {
            let scores = {
                let owner = Owner::Player(student.id);
                let is_settled = move |index| self.marks.unmarked(owner, index).next().is_none();
                self.marks
                    .scores(owner)
                    .enumerate()
                    .map(move |(index, it)| it.filter(|_| is_settled(index)))
            };
            let scores = scores.chain([self.total(student.id)]);
            let scores = scores.map(|score| score.map(|it| it.to_string()).unwrap_or_default());
            let who = [student.person.student_id.clone(), student.person.name.clone()];
            who.into_iter().chain(scores).chain(details.cells(&student.person)).collect()
        });
        to_csv(std::iter::once(header.map(String::from).collect::<Vec<_>>()).chain(rows))
    }
}
