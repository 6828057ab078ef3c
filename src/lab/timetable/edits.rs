//! What an edit of the lab file does to staff's earlier decisions: the later one wins.
//!
//! Each decision keeps the times that the file gave when it was made. If the file now gives others,
//! it was edited since. So no clock is needed, and it works across a restart too.

use std::sync::Arc;

use super::windows::Timetable;
use crate::lab::definition::{Exercise, Lab};
use crate::store::{Decision, Schedule};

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

    /// What has been set under the new name is the later, and stays.
    fn follow_renaming(&mut self, exercise: &Exercise) {
        let Schedule { decisions, extensions } = &mut self.schedule;
        for former in &exercise.former_names {
            if let Some(old) = decisions.remove(former) {
                decisions.entry(exercise.name.clone()).or_insert(old);
            }
            let old: Vec<_> = extensions.extract_if(.., |(name, _), _| name == former).collect();
            for ((_, player), extension) in old {
                extensions.entry((exercise.name.clone(), player)).or_insert(extension);
            }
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
