//! The messages that wait for one connection. Sending never waits for the reader: past a bound,
//! messages are dropped, and the reader is told so.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::protocol::{News, ServerEvent};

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

/// A message. Everyone who gets it shares one copy.
#[derive(Clone)]
pub struct Letter {
    channel: Channel,
    news: Arc<News>,
    bytes: usize,
}

#[derive(Default)]
pub struct Mailbox {
    letters: VecDeque<Letter>,
    bytes: usize,
    pub is_quiet: bool,
    pub missed_messages: u32,
    pub has_missed_moves: bool,
}

impl Letter {
    pub fn new(channel: Channel, event: ServerEvent) -> Self {
        let news = Arc::new(News::new(event));
        Self { channel, bytes: news.text().len() + OVERHEAD_BYTES, news }
    }
}

impl Mailbox {
    /// Returns whether the reader now has something to learn.
    pub fn put(&mut self, letter: &Letter) -> bool {
        match letter.channel {
            Channel::Chatter if self.is_quiet => return false,
            Channel::Feed if self.bytes >= CAPACITY_BYTES => self.has_missed_moves = true,
            Channel::Chatter if self.bytes >= CAPACITY_BYTES => self.miss_one(),
            Channel::Official if self.bytes >= 2 * CAPACITY_BYTES => self.miss_one(),
            Channel::Chatter | Channel::Feed | Channel::Official => {
                self.bytes += letter.bytes;
                self.letters.push_back(letter.clone());
            }
        }
        true
    }

    fn miss_one(&mut self) {
        self.missed_messages = self.missed_messages.saturating_add(1);
    }

    /// The oldest messages.
    pub fn take_some(&mut self) -> Vec<Arc<News>> {
        let bytes_to_leave = self.bytes.saturating_sub(DELIVERY_BYTES);
        let mut taken = Vec::new();
        while self.bytes > bytes_to_leave
            && let Some(letter) = self.letters.pop_front()
        {
            self.bytes -= letter.bytes;
            taken.push(letter.news);
        }
        taken
    }

    pub fn is_empty(&self) -> bool {
        self.letters.is_empty()
    }

    pub fn drop_feed(&mut self) {
        self.letters.retain(|letter| letter.channel != Channel::Feed);
        self.bytes = self.letters.iter().map(|letter| letter.bytes).sum();
        self.has_missed_moves = false;
    }
}
