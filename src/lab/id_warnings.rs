//! Attempts belong to a lab by its id. These tell from their times when the id has gone wrong.

use jiff::{SignedDuration, Timestamp};

use super::timetable::{Audience, Timetable};
use crate::store::AttemptCount;
use crate::text::counted;

/// Attempts from this long before a lab's first opening belong to another lab.
const LONG_BEFORE: SignedDuration = SignedDuration::from_hours(24);
/// So may those of a lab without an opening time, if nobody has begun one for this long.
const LONG_AGO: SignedDuration = SignedDuration::from_hours(5 * 24);

/// A copy of last week's file gets last week's scores, if it has kept the id or the `was`.
pub fn reused_ids(timetable: &Timetable, own: &[&AttemptCount], now: Timestamp) -> Vec<String> {
    let lab = &timetable.lab;
    let under = |id: &str| span(own.iter().copied().filter(|count| count.attempt.lab == id));
    let is_open = timetable.lab_access(Audience::Everyone, now).is_open();
    let warning = |id: &String| {
        let (first, last) = under(id)?;
        let next = if *id == lab.id { None } else { under(&lab.id) };
        let is_suspect = match (first_opening(timetable), next) {
            (Some(opens), _) => opens.duration_since(first) > LONG_BEFORE,
            (None, Some((next, _))) => next.duration_since(last) > LONG_AGO,
            (None, None) => is_open && now.duration_since(last) > LONG_AGO,
        };
        let remedy = if *id == lab.id { "give this one a new id" } else { "take it out of `was`" };
        is_suspect.then(|| {
            format!(
                "the id '{id}' has attempts from as early as {}, which count here. If they belong \
                 to an older lab, {remedy}.",
                lab.show_time(first)
            )
        })
    };
    lab.ids().filter_map(warning).collect()
}

/// An id that was changed in the middle of a lab leaves some attempts behind. `other` has all those
/// of one id that no lab file has. They are suspect if they were made in this lab's time.
pub fn changed_id(
    timetable: &Timetable,
    own: &[&AttemptCount],
    other: &[&AttemptCount],
    now: Timestamp,
) -> Option<String> {
    let (first, last) = span(other.iter().copied())?;
    let (own_first, own_last) = span(own.iter().copied()).unwrap_or((now, now));
    let is_not_earlier = match first_opening(timetable) {
        Some(opens) => opens <= last && opens.duration_since(first) < LONG_BEFORE,
        None => own_first.duration_since(last) < LONG_BEFORE,
    };
    let is_not_later = first.duration_since(own_last) < LONG_BEFORE;
    let has_game = |count: &&AttemptCount| {
        timetable.lab.exercises.iter().any(|exercise| exercise.game == count.attempt.game)
    };
    let id = &other.first()?.attempt.lab;
    (is_not_earlier && is_not_later && other.iter().any(has_game)).then(|| {
        format!(
            "no lab file has the id '{id}', which has {} from as late as {}. If that is another \
             lab, all is well. If it was this one's id, add was = [\"{id}\"] below its present one.",
            counted(other.iter().map(|it| it.count).sum::<u32>(), "attempt"),
            timetable.lab.show_time(last)
        )
    })
}

/// When the first and the last of some attempts began.
fn span<'a>(counts: impl Iterator<Item = &'a AttemptCount>) -> Option<(Timestamp, Timestamp)> {
    let spans = counts.map(|count| (count.first, count.last));
    spans.reduce(|(first, last), (other_first, other_last)| {
        (first.min(other_first), last.max(other_last))
    })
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
