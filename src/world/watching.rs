//! Following another player's games. A watch is of the player, so it outlasts their reload.

use std::sync::Arc;

use super::mailbox::Channel;
use super::{World, labs};
use crate::model::{ConnectionId, Identity, Now, Owner, Refusal, RefusalCode};
use crate::protocol::records::Lost;
use crate::protocol::{Activity, Reply, ServerEvent};

/// Returns what the watcher has left, then where the target stands. Every later move follows.
pub fn watch(
    world: &mut World,
    connection: ConnectionId,
    target: Owner,
    now: Now,
) -> Result<Vec<ServerEvent>, Refusal> {
    if world.presence.visitor(target).is_some_and(|it| it.connections == [connection]) {
        return Err(RefusalCode::BadArgument.because("You cannot watch yourself."));
    }
    let them = check_may_watch(world, world.presence.identity_at(connection), target, now)?;
    let mut events = world.return_to_lobby(connection, now);
    world.presence.connection_mut(connection).watching = Some(target);
    if let Some(visitor) = world.presence.visitor_mut(target) {
        visitor.watchers.push(connection);
    }
    let me = world.identity(connection);
    let news = ServerEvent::WatcherJoined { player: me.handle.clone(), staff: me.staff_name() };
    world.presence.tell([target], Channel::Official, news);
    events.push(ServerEvent::Watching {
        player: them.handle.clone(),
        staff: them.staff_name(),
        view: view_of(world, target),
    });
    Ok(events)
}

pub fn check_watching_allowed(world: &World, who: &Identity) -> Result<(), Refusal> {
    if !world.classroom.allows(who, |lab| lab.allows_watching) {
        return Err(RefusalCode::Disabled.because("Watching is off in this lab."));
    }
    Ok(())
}

/// Returns who the target is.
pub(super) fn check_may_watch(
    world: &World,
    me: &Identity,
    target: Owner,
    now: Now,
) -> Result<Arc<Identity>, Refusal> {
    check_watching_allowed(world, me)?;
    let Some(visitor) = world.presence.visitor(target) else {
        return Err(RefusalCode::NotFound.because("They are not on. Type /who to see who is."));
    };

    let handle = visitor.identity.shown();
    let is_in_overtime = visitor.connections.iter().any(|id| labs::is_in_overtime(world, *id, now));
    if !me.is_staff() && (visitor.is_private || is_in_overtime) {
        return Err(RefusalCode::Forbidden
            .because(format!("{handle} plays in private, and cannot be watched.")));
    }
    if !me.is_staff() && is_in_contest(world, target) {
        return Err(RefusalCode::Disabled
            .because(format!("{handle} is in a race or an exercise, which cannot be watched.")));
    }
    Ok(Arc::clone(&visitor.identity))
}

fn is_in_contest(world: &World, owner: Owner) -> bool {
    let mut activities = world.presence.connections_of(owner).flat_map(|it| &it.activity);
    activities.any(Activity::is_contest)
}

pub(super) fn view_of(world: &World, owner: Owner) -> Option<Box<Activity>> {
    world.presence.main_connection(owner)?.activity.clone().map(Box::new)
}

pub fn stop_watching(world: &mut World, connection: ConnectionId) -> Option<ServerEvent> {
    let watcher = world.presence.connection_mut(connection);
    let target = watcher.watching.take()?;
    watcher.mailbox.drop_feed();
    let visitor = world.presence.visitor_mut(target)?;
    visitor.watchers.retain(|other| *other != connection);
    let ended =
        ServerEvent::WatchEnded { player: visitor.identity.handle.clone(), by_choice: true };
    let me = world.presence.identity_at(connection);
    let news = ServerEvent::WatcherLeft { player: me.handle.clone(), staff: me.staff_name() };
    world.presence.tell([target], Channel::Chatter, news);
    Some(ended)
}

/// `None` turns the setting to its opposite. Returns the new one.
pub fn set_private(world: &mut World, connection: ConnectionId, setting: Option<bool>) -> bool {
    let visitor = world.presence.visitor_at_mut(connection);
    let is_private = setting.unwrap_or(!visitor.is_private);
    visitor.is_private = is_private;
    let owner = visitor.identity.owner;
    remove_watchers(world, owner, |watcher| is_private && !watcher.is_staff());
    is_private
}

pub(super) fn remove_watchers(
    world: &mut World,
    owner: Owner,
    must_go: impl Fn(&Identity) -> bool,
) {
    let Some(visitor) = world.presence.visitor(owner) else { return };
    let (going, staying): (Vec<_>, _) =
        visitor.watchers.iter().partition(|id| must_go(world.presence.identity_at(**id)));
    let player = visitor.identity.handle.clone();
    if let Some(visitor) = world.presence.visitor_mut(owner) {
        visitor.watchers = staying;
    }
    for id in going {
        world.presence.connection_mut(id).watching = None;
        let news = ServerEvent::WatchEnded { player: player.clone(), by_choice: false };
        world.presence.send([id], Channel::Official, news);
    }
}

/// A guest has taken a name or logged in, and their watchers follow if they may.
pub(super) fn move_watchers(world: &mut World, guest: Owner, to: Owner) {
    let Some(visitor) = world.presence.visitor_mut(guest) else { return };
    let watchers = std::mem::take(&mut visitor.watchers);
    watchers.iter().for_each(|id| world.presence.connection_mut(*id).watching = Some(to));
    let Some(visitor) = world.presence.visitor_mut(to) else { return };
    visitor.watchers.extend(watchers);
    if visitor.is_private || is_in_contest(world, to) {
        remove_watchers(world, to, |watcher| !watcher.is_staff());
    }
}

pub(super) fn restore_watch(
    world: &mut World,
    connection: ConnectionId,
    now: Now,
) -> Vec<ServerEvent> {
    if world.presence.connection(connection).activity.is_some() {
        return Vec::new();
    }
    let lost = vec![ServerEvent::NotRestored { what: Lost::Watch }];
    match world.presence.visitor_at_mut(connection).lost_watch.take() {
        Some((target, until)) if now.instant < until => {
            watch(world, connection, target, now).unwrap_or(lost)
        }
        Some(_) => lost,
        None => Vec::new(),
    }
}

/// Passes on what a connection's game has just said. `view` is `None` once it has left it.
pub fn show_watchers(
    world: &mut World,
    connection: ConnectionId,
    input: Option<&str>,
    reply: &Reply,
    view: Option<&Activity>,
) {
    let visitor = world.presence.visitor_at(connection);
    if visitor.watchers.is_empty() {
        return;
    }
    let event = ServerEvent::Watched {
        player: visitor.identity.handle.clone(),
        input: input.map(str::to_owned),
        reply: reply.clone(),
        view: view.cloned().map(Box::new),
    };
    world.presence.send(visitor.watchers.clone(), Channel::Feed, event);
}
