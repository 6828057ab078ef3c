//! How long a student has left in an exercise, and the warnings before it closes.

use super::mailbox::Channel;
use super::state::World;
use crate::model::{ConnectionId, Now};
use crate::protocol::ServerEvent;
use crate::store::Attempt;

/// A student in an exercise is told when this many minutes are left.
const WARNING_MINUTES: [u64; 2] = [1, 5];

impl World {
    /// The attempt that a connection is in.
    pub(super) fn attempt_at(&self, connection: ConnectionId) -> Option<&Attempt> {
        let session = self.presence.connection(connection).activity.as_ref()?.session;
        self.leases.held_by(session, connection)?.terms.attempt.as_ref()
    }

    /// Whether what a connection is doing would show that its student has been given more time.
    pub(super) fn is_in_overtime(&self, connection: ConnectionId, now: Now) -> bool {
        let who = self.presence.identity_at(connection);
        self.attempt_at(connection).is_some_and(|it| self.classroom.is_overtime(it, who, now.time))
    }

    /// Until the exercise that a connection is in closes for it.
    pub(super) fn seconds_left(&self, connection: ConnectionId, now: Now) -> Option<u64> {
        let attempt = self.attempt_at(connection)?;
        let who = self.presence.identity_at(connection);
        let closes = self.classroom.check_open(attempt, who, now.time).ok()??;
        Some(now.seconds_until(closes))
    }

    /// Warns those whose exercise is about to close, and wakes those whose exercise has.
    pub(super) fn tick_deadlines(&mut self, now: Now) {
        for lease in self.leases.iter_mut() {
            let Some(attempt) = &lease.terms.attempt else { continue };
            let who = self.presence.identity_at(lease.holder);
            let Ok(closes) = self.classroom.check_open(attempt, who, now.time) else {
                self.presence.wake(lease.holder);
                continue;
            };
            let before = lease.seconds_left.unwrap_or(u64::MAX);
            lease.seconds_left = closes.map(|closes| now.seconds_until(closes));
            let Some(seconds) = lease.seconds_left else { continue };
            if WARNING_MINUTES.iter().any(|minutes| (seconds..before).contains(&(minutes * 60))) {
                let present = self.classroom.exercise_of(attempt).map(|it| &it.name);
                let exercise = present.unwrap_or(&attempt.exercise).clone();
                let warning = ServerEvent::TimeLeft { exercise, seconds };
                self.presence.tell_connection(lease.holder, Channel::Official, warning);
            }
        }
    }
}
