//! Acts on what has changed around a player: a lost lease, a deadline, a race, mail.

use std::sync::Arc;

use super::player::{Departure, Mode, Player};
use super::{playing, sessions};
use crate::model::{Refusal, RefusalCode};
use crate::protocol::{News, Remark, Reply, ServerEvent};
use crate::world::{Interruption, RaceStart, Terms};

/// Enough rounds to empty a full mailbox, and no more, since others may keep filling it.
const ROUNDS_TO_CATCH_UP: usize = 16;

/// If much mail is waiting, this takes some, and the task is woken again for the rest.
pub async fn handle(player: &mut Player) {
    let notices = player.world(|world, me, now| world.take_notices(me, now));
    if matches!(player.mode, Mode::Watching) && !notices.is_watching {
        player.mode = Mode::Lobby;
    }
    if let Some(interruption) = notices.interruption {
        let_go(player, interruption).await;
    }
    if let Some(start) = notices.race_start {
        let event = match enter_race(player, start).await {
            Ok(reply) => ServerEvent::RaceStarted { narration: reply.narration },
            Err(refusal) => ServerEvent::RaceLeft { race: start.race, why: Some(refusal.message) },
        };
        player.change_stamp();
        player.notify(event);
    }
    let mut mail = notices.mail;
    if let Some(reason) = notices.dismissal {
        player.leave(Departure::Goodbye(reason));
        mail.push(Arc::new(News::new(ServerEvent::Goodbye { reason, detail: None })));
    }
    player.deliver(&mail);
}

/// The same, for all the mail that is waiting now.
pub async fn handle_all(player: &mut Player) {
    for _ in 0..ROUNDS_TO_CATCH_UP {
        handle(player).await;
        if !player.is_staying() || !player.world(|world, me, _| world.has_mail(me)) {
            break;
        }
    }
}

async fn let_go(player: &mut Player, interruption: Interruption) {
    let Some(session) = player.mode.session().map(|active| active.id) else { return };
    player.lost_session = Some(match &interruption {
        Interruption::Taken => {
            RefusalCode::InUse.because(format!("Session {session} is on another connection now."))
        }
        Interruption::Closed(refusal) | Interruption::Barred(refusal) => refusal.clone(),
        Interruption::RaceOver(_) => RefusalCode::Closed.because("The race is over."),
    });
    let event = match interruption {
        Interruption::Taken => {
            sessions::set_aside(player);
            ServerEvent::SessionTaken { session }
        }
        Interruption::Closed(refusal) => {
            sessions::set_aside(player);
            ServerEvent::ExerciseClosed { session, why: refusal.message }
        }
        Interruption::Barred(refusal) => {
            sessions::set_aside(player);
            ServerEvent::FreePlayStopped { session, why: refusal.message }
        }
        Interruption::RaceOver(outcome) => {
            let narration = playing::stop(player, outcome).await.narration;
            ServerEvent::SessionStopped { session, narration }
        }
    };
    player.change_stamp();
    player.notify(event);
}

/// Starts the player's session of a race that has begun. If that fails, they are out of it.
pub async fn enter_race(
    player: &mut Player,
    RaceStart { race, minutes, setup }: RaceStart,
) -> Result<Reply, Refusal> {
    let terms = Terms { attempt: None, race: Some(race) };
    let rules = Remark::RaceRules { race, minutes }.into();
    sessions::start(player, setup, terms, rules).await.inspect_err(|_| {
        // They may be out of it already, which is as good.
        let _ = player.world(|world, me, now| world.quit_race(me, now));
    })
}
