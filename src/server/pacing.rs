//! Decides when each line of one connection may be run.
//!
//! Two rates apply: the connection's own, in lines, and the one in bytes that it shares with others
//! (see `world::rates`). When the shared one is used up, scripts wait and people do not. What tells
//! them apart is that the server has to wait for a person.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::shared::Server;
use crate::model::{ConnectionId, Leak, LoginCode};
use crate::protocol::table::{self, Kind};
use crate::wire::Input;
use crate::world::{Clearance, Meter, Rate};

/// Room for a whole pasted script.
const LINE_BURST: u32 = 2000;
/// A line counts as typed if the server has waited this long for it. Longer waits are saved up,
const TYPING_TIME: Duration = Duration::from_millis(100);
/// up to this much, so that a double click or a short paste counts as typed too.
const MOST_SAVED: Duration = Duration::from_secs(2);
/// A client's first few lines, if they only log in and resume, wait for nobody.
const FREE_OPENING_LINES: u8 = 6;

// What an input is charged, in bytes. Each is a little more than it adds to the database and log.
const BYTES_PER_LINE: usize = 300;
/// It may start a session.
const BYTES_PER_COMMAND: usize = 700;
/// For the time that it takes to look up a run of letters that might be a login code.
const BYTES_PER_SUSPECT_CODE: usize = 256;

pub struct Pacer {
    server: Arc<Server>,
    connection: ConnectionId,
    own_meter: Meter,
    waiting_since: Option<Instant>,
    saved: Duration,
    inputs_seen: u8,
}

/// When an input that was held back may go on.
pub struct Permit {
    pub at: Instant,
    /// It has no place in the queue yet.
    pub must_ask_again: bool,
}

impl Pacer {
    pub fn new(server: Arc<Server>, connection: ConnectionId) -> Self {
        let own_meter = Meter::default();
        Self {
            server,
            connection,
            own_meter,
            waiting_since: None,
            saved: Duration::ZERO,
            inputs_seen: 0,
        }
    }

    /// Everything that was sent has been answered.
    pub fn start_waiting(&mut self) {
        self.waiting_since.get_or_insert_with(Instant::now);
    }

    /// Charges for an input. Returns `None` if it need not wait.
    pub fn ask(&mut self, input: &Input) -> Option<Permit> {
        let own_rate = Rate::per_second(self.server.limits.lines_per_second?, LINE_BURST);
        let now = Instant::now();
        let own_wait = self.own_meter.reserve(1, own_rate, now.into_std());
        if let Some(since) = self.waiting_since.take() {
            self.saved = MOST_SAVED.min(self.saved + (now - since));
        }
        self.inputs_seen = self.inputs_seen.saturating_add(1);
        let (wait, must_ask_again) = match self.clear(input) {
            Clearance::After(wait) => (wait.max(own_wait), false),
            Clearance::NotBefore(wait) => (wait, true),
        };
        (!wait.is_zero()).then(|| Permit { at: now + wait, must_ask_again })
    }

    fn clear(&mut self, input: &Input) -> Clearance {
        let bytes = match input {
            Input::Line(line) if self.is_free(line) => return Clearance::After(Duration::ZERO),
            Input::End | Input::Foreign(_) => return Clearance::After(Duration::ZERO),
            Input::Line(line) => self.cost(line),
            Input::Noise | Input::Unreadable(_) => BYTES_PER_COMMAND,
            // A client opens with a handful of these, before its user has typed anything.
            Input::Negotiation(_) | Input::Interrupt(_) | Input::AreYouThere => {
                return Clearance::After(Duration::ZERO);
            }
        };
        let is_typed = self.saved >= TYPING_TIME;
        self.saved = self.saved.saturating_sub(TYPING_TIME);
        let bytes = u32::try_from(bytes).unwrap_or(u32::MAX);
        self.server.world.with(|world, now| world.clear_line(self.connection, bytes, is_typed, now))
    }

    fn is_free(&self, line: &str) -> bool {
        let is_automatic = || table::find(line).is_some_and(|(it, _)| it.kind == Kind::Automatic);
        line == "/ping"
            || (self.inputs_seen <= FREE_OPENING_LINES && table::has_slash(line) && is_automatic())
    }

    fn cost(&self, line: &str) -> usize {
        let is_in_game = self.server.world.with(|world, _| world.is_in_game(self.connection));
        let base =
            if is_in_game && !table::has_slash(line) { BYTES_PER_LINE } else { BYTES_PER_COMMAND };
        let suspects = match LoginCode::leak_in(line) {
            Some(Leak::Possible(runs)) => runs.len(),
            Some(Leak::Plain) | None => 0,
        };
        let stored_and_logged = line.len() + line.escape_debug().count().max(line.len());
        base + stored_and_logged + suspects * BYTES_PER_SUSPECT_CODE
    }
}
