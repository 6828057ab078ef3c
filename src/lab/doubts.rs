//! Whether a lab file fits the attempts that are stored under its id.
//!
//! Attempts belong to a lab by its id, and to an exercise by its name. So a copy of last week's
//! file would get last week's marks, and a renamed exercise would lose its marks, its cap and its
//! closing. Neither can be told from what was meant, so the file is refused until it says.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};

use super::Lab;
use super::timetable::{Audience, Timetable};
use crate::store::{self, AttemptCount, Db, ServedAs};
use crate::text::counted;

/// Attempts from this long before a lab's first opening may belong to another lab.
const LONG_BEFORE: SignedDuration = SignedDuration::from_hours(24);
/// So may those of a lab without an opening time, if nobody began one for this long after them.
const LONG_PAUSE: SignedDuration = SignedDuration::from_hours(5 * 24);

/// Why `lab` must not be served or graded, and what to write in its file. `None` if all is well.
pub fn check(db: &Db, lab: &Lab, now: Timestamp) -> store::Result<Option<String>> {
    let timetable = Timetable::load(db, lab)?;
    let all = db.attempt_counts()?;
    let own: Vec<_> = all.iter().filter(|count| lab.has(&count.attempt)).collect();
    let served = db.served_as(&lab.id)?;
    let former_ids = db.ids_served_from(&lab.file)?;
    let left_behind =
        former_ids.iter().filter(|id| lab.ids().all(|own| own != *id)).find_map(|id| {
            let theirs: Vec<_> = all.iter().filter(|count| count.attempt.lab == *id).collect();
            changed_id(&timetable, &own, &theirs, now)
        });
    let doubt = reused_id(&timetable, &own, served, now).or(left_behind);
    Ok(doubt.or_else(|| missing_exercise(&timetable, &own)))
}

/// An upload changes the gradebook, so what is otherwise only a warning must be settled first.
pub fn check_before_upload(db: &Db, lab: &Lab, now: Timestamp) -> store::Result<Option<String>> {
    let all = db.attempt_counts()?;
    let own: Vec<_> = all.iter().filter(|count| lab.has(&count.attempt)).collect();
    let doubt = idle_and_unknown(&Timetable::load(db, lab)?, &own, now);
    Ok(if db.served_as(&lab.id)?.is_some() { None } else { doubt })
}

/// Remembers which file an id belongs to, so that a copy of it can be told from the original.
pub fn note_served(db: &Db, lab: &Lab) -> store::Result<()> {
    db.set_served_as(&lab.id, &ServedAs { file: lab.file.clone(), title: lab.title.clone() })
}

fn reused_id(
    timetable: &Timetable,
    own: &[&AttemptCount],
    served: Option<ServedAs>,
    now: Timestamp,
) -> Option<String> {
    let lab = &timetable.lab;
    let is_other_file = served.as_ref().is_some_and(|it| it.file != lab.file);
    let is_other_title = served.as_ref().is_some_and(|it| it.title != lab.title);
    let opens = first_opening(timetable);
    let is_suspect = |count: &AttemptCount| match opens {
        _ if is_other_file && is_other_title => true,
        Some(opens) => opens.duration_since(count.first) > LONG_BEFORE,
        // Without dates, a copy for next week cannot be told from a file that was only renamed.
        None if is_other_file || is_other_title => true,
        // A server that has had this very file all along saw nothing amiss in a pause.
        None if served.is_some() && count.attempt.lab == lab.id => false,
        None => {
            let later = own.iter().filter(|it| it.last > count.last).map(|it| it.first).min();
            // Attempts under a former id are suspect even before this lab has any of its own.
            let pause_end = later.or((count.attempt.lab != lab.id).then_some(now));
            pause_end.is_some_and(|end| end.duration_since(count.last) > LONG_PAUSE)
                && (later.is_some() || served.is_none())
        }
    };
    let suspects = own.iter().filter(|it| Some(lab.day_of(it.last)) > lab.held && is_suspect(it));
    let last = suspects.max_by_key(|count| count.last)?;
    let (id, day) = (&last.attempt.lab, lab.day_of(last.last));
    let origin = match served.filter(|_| is_other_file || is_other_title) {
        Some(ServedAs { file, title }) => format!(", when it was '{title}' in {file}"),
        None => String::new(),
    };
    let remedy = if *id == lab.id { "give this one a new id" } else { "take that id out of `was`" };
    Some(format!(
        "the id '{id}' has attempts from {day}{origin}. If they belong to an older lab, {remedy}. \
         If they are this lab's, add held = \"{day}\" below its id."
    ))
}

/// An id that was changed in the middle of a lab leaves some attempts behind. `other` has all those
/// of one other id. They are suspect if they were made in this lab's time.
pub fn changed_id(
    timetable: &Timetable,
    own: &[&AttemptCount],
    other: &[&AttemptCount],
    now: Timestamp,
) -> Option<String> {
    let lab = &timetable.lab;
    let (first, last) = span(other)?;
    let (own_first, own_last) = span(own).unwrap_or((now, now));
    let is_not_earlier = match first_opening(timetable) {
        Some(opens) => opens <= last && opens.duration_since(first) < LONG_BEFORE,
        None => own_first.duration_since(last) < LONG_BEFORE,
    };
    let is_not_later = first.duration_since(own_last) < LONG_BEFORE;
    let has_game =
        |count: &&AttemptCount| lab.exercises.iter().any(|it| it.game == count.attempt.game);
    let id = &other.first()?.attempt.lab;
    let is_suspect = is_not_earlier && is_not_later && other.iter().any(has_game);
    (is_suspect && !lab.removed.contains(id)).then(|| {
        format!(
            "the id '{id}' has {} from as late as {}, and none counts here. If it was this \
             lab's id, add was = [\"{id}\"] below the present one. If that is another lab, add \
             removed = [\"{id}\"] there.",
            counted(other.iter().map(|it| it.count).sum::<u32>(), "attempt"),
            lab.show_time(last)
        )
    })
}

/// Attempts, or what staff have decided, under a name that no exercise has any more.
fn missing_exercise(timetable: &Timetable, own: &[&AttemptCount]) -> Option<String> {
    let Timetable { lab, schedule } = timetable;
    let unmatched = own.iter().map(|it| &it.attempt).filter(|it| lab.exercise_of(it).is_none());
    let decided = schedule.decisions.keys().chain(schedule.extensions.keys().map(|(name, _)| name));
    let names: BTreeSet<_> = unmatched
        .map(|attempt| &attempt.exercise)
        .chain(decided.filter(|name| lab.exercise(name).is_none()))
        .collect();
    let name = names.into_iter().find(|name| !lab.removed.contains(name))?;
    let removal = format!("add removed = [\"{name}\"] below the lab's id");
    Some(match lab.exercise(name) {
        Some(exercise) => format!(
            "the exercise '{name}' has attempts at another game than {}. Put its game back or, \
             if those attempts are to earn nothing, {removal}.",
            exercise.game
        ),
        None => format!(
            "the exercise '{name}' is gone, but it has attempts or times that staff have set. If \
             you renamed it, add was = [\"{name}\"] to it. If you removed it, {removal}."
        ),
    })
}

/// When the first and the last of some attempts began.
fn span(counts: &[&AttemptCount]) -> Option<(Timestamp, Timestamp)> {
    counts.iter().map(|it| it.first).min().zip(counts.iter().map(|it| it.last).max())
}

/// `None` if some part of the lab has always been open.
fn first_opening(timetable: &Timetable) -> Option<Timestamp> {
    // Reopening moves a window, and opening early does too, so both kinds of time count.
    let in_file = timetable.lab.exercises.iter().flat_map(|exercise| {
        let slots = timetable.slots(exercise).into_iter();
        slots.filter_map(|slot| timetable.file_window(exercise, slot))
    });
    in_file.chain(timetable.windows()).map(|window| window.opens).min()?
}

/// Data from before format 3 does not say which file an id belonged to. Refusing every lab in it
/// that has been idle would refuse every archive, so this much is only a warning.
pub fn idle_and_unknown(
    timetable: &Timetable,
    own: &[&AttemptCount],
    now: Timestamp,
) -> Option<String> {
    let lab = &timetable.lab;
    let (_, last) = span(own)?;
    let is_open = timetable.lab_access(Audience::Everyone, now).is_open();
    let is_doubtful = first_opening(timetable).is_none() && Some(lab.day_of(last)) > lab.held;
    (is_open && is_doubtful && now.duration_since(last) > LONG_PAUSE).then(|| {
        let day = lab.day_of(last);
        format!(
            "its id has attempts from {day}, which count here. If they belong to an older lab, \
             give this one a new id. If they are this lab's, add held = \"{day}\" below its id."
        )
    })
}
