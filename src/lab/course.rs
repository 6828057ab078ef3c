//! All the labs that are served, which of them a typed name means, and what an edit has changed.

use std::fmt;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::timetable::{Access, Audience, Timetable, stored_schedule};
use super::{Exercise, Lab};
use crate::exercise::Attempt;
use crate::model::{Refusal, RefusalCode};
use crate::store::{self, Db};
use crate::text::{listed, quoted, suggestion};

/// A student who is this early for a lab may well mean it, and not the homework beside it.
const ABOUT_TO_OPEN: SignedDuration = SignedDuration::from_hours(1);

/// The timetable of each lab. No two have the same id.
#[derive(Clone, Debug, Default)]
pub struct Course {
    pub timetables: Vec<Timetable>,
}

/// The exercises of one lab that a command is for.
pub struct Selection {
    pub lab: Arc<Lab>,
    pub exercises: Vec<Exercise>,
}

type ExerciseInLab<'a> = (&'a Timetable, &'a Exercise);

impl Course {
    /// Each lab gets what is stored under any of its ids. Also returns the timetables in which an
    /// edit of the file has replaced some of that, since they must be stored again.
    pub fn load(db: &Db, labs: Vec<Arc<Lab>>) -> store::Result<(Self, Vec<Timetable>)> {
        let mut course = Self::default();
        let mut to_store = Vec::new();
        for lab in labs {
            let stored = stored_schedule(db, &lab)?;
            let timetable = Timetable::new(lab, stored.clone());
            if timetable.schedule != stored {
                to_store.push(timetable.clone());
            }
            course.timetables.push(timetable);
        }
        Ok((course, to_store))
    }

    pub fn labs(&self) -> impl Iterator<Item = &Arc<Lab>> {
        self.timetables.iter().map(|timetable| &timetable.lab)
    }

    /// By its id or a former one.
    pub fn timetable(&self, id: &str) -> Option<&Timetable> {
        self.timetables.iter().find(|it| it.lab.ids().any(|own| own.eq_ignore_ascii_case(id)))
    }

    /// In a course from before an edit, the lab that has become `lab`.
    pub fn before_edit(&self, lab: &Lab) -> Option<&Timetable> {
        lab.ids().find_map(|id| self.timetable(id))
    }

    /// Puts a changed timetable in place of its lab's.
    pub fn replace(&mut self, changed: Timetable) {
        if let Some(old) = self.timetables.iter_mut().find(|it| it.lab.id == changed.lab.id) {
            *old = changed;
        }
    }

    /// The exercise of an attempt, if its lab is being served.
    pub fn exercise_of(&self, attempt: &Attempt) -> Option<ExerciseInLab<'_>> {
        let timetable = self.timetable(&attempt.lab)?;
        Some((timetable, timetable.lab.exercise_of(attempt)?))
    }

    pub fn exercises(&self) -> impl Iterator<Item = ExerciseInLab<'_>> {
        self.timetables.iter().flat_map(Timetable::exercises)
    }

    /// Whether programs are handed in for any lab, so that a sandbox is needed.
    pub fn has_programs(&self) -> bool {
        self.exercises().any(|(_, exercise)| exercise.is_program())
    }

    /// What to call an exercise, and to type for it: with its lab, if there are several.
    pub fn label(&self, lab: &Lab, exercise: &Exercise) -> String {
        match self.timetables.len() {
            1 => exercise.name.clone(),
            _ => format!("{}/{}", lab.id, exercise.name),
        }
    }

    /// Those that are open, the soonest to close first. Then the rest, the nearest in time first.
    pub fn by_relevance(&self, audience: Audience, now: Timestamp) -> Vec<&Timetable> {
        let distance = |time: Timestamp| time.duration_since(now).abs();
        let mut timetables: Vec<_> = self.timetables.iter().collect();
        timetables.sort_by_cached_key(|timetable| match timetable.lab_access(audience, now) {
            Access::Open { until } => (0, Some(distance(until.unwrap_or(Timestamp::MAX)))),
            Access::NotBefore(time) | Access::Closed { since: time } => (1, Some(distance(time))),
            Access::NoSection => (2, None),
        });
        timetables
    }

    pub fn check_has_lab(&self) -> Result<(), Refusal> {
        if self.timetables.is_empty() {
            return Err(RefusalCode::NotFound.because("This server is not running a lab."));
        }
        Ok(())
    }

    /// By its id. A slash after it tells it from an exercise of the same name.
    pub fn find_lab(&self, id: &str) -> Result<&Timetable, Refusal> {
        self.check_has_lab()?;
        let id = id.trim_end_matches('/');
        self.timetable(id).ok_or_else(|| {
            let ids = listed(self.labs().map(|lab| &lab.id), "and");
            RefusalCode::NotFound
                .because(format!("{} is not a lab. This server has {ids}.", quoted(id)))
        })
    }

    /// The exercises that `NAME` or `LAB/NAME` could mean. There is at least one.
    fn called(&self, typed: &str) -> Result<Vec<ExerciseInLab<'_>>, Refusal> {
        self.check_has_lab()?;
        let mut among: Vec<_> = self.exercises().collect();
        let mut name = typed;
        if let Some((id, rest)) = typed.split_once(['/', ' '])
            && (typed.contains('/') || self.timetable(id).is_some())
        {
            let lab = &self.find_lab(id.trim())?.lab;
            among.retain(|(timetable, _)| timetable.lab.id == lab.id);
            name = rest.trim_start_matches(['/', ' ']);
        }
        let mut names: Vec<_> = among.iter().map(|(_, exercise)| exercise.name.as_str()).collect();
        among.retain(|(_, exercise)| exercise.is_called(name));
        if among.is_empty() {
            names.sort_unstable();
            names.dedup();
            let guess = suggestion(&name.to_lowercase(), names.iter().copied());
            let known = listed(names, "and");
            let message = format!("{} is not an exercise.{guess} There are {known}.", quoted(name));
            return Err(RefusalCode::NotFound.because(message));
        }
        Ok(among)
    }

    fn only<'a>(&self, found: Vec<ExerciseInLab<'a>>) -> Result<ExerciseInLab<'a>, Refusal> {
        if let [only] = found[..] {
            return Ok(only);
        }
        let labels = found.iter().map(|(timetable, it)| self.label(&timetable.lab, it));
        Err(RefusalCode::BadArgument.because(format!(
            "Several labs have that exercise. Say which: {}",
            listed(labels, "or")
        )))
    }

    /// A name that several labs have is clear if only one of them is open to whoever asks, and no
    /// other is about to be.
    pub fn find_to_start(
        &self,
        typed: &str,
        audience: Audience,
        now: Timestamp,
    ) -> Result<ExerciseInLab<'_>, Refusal> {
        let found = self.called(typed)?;
        let access =
            |(timetable, exercise): &ExerciseInLab| timetable.access(exercise, audience, now);
        if found.iter().any(|it| access(it).is_open()) {
            let could_be_meant = |it: &ExerciseInLab| match access(it) {
                Access::Open { .. } => true,
                Access::NotBefore(opens) => opens.duration_since(now) <= ABOUT_TO_OPEN,
                Access::Closed { .. } | Access::NoSection => false,
            };
            return self.only(found.into_iter().filter(could_be_meant).collect());
        }
        // It will be refused as closed, and the nearest lab's times are the ones to tell.
        let mut nearest = self.by_relevance(audience, now).into_iter();
        let has_it =
            |lab: &Timetable| found.iter().find(|(it, _)| it.lab.id == lab.lab.id).copied();
        nearest.find_map(has_it).map_or_else(|| self.only(found), Ok)
    }

    /// What staff mean by an exercise, a lab, `all` or nothing. It never guesses between labs,
    /// because a wrong guess would close a class's homework.
    pub fn select(&self, typed: &str) -> Result<Selection, Refusal> {
        self.check_has_lab()?;
        let whole =
            |lab: &Arc<Lab>| Selection { lab: Arc::clone(lab), exercises: lab.exercises.clone() };
        if typed.is_empty() || typed.eq_ignore_ascii_case("all") {
            let [only] = &self.timetables[..] else {
                let ids = listed(self.labs().map(|lab| &lab.id), "or");
                return Err(RefusalCode::BadArgument
                    .because(format!("There are several labs. Name one: {ids}")));
            };
            return Ok(whole(&only.lab));
        }
        match (self.called(typed), self.find_lab(typed)) {
            (Ok(found), _) => {
                let (timetable, exercise) = self.only(found)?;
                Ok(Selection { lab: Arc::clone(&timetable.lab), exercises: vec![exercise.clone()] })
            }
            (Err(_), Ok(timetable)) => Ok(whole(&timetable.lab)),
            (Err(Refusal { code, message }), Err(_)) => {
                let ids = listed(self.labs().map(|lab| &lab.id), "or");
                Err(code.because(format!(
                    "{message}\nFor a whole lab, type {ids}. For a section, add: section NAME"
                )))
            }
        }
    }

    /// Whether a word is meant for a lab or an exercise, be it ever so unclear which.
    pub fn knows(&self, word: &str) -> bool {
        word.contains('/')
            || word.eq_ignore_ascii_case("all")
            || self.timetable(word).is_some()
            || self.labs().any(|lab| lab.exercise(word).is_some())
    }
}

/// What an edit of the lab files has done, for staff to be told. Each string is a lab's id.
pub enum CourseEdit {
    Added(String),
    Edited(String),
    /// The file's times have taken the place of some that staff had set by command.
    TimesReplaced(String),
    Removed(String),
    MistakesMended,
}

impl CourseEdit {
    pub fn between(old: &Course, new: &Course) -> Vec<Self> {
        let mut edits = Vec::new();
        for after in &new.timetables {
            let id = &after.lab.id;
            let Some(before) = old.before_edit(&after.lab) else {
                edits.push(Self::Added(id.clone()));
                continue;
            };
            if before.lab != after.lab {
                edits.push(Self::Edited(id.clone()));
            }
            if replaces_set_times(before, after) {
                edits.push(Self::TimesReplaced(id.clone()));
            }
        }
        let gone = old.labs().filter(|lab| new.timetable(&lab.id).is_none());
        edits.extend(gone.map(|lab| Self::Removed(lab.id.clone())));
        edits
    }
}

fn replaces_set_times(before: &Timetable, after: &Timetable) -> bool {
    before.lab.exercises.iter().any(|exercise| {
        let Some(renamed) = after.lab.exercise(&exercise.name) else { return false };
        let mut decisions = before.schedule.decisions.get(&exercise.name).into_iter().flatten();
        decisions.any(|it| after.window(renamed, it.section.as_deref()) != it.window)
    })
}

impl fmt::Display for CourseEdit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Added(id) => write!(f, "The lab {id} is now served."),
            Self::Edited(id) => write!(f, "The edit of {id} is in force."),
            Self::TimesReplaced(id) => {
                write!(f, "Its times replace some that staff had set. See /timetable {id}")
            }
            Self::Removed(id) => write!(
                f,
                "The lab {id} is no longer served. If you only changed its id, add \
                 was = [\"{id}\"] below the new one, to keep its attempts and extensions."
            ),
            Self::MistakesMended => write!(f, "No lab file has a mistake now."),
        }
    }
}
