//! The one way in which a command changes a timetable.

use jiff::Timestamp;

use crate::lab::timetable::Timetable;
use crate::lab::{Course, Exercise};
use crate::model::Refusal;
use crate::server::shared::Server;
use crate::store::Db;
use crate::world::Gift;

/// A change that is stored and in force.
pub struct Changed {
    course: Course,
    pub before: Timetable,
    pub after: Timetable,
    pub exercises: Vec<Exercise>,
    pub now: Timestamp,
}

/// Runs `edit` on a copy of the timetable for each exercise that `what` selects, stores the copy,
/// and then puts it in force. Of two changes at once, the second builds on the first.
pub async fn apply(
    server: &Server,
    what: &str,
    gift: Option<Gift>,
    edit: impl Fn(&mut Timetable, &Exercise, Timestamp) -> Result<(), Refusal>,
) -> Result<Changed, Refusal> {
    let _one_at_a_time = server.classroom_change.lock().await;
    let (mut course, now) =
        server.world.with(|world, now| (world.classroom.course().clone(), now.time));
    // The store keeps milliseconds, and what is in force must not differ from what is stored.
    let now = Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now);
    let selection = course.select(what)?;
    let before = course.find_lab(&selection.lab.id)?.clone();
    let mut after = before.clone();
    selection.exercises.iter().try_for_each(|exercise| edit(&mut after, exercise, now))?;
    let Timetable { lab, schedule } = after.clone();
    // Under former ids too, or what is taken back now would return from them.
    let save = move |db: &Db| lab.ids().try_for_each(|id| db.set_schedule(id, &schedule));
    server.store.write(save).await?;
    course.replace(after.clone());
    server.world.with(|world, now| world.change_course(course.clone(), gift, now));
    Ok(Changed { course, before, after, exercises: selection.exercises, now })
}

impl Changed {
    pub fn label(&self, exercise: &Exercise) -> String {
        self.course.label(&self.after.lab, exercise)
    }
}
