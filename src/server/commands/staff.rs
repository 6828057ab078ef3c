//! Staff commands about people.

use super::{Answer, find_player, find_present};
use crate::model::Identity;
use crate::server::mailbox::{Channel, Dismissal};
use crate::server::message::{Message, Reply};
use crate::server::player::Player;
use crate::server::seat::broadcast;
use crate::text::{brief_duration, counted, shortened, table};

pub fn log(staff: &Identity, action: &str, subject: &str) {
    tracing::info!(target: "wumpd::staff", staff = staff.handle, action, subject, "staff action");
}

pub async fn board(player: &mut Player, _: &str) -> Answer {
    let board = player.server.board().await?;
    let rows = board.students.iter().map(|it| {
        let hand = it.hand.as_ref().zip(it.hand_seconds);
        let need = match hand {
            Some((question, seconds)) => format!("HAND {} {question}", brief_duration(seconds)),
            None if it.stuck => "stuck".to_owned(),
            None => String::new(),
        };
        let score = it.score.map_or("-".to_owned(), |score| format!("{score}/{}", board.points));
        vec![
            shortened(&it.name, 40),
            it.player.clone(),
            it.doing.clone(),
            score,
            brief_duration(it.idle_seconds),
            need,
        ]
    });
    let text = format!(
        "{}{} present, {} absent, {}.",
        table(&["Name", "Handle", "Doing", "Score", "Idle", "Needs"], rows),
        board.students.len(),
        board.absent,
        counted(board.guests, "guest")
    );
    Ok(Message::new("class_board", text).with_fields_of(board).into())
}

pub async fn lower(player: &mut Player, name: &str) -> Answer {
    let them = find_player(player, name).await?;
    player.server.classroom.hands.lock().remove(&them.owner);
    log(&player.me(), "lower", &them.handle);
    Ok(Reply::info(format!("The hand of {} is down.", them.in_full())))
}

pub async fn announce(player: &mut Player, words: &str) -> Answer {
    let me = player.me();
    log(&me, "announce", words);
    let message = Message::new("announcement", format!("Announcement from staff: {words}"))
        .with("from", &me.handle)
        .with("message", words);
    let seats = player.server.hub.seats();
    broadcast(
        seats.iter().filter(|seat| seat.id != player.seat.id),
        Channel::Official,
        message.clone(),
    );
    Ok(message.into())
}

pub async fn mute(player: &mut Player, name: &str) -> Answer {
    set_muted(player, name, true).await
}

pub async fn unmute(player: &mut Player, name: &str) -> Answer {
    set_muted(player, name, false).await
}

async fn set_muted(player: &mut Player, name: &str, is_muted: bool) -> Answer {
    let them = find_player(player, name).await?;
    if let Some(id) = them.owner.player() {
        player.server.store.write(move |db| db.set_muted(id, is_muted)).await?;
    }
    let action = if is_muted { "mute" } else { "unmute" };
    log(&player.me(), action, &them.handle);
    for seat in player.server.hub.seats_of(them.owner) {
        seat.status().is_muted = is_muted;
        seat.tell(
            Channel::Official,
            Message::new("muted", format!("Staff have {action}d you.")).with("on", is_muted),
        );
    }
    Ok(Reply::info(format!("You have {action}d {}.", them.in_full())))
}

pub async fn kick(player: &mut Player, name: &str) -> Answer {
    let (them, seats) = find_present(player, name).await?;
    log(&player.me(), "kick", &them.handle);
    seats.iter().for_each(|seat| seat.mailbox.dismiss(Dismissal::Kicked));
    Ok(Reply::info(format!("You have kicked {}. They can connect again.", them.in_full())))
}
