//! Seeing who is on, and watching them play.

use std::sync::Arc;

use serde::Serialize;

use super::{Answer, find_present, switch};
use crate::game::Game;
use crate::model::{Code, Role};
use crate::server::clock::seconds_between;
use crate::server::limits::Ration;
use crate::server::mailbox::Channel;
use crate::server::message::{Message, Reply};
use crate::server::player::Player;
use crate::server::seat::{Activity, Seat, Watcher};
use crate::text::{brief_duration, table};

const WHO_SHOWN: usize = 40;

#[derive(Serialize)]
struct Present {
    player: String,
    role: Role,
    /// For staff only.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    game: Option<Game>,
    r#move: Option<u32>,
    idle_seconds: u64,
    #[serde(skip)]
    doing: String,
}

pub async fn who(player: &mut Player, _: &str) -> Answer {
    let (is_staff, now) = (player.me().is_staff(), player.server.clock.now());
    let mut seats = player.server.hub.seats();
    let total = seats.len();
    // Staff come first, then whoever was active last.
    seats.sort_by_cached_key(|seat| {
        let status = seat.status();
        std::cmp::Reverse((status.identity.is_staff(), status.last_input))
    });
    let describe = |seat: &Arc<Seat>| {
        let status = seat.status();
        let activity = status.activity.as_ref();
        Present {
            player: status.identity.handle.clone(),
            role: status.identity.role,
            name: is_staff.then(|| status.identity.name.clone()),
            game: activity.map(|it| it.game),
            r#move: activity.map(|it| it.prompt.view.move_number()),
            idle_seconds: seconds_between(status.last_input, now),
            doing: activity.map_or("lobby".to_owned(), Activity::describe),
        }
    };
    let shown: Vec<_> = seats.iter().take(WHO_SHOWN).map(describe).collect();
    let rows = shown.iter().map(|it| {
        vec![
            it.player.clone() + if it.role == Role::Staff { " (staff)" } else { "" },
            it.doing.clone(),
            it.r#move.map(|number| number.to_string()).unwrap_or_default(),
            brief_duration(it.idle_seconds),
            it.name.clone().unwrap_or_default(),
        ]
    });
    let mut text =
        table(&["Player", "Game", "Move", "Idle", if is_staff { "Name" } else { "" }], rows);
    if total > shown.len() {
        text += &format!("... and {} more, {total} in all.", total - shown.len());
    }
    Ok(Message::new("who", text).with("players", shown).with("total", total).into())
}

pub async fn watch(player: &mut Player, name: &str) -> Answer {
    let me = player.me();
    if !player.server.classroom.allows(&me, |lab| lab.allows_watching) {
        return Err(Code::Disabled.because("Watching is off in this lab."));
    }
    player.spend(Ration::Nudge).await?;
    let (them, seats) = find_present(player, name).await?;
    let others = seats.iter().filter(|seat| seat.id != player.seat.id);
    let target = others.max_by_key(|seat| seat.status().liveliness());
    let target = target.ok_or_else(|| Code::BadArgument.because("You cannot watch yourself."))?;
    let handle = &them.handle;
    if !me.is_staff() {
        if seats.iter().any(|seat| seat.status().is_private) {
            return Err(Code::Forbidden
                .because(format!("{handle} plays in private, and cannot be watched.")));
        }
        if target.status().activity.as_ref().is_some_and(Activity::is_contest) {
            return Err(Code::Disabled.because(format!(
                "{handle} is in a race or an exercise, which cannot be watched."
            )));
        }
    } else {
        super::staff::log(&me, "watch", handle);
    }

    // Nothing is awaited from here on, so no move falls between the snapshot and the feed.
    let left = player.clear_desk();
    target
        .status()
        .watchers
        .push(Watcher { seat: Arc::clone(&player.seat), is_staff: me.is_staff() });
    player.watching = Some(Arc::clone(target));
    let remedy = if me.is_staff() { "" } else { " Type /private to forbid it." };
    let news = Message::new("watcher_joined", format!("{} is watching you.{remedy}", me.handle));
    target.tell(Channel::Official, news.with("player", &me.handle));
    Ok(left.then(
        target.snapshot("watching", &format!("You are watching {handle}. Type /lobby to stop.")),
    ))
}

pub async fn private(player: &mut Player, setting: &str) -> Answer {
    let is_private = switch(setting, player.seat.status().is_private)?;
    for seat in player.server.hub.seats_of(player.me().owner) {
        seat.status().is_private = is_private;
        seat.shed_watchers(|watcher| is_private && !watcher.is_staff);
    }
    let text = match is_private {
        true => "You are private: only staff can watch you. Type /private again to undo that.",
        false => "Others can watch you again.",
    };
    Ok(Reply::from(Message::new("private", text).with("on", is_private)))
}
