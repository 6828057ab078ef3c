//! Who may work on which exercise when. The time is an argument, never read from a clock.
//!
//! The times in force are the file's, then staff's in their place, then each student's own on top.
//! Of a command and an edit of the file, the later one wins. Each decision keeps the times that the
//! file gave when it was made, so if the file now gives others, it was edited since. That needs no
//! clock, and works across a restart too.

mod access;
#[cfg(test)]
mod tests;

pub use access::{Access, Audience};

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::class_list::is_same_section;
use super::{Exercise, Lab, sections};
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

fn later_by(time: Timestamp, minutes: u32) -> Timestamp {
    time.checked_add(SignedDuration::from_mins(minutes.into())).unwrap_or(Timestamp::MAX)
}

fn is_for(decision: &Decision, slot: Option<&str>) -> bool {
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

    /// Without a `section`, it changes every slot. A section must be one that the lab is for.
    pub fn change(
        &mut self,
        exercise: &Exercise,
        section: Option<&str>,
        change: Change,
        now: Timestamp,
    ) {
        let slots = section.map_or_else(|| self.slots(exercise), |name| vec![Some(name)]);
        let from = format!("{} at {}", change.command(), self.lab.show_time(now));
        let decide = |slot: Option<&str>| {
            let file = self.file_window(exercise, slot)?;
            let before = self.window(exercise, slot);
            let window = change.applied_to(self.window_at(exercise, slot, now), file, now);
            let earlier = self.decision(exercise, slot);
            let source = |is_same, earlier: Option<&String>| match earlier {
                Some(earlier) if is_same => earlier.clone(),
                Some(_) | None => from.clone(),
            };
            (window != before || change == Change::Reset).then(|| Decision {
                section: slot.map(str::to_owned),
                window,
                file: Some(file),
                opens_from: source(window.opens == before.opens, earlier.map(|it| &it.opens_from)),
                closes_from: source(
                    window.closes == before.closes,
                    earlier.map(|it| &it.closes_from),
                ),
            })
        };
        let new: Vec<_> = slots.into_iter().filter_map(decide).collect();
        let decisions = self.schedule.decisions.entry(exercise.name.clone()).or_default();
        decisions.retain(|old| !new.iter().any(|new| is_for(old, new.section.as_deref())));
        decisions.extend(new);
        // One that repeats the file is needed only to exempt a section from the one for everyone.
        let is_news = |it: &Decision| Some(it.window) != it.file;
        let has_general = decisions.iter().any(|it| it.section.is_none() && is_news(it));
        decisions.retain(|it| has_general || is_news(it));
        self.schedule.decisions.retain(|_, decisions| !decisions.is_empty());
    }

    /// A section whose time in the file has passed, and that now has no closing time at all.
    pub fn endless_section(&self, exercise: &Exercise, section: Option<&str>) -> Option<&str> {
        let mut names = self.lab.section_names().map(String::as_str);
        names.find(|name| {
            sections::is_in(&[(*name).to_owned()], section)
                && self.window(exercise, Some(name)).closes.is_none()
                && self.file_window(exercise, Some(name)).is_some_and(|file| file.closes.is_some())
        })
    }

    /// Adds to a student's time. Once their section's is up, it is a make-up: it counts from their
    /// own closing time or from now, whichever is later, and does not follow a later reopening.
    pub fn extend(&mut self, exercise: &Exercise, who: &Identity, minutes: u32, now: Timestamp) {
        let mut extension = self.extension(exercise, who.owner);
        if self.access(exercise, Audience::Sections(&who.sections), now).is_over() {
            let from = match self.access(exercise, Audience::Student(who), now) {
                Access::Open { until } => until.unwrap_or(now),
                Access::NoSection | Access::Closed { .. } | Access::NotBefore(_) => now,
            };
            extension.until = later_by(from, minutes);
        } else {
            extension.minutes = extension.minutes.saturating_add(minutes);
        }
        self.set_extension(exercise, who, extension);
    }

    /// Takes back a student's extension. Their extra attempts stay.
    pub fn unextend(&mut self, exercise: &Exercise, who: &Identity) {
        let attempts = self.extension(exercise, who.owner).attempts;
        self.set_extension(exercise, who, Extension { attempts, ..Extension::default() });
    }

    pub fn add_attempt(&mut self, exercise: &Exercise, who: &Identity) {
        let mut extension = self.extension(exercise, who.owner);
        extension.attempts = extension.attempts.saturating_add(1);
        self.set_extension(exercise, who, extension);
    }

    pub fn set_extension(&mut self, exercise: &Exercise, who: &Identity, extension: Extension) {
        let Some(player) = who.owner.player() else { return };
        let key = (exercise.name.clone(), player);
        if extension == Extension::default() {
            self.schedule.extensions.remove(&key);
        } else {
            self.schedule.extensions.insert(key, extension);
        }
    }

    /// Takes what was stored, and drops what the file has overtaken. What is stored for an exercise
    /// that the file lacks is left alone, since `was` may yet claim it.
    pub fn new(lab: Arc<Lab>, schedule: Schedule) -> Self {
        let mut timetable = Self { lab: Arc::clone(&lab), schedule };
        for exercise in &lab.exercises {
            timetable.follow_renaming(exercise);
            let stored = timetable.schedule.decisions.remove(&exercise.name).into_iter().flatten();
            let left: Vec<_> =
                stored.filter_map(|it| timetable.after_edits(exercise, it)).collect();
            if !left.is_empty() {
                timetable.schedule.decisions.insert(exercise.name.clone(), left);
            }
        }
        timetable
    }

    fn follow_renaming(&mut self, exercise: &Exercise) {
        for former in &exercise.former_names {
            let Schedule { decisions, extensions } = &mut self.schedule;
            let name = || exercise.name.clone();
            let given = extensions.extract_if(.., |(it, _), _| it == former);
            let earlier = Schedule {
                decisions: decisions.remove(former).map(|old| (name(), old)).into_iter().collect(),
                extensions: given.map(|((_, player), old)| ((name(), player), old)).collect(),
            };
            add_earlier(&mut self.schedule, earlier);
        }
    }

    /// A new closing time replaces the decision's. A new opening time is a new plan, and replaces
    /// all of it.
    fn after_edits(&self, exercise: &Exercise, mut decision: Decision) -> Option<Decision> {
        let file = self.file_window(exercise, decision.section.as_deref())?;
        let then = decision.file.replace(file).unwrap_or(file);
        if file.closes != then.closes {
            decision.window.closes = file.closes;
        }
        (file.opens == then.opens).then_some(decision)
    }
}

/// A change to a window, for everyone or for a section.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// For so many minutes, or else until its closing time.
    Open {
        minutes: Option<u32>,
    },
    Close,
    Extend {
        minutes: u32,
    },
    /// Takes back what was added to the file's closing time.
    Unextend,
    /// Goes back to the file's times.
    Reset,
}

impl Change {
    pub fn command(self) -> &'static str {
        match self {
            Self::Open { .. } => "/open",
            Self::Close => "/close",
            Self::Extend { .. } | Self::Unextend => "/extend",
            Self::Reset => "/timetable reset",
        }
    }

    fn applied_to(self, window: Window, file: Window, now: Timestamp) -> Window {
        match (self, window.closes) {
            // A closing time that is still to come stays.
            (Self::Open { minutes }, _) => Window {
                opens: Some(opening_after_reopening(window, now)),
                closes: minutes.map(|minutes| later_by(now, minutes)).or_else(|| {
                    window.closes.into_iter().chain(file.closes).find(|closes| now < *closes)
                }),
            },
            // Closing twice does not start extensions afresh.
            (Self::Close, _) => window.within(Window { opens: None, closes: Some(now) }),
            (Self::Extend { minutes }, Some(closes)) if closes <= now => Window {
                opens: Some(opening_after_reopening(window, now)),
                closes: Some(later_by(now, minutes)),
            },
            (Self::Extend { minutes }, closes) => {
                Window { closes: closes.map(|closes| later_by(closes, minutes)), ..window }
            }
            // A reopening after the file's closing time is taken back whole.
            (Self::Unextend, Some(_)) if file.closes.is_some_and(|it| Some(it) <= window.opens) => {
                file
            }
            (Self::Unextend, Some(_)) => window.within(Window { opens: None, ..file }),
            (Self::Unextend, None) => window,
            (Self::Reset, _) => file,
        }
    }
}

/// Extra time is counted from the opening. After a short break the old one still holds. After one
/// that is longer than the window was, this is a new sitting, or a week would be stretched too.
fn opening_after_reopening(window: Window, now: Timestamp) -> Timestamp {
    let pause = window.closes.map(|closes| now.duration_since(closes));
    if pause > window.length() { now } else { window.opens.map_or(now, |opens| opens.min(now)) }
}

/// Adds what staff did under a former name. Of two decisions for one section the later holds, and a
/// student loses nothing that they were given.
fn add_earlier(schedule: &mut Schedule, earlier: Schedule) {
    for (exercise, mut decisions) in earlier.decisions {
        let later = schedule.decisions.entry(exercise).or_default();
        decisions.retain(|old| !later.iter().any(|it| is_for(it, old.section.as_deref())));
        later.extend(decisions);
    }
    for (key, old) in earlier.extensions {
        let extension = schedule.extensions.entry(key).or_default();
        extension.minutes = extension.minutes.max(old.minutes);
        extension.until = extension.until.max(old.until);
        extension.attempts = extension.attempts.max(old.attempts);
    }
}
