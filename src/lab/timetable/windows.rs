//! The times in force: the file's, then staff's in their place, then each student's own on top.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::access::{Access, Audience};
use super::changes::Change;
use super::edits::add_earlier;
use crate::lab::class_list::is_same_section;
use crate::lab::definition::{Exercise, Lab};
use crate::lab::sections;
use crate::model::{Decision, Extension, Identity, Owner, Schedule, Window};
use crate::store::{self, Db};

/// One lab, with all that staff have changed about it.
///
/// Each exercise has a window for each *slot*. If the file lists sections, they are the slots.
/// Otherwise the one slot `None` is for everyone, and staff can give a section a slot of its own.
/// The server changes a copy, stores that, and only then puts it in force.
#[derive(Clone, Debug, PartialEq)]
pub struct Timetable {
    pub lab: Arc<Lab>,
    pub schedule: Schedule,
}

pub fn stored_schedule(db: &Db, lab: &Lab) -> store::Result<Schedule> {
    let mut stored = Schedule::default();
    for id in lab.ids() {
        add_earlier(&mut stored, db.schedule(id)?);
    }
    Ok(stored)
}

pub fn later_by(time: Timestamp, minutes: u32) -> Timestamp {
    time.checked_add(SignedDuration::from_mins(minutes.into())).unwrap_or(Timestamp::MAX)
}

pub fn is_for(decision: &Decision, slot: Option<&str>) -> bool {
    match (&decision.section, slot) {
        (Some(own), Some(name)) => is_same_section(own, name),
        (own, name) => own.is_none() && name.is_none(),
    }
}

impl Timetable {
    /// With what is stored under any of the lab's ids.
    pub fn load(db: &Db, lab: &Lab) -> store::Result<Self> {
        Ok(Self::new(Arc::new(lab.clone()), stored_schedule(db, lab)?))
    }

    fn decisions(&self, exercise: &Exercise) -> impl Iterator<Item = &Decision> + use<'_> {
        self.schedule.decisions.get(&exercise.name).into_iter().flatten()
    }

    /// Each with this timetable, for going through those of several labs.
    pub fn exercises(&self) -> impl Iterator<Item = (&Self, &Exercise)> {
        self.lab.exercises.iter().map(move |exercise| (self, exercise))
    }

    pub fn slots(&self, exercise: &Exercise) -> Vec<Option<&str>> {
        if !self.lab.sections.is_empty() {
            return self.lab.section_names().map(|name| Some(name.as_str())).collect();
        }
        let own = self.decisions(exercise).filter_map(|it| it.section.as_deref());
        own.map(Some).chain([None]).collect()
    }

    /// Of every exercise, in every slot.
    pub fn windows(&self) -> impl Iterator<Item = Window> {
        self.lab.exercises.iter().flat_map(move |exercise| {
            self.slots(exercise).into_iter().map(move |slot| self.window(exercise, slot))
        })
    }

    /// Those whose times hold for an audience.
    pub fn slots_of(&self, exercise: &Exercise, audience: Audience) -> Vec<Option<&str>> {
        let mut slots = self.slots(exercise);
        let theirs = match audience {
            Audience::Everyone => return slots,
            Audience::Sections(theirs) => theirs,
            Audience::Student(who) => &who.sections,
        };
        slots.retain(|slot| slot.is_some() && sections::is_in(theirs, *slot));
        if slots.is_empty() && self.lab.sections.is_empty() { vec![None] } else { slots }
    }

    /// `None` if the lab lists sections, and not this one.
    pub fn file_window(&self, exercise: &Exercise, slot: Option<&str>) -> Option<Window> {
        if self.lab.sections.is_empty() {
            return Some(exercise.window);
        }
        let name = slot?;
        let section = self.lab.sections.iter().find(|it| is_same_section(&it.name, name))?;
        Some(section.window.within(exercise.window))
    }

    /// The slot's own, or else the one for everyone.
    pub fn decision(&self, exercise: &Exercise, slot: Option<&str>) -> Option<&Decision> {
        let find = |slot| self.decisions(exercise).find(|decision| is_for(decision, slot));
        find(slot).or_else(|| find(None))
    }

    pub fn window(&self, exercise: &Exercise, slot: Option<&str>) -> Window {
        let decided = self.decision(exercise, slot).map(|decision| decision.window);
        decided.or_else(|| self.file_window(exercise, slot)).unwrap_or(exercise.window)
    }

    /// The window as it holds at `now`. What staff have closed stays closed, even if the clock has
    /// since been set back to before their command.
    pub fn window_at(&self, exercise: &Exercise, slot: Option<&str>, now: Timestamp) -> Window {
        let window = self.window(exercise, slot);
        let is_closed_by_staff = self.decision(exercise, slot).is_some_and(|it| {
            it.closes_from.starts_with(Change::Close.command())
                && it.file.is_none_or(|file| file.closes != it.window.closes)
        });
        let closes = is_closed_by_staff.then_some(now);
        window.within(Window { opens: None, closes })
    }

    pub fn extension(&self, exercise: &Exercise, who: Owner) -> Extension {
        let key = who.player().map(|player| (exercise.name.clone(), player));
        key.and_then(|key| self.schedule.extensions.get(&key)).copied().unwrap_or_default()
    }

    pub fn attempts_allowed(&self, exercise: &Exercise, who: Owner) -> u32 {
        exercise.attempts.saturating_add(self.extension(exercise, who).attempts)
    }

    pub fn access(&self, exercise: &Exercise, audience: Audience, now: Timestamp) -> Access {
        let slots = self.slots_of(exercise, audience);
        let mut windows: Vec<_> =
            slots.iter().map(|slot| self.window_at(exercise, *slot, now)).collect();
        if let Audience::Student(who) = audience {
            let Extension { minutes, until, .. } = self.extension(exercise, who.owner);
            for window in &mut windows {
                window.closes =
                    self.stretched_closing(*window, who).map(|it| later_by(it, minutes));
            }
            if until > Timestamp::UNIX_EPOCH {
                windows.push(Window { opens: None, closes: Some(until) });
            }
        }
        Access::best(windows.into_iter().map(|window| Access::to(window, now)))
    }

    /// To any of the lab's exercises.
    pub fn lab_access(&self, audience: Audience, now: Timestamp) -> Access {
        Access::best(self.lab.exercises.iter().map(|it| self.access(it, audience, now)))
    }

    /// A window without an opening has no length to stretch.
    fn stretched_closing(&self, window: Window, who: &Identity) -> Option<Timestamp> {
        let length = window.length().unwrap_or_default().as_secs_f64();
        let factor = if self.lab.is_timed { who.time_factor } else { 1.0 };
        let extra = SignedDuration::from_secs((length * (factor - 1.0)).round() as i64);
        Some(window.closes?.checked_add(extra).unwrap_or(Timestamp::MAX))
    }

    /// Whether anyone can work on it just now, be it only at a make-up.
    pub fn is_in_session(&self, now: Timestamp) -> bool {
        self.lab_access(Audience::Everyone, now).is_open()
            || self.schedule.extensions.values().any(|extension| now < extension.until)
    }
}
