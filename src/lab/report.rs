//! What to teach again: the concepts that a class missed, and how its scores are spread. The doc
//! comments on the records are for whoever writes a client: the reference is generated from them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use jiff::Timestamp;
use serde::Serialize;

use super::marks::{AttemptResult, Marks};
use super::timetable::{Access, Audience, Timetable};
use super::{Lab, round_points, sections};
use crate::exercise::SubmissionStatus;
use crate::game::rules::ConceptResult;
use crate::model::{Owner, PlayerId, Role, SessionId, SubmissionId};
use crate::replay::concepts;
use crate::store::{self, Account, Db, SubmissionRow};
use crate::text::{counted, listed, table};

/// What to teach again, for one lab.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "LabReport"))]
pub struct Report {
    pub lab: String,
    pub title: String,
    /// The section that it is limited to.
    pub section: Option<String>,
    pub students: usize,
    /// Those that a first attempt has tested, the most missed first.
    pub concepts: Vec<ConceptRow>,
    /// What the programs that were handed in got wrong, the commonest first.
    pub bugs: Vec<BugRow>,
    /// Of each exercise, in the lab's order.
    pub exercises: Vec<Spread>,
    pub total: Spread,
    /// Those who have no attempt at any exercise, though the lab has opened for them.
    pub not_started: Vec<StudentName>,
    /// How many more have none, because it has not opened for their section yet.
    pub not_yet_open: usize,
    /// Attempts that could not be read, and are left out.
    pub unreadable: Vec<SessionId>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ConceptRow {
    /// It never changes.
    pub key: String,
    pub title: String,
    /// How many first attempts tested it, and how many of those missed it.
    pub tested: usize,
    pub missed: usize,
    pub percent_missed: f64,
    /// One that missed it, to show, and the line at which it did.
    pub session: Option<SessionId>,
    pub line: Option<u32>,
}

/// One check that some students' programs have failed.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BugRow {
    pub exercise: String,
    pub check: String,
    /// How many students have failed it in any submission, and how many have had a program run.
    pub students: usize,
    pub tested: usize,
    /// One to show. Of those that failed it, it has the fewest other failures.
    pub submission: SubmissionId,
}

/// The best scores of the students who have started. Each figure is null if there are none.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Spread {
    /// The exercise, or `total`.
    pub name: String,
    pub points: f64,
    pub started: usize,
    pub lowest: Option<f64>,
    pub median: Option<f64>,
    pub mean: Option<f64>,
    pub highest: Option<f64>,
    /// How many have under 20% of the points, under 40%, and so on. The fifth has the rest.
    pub bands: [usize; 5],
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StudentName {
    pub name: String,
    pub player: String,
}

/// What each student has done in one lab. Reading it is the slow part, so a server keeps it a while.
pub struct ClassWork {
    timetable: Timetable,
    students: Vec<Account>,
    marks: Marks,
    /// What each student's first attempt at each exercise showed.
    findings: HashMap<SessionId, Vec<ConceptResult>>,
    submissions: Vec<SubmissionRow>,
    unreadable: Vec<SessionId>,
}

impl ClassWork {
    /// Scores are the stored ones, which `grades` and `verify` check.
    pub fn read(db: &Db, lab: &Lab) -> store::Result<Self> {
        let mut students = db.roster()?;
        students.retain(|account| account.role == Role::Student);
        let owners: HashSet<_> = students.iter().map(|it| Owner::Player(it.id)).collect();
        let mut results = Vec::new();
        let mut begun = HashSet::new();
        let mut findings = HashMap::new();
        let mut unreadable = Vec::new();
        let unvisited = db.each_recording(&lab.filter(), |row, recording| {
            let Some(result) = AttemptResult::of(&row).filter(|it| owners.contains(&it.owner))
            else {
                return;
            };
            let Some(exercise) = lab.index_of(&result.attempt) else { return };
            // The oldest comes first.
            let is_first = begun.insert((row.owner, exercise));
            match recording {
                Ok(recording) if is_first => drop(findings.insert(row.id, concepts(&recording))),
                Ok(_) => {}
                Err(_) => unreadable.push(row.id),
            }
            results.push(result);
        })?;
        unreadable.extend(unvisited.iter().map(|session| session.id));
        let submissions = db.submissions_in(&lab.filter().labs)?;
        results.extend(submissions.iter().map(AttemptResult::from));
        let timetable = Timetable::load(db, lab)?;
        let marks = Marks::new(&timetable, results);
        Ok(Self { timetable, students, marks, findings, submissions, unreadable })
    }

    fn is_still_to_open(&self, student: &Account, now: Timestamp) -> bool {
        let audience = Audience::Sections(&student.person.sections);
        self.timetable.exercises().all(|(timetable, exercise)| {
            matches!(timetable.access(exercise, audience, now), Access::NotBefore(_))
        })
    }

    fn bug_rows(&self, students: &HashSet<PlayerId>) -> Vec<BugRow> {
        let (lab, mut rows) = (&self.timetable.lab, Vec::new());
        for exercise in &lab.exercises {
            let mut run: Vec<_> = self
                .submissions
                .iter()
                .filter(|it| {
                    matches!(it.status, SubmissionStatus::Marked | SubmissionStatus::NeedsAPerson)
                        && students.contains(&it.player)
                        && lab.exercise_of(&it.attempt) == Some(exercise)
                })
                .collect();
            run.sort_by_key(|it| it.failed.len());
            let tested = run.iter().map(|it| it.player).collect::<HashSet<_>>().len();
            let mut by_check = BTreeMap::new();
            for row in run {
                for check in &row.failed {
                    by_check.entry(check).or_insert((row.id, HashSet::new())).1.insert(row.player);
                }
            }
            rows.extend(by_check.into_iter().map(|(check, (submission, failed))| BugRow {
                exercise: exercise.name.clone(),
                check: check.clone(),
                students: failed.len(),
                tested,
                submission,
            }));
        }
        rows.sort_by_key(|row| Reverse(row.students));
        rows
    }

    /// `section` is as it was typed. An error says why it means none.
    pub fn report(&self, section: Option<&str>, now: Timestamp) -> Result<Report, String> {
        let lab = &self.timetable.lab;
        let names = sections::names(lab.section_names(), &self.students);
        let section = section.map(|typed| sections::find(typed, &names)).transpose()?;
        let is_meant = |it: &&Account| sections::is_in(&it.person.sections, section.as_deref());
        let students: Vec<_> = self.students.iter().filter(is_meant).collect();
        let total_of = |student: &Account| self.marks.total(Owner::Player(student.id));
        let owners = || students.iter().map(|student| Owner::Player(student.id));
        let exercises = lab.exercises.iter().enumerate().map(|(index, exercise)| {
            let scores = owners().filter_map(|student| self.marks.score(student, index));
            spread(&exercise.name, exercise.points, scores.collect())
        });
        let first_attempts = owners().flat_map(|student| {
            (0..lab.exercises.len()).filter_map(move |index| {
                let session = self.marks.attempts(student, index).first()?.session()?;
                Some((session, self.findings.get(&session)?.as_slice()))
            })
        });
        let totals = students.iter().filter_map(|it| total_of(it)).collect();
        let has_started = |student: &Account| {
            (0..lab.exercises.len())
                .any(|index| !self.marks.attempts(Owner::Player(student.id), index).is_empty())
        };
        let without_attempts = students.iter().copied().filter(|it| !has_started(it));
        let (waiting, absent): (Vec<_>, Vec<_>) =
            without_attempts.partition(|it| self.is_still_to_open(it, now));
        let not_started = absent.iter().map(|student| StudentName {
            name: student.person.name.clone(),
            player: student.handle.clone(),
        });
        Ok(Report {
            lab: lab.id.clone(),
            title: lab.title.clone(),
            students: students.len(),
            concepts: concept_rows(first_attempts),
            bugs: self.bug_rows(&students.iter().map(|it| it.id).collect()),
            exercises: exercises.collect(),
            total: spread("total", lab.total_points(), totals),
            not_started: not_started.collect(),
            not_yet_open: waiting.len(),
            unreadable: self.unreadable.clone(),
            section,
        })
    }
}

fn concept_rows<'a>(
    attempts: impl Iterator<Item = (SessionId, &'a [ConceptResult])>,
) -> Vec<ConceptRow> {
    let mut rows = BTreeMap::new();
    for (session, findings) in attempts {
        for ConceptResult { concept, missed, line } in findings {
            let row = rows.entry(concept.key).or_insert_with(|| ConceptRow {
                key: concept.key.to_owned(),
                title: concept.title.to_owned(),
                tested: 0,
                missed: 0,
                percent_missed: 0.0,
                session: None,
                line: None,
            });
            row.tested += 1;
            if *missed {
                row.missed += 1;
                // The earliest, so that it stays the same while the lab goes on.
                if row.session.is_none_or(|earlier| session < earlier) {
                    (row.session, row.line) = (Some(session), *line);
                }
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

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let section = self.section.as_ref().map(|it| format!(", section {it}")).unwrap_or_default();
        let students = counted(self.students, "student");
        write!(f, "{}{section}: {} of {students} started.", self.title, self.total.started)?;
        if self.not_yet_open > 0 {
            write!(f, " For {} of them, it has not opened yet.", self.not_yet_open)?;
        }
        writeln!(f, "\n")?;
        if !self.bugs.is_empty() {
            let titles = ["Bug, in any submission", "Exercise", "Students", "Of", "Submission"];
            writeln!(f, "{}", table(&titles, self.bugs.iter().map(bug_cells)))?;
        } else if self.concepts.is_empty() {
            writeln!(f, "Nothing has been tested or has failed yet.\n")?;
        }
        if !self.concepts.is_empty() {
            let titles = ["Concept, on first attempts", "Missed", "Of", "Session"];
            writeln!(f, "{}", table(&titles, self.concepts.iter().map(concept_cells)))?;
        }
        let titles = [
            "Exercise", "Points", "Started", "Low", "Median", "High", "<20%", "<40%", "<60%",
            "<80%", "More",
        ];
        let spreads = self.exercises.iter().chain([&self.total]);
        write!(f, "{}", table(&titles, spreads.map(spread_cells)))?;
        if !self.not_started.is_empty() {
            let names: Vec<_> = self.not_started.iter().map(|it| it.name.as_str()).collect();
            writeln!(f, "\nNot started: {}", names.join("; "))?;
        }
        if !self.unreadable.is_empty() {
            writeln!(f, "\nCould not be read: session {}.", listed(&self.unreadable, "and"))?;
        }
        Ok(())
    }
}

fn bug_cells(row: &BugRow) -> Vec<String> {
    let figures = [row.students.to_string(), row.tested.to_string(), row.submission.to_string()];
    [row.check.clone(), row.exercise.clone()].into_iter().chain(figures).collect()
}

fn concept_cells(row: &ConceptRow) -> Vec<String> {
    vec![
        row.title.clone(),
        format!("{:.0}%", row.percent_missed),
        row.tested.to_string(),
        row.session.map(|session| session.to_string()).unwrap_or_default(),
    ]
}

fn spread_cells(spread: &Spread) -> Vec<String> {
    let start = [spread.name.clone(), spread.points.to_string(), spread.started.to_string()];
    let figures = [spread.lowest, spread.median, spread.highest];
    let figures = figures.map(|score| score.map_or("-".to_owned(), |it| it.to_string()));
    start.into_iter().chain(figures).chain(spread.bands.map(|it| it.to_string())).collect()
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
