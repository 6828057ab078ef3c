//! The present moment, as an argument: whoever takes it needs no clock.

use std::time::{Duration, Instant};

use jiff::Timestamp;

/// The present on two clocks.
#[derive(Clone, Copy, Debug)]
pub struct Now {
    /// The time of day, for timetables and records. It jumps when the machine's clock is set.
    pub time: Timestamp,
    /// For how long something has lasted. It never jumps.
    pub instant: Instant,
}

impl Now {
    pub fn read() -> Self {
        Self { time: Timestamp::now(), instant: Instant::now() }
    }

    pub fn seconds_since(self, earlier: Instant) -> u64 {
        self.instant.saturating_duration_since(earlier).as_secs()
    }

    /// Rounded up, so that it is 0 only once the time has come.
    pub fn seconds_until(self, later: Timestamp) -> u64 {
        whole_seconds(later.duration_since(self.time).try_into().unwrap_or_default())
    }

    #[cfg(test)]
    pub fn after_seconds(self, seconds: u64) -> Self {
        let duration = Duration::from_secs(seconds);
        Self { time: self.time + duration, instant: self.instant + duration }
    }
}

/// Rounded up.
pub fn whole_seconds(duration: Duration) -> u64 {
    duration.as_secs() + u64::from(duration.subsec_nanos() > 0)
}
