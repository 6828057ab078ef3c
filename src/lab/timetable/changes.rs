//! What staff's commands do to a timetable.

use jiff::Timestamp;

use super::access::{Access, Audience};
use super::windows::{Timetable, is_for, later_by};
use crate::lab::definition::Exercise;
use crate::lab::sections;
use crate::model::{Decision, Extension, Identity, Window};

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

impl Timetable {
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
}
