//! Chat. It is neither stored nor logged, and the decoder has taken out its control characters.

use super::{Answer, find_present, switch};
use crate::game::words::is_separator;
use crate::model::{Code, Refusal};
use crate::server::limits::Ration;
use crate::server::mailbox::Channel;
use crate::server::message::Message;
use crate::server::player::Player;
use crate::server::seat::broadcast;

async fn take_the_floor(player: &mut Player) -> Result<(), Refusal> {
    if !player.server.classroom.allows(&player.me(), |lab| lab.allows_chat) {
        return Err(
            Code::Disabled.because("Chat is off in this lab. Students can ask staff with /hand.")
        );
    }
    if player.seat.status().is_muted {
        return Err(Code::Forbidden.because("Staff have muted you."));
    }
    player.spend(Ration::Chat).await
}

fn chat(player: &Player, verb: &str, words: &str) -> Message {
    let me = player.me();
    // Anyone can claim the name "staff", and nobody can put brackets in a name.
    let badge = if me.is_staff() { " (staff)" } else { "" };
    Message::new("chat", format!("{}{badge} {verb}: {words}", me.handle))
        .with("from", &me.handle)
        .with("message", words)
}

pub async fn say(player: &mut Player, words: &str) -> Answer {
    take_the_floor(player).await?;
    let (server, me) = (&player.server, player.seat.id);
    let audience = server
        .hub
        .seats_where(|it| it.is_listed() || server.classroom.allows(it, |lab| lab.allows_guests));
    let others = audience.iter().filter(|seat| seat.id != me);
    broadcast(others, Channel::Chatter, chat(player, "says", words).with("private", false));
    Ok(Message::new("said", format!("You say: {words}")).into())
}

pub async fn tell(player: &mut Player, arguments: &str) -> Answer {
    let parts = arguments
        .split_once(is_separator)
        .map(|(name, words)| (name, words.trim_start_matches(is_separator)));
    let Some((name, words)) = parts.filter(|(_, words)| !words.is_empty()) else {
        return Err(Code::BadArgument.because("The message is missing. Type: /tell NAME TEXT"));
    };
    take_the_floor(player).await?;
    let (them, seats) = find_present(player, name.trim_end_matches(':')).await?;
    // A student who asked for help must hear the answer.
    let channel = if player.me().is_staff() { Channel::Official } else { Channel::Chatter };
    if channel == Channel::Chatter && seats.iter().all(|seat| seat.mailbox.is_quiet()) {
        return Err(
            Code::Forbidden.because(format!("{} is quiet, and would not hear it.", them.handle))
        );
    }
    broadcast(&seats, channel, chat(player, "tells you", words).with("private", true));
    Ok(Message::new("said", format!("You tell {}: {words}", them.handle)).into())
}

pub async fn quiet(player: &mut Player, setting: &str) -> Answer {
    let is_quiet = switch(setting, player.seat.mailbox.is_quiet())?;
    player.seat.mailbox.set_quiet(is_quiet);
    let text = match is_quiet {
        true => "You are quiet, and hear no chat. Type /quiet again to undo that.",
        false => "You hear chat again.",
    };
    Ok(Message::new("quiet", text).with("on", is_quiet).into())
}
