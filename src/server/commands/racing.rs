//! Opening, joining, starting and leaving races.

use std::sync::Arc;

use super::{Answer, optional_number, staff};
use crate::game::Outcome;
use crate::model::{Code, Identity, Refusal};
use crate::server::limits::Ration;
use crate::server::mailbox::Channel;
use crate::server::message::{Message, Reply};
use crate::server::player::Player;
use crate::server::race::Race;
use crate::server::seat::broadcast;
use crate::text::{counted, quoted};

const USUAL_MINUTES: u32 = 10;
const MOST_MINUTES: u32 = 120;

fn minutes(text: &str) -> Result<u32, Refusal> {
    let expected = format!("a time limit from 1 to {MOST_MINUTES} minutes");
    match optional_number(text, &expected)?.unwrap_or(USUAL_MINUTES) {
        minutes @ 1..=MOST_MINUTES => Ok(minutes),
        _ => Err(crate::game::words::wrong(text, &expected)),
    }
}

/// The race that the player waits for or is hunting in.
fn current(player: &Player) -> Option<Arc<Race>> {
    player.race.clone().filter(|race| race.involves(&player.seat))
}

fn check_free(player: &Player) -> Result<(), Refusal> {
    current(player).map_or(Ok(()), |race| {
        Err(Code::WrongState
            .because(format!("You are in race {} already. To get out, type /leave.", race.id)))
    })
}

/// Returns how many are in it.
fn enter(player: &mut Player, race: &Arc<Race>) -> Result<usize, Refusal> {
    let count = race.join(&player.seat)?;
    player.leave_race();
    player.race = Some(Arc::clone(race));
    Ok(count)
}

fn opened(race: &Race, text: String) -> Message {
    Message::new("race_opened", text).with("race", race.id).with("minutes", race.minutes)
}

pub async fn open(player: &mut Player, limit: &str) -> Answer {
    let minutes = minutes(limit)?;
    check_free(player)?;
    player.spend(Ration::Nudge).await?;
    let race = player.server.races.open(false, minutes, player.server.clock.now());
    enter(player, &race)?;
    let text = format!(
        "Race {0} is open, with a limit of {1}. Others type /join {0}. Type /go to start it.",
        race.id,
        counted(minutes, "minute")
    );
    Ok(opened(&race, text).into())
}

pub async fn open_class(player: &mut Player, limit: &str) -> Answer {
    let (server, minutes) = (&player.server, minutes(limit)?);
    if server.races.of_class().is_some() {
        return Err(Code::WrongState.because(
            "The class has a race already. Start it with /go, or end it with /race stop.",
        ));
    }
    let race = server.races.open(true, minutes, server.clock.now());
    server.races.feature(&race);
    staff::log(&player.me(), "race class", &race.id.to_string());
    let class = server.hub.seats_where(Identity::is_listed);
    let invitation = opened(
        &race,
        format!("Race {} is open to the whole class. Type /join to take part.", race.id),
    );
    broadcast(class.iter().filter(|seat| seat.id != player.seat.id), Channel::Official, invitation);
    let text = format!(
        "Race {} is open, and the class is invited to /join. Type /go to start it.",
        race.id
    );
    Ok(opened(&race, text).into())
}

pub async fn stop_class(player: &mut Player, _: &str) -> Answer {
    let race = player.server.races.of_class();
    let race = race.ok_or_else(|| Code::NotFound.because("The class has no race on."))?;
    staff::log(&player.me(), "race stop", &race.id.to_string());
    player.server.call_off(&race);
    Ok(Reply::info(format!("You have ended race {}.", race.id)))
}

pub async fn join(player: &mut Player, which: &str) -> Answer {
    check_free(player)?;
    player.spend(Ration::Nudge).await?;
    let is_named = |race: &Arc<Race>| {
        let is_host =
            race.host().is_some_and(|host| host.identity().handle.eq_ignore_ascii_case(which));
        which.is_empty() || which == race.id.to_string() || is_host
    };
    let may_join = |race: &Race| !race.is_for_class || player.me().is_listed();
    // Left to choose, take the class's race, or else the newest.
    let races = player.server.races.all().into_iter().filter(is_named);
    let Some(race) = races.max_by_key(|it| (it.is_open(), may_join(it), it.is_for_class, it.id))
    else {
        let which = if which.is_empty() { String::new() } else { format!(" {}", quoted(which)) };
        return Err(Code::NotFound
            .because(format!("There is no race{which} to join. Open one with /race.")));
    };
    if !may_join(&race) {
        return Err(Code::LoginRequired.because(
            "That race is for the class, and closed to guests. Type /login and your code.",
        ));
    }
    if !race.is_open() {
        return Err(
            Code::Closed.because(format!("Race {} has started. Open another with /race.", race.id))
        );
    }
    let count = enter(player, &race)?;
    let starter = race.host().map_or("staff".to_owned(), |host| host.identity().handle.clone());
    let text = format!(
        "You have joined race {}, making {count}. Wait for {starter} to start it.",
        race.id
    );
    Ok(Message::new("race_joined", text)
        .with("race", race.id)
        .with("player", &player.me().handle)
        .into())
}

pub async fn go(player: &mut Player, _: &str) -> Answer {
    let me = player.me();
    let of_class = player.server.races.of_class().filter(|race| me.is_staff() && race.is_open());
    let race = current(player).or(of_class);
    let race =
        race.ok_or_else(|| Code::NotFound.because("You are in no race. Open one with /race."))?;
    if !race.is_open() {
        return Err(Code::WrongState.because("The race is on already."));
    }
    if !race.host().map_or(me.is_staff(), |host| host.id == player.seat.id) {
        return Err(Code::Forbidden.because("Only the race's host can start it."));
    }
    let racers = race.start(player.server.clock.now());
    if racers == 0 {
        return Err(Code::WrongState.because("Nobody has joined yet."));
    }
    tracing::info!(race = race.id.0, player = me.handle, racers, "race started");
    player.server.races.feature(&race);
    let started =
        || Reply::info(format!("Race {} is on, with {}.", race.id, counted(racers, "racer")));
    Ok(player.start_race_if_due().await.unwrap_or_else(started))
}

pub async fn leave(player: &mut Player, _: &str) -> Answer {
    let race = current(player).ok_or_else(|| Code::NotFound.because("You are in no race."))?;
    if player.live.as_ref().is_some_and(|live| live.race.is_some()) {
        return Ok(player.stop_session(Outcome::Stopped).await);
    }
    player.leave_race();
    Ok(Message::new("race_left", format!("You have left race {}.", race.id))
        .with("race", race.id)
        .into())
}
