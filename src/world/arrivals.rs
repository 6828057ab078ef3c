//! Coming, going, logging in, and coming back after a lost connection.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use super::mailbox::Channel;
use super::presence::{Connection, GRACE};
use super::state::World;
use crate::model::{CodeHash, ConnectionId, Identity, Now, Owner, Role};
use crate::protocol::ServerEvent;
use crate::protocol::details::ConnectionLimit;
use crate::protocol::records::{GoodbyeReason, Lost};

/// So that one code cannot fill the server.
const CONNECTIONS_PER_PLAYER: usize = 16;
/// With this many players away, only those on the class list keep their place.
const MOST_AWAY: usize = 10_000;
/// How long a player who stayed away too long can still learn what they lost.
const LOSSES_KEPT: Duration = Duration::from_hours(1);

/// How a player comes to leave a connection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leaving {
    /// They quit or logged out, or were sent away.
    ForGood,
    /// The link broke or the page was reloaded, so their place is kept for a while.
    ByAccident,
}

impl World {
    /// Lets a newcomer in as a guest, making room if need be.
    pub fn admit(&mut self, address: IpAddr, now: Now) -> Result<ConnectionId, ConnectionLimit> {
        if let Some(limit) = self.limits.per_address
            && self.presence.count_from(address) >= limit
            && !self.evict(|connection| connection.address == address)
        {
            return Err(ConnectionLimit::PerAddress(limit));
        }
        if let Some(limit) = self.limits.connections
            && self.presence.count() >= limit
            && !self.evict(|_| true)
        {
            return Err(ConnectionLimit::Total(limit));
        }
        self.last_connection.0 += 1;
        let guest = self.new_guest();
        self.presence.add(self.last_connection, address, guest, now);
        Ok(self.last_connection)
    }

    pub fn may_log_connection(&mut self, address: IpAddr, now: Now) -> bool {
        self.limits.lines_per_second.is_none()
            || self.rates.may_log_connection(address, now.instant)
    }

    pub fn make_room(&mut self) {
        self.evict(|_| true);
    }

    /// Dismisses the longest-idle of these connections that is not a student's or staff's. A name
    /// earns no better place, or leaked sockets would push out students who are typing their code.
    fn evict(&mut self, is_eligible: impl Fn(&Connection) -> bool) -> bool {
        let candidates = self.presence.connections().filter(|connection| {
            is_eligible(connection) && !self.presence.identity_at(connection.id).is_listed()
        });
        let idlest = candidates.min_by_key(|it| (it.last_input, it.id)).map(|it| it.id);
        idlest.inspect(|id| self.presence.dismiss(*id, GoodbyeReason::Evicted)).is_some()
    }

    /// Hangs up on everyone who `is_meant`. Returns whether there was anyone.
    pub fn dismiss(&mut self, is_meant: impl Fn(&Identity) -> bool, reason: GoodbyeReason) -> bool {
        let all = self.presence.connections().map(|connection| connection.id);
        let meant: Vec<_> = all.filter(|id| is_meant(self.presence.identity_at(*id))).collect();
        meant.iter().for_each(|id| self.presence.dismiss(*id, reason));
        !meant.is_empty()
    }

    /// Hangs up on a player. One who is away loses the place that was kept for them. Returns whether
    /// they were either.
    pub fn kick(&mut self, owner: Owner, now: Now) -> bool {
        let Some(visitor) = self.presence.visitor(owner) else { return false };
        if visitor.connections.is_empty() {
            self.forget(owner, now);
        } else {
            self.dismiss(|who| who.owner == owner, GoodbyeReason::Kicked);
        }
        true
    }

    fn new_guest(&mut self) -> Identity {
        self.last_guest.0 += 1;
        Identity::guest(self.last_guest)
    }

    /// A connection's task has ended. Its id is of no use after this.
    pub fn depart(&mut self, connection: ConnectionId, leaving: Leaving, now: Now) {
        let owner = self.presence.connection(connection).owner;
        let leaving = self.step_out(connection, leaving, now);
        self.presence.remove(connection);
        self.rates.forget_connection(connection);
        self.after_leaving(owner, leaving, now);
    }

    /// Takes a connection out of its game, its watch and its race. Returns how it counts.
    fn step_out(&mut self, connection: ConnectionId, mut leaving: Leaving, now: Now) -> Leaving {
        let visitor = self.presence.visitor_at(connection);
        let is_crowded = self.presence.away.len() >= MOST_AWAY;
        if !visitor.can_return() || (is_crowded && !visitor.identity.is_listed()) {
            leaving = Leaving::ForGood;
        }
        if leaving == Leaving::ByAccident {
            if let Some(target) = self.presence.connection(connection).watching {
                self.presence.visitor_at_mut(connection).lost_watch =
                    Some((target, now.instant + GRACE));
            }
            self.keep_place_in_race(connection, now);
        }
        self.stop_watching(connection);
        self.set_aside(connection, now);
        if let Some(session) = self.presence.connection_mut(connection).claimed.take() {
            self.give_up(connection, session, now);
        }
        self.leave_race_at(connection, now);
        leaving
    }

    fn after_leaving(&mut self, owner: Owner, leaving: Leaving, now: Now) {
        let Some(visitor) = self.presence.visitor(owner) else { return };
        match leaving {
            _ if !visitor.connections.is_empty() => {}
            Leaving::ByAccident => {
                self.presence.away.insert(owner, now.instant + GRACE);
            }
            Leaving::ForGood => self.forget(owner, now),
        }
    }

    fn forget(&mut self, owner: Owner, now: Now) {
        self.remove_watchers(owner, |_| true);
        self.leave_race(owner, now);
        self.presence.forget(owner);
    }

    pub fn log_out(&mut self, connection: ConnectionId, now: Now) {
        let owner = self.presence.connection(connection).owner;
        self.step_out(connection, Leaving::ForGood, now);
        let guest = self.new_guest();
        self.presence.assign(connection, guest, now);
        self.after_leaving(owner, Leaving::ForGood, now);
    }

    /// Makes a connection `who`'s. A guest brings along their game, their race and their watchers.
    /// Anyone else must have returned to the lobby, and brings nothing.
    pub fn log_in(&mut self, connection: ConnectionId, who: Identity, is_muted: bool, now: Now) {
        let before = self.presence.visitor_at(connection);
        let was = before.identity.owner;
        let was_guest = before.identity.role == Role::Guest;
        // A guest who was muted stays so under a new name.
        let stays_muted = was_guest && before.is_muted && !who.is_listed();
        let stays_private = was_guest && before.is_private;
        let owner = who.owner;
        if !was_guest && was != owner {
            self.step_out(connection, Leaving::ForGood, now);
        }
        if was_guest && was != owner {
            // The guest's sessions change hands, so no other connection can go on as that guest.
            let others = self.presence.connections_of(was).filter(|it| it.id != connection);
            for other in others.map(|it| it.id).collect::<Vec<_>>() {
                self.replace(other, now);
            }
        }
        let visitor = self.presence.assign(connection, who, now);
        visitor.is_muted |= is_muted || stays_muted;
        visitor.is_private |= stays_private;
        if was != owner {
            if was_guest {
                self.move_racer(was, connection, now);
                self.move_watchers(was, owner);
            }
            self.after_leaving(was, Leaving::ForGood, now);
        }
        let theirs: Vec<_> = self.presence.connections_of(owner).collect();
        let idlest = theirs.iter().min_by_key(|it| it.last_input).map(|it| it.id);
        if theirs.len() > CONNECTIONS_PER_PLAYER
            && let Some(idlest) = idlest
        {
            self.presence.dismiss(idlest, GoodbyeReason::Evicted);
        }
    }

    /// Gives someone who has just logged in what a lost connection of theirs left behind, and says
    /// what is gone. `replaces` is a connection of theirs that they know to be dead.
    pub fn welcome_back(
        &mut self,
        connection: ConnectionId,
        replaces: Option<ConnectionId>,
        now: Now,
    ) -> Vec<ServerEvent> {
        let owner = self.presence.connection(connection).owner;
        let is_theirs =
            |id: &ConnectionId| self.presence.connections_of(owner).any(|it| it.id == *id);
        if let Some(dead) = replaces.filter(|id| *id != connection && is_theirs(id)) {
            self.replace(dead, now);
        }
        let losses = owner.player().and_then(|player| self.losses.remove(&player));
        let losses = losses.into_iter().flat_map(|(losses, _)| losses);
        let mut events: Vec<_> = losses.map(|what| ServerEvent::NotRestored { what }).collect();
        events.extend(self.restore_watch(connection, now));
        events.extend(self.restore_race(connection, replaces.is_some(), now));
        events
    }

    /// Hangs up on a connection, and keeps what it had for another of the same player's.
    fn replace(&mut self, connection: ConnectionId, now: Now) {
        self.step_out(connection, Leaving::ByAccident, now);
        self.presence.dismiss(connection, GoodbyeReason::Replaced);
    }

    /// Takes in a new handle, or what the class list now says of someone.
    pub fn update_identity(&mut self, identity: Identity) {
        let race = self.races.joined_by_mut(identity.owner);
        if let Some(racer) = race.and_then(|race| race.racer_mut(identity.owner)) {
            racer.placing.player.clone_from(&identity.handle);
        }
        if let Some(visitor) = self.presence.visitor_mut(identity.owner) {
            visitor.identity = Arc::new(identity);
        }
    }

    /// Everyone who is here, or has only just lost their connection.
    pub fn identities(&self) -> impl Iterator<Item = &Arc<Identity>> {
        self.presence.visitors().map(|visitor| &visitor.identity)
    }

    /// Lets a guest come back with a code, in place of any earlier one.
    pub fn give_guest_key(&mut self, connection: ConnectionId, key: CodeHash) {
        self.presence.visitor_at_mut(connection).guest_key = Some(key);
    }

    pub fn guest_with_key(&self, key: &CodeHash) -> Option<Identity> {
        let guest = self.presence.visitors().find(|it| it.guest_key.as_ref() == Some(key))?;
        Some(Identity::clone(&guest.identity))
    }

    /// Looking at every connection holds up all of them, so it is done only when one could be idle.
    pub(super) fn close_idle(&mut self, now: Now) {
        let Some(limit) = self.limits.idle_seconds else { return };
        if now.seconds_since(self.oldest_input) < limit {
            return;
        }
        let idle =
            self.presence.connections().filter(|it| now.seconds_since(it.last_input) >= limit);
        for id in idle.map(|it| it.id).collect::<Vec<_>>() {
            self.presence.dismiss(id, GoodbyeReason::Idle);
        }
        let inputs = self.presence.connections().map(|it| it.last_input);
        self.oldest_input = inputs.min().unwrap_or(now.instant);
    }

    /// Forgets those who have been away too long.
    pub(super) fn forget_overdue(&mut self, now: Now) {
        self.losses.retain(|_, (_, until)| now.instant < *until);
        let overdue = self.presence.away.iter().filter(|(_, until)| **until <= now.instant);
        for owner in overdue.map(|(owner, _)| *owner).collect::<Vec<_>>() {
            let Some(visitor) = self.presence.visitor(owner) else { continue };
            let was_watching = visitor.lost_watch.is_some();
            if visitor.is_private {
                self.note_loss(owner, Lost::Private, now);
            }
            if was_watching {
                self.note_loss(owner, Lost::Watch, now);
            }
            self.forget(owner, now);
        }
    }

    /// Tells a player what they have lost: at once if they are here, or else at their next login.
    pub(super) fn note_loss(&mut self, owner: Owner, what: Lost, now: Now) {
        if self.presence.connections_of(owner).next().is_some() {
            self.presence.tell(owner, Channel::Official, ServerEvent::NotRestored { what });
        } else if let Some(player) = owner.player()
            && self.losses.len() < MOST_AWAY
        {
            let until = now.instant + LOSSES_KEPT;
            let (losses, _) = self.losses.entry(player).or_insert((Vec::new(), until));
            if !losses.contains(&what) {
                losses.push(what);
            }
        }
    }
}
