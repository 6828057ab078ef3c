//! Attempts belong to a lab by its id. These tell from their times when the id has gone wrong.

use jiff::{SignedDuration, Timestamp};

use super::timetable::{Audience, Timetable};
use crate::store::AttemptCount;
use crate::text::counted;

/// Attempts from this long before a lab's first opening belong to another lab.
const LONG_BEFORE: SignedDuration = SignedDuration::from_hours(24);
/// So may those of a lab without an opening time, if nobody has begun one for this long.
const LONG_AGO: SignedDuration = SignedDuration::from_hours(5 * 24);

/// A copy of last week's file that kept its id would get last week's scores.
pub fn reused_id(timetable: &Timetable, own: &[&AttemptCount], now: Timestamp) -> Option<String> {
    let (first, last) = span(own)?;
    let is_suspect = match first_opening(timetable) {
        Some(opens) => opens.duration_since(first) > LONG_BEFORE,
        None => {
            now.duration_since(last) > LONG_AGO
                && timetable.lab_access(Audience::Everyone, now).is_open()
        }
    };
    is_suspect.then(|| {
        format!(
            "this id has attempts from as early as {}, which count for it. If they belong to an \
             older lab, give this one a new id.",
            timetable.lab.show_time(first)
        )
    })
}

/// An id that was mended in the middle of a lab leaves the earlier attempts behind. `other` has
/// all those of one other id. They are suspect if they fit this lab, and stop where its own begin.
pub fn changed_id(
    timetable: &Timetable,
    own: &[&AttemptCount],
    other: &[&AttemptCount],
    now: Timestamp,
) -> Option<String> {
    let (first, last) = span(other)?;
    let own_first = span(own).map_or(now, |(first, _)| first);
    let is_in_its_time = match first_opening(timetable) {
        Some(opens) => opens <= last && opens.duration_since(first) < LONG_BEFORE,
        None => own_first.duration_since(last) < LONG_BEFORE,
    };
    let is_at_its_exercises =
        other.iter().all(|count| timetable.lab.exercise(&count.attempt.exercise).is_some());
    let id = &other.first()?.attempt.lab;
    (is_at_its_exercises && is_in_its_time && last <= own_first).then(|| {
        format!(
            "the id '{id}' has {} at the same exercises, up to {}, earning nothing here. If that \
             was this lab's id, add was = [\"{id}\"] below its present one.",
            counted(other.iter().map(|it| it.count).sum::<u32>(), "attempt"),
            timetable.lab.show_time(last)
        )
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
