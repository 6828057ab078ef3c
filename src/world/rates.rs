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

/// How many lines one connection may send at once: room for a whole pasted script.
const LINE_BURST: u32 = 2000;
/// What a payer's lines may add to the database and the log, in bytes: 0.8 GB an hour.
const PAYERS_BYTES: Rate = Rate::per_second(225_000, 25_000_000);
/// Bounds the sum over every address.
const ALL_GUESTS_BYTES: Rate = Rate::per_second(1_000_000, 100_000_000);
/// Past this, an address's connections come and go without a line in the log.
const LOGGED_CONNECTIONS: Rate = Rate::per_second(20, 20_000);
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

/// A bucket that fills with tokens at a steady rate, up to its burst. Whoever finds too few may
/// take them in advance and wait, so those who wait are served in the order in which they came.
///
/// It keeps no count, only the time at which it will be full again.
#[derive(Clone, Copy, Default)]
pub struct TokenBucket(Option<Instant>);

impl TokenBucket {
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

    /// Puts back what was reserved and never used.
    fn give_back(&mut self, count: u32, rate: Rate, now: Instant) {
        self.0 = Some(now + self.debt(now).saturating_sub(rate.interval * count));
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

/// What a bucket is kept for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum BucketFor {
    Lines(ConnectionId),
    Bytes(Payer),
    AllGuestsBytes,
    LoggedConnections(IpAddr),
    ByPayer(Payer, RateLimit),
    ByConnection(ConnectionId, RateLimit),
}

/// The bytes of a line that is waiting for its turn.
struct Reservation {
    payer: Payer,
    bytes: u32,
    until: Instant,
}

impl Payer {
    /// An account has only its own bucket, so nobody else can slow it.
    fn buckets(self) -> Vec<(BucketFor, Rate)> {
        let own = (BucketFor::Bytes(self), PAYERS_BYTES);
        match self {
            Self::Account(_) => vec![own],
            Self::Address(_) => vec![own, (BucketFor::AllGuestsBytes, ALL_GUESTS_BYTES)],
        }
    }
}

/// Every bucket that is not full. A full one is as good as new, and is dropped.
#[derive(Default)]
pub struct Rates {
    buckets: HashMap<BucketFor, TokenBucket>,
    grace_used: HashMap<ConnectionId, u8>,
    reservations: HashMap<ConnectionId, Reservation>,
}

impl Rates {
    fn bucket(&mut self, key: BucketFor) -> &mut TokenBucket {
        self.buckets.entry(key).or_default()
    }

    /// Charges a connection for a line, and its payer for the `bytes` that the line will add to the
    /// database and the log. Returns how long the line must wait.
    ///
    /// A connection has one line waiting at a time. So a guest beside a script waits for one line of
    /// each of its connections, however much it sends.
    pub fn charge_for_line(
        &mut self,
        connection: ConnectionId,
        lines_per_second: u32,
        payer: Payer,
        bytes: u32,
        now: Instant,
    ) -> Duration {
        let own_rate = Rate::per_second(lines_per_second, LINE_BURST);
        let mut wait = self.bucket(BucketFor::Lines(connection)).reserve(1, own_rate, now);
        if bytes > 0 {
            for (key, rate) in payer.buckets() {
                wait = wait.max(self.bucket(key).reserve(bytes, rate, now));
            }
        }
        self.reservations.insert(connection, Reservation { payer, bytes, until: now + wait });
        wait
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
            Payer::Account(_) => BucketFor::ByPayer(payer, limit),
            Payer::Address(_) => BucketFor::ByConnection(connection, limit),
        };
        if !self.bucket(own).take(Rate::for_one(limit), now) {
            return Err(too_many(limit, "in a short time"));
        }
        if matches!(payer, Payer::Account(_))
            || self.bucket(BucketFor::ByPayer(payer, limit)).take(Rate::for_address(limit), now)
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
        self.bucket(BucketFor::LoggedConnections(address)).take(LOGGED_CONNECTIONS, now)
    }

    pub fn forget_connection(&mut self, connection: ConnectionId, now: Instant) {
        self.grace_used.remove(&connection);
        // Otherwise a script that keeps reconnecting would leave a debt that grows without end.
        if let Some(Reservation { payer, bytes, until }) = self.reservations.remove(&connection)
            && now < until
        {
            for (key, rate) in payer.buckets() {
                self.bucket(key).give_back(bytes, rate, now);
            }
        }
    }

    pub fn forget_rested(&mut self, now: Instant) {
        self.buckets.retain(|_, bucket| !bucket.debt(now).is_zero());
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
