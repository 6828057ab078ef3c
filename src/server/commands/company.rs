//! Seeing, watching and talking to other players, and what staff can do about them.

use crate::model::{Refusal, RefusalCode};
use crate::protocol::{Reply, ServerEvent};
use crate::server::player::{Mode, Player};
use crate::server::queries::people::{find, find_leading, not_on};
use crate::world::{arrivals, chat, watching};

pub fn who(player: &Player) -> Reply {
    let (players, total) =
        player.world(|world, me, now| chat::who(world, &world.identity(me), now));
    ServerEvent::Who { players, total }.into()
}

pub async fn watch(player: &mut Player, name: &str) -> Result<Reply, Refusal> {
    player.world(|world, me, _| watching::check_watching_allowed(world, &world.identity(me)))?;
    let them = find(&player.server, &player.me(), name).await?;
    let events = player.world(|world, me, now| watching::watch(world, me, them.owner, now))?;
    player.mode = Mode::Watching;
    Ok(Reply::from(events).about(&them.handle))
}

pub fn private(player: &Player, setting: Option<bool>) -> Reply {
    ServerEvent::Private {
        on: player.world(|world, me, _| watching::set_private(world, me, setting)),
    }
    .into()
}

pub fn quiet(player: &Player, setting: Option<bool>) -> Reply {
    ServerEvent::Quiet { on: player.world(|world, me, _| chat::set_quiet(world, me, setting)) }
        .into()
}

pub fn say(player: &Player, message: String) -> Result<Reply, Refusal> {
    player.world(|world, me, _| chat::say(world, me, &message))?;
    Ok(ServerEvent::Said { to: None, message }.into())
}

pub async fn tell(player: &Player, name_and_words: &str) -> Result<Reply, Refusal> {
    player.world(|world, me, _| chat::check_may_chat(world, &world.identity(me)))?;
    let (them, message) = find_leading(&player.server, &player.me(), name_and_words).await?;
    if message.is_empty() {
        return Err(
            RefusalCode::BadArgument.because("The message is missing. Type: /tell NAME TEXT")
        );
    }
    player.world(|world, me, _| chat::tell(world, me, &them, &message))?;
    let to = if player.me().is_staff() { them.in_full() } else { them.shown() };
    Ok(ServerEvent::Said { to: Some(to), message }.into())
}

pub fn announce(player: &Player, message: String) -> Reply {
    Reply::from(player.world(|world, me, _| chat::announce(world, me, message.clone())))
        .about(message)
}

pub async fn mute(player: &Player, name: &str, is_on: bool) -> Result<Reply, Refusal> {
    let them = find(&player.server, &player.me(), name).await?;
    let _one_at_a_time = player.server.classroom_change.lock().await;
    if let Some(id) = them.owner.player() {
        player.server.store.write(move |db| db.set_muted(id, is_on)).await?;
    }
    player.world(|world, _, _| chat::set_muted(world, them.owner, is_on));
    let verb = if is_on { "muted" } else { "unmuted" };
    Ok(Reply::info(format!("You have {verb} {}.", them.in_full())).about(&them.handle))
}

pub async fn kick(player: &Player, name: &str) -> Result<Reply, Refusal> {
    let them = find(&player.server, &player.me(), name).await?;
    if !player.world(|world, _, now| arrivals::kick(world, them.owner, now)) {
        return Err(not_on(name));
    }
    Ok(Reply::info(format!("You have kicked {}. They can connect again.", them.in_full()))
        .about(&them.handle))
}
