//! Reads a lab's attempts once, and sums them up for the class or for any section.

use std::collections::{BTreeMap, HashMap};

use super::records::{ConceptRow, Report, Spread, StudentName};
use crate::game::rules::ConceptResult;
use crate::lab::definition::{Lab, round_points};
use crate::lab::sections;
use crate::model::{Owner, Role, SessionId};
use crate::replay::concepts;
use crate::store::{self, Account, Db};

/// What each student has done in one lab. Reading it is the slow part, so a server keeps it a while.
pub struct ClassWork {
    lab: Lab,
    students: Vec<Account>,
    /// For each exercise, in the lab's order.
    efforts: HashMap<Owner, Vec<Option<Effort>>>,
    unreadable: Vec<SessionId>,
}

/// One student's attempts at one exercise.
#[derive(Clone)]
struct Effort {
    first: SessionId,
    /// What the first attempt showed.
    findings: Vec<ConceptResult>,
    best_score: f64,
}

impl ClassWork {
    /// Scores are the stored ones, which `grades` and `verify` check.
    pub fn read(db: &Db, lab: &Lab) -> store::Result<Self> {
        let mut students = db.roster()?;
        students.retain(|account| account.role == Role::Student);
        let nothing = |it: &Account| (Owner::Player(it.id), vec![None; lab.exercises.len()]);
        let mut efforts: HashMap<_, _> = students.iter().map(nothing).collect();
        let mut unreadable = Vec::new();
        let unvisited = db.each_recording(&lab.filter(), |row, recording| {
            let Some(theirs) = efforts.get_mut(&row.owner) else { return };
            let Some(index) = lab.exercises.iter().position(|it| it.counts(&row)) else { return };
            if recording.is_err() {
                unreadable.push(row.id);
            }
            // The oldest comes first.
            let effort = theirs[index].get_or_insert_with(|| Effort {
                first: row.id,
                findings: recording.map(|it| concepts(&it)).unwrap_or_default(),
                best_score: 0.0,
            });
            let score = lab.exercises[index].score(row.standing.share.unwrap_or(0.0));
            effort.best_score = effort.best_score.max(score);
        })?;
        unreadable.extend(unvisited.iter().map(|session| session.id));
        Ok(Self { lab: lab.clone(), students, efforts, unreadable })
    }

    /// `section` is as it was typed. An error says why it means none.
    pub fn report(&self, section: Option<&str>) -> Result<Report, String> {
        let names = sections::names(self.lab.section_names(), &self.students);
        let section = section.map(|typed| sections::find(typed, &names)).transpose()?;
        let is_meant = |it: &&Account| sections::is_in(&it.person.sections, section.as_deref());
        let students: Vec<_> = self.students.iter().filter(is_meant).collect();
        let efforts_of = |student: &Account| &self.efforts[&Owner::Player(student.id)];
        let total_of = |student: &Account| {
            let scores = efforts_of(student).iter().flatten().map(|effort| effort.best_score);
            scores.reduce(|a, b| a + b).map(round_points)
        };
        let exercises = self.lab.exercises.iter().enumerate().map(|(index, exercise)| {
            let efforts = students.iter().filter_map(|it| efforts_of(it)[index].as_ref());
            spread(&exercise.name, exercise.points, efforts.map(|it| it.best_score).collect())
        });
        let totals = students.iter().filter_map(|it| total_of(it)).collect();
        let not_started = students.iter().filter(|it| total_of(it).is_none()).map(|student| {
            StudentName { name: student.person.name.clone(), player: student.handle.clone() }
        });
        Ok(Report {
            lab: self.lab.id.clone(),
            title: self.lab.title.clone(),
            students: students.len(),
            concepts: concept_rows(students.iter().flat_map(|it| efforts_of(it)).flatten()),
            exercises: exercises.collect(),
            total: spread("total", self.lab.total_points(), totals),
            not_started: not_started.collect(),
            unreadable: self.unreadable.clone(),
            section,
        })
    }
}

fn concept_rows<'a>(efforts: impl Iterator<Item = &'a Effort>) -> Vec<ConceptRow> {
    let mut rows = BTreeMap::new();
    for effort in efforts {
        for ConceptResult { concept, missed } in &effort.findings {
            let row = rows.entry(concept.key).or_insert_with(|| ConceptRow {
                key: concept.key.to_owned(),
                title: concept.title.to_owned(),
                tested: 0,
                missed: 0,
                percent_missed: 0.0,
                session: None,
            });
            row.tested += 1;
            if *missed {
                row.missed += 1;
                // The earliest, so that it stays the same while the lab goes on.
                row.session = Some(row.session.map_or(effort.first, |it| it.min(effort.first)));
            }
        }
    }
    let mut rows: Vec<_> = rows.into_values().collect();
    for row in &mut rows {
        row.percent_missed = (1000.0 * row.missed as f64 / row.tested as f64).round() / 10.0;
    }
    rows.sort_by(|a, b| b.percent_missed.total_cmp(&a.percent_missed));
    rows
}

fn spread(name: &str, points: f64, mut scores: Vec<f64>) -> Spread {
    scores.sort_by(f64::total_cmp);
    let mean = |scores: &[f64]| {
        (!scores.is_empty()).then(|| round_points(scores.iter().sum::<f64>() / scores.len() as f64))
    };
    let count = scores.len();
    let middle = scores.get(count.saturating_sub(1) / 2..=count / 2).unwrap_or_default();
    let mut bands = [0; 5];
    for score in &scores {
        let limits = (1..5).map(|fifths| round_points(points * f64::from(fifths) / 5.0));
        bands[limits.filter(|limit| score >= limit).count()] += 1;
    }
    Spread {
        name: name.to_owned(),
        points,
        started: count,
        lowest: scores.first().copied(),
        median: mean(middle),
        mean: mean(&scores),
        highest: scores.last().copied(),
        bands,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_on_a_limit_is_in_the_band_above_it() {
        let it = spread("walk", 3.0, vec![3.0, 0.6, 0.59, 1.8]);
        assert_eq!(it.bands, [1, 1, 0, 1, 1]);
        assert_eq!([it.lowest, it.median, it.mean, it.highest], [0.59, 1.2, 1.5, 3.0].map(Some));
        assert_eq!(spread("walk", 3.0, vec![1.0, 3.0, 1.0]).median, Some(1.0));
        assert_eq!(spread("walk", 3.0, Vec::new()).median, None);
    }
}
