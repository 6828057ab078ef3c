//! Which connection may add lines to which session.
//!
//! A session can be resumed from anywhere, so two tasks may each have a copy. A *lease* names the
//! one whose lines count. It is taken without asking the last holder, who may be long dead.

use std::collections::HashMap;

use crate::exercise::Attempt;
use crate::game::Outcome;
use crate::model::{ConnectionId, RaceId, Refusal, SessionId};

/// What a session is played for, besides fun.
#[derive(Clone, Debug, Default)]
pub struct Stakes {
    pub attempt: Option<Attempt>,
    pub race: Option<RaceId>,
}

/// Why the session in a task's hands can take no more lines.
#[derive(Clone, Debug, PartialEq)]
pub enum Interruption {
    /// Another connection has resumed it.
    Taken,
    /// Its exercise has closed.
    Closed(Refusal),
    /// It is free play of a game at which its player has an attempt under way.
    Barred(Refusal),
    /// Its race is over for its player, and it is to end so.
    RaceOver(Outcome),
}

pub struct Lease {
    pub holder: ConnectionId,
    pub stakes: Stakes,
    /// Set when its race ends, or its player leaves the race from another connection.
    pub must_stop: Option<Outcome>,
    /// How many seconds its exercise had left when the time was last looked at.
    pub seconds_left: Option<u64>,
    lines: u32,
}

#[derive(Default)]
pub struct Leases {
    by_session: HashMap<SessionId, Lease>,
    total_lines: u64,
}

impl Leases {
    /// Returns who held it before.
    pub fn take(
        &mut self,
        session: SessionId,
        holder: ConnectionId,
        stakes: Stakes,
    ) -> Option<ConnectionId> {
        let previous = self.remove(session);
        let lease = Lease { holder, stakes, must_stop: None, seconds_left: None, lines: 0 };
        self.by_session.insert(session, lease);
        previous.map(|lease| lease.holder)
    }

    /// Returns `None`, and changes nothing, if `holder` has lost it already.
    pub fn release(&mut self, session: SessionId, holder: ConnectionId) -> Option<Lease> {
        self.held_by(session, holder)?;
        self.remove(session)
    }

    fn remove(&mut self, session: SessionId) -> Option<Lease> {
        let lease = self.by_session.remove(&session)?;
        self.total_lines -= u64::from(lease.lines);
        Some(lease)
    }

    pub fn holder(&self, session: SessionId) -> Option<ConnectionId> {
        self.by_session.get(&session).map(|lease| lease.holder)
    }

    pub fn held_by(&self, session: SessionId, holder: ConnectionId) -> Option<&Lease> {
        self.by_session.get(&session).filter(|lease| lease.holder == holder)
    }

    pub fn get_mut(&mut self, session: SessionId) -> Option<&mut Lease> {
        self.by_session.get_mut(&session)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Lease> {
        self.by_session.values_mut()
    }

    pub fn set_lines(&mut self, session: SessionId, lines: u32) {
        if let Some(lease) = self.by_session.get_mut(&session) {
            self.total_lines = self.total_lines - u64::from(lease.lines) + u64::from(lines);
            lease.lines = lines;
        }
    }

    /// Of all the sessions in hand. Their undo histories grow with it.
    pub fn total_lines(&self) -> u64 {
        self.total_lines
    }
}
