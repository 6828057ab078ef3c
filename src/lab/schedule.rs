//! Who may work on which exercise when. The time is an argument, never read from a clock.

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};

use super::Exercise;
use crate::model::{PlayerId, Window};
use crate::store::Extension;

/// What staff have changed. The rest of the timetable is in the lab file.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    pub windows: HashMap<String, Window>,
    pub extensions: HashMap<(String, PlayerId), Extension>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    NotBefore(Timestamp),
    Open { until: Option<Timestamp> },
    Closed { since: Timestamp },
}

pub fn minutes_after(time: Timestamp, minutes: u32) -> Timestamp {
    time.checked_add(SignedDuration::from_mins(minutes.into())).unwrap_or(Timestamp::MAX)
}

impl Schedule {
    fn window(&self, exercise: &Exercise) -> Window {
        self.windows.get(&exercise.name).copied().unwrap_or(exercise.window)
    }

    fn extension(&self, exercise: &Exercise, player: PlayerId) -> Option<Extension> {
        self.extensions.get(&(exercise.name.clone(), player)).copied()
    }

    fn deadline(&self, exercise: &Exercise, player: Option<PlayerId>) -> Option<Timestamp> {
        let closes = self.window(exercise).closes?;
        Some(match player.and_then(|player| self.extension(exercise, player)) {
            Some(Extension { minutes, until }) => minutes_after(closes, minutes).max(until),
            None => closes,
        })
    }

    /// For one player, or for the class in general.
    pub fn access(&self, exercise: &Exercise, player: Option<PlayerId>, now: Timestamp) -> Access {
        match (self.window(exercise).opens, self.deadline(exercise, player)) {
            (_, Some(since)) if since <= now => Access::Closed { since },
            (Some(opens), _) if now < opens => Access::NotBefore(opens),
            (_, until) => Access::Open { until },
        }
    }

    /// The window after `/open`. A closing time that is still to come stays.
    pub fn opened(&self, exercise: &Exercise, now: Timestamp) -> Window {
        let closings = [self.window(exercise).closes, exercise.window.closes];
        Window { opens: None, closes: closings.into_iter().flatten().find(|closes| *closes > now) }
    }

    /// The window after `/close`. Closing twice does not start extensions afresh.
    pub fn closed(&self, exercise: &Exercise, now: Timestamp) -> Window {
        let window = self.window(exercise);
        Window { closes: Some(window.closes.map_or(now, |closes| closes.min(now))), ..window }
    }

    /// The window after giving everyone more time. `None` if it has no closing time to move.
    pub fn prolonged(&self, exercise: &Exercise, minutes: u32, now: Timestamp) -> Option<Window> {
        let window = self.window(exercise);
        Some(Window { closes: Some(minutes_after(window.closes?.max(now), minutes)), ..window })
    }

    /// A student's extension after adding to it. If their time is up, the minutes count from now.
    pub fn extended(
        &self,
        exercise: &Exercise,
        player: PlayerId,
        minutes: u32,
        now: Timestamp,
    ) -> Extension {
        let none = Extension { minutes: 0, until: Timestamp::UNIX_EPOCH };
        let before = self.extension(exercise, player).unwrap_or(none);
        let is_overtime = self.window(exercise).closes.is_some_and(|closes| closes <= now);
        let deadline = self.deadline(exercise, Some(player)).filter(|_| is_overtime);
        Extension {
            minutes: before.minutes.saturating_add(minutes),
            until: deadline.map_or(before.until, |it| minutes_after(it.max(now), minutes)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::{Lab, TEMPLATE};

    fn at(minute: u32) -> Timestamp {
        minutes_after(Timestamp::UNIX_EPOCH, minute)
    }

    fn open_until(minute: u32) -> Access {
        Access::Open { until: Some(at(minute)) }
    }

    fn from_10_to_60() -> Exercise {
        let exercise = Lab::parse(TEMPLATE.as_bytes()).unwrap().exercises.remove(0);
        Exercise { window: Window { opens: Some(at(10)), closes: Some(at(60)) }, ..exercise }
    }

    #[test]
    fn it_is_open_from_its_opening_up_to_its_closing() {
        let access = |minute| Schedule::default().access(&from_10_to_60(), None, at(minute));
        assert_eq!(
            [9, 10, 59, 60].map(access),
            [
                Access::NotBefore(at(10)),
                open_until(60),
                open_until(60),
                Access::Closed { since: at(60) }
            ]
        );
    }

    #[test]
    fn extensions_add_up_and_count_from_now_once_time_is_up() {
        let (mut schedule, exercise) = (Schedule::default(), from_10_to_60());
        for (now, expected) in [(20, 65), (62, 70), (100, 105), (101, 110)] {
            let extension = schedule.extended(&exercise, PlayerId(1), 5, at(now));
            schedule.extensions.insert((exercise.name.clone(), PlayerId(1)), extension);
            assert_eq!(
                schedule.access(&exercise, Some(PlayerId(1)), at(now)),
                open_until(expected)
            );
        }
        assert_eq!(
            schedule.access(&exercise, Some(PlayerId(2)), at(61)),
            Access::Closed { since: at(60) }
        );
    }

    #[test]
    fn reopening_keeps_a_closing_time_that_is_still_to_come() {
        let (mut schedule, exercise) = (Schedule::default(), from_10_to_60());
        schedule.windows.insert(exercise.name.clone(), schedule.closed(&exercise, at(20)));
        assert_eq!(schedule.opened(&exercise, at(30)).closes, Some(at(60)));
        assert_eq!(schedule.opened(&exercise, at(70)).closes, None);
    }
}
