//! Coming, going, logging in, and coming back after a lost connection.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use super::mailbox::Channel;
use super::presence::{Connection, GRACE};
use super::{World, racing, watching};
use crate::model::{CodeHash, ConnectionId, Identity, Now, Owner, Role};
use crate::protocol::ServerEvent;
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

/// Lets a newcomer in as a guest, making room if need be. An error names the limit that is reached.
pub fn admit(world: &mut World, address: IpAddr, now: Now) -> Result<ConnectionId, String> {
    if let Some(limit) = world.limits.per_address
        && world.presence.count_from(address) >= limit
        && !evict(world, |connection| connection.address == address)
    {
        return Err(format!("Too many connections from your address: the limit is {limit}."));
    }
    if let Some(limit) = world.limits.connections
        && world.presence.count() >= limit
        && !evict(world, |_| true)
    {
        return Err(format!("The server is full: its limit is {limit} connections."));
    }
    world.last_connection.0 += 1;
    let guest = new_guest(world);
    world.presence.add(world.last_connection, address, guest, now);
    Ok(world.last_connection)
}

pub fn make_room(world: &mut World) {
    evict(world, |_| true);
}

/// Dismisses the longest-idle of these connections that is not a student's or staff's. A name
/// earns no better place, or leaked sockets would push out students who are typing their code.
fn evict(world: &mut World, is_eligible: impl Fn(&Connection) -> bool) -> bool {
    let candidates = world.presence.connections().filter(|connection| {
        is_eligible(connection) && !world.presence.identity_at(connection.id).is_listed()
    });
    let idlest = candidates.min_by_key(|it| (it.last_input, it.id)).map(|it| it.id);
    idlest.inspect(|id| world.presence.dismiss(*id, GoodbyeReason::Evicted)).is_some()
}

/// Hangs up on everyone who `is_meant`. Returns whether there was anyone.
pub fn dismiss(
    world: &mut World,
    is_meant: impl Fn(&Identity) -> bool,
    reason: GoodbyeReason,
) -> bool {
    let all = world.presence.connections().map(|connection| connection.id);
    let meant: Vec<_> = all.filter(|id| is_meant(world.presence.identity_at(*id))).collect();
    meant.iter().for_each(|id| world.presence.dismiss(*id, reason));
    !meant.is_empty()
}

/// Hangs up on a player. One who is away loses the place that was kept for them. Returns whether
/// they were either.
pub fn kick(world: &mut World, owner: Owner, now: Now) -> bool {
    let Some(visitor) = world.presence.visitor(owner) else { return false };
    if visitor.connections.is_empty() {
        forget(world, owner, now);
    } else {
        dismiss(world, |who| who.owner == owner, GoodbyeReason::Kicked);
    }
    true
}

fn new_guest(world: &mut World) -> Identity {
    world.last_guest.0 += 1;
    Identity::guest(world.last_guest)
}

/// A connection's task has ended. Its id is of no use after this.
pub fn depart(world: &mut World, connection: ConnectionId, leaving: Leaving, now: Now) {
    let owner = world.presence.connection(connection).owner;
    let leaving = step_out(world, connection, leaving, now);
    world.presence.remove(connection);
    world.rates.forget_connection(connection, now.instant);
    after_leaving(world, owner, leaving, now);
}

/// Takes a connection out of its game, its watch and its race. Returns how it counts.
fn step_out(
    world: &mut World,
    connection: ConnectionId,
    mut leaving: Leaving,
    now: Now,
) -> Leaving {
    let visitor = world.presence.visitor_at(connection);
    let is_crowded = world.presence.away.len() >= MOST_AWAY;
    if !visitor.can_return() || (is_crowded && !visitor.identity.is_listed()) {
        leaving = Leaving::ForGood;
    }
    if leaving == Leaving::ByAccident {
        if let Some(target) = world.presence.connection(connection).watching {
            world.presence.visitor_at_mut(connection).lost_watch =
                Some((target, now.instant + GRACE));
        }
        racing::keep_place_in_race(world, connection, now);
    }
    watching::stop_watching(world, connection);
    world.set_aside(connection, now);
    if let Some(session) = world.presence.connection_mut(connection).claimed.take() {
        world.give_up(connection, session, now);
    }
    racing::leave_race_at(world, connection, now);
    leaving
}

fn after_leaving(world: &mut World, owner: Owner, leaving: Leaving, now: Now) {
    let Some(visitor) = world.presence.visitor(owner) else { return };
    match leaving {
        _ if !visitor.connections.is_empty() => {}
        Leaving::ByAccident => {
            world.presence.away.insert(owner, now.instant + GRACE);
        }
        Leaving::ForGood => forget(world, owner, now),
    }
}

fn forget(world: &mut World, owner: Owner, now: Now) {
    watching::remove_watchers(world, owner, |_| true);
    racing::leave_race(world, owner, now);
    world.presence.forget(owner);
}

pub fn log_out(world: &mut World, connection: ConnectionId, now: Now) {
    let owner = world.presence.connection(connection).owner;
    step_out(world, connection, Leaving::ForGood, now);
    let guest = new_guest(world);
    world.presence.assign(connection, guest, now);
    after_leaving(world, owner, Leaving::ForGood, now);
}

/// Makes a connection `who`'s. A guest brings along their game, their race and their watchers.
/// Anyone else must have returned to the lobby, and brings nothing.
pub fn log_in(
    world: &mut World,
    connection: ConnectionId,
    who: Identity,
    is_muted: bool,
    now: Now,
) {
    let before = world.presence.visitor_at(connection);
    let was = before.identity.owner;
    let was_guest = before.identity.role == Role::Guest;
    // A guest who was muted stays so under a new name.
    let stays_muted = was_guest && before.is_muted && !who.is_listed();
    let stays_private = was_guest && before.is_private;
    let owner = who.owner;
    if !was_guest && was != owner {
        step_out(world, connection, Leaving::ForGood, now);
    }
    if was_guest && was != owner {
        // The guest's sessions change hands, so no other connection can go on as that guest.
        let others = world.presence.connections_of(was).filter(|it| it.id != connection);
        for other in others.map(|it| it.id).collect::<Vec<_>>() {
            replace(world, other, now);
        }
    }
    let visitor = world.presence.assign(connection, who, now);
    visitor.is_muted |= is_muted || stays_muted;
    visitor.is_private |= stays_private;
    if was != owner {
        if was_guest {
            racing::move_racer(world, was, connection, now);
            watching::move_watchers(world, was, owner);
        }
        after_leaving(world, was, Leaving::ForGood, now);
    }
    let theirs: Vec<_> = world.presence.connections_of(owner).collect();
    let idlest = theirs.iter().min_by_key(|it| it.last_input).map(|it| it.id);
    if theirs.len() > CONNECTIONS_PER_PLAYER
        && let Some(idlest) = idlest
    {
        world.presence.dismiss(idlest, GoodbyeReason::Evicted);
    }
}

/// Gives someone who has just logged in what a lost connection of theirs left behind, and says
/// what is gone. `replaces` is a connection of theirs that they know to be dead.
pub fn welcome_back(
    world: &mut World,
    connection: ConnectionId,
    replaces: Option<ConnectionId>,
    now: Now,
) -> Vec<ServerEvent> {
    let owner = world.presence.connection(connection).owner;
    let is_theirs = |id: &ConnectionId| world.presence.connections_of(owner).any(|it| it.id == *id);
    if let Some(dead) = replaces.filter(|id| *id != connection && is_theirs(id)) {
        replace(world, dead, now);
    }
    let losses = owner.player().and_then(|player| world.losses.remove(&player));
    let losses = losses.into_iter().flat_map(|(losses, _)| losses);
    let mut events: Vec<_> = losses.map(|what| ServerEvent::NotRestored { what }).collect();
    events.extend(watching::restore_watch(world, connection, now));
    events.extend(racing::restore_race(world, connection, replaces.is_some(), now));
    events
}

/// Hangs up on a connection, and keeps what it had for another of the same player's.
fn replace(world: &mut World, connection: ConnectionId, now: Now) {
    step_out(world, connection, Leaving::ByAccident, now);
    world.presence.dismiss(connection, GoodbyeReason::Replaced);
}

/// Takes in a new handle, or what the class list now says of someone.
pub fn update_identity(world: &mut World, identity: Identity) {
    let race = world.races.joined_by_mut(identity.owner);
    if let Some(racer) = race.and_then(|race| race.racer_mut(identity.owner)) {
        racer.placing.player.clone_from(&identity.handle);
    }
    if let Some(visitor) = world.presence.visitor_mut(identity.owner) {
        visitor.identity = Arc::new(identity);
    }
}

/// Lets a guest come back with a code, in place of any earlier one.
pub fn give_guest_key(world: &mut World, connection: ConnectionId, key: CodeHash) {
    world.presence.visitor_at_mut(connection).guest_key = Some(key);
}

pub fn guest_with_key(world: &World, key: &CodeHash) -> Option<Identity> {
    let guest = world.presence.visitors().find(|it| it.guest_key.as_ref() == Some(key))?;
    Some(Identity::clone(&guest.identity))
}

/// Looking at every connection holds up all of them, so it is done only when one could be idle.
pub(super) fn close_idle(world: &mut World, now: Now) {
    let Some(limit) = world.limits.idle_seconds else { return };
    if now.seconds_since(world.oldest_input) < limit {
        return;
    }
    let idle = world.presence.connections().filter(|it| now.seconds_since(it.last_input) >= limit);
    for id in idle.map(|it| it.id).collect::<Vec<_>>() {
        world.presence.dismiss(id, GoodbyeReason::Idle);
    }
    let inputs = world.presence.connections().map(|it| it.last_input);
    world.oldest_input = inputs.min().unwrap_or(now.instant);
}

/// Forgets those who have been away too long.
pub(super) fn forget_overdue(world: &mut World, now: Now) {
    world.losses.retain(|_, (_, until)| now.instant < *until);
    let overdue = world.presence.away.iter().filter(|(_, until)| **until <= now.instant);
    for owner in overdue.map(|(owner, _)| *owner).collect::<Vec<_>>() {
        let Some(visitor) = world.presence.visitor(owner) else { continue };
        let was_watching = visitor.lost_watch.is_some();
        if visitor.is_private {
            note_loss(world, owner, Lost::Private, now);
        }
        if was_watching {
            note_loss(world, owner, Lost::Watch, now);
        }
        forget(world, owner, now);
    }
}

/// Tells a player what they have lost: at once if they are here, or else at their next login.
pub(super) fn note_loss(world: &mut World, owner: Owner, what: Lost, now: Now) {
    if world.presence.connections_of(owner).next().is_some() {
        world.presence.tell([owner], Channel::Official, ServerEvent::NotRestored { what });
    } else if let Some(player) = owner.player()
        && world.losses.len() < MOST_AWAY
    {
        let until = now.instant + LOSSES_KEPT;
        let (losses, _) = world.losses.entry(player).or_insert((Vec::new(), until));
        if !losses.contains(&what) {
            losses.push(what);
        }
    }
}
