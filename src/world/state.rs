//! The `World` itself, and the bookkeeping for each line: who sent it, and at what rate.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::classroom::Classroom;
use super::leases::Leases;
use super::presence::{Presence, Signal};
use super::races::Races;
use super::rates::{Clearance, Limits, Pace, Payer, Rates, takes_disk_space};
use crate::model::{ConnectionId, GuestId, Identity, Now, PlayerId, RaceId, Refusal, SessionId};
use crate::protocol::records::Lost;
use crate::protocol::table::RateLimit;

/// Everything that players share. It owns no session: each player's task keeps its own.
///
/// The server keeps one, behind one lock. After any call, the caller must pass on
/// [`take_signals`](Self::take_signals), and about once a second it must call [`tick`](Self::tick).
pub struct World {
    pub classroom: Classroom,
    pub(super) limits: Limits,
    pub(super) presence: Presence,
    pub(super) leases: Leases,
    pub(super) races: Races,
    pub(super) rates: Rates,
    /// Sessions of finished races that nobody holds, and that the server has yet to end.
    pub(super) abandoned: Vec<SessionId>,
    /// What to tell players who stayed away too long, and until when to remember it.
    pub(super) losses: HashMap<PlayerId, (Vec<Lost>, Instant)>,
    /// No connection's last input is older than this.
    pub(super) oldest_input: Instant,
    pub(super) last_connection: ConnectionId,
    pub(super) last_guest: GuestId,
}

impl World {
    /// Guests and races are numbered on from the last that were stored.
    pub fn new(
        limits: Limits,
        classroom: Classroom,
        last_guest: GuestId,
        last_race: RaceId,
        now: Now,
    ) -> Self {
        Self {
            classroom,
            limits,
            presence: Presence::default(),
            leases: Leases::default(),
            races: Races::new(last_race),
            rates: Rates::default(),
            abandoned: Vec::new(),
            losses: HashMap::new(),
            oldest_input: now.instant,
            // A page names its old connection after a restart, so ids must not start over.
            last_connection: ConnectionId(now.time.as_microsecond()),
            last_guest,
        }
    }

    /// Empties the list of tasks that earlier calls have given a reason to wake.
    pub fn take_signals(&mut self) -> Vec<(ConnectionId, Signal)> {
        std::mem::take(&mut self.presence.signals)
    }

    pub fn identity(&self, connection: ConnectionId) -> Arc<Identity> {
        Arc::clone(self.presence.identity_at(connection))
    }

    fn payer(&self, connection: ConnectionId) -> Payer {
        let who = self.presence.identity_at(connection);
        match who.owner.player() {
            Some(player) if who.is_listed() => Payer::Account(player),
            Some(_) | None => Payer::Address(self.presence.connection(connection).address),
        }
    }

    /// Says when a line that takes about `bytes` to store and log may be run.
    pub fn charge_for_line(
        &mut self,
        connection: ConnectionId,
        bytes: u32,
        pace: Pace,
        now: Now,
    ) -> Clearance {
        self.rates.charge_for_line(self.payer(connection), bytes, pace, now.instant)
    }

    /// Counts one use of something limited. Returns how long it must be held back.
    pub fn check_rate(
        &mut self,
        connection: ConnectionId,
        limit: RateLimit,
        now: Now,
    ) -> Result<Duration, Refusal> {
        let is_lifted = if takes_disk_space(limit) {
            self.limits.lines_per_second.is_none()
        } else {
            self.presence.identity_at(connection).is_staff()
        };
        if is_lifted {
            return Ok(Duration::ZERO);
        }
        self.rates.check(self.payer(connection), connection, limit, now.instant)
    }

    /// Notes that a line has come, so the connection is not idle.
    pub fn note_input(&mut self, connection: ConnectionId, now: Now) {
        self.presence.connection_mut(connection).last_input = now.instant;
    }

    /// Notes how a line went that the player typed themselves, so that staff see who is stuck.
    pub fn note_effort(&mut self, connection: ConnectionId, was_refused: bool, now: Now) {
        let visitor = self.presence.visitor_at_mut(connection);
        visitor.last_effort = now.instant;
        visitor.refusals_in_a_row =
            if was_refused { visitor.refusals_in_a_row.saturating_add(1) } else { 0 };
    }
}
