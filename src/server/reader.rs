//! Reads a connection's input as fast as its sender is allowed, and no faster.
//!
//! A sender that is too fast is simply not read. Its socket fills, so it must wait, and no line is
//! lost. That is called *backpressure*. The limits themselves are in `world::rates`.

use std::collections::VecDeque;
use std::sync::Arc;

use futures::FutureExt;
use tokio::time::{Instant, sleep_until};

use super::Server;
use super::connection::Link;
use crate::model::{ConnectionId, Leak, LoginCode};
use crate::protocol::table::{self, has_slash};
use crate::wire::Input;

/// Game lines that arrive together share one commit and one write, up to this many.
const LINES_AT_A_TIME: usize = 256;
/// The most text in such a batch. Others wait while it is played, perhaps behind a thousand more.
const BYTES_AT_A_TIME: usize = 4096;

// What an input is charged, in bytes. Each is a little more than it adds to the database and log.
const BYTES_PER_MOVE: usize = 300;
/// It may start a session.
const BYTES_PER_COMMAND: usize = 700;
/// For the time that it takes to look up a run of letters that might be a login code.
const BYTES_PER_SUSPECT_CODE: usize = 16;
/// Until students have logged in, they are guests, and share the limits of their address. So the
/// first few lines are free, if they only log in and resume.
const FREE_OPENING_LINES: usize = 6;

pub struct Reader {
    server: Arc<Server>,
    connection: ConnectionId,
    /// Oldest first.
    ready: VecDeque<Input>,
    /// The input after those, which has been read and must wait until then.
    held: Option<(Input, Instant)>,
    lines_read: usize,
}

impl Reader {
    pub fn new(server: Arc<Server>, connection: ConnectionId) -> Self {
        Self { server, connection, ready: VecDeque::new(), held: None, lines_read: 0 }
    }

    /// Waits for the next input.
    ///
    /// `select!` may drop this future at any `await`, and its local variables go with it. So all
    /// that it has read is kept in `self` until the moment it returns. That makes it *cancel-safe*.
    pub async fn next(&mut self, link: &mut impl Link) -> Input {
        if !self.ready.is_empty() {
            // Nothing else would make this task give way while it works through a script.
            tokio::task::yield_now().await;
        }
        loop {
            if let Some(input) = self.ready.pop_front() {
                return input;
            }
            if let Some((_, until)) = self.held {
                sleep_until(until).await;
                self.ready.extend(self.held.take().map(|(input, _)| input));
            } else {
                let input = link.receive().await;
                self.admit(input);
            }
            self.read_what_has_arrived(link);
        }
    }

    /// The next input, if it has been read already, is a line and `is_wanted`.
    pub fn next_line_if(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        let is_next = |input: &mut Input| matches!(input, Input::Line(line) if is_wanted(line));
        match self.ready.pop_front_if(is_next)? {
            Input::Line(line) => Some(line),
            _ => None,
        }
    }

    fn read_what_has_arrived(&mut self, link: &mut impl Link) {
        let mut bytes = 0;
        // Reading stops at a command: after `/login`, lines count against another payer.
        while let Some(Input::Line(last)) = self.ready.back()
            && !has_slash(last)
            && !is_bare_code(last)
            && self.held.is_none()
        {
            bytes += last.len();
            if self.ready.len() >= LINES_AT_A_TIME || bytes >= BYTES_AT_A_TIME {
                break;
            }
            let Some(input) = link.receive().now_or_never() else { break };
            self.admit(input);
        }
    }

    fn admit(&mut self, input: Input) {
        self.lines_read += usize::from(matches!(input, Input::Line(_)));
        let bytes = u32::try_from(self.cost(&input)).unwrap_or(u32::MAX);
        let wait =
            self.server.world.with(|world, now| world.charge_for_line(self.connection, bytes, now));
        if wait.is_zero() {
            self.ready.push_back(input);
        } else {
            tracing::debug!(?wait, "held back");
            self.held = Some((input, Instant::now() + wait));
        }
    }

    fn cost(&self, input: &Input) -> usize {
        let line = match input {
            Input::Line(line) if !self.is_free(line) => line,
            Input::Noise | Input::Unreadable(_) => return BYTES_PER_COMMAND,
            _ => return 0,
        };
        let is_in_game = self.server.world.with(|world, _| world.is_in_game(self.connection));
        let base = if is_in_game && !has_slash(line) { BYTES_PER_MOVE } else { BYTES_PER_COMMAND };
        let suspects = match LoginCode::leak_in(line) {
            Some(Leak::Possible(codes)) => codes.len(),
            Some(Leak::Plain) | None => 0,
        };
        let stored_and_logged = line.len() + line.escape_debug().count().max(line.len());
        base + stored_and_logged + suspects * BYTES_PER_SUSPECT_CODE
    }

    fn is_free(&self, line: &str) -> bool {
        let is_automatic = || {
            is_bare_code(line)
                || (has_slash(line)
                    && table::find(line).is_some_and(|(it, _)| it.kind.is_automatic()))
        };
        // Only the bare word, since anything after it would make a long line free.
        line == "/ping" || (self.lines_read <= FREE_OPENING_LINES && is_automatic())
    }
}

/// In the lobby, that logs its owner in.
fn is_bare_code(line: &str) -> bool {
    line.len() < 20 && LoginCode::parse(line).is_some_and(|code| code.is_well_mixed())
}
