//! How much anyone may ask for in a given time.
//!
//! Limits outlast a connection, or reconnecting would lift them. They are kept for each *payer*: a
//! student or member of staff, or else all the other players at one address, since names are free.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use crate::model::{ConnectionId, PlayerId, Refusal, RefusalCode};
use crate::protocol::table::RateLimit;

/// What the server was started with. `None` is no limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub connections: Option<usize>,
    pub per_address: Option<usize>,
    pub lines_per_second: Option<u32>,
    pub idle_seconds: Option<u64>,
    /// Kept free for connections that are closing, and as many again for page requests and for TLS
    /// handshakes.
    pub spare_descriptors: usize,
    /// Whether staff codes are accepted in clear text from other machines.
    pub plain_staff: bool,
}

/// A steady rate, after a first burst.
#[derive(Clone, Copy)]
pub struct Rate {
    burst: u32,
    /// In which one more is earned.
    interval: Duration,
}

// What a payer's lines may add to the database and the log, in bytes: 0.8 GB an hour in all.
// That leaves room under 1 GB for the database file, which grows in spurts.
const ANY_LINES: Rate = Rate::per_second(125_000, 20_000_000);
/// Kept for lines that a person typed, so that a neighbour's script cannot slow them.
const TYPED_LINES: Rate = Rate::per_second(100_000, 5_000_000);
/// Bounds the sum over every address.
const ALL_GUESTS_LINES: Rate = Rate::per_second(1_000_000, 100_000_000);
/// Past this, an address's connections come and go without a line in the log.
const LOGGED_CONNECTIONS: Rate = Rate::per_second(20, 20_000);
/// No place in a longer queue is given out, so a debt cannot grow without end.
const LONGEST_QUEUE: Duration = Duration::from_secs(20);
/// Once an address has used up its sessions or names, each connection still gets this many,
/// slowly. So a runaway loop does not shut out the guests beside it.
const GRACE_USES: u8 = 3;
const GRACE_DELAY: Duration = Duration::from_millis(250);

impl Rate {
    pub const fn per_second(count: u32, burst: u32) -> Self {
        Self { burst, interval: Duration::from_nanos(1_000_000_000 / count as u64) }
    }

    /// For one account or connection: more than a person or a sensible bot asks for.
    fn for_one(limit: RateLimit) -> Self {
        match limit {
            RateLimit::Sessions => Self::per_second(10, 500),
            RateLimit::Names => Self { burst: 20, interval: Duration::from_secs(10) },
            RateLimit::Chat => Self::per_second(1, 10),
            RateLimit::Requests => Self::per_second(1, 20),
        }
    }

    /// For all the guests at one address: more than a class asks for.
    fn for_address(limit: RateLimit) -> Self {
        match limit {
            RateLimit::Sessions => Self::per_second(100, 10_000),
            RateLimit::Names => Self::per_second(1, 2000),
            RateLimit::Chat => Self::per_second(10, 400),
            RateLimit::Requests => Self::per_second(20, 2000),
        }
    }
}

/// Meters one rate, by keeping the time at which all that was taken so far will have been earned.
#[derive(Clone, Copy, Default)]
pub struct Meter(Option<Instant>);

impl Meter {
    fn debt(self, now: Instant) -> Duration {
        self.0.map_or(Duration::ZERO, |earned| earned.saturating_duration_since(now))
    }

    /// How long until `count` more are allowed.
    fn wait(self, count: u32, rate: Rate, now: Instant) -> Duration {
        (self.debt(now) + rate.interval * count).saturating_sub(rate.interval * rate.burst)
    }

    /// Takes `count`, and returns how long to wait before using them.
    pub fn reserve(&mut self, count: u32, rate: Rate, now: Instant) -> Duration {
        let wait = self.wait(count, rate, now);
        self.0 = Some(now + self.debt(now) + rate.interval * count);
        wait
    }

    /// Takes one, if it needs no wait.
    pub fn take(&mut self, rate: Rate, now: Instant) -> bool {
        self.wait(1, rate, now).is_zero() && self.reserve(1, rate, now).is_zero()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Payer {
    Account(PlayerId),
    Address(IpAddr),
}

/// What a meter is kept for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Metered {
    AnyLines(Payer),
    TypedLines(Payer),
    AllGuestsLines,
    LoggedConnections(IpAddr),
    ByPayer(Payer, RateLimit),
    ByConnection(ConnectionId, RateLimit),
}

/// How a line seems to have been sent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    Typed,
    /// Long, or hard on the heels of another, from someone who types. A script's first lines can
    /// look so too.
    Pasted,
    Scripted,
}

/// When a line may be run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clearance {
    After(Duration),
    /// Too many are waiting already. Ask again then.
    NotBefore(Duration),
}

/// Every meter that is in debt. One that is not is as good as new, and is dropped.
#[derive(Default)]
pub struct Rates {
    meters: HashMap<Metered, Meter>,
    grace_used: HashMap<ConnectionId, u8>,
}

impl Rates {
    fn meter(&mut self, metered: Metered) -> &mut Meter {
        self.meters.entry(metered).or_default()
    }

    /// Charges for a line that will add about `bytes` to the database and the log.
    pub fn charge_for_line(
        &mut self,
        payer: Payer,
        bytes: u32,
        pace: Pace,
        now: Instant,
    ) -> Clearance {
        let shared =
            [(Metered::AnyLines(payer), ANY_LINES), (Metered::AllGuestsLines, ALL_GUESTS_LINES)];
        let mut meters = match payer {
            Payer::Account(_) => &shared[..1],
            Payer::Address(_) => &shared[..],
        };
        let kept_for_typing = [(Metered::TypedLines(payer), TYPED_LINES)];
        let may_use_it = match pace {
            Pace::Typed => true,
            // Only its first half, so that a thousand scripts that begin at once leave the rest.
            Pace::Pasted => {
                self.longest_wait(&kept_for_typing, TYPED_LINES.burst / 2, now).is_zero()
            }
            Pace::Scripted => false,
        };
        if may_use_it && !self.longest_wait(meters, bytes, now).is_zero() {
            meters = &kept_for_typing;
        }
        let wait = self.longest_wait(meters, bytes, now);
        if wait > LONGEST_QUEUE {
            return Clearance::NotBefore(LONGEST_QUEUE);
        }
        for (metered, rate) in meters {
            self.meter(*metered).reserve(bytes, *rate, now);
        }
        Clearance::After(wait)
    }

    fn longest_wait(&mut self, meters: &[(Metered, Rate)], bytes: u32, now: Instant) -> Duration {
        let waits = meters.iter().map(|(it, rate)| self.meter(*it).wait(bytes, *rate, now));
        waits.max().unwrap_or_default()
    }

    /// Counts one use of something limited. Returns how long it must be held back.
    pub fn check(
        &mut self,
        payer: Payer,
        connection: ConnectionId,
        limit: RateLimit,
        now: Instant,
    ) -> Result<Duration, Refusal> {
        let own = match payer {
            Payer::Account(_) => Metered::ByPayer(payer, limit),
            Payer::Address(_) => Metered::ByConnection(connection, limit),
        };
        if !self.meter(own).take(Rate::for_one(limit), now) {
            return Err(too_many(limit, "in a short time"));
        }
        if matches!(payer, Payer::Account(_))
            || self.meter(Metered::ByPayer(payer, limit)).take(Rate::for_address(limit), now)
        {
            return Ok(Duration::ZERO);
        }
        let used = self.grace_used.entry(connection).or_default();
        if !takes_disk_space(limit) || *used == GRACE_USES {
            return Err(too_many(limit, "from your address"));
        }
        *used += 1;
        Ok(GRACE_DELAY)
    }

    pub fn may_log_connection(&mut self, address: IpAddr, now: Instant) -> bool {
        self.meter(Metered::LoggedConnections(address)).take(LOGGED_CONNECTIONS, now)
    }

    pub fn forget_connection(&mut self, connection: ConnectionId) {
        self.grace_used.remove(&connection);
    }

    pub fn forget_rested(&mut self, now: Instant) {
        self.meters.retain(|_, meter| !meter.debt(now).is_zero());
    }
}

pub fn takes_disk_space(limit: RateLimit) -> bool {
    matches!(limit, RateLimit::Sessions | RateLimit::Names)
}

fn too_many(limit: RateLimit, whence: &str) -> Refusal {
    let what = match limit {
        RateLimit::Sessions => "new sessions",
        RateLimit::Names => "new names",
        RateLimit::Chat => "messages",
        RateLimit::Requests => "requests",
    };
    RefusalCode::RateLimited
        .because(format!("Too many {what} {whence}. Slow down, and try again shortly."))
}
