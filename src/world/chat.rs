//! Who is on, and talk between them. Chat is neither stored nor logged.

use std::cmp::Reverse;

use super::mailbox::Channel;
use super::{World, labs, watching};
use crate::model::{ConnectionId, Identity, Now, Owner, Refusal, RefusalCode};
use crate::protocol::records::WhoRow;
use crate::protocol::table::Permission;
use crate::protocol::{Activity, ServerEvent};

const WHO_SHOWN: usize = 40;

/// Staff come first, then whoever was active last. Also returns how many there are in all.
pub fn who(world: &World, asker: &Identity, now: Now) -> (Vec<WhoRow>, usize) {
    let with_identity =
        world.presence.connections().map(|it| (it, world.presence.identity_at(it.id)));
    let mut all: Vec<_> = with_identity.collect();
    all.sort_by_key(|(connection, who)| {
        Reverse((who.is_staff(), connection.last_input, connection.id))
    });
    let rows = all.iter().take(WHO_SHOWN).map(|(connection, who)| {
        let is_secret = !asker.is_staff()
            && asker.owner != who.owner
            && labs::is_in_overtime(world, connection.id, now);
        let activity = if is_secret { None } else { connection.activity.as_ref() };
        WhoRow {
            player: who.handle.clone(),
            role: who.role,
            name: (who.is_staff() || (asker.is_staff() && who.is_listed()))
                .then(|| who.name.clone()),
            game: activity.map(|it| it.game),
            r#move: activity.map(|it| it.prompt.view.move_number()),
            idle_seconds: now.seconds_since(connection.last_input),
            may_watch: asker.owner != who.owner
                && watching::check_may_watch(world, asker, who.owner, now).is_ok(),
            doing: activity.map_or("lobby".to_owned(), Activity::describe),
        }
    });
    (rows.collect(), all.len())
}

pub fn check_may_chat(world: &World, who: &Identity) -> Result<(), Refusal> {
    if !world.classroom.allows(who, |lab| lab.allows_chat) {
        return Err(RefusalCode::Disabled
            .because("Chat is off in this lab. Students can ask staff with /hand."));
    }
    if world.presence.visitor(who.owner).is_some_and(|visitor| visitor.is_muted) {
        return Err(RefusalCode::Forbidden.because("Staff have muted you."));
    }
    Ok(())
}

fn chat(world: &World, speaker: ConnectionId, message: &str, private: bool) -> ServerEvent {
    let me = world.presence.identity_at(speaker);
    let staff = me.staff_name();
    ServerEvent::Chat { from: me.handle.clone(), message: message.to_owned(), private, staff }
}

pub fn say(world: &mut World, speaker: ConnectionId, message: &str) -> Result<(), Refusal> {
    check_may_chat(world, world.presence.identity_at(speaker))?;
    let chat = chat(world, speaker, message, false);
    let may_hear =
        |who: &Identity| world.classroom.check_permission(who, Permission::Players).is_ok();
    world.presence.broadcast(speaker, may_hear, Channel::Chatter, chat);
    Ok(())
}

pub fn tell(
    world: &mut World,
    speaker: ConnectionId,
    to: &Identity,
    message: &str,
) -> Result<(), Refusal> {
    check_may_chat(world, world.presence.identity_at(speaker))?;
    let handle = to.shown();
    // A student who asked for help must hear the answer.
    let is_staff = world.presence.identity_at(speaker).is_staff();
    let channel = if is_staff { Channel::Official } else { Channel::Chatter };
    if world.presence.connections_of(to.owner).next().is_none() {
        return Err(RefusalCode::NotFound.because(format!("{handle} is not on just now.")));
    }
    if !is_staff && world.presence.connections_of(to.owner).all(|it| it.mailbox.is_quiet) {
        return Err(
            RefusalCode::Forbidden.because(format!("{handle} is quiet, and would not hear it."))
        );
    }
    let chat = chat(world, speaker, message, true);
    world.presence.tell([to.owner], channel, chat);
    Ok(())
}

/// Returns the announcement, for the speaker's own reply.
pub fn announce(world: &mut World, speaker: ConnectionId, message: String) -> ServerEvent {
    let me = world.identity(speaker);
    let announcement =
        ServerEvent::Announcement { from: me.handle.clone(), message, staff: me.name.clone() };
    world.presence.broadcast(speaker, |_| true, Channel::Official, announcement.clone());
    announcement
}

/// `None` turns the setting to its opposite. Returns the new one.
pub fn set_quiet(world: &mut World, connection: ConnectionId, setting: Option<bool>) -> bool {
    let mailbox = &mut world.presence.connection_mut(connection).mailbox;
    mailbox.is_quiet = setting.unwrap_or(!mailbox.is_quiet);
    mailbox.is_quiet
}

pub fn set_muted(world: &mut World, owner: Owner, is_on: bool) {
    if let Some(visitor) = world.presence.visitor_mut(owner) {
        visitor.is_muted = is_on;
    }
    world.inform(owner, ServerEvent::Muted { on: is_on });
}
