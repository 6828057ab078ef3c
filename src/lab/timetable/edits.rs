//! What an edit of the lab file does to staff's earlier decisions: the later one wins.
//!
//! Each decision keeps the times that the file gave when it was made. If the file now gives others,
//! it was edited since. So no clock is needed, and it works across a restart too.

use std::sync::Arc;

use super::windows::{Timetable, is_for};
use crate::lab::definition::{Exercise, Lab};
use crate::model::{Decision, Schedule};

/// Adds what staff did under a former name. Of two decisions for one section the later holds, and a
/// student loses nothing that they were given.
pub fn add_earlier(schedule: &mut Schedule, earlier: Schedule) {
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

impl Timetable {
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
