//! How much one connection, or one address, may ask for.

use std::time::Duration;

use tokio::time::Instant;

/// `None` is no limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub connections: Option<usize>,
    pub per_address: Option<usize>,
    pub lines_per_second: Option<u32>,
    pub idle_seconds: Option<u64>,
    /// Kept free for connections that are closing, and as many again for page requests.
    pub spare_descriptors: usize,
}

/// Room for a whole pasted script.
const LINE_BURST: u32 = 2000;

/// A steady rate, after a first burst.
#[derive(Clone, Copy)]
pub struct Rate {
    burst: u32,
    interval: Duration,
}

/// Meters one rate, by keeping the time at which everything taken so far will have been earned.
#[derive(Clone, Copy, Default)]
pub struct Meter(Option<Instant>);

/// What is rationed besides lines.
#[derive(Clone, Copy, PartialEq)]
pub enum Ration {
    Session,
    Name,
    Chat,
    /// Watching, joining and raising a hand, each of which puts a notice on someone's screen.
    Nudge,
}

/// A meter for each ration.
#[derive(Default)]
pub struct Meters([Meter; 4]);

impl Limits {
    pub fn line_rate(&self) -> Option<Rate> {
        let interval = Duration::from_secs(1).checked_div(self.lines_per_second?)?;
        Some(Rate { burst: LINE_BURST, interval })
    }
}

impl Ration {
    /// For one connection: more than a person or a sensible bot asks for.
    pub fn own_rate(self) -> Rate {
        match self {
            Self::Session => Rate::new(500, 100),
            Self::Name => Rate::new(20, 10_000),
            Self::Chat => Rate::new(10, 1000),
            Self::Nudge => Rate::new(20, 1000),
        }
    }

    /// For all guests at one address, so that reconnecting gains nothing: more than a class asks
    /// for, and some tens of megabytes of sessions in an hour.
    pub fn shared_rate(self) -> Rate {
        match self {
            Self::Session => Rate::new(10_000, 10),
            Self::Name => Rate::new(2000, 1000),
            Self::Chat => Rate::new(400, 100),
            Self::Nudge => Rate::new(2000, 50),
        }
    }

    pub fn takes_disk_space(self) -> bool {
        matches!(self, Self::Session | Self::Name)
    }

    pub fn plural(self) -> &'static str {
        match self {
            Self::Session => "new sessions",
            Self::Name => "new names",
            Self::Chat => "messages",
            Self::Nudge => "requests",
        }
    }
}

impl Rate {
    fn new(burst: u32, interval_ms: u64) -> Self {
        Self { burst, interval: Duration::from_millis(interval_ms) }
    }
}

impl Meter {
    /// How long until one more is allowed.
    pub fn wait(self, rate: Rate, now: Instant) -> Duration {
        let debt = self.0.map_or(Duration::ZERO, |earned| earned.saturating_duration_since(now));
        debt.saturating_sub(rate.interval * (rate.burst - 1))
    }

    /// Takes one, if it is allowed.
    pub fn take(&mut self, rate: Rate, now: Instant) -> bool {
        let is_allowed = self.wait(rate, now).is_zero();
        if is_allowed {
            self.0 = Some(self.0.map_or(now, |earned| earned.max(now)) + rate.interval);
        }
        is_allowed
    }
}

impl Meters {
    pub fn take(&mut self, ration: Ration, rate: Rate) -> bool {
        self.0[ration as usize].take(rate, Instant::now())
    }

    /// Whether new meters would do just as well.
    pub fn are_rested(&self, now: Instant) -> bool {
        self.0.iter().all(|meter| meter.0.is_none_or(|earned| earned <= now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_followed_by_the_steady_rate() {
        let rate = Limits { lines_per_second: Some(200), ..Limits::default() }.line_rate().unwrap();
        let (mut meter, start) = (Meter::default(), Instant::now());
        let mut allowed_after = |seconds| {
            (0..).take_while(|_| meter.take(rate, start + Duration::from_secs(seconds))).count()
        };
        assert_eq!([0, 1, 3, 1000].map(&mut allowed_after), [2000, 200, 400, 2000]);
    }
}
