//! Reads a connection's input as fast as its sender is allowed, and no faster.
//!
//! A sender that is too fast is simply not read. Its socket fills, so it must wait, and no line is
//! lost.

use std::collections::VecDeque;
use std::sync::Arc;

use futures::FutureExt;
use tokio::time::{Instant, sleep_until};

use super::link::Link;
use super::pacing::{Pacer, Permit};
use super::shared::Server;
use crate::model::ConnectionId;
use crate::protocol::table::has_slash;
use crate::wire::Input;

/// Game lines that arrive together share one commit and one write, up to this many.
const LINES_AT_A_TIME: usize = 256;
/// The most text in such a batch. Others wait while it is played, perhaps behind a thousand more.
const BYTES_AT_A_TIME: usize = 512;

pub struct Reader {
    /// Oldest first.
    ready: VecDeque<Input>,
    /// The input after those, which has been read and must wait its turn.
    held: Option<(Input, Permit)>,
    pacer: Pacer,
}

impl Reader {
    pub fn new(server: Arc<Server>, connection: ConnectionId) -> Self {
        Self { ready: VecDeque::new(), held: None, pacer: Pacer::new(server, connection) }
    }

    /// Waits until there is input to take. All that it has read is in `self`, so cancelling it
    /// loses nothing.
    pub async fn wait(&mut self, link: &mut impl Link) {
        if !self.ready.is_empty() {
            // Nothing else would make this task give way while it works through a script.
            return tokio::task::yield_now().await;
        }
        while self.ready.is_empty() {
            if let Some((_, permit)) = &self.held {
                sleep_until(permit.at).await;
                self.release();
            } else {
                self.pacer.start_waiting();
                let input = link.receive().await;
                self.admit(input);
            }
        }
        self.read_what_has_arrived(link);
    }

    fn read_what_has_arrived(&mut self, link: &mut impl Link) {
        let mut bytes = 0;
        // Reading stops at a command: after `/login`, lines count against another rate limit.
        while let Some(Input::Line(last)) = self.ready.back()
            && !has_slash(last)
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
        match self.pacer.ask(&input) {
            Some(permit) => self.held = Some((input, permit)),
            None => self.make_ready(input),
        }
    }

    fn release(&mut self) {
        match self.held.take_if(|(_, permit)| permit.at <= Instant::now()) {
            Some((input, permit)) if permit.must_ask_again => self.admit(input),
            Some((input, _)) => self.make_ready(input),
            None => {}
        }
    }

    fn make_ready(&mut self, input: Input) {
        // After Ctrl-C, telnet throws away all output until it is answered, so that comes first.
        if let Input::Interrupt(answer) = input {
            self.ready.push_front(Input::Negotiation(answer));
        }
        self.ready.push_back(input);
    }

    pub fn take(&mut self) -> Option<Input> {
        self.ready.pop_front()
    }

    /// The next input, if it is a line and `is_wanted`.
    pub fn take_line_if(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        let is_next = |input: &mut Input| matches!(input, Input::Line(line) if is_wanted(line));
        match self.ready.pop_front_if(is_next)? {
            Input::Line(line) => Some(line),
            _ => None,
        }
    }
}
