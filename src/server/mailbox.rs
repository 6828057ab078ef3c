//! What waits for one connection. Sending never blocks: past a bound, messages are dropped and the
//! reader is told so.

use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;

use futures::task::AtomicWaker;
use parking_lot::Mutex;

use super::message::Message;

/// A few hundred moves or chat lines.
const CAPACITY_BYTES: usize = 128 * 1024;
/// Stands for a message's fields and bookkeeping.
const OVERHEAD_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Channel {
    /// What players say, and other news that `/quiet` turns off.
    Chatter,
    /// The moves of a watched player.
    Feed,
    /// Announcements and results. A flood of the others cannot crowd these out.
    Official,
}

/// Why the server ends a connection.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Dismissal {
    Shutdown,
    Idle,
    Evicted,
    Kicked,
    Revoked,
}

#[derive(Default)]
pub struct Mailbox {
    contents: Mutex<Contents>,
    has_rung: AtomicBool,
    /// Lighter than `Notify`, which a player's task would lock and unlock for every move.
    waker: AtomicWaker,
}

#[derive(Default)]
struct Contents {
    mail: Mail,
    bytes: usize,
    is_quiet: bool,
}

#[derive(Default)]
pub struct Mail {
    pub messages: Vec<(Channel, Arc<Message>)>,
    pub missed_messages: u32,
    pub missed_moves: bool,
    pub dismissal: Option<Dismissal>,
}

impl Mailbox {
    pub fn send(&self, channel: Channel, message: &Arc<Message>) {
        let Contents { mail, bytes, is_quiet } = &mut *self.contents.lock();
        let capacity =
            if channel == Channel::Official { 2 * CAPACITY_BYTES } else { CAPACITY_BYTES };
        match channel {
            Channel::Chatter if *is_quiet => return,
            Channel::Feed if *bytes >= capacity => mail.missed_moves = true,
            _ if *bytes >= capacity => {
                mail.missed_messages = mail.missed_messages.saturating_add(1)
            }
            _ => {
                *bytes += message.text.len() + OVERHEAD_BYTES;
                mail.messages.push((channel, Arc::clone(message)));
            }
        }
        self.ring();
    }

    /// Wakes the player's task to look at what has changed around it.
    pub fn ring(&self) {
        self.has_rung.store(true, Ordering::Release);
        self.waker.wake();
    }

    pub fn rung(&self) -> impl Future<Output = ()> {
        poll_fn(|context| {
            self.waker.register(context.waker());
            if self.has_rung.swap(false, Ordering::Acquire) {
                Poll::Ready(())
            } else {
                Poll::Pending
            }
        })
    }

    pub fn dismiss(&self, why: Dismissal) {
        self.contents.lock().mail.dismissal.get_or_insert(why);
        self.ring();
    }

    pub fn is_dismissed(&self) -> bool {
        self.contents.lock().mail.dismissal.is_some()
    }

    pub fn take(&self) -> Mail {
        let mut contents = self.contents.lock();
        contents.bytes = 0;
        let dismissal = contents.mail.dismissal;
        std::mem::replace(&mut contents.mail, Mail { dismissal, ..Mail::default() })
    }

    pub fn drop_feed(&self) {
        let mail = &mut self.contents.lock().mail;
        mail.messages.retain(|(channel, _)| *channel != Channel::Feed);
        mail.missed_moves = false;
    }

    pub fn is_quiet(&self) -> bool {
        self.contents.lock().is_quiet
    }

    pub fn set_quiet(&self, is_quiet: bool) {
        self.contents.lock().is_quiet = is_quiet;
    }
}

impl Dismissal {
    pub fn message(self) -> Message {
        Message::goodbye(
            self.into(),
            match self {
                Self::Shutdown => "The server is shutting down. Every move is saved. Goodbye.",
                Self::Idle => "Closing this connection, as it has been idle too long. Goodbye.",
                Self::Evicted => {
                    "The connection limit is reached. This one was idle longest, so it makes \
                     room for a newcomer. Goodbye."
                }
                Self::Kicked => "Staff have closed this connection. Goodbye.",
                Self::Revoked => "Your code no longer works. Ask staff for a new one. Goodbye.",
            },
        )
    }
}
