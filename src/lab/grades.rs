//! Works out grades by running every stored attempt again.

use std::collections::{BTreeMap, HashMap};

use super::definition::{Lab, round_points};
use super::roster::Details;
use super::sheet::to_csv;
use crate::model::{Owner, PlayerId, Role, SessionId};
use crate::replay::rebuild;
use crate::store::{self, Account, Db, Unreadable};
use crate::text::{counted, listed};

pub struct Grades {
    pub students: Vec<Account>,
    /// Each student's best score in each exercise that they attempted, in the lab's order.
    scores: HashMap<PlayerId, Vec<Option<f64>>>,
    /// The attempts that count for nothing, summed up in a line for each exercise.
    pub not_counted: Vec<String>,
    /// Those of them that cannot be read, or do not replay as they were recorded.
    pub faults: Vec<SessionId>,
}

/// The attempts at one exercise that count for nothing, for one reason.
#[derive(Default)]
struct Uncounted {
    sessions: Vec<SessionId>,
    /// That of the first of them.
    why: String,
}

impl Uncounted {
    fn add(&mut self, session: SessionId, why: String) {
        if self.sessions.is_empty() {
            self.why = why;
        }
        self.sessions.push(session);
    }

    fn describe(&self, exercise: &str) -> String {
        let mut sessions: Vec<_> = self.sessions.iter().take(5).map(SessionId::to_string).collect();
        if self.sessions.len() > sessions.len() {
            sessions.push("others".to_owned());
        }
        let attempts = counted(self.sessions.len(), "attempt");
        format!("{attempts} (session {}) at {exercise}, {}", listed(sessions, "and"), self.why)
    }
}

impl Grades {
    pub fn work_out(db: &Db, lab: &Lab) -> store::Result<Self> {
        let mut students = db.roster()?;
        students.retain(|account| account.role == Role::Student);
        let absent = || vec![None; lab.exercises.len()];
        let mut scores: HashMap<_, _> = students.iter().map(|it| (it.id, absent())).collect();
        let mut uncounted: BTreeMap<String, Uncounted> = BTreeMap::new();
        let mut faults = Vec::new();

        let unreadable = db.each_recording(&lab.filter(), |row, recording| {
            let Some(best) = row.owner.player().and_then(|id| scores.get_mut(&id)) else { return };
            let name = row.attempt.as_ref().map_or("", |attempt| &attempt.exercise);
            let game = row.setup.game;
            let exercise = || format!("the {game} exercise '{name}'");
            let Some(index) = lab.exercises.iter().position(|it| it.counts(&row)) else {
                let advice = lab.advice_on_unmatched(name);
                let why = format!("which matches no exercise in the lab file. {advice}");
                uncounted.entry(exercise()).or_default().add(row.id, why);
                return;
            };
            let replayed = recording
                .map_err(|error| error.to_string())
                .and_then(|recording| rebuild(&recording).map_err(|mismatch| mismatch.to_string()));
            match replayed {
                Ok(session) => {
                    let share = session.standing().share.unwrap_or(0.0);
                    let score = lab.exercises[index].score(share);
                    best[index] = Some(best[index].map_or(score, |before: f64| before.max(score)));
                }
                Err(fault) => {
                    faults.push(row.id);
                    let name = &row.name;
                    let why =
                        format!("that did not replay as recorded. The first: {fault} ({name})");
                    uncounted.entry(exercise()).or_default().add(row.id, why);
                }
            }
        })?;
        let mut not_counted: Vec<_> =
            uncounted.iter().map(|(exercise, it)| it.describe(exercise)).collect();
        for Unreadable { id, owner, cause } in unreadable {
            let is_theirs = |student: &&Account| owner == Some(Owner::Player(student.id));
            let whose = match students.iter().find(is_theirs) {
                Some(student) => student.person.name.as_str(),
                None if owner.is_none() => "an unknown player",
                None => continue,
            };
            faults.push(id);
            not_counted.push(format!("session {id} of {whose}, which cannot be read: {cause}"));
        }
        if scores.values().flatten().all(Option::is_none) {
            not_counted.extend(
                db.attempts_by_lab()?
                    .into_iter()
                    .filter(|(id, _)| lab.ids().all(|own| own != id))
                    .map(|(other, count)| {
                        format!(
                            "lab '{}' has no scores, but lab '{other}' has {}",
                            lab.id,
                            counted(count, "attempt")
                        )
                    }),
            );
        }
        Ok(Self { students, scores, not_counted, faults })
    }

    /// `None` for a student who attempted nothing.
    pub fn total(&self, student: PlayerId) -> Option<f64> {
        self.scores.get(&student)?.iter().flatten().copied().reduce(|a, b| a + b).map(round_points)
    }

    pub fn to_csv(&self, lab: &Lab, details: Details) -> String {
        let exercises = lab.exercises.iter().map(|exercise| exercise.name.as_str());
        let header = ["id", "name"]
            .into_iter()
            .chain(exercises)
            .chain(["total"])
            .chain(details.titles().iter().copied());
        let rows = self.students.iter().map(|student| {
            let scores = self.scores.get(&student.id).into_iter().flatten().copied();
            let scores = scores.chain([self.total(student.id)]);
            let scores = scores.map(|score| score.map(|it| it.to_string()).unwrap_or_default());
            let who = [student.person.student_id.clone(), student.person.name.clone()];
            who.into_iter().chain(scores).chain(details.cells(&student.person)).collect()
        });
        to_csv(std::iter::once(header.map(String::from).collect::<Vec<_>>()).chain(rows))
    }
}
