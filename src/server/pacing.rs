//! Decides when each line of one connection may be run.
//!
//! Two rates apply: the connection's own, in lines, and the one in bytes that it shares with others
//! (see `world::rates`). When the shared one is used up, scripts wait and people do not. [`Rhythm`] tells
//! them apart.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::shared::Server;
use crate::model::{ConnectionId, Leak, LoginCode};
use crate::protocol::table;
use crate::wire::Input;
use crate::world::{Clearance, Meter, Pace, Rate};

/// Room for a whole pasted script.
const LINE_BURST: u32 = 2000;
/// A line counts as typed only if the server has waited this long for it.
const TYPING_TIME: Duration = Duration::from_millis(100);
/// Longer waits are saved up to this much, so that a double click or a short paste counts too.
const MOST_SAVED: Duration = Duration::from_secs(2);
/// A person stops to think for this long now and then. A loop with a short sleep in it never does.
const PAUSE: Duration = Duration::from_secs(1);
/// About 200 moves. Past this, nothing counts as typed until the next pause.
const MOST_BYTES_WITHOUT_PAUSE: u32 = 60_000;
/// What a command of 150 letters is charged.
const MOST_TYPED_BYTES: u32 = 1000;
/// A client's first few lines, if they only log in and resume, wait for nobody.
const FREE_OPENING_LINES: u8 = 6;

// What an input is charged, in bytes. Each is a little more than it adds to the database and log.
const BYTES_PER_LINE: usize = 300;
/// It may start a session.
const BYTES_PER_COMMAND: usize = 700;
/// For the time that it takes to look up a run of letters that might be a login code.
const BYTES_PER_SUSPECT_CODE: usize = 16;

pub struct Pacer {
    server: Arc<Server>,
    connection: ConnectionId,
    own_meter: Meter,
    waiting_since: Option<Instant>,
    rhythm: Rhythm,
    inputs_seen: u8,
}

/// Tells a person from a script, by how long the server has had to wait for their lines.
#[derive(Default)]
struct Rhythm {
    /// Since the last line that was charged for.
    waited: Duration,
    saved: Duration,
    bytes_since_pause: u32,
}

/// When an input that was held back may go on.
pub struct Permit {
    pub at: Instant,
    /// Too many were waiting, so nothing was reserved for it, and it must be asked for again then.
    pub must_ask_again: bool,
}

impl Rhythm {
    /// Counts a line that costs `bytes`, and says how it seems to have been sent.
    fn count_line(&mut self, bytes: u32) -> Pace {
        let waited = std::mem::take(&mut self.waited);
        if waited >= PAUSE {
            self.bytes_since_pause = 0;
        }
        self.bytes_since_pause = self.bytes_since_pause.saturating_add(bytes);
        let saved = MOST_SAVED.min(self.saved + waited);
        self.saved = saved.saturating_sub(TYPING_TIME);
        if saved < TYPING_TIME || self.bytes_since_pause > MOST_BYTES_WITHOUT_PAUSE {
            Pace::Scripted
        } else if waited < TYPING_TIME || bytes > MOST_TYPED_BYTES {
            Pace::Pasted
        } else {
            Pace::Typed
        }
    }
}

impl Pacer {
    pub fn new(server: Arc<Server>, connection: ConnectionId) -> Self {
        Self {
            server,
            connection,
            own_meter: Meter::default(),
            waiting_since: None,
            rhythm: Rhythm::default(),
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
            self.rhythm.waited += now - since;
        }
        self.inputs_seen = self.inputs_seen.saturating_add(1);
        let (wait, must_ask_again) = match self.charge_shared_rate(input) {
            Clearance::After(wait) => (wait.max(own_wait), false),
            Clearance::NotBefore(wait) => (wait, true),
        };
        (!wait.is_zero()).then(|| Permit { at: now + wait, must_ask_again })
    }

    fn charge_shared_rate(&mut self, input: &Input) -> Clearance {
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
        let bytes = u32::try_from(bytes).unwrap_or(u32::MAX);
        let pace = self.rhythm.count_line(bytes);
        self.server
            .world
            .with(|world, now| world.charge_for_line(self.connection, bytes, pace, now))
    }

    fn is_free(&self, line: &str) -> bool {
        let is_automatic = || table::find(line).is_some_and(|(it, _)| it.kind.is_automatic());
        // Only the bare word, since anything after it would make a long line free.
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

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of `moves` count as a person's, if each comes after so many milliseconds.
    fn typed(rhythm: &mut Rhythm, moves: usize, wait_ms: u64) -> usize {
        let verdicts = (0..moves).map(|_| {
            rhythm.waited += Duration::from_millis(wait_ms);
            rhythm.count_line(300) != Pace::Scripted
        });
        verdicts.map(usize::from).sum()
    }

    #[test]
    fn a_script_is_not_taken_for_a_person_for_long_even_if_it_sleeps() {
        for (wait_ms, expected) in [(0, 0), (50, 0), (100, 200), (500, 200)] {
            assert_eq!(typed(&mut Rhythm::default(), 5000, wait_ms), expected, "{wait_ms} ms");
        }
    }

    #[test]
    fn only_a_short_line_that_was_waited_for_is_typed() {
        let mut rhythm = Rhythm::default();
        let paces = [(2000, 300), (0, 300), (500, 2300), (500, 750)].map(|(wait_ms, bytes)| {
            rhythm.waited = Duration::from_millis(wait_ms);
            rhythm.count_line(bytes)
        });
        assert_eq!(paces, [Pace::Typed, Pace::Pasted, Pace::Pasted, Pace::Typed]);
    }

    #[test]
    fn a_person_may_hurry_and_paste_as_long_as_they_pause_now_and_then() {
        let mut rhythm = Rhythm::default();
        for _ in 0..10 {
            assert_eq!(typed(&mut rhythm, 1, 2000), 1);
            assert_eq!(typed(&mut rhythm, 15, 0), 15);
            assert_eq!(typed(&mut rhythm, 150, 200), 150);
        }
    }
}
