//! The messages that wait for one connection. Sending never waits for the reader: past a bound,
//! messages are dropped, and the reader is told so.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::protocol::ServerEvent;

/// A few hundred moves or chat lines.
const CAPACITY_BYTES: usize = 128 * 1024;
/// A reader takes about this much at a time, because it makes its own copy to send.
const DELIVERY_BYTES: usize = 16 * 1024;
/// Stands for a message's fields and bookkeeping.
const OVERHEAD_BYTES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Channel {
    /// What players say, and other news that `/quiet` turns off.
    Chatter,
    /// The moves of a watched player.
    Feed,
    /// Announcements and results. A flood of the others cannot crowd these out.
    Official,
}

#[derive(Default)]
pub struct Mailbox {
    /// Oldest first, each with its size. Everyone who gets an event shares one copy of it.
    events: VecDeque<(Channel, Arc<ServerEvent>, usize)>,
    bytes: usize,
    pub is_quiet: bool,
    pub missed_messages: u32,
    pub has_missed_moves: bool,
}

/// About how much memory an event takes.
pub fn size_of(event: &ServerEvent) -> usize {
    event.to_string().len() + OVERHEAD_BYTES
}

impl Mailbox {
    /// Returns whether the reader now has something to learn.
    pub fn put(&mut self, channel: Channel, event: &Arc<ServerEvent>, bytes: usize) -> bool {
        match channel {
            Channel::Chatter if self.is_quiet => return false,
            Channel::Feed if self.bytes >= CAPACITY_BYTES => self.has_missed_moves = true,
            Channel::Chatter if self.bytes >= CAPACITY_BYTES => self.miss_one(),
            Channel::Official if self.bytes >= 2 * CAPACITY_BYTES => self.miss_one(),
            Channel::Chatter | Channel::Feed | Channel::Official => {
                self.bytes += bytes;
                self.events.push_back((channel, Arc::clone(event), bytes));
            }
        }
        true
    }

    fn miss_one(&mut self) {
        self.missed_messages = self.missed_messages.saturating_add(1);
    }

    /// The oldest messages.
    pub fn take_some(&mut self) -> Vec<Arc<ServerEvent>> {
        let bytes_to_leave = self.bytes.saturating_sub(DELIVERY_BYTES);
        let mut taken = Vec::new();
        while self.bytes > bytes_to_leave
            && let Some((_, event, bytes)) = self.events.pop_front()
        {
            self.bytes -= bytes;
            taken.push(event);
        }
        taken
    }

    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    pub fn drop_feed(&mut self) {
        self.events.retain(|(channel, ..)| *channel != Channel::Feed);
        self.bytes = self.events.iter().map(|(.., bytes)| bytes).sum();
        self.has_missed_moves = false;
    }
}
